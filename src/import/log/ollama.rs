//! Ollama's `--verbose` lines and API replies.

use super::llama::CLOCK;
use super::record::{Record, labelled};
use super::{number, setup};
use crate::import::Run;

const LABELS: [&str; 7] = [
    "prompt eval count",
    "prompt eval cached",
    "prompt eval duration",
    "prompt eval rate",
    "eval count",
    "eval duration",
    "eval rate",
];

pub fn in_text(text: &str) -> Vec<Run> {
    labelled(text, &LABELS).iter().map(verbose).collect()
}

pub fn in_object(object: &Record) -> Option<Run> {
    let seconds =
        |key| object.text(key).and_then(number::whole).map(|nanoseconds| nanoseconds / 1e9);
    if !object.has("eval_duration|prompt_eval_duration") {
        return None;
    }
    let mut run = run(object.count("prompt_eval_count"), object.count("prompt_eval_cached_count"));
    run.prefill_tok_s = number::per_second(run.prompt_tokens, seconds("prompt_eval_duration"));
    run.output_tokens = object.count("eval_count");
    run.decode_tok_s = number::per_second(run.output_tokens, seconds("eval_duration"));
    run.date = object.text("created_at").and_then(setup::day);
    run.set_model(object.text("model"));
    Some(run)
}

/// The printed rates have two decimals, so they serve only where a count or a time is missing.
fn verbose(lines: &Record) -> Run {
    let rate = |tokens, phase: &str| {
        let seconds = lines.text(&format!("{phase} duration")).and_then(number::go_duration);
        number::per_second(tokens, seconds).or(lines.rate_in(&format!("{phase} rate"), "tok"))
    };
    let mut run =
        run(lines.count_of("prompt eval count", "tok"), lines.count("prompt eval cached"));
    if run.prompt_tokens != Some(0.0) {
        run.prefill_tok_s = rate(run.prompt_tokens, "prompt eval");
    }
    run.output_tokens = lines.count_of("eval count", "tok");
    run.decode_tok_s = rate(run.output_tokens, "eval");
    run
}

/// Ollama counts the whole prompt, but times only the tokens that were not in its cache.
fn run(counted: Option<f64>, cached: Option<f64>) -> Run {
    let mut run = Run::by("Ollama", "ollama", CLOCK);
    run.prompt_tokens = counted.map(|counted| (counted - cached.unwrap_or(0.0)).max(0.0));
    run.set_cached(cached);
    if counted.is_some() && cached.is_none() {
        run.notes.push(
            "Ollama may count cached prompt tokens without timing them, and this log does not say \
             how many there were. Unless this was a chat's first message, the prefill speed may be \
             too high."
                .into(),
        );
    }
    run
}

//! llama.cpp's footers, its speculative examples, and llama-server's lines and JSON.

use super::record::{Record, labelled};
use super::{number, setup};
use crate::import::Run;
use crate::import::text::excerpt;

pub const CLOCK: &str = "prefill and decode, timed apart, without loading the model";

const PROMPT: &str = "prompt eval time";
const REPLY: &str = "eval time";
const DRAFT: &str = "draft acceptance";
const HELD: [&str; 2] = ["stop processing: n_past", "stop processing: n_tokens"];
const DRAFTED: &str = "n_drafted";
const SPECULATIVE: [&str; 4] = ["encoded ", "decoded ", DRAFTED, "n_accept"];

pub fn in_text(text: &str) -> Vec<Run> {
    let labels = [PROMPT, REPLY, DRAFT, HELD[0], HELD[1]];
    let footers = outside_speculation(text).flat_map(|part| labelled(part, &labels));
    let mut runs: Vec<Run> = footers.map(|lines| footer(&lines)).collect();
    runs.extend(labelled(text, &SPECULATIVE).iter().filter_map(speculative));
    runs.extend(labelled(text, &["Prompt:", "Generation:"]).iter().filter_map(summary));
    // Progress lines say nothing new about a reply that has a footer.
    runs.extend(progress(&text[text.rfind(REPLY).unwrap_or(0)..]));
    runs
}

/// A stream may carry the timings so far in every chunk, and then only its last counts.
pub fn in_objects(objects: &[Record]) -> Vec<Run> {
    let timed: Vec<&Record> = objects
        .iter()
        .filter(|object| {
            object.has("prompt_ms|predicted_ms|prompt_per_second|predicted_per_second")
        })
        .collect();
    let same_reply = |earlier: &&Record, later: &&Record| {
        earlier.has("prompt_ms") && earlier.text("prompt_ms") == later.text("prompt_ms")
    };
    timed.chunk_by(same_reply).filter_map(<[_]>::last).map(|object| timings(object)).collect()
}

/// The text without the footers under llama-speculative's counts, which time its two models' own
/// passes: the target's checking shows there as prefill, and the draft's guessing as decode.
fn outside_speculation(text: &str) -> impl Iterator<Item = &str> {
    let mut parts = text.split(DRAFTED);
    parts.next().into_iter().chain(parts.map(|part| {
        let last_footer = part.split_once("target:").map_or(part, |(_, target)| target);
        last_footer.split_once("total time").map_or("", |(_, rest)| rest)
    }))
}

/// `decoded 501 tokens in 12.525 seconds, speed: 40.000 t/s`
fn speculative(lines: &Record) -> Option<Run> {
    let [prompt, reply, drafted, accepted] = SPECULATIVE;
    let rate =
        |phase| number::rate(number::before(lines.text(phase)?.split_once("speed:")?.1, "t/s"));
    let mut run = Run {
        prefill_tok_s: rate(prompt),
        decode_tok_s: rate(reply),
        prompt_tokens: lines.count(prompt),
        output_tokens: lines.count(reply),
        ..Run::by("llama-speculative", "llama.cpp", CLOCK)
    };
    // llama-simple and llama-batched print the second line alone, and their footers say more.
    run.prefill_tok_s.or(lines.count(drafted))?;
    run.set_cached(Some(0.0));
    run.set_drafts(lines.count(accepted), lines.count(drafted));
    Some(run)
}

fn footer(lines: &Record) -> Run {
    // The programs count the reply in "runs", and the server in "tokens".
    let in_runs = lines.text(REPLY).is_none_or(|line| line.contains("runs"));
    let (prompt_tokens, prefill_tok_s) = lines.text(PROMPT).and_then(phase).unzip();
    let (output_tokens, decode_tok_s) = lines.text(REPLY).and_then(phase).unzip();
    let mut run = Run {
        prefill_tok_s,
        decode_tok_s,
        prompt_tokens,
        output_tokens,
        ..Run::by(if in_runs { "llama.cpp" } else { "llama-server" }, "llama.cpp", CLOCK)
    };
    if lines.has(DRAFT) {
        run.set_drafts(lines.count_of(DRAFT, "accepted"), lines.count_of(DRAFT, "generated"));
    }
    let held = HELD.iter().find_map(|label| lines.count(label));
    if let (Some(held), Some(prompt), Some(output)) = (held, prompt_tokens, output_tokens) {
        // The last token written never enters the cache.
        run.set_cached(Some(held + 1.0 - prompt - output).filter(|&tokens| tokens >= 0.0));
    }
    run
}

/// The tokens and the rate in `68.97 ms / 258 tokens (0.27 ms per token, 3740.76 tokens per second)`.
/// The oldest builds print no rate, and a phase that never ran takes 0 ms.
fn phase(line: &str) -> Option<(f64, f64)> {
    let (time, rest) = line.split_once('/')?;
    let counted = rest.split('(').next()?;
    let tokens =
        ["tok", "run"].iter().find_map(|unit| number::count(number::before(counted, unit)))?;
    let seconds = number::decimal(time).map(|ms| ms / 1e3);
    let computed = number::per_second(Some(tokens), seconds)?;
    Some((tokens, number::rate(number::before(rest, "tokens per second")).unwrap_or(computed)))
}

/// `[ Prompt: 130.8 t/s | Generation: 79.9 t/s ]`. Without its bar it is a sentence, where `1,200` groups.
fn summary(line: &Record) -> Option<Run> {
    line.text("Prompt:")?.contains('|').then(|| Run {
        prefill_tok_s: line.rate_in("Prompt:", "t/s"),
        decode_tok_s: line.rate_in("Generation:", "t/s"),
        ..Run::by("llama-cli", "llama.cpp", CLOCK)
    })
}

/// `n_gen = 2368, tg = 38.13 t/s`, of a reply that was still being written.
fn progress(text: &str) -> Option<Run> {
    let lines = labelled(text, &["n_gen =", "n_decoded =", " tg ="]);
    let last = lines.iter().rfind(|line| line.rate_in(" tg =", "t/s").is_some())?;
    Some(Run {
        decode_tok_s: last.rate_in(" tg =", "t/s"),
        output_tokens: last.count("n_gen =|n_decoded ="),
        ..Run::by("llama-server", "llama.cpp", "the reply so far, without its prefill")
    })
}

fn timings(object: &Record) -> Run {
    let rate = |phase: &str| {
        let seconds = object.decimal(&format!("{phase}_ms")).map(|ms| ms / 1e3);
        let computed = number::per_second(object.count(&format!("{phase}_n")), seconds);
        object.rate(&format!("{phase}_per_second")).or(computed)
    };
    let mut run = Run {
        prefill_tok_s: rate("prompt"),
        decode_tok_s: rate("predicted"),
        prompt_tokens: object.count("prompt_n"),
        output_tokens: object.count("predicted_n"),
        version: object.text("system_fingerprint").map(excerpt),
        date: object.decimal("created").and_then(setup::unix_day),
        ..Run::by("llama-server", "llama.cpp", CLOCK)
    };
    if object.has("draft_n") {
        run.set_drafts(object.count("draft_n_accepted"), object.count("draft_n"));
    }
    let unread =
        || Some(object.count("prompt_tokens|tokens_evaluated")? - object.count("prompt_n")?);
    run.set_cached(object.count("cache_n").or_else(unread).filter(|&tokens| tokens >= 0.0));
    // The server's stand-in for a model that the request did not name.
    run.set_model(object.text("model").filter(|&model| model != "gpt-3.5-turbo"));
    run
}

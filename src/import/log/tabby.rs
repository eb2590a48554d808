//! The one line that TabbyAPI, or text-generation-webui, logs for each reply.

use super::llama::CLOCK;
use super::record::{Record, labelled};
use super::{MAX_RUNS, number};
use crate::evidence::Timing;
use crate::import::Run;

const WHOLE_REQUEST: &str = "the whole request, with its prefill";
const NO_EXLLAMA: &str =
    "TabbyAPI runs ExLlama, which has no estimate of its own, so the chosen runtime stands in.";

const GENERATED: &str = "tokens generated in";

/// Their consoles wrap long lines at any space.
pub fn in_text(text: &str) -> Vec<Run> {
    if !text.contains("generated") {
        return Vec::new();
    }
    let unwrapped = text.replace(" \n", " ").replace('\n', " ");
    let requests = unwrapped.rmatch_indices(GENERATED).take(MAX_RUNS + 1);
    let mut runs: Vec<Run> = requests.filter_map(|(at, _)| tabby(unwrapped.split_at(at))).collect();
    runs.reverse();
    runs.extend(labelled(&unwrapped, &["Output generated in"]).iter().filter_map(webui));
    runs
}

/// `420 tokens generated in 11.6 seconds (Queue: 0.0 s, Process: 0 cached tokens and 2310 new tokens
/// at 1100.0 T/s, Generate: 44.21 T/s, Context: 2310 tokens)`. Old versions give one rate for it all.
fn tabby((before, after): (&str, &str)) -> Option<Run> {
    let figures = after[..after.floor_char_boundary(320)].split(')').next()?.split_once('(')?.1;
    let parts = labelled(figures, &["Process:", "Generate:", "Draft:"]);
    let mut run = Run {
        output_tokens: before.split_whitespace().next_back().and_then(number::count),
        notes: vec![NO_EXLLAMA.into()],
        ..Run::by("TabbyAPI", "", CLOCK)
    };
    let Some(parts) = parts.first() else {
        return Some(whole_request(run, figures, "T/s"));
    };
    run.prefill_tok_s = parts.rate_in("Process:", "T/s");
    run.decode_tok_s = parts.rate_in("Generate:", "T/s");
    run.prompt_tokens = parts.count_of("Process:", "new");
    run.set_cached(parts.count_of("Process:", "cached"));
    if let Some((accepted, drafted)) = parts.text("Draft:").and_then(|it| it.split_once('/')) {
        run.set_drafts(number::count(accepted), number::count(drafted));
    }
    Some(run)
}

/// `14.80 seconds (27.03 tokens/s, 400 tokens, context 61, seed 1)`
fn webui(line: &Record) -> Option<Run> {
    let figures = line.fields.first()?.1.split(')').next()?;
    let after_rate = figures.split_once("tokens/s")?.1;
    let run = Run {
        output_tokens: number::count(number::before(after_rate, "tokens")),
        ..Run::by("text-generation-webui", "", CLOCK)
    };
    Some(whole_request(run, figures, "tokens/s"))
}

fn whole_request(run: Run, figures: &str, unit: &str) -> Run {
    Run {
        decode_tok_s: number::rate(number::before(figures, unit)),
        prompt_tokens: figures.split_once("context").and_then(|(_, it)| number::count(it)),
        timing: Timing::Blended,
        clock: Some(WHOLE_REQUEST.into()),
        ..run
    }
}

//! `mlx_lm.generate` and `mlx_lm.benchmark`.

use super::MAX_RUNS;
use super::record::{Record, labelled, push_latest};
use crate::import::Run;

const UNIT: &str = "tokens-per-sec";
const LABELS: [&str; 5] =
    ["prompt_tokens", "generation_tokens", "batch_size", "prompt_tps", "generation_tps"];

/// `Prompt: 1929 tokens, 775.695 tokens-per-sec`. Old versions leave out the count.
pub fn in_text(text: &str) -> Vec<Run> {
    let run = |lines: &Record| Run {
        prefill_tok_s: lines.rate_in("Prompt:", UNIT),
        decode_tok_s: lines.rate_in("Generation:", UNIT),
        prompt_tokens: lines.count_of("Prompt:", "tokens,"),
        output_tokens: lines.count_of("Generation:", "tokens,"),
        ..untimed()
    };
    labelled(text, &["Prompt:", "Generation:"]).iter().map(run).collect()
}

/// A benchmark is one run: the average of its trials or, failing that, its last trial.
pub fn in_benchmark(text: &str, objects: &[Record]) -> Vec<Run> {
    if !text.contains("Timing with") && !text.contains("Averages:") {
        let timed = objects.iter().filter(|object| object.has("prompt_tps|generation_tps"));
        return timed.map(|object| benchmark(object, object)).collect();
    }
    let sections: Vec<&str> = text.rsplit("Timing with").take(MAX_RUNS).collect();
    let mut runs = Vec::new();
    for run in sections.into_iter().rev().flat_map(section) {
        push_latest(&mut runs, run);
    }
    runs
}

fn section(text: &str) -> Vec<Run> {
    let lines = labelled(text, &LABELS);
    let (Some(lengths), Some(last_trial)) = (lines.first(), lines.last()) else {
        return Vec::new();
    };
    let averages = text.split("Averages:").skip(1).take(MAX_RUNS);
    let averages = averages.filter_map(|line| labelled(line, &LABELS).into_iter().next());
    let runs: Vec<Run> = averages.map(|result| benchmark(lengths, &result)).collect();
    if runs.is_empty() { vec![benchmark(lengths, last_trial)] } else { runs }
}

fn benchmark(lengths: &Record, result: &Record) -> Run {
    Run {
        prefill_tok_s: result.rate("prompt_tps"),
        decode_tok_s: result.rate("generation_tps"),
        prompt_tokens: lengths.count("prompt_tokens"),
        output_tokens: lengths.count("generation_tokens"),
        chats: lengths.count("batch_size").filter(|&chats| chats >= 1.0),
        ..untimed()
    }
}

fn untimed() -> Run {
    Run::by(
        "mlx_lm",
        "mlx",
        "prefill up to the first token, then decode, without loading the model",
    )
}

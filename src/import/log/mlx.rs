//! `mlx_lm.generate` and `mlx_lm.benchmark`.

use super::record::{Record, labelled};
use crate::import::Run;

const UNIT: &str = "tokens-per-sec";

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
    let labels =
        ["prompt_tokens", "generation_tokens", "batch_size", "prompt_tps", "generation_tps"];
    let mut runs = Vec::new();
    for section in text.split("Timing with") {
        let lines = labelled(section, &labels);
        let Some(lengths) = lines.first() else { continue };
        let averages = section.split("Averages:").skip(1);
        let mut results: Vec<Record> =
            averages.filter_map(|line| labelled(line, &labels).into_iter().next()).collect();
        if results.is_empty() {
            results.extend(labelled(section, &labels).pop());
        }
        runs.extend(results.iter().map(|result| benchmark(lengths, result)));
    }
    runs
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
        "reading up to the first token, then writing, without loading the model",
    )
}

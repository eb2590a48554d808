//! KoboldCpp's line after each reply, in its spellings since 2023, and its `--benchmark`.

use super::llama::CLOCK;
use super::number;
use super::record::{Record, labelled};
use crate::import::Run;

const PROGRESS: &str = "Processing Prompt";
const HELD: &str = "CtxLimit:|ContextLimit:";
const AMOUNT: &str = "Amt:";
const PREFILL: &str = "Process:|Processed:|Processing:";
const DECODE: &str = "Generate:|Generated:|Generation:";

const BENCHMARK: [&str; 5] =
    ["Model:", "MaxCtx:", "GenAmount:", "ProcessingSpeed:", "GenerationSpeed:"];

pub fn in_text(text: &str) -> Vec<Run> {
    let labels = [PROGRESS, HELD, AMOUNT, PREFILL, DECODE].map(|spellings| spellings.split('|'));
    let labels: Vec<&str> = labels.into_iter().flatten().collect();
    let (replies, benchmarks) = (labelled(text, &labels), labelled(text, &BENCHMARK));
    replies.iter().map(reply).chain(benchmarks.iter().map(benchmark)).collect()
}

fn reply(line: &Record) -> Run {
    let (prefill_tok_s, read) = line.text(PREFILL).and_then(phase).unzip();
    let (decode_tok_s, written) = line.text(DECODE).and_then(phase).unzip();
    let mut run = Run {
        prefill_tok_s,
        decode_tok_s,
        prompt_tokens: line.count_of(PROGRESS, "tokens").or(read),
        output_tokens: line.count(AMOUNT).or(written),
        ..untimed()
    };
    let cached = || Some(line.count(HELD)? - run.prompt_tokens? - run.output_tokens?);
    run.set_cached(cached().map(|tokens| tokens.max(0.0)));
    run
}

/// The rate and the tokens in `2.50s (1256.00T/s)`, `2.5s (0.8ms/T)` or `212/400 in 6.25s (33.92T/s)`.
fn phase(value: &str) -> Option<(f64, f64)> {
    let (time, rates) = value.split_once(')')?.0.split_once('(')?;
    let (counted, seconds) = time.split_once(" in ").unwrap_or(("", time));
    let seconds = number::decimal(seconds.trim_end().strip_suffix('s')?)?;
    let from_time = || number::per_second(Some(1e3), number::rate(number::before(rates, "ms/T")));
    let rate = number::rate(number::before(rates, "T/s")).or_else(from_time)?;
    Some((rate, number::count(counted).unwrap_or((rate * seconds).round())))
}

/// It fills the whole context: a prompt of all but the tokens that it then writes.
fn benchmark(report: &Record) -> Run {
    let [model, context, amount, prefill, decode] = BENCHMARK;
    let output_tokens = report.count(amount);
    let mut run = Run {
        prefill_tok_s: report.rate_in(prefill, "T/s"),
        decode_tok_s: report.rate_in(decode, "T/s"),
        prompt_tokens: report
            .count(context)
            .zip(output_tokens)
            .map(|(all, it)| (all - it).max(0.0)),
        output_tokens,
        ..untimed()
    };
    run.set_cached(Some(0.0));
    run.set_model(report.text(model));
    run
}

fn untimed() -> Run {
    Run::by("KoboldCpp", "llama.cpp", CLOCK)
}

//! vLLM's serving benchmark, and the averages that its server logs every few seconds.

use super::record::{Record, labelled};
use crate::import::Run;

const REQUESTS: &str = "Successful requests";
const CONCURRENCY: &str = "Maximum request concurrency";
const INPUT: &str = "Total input tokens";
const OUTPUT: &str = "Total generated tokens:";
const THROUGHPUT: &str = "Output token throughput (tok/s)";
const TOKEN_TIME: &str = "Mean TPOT (ms)";

const READING: &str = "Avg prompt throughput";
const WRITING: &str = "Avg generation throughput";
const RUNNING: &str = "Running:";

pub fn in_text(text: &str) -> Vec<Run> {
    let labels = [REQUESTS, CONCURRENCY, INPUT, OUTPUT, THROUGHPUT, TOKEN_TIME];
    let reports = labelled(text, &labels);
    let intervals = labelled(text, &[READING, WRITING, RUNNING]);
    let reports = reports.iter().filter_map(|report| benchmark(report, labels));
    reports.chain(intervals.iter().map(interval)).collect()
}

/// The file that `--save-result` writes.
pub fn in_object(object: &Record) -> Option<Run> {
    let keys = [
        "completed",
        "max_concurrency",
        "total_input_tokens",
        "total_output_tokens",
        "output_throughput",
        "mean_tpot_ms",
    ];
    let mut run = benchmark(object, keys)?;
    run.set_model(object.text("model_id"));
    Some(run)
}

fn benchmark(report: &Record, keys: [&str; 6]) -> Option<Run> {
    let [requests, concurrency, input, output, throughput, token_time] = keys;
    let total = report.rate(throughput)?;
    let requests = report.count(requests).filter(|&requests| requests > 0.0);
    let for_one_request = |key| Some((report.count(key)? / requests?).round());
    let one_chat = report.rate(token_time).map(|ms| 1e3 / ms);
    let implied_chats = one_chat.map(|one_chat| (total / one_chat).round());
    let chats = report.count(concurrency).or(implied_chats);
    let clock = "the whole benchmark as its client saw it, with queueing and reading prompts";
    let mut run = Run {
        decode_tok_s: Some(total),
        prompt_tokens: for_one_request(input),
        output_tokens: for_one_request(output),
        chats: chats.map(|chats| chats.clamp(1.0, requests.unwrap_or(1e6))),
        ..Run::by("vLLM benchmark", "vllm", clock)
    };
    run.notes.push("The speed is a total over all requests, and includes reading prompts.".into());
    run.notes.extend(one_chat.map(|rate| format!("Once begun, a reply came at {rate:.1} tok/s.")));
    Some(run)
}

fn interval(line: &Record) -> Run {
    let note = "These are averages over a logging interval and over all requests, idle time \
                included, so they understate the speed of each phase.";
    Run {
        prefill_tok_s: line.rate_in(READING, "tok"),
        decode_tok_s: line.rate_in(WRITING, "tok"),
        chats: line.count_of(RUNNING, "req").filter(|&chats| chats > 0.0),
        notes: vec![note.into()],
        ..Run::by("vLLM", "vllm", "a logging interval, whatever the server did in it")
    }
}

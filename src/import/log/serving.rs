//! The serving benchmarks of vLLM and SGLang: their printed reports, and the JSON that they save.

use super::number;
use super::record::{Record, labelled};
use crate::evidence::{Stream, Timing};
use crate::import::Run;

const BACKEND: &str = "Backend:|backend";
const REQUESTS: &str = "Successful requests|completed";
const MOST_CHATS: &str = "Max request concurrency|Maximum request concurrency|max_concurrency";
const INPUT: &str = "Total input tokens|total_input_tokens";
const OUTPUT: &str = "Total generated tokens:|total_output_tokens";
const THROUGHPUT: &str = "Output token throughput (tok/s)|output_throughput";
const MEAN_CHATS: &str = "Concurrency:|concurrency";
const STEP: &str = "Accept length|Acceptance length|accept_length";
const TTFT: &str = "Mean TTFT (ms)|mean_ttft_ms";
/// Some reports have only the time between chunks, which is the same where each holds one token.
const TPOT: &str = "Mean TPOT (ms)|mean_tpot_ms|Mean ITL (ms)|mean_itl_ms";
const TTFT_P99: &str = "P99 TTFT (ms)|p99_ttft_ms";
const TPOT_P99: &str = "P99 TPOT (ms)|p99_tpot_ms";
const RATE: &str = "Traffic request rate|Request rate configured (RPS)|request_rate";
const SERVED: &str = "Request throughput (req/s)|request_throughput";

/// The lines of both tools, in the order of their reports.
#[rustfmt::skip]
const LINES: [&str; 18] = [
    "Backend:", "Traffic request rate", "Max request concurrency", "Successful requests",
    "Maximum request concurrency", "Request rate configured (RPS)", "Total input tokens",
    "Total generated tokens:", "Request throughput (req/s)", "Output token throughput (tok/s)",
    "Concurrency:", "Accept length", "Mean TTFT (ms)", "P99 TTFT (ms)", "Mean TPOT (ms)",
    "P99 TPOT (ms)", "Mean ITL (ms)", "Acceptance length",
];

pub fn in_text(text: &str) -> Vec<Run> {
    labelled(text, &LINES).iter().filter_map(benchmark).collect()
}

pub fn in_object(object: &Record) -> Option<Run> {
    let mut run = benchmark(object)?;
    run.set_model(object.text("model_id|model_path"));
    Some(run)
}

/// Its throughput is over the whole run, with prefill and queueing, so each phase is taken from its
/// own latency where the report gives one.
fn benchmark(report: &Record) -> Option<Run> {
    let throughput = report.rate(THROUGHPUT)?;
    let requests = report.count(REQUESTS).filter(|&requests| requests > 0.0);
    let for_one_request = |key| Some((report.count(key)? / requests?).round());
    let seconds = |key| report.rate(key).map(|ms| ms / 1e3);
    let mut run = Run {
        prompt_tokens: for_one_request(INPUT),
        output_tokens: for_one_request(OUTPUT),
        chats: chats(report, throughput).map(|chats| chats.clamp(1.0, requests.unwrap_or(1e6))),
        timing: Timing::Serving,
        stream: Some(Stream {
            rate: report.rate(RATE),
            most_chats: report.count(MOST_CHATS),
            requests,
            served_rate: report.rate(SERVED),
            ttft_s: seconds(TTFT),
            ttft_p99_s: seconds(TTFT_P99),
            tpot_s: seconds(TPOT),
            tpot_p99_s: seconds(TPOT_P99),
        }),
        ..untimed(report)
    };
    run.set_step(report.rate(STEP));
    // With any other request about, the wait for the first token includes a queue.
    if report.count(MOST_CHATS) == Some(1.0) || requests == Some(1.0) {
        run.prefill_tok_s = number::per_second(run.prompt_tokens, seconds(TTFT));
    }
    run.decode_tok_s = number::per_second(run.chats, seconds(TPOT));
    if run.decode_tok_s.is_some() {
        run.notes.push(format!(
            "Decode is taken from the mean time a token. The throughput of {throughput} tok/s \
             includes prefill and queueing."
        ));
    } else {
        (run.decode_tok_s, run.timing) = (Some(throughput), Timing::Blended);
        run.clock =
            Some("the whole benchmark as its client saw it, with queueing and prefill".into());
        run.notes.push("The speed is a total over all requests, and includes prefill.".into());
    }
    Some(run)
}

/// The stated limit, unless requests came too seldom to fill even half of it.
fn chats(report: &Record, throughput: f64) -> Option<f64> {
    let decoding = report.rate(TPOT).map(|ms| throughput * ms / 1e3);
    // Little's law: those in flight are the rate of requests times the time that each takes.
    let waiting = || {
        let each_second = throughput * report.count(REQUESTS)? / report.count(OUTPUT)?;
        Some(each_second * report.rate(TTFT)? / 1e3)
    };
    let in_flight = report.rate(MEAN_CHATS).or_else(|| Some(decoding? + waiting()?));
    match report.count(MOST_CHATS) {
        Some(most) if in_flight.is_none_or(|chats| chats > most / 2.0) => Some(most),
        _ => decoding.map(f64::round),
    }
}

/// SGLang's benchmark names the server that it was aimed at.
fn untimed(report: &Record) -> Run {
    let clock = "each reply from its first token to its last, as the client saw it";
    let backend = report.text(BACKEND).unwrap_or_default();
    let runtime = match backend.split(['-', ' ']).next() {
        Some("sglang") => "sglang",
        Some("trt") => "tensorrt-llm",
        Some("lmdeploy") => "",
        _ if report.has(MEAN_CHATS) && backend.is_empty() => "sglang",
        _ => "vllm",
    };
    let is_sglangs = runtime == "sglang" || report.has("Backend:");
    Run::by(if is_sglangs { "SGLang benchmark" } else { "vLLM benchmark" }, runtime, clock)
}

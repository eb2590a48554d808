//! vLLM's serving benchmark, and the averages that its server logs every few seconds.

use super::record::{Record, labelled};
use crate::import::Run;

const REQUESTS: &str = "Successful requests";
const CONCURRENCY: &str = "Maximum request concurrency";
const INPUT: &str = "Total input tokens";
const OUTPUT: &str = "Total generated tokens:";
const THROUGHPUT: &str = "Output token throughput (tok/s)";
const FIRST_TOKEN: &str = "Mean TTFT (ms)";
const TOKEN_TIME: &str = "Mean TPOT (ms)";

const READING: &str = "Avg prompt throughput";
const WRITING: &str = "Avg generation throughput";
const RUNNING: &str = "Running:";

pub fn in_text(text: &str) -> Vec<Run> {
    let labels = [REQUESTS, CONCURRENCY, INPUT, OUTPUT, THROUGHPUT, FIRST_TOKEN, TOKEN_TIME];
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
        "mean_ttft_ms",
        "mean_tpot_ms",
    ];
    let mut run = benchmark(object, keys)?;
    run.set_model(object.text("model_id"));
    Some(run)
}

/// Its throughput is over the whole run, with prefill and queueing, so each phase is taken from its
/// own latency where the report gives one.
fn benchmark(report: &Record, keys: [&str; 7]) -> Option<Run> {
    let [requests, concurrency, input, output, throughput, first_token, token_time] = keys;
    let throughput = report.rate(throughput)?;
    let requests = report.count(requests).filter(|&requests| requests > 0.0);
    let for_one_request = |key| Some((report.count(key)? / requests?).round());
    let one_chat = report.rate(token_time).map(|ms| 1e3 / ms);
    let (stated, implied) =
        (report.count(concurrency), one_chat.map(|it| (throughput / it).round()));
    let chats = stated.or(implied).map(|chats| chats.clamp(1.0, requests.unwrap_or(1e6)));

    let clock = "each reply from its first token to its last, as the client saw it";
    let mut run = Run {
        decode_tok_s: one_chat.zip(chats).map(|(each, chats)| each * chats),
        prompt_tokens: for_one_request(input),
        output_tokens: for_one_request(output),
        chats,
        ..Run::by("vLLM benchmark", "vllm", clock)
    };
    // With any other request about, the wait for the first token includes a queue.
    if stated == Some(1.0) || requests == Some(1.0) {
        let wait = report.rate(first_token).map(|ms| ms / 1e3);
        run.prefill_tok_s = run
            .prompt_tokens
            .filter(|tokens| *tokens > 0.0)
            .zip(wait)
            .map(|(tokens, wait)| tokens / wait);
    }
    if run.decode_tok_s.is_some() {
        run.notes.push(format!(
            "Decode is taken from the mean time a token. The throughput of {throughput} tok/s \
             includes prefill and queueing."
        ));
    } else {
        run.decode_tok_s = Some(throughput);
        run.clock =
            Some("the whole benchmark as its client saw it, with queueing and prefill".into());
        run.notes.push("The speed is a total over all requests, and includes prefill.".into());
    }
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

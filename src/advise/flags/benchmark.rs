//! The benchmark that puts one replica of a server under its share of the load.

use super::{Script, repository, stand_in};
use crate::catalog::Launcher;
use crate::print::round_to;
use crate::setup::{Arrivals, Setup};

/// A 99th percentile needs a few requests beyond it.
const FEWEST_REQUESTS: f64 = 300.0;
/// Long enough for the queues to settle.
const SECONDS: f64 = 300.0;
const ROUNDS: f64 = 10.0;
/// Under a light load, a benchmark is cut off at about this length.
const MOST_SECONDS: f64 = 1800.0;

/// `None` unless it is a server that takes a stream of requests.
pub fn benchmark(setup: &Setup) -> Option<String> {
    let (work, (model, _)) = (&setup.work, setup.hardware()?);
    if work.arrivals != Arrivals::Steady {
        return None;
    }
    let rate = work.rate.map(|rate| round_to(rate / setup.replicas(), 3));
    let requests = match rate {
        Some(rate) => (rate * SECONDS).max(FEWEST_REQUESTS).min(rate * MOST_SECONDS).ceil(),
        None => (setup.users() * ROUNDS).max(FEWEST_REQUESTS.min(setup.users() * ROUNDS * 3.0)),
    };
    // Neither tool can give each request a cached chat of its own, so they all share one.
    let prefix = (work.context * work.cached).round();
    let (input, output) = (work.start() - prefix, work.to_write());
    let mut script = Script::default();
    script.note("Against one replica, with its share of the load:", setup.replicas() > 1.0);
    match setup.software.spec().launcher {
        Launcher::Sglang if prefix > 0.0 => script
            .line("python -m sglang.benchmark.server_traffic --backend sglang")
            .option("--dataset-name", Some("generated-shared-prefix --gsp-num-groups 1"))
            .option("--gsp-prompts-per-group", Some(requests))
            .option("--gsp-system-prompt-len", Some(prefix))
            .option("--gsp-question-len", Some(input))
            .option("--gsp-output-len", Some(output)),
        Launcher::Sglang => script
            .line(
                "python -m sglang.benchmark.server_traffic --backend sglang --dataset-name random",
            )
            .option("--random-input-len", Some(input))
            .option("--random-output-len", Some(output))
            .option("--random-range-ratio", Some(1)),
        Launcher::Vllm | Launcher::TrtllmServe => {
            let name = repository(model, setup.software.engine());
            script
                .line(format_args!(
                    "vllm bench serve --model {}",
                    name.unwrap_or_else(|| stand_in(model))
                ))
                .option("--dataset-name", Some("random"))
                .option("--random-prefix-len", (prefix > 0.0).then_some(prefix))
                .option("--random-input-len", Some(input))
                .option("--random-output-len", Some(output))
                .flag("--ignore-eos", true)
        }
        _ => return None,
    }
    .option("--request-rate", rate)
    .option("--max-concurrency", rate.is_none().then(|| setup.users()))
    .option("--num-prompts", Some(requests));
    Some(script.0)
}

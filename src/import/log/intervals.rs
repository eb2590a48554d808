//! The averages that the servers of vLLM and SGLang log as they go.
//!
//! An average is a decode speed only where the server did nothing else for the whole interval.

use super::number;
use super::record::{Record, labelled, push_latest};
use crate::evidence::Timing;
use crate::import::Run;

/// Intervals of one reply differ by less than this factor.
const SAME_PACE: f64 = 1.15;

pub fn in_text(text: &str) -> Vec<Run> {
    [vllm(text), sglang(text)].iter().flat_map(|runs| runs.chunk_by(is_same).map(mean)).collect()
}

fn vllm(text: &str) -> Vec<Run> {
    let labels @ [prefill, decode, running] =
        ["Avg prompt throughput", "Avg generation throughput", "Running:"];
    let mut before = None;
    let run = |line: &Record| {
        let chats = line.count_of(running, "req");
        let has_kept_its_chats =
            std::mem::replace(&mut before, chats).is_none_or(|it| chats == Some(it));
        let run = Run {
            prefill_tok_s: line.rate_in(prefill, "tok"),
            decode_tok_s: line.rate_in(decode, "tok"),
            chats: chats.filter(|&chats| chats > 0.0),
            ..Run::default()
        };
        let is_steady = has_kept_its_chats && run.chats.is_some() && run.prefill_tok_s.is_none();
        interval(("vLLM", "vllm"), is_steady, &run)
    };
    labelled(text, &labels).iter().map(run).collect()
}

/// Its `input throughput` is over all the time since the last prefill, and so is never a speed.
fn sglang(text: &str) -> Vec<Run> {
    let (mut runs, mut prompt, mut follows_prefill) = (Vec::<Run>::new(), None, false);
    for line in text.lines() {
        let value = |label: &str| Some(line.split_once(label)?.1);
        if line.contains("Prefill batch") {
            // A long prompt takes a line for each chunk.
            let earlier = if follows_prefill { prompt.unwrap_or(0.0) } else { 0.0 };
            prompt = value("#new-token:").and_then(number::count).map(|tokens| earlier + tokens);
            follows_prefill = true;
        }
        let Some(rate) = value("gen throughput (token/s):").and_then(number::rate) else {
            continue;
        };
        let chats = value("#running-req:").and_then(number::count).filter(|&chats| chats > 0.0);
        let is_steady = !std::mem::take(&mut follows_prefill)
            && runs.last().is_none_or(|before| before.chats == chats);
        let figures = Run { decode_tok_s: Some(rate), chats, ..Run::default() };
        let mut run = interval(("SGLang", "sglang"), is_steady, &figures);
        let held = value("#token:").or(value("#full token:")).and_then(number::count);
        run.prompt_tokens = if chats == Some(1.0) { prompt } else { None };
        run.context_tokens = held.zip(chats).map(|(held, chats)| {
            (held / chats - run.prompt_tokens.unwrap_or(0.0)).max(0.0).round()
        });
        run.set_step(value("accept len:").and_then(number::rate));
        // A paste may open on the line that follows an idle spell.
        if let [first] = &mut runs[..]
            && first.decode_tok_s.is_some_and(|first| first * SAME_PACE < rate)
        {
            first.timing = Timing::Interval;
        }
        push_latest(&mut runs, run);
    }
    runs
}

fn interval((tool, runtime): (&str, &str), is_steady: bool, figures: &Run) -> Run {
    let (timing, clock) = if is_steady {
        (Timing::Apart, "logging intervals in which the server did nothing but decode")
    } else {
        (Timing::Interval, "a logging interval, whatever the server did in it")
    };
    Run {
        prefill_tok_s: figures.prefill_tok_s,
        decode_tok_s: figures.decode_tok_s,
        chats: figures.chats,
        timing,
        ..Run::by(tool, runtime, clock)
    }
}

fn is_same(one: &Run, next: &Run) -> bool {
    let ratio = one.decode_tok_s.zip(next.decode_tok_s).map(|(one, next)| one / next);
    [one.timing, next.timing] == [Timing::Apart; 2]
        && one.chats == next.chats
        && ratio.is_some_and(|ratio| (1.0 / SAME_PACE..SAME_PACE).contains(&ratio))
}

/// The mean speed, at the depth of the middle interval.
fn mean(runs: &[Run]) -> Run {
    let total = runs.iter().map(|run| run.decode_tok_s).sum::<Option<f64>>();
    Run {
        decode_tok_s: total.map(|total| total / runs.len() as f64),
        ..runs[runs.len() / 2].clone()
    }
}

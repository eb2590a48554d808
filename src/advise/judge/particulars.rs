//! What a run says of how it was made.

use crate::evidence::{Run, Timing};
use crate::print::counted;
use crate::scenario::{Changes, Key};
use crate::setup::Arrivals;

/// Sets the work to the run's one request, as far as the run says.
pub fn lengths(run: &Run) -> Changes {
    let from_a_log = !run.is_claim();
    let said = [
        (Key::Prompt, run.prompt_tokens),
        (Key::Output, run.output_tokens),
        (Key::Context, run.context_tokens.or(from_a_log.then_some(0.0))),
        (Key::Batch, run.chats.or(Some(1.0))),
    ];
    let is_steady = run.timing == Timing::Serving && run.chats > Some(1.0);
    let start = [Key::Cached, Key::Reasoning, Key::Turns, Key::Documents, Key::Rate, Key::Requests]
        .into_iter()
        .fold(Changes::default(), Changes::without)
        .and_maybe(Key::Arrivals, is_steady.then(|| Arrivals::Steady.id().into()));
    let within = |key: Key, value: &f64| {
        key.field().kind.scale().is_some_and(|(_, low, high)| (low..=high).contains(value))
    };
    said.into_iter().fold(start, |changes, (key, value)| {
        match value.map(f64::round).filter(|value| within(key, value)) {
            Some(value) => changes.and(key, value),
            None => changes,
        }
    })
}

/// What is known about how the run was made. The rest is unknown, and could explain a gap.
pub fn particulars(run: &Run) -> Vec<(&'static str, Option<String>)> {
    let tokens = |tokens: Option<f64>| tokens.map(|tokens| counted(tokens, "token"));
    let either = |answer: Option<bool>, yes: &str, no: &str| {
        answer.map(|answer| if answer { yes } else { no }.to_owned())
    };
    let version = run.version.as_deref().unwrap_or("version unknown");
    vec![
        ("Exact file", run.file.clone()),
        ("Runtime and version", (!run.tool.is_empty()).then(|| format!("{}, {version}", run.tool))),
        ("Prompt length", tokens(run.prompt_tokens)),
        ("Reply length", tokens(run.output_tokens)),
        ("Context", tokens(run.context_tokens)),
        ("Concurrency", run.chats.map(|chats| counted(chats, "chat"))),
        ("Speculation", either(run.speculation, "On", "Off")),
        ("What the clock covered", run.clock.clone()),
        ("Caching", either(run.cached, "Some of the prompt was cached", "Nothing was cached")),
        ("Power mode", None),
        ("Date", run.date.clone()),
    ]
}

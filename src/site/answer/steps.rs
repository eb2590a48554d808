//! The working: a few steps for each topic, with the detail folded under them.

use tokenpace::estimate::{Estimate, Step, Topic};
use tokenpace::print::percent;
use tokenpace::report::assumptions;

use crate::state::{App, app};
use crate::widgets::{
    Derived, Part, bar, fold, group, heading, key, live, nothing, paragraphs, section, several,
    span, when,
};

const TOPICS: [(Topic, &str, &str); 4] = [
    (Topic::Reading, "Reading", "reads"),
    (Topic::Writing, "Writing", "writes"),
    (Topic::Waiting, "The wait", ""),
    (Topic::Memory, "Memory", ""),
];
const SHADES: [&str; 4] = ["shade-0", "shade-1", "shade-2", "shade-3"];

pub fn working() -> Part {
    let app = app();
    let steps = Derived::new(move || app.later(|_, setup, _| Estimate::explained(setup).1));
    let topic = move |(topic, title, class): (Topic, &'static str, &'static str)| {
        let lines = move |pick: fn(&Step) -> &[Step]| {
            live(move || {
                several(
                    steps
                        .get()
                        .iter()
                        .filter(|step| step.topic == topic)
                        .flat_map(pick)
                        .map(line)
                        .collect(),
                )
            })
        };
        let has = move |holds: fn(&Step) -> bool| {
            move || steps.get().iter().any(|step| step.topic == topic && holds(step))
        };
        when(has(|_| true), move || {
            group(
                "topic",
                vec![
                    heading(class, title),
                    lines(std::slice::from_ref),
                    if topic == Topic::Writing { live(move || shares(app)) } else { nothing() },
                    when(has(|step| !step.detail.is_empty()), move || {
                        fold("Every term", move || lines(|step| &step.detail))
                    }),
                ],
            )
        })
    };
    let assumed = live(move || {
        paragraphs("assumed", &app.later(|settings, setup, _| assumptions(settings, setup)))
    });
    section(
        "working",
        "How it is worked out",
        vec![group("topics", TOPICS.map(topic).into()), assumed],
    )
}

fn line(step: &Step) -> Part {
    group(
        "step",
        vec![
            span("name", &step.name),
            span("result", &step.result),
            span("formula", &step.formula),
            span("numbers", &format!("= {}", step.numbers)),
        ],
    )
}

/// Where one token's time goes.
fn shares(app: App) -> Part {
    let shares = app
        .later(|_, _, estimate| estimate.writing.map(|phase| phase.spent.shares()))
        .unwrap_or_default();
    if shares.len() < 2 {
        return nothing();
    }
    let shaded = || shares.iter().zip(SHADES.into_iter().cycle());
    let keys =
        shaded().map(|((name, share), class)| key(class, &format!("{name} {}", percent(*share))));
    let lengths: Vec<_> = shaded().map(|((_, share), class)| (class, *share)).collect();
    group(
        "shares",
        vec![
            span("name", "Where a token’s time goes"),
            bar(&lengths),
            group("legend", keys.collect()),
        ],
    )
}

//! The headline figures of one setup, and its timeline.

use leptos::prelude::*;
use tokenpace::estimate::{Estimate, Memory, Phase};
use tokenpace::print::{count, duration, rough};
use tokenpace::report::timeline::Timeline;
use tokenpace::report::words;
use tokenpace::setup::Setup;
use tokenpace::units::Seconds;

use crate::state::App;
use crate::widgets::{IntoPart, Part, bar, group, key, nothing, several, span};

pub fn figures(app: App) -> Part {
    app.with(|_, setup, estimate| {
        let timeline = Timeline::new(estimate);
        let parts = timeline.parts().into_iter().filter(|(_, time)| time.0 > 0.0);
        let legend: Vec<Part> =
            parts.map(|(name, time)| key(name, &format!("{name} {}", duration(time)))).collect();
        several(vec![
            group(
                if estimate.fits() == Some(false) { "figures out" } else { "figures" },
                vec![
                    reads(setup, estimate),
                    writes(setup, estimate),
                    reply(setup, estimate),
                    memory(estimate),
                ],
            ),
            bar(&timeline.shares(timeline.total())),
            group("legend", legend),
        ])
    })
}

/// A figure with the hooks that tests and scripts find it by. `name` is its field in the JSON.
fn figure(name: &'static str, value: Option<String>, text: &str) -> Part {
    view! { <span data-figure=name data-value=value>{text.to_owned()}</span> }.into_part()
}

pub fn speed(name: &'static str, phase: Option<Phase>) -> Part {
    figure(name, phase.map(|phase| phase.speed.0.to_string()), &words::rate(phase))
}

pub fn time(name: &'static str, time: Option<Seconds>) -> Part {
    figure(name, time.map(|time| time.0.to_string()), &words::time(time))
}

pub fn fit(estimate: &Estimate) -> Part {
    figure("fits", estimate.fits().map(|fits| fits.to_string()), &words::fit(estimate))
}

fn card(class: &'static str, title: &str, value: Vec<Part>, lines: Vec<Part>) -> Part {
    group(class, vec![span("name", title), group("value", value), several(lines)])
}

fn line(before: &str, figure: Part, after: &str) -> Part {
    group("line", vec![span("", before), figure, span("", after)])
}

fn plain(text: &str) -> Part {
    line(text, nothing(), "")
}

fn reads(setup: &Setup, estimate: &Estimate) -> Part {
    let missing = if setup.machine.is_some() { "needs a compute figure" } else { "not given" };
    let mean = if setup.work.queue() > 1.0 { " on average" } else { "" };
    let lines = [
        Some(plain(&estimate.reading.map_or_else(|| missing.into(), words::range))),
        Some(line("first token ", time("ttft_s", estimate.first_token), mean)),
        (setup.work.reasoning > 0.0)
            .then(|| line("first visible ", time("first_answer_s", estimate.first_answer()), "")),
        estimate
            .cold_start(setup)
            .map(|cold| line("from cold ", time("cold_ttft_s", Some(cold)), "")),
    ];
    let value = vec![speed("prefill_tok_s", estimate.reading), span("unit", " tok/s")];
    card("figure reads", "Reads (prefill)", value, lines.into_iter().flatten().collect())
}

fn writes(setup: &Setup, estimate: &Estimate) -> Part {
    let chats = setup.work.batch;
    let unaided = if setup.software.draft > 0.0 { " without guesses" } else { " tok/s" };
    let rate = |name, speed: f64| figure(name, Some(speed.to_string()), &rough(speed));
    let lines = [
        estimate.writing.map(|phase| plain(&words::range(phase))),
        estimate.together(setup).filter(|_| chats > 1.0).map(|all| {
            line(
                "",
                rate("decode_total_tok_s", all.0),
                &format!(" for all {} together", count(chats)),
            )
        }),
        estimate.writing.map(|phase| plain(&format!("{} a token", duration(1.0 / phase.speed)))),
        estimate.ceiling.map(|ceiling| line("ceiling ", rate("ceiling_tok_s", ceiling.0), unaided)),
    ];
    let title = if chats > 1.0 { "Writes, each chat" } else { "Writes (decode)" };
    card(
        "figure writes",
        title,
        vec![speed("decode_tok_s", estimate.writing), span("unit", " tok/s")],
        lines.into_iter().flatten().collect(),
    )
}

fn reply(setup: &Setup, estimate: &Estimate) -> Part {
    let doing = if setup.work.reasoning > 0.0 { " thinking and writing" } else { " of it writing" };
    let mut lines = vec![line("", time("reply_s", estimate.reply), doing)];
    lines.extend(words::in_words(setup, estimate).iter().map(|text| plain(text)));
    card("figure", "Whole reply", vec![time("total_s", estimate.total)], lines)
}

fn memory(estimate: &Estimate) -> Part {
    let pools = estimate.memory.iter().flat_map(Memory::shown);
    let lines = pools.map(|pool| {
        plain(&(words::usage(pool) + if pool.card.is_system_ram { " RAM" } else { "" }))
    });
    card(
        if estimate.fits() == Some(false) { "figure bad" } else { "figure" },
        "Memory",
        vec![fit(estimate)],
        lines.collect(),
    )
}

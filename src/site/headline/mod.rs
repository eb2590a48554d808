//! The verdict and its figures. Both stages of the page paint these same elements.

mod figures;
mod race;

use tokenpace::answer::timeline::Timeline;
use tokenpace::answer::{Answer, SetupAnswer, embed, words};
use tokenpace::estimate::Phase;
use tokenpace::scenario::Key;
use tokenpace::units::Seconds;
use web_sys::Node;

use crate::markup::{bar, div, span, tag, text, with};

/// The parts of a timeline, as their classes and their legend name them.
const PHASES: [&str; 3] = ["prefill", "reasoning", "decode"];

pub fn of(answer: &Answer) -> Node {
    let is_embedded = answer.first().settings().has(Key::Embed);
    let subject = if is_embedded { embed::caption(answer) } else { answer.subject() };
    let (verdict, because) = answer.verdict();
    let (class, body) = match answer.comparison() {
        Some(comparison) => ("verdict long", race::rows(answer, comparison.names())),
        None => ("verdict", figures::of(answer.first())),
    };
    div(
        "headline",
        vec![
            tag("p", "subject", [text(&subject)]),
            tag("h2", class, [text(&verdict)]),
            tag("p", "because", [text(&because)]),
            body,
        ],
    )
}

/// A figure with the hooks that tests and scripts find it by. `name` is its field in the JSON.
fn figure(name: &str, value: Option<String>, shown: &str) -> Node {
    let figure = with(span("", shown), "data-figure", name);
    value.into_iter().fold(figure, |figure, value| with(figure, "data-value", &value))
}

fn speed(name: &str, answer: &SetupAnswer, phase: Option<Phase>) -> Node {
    figure(name, phase.map(|phase| phase.speed.0.to_string()), &answer.rate(phase))
}

fn time(name: &str, time: Option<Seconds>) -> Node {
    figure(name, time.map(|time| time.0.to_string()), &words::time(time))
}

/// The time for all of a setup's work.
fn total(answer: &SetupAnswer) -> Node {
    let work = answer.setup().work;
    let name = match work.documents {
        _ if work.turns > 1.0 => "job.turns_s",
        Some(_) => "job.documents_s",
        None => "total_s",
    };
    time(name, answer.outcome().total())
}

/// A timeline as a bar, on an axis this long.
fn phases(timeline: Timeline, axis: Seconds) -> Node {
    let shares = PHASES.into_iter().zip(timeline.shares(axis));
    bar(&shares.map(|(class, (_, share))| (class, share)).collect::<Vec<_>>())
}

fn fit(fits: Option<bool>, status: Option<&str>) -> Node {
    figure("fits", fits.map(|fits| fits.to_string()), status.unwrap_or(words::UNKNOWN))
}

//! The figure: each speed and wait as a bar that follows the controls.

use tokenpace::advise::charts::Hue;
use tokenpace::advise::compare::LETTERS;
use tokenpace::answer::embed::{Amount, Bar, Explorable, Measure, Meter, Meters};
use web_sys::Node;

use crate::answer;
use crate::markup::{bar, div, span, text, with};
use crate::state::app;
use crate::widgets::{Part, painted, several};

pub fn meters(explorable: &Explorable) -> Part {
    let meters = Meters::of(explorable);
    let paint = move || {
        let now = app().now();
        let names = now.rivals();
        let class = if app().bad_field().is_some() { "meters stale" } else { "meters" };
        div(class, meters.read(&now).iter().map(|it| meter(it, &names)).collect())
    };
    several(vec![painted(paint), answer::spoken()])
}

/// In a comparison, each bar has its setup's name on it.
fn meter(meter: &Meter, names: &[String]) -> Node {
    let gloss = span("gloss", &format!(" · {}", meter.gloss));
    let mut parts = vec![div("name", vec![text(&meter.name), gloss])];
    for (place, bar) in meter.bars.iter().enumerate() {
        let mut scale = track(meter.measure, bar);
        let lettered = names.get(place).map(|name| format!("{}: {name}", LETTERS[place]));
        scale.extend(lettered.map(|name| span("whose", &name)));
        parts.extend([div("rail", scale), amount(&bar.amount)]);
    }
    if let [Bar { amount, .. }] = &meter.bars[..] {
        parts.push(span(if amount.is_bad { "likely bad" } else { "likely" }, &amount.note));
    }
    let hue = match meter.measure.hue() {
        Hue::Reading => "is-prefill",
        Hue::Writing => "is-decode",
        Hue::Both => "",
    };
    div(&format!("meter {hue} {}", if names.is_empty() { "" } else { "rivals" }), parts)
}

/// The bar, and a mark where the writer's setup had it.
fn track(measure: Measure, Bar { amount, length, written, .. }: &Bar) -> Vec<Node> {
    let [first, second] = match measure {
        _ if amount.is_bad => ["excess", "excess cache"],
        Measure::Whole => ["prefill", "decode"],
        _ => ["used", "used cache"],
    };
    let (shown, share) = (length.min(1.0), amount.first_part.unwrap_or(1.0));
    let filled = bar(&[(first, shown * share), (second, shown * (1.0 - share))]);
    let filled = if *length > 1.001 { with(filled, "class", "bar beyond") } else { filled };
    let mark = written.map(|length| with(bar(&[("", length.min(1.0))]), "class", "written"));
    [filled].into_iter().chain(mark).collect()
}

fn amount(amount: &Amount) -> Node {
    let mut number = span("", &amount.shown);
    if let Some(field) = amount.field {
        number = with(with(number, "data-figure", field), "data-value", &amount.value.to_string());
    }
    div("amount", vec![number, span("unit", &format!(" {}", amount.unit))])
}

//! What stands right under the figures: the ways out, the assumptions that decide, and the warnings.

use leptos::prelude::*;
use tokenpace::answer::{OtherWay, SetupAnswer, Warning};
use tokenpace::setup::Arrivals;

use super::fixes::fixes;
use super::play;
use crate::state::app;
use crate::widgets::{Part, button, group, nothing, paragraphs, several, showing, span, when};
use crate::{form, lazy};

pub fn remarks() -> Part {
    let is_stream =
        || !app().is_comparing() && app().with(|it| it.setup().work.arrivals == Arrivals::Steady);
    several(vec![
        when(is_stream, lazy::slowest),
        fixes(),
        deciding_inputs(),
        beside_play(other_way()),
    ])
}

pub fn without_offers() -> Part {
    beside_play(nothing())
}

fn beside_play(other: Part) -> Part {
    several(vec![
        group("beside", vec![play::start(), other]),
        when(|| app().is_playing.get(), lazy::player),
        warnings(),
    ])
}

/// For the embeds that have no verdict.
pub fn obstacles() -> Part {
    let said = || app().now().obstacles();
    several(vec![showing(said, |said: &Vec<String>| paragraphs("warning", said)), warnings()])
}

fn deciding_inputs() -> Part {
    showing(
        || app().with(SetupAnswer::deciding_keys),
        |keys| match keys[..] {
            [] => nothing(),
            _ => group(
                "deciding",
                vec![
                    span("muted", "This rests on"),
                    form::fields_at("answer", "fields numbers", keys),
                ],
            ),
        },
    )
}

/// The rule of thumb beside the calibrated figure, or the other way round.
fn other_way() -> Part {
    let other = || match app().settled().setups() {
        [only] => only.other_way(),
        _ => None,
    };
    showing(other, |other| {
        let Some(OtherWay { text, label, changes, .. }) = other.clone() else { return nothing() };
        group(
            "other-way",
            vec![
                span("", &format!("{text} ")),
                button("quiet", &label, move || app().choose(&changes)),
            ],
        )
    })
}

fn warnings() -> Part {
    showing(
        || app().settled().warnings(),
        |all| several(all.iter().map(|(place, it)| warning(*place, it.clone())).collect()),
    )
}

fn warning(place: usize, Warning { text, fix }: Warning) -> Part {
    let app = app();
    let fix = match fix {
        Some((label, changes)) if app.allows_any_change() => button("quiet", &label, move || {
            app.select(place);
            app.choose(&changes);
        }),
        _ => nothing(),
    };
    group("warning", vec![span("", &text), fix])
}

//! What stands right under the figures: the ways out, the assumptions that decide, and the warnings.

use leptos::prelude::*;
use tokenpace::advise::compare::LETTERS;
use tokenpace::advise::fixes::Fix;
use tokenpace::answer::{OtherWay, SetupAnswer, Warning};
use tokenpace::scenario::{Changes, Key, View};

use super::play;
use crate::form;
use crate::state::app;
use crate::widgets::{Part, button, group, nothing, paragraphs, several, showing, span, when};

pub fn remarks() -> Part {
    several(vec![fixes(), deciding_inputs(), beside_play(other_way())])
}

pub fn without_offers() -> Part {
    beside_play(nothing())
}

fn beside_play(other: Part) -> Part {
    several(vec![
        group("beside", vec![play::start(), other]),
        when(|| app().is_playing.get(), crate::lazy::player),
        warnings(),
    ])
}

/// For the embeds that have no verdict.
pub fn obstacles() -> Part {
    let said = || app().now().obstacles();
    several(vec![showing(said, |said: &Vec<String>| paragraphs("warning", said)), warnings()])
}

/// Buttons that would let the selected setup do its job, or do it without spilling.
fn fixes() -> Part {
    let offer = |fix: &Fix| {
        let changes = fix.changes.clone();
        button("", &format!("{} → {}", fix.label, fix.outcome), move || app().choose(&changes))
    };
    showing(needed_fixes, move |needed| match needed {
        None => nothing(),
        Some((_, fixes)) if fixes.is_empty() && app().is_embedded => nothing(),
        Some((_, fixes)) if fixes.is_empty() => {
            let search = || app().choose(&Changes::of(Key::View, View::Find));
            group("buttons fixes", vec![button("", "Find hardware that runs it", search)])
        }
        Some((lead, fixes)) => group(
            "buttons fixes",
            [span("muted", lead)].into_iter().chain(fixes.iter().map(offer)).collect(),
        ),
    })
}

/// The words that lead to the fixes, and the fixes. They are tried once typing pauses.
fn needed_fixes() -> Option<(String, Vec<Fix>)> {
    let settled = app().settled();
    let place = app().place_in(&settled);
    let setup = &settled.setups()[place];
    setup.as_asked().obstacle?;
    let lead =
        if setup.obstacle().is_some() { "It would work with" } else { "Other ways to run it" };
    let lead = match settled.setups() {
        [_] => lead.to_owned(),
        _ => format!("{}: {lead}", LETTERS[place]),
    };
    Some((lead, setup.fixes()))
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

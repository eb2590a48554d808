//! The same model at other memory speeds.

use tokenpace::advise::bandwidths::DECODE;
use tokenpace::answer::SetupAnswer;
use tokenpace::scenario::Key;

use crate::form;
use crate::state::app;
use crate::widgets::{Action, Part, barred_table, fold, live, nothing, paragraph, section};

pub fn bandwidths() -> Part {
    const APPLY: &[Action] = &[("Apply", |app, changes| app.choose(changes))];
    let app = app();
    let lead = live(move || {
        paragraph(
            "lead",
            if app.later(|it| it.settings().has(Key::Bandwidths)) {
                "Each row is your machine with only its bandwidth changed. The examples have such memory, but not these speeds."
            } else {
                "Each row is that machine, with its own estimate."
            },
        )
    });
    let rows = barred_table(APPLY, DECODE, move || app.later(SetupAnswer::bandwidths));
    let own = if app.is_embedded {
        nothing()
    } else {
        fold("Try bandwidths of your own", || form::fields("fields wide", &[Key::Bandwidths]))
    };
    section("bandwidths", "Same model, other memory speeds", vec![lead, rows, own])
}

//! What follows the answer, for those who read on.

use tokenpace::advise::{self, compare};
use tokenpace::scenario::Key;

use super::{memory, working};
use crate::state::{app, has_machine};
use crate::widgets::{Action, Part, fold, group, live, nothing, paragraph, section, table, when};
use crate::{chart, form, lazy};

pub fn details() -> Part {
    when(|| app().has_painted(), sections)
}

fn sections() -> Part {
    let app = app();
    let about = live(move || {
        let (settled, place) = (app.settled(), app.settled_place());
        let (letter, setup) = (compare::LETTERS[place], settled.setups[place].describe());
        let text = format!("The rest is about {letter}: {setup}.");
        if settled.setups.len() > 1 { paragraph("about", &text) } else { nothing() }
    });
    let folds = vec![
        when(
            move || app.now().setups.len() > 1,
            move || {
                fold("The comparison as a table", move || {
                    table(&[], move || compare::table(&app.settled().setups))
                })
            },
        ),
        when(has_machine, move || fold("Measured runs like this one", lazy::nearby_runs)),
        fold("Cost", lazy::costs),
        when(has_machine, move || fold("The command that runs it", lazy::command)),
    ];
    group(
        "details",
        vec![
            chart::charts(),
            about,
            when(move || app.with(|_, setup, _| setup.work.turns > 1.0), lazy::turns),
            when(move || app.with(|_, _, estimate| estimate.memory.is_some()), memory::memory),
            working(),
            when(has_machine, bandwidths),
            group("folds", folds),
        ],
    )
}

pub fn bandwidths() -> Part {
    const APPLY: &[Action] = &[("Apply", |app, changes| app.choose(changes))];
    let app = app();
    let rows = table(APPLY, move || {
        app.later(|settings, setup, _| advise::bandwidths::table(settings, setup))
    });
    let list = if app.is_embedded { nothing() } else { form::field(Key::Bandwidths) };
    section(
        "bandwidths",
        "Same setup, other memory speeds",
        vec![
            paragraph(
                "lead",
                "Only the bandwidth changes, so a named device’s own speed may differ. A row applies it.",
            ),
            rows,
            list,
        ],
    )
}

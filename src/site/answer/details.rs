//! What follows the answer, for those who read on.

use leptos::prelude::*;
use tokenpace::advise::compare::LETTERS;
use tokenpace::answer::SetupAnswer;

use super::{bandwidths, working};
use crate::state::{app, has_machine};
use crate::widgets::{
    self, Part, fold, group, live, nothing, paragraph, paragraphs, span, table, when,
};
use crate::{browser, chart, lazy};

pub fn details() -> Part {
    when(|| app().has_painted(), sections)
}

fn sections() -> Part {
    let app = app();
    let about = live(move || {
        let settled = app.settled();
        let place = app.place_in(&settled);
        let text = format!(
            "The working is that of {}: {}.",
            LETTERS[place],
            settled.setups()[place].title()
        );
        if settled.setups().len() > 1 { paragraph("about", &text) } else { nothing() }
    });
    let of_machine = |title, part: fn() -> Part| when(has_machine, move || fold(title, part));
    let assumed = || live(|| paragraphs("assumed", &self::app().later(SetupAnswer::assumptions)));
    // A frame keeps its height at any width, so it is always laid out as on a phone.
    let is_narrow = browser::is_narrow() || app.is_embedded;
    let folds = vec![
        when(
            move || app.is_comparing(),
            move || {
                fold("The comparison as a table", move || {
                    table(&[], move || app.settled().summary())
                })
            },
        ),
        when(
            move || app.with(|it| it.setup().work.turns > 1.0),
            || fold("Turn by turn", lazy::turns),
        ),
        if is_narrow {
            of_machine("Same model, other memory speeds", bandwidths)
        } else {
            nothing()
        },
        fold("Every term of the estimate", lazy::terms),
        of_machine("Where the memory goes", lazy::memory),
        of_machine("The command that runs it", lazy::command),
        of_machine("Measured runs like this one", lazy::nearby_runs),
        fold("Cost", lazy::costs),
        if is_narrow { of_machine("What is assumed", assumed) } else { nothing() },
    ];
    let wide = |part: fn() -> Part| if is_narrow { nothing() } else { when(has_machine, part) };
    group(
        "details",
        vec![
            when(move || app.is_comparing(), all_costs),
            group("", vec![about, working()]),
            chart::chart(),
            wide(bandwidths),
            group("", vec![group("folds", folds), wide(assumed)]),
        ],
    )
}

/// Open for whoever has just made the comparison. A shared link loads no prices until it is asked.
fn all_costs() -> Part {
    let is_open = RwSignal::new(app().can_undo());
    let content = when(move || is_open.get(), lazy::all_costs);
    widgets::details(span("", "Cost side by side"), content, is_open)
}

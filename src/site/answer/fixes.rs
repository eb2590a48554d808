//! Buttons that would let the selected setup do its job, or do it without spilling.

use tokenpace::advise::compare::LETTERS;
use tokenpace::advise::fixes::Fix;
use tokenpace::scenario::{Changes, Key, View};

use crate::state::app;
use crate::widgets::{Part, button, group, nothing, showing, span};

pub fn fixes() -> Part {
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

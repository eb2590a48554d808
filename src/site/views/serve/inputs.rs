//! What an operator gives: the model, the load and the targets.

use std::cell::Cell;

use tokenpace::advise::serve::Demand;
use tokenpace::answer::serving::Planning;
use tokenpace::catalog::Runtime;
use tokenpace::scenario::{Changes, Key};

use crate::form::{field, fields, reworded};
use crate::state::app;
use crate::widgets::{Part, chip, group, section, showing, when};

thread_local! {
    /// The rate and the users, as each was when the other took its place.
    static LAST: Cell<[Demand; 2]> = const { Cell::new(Demand::USUAL) };
}

pub fn main() -> Vec<Part> {
    let has_no_preset = || app().with(|it| it.settings().has(Key::Params));
    let model = vec![
        fields("fields choices", &[Key::Model, Key::Precision]),
        when(has_no_preset, || fields("fields numbers", &[Key::Params, Key::Active])),
        fields("fields choices", &[Key::Only]),
    ];
    let load = vec![
        when(|| !counts_users(), || reworded(Key::Rate, "Request rate", "Arriving at random")),
        when(counts_users, || {
            reworded(Key::Batch, "Users", "Each asks again as soon as a reply ends")
        }),
        field("field", Key::Prompt),
        field("field", Key::Output),
        field("field", Key::Context),
    ];
    let targets =
        fields("fields", &[Key::MaxWait, Key::MaxTokenTime, Key::Statistic, Key::Headroom]);
    vec![
        section("model", "Model", model),
        section("work", "Load", vec![kinds_of_load(), group("fields", load)]),
        section("targets", "Targets", vec![targets]),
    ]
}

pub fn more() -> Vec<Part> {
    let keys = [Key::Hosts, Key::Vendor, Key::Shared, Key::Reasoning, Key::KvQuant];
    vec![runtimes(), fields("fields", &keys)]
}

/// The field of users stays while it is emptied to be typed in again.
fn counts_users() -> bool {
    let is_typed = app().draft(Key::Batch).is_some();
    app().with(|it| {
        let settings = it.settings();
        matches!(Demand::of(settings), Demand::Users(_)) || (is_typed && !settings.has(Key::Rate))
    })
}

fn kinds_of_load() -> Part {
    showing(counts_users, |&counts_users| {
        let kind = |label, place: usize, is_current| {
            chip(label, is_current, move || {
                if !is_current {
                    let mut last = LAST.get();
                    let own = app().with(|it| Demand::of(it.settings()));
                    last[usize::from(matches!(own, Demand::Users(_)))] = own;
                    LAST.set(last);
                    app().choose(&last[place].changes());
                }
            })
        };
        let kinds = vec![
            kind("Requests at random", 0, !counts_users),
            kind("Users at once", 1, counts_users),
        ];
        group("chips kinds", kinds)
    })
}

fn runtimes() -> Part {
    showing(
        || app().with(|it| Planning::runtime(it.settings())),
        |&current| {
            let option = |runtime: Runtime| {
                let choose = move || app().choose(&Changes::of(Key::Runtime, runtime.id()));
                chip(runtime.name(), runtime == current, choose)
            };
            group("chips kinds", Planning::RUNTIMES.map(option).into())
        },
    )
}

//! Finding hardware for a model, models for a machine, or the quant for both.

use tokenpace::advise::find;
use tokenpace::scenario::{Changes, Choice, Key, View};

use crate::form::fields;
use crate::state::app;
use crate::widgets::{Action, Derived, Part, chip, group, live, paragraph, section, table, when};

const QUESTIONS: [(View, &str); 3] = [
    (View::Find, "Hardware for this model"),
    (View::Models, "Models for this machine"),
    (View::Quants, "Quants of this model"),
];
const TARGETS: [Key; 5] = [Key::MinDecode, Key::MaxWait, Key::MaxMemory, Key::Vendor, Key::Sort];

const ACTIONS: &[Action] = &[
    ("Open", |app, changes| app.choose(&changes.clone().without(Key::View))),
    ("Compare", |app, changes| app.compare(changes)),
];

pub fn find() -> Part {
    let app = app();
    let question = move |(view, name): (View, &str)| {
        chip(name, app.view() == view, move || app.choose(&Changes::of(Key::View, view)))
    };
    let is = move |view| move || app.view() == view;
    let found = Derived::new(move || app.settled().search());
    let rows = move |place: usize| {
        table(ACTIONS, move || found.get().get(place).cloned().unwrap_or_default())
    };
    let results = move |targets: &'static [Key]| {
        move || {
            let matches =
                section("matches", "These meet your targets", vec![group("found", vec![rows(0)])]);
            group(
                "stack",
                vec![
                    fields("fields offered", targets),
                    matches,
                    section("misses", "Near misses", vec![rows(1)]),
                ],
            )
        }
    };
    group(
        "finder",
        vec![
            live(move || group("chips", QUESTIONS.map(question).into())),
            live(move || {
                app.later(|it| {
                    paragraph("because", &find::question(it.settings().view().id(), it.setup()))
                })
            }),
            when(is(View::Find), results(&TARGETS)),
            when(is(View::Models), results(&TARGETS[..2])),
            when(is(View::Quants), move || section("quants", "Every quant", vec![rows(0)])),
        ],
    )
}

//! Finding hardware for a model, models for a machine, or the quant for both.

use tokenpace::advise::find::{self, Found};
use tokenpace::catalog::Catalog;
use tokenpace::scenario::{Changes, Key, Settings};

use crate::form::fields;
use crate::page::current_view;
use crate::state::{App, app};
use crate::widgets::{
    Action, Derived, Part, chip, group, live, paragraph, section, several, table, when,
};

const QUESTIONS: [(&str, &str); 3] = [
    ("find", "Hardware for this model"),
    ("models", "Models for this machine"),
    ("quants", "Quants of this model"),
];
const TARGETS: [Key; 5] = [Key::MinDecode, Key::MaxWait, Key::MaxMemory, Key::Vendor, Key::Sort];

const ACTIONS: &[Action] = &[
    ("Open", |app, changes| app.choose(&changes.clone().without(Key::View))),
    ("Compare", |app, changes| app.compare(changes)),
];

pub fn find() -> Part {
    let app = app();
    let question = move |(view, name): (&'static str, &str)| {
        chip(name, current_view(app) == view, move || app.choose(&Changes::of(Key::View, view)))
    };
    let is = move |view| move || current_view(app) == view;
    group(
        "finder",
        vec![
            live(move || group("chips", QUESTIONS.map(question).into())),
            live(move || {
                app.later(|_, setup, _| {
                    paragraph("because", &find::question(current_view(app), setup))
                })
            }),
            when(is("find"), move || {
                results(app, &TARGETS, |settings| {
                    find::hardware(settings, &Catalog::bundled().devices)
                })
            }),
            when(is("models"), move || {
                results(app, &TARGETS[..2], |settings| {
                    find::models(settings, &Catalog::bundled().models)
                })
            }),
            when(is("quants"), move || {
                section(
                    "quants",
                    "Every quant",
                    vec![table(ACTIONS, move || {
                        app.later(|settings, setup, _| find::quants(settings, setup))
                    })],
                )
            }),
        ],
    )
}

fn results(app: App, targets: &[Key], search: fn(&Settings) -> Found) -> Part {
    let found = Derived::new(move || app.later(|settings, _, _| search(settings)));
    several(vec![
        fields("fields offered", targets),
        section(
            "matches",
            "These meet your targets",
            vec![group("found", vec![table(ACTIONS, move || found.get().matches.clone())])],
        ),
        section(
            "misses",
            "Near misses",
            vec![table(ACTIONS, move || found.get().near_misses.clone())],
        ),
    ])
}

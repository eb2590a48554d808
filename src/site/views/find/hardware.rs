//! Find hardware.

use tokenpace::answer::finding::Finding;
use tokenpace::scenario::{Changes, Key, View};

use super::results::{COMPARE, OPEN, listing, recommendation, search};
use super::{page, price, system_ram};
use crate::chart;
use crate::form::{self, fields};
use crate::state::app;
use crate::widgets::{Action, Part, button, group, nothing, paragraph, section, when};

const ACTIONS: &[Action] = &[OPEN, price::EDIT, COMPARE];
const UNPRICED: &str =
    "These meet your other targets. Give one a price, and it joins the list above.";
const CHART: &str = "The line joins the best buys: no cheaper safe buy comes near their speed.";
#[rustfmt::skip]
const MORE: &[Key] = &[
    Key::Prompt, Key::Output, Key::Context, Key::Turns, Key::Batch, Key::MinDecode, Key::MaxWait,
    Key::MinContext, Key::MaxMemory, Key::Vendor,
];

pub fn hardware() -> Part {
    let found = search(View::Find, Finding::of_hardware);
    let has_no_preset = || app().with(|it| it.settings().has(Key::Params));
    let model = vec![
        fields("fields choices", &[Key::Model, Key::Quant]),
        when(has_no_preset, || fields("fields numbers", &[Key::Params, Key::Active, Key::Bits])),
        fields("fields choices", &[Key::Budget, Key::Runtime]),
    ];
    let inputs = vec![
        section("model", "Model", model),
        section("work", "Work", vec![form::workloads(app())]),
    ];
    let quants = button("quiet", "See this model in every quant", || {
        app().choose(&Changes::of(Key::View, View::Quants));
    });
    let more = vec![
        fields("fields", MORE),
        fields("fields", &[Key::Pc]),
        system_ram(),
        group("buttons", vec![quants]),
    ];
    let chart = move || {
        section(
            "value",
            "Speed against price",
            vec![paragraph("lead", CHART), chart::offers(found)],
        )
    };
    let results = vec![
        recommendation(found, &[price::EDIT]),
        when(move || found.get().offers.iter().any(|offer| offer.is_best_buy), chart),
        listing(found, ("matches", 0), ACTIONS, || {
            group("order", vec![fields("fields", &[Key::Sort])])
        }),
        listing(found, ("unpriced", 1), ACTIONS, || paragraph("lead", UNPRICED)),
        listing(found, ("misses", 2), ACTIONS, nothing),
        price::dialog(),
    ];
    page(inputs, ("Lengths, targets and your PC", more), results)
}

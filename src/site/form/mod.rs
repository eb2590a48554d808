//! The inputs: the main ones in view, and the rest in folds.

mod field;
mod folds;
mod intake;
mod label;
mod own_model;
mod picker;
mod slider;
mod sources;

use std::iter::once;

use leptos::prelude::*;
use leptos::{ev, html};
use tokenpace::advise::compare::LETTERS;
use tokenpace::advise::presets;
use tokenpace::answer::{SetupAnswer, stops};
use tokenpace::catalog::{Catalog, Workload};
use tokenpace::print::count;
use tokenpace::scenario::{Changes, Key, View};

use crate::state::{App, app, has_machine};
use crate::widgets::{
    IntoPart, Part, button, chip, group, nothing, section, several, showing, span, when,
};
pub use field::{field, fields, fields_at, reworded, select};
pub use intake::Intake;
pub use own_model::own_model;
pub use picker::Choices;
pub use slider::slider;
pub use sources::sources;

const KNOWN_SPEEDS: &[Key] = &[Key::Decode, Key::Prefill, Key::Latency, Key::Load, Key::Label];

pub fn form() -> Part {
    let app = app();
    let parts = vec![tabs(app), model(), machine(app), work(app), tools(app), folds::folds()];
    view! { <div id="inputs" class="panel">{several(parts)}</div> }.into_part()
}

fn model() -> Part {
    let presets = fields("fields choices", &[Key::Model, Key::Quant]);
    let numbers = fields("fields numbers", &[Key::Params, Key::Active, Key::Bits]);
    section("model", "Model", vec![presets, numbers])
}

fn machine(app: App) -> Part {
    let numbers = move || {
        let numbers =
            fields("fields numbers", &[Key::Gpus, Key::Bandwidth, Key::Tflops, Key::Vram]);
        several(vec![numbers, memory_sizes(app)])
    };
    let what_else = move || {
        app.choose(&Changes::of(Key::View, View::Models));
        window().scroll_to_with_x_and_y(0.0, 0.0);
    };
    let parts = vec![
        if app.is_embedded {
            nothing()
        } else {
            button("quiet what-else", "What can it run?", what_else)
        },
        fields("fields choices", &[Key::Device, Key::Runtime]),
        when(has_machine, numbers),
        // Where the speeds are all that a setup has, they must not be hidden in a fold.
        when(|| !has_machine(), || fields("fields", KNOWN_SPEEDS)),
    ];
    section("machine", "Machine", parts)
}

fn work(app: App) -> Part {
    let sliders = [Key::Prompt, Key::Output, Key::Context, Key::Batch]
        .map(|key| slider(key, stops::of_work(key)));
    section("work", "Work", vec![workloads(app), group("sliders", sliders.into())])
}

fn tools(app: App) -> Part {
    let undo = html::button()
        .class("quiet")
        .attr("disabled", move || (!app.can_undo()).then(String::new))
        .on(ev::click, move |_| app.undo())
        .child("Undo".into_part());
    group(
        "form-tools",
        vec![
            when(move || app.can_compare_more(), picker::rival),
            undo.into_part(),
            button("quiet", "Start again", move || app.start_again()),
        ],
    )
}

/// In a comparison, which setup the form edits.
fn tabs(app: App) -> Part {
    let chips = move |&(setups, selected): &(usize, usize)| {
        let tab = |index| chip(LETTERS[index], index == selected, move || app.select(index));
        // The button stays where it is for the next setup, so a double click must count once.
        let remove = move |event: ev::MouseEvent| {
            if event.detail() < 2 {
                app.remove(selected);
            }
        };
        let remove = view! { <button class="quiet" on:click=remove>{format!("Remove {}", LETTERS[selected])}</button> };
        let parts =
            once(span("muted", "Editing")).chain((0..setups).map(tab)).chain([remove.into_part()]);
        group("chips tabs", parts.collect())
    };
    when(
        move || app.is_comparing() && app.view() == View::Calculator,
        move || showing(move || (app.now().setups().len(), app.selected()), chips),
    )
}

pub fn memory_sizes(app: App) -> Part {
    let sold_in = |it: &SetupAnswer| {
        let sizes = &it.setup().machine.as_ref()?.only_card()?.preset?.memory_gb;
        (sizes.len() > 1).then(|| (sizes, it.settings().number(Key::Vram)))
    };
    showing(
        move || app.with(sold_in),
        move |sold| {
            let Some((sizes, chosen)) = *sold else { return nothing() };
            let size = |&gb: &f64| {
                let choose = move || app.choose(&Changes::of(Key::Vram, gb));
                chip(&format!("{} GB", count(gb)), chosen == Some(gb), choose)
            };
            group("chips", once(span("muted", "Sold with")).chain(sizes.iter().map(size)).collect())
        },
    )
}

pub fn workloads(app: App) -> Part {
    let current =
        move || presets::workload_of(app.settled().first().settings()).map(|workload| &workload.id);
    showing(current, move |current| {
        let workload = |workload: &'static Workload| {
            let choose = move || app.choose(&presets::workload(workload));
            chip(&workload.name, *current == Some(&workload.id), choose)
        };
        group("chips kinds", Catalog::figures().workloads.iter().map(workload).collect())
    })
}

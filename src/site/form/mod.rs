//! The inputs: the main ones in view, and the rest in folds.

mod check;
mod field;
mod intake;
mod own_model;
mod picker;
mod sources;

use std::iter::once;

use leptos::prelude::*;
use tokenpace::advise::compare::LETTERS;
use tokenpace::advise::presets;
use tokenpace::catalog::{Catalog, Workload};
use tokenpace::print::count;
use tokenpace::scenario::{Changes, Key, Settings, Value};

use crate::lazy;
use crate::page::current_view;
use crate::state::{App, app, has_machine};
use crate::widgets::{
    IntoPart, Part, button, chip, details, group, nothing, section, several, showing, span, when,
};
pub use check::check;
pub use field::{field, fields, select};
pub use own_model::own_model;

const FOLDS: [(&str, &[Key]); 5] = [
    (
        "Thinking, turns and bulk jobs",
        &[Key::Reasoning, Key::Cached, Key::Turns, Key::Documents, Key::Arrivals],
    ),
    (
        "KV cache and file size",
        &[Key::KvQuant, Key::Size, Key::Layers, Key::KvHeads, Key::HeadDim, Key::Kv],
    ),
    (
        "Several GPUs and offload",
        &[
            Key::Split,
            Key::Link,
            Key::CpuMoe,
            Key::GpuLayers,
            Key::Ram,
            Key::RamBandwidth,
            Key::Nodes,
            Key::Usable,
        ],
    ),
    (
        "Software",
        &[Key::Backend, Key::FlashAttention, Key::Chunk, Key::Build, Key::Draft, Key::Accept],
    ),
    (
        "Efficiencies",
        &[Key::Efficiency, Key::ComputeEfficiency, Key::Scaling, Key::TuneDecode, Key::TunePrefill],
    ),
];
const KNOWN_SPEEDS: &[Key] = &[Key::Decode, Key::Prefill, Key::Latency, Key::Load, Key::Label];

pub fn form() -> Part {
    let app = app();
    let parts = move || several(vec![tabs(app), model(), machine(app), work(app), folds(app)]);
    // The empty panel holds its place while the answer is painted.
    let parts = when(move || app.has_painted(), parts);
    view! { <div id="inputs" class="panel">{parts}</div> }.into_part()
}

fn model() -> Part {
    let presets = fields("fields wide-first", &[Key::Model, Key::Quant]);
    let numbers = fields("fields three", &[Key::Params, Key::Active, Key::Bits]);
    section("model", "Model", vec![presets, numbers])
}

fn machine(app: App) -> Part {
    let numbers = move || {
        let numbers = fields("fields three", &[Key::Bandwidth, Key::Tflops, Key::Vram]);
        several(vec![numbers, memory_sizes(app)])
    };
    let runtime = when(has_machine, || field(Key::Runtime));
    let rival = when(move || app.can_compare_more(), picker::rival);
    let parts = vec![
        fields("fields wide-first", &[Key::Device, Key::Gpus]),
        when(has_machine, numbers),
        // Where the speeds are all that a setup has, they must not be hidden in a fold.
        when(|| !has_machine(), || fields("fields", KNOWN_SPEEDS)),
        group("fields", vec![runtime, rival]),
        sources::sources(),
    ];
    section("machine", "Machine", parts)
}

fn work(app: App) -> Part {
    let lengths = fields("fields", &[Key::Prompt, Key::Output, Key::Context, Key::Batch]);
    section("work", "Work", vec![workloads(app), lengths])
}

fn folds(app: App) -> Part {
    let of_fields = FOLDS.iter().map(|(title, keys)| fold_of(app, title, keys));
    let own =
        [kept_fold("Check my own run", lazy::check), kept_fold("Import a model", lazy::own_model)];
    let known = when(has_machine, move || fold_of(app, "Known speeds", KNOWN_SPEEDS));
    group("folds", own.into_iter().chain(of_fields).chain([known]).collect())
}

/// In a comparison, which setup the form edits.
fn tabs(app: App) -> Part {
    let is_comparing = move || app.now().setups.len() > 1 && current_view(app) == "calculator";
    let chips = move |&(setups, selected): &(usize, usize)| {
        let tab = |index| chip(LETTERS[index], index == selected, move || app.select(index));
        let remove =
            button("quiet", &format!("Remove {}", LETTERS[selected]), move || app.remove(selected));
        let parts = once(span("muted", "Editing")).chain((0..setups).map(tab)).chain([remove]);
        group("chips tabs", parts.collect())
    };
    when(is_comparing, move || showing(move || (app.now().setups.len(), app.selected()), chips))
}

fn memory_sizes(app: App) -> Part {
    let sold_in = |settings: &Settings| match settings.get(Key::Device)? {
        Value::Devices(devices) if devices.len() == 1 && devices[0].memory_gb.len() > 1 => {
            Some((&devices[0].memory_gb, settings.number(Key::Vram)))
        }
        _ => None,
    };
    showing(
        move || app.with(|settings, _, _| sold_in(settings)),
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

fn workloads(app: App) -> Part {
    let current = move || presets::workload_of(&app.now().settings[0]).map(|workload| &workload.id);
    showing(current, move |current| {
        let workload = |workload: &'static Workload| {
            let choose = move || app.choose(&presets::workload(workload));
            chip(&workload.name, *current == Some(&workload.id), choose)
        };
        group("chips", Catalog::bundled().workloads.iter().map(workload).collect())
    })
}

/// A fold of fields. Closed, it names those that are not at their defaults.
fn fold_of(app: App, title: &'static str, keys: &'static [Key]) -> Part {
    let departures = move || keys.iter().filter_map(|key| field::departure(app, *key)).collect();
    let changed = showing(departures, |named: &Vec<String>| span("changed", &named.join(" · ")));
    let is_open = RwSignal::new(false);
    details(several(vec![span("", title), changed]), fields("fields", keys), is_open)
}

/// A fold that is built when it is first opened, and keeps what was typed into it after that.
fn kept_fold(title: &'static str, panel: fn() -> Part) -> Part {
    let is_open = RwSignal::new(false);
    let was_opened = Memo::new(move |before| is_open.get() || before == Some(&true));
    details(span("", title), when(move || was_opened.get(), panel), is_open)
}

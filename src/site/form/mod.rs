//! The inputs: the main ones in view, and the rest in folds.

mod check;
mod field;
mod intake;
mod own_model;
mod picker;
mod sources;

use leptos::prelude::*;
use tokenpace::advise::{compare, presets};
use tokenpace::catalog::{Catalog, Workload};
use tokenpace::print::count;
use tokenpace::scenario::{Changes, Key};

use crate::lazy;
use crate::state::{App, app, has_machine};
use crate::widgets::{
    IntoPart, Part, button, chip, details, group, live, nothing, section, several, span, when,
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
    let parts = vec![live(move || tabs(app)), model(), machine(app), work(app), folds(app)];
    view! { <div id="inputs" class="panel">{several(parts)}</div> }.into_part()
}

fn model() -> Part {
    let presets = fields("fields wide-first", &[Key::Model, Key::Quant]);
    let numbers = fields("fields three", &[Key::Params, Key::Active, Key::Bits]);
    section("model", "Model", vec![presets, numbers])
}

fn machine(app: App) -> Part {
    let numbers = move || {
        let numbers = fields("fields three", &[Key::Bandwidth, Key::Tflops, Key::Vram]);
        several(vec![numbers, live(move || memory_sizes(app))])
    };
    let runtime = when(has_machine, || field(Key::Runtime));
    let rival = when(move || app.can_compare_more(), picker::rival);
    let parts = vec![
        fields("fields wide-first", &[Key::Device, Key::Gpus]),
        when(has_machine, numbers),
        // Where the speeds are all that a setup has, they must not be hidden in a fold.
        when(|| !has_machine(), || fields("fields", KNOWN_SPEEDS)),
        group("fields", vec![runtime, rival]),
        live(move || app.with(|_, setup, _| sources::sources(setup))),
    ];
    section("machine", "Machine", parts)
}

fn work(app: App) -> Part {
    let lengths = fields("fields", &[Key::Prompt, Key::Output, Key::Context, Key::Batch]);
    section("work", "Work", vec![live(move || workloads(app)), lengths])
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
    let (setups, selected) = (app.now().setups.len(), app.selected());
    if setups == 1 || crate::page::current_view(app) != "calculator" {
        return nothing();
    }
    let tab =
        |index: usize| chip(compare::LETTERS[index], index == selected, move || app.select(index));
    let remove = button("quiet", &format!("Remove {}", compare::LETTERS[selected]), move || {
        app.remove(selected);
    });
    group(
        "chips tabs",
        std::iter::once(span("muted", "Editing"))
            .chain((0..setups).map(tab))
            .chain([remove])
            .collect(),
    )
}

fn memory_sizes(app: App) -> Part {
    app.with(|settings, setup, _| {
        let device = setup
            .machine
            .as_ref()
            .filter(|machine| machine.cards.len() == 1)
            .and_then(|machine| machine.cards[0].preset);
        let Some(device) = device.filter(|device| device.memory_gb.len() > 1) else {
            return nothing();
        };
        let size = |&gb: &f64| {
            chip(&format!("{} GB", count(gb)), settings.number(Key::Vram) == Some(gb), move || {
                app.choose(&Changes::of(Key::Vram, gb));
            })
        };
        group(
            "chips",
            std::iter::once(span("muted", "Sold with"))
                .chain(device.memory_gb.iter().map(size))
                .collect(),
        )
    })
}

fn workloads(app: App) -> Part {
    let work = app.now().setups[0].work;
    let workload = |workload: &'static Workload| {
        let changes = presets::workload(workload);
        let is_current = app
            .now()
            .scenario
            .changed(0, &changes)
            .setup(0)
            .is_ok_and(|chosen| chosen.work == work);
        chip(&workload.name, is_current, move || app.choose(&changes))
    };
    group("chips", Catalog::bundled().workloads.iter().map(workload).collect())
}

/// A fold of fields. Closed, it names those that are not at their defaults.
fn fold_of(app: App, title: &'static str, keys: &'static [Key]) -> Part {
    let changed = live(move || {
        let named: Vec<String> =
            keys.iter().filter_map(|key| field::departure(app, *key)).collect();
        span("changed", &named.join(" · "))
    });
    let is_open = RwSignal::new(false);
    details(
        several(vec![span("", title), changed]),
        when(move || app.has_painted(), move || fields("fields", keys)),
        is_open,
    )
}

/// A fold that is built when it is first opened, and keeps what was typed into it after that.
fn kept_fold(title: &'static str, panel: fn() -> Part) -> Part {
    let is_open = RwSignal::new(false);
    let was_opened = Memo::new(move |before| is_open.get() || before == Some(&true));
    details(span("", title), when(move || was_opened.get(), panel), is_open)
}

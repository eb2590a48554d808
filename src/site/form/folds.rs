//! The inputs that few need, in folds that name what they hold.

use leptos::prelude::*;
use tokenpace::answer::SetupAnswer;
use tokenpace::scenario::{Key, View};

use super::{KNOWN_SPEEDS, fields};
use crate::state::{app, has_machine};
use crate::widgets::{Part, details, effect, group, several, showing, span, when};
use crate::{lazy, page};

const KV_CACHE: &[Key] =
    &[Key::KvQuant, Key::Layers, Key::KvHeads, Key::HeadDim, Key::Kv, Key::Size];
const JOB: &[Key] = &[Key::Turns, Key::Reasoning, Key::Cached, Key::Documents, Key::Arrivals];
#[rustfmt::skip]
const OFFLOAD: &[Key] = &[
    Key::Split, Key::Link, Key::CpuMoe, Key::GpuLayers, Key::Ram, Key::RamBandwidth, Key::Nodes, Key::Usable,
];
#[rustfmt::skip]
const SERVING: &[Key] = &[
    Key::Rate, Key::Requests, Key::Shared, Key::Replicas, Key::Stages, Key::Groups, Key::WholeExperts,
];
#[rustfmt::skip]
const SOFTWARE: &[Key] = &[
    Key::Backend, Key::FlashAttention, Key::Ctx, Key::Chunk, Key::Draft, Key::Accept, Key::DraftModel, Key::Build,
    Key::Efficiency, Key::ComputeEfficiency, Key::Scaling, Key::TuneDecode, Key::TunePrefill,
];

pub fn folds() -> Part {
    let shape = || app().with(SetupAnswer::kv_in_brief).unwrap_or_default();
    let of_machine = move || {
        several(vec![
            of_fields("KV cache", KV_CACHE, Box::new(shape)),
            of_fields("GPUs and offload", OFFLOAD, saying("split, link, RAM")),
            of_fields("Serving", SERVING, saying("request rate, replicas, layout")),
            of_fields("Software", SOFTWARE, saying("backend, drafts, efficiency")),
            of_fields("Known speeds", KNOWN_SPEEDS, saying("instead of the estimate")),
        ])
    };
    group(
        "folds",
        vec![
            when(|| !app().is_embedded, way_to_check),
            of_fields("Longer work", JOB, saying("turns, reasoning, documents")),
            when(has_machine, of_machine),
            importer(),
            kept("Sources", span("holds", "of these presets"), RwSignal::new(false), lazy::sources),
        ],
    )
}

fn way_to_check() -> Part {
    group("way-in", vec![page::links_to(&[View::Check]), span("holds", "is my speed normal?")])
}

fn importer() -> Part {
    let is_open = RwSignal::new(false);
    effect(move || {
        if app().to_import.read().is_some() {
            is_open.set(true);
        }
    });
    kept("Import a model", span("holds", "Hugging Face, GGUF"), is_open, lazy::own_model)
}

type Text = Box<dyn Fn() -> String + Send + Sync>;

fn saying(text: &'static str) -> Text {
    Box::new(move || text.into())
}

/// Closed, it names the fields that are not at their defaults or, without any, says `usual`.
fn of_fields(title: &'static str, keys: &'static [Key], usual: Text) -> Part {
    let holds = move || {
        let named: Vec<String> = keys.iter().copied().filter_map(departure).collect();
        if named.is_empty() { ("holds", usual()) } else { ("holds changed", named.join(" · ")) }
    };
    kept(
        title,
        showing(holds, |(class, text)| span(class, text)),
        RwSignal::new(false),
        move || fields("fields", keys),
    )
}

/// "Turns 20", for a key that is not at its default, or whose text is bad.
fn departure(key: Key) -> Option<String> {
    if app().draft(key).is_some_and(|draft| draft.problem.is_some()) {
        return Some(format!("{} needs mending", key.field().label));
    }
    app().with(|it| Some(it.departure(key)?.describe(key)))
}

/// A fold that is built when it is first opened, and keeps what was typed into it after that.
fn kept(
    title: &'static str,
    holds: Part,
    is_open: RwSignal<bool>,
    panel: impl Fn() -> Part + Send + Sync + 'static,
) -> Part {
    let was_opened = Memo::new(move |before| is_open.get() || before == Some(&true));
    details(several(vec![span("", title), holds]), when(move || was_opened.get(), panel), is_open)
}

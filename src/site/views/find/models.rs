//! What can I run?

use tokenpace::answer::SetupAnswer;
use tokenpace::answer::finding::{Finding, Owned};
use tokenpace::scenario::{Key, View};

use super::results::{ACTIONS, listing, recommendation, search};
use super::{machine, page, system_ram};
use crate::form::{self, fields};
use crate::state::app;
use crate::widgets::{Part, nothing, paragraph, section, when};

const LEAD: &str = "The largest first, each in the most faithful quant that meets them.";

pub fn models() -> Part {
    let app = app();
    let found = search(View::Models, Finding::of_models);
    let could_spill =
        |it: &SetupAnswer| Owned::new(it.settings()).is_some_and(|it| it.could_spill());
    let is_custom = |it: &SetupAnswer| it.settings().has(Key::Bandwidth);
    let inputs = vec![
        fields("fields choices", &[Key::Device, Key::Runtime]),
        when(
            move || app.with(is_custom),
            || fields("fields numbers", &[Key::Bandwidth, Key::Tflops, Key::Vram]),
        ),
        form::memory_sizes(app),
        when(move || app.with(could_spill), system_ram),
        machine::detect(),
        machine::remembered(),
    ];
    let filters = vec![
        form::workloads(app),
        fields("fields", &[Key::Like, Key::MinContext, Key::MinDecode, Key::MaxWait, Key::Gpus]),
    ];
    let results = vec![
        recommendation(found, &[]),
        listing(found, ("matches", 0), ACTIONS, || paragraph("lead", LEAD)),
        listing(found, ("misses", 1), ACTIONS, nothing),
    ];
    page(vec![section("machine", "Machine", inputs)], ("Work and filters", filters), results)
}

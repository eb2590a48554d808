//! The views that are made of the calculator's own larger parts, and so load them.

use leptos::prelude::*;
use tokenpace::answer::SetupAnswer;
use tokenpace::scenario::Embed;

use crate::state::app;
use crate::widgets::{IntoPart, Part, chip, group, showing, when};
use crate::{answer, chart, form};

pub fn detail() -> Part {
    match app().peek().first().settings().chosen() {
        Some(Embed::Working) => working(),
        Some(Embed::Table) => answer::bandwidths(),
        _ => chart::chart(),
    }
}

pub fn calculator() -> Part {
    if app().allows_any_change() {
        group("columns", vec![answer::answer(), form::form(), answer::details()])
    } else {
        group("stack", vec![answer::answer_alone(), answer::details()])
    }
}

/// A narrow frame shows one phase at a time, which keeps it about as tall as a wide one.
fn working() -> Part {
    let shown = RwSignal::new("Decode");
    let tabs = move |current: &&str| {
        let tab = |name| chip(name, name == *current, move || shown.set(name));
        group("chips", vec![tab("Prefill"), tab("Decode")])
    };
    let tabs =
        when(|| app().later(SetupAnswer::has_lesson), move || showing(move || shown.get(), tabs));
    view! { <div class="one-phase" data-phase=move || shown.get()>{tabs}{answer::working()}</div> }
        .into_part()
}

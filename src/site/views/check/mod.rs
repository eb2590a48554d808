//! "Check my run": a pasted log or claim, the verdict on it, and what that rests on.

mod inputs;
mod state;
mod verdict;

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::form::Intake;
use crate::reading;
use crate::widgets::{
    Derived, IntoPart, Part, chip, group, live, nothing, paragraph, span, status,
};
pub use state::pasted;

/// The chips for this many runs are shown, around the chosen one.
const MOST_RUNS_OFFERED: usize = 24;

pub fn check() -> Part {
    let case = Derived::new(|| pasted().case());
    let asking = view! {
        <div class="asking">
            <h2>"Is my speed normal?"</h2>
            {paragraph("because", "Paste a log, or say what you get.")}
        </div>
    };
    let answer = status(live(move || verdict::headline(&case.get())));
    group(
        "check",
        vec![
            group("paste", vec![asking.into_part(), group("", vec![intake(), live(runs)])]),
            group(
                "columns",
                vec![
                    group("answer", vec![answer, live(move || verdict::figures(&case.get()))]),
                    inputs::panel(case),
                    group("details", vec![live(move || verdict::details(&case.get()))]),
                ],
            ),
        ],
    )
}

fn intake() -> Part {
    Intake {
        id: "own-run",
        label: "A log, a sentence or a speed",
        hint: "",
        placeholder: "42 tok/s with Qwen3 14B on my 3090",
        text: pasted().text.clone().into(),
        on_input: Rc::new(|| pasted().read_text()),
        on_enter: None,
        take_files: Rc::new(|files| {
            spawn_local(async move {
                pasted().show_files(&files, reading::runs_from_files(&files).await);
            });
        }),
        buttons: vec![live(|| {
            pasted().files().map_or_else(nothing, |names| span("", &format!("From {names}")))
        })],
    }
    .view()
}

fn runs() -> Part {
    let (count, chosen) = pasted().choice();
    if count < 2 {
        return nothing();
    }
    let first =
        chosen.saturating_sub(MOST_RUNS_OFFERED / 2).min(count.saturating_sub(MOST_RUNS_OFFERED));
    let choice = |place: usize| {
        chip(&(place + 1).to_string(), chosen == place, move || pasted().choose(place))
    };
    let label = span("muted", &format!("{count} runs"));
    group(
        "chips",
        std::iter::once(label).chain((first..count).take(MOST_RUNS_OFFERED).map(choice)).collect(),
    )
}

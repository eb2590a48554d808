//! "Check my own run": judging a typed speed, a pasted log, or somebody else's claim.

use std::rc::Rc;

use leptos::prelude::*;
use tokenpace::advise::judge::{self, Finding, Standing};
use tokenpace::advise::named::{self, Offer};
use tokenpace::import::Run;
use tokenpace::scenario::{Changes, Key, Settings};
use tokenpace::setup::Setup;
use wasm_bindgen_futures::spawn_local;

use super::intake::Intake;
use crate::reading::{self, Failure};
use crate::state::{App, app};
use crate::widgets::{
    Part, button, chip, effect, fold, group, live, nothing, paragraph, paragraphs, several, span,
    status, when,
};

const MOST_RUNS_OFFERED: usize = 24;
const ADOPTED: &str = "Estimates for this machine now follow your run. Try another model.";

#[derive(Clone, Copy)]
struct Panel {
    app: App,
    runs: RwSignal<Result<Vec<Run>, Failure>>,
    chosen: RwSignal<usize>,
    /// Whether to judge by the form although the log names another setup.
    insists: RwSignal<bool>,
    /// The setup that the run was adopted for, by which it is judged while other models are tried.
    adopted_for: RwSignal<Option<Settings>>,
}

pub fn check() -> Part {
    let panel = Panel {
        app: app(),
        runs: RwSignal::new(Ok(Vec::new())),
        chosen: RwSignal::new(0),
        insists: RwSignal::new(false),
        adopted_for: RwSignal::new(None),
    };
    let text = RwSignal::new(String::new());
    effect(move || match text.read().trim() {
        "" => panel.show(Ok(Vec::new())),
        text => panel.show(reading::runs_from_text(text)),
    });
    let intake = Intake {
        id: "own-run",
        label: "A speed, a claim or a pasted log",
        hint: "From llama.cpp, Ollama, MLX, vLLM or LM Studio. For a total, type “83 across 8”.",
        placeholder: "41.6 tok/s",
        text,
        take_files: Rc::new(move |files| {
            spawn_local(async move { panel.show(reading::runs_from_files(files).await) });
        }),
        buttons: Vec::new(),
    };
    let particulars = move || {
        fold("What is known about this run", move || {
            live(move || panel.run().map_or_else(nothing, |run| particulars(&run)))
        })
    };
    several(vec![
        intake.view(),
        live(move || panel.choices()),
        status(live(move || panel.judgement())),
        when(move || panel.run().is_some(), particulars),
    ])
}

impl Panel {
    fn show(self, runs: Result<Vec<Run>, Failure>) {
        self.chosen.try_set(0);
        self.insists.try_set(false);
        self.adopted_for.try_set(None);
        self.runs.try_set(runs);
    }

    fn run(self) -> Option<Run> {
        self.runs.read().as_ref().ok()?.get(self.chosen.get()).cloned()
    }

    fn choices(self) -> Part {
        let count = self.runs.read().as_ref().map_or(0, Vec::len);
        if count < 2 {
            return nothing();
        }
        let choice = |place: usize| {
            chip(&(place + 1).to_string(), self.chosen.get() == place, move || {
                self.chosen.set(place);
            })
        };
        let label = if count > MOST_RUNS_OFFERED {
            format!("The first of {count} runs")
        } else {
            "Run".into()
        };
        group(
            "chips",
            std::iter::once(span("muted", &label))
                .chain((0..count.min(MOST_RUNS_OFFERED)).map(choice))
                .collect(),
        )
    }

    fn judgement(self) -> Part {
        if let Err(Failure(refusal)) = &*self.runs.read() {
            return paragraph("bad", refusal);
        }
        let (app, Some(run)) = (self.app, self.run()) else { return nothing() };
        let current = app.with(|it| it.settings().clone());
        let is_adjusted = current.has(Key::TuneDecode) || current.has(Key::TunePrefill);
        let settings =
            self.adopted_for.get().filter(|_| is_adjusted).unwrap_or_else(|| current.clone());
        let offer = named::offer(&run, &settings);
        if let Some(offer) = offer.clone().filter(|offer| offer.is_another && !self.insists.get()) {
            let anyway = button("quiet", "Judge it by my setup", move || self.insists.set(true));
            return several(vec![offered(app, offer), anyway]);
        }
        let offer = offer.map_or_else(nothing, |offer| offered(app, offer));
        let Some(judgement) = judge::judge(&settings, &run) else {
            return several(vec![offer, paragraph("bad", "Choose a machine to judge it by.")]);
        };
        let is_news =
            |changes: &Changes| Setup::new(&current.changed(changes)) != Setup::new(&current);
        let adjustment =
            judgement.adjustment.map(|it| it.without(Key::Decode).without(Key::Prefill));
        let adopt = match adjustment {
            Some(changes) if is_news(&changes) => {
                button("primary", "Use my measurement", move || {
                    self.adopted_for.set(Some(settings.clone()));
                    app.choose(&changes);
                })
            }
            Some(_) => paragraph("note", ADOPTED),
            None => nothing(),
        };
        let lengths = Some(judge::lengths(&run)).filter(is_news).map_or_else(nothing, |changes| {
            button("quiet", "Use the run’s lengths", move || app.choose(&changes))
        });
        let findings = several(judgement.findings.iter().map(finding).collect());
        several(vec![
            offer,
            findings,
            paragraph("muted", &judgement.basis),
            paragraphs("note", &judgement.warnings),
            group("buttons", vec![adopt, lengths]),
        ])
    }
}

fn offered(app: App, Offer { text, changes, .. }: Offer) -> Part {
    let take = changes.map_or_else(nothing, |changes| {
        button("", "Use the log’s setup", move || app.choose(&changes))
    });
    group("offer", vec![paragraph("", &text), take])
}

fn finding(finding: &Finding) -> Part {
    let class = if matches!(finding.standing, Standing::Slow | Standing::Impossible) {
        "finding bad"
    } else {
        "finding"
    };
    let causes: Vec<String> = finding
        .causes
        .iter()
        .enumerate()
        .map(|(place, cause)| format!("{}. {cause}", place + 1))
        .collect();
    let lead = if causes.is_empty() { "" } else { "Likely causes, in order:" };
    several(vec![
        paragraph(class, &finding.text),
        paragraph("muted", lead),
        paragraphs("cause", &causes),
    ])
}

fn particulars(run: &Run) -> Part {
    let entry = |(name, value): (&str, Option<String>)| {
        group(
            "particular",
            vec![
                span("", name),
                value.map_or_else(|| span("muted", "Unknown"), |value| span("", &value)),
            ],
        )
    };
    several(judge::particulars(run).into_iter().map(entry).collect())
}

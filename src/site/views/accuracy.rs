//! How wrong the estimates are, run by run.

use std::sync::OnceLock;

use leptos::prelude::*;
use tokenpace::advise::charts::Hue;
use tokenpace::advise::nearby;
use tokenpace::report::accuracy::Evidence;

use crate::browser::fetch;
use crate::chart::scatter;
use crate::lazy::once_loaded;
use crate::state::app;
use crate::widgets::{IntoPart, Part, fold, group, paragraph, section, several, table, text_box};

const NEARBY_RUNS: usize = 8;

pub fn accuracy() -> Part {
    group("sheet", vec![with_evidence(content)])
}

pub fn nearby_runs() -> Part {
    with_evidence(|evidence| {
        let nearest = || {
            app().with(|_, setup, _| {
                evidence
                    .table("Measured runs", &nearby::nearest(setup, &evidence.runs, NEARBY_RUNS))
            })
        };
        let lead =
            "Published timings, with our error on each when its device is left out of the fit.";
        several(vec![paragraph("lead", lead), table(&[], nearest)])
    })
}

fn with_evidence(render: fn(&'static Evidence) -> Part) -> Part {
    once_loaded(Box::new(move || {
        Box::pin(
            async move { evidence().await.map(|evidence| Box::new(move || render(evidence)) as _) },
        )
    }))
}

async fn evidence() -> Option<&'static Evidence> {
    static EVIDENCE: OnceLock<Evidence> = OnceLock::new();
    if EVIDENCE.get().is_none() {
        let [measurements, credits, accuracy] = Evidence::FILES;
        let evidence = Evidence::read([
            &fetch(measurements).await?,
            &fetch(credits).await?,
            &fetch(accuracy).await?,
        ])?;
        EVIDENCE.get_or_init(|| evidence);
    }
    EVIDENCE.get()
}

fn content(evidence: &'static Evidence) -> Part {
    let (headline, method) = evidence.summary();
    let filter = RwSignal::new(String::new());
    several(vec![
        view! { <h2 class="verdict">{headline}</h2> }.into_part(),
        paragraph("because", &method),
        group(
            "charts",
            vec![
                scatter(
                    "Reading, predicted against measured",
                    Hue::Reading,
                    evidence.reading_speeds(),
                ),
                scatter(
                    "Writing, predicted against measured",
                    Hue::Writing,
                    evidence.writing_speeds(),
                ),
            ],
        ),
        section(
            "families",
            "Where it is weak",
            vec![paragraph("lead", &evidence.weak_families()), table(&[], || evidence.families())],
        ),
        section(
            "runs",
            "Every run",
            vec![
                text_box(
                    "run-filter",
                    "Filter",
                    "Such as “3090” or “gpt-oss metal”. A setup opens in the calculator.",
                    filter,
                ),
                table(&[], move || {
                    evidence.table("Every run", &evidence.matching(filter.read().trim()))
                }),
            ],
        ),
        group(
            "folds",
            vec![fold("Who measured them, and what to bear in mind", || {
                table(&[], || evidence.sources())
            })],
        ),
    ])
}

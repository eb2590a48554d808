//! How wrong the estimates are, run by run.

use leptos::prelude::*;
use tokenpace::advise::charts::Hue;
use tokenpace::report::accuracy::Evidence;

use super::with_evidence;
use crate::chart::scatter;
use crate::widgets::{fold, group, paragraph, section, several, table, text_box};

pub fn accuracy() -> AnyView {
    group("sheet", vec![with_evidence(Box::new(content))])
}

fn content(evidence: &'static Evidence) -> AnyView {
    let (headline, method) = evidence.summary();
    let filter = RwSignal::new(String::new());
    several(vec![
        view! { <h2 class="verdict">{headline}</h2> }.into_any(),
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

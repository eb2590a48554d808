//! How wrong the estimates are, run by run.

use leptos::prelude::*;
use tokenpace::advise::charts::Hue;
use tokenpace::advise::nearby;
use tokenpace::evidence::Evidence;

use crate::chart::scatter;
use crate::state::app;
use crate::widgets::{IntoPart, Part, fold, group, paragraph, section, several, table, text_box};

const NEARBY_RUNS: usize = 8;

pub fn nearby_runs() -> Part {
    let evidence = Evidence::bundled();
    let nearest = || {
        app().later(|it| {
            evidence
                .table("Measured runs", &nearby::nearest(it.setup(), &evidence.runs, NEARBY_RUNS))
        })
    };
    let lead = "Published timings, with our error on each when its device is left out of the fit.";
    several(vec![paragraph("lead", lead), table(&[], nearest)])
}

pub fn accuracy() -> Part {
    let evidence = Evidence::bundled();
    let (headline, method) = evidence.summary();
    let filter = RwSignal::new(String::new());
    group(
        "sheet",
        vec![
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
                vec![
                    paragraph("lead", &evidence.weak_families()),
                    table(&[], || evidence.families()),
                ],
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
        ],
    )
}

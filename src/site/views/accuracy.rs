//! How wrong the estimates are, by class of machine and run by run.

use leptos::prelude::*;
use tokenpace::advise::charts::Hue;
use tokenpace::advise::nearby;
use tokenpace::evidence::Evidence;
use tokenpace::print::counted;
use tokenpace::scenario::{Choice, Hardware, Key, Settings};

use crate::chart::scatter;
use crate::form::fields;
use crate::state::{State, app};
use crate::widgets::{
    Action, Derived, IntoPart, Part, fold, group, live, nothing, paragraph, section, several,
    status, table, when,
};

const NEARBY_RUNS: usize = 8;
const SHOW_ITS_RUNS: &[Action] = &[("Show its runs", State::choose)];

pub fn nearby_runs() -> Part {
    let evidence = Evidence::bundled();
    let nearest =
        Derived::new(|| app().later(|it| nearby::nearest(it.setup(), &evidence.runs, NEARBY_RUNS)));
    let lead = move || app().later(|it| evidence.introduce(it.setup(), &nearest.get()));
    let runs = move || table(&[], move || evidence.table("Measured runs", &nearest.get()));
    several(vec![
        live(move || paragraph("lead", &lead())),
        when(move || !nearest.get().is_empty(), runs),
    ])
}

pub fn accuracy() -> Part {
    let evidence = Evidence::bundled();
    let (headline, method) = evidence.summary();
    let classes = || evidence.classes(app().with(|it| it.settings().chosen()));
    let folds = vec![
        fold("The error by runtime", || table(&[], || evidence.families())),
        fold("The error for servers under load", || table(&[], || evidence.serving())),
        fold("Who measured them, and what to bear in mind", || table(&[], || evidence.sources())),
    ];
    group(
        "sheet",
        vec![
            view! { <h2 class="verdict">{headline}</h2> }.into_part(),
            paragraph("because", &method),
            section(
                "classes",
                "By class of machine",
                vec![paragraph("lead", &evidence.weak_classes()), table(SHOW_ITS_RUNS, classes)],
            ),
            section("runs", "Run by run", runs(evidence)),
            group("folds", folds),
        ],
    )
}

fn subject(settings: &Settings, runs: usize) -> String {
    let class = settings.chosen().map(Hardware::name);
    let filters = class.into_iter().chain(settings.text(Key::Runs));
    let runs = counted(runs as f64, "published run");
    filters.fold(format!("tokenpace’s estimates against {runs}"), |all, it| all + " · " + it)
}

/// The filters are keys of the link, so they are shared with it and survive Back.
fn runs(evidence: &'static Evidence) -> Vec<Part> {
    let found = Derived::new(|| {
        app().later(|it| {
            let settings = it.settings();
            evidence.filtered(settings.text(Key::Runs).unwrap_or_default(), settings.chosen())
        })
    });
    let charts = move || {
        let [decode, prefill] = evidence.speeds(&found.get());
        let chart = |title, hue, points: Vec<_>| {
            if points.is_empty() {
                return nothing();
            }
            scatter(title, app().later(|it| subject(it.settings(), points.len())), hue, points)
        };
        group(
            "charts",
            vec![
                chart("Prefill, predicted against measured", Hue::Reading, prefill),
                chart("Decode, predicted against measured", Hue::Writing, decode),
            ],
        )
    };
    let rows = move || table(&[], move || evidence.table("Published runs", &found.get()));
    vec![
        fields("fields offered", &[Key::Hardware, Key::Runs]),
        status(live(move || paragraph("lead", &evidence.tally(&found.get())))),
        live(charts),
        when(move || !found.get().is_empty(), rows),
    ]
}

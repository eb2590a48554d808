//! What follows the answer, for those who read on.

use leptos::prelude::*;
use tokenpace::advise::job::Conversation;
use tokenpace::advise::{self, compare, cost, flags, nearby};
use tokenpace::scenario::Key;

use super::{memory, working};
use crate::state::{App, app};
use crate::widgets::{
    Action, copy_button, fold, group, live, nothing, paragraph, section, several, table, when,
};
use crate::{chart, form, share, views};

const NEARBY_RUNS: usize = 8;

pub fn details() -> AnyView {
    let app = app();
    let has_machine = move || app.with(|_, setup, _| setup.machine.is_some());
    let about = live(move || match app.now().setups.as_slice() {
        [_] => nothing(),
        setups => paragraph(
            "about",
            &format!(
                "The rest is about {}: {}.",
                compare::LETTERS[app.selected()],
                setups[app.selected()].describe()
            ),
        ),
    });
    let turns = move || {
        let turns = move || {
            app.with(|_, setup, _| {
                Conversation::new(setup).map(|job| job.table()).unwrap_or_default()
            })
        };
        section("turns", "Turn by turn", vec![table(&[], turns)])
    };
    let folds = vec![
        when(
            move || app.now().setups.len() > 1,
            move || {
                fold("The comparison as a table", move || {
                    table(&[], move || compare::table(&app.now().setups))
                })
            },
        ),
        when(has_machine, move || fold("Measured runs like this one", move || nearby_runs(app))),
        fold("Cost", move || costs(app)),
        when(has_machine, move || fold("The command that runs it", move || command(app))),
    ];
    group(
        "details",
        vec![
            chart::charts(),
            about,
            when(move || app.with(|_, setup, _| setup.work.turns > 1.0), turns),
            when(has_machine, memory::memory),
            working(),
            when(has_machine, bandwidths),
            group("folds", folds),
        ],
    )
}

pub fn bandwidths() -> AnyView {
    const APPLY: &[Action] = &[("Apply", App::choose)];
    let app = app();
    let rows = table(APPLY, move || {
        app.with(|settings, setup, _| advise::bandwidths::table(settings, setup))
    });
    let list = if app.is_embedded { nothing() } else { form::field(Key::Bandwidths) };
    section(
        "bandwidths",
        "Same setup, other memory speeds",
        vec![
            paragraph("lead", "Only the bandwidth changes. Choose a row to apply it."),
            rows,
            list,
        ],
    )
}

fn nearby_runs(app: App) -> AnyView {
    views::with_evidence(Box::new(move |evidence| {
        let lead = paragraph(
            "lead",
            "Published timings, with our error on each when its device is left out of the fit.",
        );
        several(vec![
            lead,
            table(&[], move || {
                app.with(|_, setup, _| {
                    evidence.table(
                        "Measured runs",
                        &nearby::nearest(setup, &evidence.runs, NEARBY_RUNS),
                    )
                })
            }),
        ])
    }))
}

fn costs(app: App) -> AnyView {
    several(vec![
        form::fields(
            "fields offered",
            &[Key::Price, Key::Watts, Key::Electricity, Key::ApiInput, Key::ApiOutput],
        ),
        live(move || {
            let launch = app.with(|_, setup, _| cost::launch_price(setup)).unwrap_or_default();
            paragraph(
                "muted",
                &format!(
                    "Unless you type one, the power is the devices’ rating, without the rest of the machine. {launch}"
                ),
            )
        }),
        table(&[], move || app.with(cost::table)),
    ])
}

fn command(app: App) -> AnyView {
    let command = move || {
        app.with(|_, setup, _| flags::command(setup))
            .unwrap_or_else(|| "There are commands for llama.cpp and vLLM only.".into())
    };
    several(vec![
        paragraph("lead", "Put your own file or repository in place of MODEL."),
        share::code(command),
        copy_button("", "Copy the command", command),
    ])
}

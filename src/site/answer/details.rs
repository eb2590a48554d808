//! What follows the answer, for those who read on.

use tokenpace::advise::job::Conversation;
use tokenpace::advise::{self, compare, cost, flags};
use tokenpace::scenario::Key;

use super::{memory, working};
use crate::state::app;
use crate::widgets::{
    Action, Part, copy_button, fold, group, live, nothing, paragraph, section, several, table, when,
};
use crate::{chart, form, lazy, share};

pub fn details() -> Part {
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
        when(has_machine, move || fold("Measured runs like this one", lazy::nearby_runs)),
        fold("Cost", lazy::costs),
        when(has_machine, move || fold("The command that runs it", lazy::command)),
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

pub fn bandwidths() -> Part {
    const APPLY: &[Action] = &[("Apply", |app, changes| app.choose(changes))];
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

pub fn costs() -> Part {
    let app = app();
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

pub fn command() -> Part {
    let app = app();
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

//! Parts of the answer that few setups need. Their code is loaded on demand.

use tokenpace::advise::cost;
use tokenpace::advise::job::Conversation;
use tokenpace::answer::SetupAnswer;
use tokenpace::scenario::Key;

use crate::form;
use crate::state::app;
use crate::widgets::{Derived, Part, code, copy_button, live, paragraph, several, table, when};

pub fn turns() -> Part {
    let sampling = |it: &SetupAnswer| {
        it.outcome().jobs().conversation.as_ref().and_then(Conversation::sampling)
    };
    several(vec![
        live(move || paragraph("lead", &app().later(sampling).unwrap_or_default())),
        table(&[], || app().later(SetupAnswer::turns).unwrap_or_default()),
    ])
}

pub fn costs() -> Part {
    let app = app();
    several(vec![
        form::fields(
            "fields offered",
            &[
                Key::Price,
                Key::Watts,
                Key::Electricity,
                Key::ApiInput,
                Key::ApiCached,
                Key::ApiOutput,
            ],
        ),
        live(move || {
            let launch = app.later(|it| cost::launch_price(it.setup())).unwrap_or_default();
            paragraph(
                "muted",
                &format!(
                    "Unless you type one, the power is the devices’ rating, without the rest of the machine. {launch}"
                ),
            )
        }),
        table(&[], move || app.later(SetupAnswer::cost_table)),
    ])
}

pub fn all_costs() -> Part {
    const LEAD: &str = "Under “Cost”, below, give your own price for the setup that you are editing, and those of electricity and an API.";
    several(vec![paragraph("lead", LEAD), table(&[], || app().settled().costs())])
}

pub fn command() -> Part {
    const LEAD: &str =
        "Put your own values in place of any word in capitals, such as MODEL or HOST.";
    let command = Derived::new(|| app().later(SetupAnswer::command));
    let text = move || Option::clone(&command.get()).unwrap_or_default();
    let shown = move || {
        several(vec![
            code(text),
            paragraph("muted", LEAD),
            copy_button("", "Copy the command", text),
        ])
    };
    several(vec![
        when(move || command.get().is_some(), shown),
        when(
            move || command.get().is_none(),
            || paragraph("muted", "There is no command for this setup."),
        ),
    ])
}

/// The 99th percentiles of a stream of requests.
pub fn slowest() -> Part {
    live(|| paragraph("slowest", &app().with(SetupAnswer::slowest).unwrap_or_default()))
}

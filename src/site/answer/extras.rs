//! Parts of the answer that few setups need. Their code is loaded on demand.

use tokenpace::advise::fixes::{self, Fix};
use tokenpace::advise::job::{Conversation, Jobs};
use tokenpace::advise::{cost, flags};
use tokenpace::scenario::Key;

use crate::form;
use crate::state::app;
use crate::widgets::{
    Part, button, code, copy_button, group, live, nothing, paragraph, paragraphs, section, several,
    span, table,
};

/// Buttons that would make the selected setup fit.
pub fn fixes() -> Part {
    let offer = |fix: Fix| {
        button("", &format!("{} → {}", fix.label, fix.outcome), move || {
            app().choose(&fix.changes);
        })
    };
    live(move || match app().later(|settings, setup, _| fixes::all(settings, setup)) {
        fixes if fixes.is_empty() => nothing(),
        fixes => {
            let lead = span("muted", &format!("{}It would fit with", app().selected_letter()));
            group(
                "buttons fixes",
                std::iter::once(lead).chain(fixes.into_iter().map(offer)).collect(),
            )
        }
    })
}

pub fn jobs() -> Part {
    live(|| {
        let (now, app) = (app().settled(), app());
        let lettered = |(place, setup)| {
            Jobs::new(setup).summaries.into_iter().map(move |text| app.letter(place) + &text)
        };
        paragraphs("job", &now.setups.iter().enumerate().flat_map(lettered).collect::<Vec<_>>())
    })
}

pub fn turns() -> Part {
    let turns = || {
        app().later(|_, setup, _| {
            Conversation::new(setup).map(|job| job.table()).unwrap_or_default()
        })
    };
    section("turns", "Turn by turn", vec![table(&[], turns)])
}

pub fn costs() -> Part {
    let app = app();
    several(vec![
        form::fields(
            "fields offered",
            &[Key::Price, Key::Watts, Key::Electricity, Key::ApiInput, Key::ApiOutput],
        ),
        live(move || {
            let launch = app.later(|_, setup, _| cost::launch_price(setup)).unwrap_or_default();
            paragraph(
                "muted",
                &format!(
                    "Unless you type one, the power is the devices’ rating, without the rest of the machine. {launch}"
                ),
            )
        }),
        table(&[], move || app.later(cost::table)),
    ])
}

pub fn command() -> Part {
    let app = app();
    let command = move || {
        app.later(|_, setup, _| flags::command(setup))
            .unwrap_or_else(|| "There are commands for llama.cpp and vLLM only.".into())
    };
    several(vec![
        paragraph("lead", "Put your own file or repository in place of MODEL."),
        code(command),
        copy_button("", "Copy the command", command),
    ])
}

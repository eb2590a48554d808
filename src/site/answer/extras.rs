//! Parts of the answer that few setups need. Their code is loaded on demand.

use tokenpace::advise::fixes::{self, Fix};
use tokenpace::advise::job::{Conversation, Jobs};
use tokenpace::advise::{cost, flags};
use tokenpace::scenario::{Changes, Key};

use crate::form;
use crate::state::app;
use crate::widgets::{
    Derived, Part, button, code, copy_button, group, live, nothing, paragraph, paragraphs, section,
    several, span, table, when,
};

/// Buttons that would make the selected setup fit.
pub fn fixes() -> Part {
    let offer = |fix: Fix| {
        button("", &format!("{} → {}", fix.label, fix.outcome), move || {
            app().choose(&fix.changes);
        })
    };
    live(move || match app().later(|settings, setup, _| fixes::all(settings, setup)) {
        fixes if fixes.is_empty() && app().is_embedded => nothing(),
        fixes if fixes.is_empty() => group(
            "buttons fixes",
            vec![button("", "Find hardware that runs it", || {
                app().choose(&Changes::of(Key::View, "find"));
            })],
        ),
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
    let job = Derived::new(|| app().later(|_, setup, _| Conversation::new(setup)));
    let sampling = live(move || {
        let note = Option::as_ref(&job.get()).and_then(Conversation::sampling);
        paragraph("lead", &note.unwrap_or_default())
    });
    let turns =
        table(&[], move || Option::as_ref(&job.get()).map(Conversation::table).unwrap_or_default());
    section("turns", "Turn by turn", vec![sampling, turns])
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
    const LEAD: &str = "Put your own file or repository in place of MODEL. Ollama and LM Studio \
        get the command of llama.cpp, which they run.";
    let command = Derived::new(|| app().later(|_, setup, _| flags::command(setup)));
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
            || paragraph("muted", "There are commands for llama.cpp and vLLM only."),
        ),
    ])
}

//! What a picker offers, and what comes of a choice or of text that is left in it.

use leptos::prelude::*;
use tokenpace::advise::presets::{self, Action, Entry};
use tokenpace::scenario::{Changes, Key, Named};

use crate::names::Names;
use crate::state::app;
use crate::widgets::{Part, button, group, live};

/// What the doubtful names of a link could mean, a button each.
pub fn link_choices() -> Part {
    let app = app();
    live(move || {
        let link = app.link.get().unwrap_or_default();
        let choices = link.unresolved.iter().flat_map(|name| {
            name.candidates.iter().map(|value| {
                let (setup, key, value) = (name.setup, name.key, value.clone());
                button("", &value.title(), move || app.resolve(setup, key, &value))
            })
        });
        group("buttons", choices.collect())
    })
}

pub fn offers(names: Names, key: Option<Key>, text: &str) -> Vec<Entry> {
    match key {
        Some(key) => app().with(|it| (names.entries)(key, text.trim(), it.settings())),
        None => (names.rivals)(text.trim(), app().now().first().settings()),
    }
}

pub fn accept(key: Key, offer: &Entry) {
    app().cancel(key);
    match &offer.action {
        Action::Fetch(name) => app().to_import.set(Some(name.clone())),
        _ => app().choose(&offer.changes),
    }
}

/// Reads text that was left in the box as a link's value would be, such as a list of mixed cards.
pub fn read(names: Names, key: Key, text: String) {
    let app = app();
    app.cancel(key);
    if text.trim().is_empty() {
        // A setup always has a model and a machine, but the other presets can go.
        if matches!(key, Key::DraftModel | Key::Only) {
            app.choose(&Changes::default().without(key));
        }
        return;
    }
    match (names.name)(key, text.trim()) {
        Ok(Named { value, brought, notice, .. }) => {
            app.choose(&app.with(|it| presets::choosing(key, value, it.settings())).then(&brought));
            if let Some(notice) = notice {
                app.tell(notice);
            }
        }
        Err(unnamed) => app.refuse(key, text, unnamed.cause),
    }
}

//! What a picker offers, and what comes of a choice or of text that is left in it.

use leptos::prelude::*;
use tokenpace::advise::presets::{self, Action, Entry};
use tokenpace::scenario::{Changes, Key, Named};

use super::Picker;
use crate::state::app;
use crate::widgets::{Part, button, group};

/// All of a picker that has no use before the names have loaded, and so loads with them.
#[derive(Clone, Copy)]
pub struct Choices {
    pub of_link: fn() -> Part,
    pub(super) offers: fn(Option<Key>, &str) -> Vec<Entry>,
    pub(super) options: fn(Picker) -> Part,
    pub(super) take: fn(Option<Key>, String, usize),
    pub(super) read: fn(Key, String),
}

impl Choices {
    pub fn new() -> Self {
        Self { of_link, offers, options: Picker::options, take, read }
    }
}

/// What the doubtful names of a link could mean, a button each.
fn of_link() -> Part {
    let link = app().link.get().unwrap_or_default();
    let choices = link.unresolved.iter().flat_map(|name| {
        name.candidates.iter().map(|value| {
            let (setup, key, value) = (name.setup, name.key, value.clone());
            button("", &value.title(), move || app().resolve(setup, key, &value))
        })
    });
    group("buttons", choices.collect())
}

/// Without a key, they are rivals for a comparison.
fn offers(key: Option<Key>, text: &str) -> Vec<Entry> {
    match key {
        Some(key) => app().with(|it| presets::entries(key, text.trim(), it.settings())),
        None => presets::rival_entries(text.trim(), app().now().first().settings()),
    }
}

fn take(key: Option<Key>, text: String, place: usize) {
    match (offers(key, &text).get(place), key) {
        (Some(offer), Some(key)) => accept(key, offer),
        (Some(offer), None) => app().compare(&offer.changes),
        (None, Some(key)) => read(key, text),
        (None, None) => {}
    }
}

fn accept(key: Key, offer: &Entry) {
    app().cancel(key);
    match &offer.action {
        Action::Fetch(name) => app().to_import.set(Some(name.clone())),
        _ => app().choose(&offer.changes),
    }
}

/// Reads text that was left in the box as a link's value would be, such as a list of mixed cards.
fn read(key: Key, text: String) {
    let app = app();
    app.cancel(key);
    if text.trim().is_empty() {
        // A setup always has a model and a machine, but the other presets can go.
        if matches!(key, Key::DraftModel | Key::Only) {
            app.choose(&Changes::default().without(key));
        }
        return;
    }
    match Named::read(key, text.trim()) {
        Ok(Named { value, brought, notice, .. }) => {
            app.choose(&app.with(|it| presets::choosing(key, value, it.settings())).then(&brought));
            if let Some(notice) = notice {
                app.tell(notice);
            }
        }
        Err(unnamed) => app.refuse(key, text, unnamed.cause),
    }
}

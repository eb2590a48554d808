//! The resolver of names, with the whole catalogue. It is large and a written link has no need of
//! it, so it loads when a picker is first used, or for a link that has a name to look up.

use std::sync::LazyLock;

use leptos::prelude::*;
use tokenpace::scenario::{Key, Named, Reading, Unnamed};
use wasm_bindgen_futures::spawn_local;

use crate::form::Choices;
use crate::lazy;
use crate::state::app;

/// Its code is reached through these pointers alone, which is what keeps it in a file of its own.
#[derive(Clone, Copy)]
pub struct Names {
    pub link: fn(&str) -> Reading,
    pub name: fn(Key, &str) -> Result<Named, Unnamed>,
    pub choices: Choices,
}

pub const NOT_LOADED: &str =
    "The list of names could not be loaded. Check the connection, and try again.";

static LOADED: LazyLock<ArcRwSignal<Option<Names>>> = LazyLock::new(ArcRwSignal::default);

impl Names {
    pub fn new() -> Self {
        Self { link: Reading::of, name: Named::read, choices: Choices::new() }
    }
}

/// `None` until they have loaded, which wakes whoever asked.
pub fn loaded() -> Option<Names> {
    LOADED.get()
}

pub async fn load() -> Option<Names> {
    if LOADED.get_untracked().is_none() {
        LOADED.set(Some(lazy::names().await.ok()?));
    }
    LOADED.get_untracked()
}

/// Acts at once or, if the names must load first, then.
pub fn with(act: impl FnOnce(Names) + 'static) {
    fn boxed(act: Box<dyn FnOnce(Names)>) {
        if let Some(names) = LOADED.get_untracked() {
            return act(names);
        }
        spawn_local(async {
            match load().await {
                Some(names) => act(names),
                None => app().tell(NOT_LOADED.into()),
            }
        });
    }
    boxed(Box::new(act));
}

/// Reads a link, and loads the resolver only if it must. `None` where that fails to load.
pub async fn read(link: &str) -> Option<Reading> {
    match Reading::by_ids(link) {
        None => Some((load().await?.link)(link)),
        by_ids => by_ids,
    }
}

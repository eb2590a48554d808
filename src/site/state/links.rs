//! Opening a link: the page's own, one of its history, or a saved one.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use tokenpace::answer::Answer;
use tokenpace::scenario::{Changes, Key, PREFIXES, Reading, Value};
use wasm_bindgen_futures::spawn_local;

use super::{STATE, State, app};
use crate::{address, names, opening};

const MOST_MESSAGES: usize = 24;

/// Reads what the page opens on. `None` where the names that this needs fail to load.
pub async fn open() -> Option<()> {
    let own = names::read(&address::own_link()).await?;
    let (link, unreadable) = match opening::link(&own) {
        Ok(link) => (names::read(&link).await?, None),
        Err(message) => (own, Some(message)),
    };
    let app = STATE.get_or_init(|| State::new(&link));
    if let Some(message) = unreadable {
        app.tell(message);
    }
    Some(())
}

pub(super) fn follow_history() {
    address::forget_pending();
    spawn_local(async {
        let app = app();
        let Some(link) = app.read(&address::own_link()).await else { return };
        app.report(&link);
        app.drafts.set(Vec::new());
        app.show(answer_to(&link), Duration::ZERO);
    });
}

pub(super) fn answer_to(link: &Reading) -> Arc<Answer> {
    Arc::new(
        Answer::of(&link.scenario)
            .unwrap_or_else(|_| unreachable!("a reading drops whatever contradicts the rest")),
    )
}

impl State {
    /// Opens a saved link, listing whatever is wrong with it.
    pub async fn open_link(&self, link: String) {
        let Some(link) = self.read(&link).await else { return };
        self.open(&link.scenario);
        self.report(&link);
    }

    async fn read(&self, link: &str) -> Option<Reading> {
        let reading = names::read(link).await;
        if reading.is_none() {
            self.tell(names::NOT_LOADED.into());
        }
        reading
    }

    /// Takes what a doubtful name in the link was meant to be.
    pub fn resolve(&self, setup: usize, key: Key, value: &Value) {
        let Some(mut link) = self.link.get_untracked() else { return };
        // The link's other keys for that model or machine were meant for this one.
        let settings = self.peek().scenario().settings(setup);
        let given = settings
            .iter()
            .filter(|(other, _)| key.governs(*other) && link.scenario.settings(setup).has(*other));
        let changes = given.fold(Changes::of(key, value.clone()), |all, (key, value)| {
            all.and(*key, value.clone())
        });
        self.select(setup);
        self.choose(&changes);
        let name = format!("{}{}", PREFIXES[setup], key.name());
        link.problems.retain(|problem| problem.name != name);
        link.unresolved.retain(|it| (it.setup, it.key) != (setup, key));
        self.report(&link);
    }

    pub(super) fn report(&self, link: &Reading) {
        let problems =
            link.problems.iter().map(|problem| format!("Left out of this link: {problem}."));
        self.messages
            .set(problems.chain(link.notices.iter().cloned()).take(MOST_MESSAGES).collect());
        self.link.set(Some(link.clone()));
    }
}

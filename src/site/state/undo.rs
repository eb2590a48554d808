//! Going back on whatever was typed, chosen or removed.

use leptos::prelude::*;
use tokenpace::answer::Answer;
use tokenpace::scenario::{Changes, FIELDS};

use super::State;
use crate::address::Entry;

const MOST_STEPS: usize = 100;

impl State {
    pub fn can_undo(&self) -> bool {
        !self.earlier.read().is_empty()
    }

    /// The view and the chart stay as they are, since looking at something changes nothing.
    pub fn undo(&self) {
        let Some(earlier) = self.earlier.try_update(Vec::pop).flatten() else { return };
        let now = self.peek();
        let of_the_page = FIELDS.iter().map(|field| field.key).filter(|key| key.is_of_the_page());
        let page = of_the_page.fold(Changes::default(), |page, key| {
            page.and_maybe(key, now.first().settings().get(key).cloned())
        });
        if self.commit(&earlier.changed(0, &page), Entry::New).is_ok() {
            self.drafts.set(Vec::new());
        }
    }

    /// Keeps what there was before a change, unless that change was to the page alone.
    pub(super) fn remember_for_undo(&self, before: &Answer) {
        let before = before.scenario().without_page_keys();
        if before == self.peek().scenario().without_page_keys() {
            return;
        }
        self.earlier.update(|earlier| {
            earlier.drain(..earlier.len().saturating_sub(MOST_STEPS));
            earlier.push(before);
        });
    }
}

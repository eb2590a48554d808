//! Going back on whatever was typed, chosen or removed.

use leptos::prelude::*;
use tokenpace::answer::Answer;
use tokenpace::scenario::{Changes, Key};

use super::{State, differ_in_page_alone};
use crate::address::Entry;

const MOST_STEPS: usize = 100;

impl State {
    pub fn can_undo(&self) -> bool {
        !self.earlier.read().is_empty()
    }

    /// The view and the chart stay as they are, since looking at something changes nothing.
    pub fn undo(&self) {
        let Some(earlier) = self.earlier.try_update(Vec::pop).flatten() else { return };
        let kept = self.peek().first().settings().only(Key::is_of_the_page);
        let page =
            kept.iter().fold(Changes::default(), |page, (key, it)| page.and(*key, it.clone()));
        if self.commit(&earlier.changed(0, &page), Entry::New).is_ok() {
            self.drafts.set(Vec::new());
        }
    }

    /// Keeps what there was before a change, unless that change was to the page alone.
    pub(super) fn remember_for_undo(&self, before: &Answer) {
        let mut before = before.scenario().clone();
        if differ_in_page_alone(&before, self.peek().scenario()) {
            return;
        }
        before.first = before.first.only(|key| !key.is_a_way_of_looking());
        self.earlier.update(|earlier| {
            earlier.drain(..earlier.len().saturating_sub(MOST_STEPS));
            earlier.push(before);
        });
    }
}

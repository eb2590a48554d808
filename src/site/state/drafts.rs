//! What has been typed into the fields. Good text changes the scenario, and bad text waits here.

use leptos::prelude::*;
use tokenpace::scenario::{Changes, Key, Problem, Value};

use super::State;
use crate::address::Entry;

/// Text as it was typed into a field, good or bad.
#[derive(Clone)]
pub struct Draft {
    setup: usize,
    key: Key,
    pub text: String,
    pub problem: Option<String>,
}

impl State {
    /// The label of a field that holds bad text, so that the answer is not for what the form shows.
    pub fn bad_field(&self) -> Option<&'static str> {
        self.drafts.with(|drafts| {
            Some(drafts.iter().find(|draft| draft.problem.is_some())?.key.field().label)
        })
    }

    pub fn draft(&self, key: Key) -> Option<Draft> {
        let setup = self.owner(key);
        self.drafts.with(|drafts| {
            drafts.iter().find(|draft| (draft.setup, draft.key) == (setup, key)).cloned()
        })
    }

    /// Takes a keystroke. It replaces the history entry.
    pub fn type_in(&self, key: Key, text: String) {
        let setup = self.owner(key);
        let mut drafts = self.drafts.get_untracked();
        drafts.retain(|draft| (draft.setup, draft.key) != (setup, key));
        let mut typed = Draft { setup, key, text, problem: None };
        // Text that was bad only beside another value may be good now, so all of it is tried again.
        let bad = drafts.iter_mut().filter(|draft| draft.problem.is_some());
        for draft in std::iter::once(&mut typed).chain(bad) {
            draft.problem = self.try_draft(draft).err().map(|problem| worded_for(draft, &problem));
        }
        drafts.insert(0, typed);
        self.drafts.set(drafts);
    }

    /// Lets a field that was emptied show its preset's value again.
    pub fn leave(&self, key: Key) {
        self.drafts.update(|drafts| {
            drafts.retain(|draft| {
                draft.key != key || draft.problem.is_some() || !draft.text.trim().is_empty()
            });
        });
    }

    /// The drafts of the fields that these changes leave alone.
    pub(super) fn drafts_that_outlive(&self, changes: &Changes) -> Vec<Draft> {
        let is_replaced = |draft: &Draft| {
            draft.setup == self.owner(draft.key)
                && changes.iter().any(|(key, _)| *key == draft.key || key.governs(draft.key))
        };
        self.drafts.get_untracked().into_iter().filter(|draft| !is_replaced(draft)).collect()
    }

    fn try_draft(&self, draft: &Draft) -> Result<(), Problem> {
        let (now, value) = (self.peek(), Value::read(draft.key, &draft.text)?);
        // Left empty for a moment, it would bring the opening example back for good.
        if value.is_none() && now.settings[draft.setup].rests_on(draft.key) {
            return Err(Problem::new(draft.key, "is needed where there is no preset".into()));
        }
        let change = Changes::default().and_maybe(draft.key, value);
        self.commit(&now.scenario.changed(draft.setup, &change), Entry::Same)
    }
}

/// A problem as a sentence under the draft's field, which may not be the field at fault.
fn worded_for(draft: &Draft, problem: &Problem) -> String {
    let at_fault = problem.name.rsplit('.').next().and_then(Key::named);
    match at_fault.filter(|key| *key != draft.key || !problem.cause.starts_with('“')) {
        Some(key) => format!("{}: {}.", key.field().label, problem.cause),
        None => format!("{}.", problem.cause),
    }
}

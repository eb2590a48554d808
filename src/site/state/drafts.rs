//! What is being typed into the fields. A value takes effect whole: while its text is bad, what was
//! in force before the edit is in force again.

use std::sync::Arc;

use leptos::prelude::*;
use tokenpace::answer::Answer;
use tokenpace::scenario::{Changes, Key, Problem, Value};

use super::State;
use crate::address::{self, Entry};

/// Text as it was typed into a field, good or bad.
#[derive(Clone)]
pub struct Draft {
    setup: usize,
    key: Key,
    pub text: String,
    pub problem: Option<String>,
    /// The answer before the first key of an edit that has not ended yet.
    before: Option<Arc<Answer>>,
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
        self.edit(key, text, Entry::Same);
    }

    /// Keeps a name that no preset has in its picker, with the reason.
    pub fn refuse(&self, key: Key, text: String, cause: String) {
        let mut draft = Draft { setup: self.owner(key), key, text, problem: None, before: None };
        draft.problem = Some(worded_for(&draft, &Problem::new(key, cause)));
        self.take_draft(key);
        self.drafts.update(|drafts| drafts.insert(0, draft));
    }

    /// Takes a slider's step.
    pub fn slide(&self, key: Key, text: String) {
        self.edit(key, text, Entry::SameInTime);
    }

    /// Ends an edit, which Undo then takes back as one. An emptied field shows its preset's value again.
    pub fn leave(&self, key: Key) {
        address::flush();
        let Some(mut draft) = self.take_draft(key) else { return };
        if let Some(before) = draft.before.take() {
            self.remember_for_undo(&before);
        }
        if draft.problem.is_some() || !draft.text.trim().is_empty() {
            self.drafts.update(|drafts| drafts.push(draft));
        }
    }

    /// Puts back what the field held before the edit.
    pub fn cancel(&self, key: Key) {
        if let Some(draft) = self.take_draft(key) {
            self.restore(&draft);
        }
    }

    /// The drafts of the fields that these changes leave alone.
    pub(super) fn drafts_that_outlive(&self, changes: &Changes) -> Vec<Draft> {
        let is_replaced = |draft: &Draft| {
            draft.setup == self.owner(draft.key)
                && changes.iter().any(|(key, _)| *key == draft.key || key.governs(draft.key))
        };
        self.drafts.get_untracked().into_iter().filter(|draft| !is_replaced(draft)).collect()
    }

    fn take_draft(&self, key: Key) -> Option<Draft> {
        let draft = self.draft(key)?;
        self.drafts.update(|drafts| drafts.retain(|it| (it.setup, it.key) != (draft.setup, key)));
        Some(draft)
    }

    fn edit(&self, key: Key, text: String, entry: Entry) {
        let before =
            self.take_draft(key).and_then(|draft| draft.before).or_else(|| Some(self.peek()));
        let mut typed = Draft { setup: self.owner(key), key, text, problem: None, before };
        self.try_draft(&mut typed, entry);
        if typed.problem.is_some() {
            self.restore(&typed);
        }
        // Text that was bad only beside another value may be good now.
        let mut drafts = self.drafts.get_untracked();
        for draft in drafts
            .iter_mut()
            .filter(|draft| draft.problem.is_some() && !draft.key.field().kind.is_preset())
        {
            self.try_draft(draft, entry);
        }
        drafts.insert(0, typed);
        self.drafts.set(drafts);
    }

    fn restore(&self, draft: &Draft) {
        if let Some(before) = &draft.before {
            // It had an answer a moment ago, so it has one now.
            let _ = self.commit(before.scenario(), Entry::Same);
        }
    }

    fn try_draft(&self, draft: &mut Draft, entry: Entry) {
        let take = || {
            let (now, value) = (self.peek(), Value::read_unnamed(draft.key, &draft.text)?);
            // Left empty for a moment, it would bring the opening example back for good.
            if value.is_none() && now.setups()[draft.setup].settings().rests_on(draft.key) {
                return Err(Problem::new(draft.key, "is needed where there is no preset".into()));
            }
            let change = Changes::default().and_maybe(draft.key, value);
            self.commit(&now.scenario().changed(draft.setup, &change), entry)
        };
        draft.problem = take().err().map(|problem| worded_for(draft, &problem));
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

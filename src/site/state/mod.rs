//! The one scenario, and the few ways in which it changes.

mod drafts;
mod links;
mod undo;
mod views;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use tokenpace::answer::{Answer, SetupAnswer};
use tokenpace::scenario::{
    Changes, Embed, Key, PREFIXES, Problem, Reading, Scenario, Scope, Value, View,
};

use crate::address::{self, Entry};
use crate::{browser, storage};
use drafts::Draft;
pub use links::open;
pub use views::to_view;

/// The details wait this long after a keystroke or a slider's step, so as never to hold up the next.
const PAUSE_IN_TYPING: Duration = Duration::from_millis(120);

/// It lives as long as the page, so every closure can hold it for the price of a pointer.
pub type App = &'static State;

pub struct State {
    /// Always that of the last good scenario.
    now: RwSignal<Arc<Answer>>,
    settled: RwSignal<Option<Arc<Answer>>>,
    /// The setup that the form edits and the details describe.
    selected: RwSignal<usize>,
    drafts: RwSignal<Vec<Draft>>,
    /// The scenarios that Undo goes back to, the latest last.
    earlier: RwSignal<Vec<Scenario>>,
    /// On Serve, the load of the other views; elsewhere, that of Serve.
    other_load: RwSignal<Option<Changes>>,
    /// The last link that was read, whose doubtful names are offered as choices.
    pub link: RwSignal<Option<Reading>>,
    pub messages: RwSignal<Vec<String>>,
    /// A model that a picker has asked to be fetched from the Hub.
    pub to_import: RwSignal<Option<String>>,
    pub is_playing: RwSignal<bool>,
    pub is_embedded: bool,
    /// In an embed, the writer's setup.
    pub opened_on: Arc<Answer>,
}

static STATE: OnceLock<State> = OnceLock::new();

pub fn app() -> App {
    STATE.get().expect("the page is built once the state is open")
}

/// Whether the selected setup has hardware, and is not known speeds alone.
pub fn has_machine() -> bool {
    app().with(|it| it.setup().machine.is_some())
}

impl State {
    fn new(link: &Reading) -> Self {
        let opened_on = links::answer_to(link);
        let app = Self {
            now: RwSignal::new(Arc::clone(&opened_on)),
            opened_on,
            settled: RwSignal::default(),
            selected: RwSignal::new(0),
            drafts: RwSignal::default(),
            earlier: RwSignal::default(),
            other_load: RwSignal::default(),
            link: RwSignal::default(),
            messages: RwSignal::default(),
            to_import: RwSignal::default(),
            is_playing: RwSignal::new(false),
            is_embedded: link.scenario.first.has(Key::Embed),
        };
        app.show(app.peek(), Duration::ZERO);
        app.report(link);
        // A damaged link stays in the address bar until the first edit, so that it can be mended.
        if link.problems.is_empty() {
            address::write(app.peek().query(), Entry::Same);
        }
        window_event_listener(ev::popstate, |_| links::follow_history());
        app
    }

    pub fn now(&self) -> Arc<Answer> {
        self.now.get()
    }

    /// The same, without following later changes.
    pub fn peek(&self) -> Arc<Answer> {
        self.now.get_untracked()
    }

    /// The answer as of the last paint or pause in typing. What is further down the page follows
    /// this one, so that the headline is on the screen first.
    pub fn settled(&self) -> Arc<Answer> {
        self.settled.get().unwrap_or_else(|| self.peek())
    }

    pub fn has_painted(&self) -> bool {
        self.settled.read().is_some()
    }

    pub fn view(&self) -> View {
        self.now().first().settings().view()
    }

    pub fn selected(&self) -> usize {
        self.place_in(&self.now())
    }

    /// The selected setup's place, unless that setup is gone or a search is open, whose rows are
    /// changes to the first.
    pub fn place_in(&self, answer: &Answer) -> usize {
        let is_searching = answer.first().settings().view() != View::Calculator;
        if is_searching { 0 } else { self.selected.get().min(answer.setups().len() - 1) }
    }

    pub fn select(&self, setup: usize) {
        self.selected.set(setup);
    }

    /// Looks at the selected setup.
    pub fn with<T>(&self, look: impl FnOnce(&SetupAnswer) -> T) -> T {
        let now = self.now();
        look(&now.setups()[self.place_in(&now)])
    }

    /// The same, in the settled answer.
    pub fn later<T>(&self, look: impl FnOnce(&SetupAnswer) -> T) -> T {
        let settled = self.settled();
        look(&settled.setups()[self.place_in(&settled)])
    }

    pub fn is_comparing(&self) -> bool {
        self.now().setups().len() > 1
    }

    /// Takes the choice of a preset, a row or a view. It adds a history entry.
    pub fn choose(&self, changes: &Changes) {
        let mut scenario = self.peek().scenario().clone();
        for (key, value) in changes.iter() {
            scenario = scenario
                .changed(self.owner(*key), &Changes::default().and_maybe(*key, value.clone()));
        }
        let kept = self.drafts_that_outlive(changes);
        if self.go_to(&scenario) {
            self.drafts.set(kept);
        }
    }

    /// Takes a keystroke in the link's name.
    pub fn name_link(&self, name: Option<Value>) {
        let named = Changes::default().and_maybe(Key::Title, name);
        // A name contradicts nothing.
        let _ = self.commit(&self.peek().scenario().changed(0, &named), Entry::Same);
    }

    pub fn can_compare_more(&self) -> bool {
        self.now().setups().len() < PREFIXES.len()
    }

    /// Adds a setup to the comparison, and opens the calculator on it.
    pub fn compare(&self, changes: &Changes) {
        if !self.can_compare_more() {
            return self
                .tell("Four setups are the most that can be compared. Remove one first.".into());
        }
        let mut scenario =
            self.peek().scenario().changed(0, &Changes::default().without(Key::View));
        scenario.others.push(changes.clone());
        // A machine needs no more input. A copy or known speeds do.
        if self.go_to(&scenario) && (changes.touches(Key::Decode) || *changes == Changes::default())
        {
            self.select(scenario.others.len());
        }
    }

    pub fn remove(&self, setup: usize) {
        self.open(&self.peek().scenario().without(setup));
    }

    /// Goes back to the opening example in the same view or, in an embed, to the writer's setup.
    pub fn start_again(&self) {
        let first = self.peek().first().settings().only(Key::is_a_way_of_looking);
        let example = Scenario { first, others: Vec::new() };
        self.open(if self.is_embedded { self.opened_on.scenario() } else { &example });
        self.messages.set(Vec::new());
    }

    /// Whether the visitor may change any key. An embed offers only what its writer chose.
    pub fn allows_any_change(&self) -> bool {
        let first = self.peek().first().settings().clone();
        !self.is_embedded || (first.chosen() == Some(Embed::Full) && !first.has(Key::Editable))
    }

    pub fn tell(&self, message: String) {
        if !self.messages.with_untracked(|messages| messages.contains(&message)) {
            self.messages.update(|messages| messages.push(message));
        }
    }

    /// The setup that an edit of this key changes. The work is the first's, unless a link says otherwise.
    fn owner(&self, key: Key) -> usize {
        let selected = self.selected();
        let has_its_own = selected > 0 && self.now().scenario().others[selected - 1].touches(key);
        let is_of_a_setup = matches!(key.scope(), Scope::Model | Scope::Machine | Scope::Setup);
        if is_of_a_setup || has_its_own { selected } else { 0 }
    }

    /// Replaces every setup.
    pub fn open(&self, scenario: &Scenario) {
        if self.go_to(scenario) {
            self.select(0);
            self.drafts.set(Vec::new());
        }
    }

    fn go_to(&self, scenario: &Scenario) -> bool {
        let before = self.peek();
        match self.commit(scenario, Entry::New) {
            Ok(()) => self.remember_for_undo(&before),
            Err(ref problem) => {
                self.tell(format!("That cannot be chosen. {problem}."));
                return false;
            }
        }
        true
    }

    fn commit(&self, scenario: &Scenario, entry: Entry) -> Result<(), Problem> {
        let now = Arc::new(Answer::of(scenario)?);
        // An embed keeps the writer's address, and adds nothing to its host's history.
        if !self.is_embedded {
            address::write(now.query(), entry);
            // Looking around somebody's link must not replace the visitor's own last setup.
            if !differ_in_page_alone(now.scenario(), self.peek().scenario()) {
                storage::remember(now.scenario());
            }
        }
        self.show(now, if entry == Entry::New { Duration::ZERO } else { PAUSE_IN_TYPING });
        Ok(())
    }

    fn show(&self, now: Arc<Answer>, delay: Duration) {
        // What was played for one scenario says nothing about the next.
        self.is_playing.set(false);
        self.now.set(Arc::clone(&now));
        browser::after_paint(delay, move || {
            if Arc::ptr_eq(&now, &app().peek()) {
                app().settled.set(Some(now));
            }
        });
    }
}

fn differ_in_page_alone(a: &Scenario, b: &Scenario) -> bool {
    a.without_page_keys() == b.without_page_keys()
}

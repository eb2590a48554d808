//! The one scenario, and the few ways in which it changes.

mod drafts;
mod snapshot;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use tokenpace::advise::compare::LETTERS;
use tokenpace::estimate::Estimate;
use tokenpace::scenario::{Changes, Key, PREFIXES, Problem, Reading, Scenario, Settings};
use tokenpace::setup::Setup;

use crate::address::{self, Entry};
use crate::{browser, storage};
use drafts::Draft;
use snapshot::Snapshot;

/// The details wait this long after a keystroke, so that they never hold up the next one.
const PAUSE_IN_TYPING: Duration = Duration::from_millis(180);
const MOST_MESSAGES: usize = 24;

/// It lives as long as the page, so every closure can hold it for the price of a pointer.
pub type App = &'static State;

pub struct State {
    /// Always the last good scenario.
    now: RwSignal<Arc<Snapshot>>,
    settled: RwSignal<Option<Arc<Snapshot>>>,
    /// The setup that the form edits and the details describe.
    selected: RwSignal<usize>,
    drafts: RwSignal<Vec<Draft>>,
    pub messages: RwSignal<Vec<String>>,
    pub is_playing: RwSignal<bool>,
    pub is_embedded: bool,
}

pub fn app() -> App {
    static STATE: LazyLock<State> = LazyLock::new(State::new);
    &STATE
}

/// Whether the selected setup has hardware, and is not known speeds alone.
pub fn has_machine() -> bool {
    app().with(|_, setup, _| setup.machine.is_some())
}

impl State {
    fn new() -> Self {
        let link = Reading::of(&address::query());
        let app = Self {
            now: RwSignal::default(),
            settled: RwSignal::default(),
            selected: RwSignal::new(0),
            drafts: RwSignal::default(),
            messages: RwSignal::default(),
            is_playing: RwSignal::new(false),
            is_embedded: link.scenario.first.has(Key::Embed),
        };
        let names_no_setup = link.problems.is_empty()
            && link.scenario.others.is_empty()
            && link.scenario.first.iter().all(|(key, _)| key.is_of_the_page());
        match (names_no_setup && !app.is_embedded).then(storage::last) {
            Some(Ok(Some(last))) => app.read(&Reading::of(&format!("{last}&{}", address::query()))),
            Some(Err(message)) => {
                app.read(&link);
                app.tell(message);
            }
            _ => app.read(&link),
        }
        // A damaged link stays in the address bar until the first edit, so that it can be mended.
        if link.problems.is_empty() {
            address::write(app.peek().scenario.query(), Entry::Same);
        }
        window_event_listener(ev::popstate, |_| {
            address::forget_pending();
            self::app().read(&Reading::of(&address::query()));
        });
        app
    }

    pub fn now(&self) -> Arc<Snapshot> {
        self.now.get()
    }

    /// The same, without following later changes.
    pub fn peek(&self) -> Arc<Snapshot> {
        self.now.get_untracked()
    }

    /// The scenario as of the last paint or pause in typing. What is further down the page follows
    /// this one, so that the answer is on the screen first.
    pub fn settled(&self) -> Arc<Snapshot> {
        self.settled.get().unwrap_or_else(|| self.peek())
    }

    pub fn has_painted(&self) -> bool {
        self.settled.read().is_some()
    }

    pub fn selected(&self) -> usize {
        self.now().place_of(self.selected.get())
    }

    /// The same, in the settled scenario.
    pub fn settled_place(&self) -> usize {
        self.settled().place_of(self.selected.get())
    }

    pub fn select(&self, setup: usize) {
        self.selected.set(setup);
    }

    /// Looks at the selected setup.
    pub fn with<T>(&self, look: impl FnOnce(&Settings, &Setup, &Estimate) -> T) -> T {
        let now = self.now();
        let (settings, setup, estimate) = now.at(self.selected.get());
        look(settings, setup, estimate)
    }

    /// The same, in the settled scenario.
    pub fn later<T>(&self, look: impl FnOnce(&Settings, &Setup, &Estimate) -> T) -> T {
        let settled = self.settled();
        let (settings, setup, estimate) = settled.at(self.selected.get());
        look(settings, setup, estimate)
    }

    pub fn choice(&self, key: Key) -> Option<&'static str> {
        self.now().scenario.first.choice(key)
    }

    /// "B: " in a comparison, to put before what is said of that setup.
    pub fn letter(&self, setup: usize) -> String {
        if self.now().setups.len() > 1 { format!("{}: ", LETTERS[setup]) } else { String::new() }
    }

    pub fn selected_letter(&self) -> String {
        self.letter(self.selected())
    }

    /// Takes the choice of a preset, a row or a view. It adds a history entry.
    pub fn choose(&self, changes: &Changes) {
        let mut scenario = self.peek().scenario.clone();
        for (key, value) in changes.iter() {
            scenario = scenario
                .changed(self.owner(*key), &Changes::default().and_maybe(*key, value.clone()));
        }
        let kept = self.drafts_that_outlive(changes);
        if self.go_to(&scenario) {
            self.drafts.set(kept);
        }
    }

    pub fn can_compare_more(&self) -> bool {
        self.now().setups.len() < PREFIXES.len()
    }

    /// Adds a setup to the comparison, and opens the calculator on it.
    pub fn compare(&self, changes: &Changes) {
        if !self.can_compare_more() {
            return self
                .tell("Four setups are the most that can be compared. Remove one first.".into());
        }
        let mut scenario = self.peek().scenario.changed(0, &Changes::default().without(Key::View));
        scenario.others.push(changes.clone());
        // A machine needs no more input. A copy or known speeds do.
        if self.go_to(&scenario) && (changes.touches(Key::Decode) || *changes == Changes::default())
        {
            self.select(scenario.others.len());
        }
    }

    pub fn remove(&self, setup: usize) {
        self.open(&self.peek().scenario.without(setup));
    }

    /// Opens a saved link, listing whatever is wrong with it.
    pub fn open_link(&self, link: &Reading) {
        self.open(&link.scenario);
        self.report(link);
    }

    /// Whether the visitor may change any key. An embed offers only what its writer chose.
    pub fn allows_any_change(&self) -> bool {
        !self.is_embedded
            || (self.choice(Key::Embed) == Some("full")
                && !self.now().scenario.first.has(Key::Editable))
    }

    pub fn tell(&self, message: String) {
        if !self.messages.with_untracked(|messages| messages.contains(&message)) {
            self.messages.update(|messages| messages.push(message));
        }
    }

    /// The setup that an edit of this key changes. The work is the first's, unless a link says otherwise.
    fn owner(&self, key: Key) -> usize {
        let selected = self.selected();
        let has_its_own = selected > 0 && self.now().scenario.others[selected - 1].touches(key);
        if key < Key::Context || has_its_own { selected } else { 0 }
    }

    fn open(&self, scenario: &Scenario) {
        if self.go_to(scenario) {
            self.select(0);
            self.drafts.set(Vec::new());
        }
    }

    fn go_to(&self, scenario: &Scenario) -> bool {
        let entry = if self.is_embedded { Entry::Same } else { Entry::New };
        self.commit(scenario, entry)
            .map_err(|problem| self.tell(format!("That cannot be chosen. {problem}.")))
            .is_ok()
    }

    fn commit(&self, scenario: &Scenario, entry: Entry) -> Result<(), Problem> {
        let now = Snapshot::new(scenario)?;
        address::write(now.scenario.query(), entry);
        if !self.is_embedded {
            storage::remember(&now.scenario);
        }
        self.show(now, if entry == Entry::Same { PAUSE_IN_TYPING } else { Duration::ZERO });
        Ok(())
    }

    fn show(&self, now: Arc<Snapshot>, delay: Duration) {
        // What was played for one scenario says nothing about the next.
        self.is_playing.set(false);
        self.now.set(Arc::clone(&now));
        browser::after_paint(delay, move || {
            if Arc::ptr_eq(&now, &app().peek()) {
                app().settled.set(Some(now));
            }
        });
    }

    fn report(&self, link: &Reading) {
        let problems =
            link.problems.iter().map(|problem| format!("Left out of this link: {problem}."));
        self.messages
            .set(problems.chain(link.notices.iter().cloned()).take(MOST_MESSAGES).collect());
    }

    fn read(&self, link: &Reading) {
        self.report(link);
        self.drafts.set(Vec::new());
        self.show(
            Snapshot::new(&link.scenario).expect("a reading drops whatever contradicts the rest"),
            Duration::ZERO,
        );
    }
}

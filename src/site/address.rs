//! The address bar, which always holds the scenario.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use leptos::prelude::*;
use tokenpace::scenario::Scenario;
use wasm_bindgen::JsValue;
use web_sys::History;

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    New,
    Same,
    /// The same entry, for a slider, whose steps come faster than a browser lets it be written.
    SameInTime,
}

/// Safari throws when the history is written more often than this for long.
const PAUSE: Duration = Duration::from_millis(350);

thread_local! {
    static PENDING: RefCell<Option<String>> = const { RefCell::new(None) };
    static IS_PAUSED: Cell<bool> = const { Cell::new(false) };
}

pub fn query() -> String {
    location().search().unwrap_or_default().trim_start_matches('?').into()
}

/// The query as a link, whose texts an encoder wrote and nobody typed.
pub fn own_link() -> String {
    format!("?{}", query())
}

/// The page's address without a query.
pub fn site() -> String {
    location().href().unwrap_or_default().split(['?', '#']).next().unwrap_or_default().into()
}

pub fn link(scenario: &Scenario) -> String {
    format!("{}?{}", site(), scenario.query())
}

/// Writes at once, so that a reload loses no key. What the browser refuses waits for another try.
pub fn write(query: String, entry: Entry) {
    if entry == Entry::New {
        flush();
        let push = |history: History| {
            history.push_state_with_url(&JsValue::NULL, "", Some(&format!("?{query}")))
        };
        if query == self::query() || window().history().and_then(push).is_ok() {
            return;
        }
    }
    PENDING.set(Some(query));
    if entry != Entry::SameInTime {
        flush();
    }
    try_again_soon();
}

/// Writes what is waiting. If the browser refuses, it goes on waiting.
pub fn flush() {
    let Some(query) = PENDING.take() else { return };
    let replace = |history: History| {
        let anchor = location().hash().unwrap_or_default();
        history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("?{query}{anchor}")))
    };
    // Safari throws at too many writes, and Chrome passes over them.
    if window().history().and_then(replace).is_err() || query != self::query() {
        PENDING.set(Some(query));
    }
}

/// Drops what is waiting, because the visitor has gone to another history entry.
pub fn forget_pending() {
    PENDING.set(None);
}

fn try_again_soon() {
    if PENDING.with_borrow(Option::is_none) || IS_PAUSED.replace(true) {
        return;
    }
    let again = || {
        IS_PAUSED.set(false);
        flush();
        try_again_soon();
    };
    set_timeout(again, PAUSE);
}

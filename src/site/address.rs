//! The address bar, which always holds the scenario.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use leptos::prelude::*;
use tokenpace::scenario::Scenario;
use wasm_bindgen::JsValue;

use crate::browser;

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Same,
    New,
}

/// Safari throws when the history is written more often than this.
const PAUSE: Duration = Duration::from_millis(350);

thread_local! {
    static PENDING: RefCell<Option<String>> = const { RefCell::new(None) };
    static IS_PAUSED: Cell<bool> = const { Cell::new(false) };
}

pub fn query() -> String {
    location().search().unwrap_or_default().trim_start_matches('?').into()
}

/// The page's address without a query.
pub fn site() -> String {
    location().href().unwrap_or_default().split(['?', '#']).next().unwrap_or_default().into()
}

pub fn link(scenario: &Scenario) -> String {
    format!("{}?{}", site(), scenario.query())
}

pub fn write(query: String, entry: Entry) {
    if entry == Entry::New {
        flush();
        let push = |history: web_sys::History| {
            history.push_state_with_url(&JsValue::NULL, "", Some(&format!("?{query}")))
        };
        if query == self::query() || window().history().and_then(push).is_ok() {
            return;
        }
    }
    PENDING.set(Some(query));
    if !IS_PAUSED.replace(true) {
        // Writing it takes longer than working out the answer, which should be seen first.
        browser::after_paint(Duration::ZERO, flush_and_pause);
    }
}

/// Writes what is waiting. If the browser refuses, it goes on waiting.
pub fn flush() {
    let Some(query) = PENDING.take() else { return };
    let replace = |history: web_sys::History| {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("?{query}")))
    };
    if window().history().and_then(replace).is_err() {
        PENDING.set(Some(query));
    }
}

/// Drops what is waiting, because the visitor has gone to another history entry.
pub fn forget_pending() {
    PENDING.set(None);
}

fn flush_and_pause() {
    let has_work = PENDING.with_borrow(Option::is_some);
    IS_PAUSED.set(has_work);
    if has_work {
        flush();
        set_timeout(flush_and_pause, PAUSE);
    }
}

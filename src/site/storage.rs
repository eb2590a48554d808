//! Setups that are kept in the browser. Nothing that cannot be read is ever overwritten.

use gloo_storage::{LocalStorage, Storage};
use leptos::prelude::window;
use tokenpace::scenario::Scenario;
use tokenpace::stored::{LAST, MACHINE, Record, SAVED};

/// A name, and its query or what is wrong with it.
pub type Saved = (String, Result<String, &'static str>);

const BLOCKED: &str =
    "This browser blocks storage, so nothing can be saved. The link still holds the setup.";
const FULL: &str =
    "The browser’s storage is full, so this was not saved. The link still holds the setup.";

/// The setup that was last edited. Blocked storage simply has none.
pub fn last() -> Result<Option<String>, String> {
    read(LAST).map_err(|fault| format!("The setup from your last visit {fault}. It is left as it is; remove it under Share to be remembered again."))
}

pub fn remember(scenario: &Scenario) {
    keep(LAST, scenario.without_page_keys().query());
}

pub fn forget_last() {
    remove_key(LAST);
}

/// The keys of the visitor's own machine, or what is wrong with them.
pub fn machine() -> Result<Option<String>, &'static str> {
    read(MACHINE)
}

pub fn remember_machine(query: String) {
    keep(MACHINE, query);
}

pub fn forget_machine() {
    remove_key(MACHINE);
}

pub fn saved() -> Result<Vec<Saved>, String> {
    let storage = reachable()?;
    let mut saved: Vec<Saved> = Vec::new();
    for key in (0..LocalStorage::length()).filter_map(|index| storage.key(index).ok()?) {
        if let (Some(name), Ok(Some(text))) = (key.strip_prefix(SAVED), storage.get_item(&key)) {
            saved.insert(
                saved.partition_point(|(other, _)| other.as_str() < name),
                (name.into(), Record::read(&text)),
            );
        }
    }
    Ok(saved)
}

pub fn save(name: &str, scenario: &Scenario) -> Result<(), String> {
    if name.is_empty() {
        return Err("Give it a name first.".into());
    }
    if saved()?.iter().any(|(other, _)| other == name) {
        return Err(format!("“{name}” is taken. Choose another name, or remove that one first."));
    }
    LocalStorage::set(format!("{SAVED}{name}"), Record::new(scenario.without_page_keys().query()))
        .map_err(|_| FULL.into())
}

pub fn remove(name: &str) {
    remove_key(&format!("{SAVED}{name}"));
}

fn read(key: &str) -> Result<Option<String>, &'static str> {
    let text = reachable().ok().and_then(|storage| storage.get_item(key).ok()?);
    text.map(|text| Record::read(&text)).transpose()
}

/// Remembering is a courtesy that nobody asked for, so it fails without a word.
fn keep(key: &str, query: String) {
    if reachable().is_ok() && read(key).is_ok() {
        let _ = LocalStorage::set(key, Record::new(query));
    }
}

fn remove_key(key: &str) {
    if reachable().is_ok() {
        LocalStorage::delete(key);
    }
}

/// gloo-storage throws where storage is blocked, so this is asked first.
fn reachable() -> Result<web_sys::Storage, String> {
    window().local_storage().ok().flatten().ok_or_else(|| BLOCKED.into())
}

//! Setups that are kept in the browser. Nothing that cannot be read is ever overwritten.

use leptos::prelude::window;
use tokenpace::scenario::Scenario;
use tokenpace::stored::{LAST, MACHINE, Record, SAVED, Saved, check_name};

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
    for key in
        (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?)
    {
        if let (Some(name), Ok(Some(text))) = (key.strip_prefix(SAVED), storage.get_item(&key)) {
            saved.insert(
                saved.partition_point(|(other, _)| other.as_str() < name),
                (name.into(), Record::read(&text)),
            );
        }
    }
    Ok(saved)
}

pub fn save(name: &str, query: String) -> Result<(), String> {
    check_name(name, &saved()?)?;
    put(name, query).then_some(()).ok_or_else(|| FULL.into())
}

/// Whether there was room. The name must be free.
pub fn put(name: &str, query: String) -> bool {
    let text = Record::new(query).text();
    reachable().is_ok_and(|storage| storage.set_item(&format!("{SAVED}{name}"), &text).is_ok())
}

/// The old name goes only once the new one is stored.
pub fn rename(old: &str, new: &str) -> Result<(), String> {
    if old == new {
        return Ok(());
    }
    put_text(new, &text_of(old).ok_or_else(|| format!("“{old}” is no longer there."))?)?;
    remove(old);
    Ok(())
}

/// Gives the text that was stored, readable or not, for `put_text` to put back.
pub fn remove(name: &str) -> Option<String> {
    let text = text_of(name);
    remove_key(&format!("{SAVED}{name}"));
    text
}

pub fn put_text(name: &str, text: &str) -> Result<(), String> {
    check_name(name, &saved()?)?;
    let stored = reachable()?.set_item(&format!("{SAVED}{name}"), text);
    stored.map_err(|_| format!("The browser’s storage is full, so there is no room for “{name}”."))
}

fn text_of(name: &str) -> Option<String> {
    reachable().ok()?.get_item(&format!("{SAVED}{name}")).ok()?
}

fn read(key: &str) -> Result<Option<String>, &'static str> {
    let text = reachable().ok().and_then(|storage| storage.get_item(key).ok()?);
    text.map(|text| Record::read(&text)).transpose()
}

/// Remembering is a courtesy that nobody asked for, so it fails without a word.
fn keep(key: &str, query: String) {
    if let (Ok(storage), Ok(_)) = (reachable(), read(key)) {
        let _ = storage.set_item(key, &Record::new(query).text());
    }
}

fn remove_key(key: &str) {
    if let Ok(storage) = reachable() {
        let _ = storage.remove_item(key);
    }
}

fn reachable() -> Result<web_sys::Storage, String> {
    window().local_storage().ok().flatten().ok_or_else(|| BLOCKED.into())
}

//! A file of saved setups, as `stored::export` writes it, added to those that the user has.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

use super::refusal::bad_value;
use super::text::{decode, excerpt};
use super::{Refusal, Result};
use crate::print::counted;
use crate::scenario::Reading;
use crate::stored::{FORMAT, Saved, VERSION};

pub const MAX_BYTES: usize = 1 << 20;
const MAX_SETUPS: usize = 1000;
const MOST_NOTES: usize = 12;
const WANTED: &str = "a file of saved setups";

/// What a stored query never holds, and one that was typed into the file may.
const UNSTORABLE: &AsciiSet = &CONTROLS.add(b'"').add(b'\\');
/// A pair with a space in it was typed, so these stand for themselves there.
const AS_TYPED: &AsciiSet = &UNSTORABLE.add(b' ').add(b'+').add(b'%').add(b'#');

/// Whether the file says that it holds saved setups, whatever state it is in.
pub fn is_marked(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(MAX_BYTES)];
    decode(start, WANTED, MAX_BYTES).is_ok_and(|text| text.contains(&format!("\"{FORMAT}\"")))
}

/// Adds the file's setups to `saved`, and gives the sentences that report it. `store` is only
/// given names that are free, and says whether there was room.
pub fn import(
    bytes: &[u8],
    saved: Vec<Saved>,
    mut store: impl FnMut(&str, &str) -> bool,
) -> Result<Vec<String>> {
    let entries = entries(bytes)?;
    let mut kept: BTreeMap<String, Option<String>> =
        saved.into_iter().map(|(name, query)| (name, query.ok())).collect();
    let (mut added, mut known, mut notes) = (0, 0, Vec::new());
    for (place, entry) in entries.iter().enumerate() {
        let (wanted, query) = match setup(entry, place + 1) {
            Ok(setup) => setup,
            Err(note) => {
                notes.push(note);
                continue;
            }
        };
        let Some(name) = free_name(wanted, &query, &kept) else {
            known += 1;
            continue;
        };
        if !store(&name, &query) {
            let wanted = excerpt(wanted);
            notes.push(format!("“{wanted}” was left out: the browser’s storage is full."));
            continue;
        }
        notes.extend(remarks(wanted, &name, &query));
        kept.insert(name, Some(query));
        added += 1;
    }
    Ok([vec![summary(entries.len(), added, known)], shortened(notes)].concat())
}

fn entries(bytes: &[u8]) -> Result<Vec<Value>> {
    let text = decode(bytes, WANTED, MAX_BYTES)?;
    let wrong = |found| Refusal::WrongKind { found, wanted: WANTED };
    let mut file: Value = serde_json::from_str(&text).map_err(|error| match error {
        _ if !text.trim_start().starts_with('{') => wrong("text that is not a JSON object"),
        error if error.is_eof() => Refusal::JsonCutShort,
        error => Refusal::JsonInvalid(error.to_string()),
    })?;
    if file["format"] != FORMAT {
        return Err(wrong("some other JSON"));
    }
    match file["version"].as_u64() {
        Some(newer) if newer > VERSION.into() => return Err(Refusal::NewerFormat(newer)),
        Some(1..) => {}
        _ => return Err(bad_value("version", "a whole number from 1", &file["version"])),
    }
    match file["setups"].take() {
        Value::Array(entries) if entries.len() > MAX_SETUPS => Err(Refusal::TooMany {
            what: "setups",
            claimed: entries.len() as u64,
            limit: MAX_SETUPS as u64,
        }),
        Value::Array(entries) => Ok(entries),
        other => Err(bad_value("setups", "a list", &other)),
    }
}

/// An entry's name and query, or the note on why it is left out.
fn setup(entry: &Value, place: usize) -> Result<(&str, String), String> {
    let text = |key: &str| entry[key].as_str().map(str::trim).filter(|text| !text.is_empty());
    match (text("name"), text("query")) {
        (Some(name), Some(query)) => Ok((name, storable(query))),
        (Some(name), None) => Err(format!("“{}” was left out: it has no query.", excerpt(name))),
        (None, _) => Err(format!("Setup {place} was left out: it has no name.")),
    }
}

fn storable(query: &str) -> String {
    let encoded = |pair: &str| {
        utf8_percent_encode(pair, if pair.contains(' ') { AS_TYPED } else { UNSTORABLE })
            .to_string()
    };
    query.split('&').map(encoded).collect::<Vec<_>>().join("&")
}

/// The name itself, or else "Name (2)" and so on. `None` where one of those is this very setup, so
/// that importing a file twice adds nothing.
fn free_name(wanted: &str, query: &str, kept: &BTreeMap<String, Option<String>>) -> Option<String> {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while let Some(held) = kept.get(&name) {
        if held.as_deref() == Some(query) {
            return None;
        }
        number += 1;
        name = format!("{wanted} ({number})");
    }
    Some(name)
}

/// A query with a fault is stored whole all the same, since a later release may know its preset.
fn remarks(wanted: &str, name: &str, query: &str) -> Vec<String> {
    let (shown, reading, mut notes) = (excerpt(name), Reading::of(query), Vec::new());
    if name != wanted {
        let wanted = excerpt(wanted);
        notes.push(format!(
            "You have another “{wanted}”, so both are kept: the new one is “{shown}”."
        ));
    }
    if name.contains(char::REPLACEMENT_CHARACTER) {
        notes.push(format!("“{shown}” lost letters of its name, since the file is not in UTF-8."));
    }
    if let Some(problem) = reading.problems.first() {
        notes.push(format!("“{shown}” was added, but will open without {problem}."));
    } else if let Some(notice) = reading.notices.first() {
        notes.push(format!("“{shown}” was added. {notice}"));
    }
    notes
}

fn summary(all: usize, added: usize, known: usize) -> String {
    let setups = counted(all as f64, "setup");
    match (all, known) {
        (0, _) => "The file holds no setups.".into(),
        _ if added == all => format!("Imported {setups}."),
        (_, 0) => format!("Imported {added} of {setups}."),
        _ => format!("Imported {added} of {setups}. You already had {known}."),
    }
}

fn shortened(mut notes: Vec<String>) -> Vec<String> {
    if notes.len() > MOST_NOTES + 1 {
        let more = notes.split_off(MOST_NOTES).len();
        notes.push(format!("There are {more} more such notes."));
    }
    notes
}

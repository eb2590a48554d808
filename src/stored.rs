//! The format of what the site keeps in a browser: a setup is stored as its link.

use serde::Serialize;

use crate::print::counted;

/// The key of the setup that was last edited.
pub const LAST: &str = "tokenpace.last";
/// The key of the machine that was last chosen under "What can I run?".
pub const MACHINE: &str = "tokenpace.machine";
/// What precedes a saved setup's name. With a key each, one tab cannot undo another's save.
pub const SAVED: &str = "tokenpace.saved.";

/// What marks a file of saved setups.
pub(crate) const FORMAT: &str = "tokenpace.saved";
pub(crate) const VERSION: u32 = 1;

/// A name, and its query or what is wrong with it.
pub type Saved = (String, Result<String, &'static str>);

#[derive(Serialize)]
pub struct Record {
    version: u32,
    query: String,
}

#[derive(Serialize)]
struct File<'a> {
    format: &'static str,
    version: u32,
    setups: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    query: &'a str,
}

impl Record {
    pub fn new(query: String) -> Self {
        Self { version: VERSION, query }
    }

    /// The same JSON as it serializes to. Every edit writes one, and so every visitor loads this.
    pub fn text(&self) -> String {
        format!(r#"{{"version":{},"query":"{}"}}"#, self.version, self.query)
    }

    /// The query in a stored text. The error says what is wrong with the text.
    pub fn read(text: &str) -> Result<String, &'static str> {
        // A query has nothing that JSON escapes, so reading one back needs no parser.
        let (version, rest) = text
            .strip_prefix(r#"{"version":"#)
            .and_then(|rest| rest.split_once([',', '}']))
            .unwrap_or_default();
        let query = rest.strip_prefix(r#""query":""#).and_then(|rest| rest.strip_suffix(r#""}"#));
        match (version.parse(), query) {
            (Ok(VERSION), Some(query)) if !query.contains(['"', '\\']) => Ok(query.into()),
            (Ok(newer), _) if newer > VERSION => Err("was stored by a newer version"),
            _ => Err("is damaged"),
        }
    }
}

/// Why a setup cannot be given this name, if it cannot.
pub fn check_name(name: &str, saved: &[Saved]) -> Result<(), String> {
    if name.is_empty() {
        return Err("Give it a name first.".into());
    }
    if saved.iter().any(|(other, _)| other == name) {
        return Err(format!("“{name}” is taken. Choose another name, or remove that one first."));
    }
    Ok(())
}

/// The text of a file that holds every readable setup, and the sentences that say so.
pub fn export(saved: &[Saved]) -> (String, Vec<String>) {
    let (mut setups, mut report) = (Vec::new(), Vec::new());
    for (name, query) in saved {
        match query {
            Ok(query) => setups.push(Entry { name, query }),
            Err(fault) => report.push(format!("“{name}” {fault}, and is not in the file.")),
        }
    }
    report.insert(0, format!("Exported {}.", counted(setups.len() as f64, "setup")));
    let file = serde_json::to_string_pretty(&File { format: FORMAT, version: VERSION, setups });
    (file.unwrap_or_default() + "\n", report)
}

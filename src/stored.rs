//! The format of what the site keeps in a browser: a setup is stored as its link.

use serde::Serialize;

/// The key of the setup that was last edited.
pub const LAST: &str = "tokenpace.last";
/// The key of the machine that was last chosen under "What can I run?".
pub const MACHINE: &str = "tokenpace.machine";
/// What precedes a saved setup's name. With a key each, one tab cannot undo another's save.
pub const SAVED: &str = "tokenpace.saved.";

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Record {
    version: u32,
    query: String,
}

impl Record {
    pub fn new(query: String) -> Self {
        Self { version: VERSION, query }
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

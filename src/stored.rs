//! The format of what the site keeps in a browser: a setup is stored as its link.

use serde::{Deserialize, Serialize};

/// The key of the setup that was last edited.
pub const LAST: &str = "tokenpace.last";
/// What precedes a saved setup's name. With a key each, one tab cannot undo another's save.
pub const SAVED: &str = "tokenpace.saved.";

const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Record {
    version: u32,
    #[serde(default)]
    query: Option<String>,
}

impl Record {
    pub fn new(query: String) -> Self {
        Self { version: VERSION, query: Some(query) }
    }

    /// The query in a stored text. The error says what is wrong with the text.
    pub fn read(text: &str) -> Result<String, &'static str> {
        match serde_json::from_str(text) {
            Ok(Self { version: VERSION, query: Some(query) }) => Ok(query),
            Ok(Self { version, .. }) if version > VERSION => Err("was stored by a newer version"),
            _ => Err("is damaged"),
        }
    }
}

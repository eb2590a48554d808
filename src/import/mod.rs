//! Reads `config.json`, GGUF headers, timing logs and saved setups. Nothing here does I/O.

mod caches;
pub mod claim;
pub mod config;
pub mod gguf;
pub mod hub;
pub mod log;
mod names;
mod refusal;
pub mod saved;
mod text;

use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{Shape, Stored};
use crate::scenario::{Changes, Key, OwnModel, Value};

pub use crate::evidence::Run;
pub use refusal::Refusal;

type Result<T, E = Refusal> = std::result::Result<T, E>;

/// Models are read layer by layer, so this bounds the work. The deepest real ones have under 200.
const MAX_LAYERS: usize = 1000;

/// The runs in whatever a user brings: a bare speed, a timing log or a sentence.
pub fn runs(bytes: &[u8]) -> Result<Vec<Run>> {
    let text = text::decode(bytes, "a timing log", log::MAX_BYTES)?;
    let claim = match claim::read(&text) {
        Some(claim) => claim,
        None => match log::in_text(&text) {
            Err(Refusal::NoTimings) => claim::sentence(&text).ok_or(Refusal::NoTimings)?,
            read => return read,
        },
    };
    Ok(vec![claim.map_err(Refusal::BadClaim)?])
}

/// A model as its own files describe it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Imported {
    /// What the file calls it, at most 80 characters.
    pub name: Option<String>,
    pub shape: Shape,
    /// Absent where the file does not say how its weights are stored.
    pub stored: Option<Stored>,
    /// Sentences for the user: what was assumed, and what is missing.
    pub notes: Vec<String>,
}

impl Imported {
    /// What replaces a setup's model with this one.
    pub fn changes(&self) -> Changes {
        let own = OwnModel { shape: self.shape.clone(), stored: self.stored.clone() };
        // As its link will give it back, to the last digit.
        let own = own.to_string().parse().unwrap_or(own);
        let name = self.name.as_ref().and_then(|name| Value::read(Key::Name, name).ok().flatten());
        Changes::default()
            .without(Key::Model)
            .and(Key::Shape, Value::Shape(Arc::new(own)))
            .and_maybe(Key::Name, name)
    }
}

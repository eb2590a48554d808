//! `config.json`, GGUF headers and timing logs in; models and runs out. Nothing here does I/O.

mod caches;
pub mod claim;
pub mod config;
pub mod gguf;
pub mod hub;
pub mod log;
mod names;
mod refusal;
mod text;

use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{Shape, Stored};
use crate::scenario::{Changes, Key, OwnModel, Value};

pub use refusal::Refusal;

type Result<T, E = Refusal> = std::result::Result<T, E>;

/// Models are read layer by layer, so this bounds the work. The deepest real ones have under 200.
const MAX_LAYERS: usize = 1000;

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

/// One timed run. Whatever the log does not say is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Run {
    /// The program that printed it, such as "llama-bench".
    pub tool: String,
    /// Tokens really read, so without cached ones, over the time spent reading them.
    pub prefill_tok_s: Option<f64>,
    /// The writing speed of all `chats` together.
    pub decode_tok_s: Option<f64>,
    /// Tokens read for one chat, without cached ones.
    pub prompt_tokens: Option<f64>,
    /// Tokens written for one chat.
    pub output_tokens: Option<f64>,
    /// Tokens that were already in the chat: a benchmark's depth, or a cached prefix.
    pub context_tokens: Option<f64>,
    /// Chats served at once.
    pub chats: Option<f64>,
    /// What the log says of the setup, as link keys with their text, such as `("quant", "Q4_K_M")`.
    /// A model or a device is named as the log names it.
    pub setup: Vec<(String, String)>,
    pub file: Option<String>,
    pub version: Option<String>,
    pub date: Option<String>,
    /// What the clock covered, such as "the model's own passes, without loading or sampling".
    pub clock: Option<String>,
    /// Whether any of the prompt came from a cache.
    pub cached: Option<bool>,
    /// Whether speculative decoding was on.
    pub speculation: Option<bool>,
    /// Sentences for the user about what may mislead in these figures.
    pub notes: Vec<String>,
}

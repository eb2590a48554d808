//! A timing that somebody brings, as a log or a claim gives it.

use serde::Serialize;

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

//! What the user is told about a reading: what was guessed, and what was left out.

use super::feed_forward;
use super::keys::Keys;
use crate::import::{Result, text};

pub fn assumptions(keys: Keys) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    if !keys.is_familiar() {
        let family = match keys.family() {
            "" => "The file names no `model_type`".to_owned(),
            family => format!("The family \"{}\" is unfamiliar", text::excerpt(family)),
        };
        notes.push(format!(
            "{family}, so it was read as a usual transformer with feed-forward networks of {} \
             matrices. Parts that no usual key describes are not counted.",
            feed_forward::matrices(keys)?
        ));
        let guesses = [
            ("tie_word_embeddings", "the input table was taken to be the output head too"),
            ("num_key_value_heads", "every head was taken to have its own keys and values"),
            ("head_dim", "the head size was taken as the hidden size ÷ the heads"),
            ("intermediate_size", "the feed-forward width was taken as 4 × the hidden size"),
        ];
        let made = guesses.into_iter().filter(|(key, _)| !keys.has(key));
        notes.extend(made.map(|(key, guess)| format!("Without `{key}`, {guess}.")));
    }
    if keys.has("vision_config") || keys.has("audio_config") {
        notes.push("Only the text model is counted, without its vision or audio parts.".into());
    }
    if keys.size("num_nextn_predict_layers")?.is_some() {
        notes.push("The draft (MTP) layers are not counted: they load only to speculate.".into());
    }
    Ok(notes)
}

/// To be asked last, once the rest of the file has been read.
pub fn unread_keys(keys: Keys) -> Option<String> {
    let names: Vec<String> =
        keys.unread().into_iter().map(|name| format!("`{}`", text::excerpt(name))).collect();
    (!names.is_empty()).then(|| {
        format!("These keys were not understood, so the count may be off: {}.", names.join(", "))
    })
}

//! JSON as Python writes it and as people paste it.

use serde_json::Value;

use super::WANTED;
use crate::import::text::quoted_length;
use crate::import::{Refusal, Result};

pub fn parse(text: &str) -> Result<Value> {
    let text = without_code_fence(text.trim());
    if !text.starts_with(['{', '[']) {
        return Err(Refusal::WrongKind { found: "text that is not a JSON object", wanted: WANTED });
    }
    match serde_json::from_str(&standardise(text)) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(Refusal::WrongKind { found: "a JSON list", wanted: WANTED }),
        Err(error) if error.is_eof() => Err(Refusal::JsonCutShort),
        Err(error) if error.to_string().starts_with("recursion") => Err(Refusal::JsonTooDeep),
        Err(error) => Err(Refusal::JsonInvalid(error.to_string())),
    }
}

fn without_code_fence(text: &str) -> &str {
    let Some(fenced) = text.strip_prefix("```") else { return text };
    fenced.trim_start_matches("json").trim_end_matches('`').trim()
}

/// Outside strings, Python's bare `Infinity` and `NaN` become null, and a web page's no-break
/// spaces become plain ones.
fn standardise(text: &str) -> String {
    const REPLACEMENTS: [(&str, &str); 4] =
        [("-Infinity", "null"), ("Infinity", "null"), ("NaN", "null"), ("\u{a0}", " ")];
    let mut standard = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        if let Some((from, to)) = REPLACEMENTS.iter().find(|(from, _)| rest.starts_with(from)) {
            standard.push_str(to);
            rest = &rest[from.len()..];
        } else {
            let length = match first {
                '"' => quoted_length(rest).unwrap_or(rest.len()),
                other => other.len_utf8(),
            };
            let (token, after) = rest.split_at(length);
            standard.push_str(token);
            rest = after;
        }
    }
    standard
}

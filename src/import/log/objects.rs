//! Cuts text into records of `key: value` and `key=value` pairs.
//!
//! A strict JSON parser would refuse most pastes, which are fragments, streams, objects behind a
//! log's prefix, or Python's print of one. So pairs are picked up wherever they stand, nesting is
//! flattened, and a record ends with its outermost braces or when a key comes round again.

use super::number;
use super::record::{Record, push_latest};
use crate::import::Refusal;
use crate::import::text::quoted_length;

const MAX_DEPTH: usize = 127;
const MAX_FIELDS: usize = 256;

/// A record is kept only if it has one of these, so that a long stream of tokens costs no memory.
const TIMINGS: [&str; 13] = [
    "avg_ts",
    "speed_tg",
    "prompt_ms",
    "predicted_ms",
    "prompt_per_second",
    "predicted_per_second",
    "eval_duration",
    "prompt_eval_duration",
    "prompt_tps",
    "generation_tps",
    "output_throughput",
    "tokens_per_second",
    "tokensPerSecond",
];

#[derive(Default)]
pub struct Objects<'a> {
    pub records: Vec<Record<'a>>,

    open: Record<'a>,
    /// Whether `open` has a timing.
    timed: bool,
    depth: usize,
}

pub fn scan(text: &str) -> Objects<'_> {
    let mut objects = Objects::default();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        rest = if is_word(first) {
            objects.pair(rest)
        } else {
            let after = &rest[first.len_utf8()..];
            objects.punctuation(first, after);
            after
        };
    }
    objects.close();
    objects
}

impl<'a> Objects<'a> {
    /// What is wrong with the JSON, if the text ends inside an object.
    pub fn fault(&self) -> Option<Refusal> {
        match self.depth {
            0 => None,
            1..=MAX_DEPTH => Some(Refusal::JsonCutShort),
            _ => Some(Refusal::JsonTooDeep),
        }
    }

    fn punctuation(&mut self, mark: char, after: &str) {
        // A stream has an object a line, so one that was cut does not swallow the next.
        if mark == '\n' && self.timed && (after.starts_with("{\"") || after.starts_with("data:")) {
            self.depth = 0;
        }
        // A brace in a reply's code opens no object: only one before a quoted key does.
        if mark == '{' && (self.depth > 0 || after.trim_start().starts_with(['"', '\''])) {
            if self.depth == 0 {
                self.close();
            }
            self.depth += 1;
        } else if mark == '}' && self.depth > 0 {
            self.depth -= 1;
            if self.depth == 0 {
                self.close();
            }
        }
    }

    /// Reads the word that opens `text`, with its value if it is a key, and returns the rest.
    fn pair(&mut self, text: &'a str) -> &'a str {
        let (key, rest) = text.split_at(text.find(|it| !is_word(it)).unwrap_or(text.len()));
        let Some(after) = rest.trim_start_matches(['"', '\'', '\\', ' ']).strip_prefix([':', '='])
        else {
            return rest;
        };
        let (value, rest) = value(after.trim_start_matches([' ', '\t']));
        // A number at the very end of an open object may have lost digits.
        let is_whole =
            self.depth == 0 || rest.contains(|it| !matches!(it, '.' | 'e' | 'E' | '+' | '-'));
        // The hour in a log prefix's `10:03:14` is no key.
        if !value.is_empty() && is_whole && key.starts_with(char::is_alphabetic) {
            self.add(key, value);
        }
        rest
    }

    fn add(&mut self, key: &'a str, value: &'a str) {
        let is_timing = TIMINGS.contains(&key);
        if let Some(earlier) = self.open.fields.iter().position(|(name, _)| *name == key) {
            if self.timed && (is_timing || self.depth == 0) {
                self.close();
            } else if self.timed {
                return;
            } else {
                self.open.fields.remove(earlier);
            }
        }
        if self.open.fields.len() == MAX_FIELDS {
            self.open.fields.drain(..MAX_FIELDS / 2);
        }
        self.timed |= is_timing;
        self.open.fields.push((key, value));
    }

    fn close(&mut self) {
        if std::mem::take(&mut self.timed) {
            push_latest(&mut self.records, std::mem::take(&mut self.open));
        }
        self.open.fields.clear();
    }
}

/// Parts a quoted text, a number or a truth value from what follows it.
fn value(text: &str) -> (&str, &str) {
    if text.starts_with(['"', '\'']) {
        return match quoted_length(text) {
            Some(length) => (&text[1..length - 1], &text[length..]),
            None => ("", &text[text.find('\n').unwrap_or(text.len())..]),
        };
    }
    let word = ["true", "false", "True", "False", "-1"].into_iter().find(|it| text.starts_with(it));
    let starts_number = text.starts_with(|it: char| it.is_ascii_digit());
    let value = if starts_number { number::leading(text) } else { word.unwrap_or_default() };
    text.split_at(value.len())
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

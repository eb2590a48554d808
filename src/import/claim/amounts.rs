//! The other numbers of a sentence: its GPUs, its users and its lengths.

use super::{Words, pattern};
use crate::import::Run;
use crate::scenario::{Key, number};

/// llama.cpp's "batch size" is its prefill chunk, which is seldom smaller than this.
const LEAST_CHUNK: f64 = 512.0;

const NUMBERS: [(&str, &str); 8] = [
    ("one", "1"),
    ("single", "1"),
    ("two", "2"),
    ("dual", "2"),
    ("three", "3"),
    ("four", "4"),
    ("quad", "4"),
    ("eight", "8"),
];

pub fn take(words: &mut Words, run: &mut Run) -> Result<(), String> {
    let gpus = pattern!(
        r"(?:\b(?:across|over)\s+)?\b(\d{1,2}|two|dual|three|four|quad|eight)\s*x?\s*(?:gpus?|cards)\b"
    );
    if let Some(gpus) = words.take_one(gpus) {
        run.setup.push((Key::Gpus.name().into(), in_digits(&gpus).into()));
    }
    run.chats = users(words)?;

    let prompt = pattern!(
        r"\b(#)[ -]*(?:tokens?[ -]+)?(?:of\s+)?(?:prompts?|input)\b(?:\s+tokens)?|\b(?:prompt|input)\s+(?:of|length|size)[\s:=]*(?:of\s+)?(#)(?:\s*tokens)?"
    );
    let depth = pattern!(
        r"(?:\bat|\bafter|@)\s*(?:an?\s+|~)?(#)\s*(?:tokens?\s+)?(?:of\s+)?(?:context|ctx|depth|deep)\b|(?:\b(?:at|after)\s+(?:an?\s+)?(?:context|ctx)|\bdepth)[\s:=]*(?:of\s+)?(#)|@\s*d(#)"
    );
    // "With 32K context" is what was set aside, and says nothing of how much was in use.
    let set_aside = pattern!(
        r"\b(#)\s*(?:tokens?\s+)?(?:of\s+)?(?:context|ctx)\b|\b(?:context|ctx|num_ctx)(?: length| size| window)?[\s:=]*(?:of\s+)?(#)"
    );
    let reply = pattern!(r"\b(#)[ -]*(?:output\s+|generated\s+)?tokens?\b");
    let mut tokens =
        |key, pattern| words.take_one(pattern).map(|text| length(key, &text)).transpose();
    run.prompt_tokens = tokens(Key::Prompt, prompt)?;
    run.context_tokens = tokens(Key::Context, depth)?;
    tokens(Key::Context, set_aside)?;
    run.output_tokens = tokens(Key::Output, reply)?;
    Ok(())
}

fn users(words: &mut Words) -> Result<Option<f64>, String> {
    let counted = pattern!(
        r"\b(#|one|single|two|three|four|eight)[ -]*(?:(?:(?:concurrent|parallel|simultaneous|active)\s+)?(?:users?|chats?|streams?|requests?|reqs?|clients?|sessions?|sequences|seqs|slots|people)|concurrent|concurrency|in parallel|at once)\b"
    );
    let named = pattern!(
        r"(?:\bconcurrency|\bparallel|-np|\bc=)[\s:=]*(?:of\s+)?(#)\b|\b(?:across|among)\s+(#)\s*(?:$|[,;.)]|\s(?:on|with|using)\b)"
    );
    let batch = pattern!(r"\b(?:batch(?:[ _-]?size)?|bs)[\s:=]*(?:of\s+)?(#)\b");
    let users = words.take_one(named).or(words.take_one(counted));
    let batch = words.take_one(batch).map(|text| chats(&text)).transpose()?;
    let users = users.map(|text| chats(in_digits(&text))).transpose()?;
    Ok(users.or(batch.filter(|batch| *batch < LEAST_CHUNK)))
}

pub fn chats(text: &str) -> Result<f64, String> {
    number::read(text, Key::Batch.field().kind)
        .map_err(|cause| format!("The number of users {cause}."))
}

pub fn length(key: Key, text: &str) -> Result<f64, String> {
    let name = key.field().label.to_ascii_lowercase();
    number::read(text, key.field().kind).map_err(|cause| format!("The {name}’s length {cause}."))
}

fn in_digits(number: &str) -> &str {
    NUMBERS.iter().find(|(word, _)| *word == number).map_or(number, |(_, digits)| digits)
}

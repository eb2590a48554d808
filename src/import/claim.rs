//! A speed as somebody types or quotes it: "41.6", "83 tok/s across 8 users", "reading 900".

use super::Run;
use crate::scenario::{Key, Named, number};

const SHARED_AMONG: [&str; 5] = [" across ", " over ", " for ", " with ", " among "];
const READING: [&str; 4] = ["reading", "prefill", "prompt", "pp"];
const WRITING: [&str; 4] = ["writing", "decode", "generation", "tg"];
const RATES: [&str; 6] = ["tokens per second", "tokens/sec", "tokens/s", "tok/s", "t/s", "tps"];
const ONLY_SPEEDS: &str =
    "A sentence is read for its speeds and its names alone. Set the lengths in the form.";
const BETWEEN_NAMES: &str = "i get got getting gets does runs running using on with at for in and from my a an the about around is it of";
const MOST_WORDS: usize = 80;
const USERS: [&str; 5] = ["users", "user", "chats", "streams", "requests"];

/// `None` where the text is no such thing, and may be a log. The error is a sentence.
pub fn read(text: &str) -> Option<Result<Run, String>> {
    let text = text.trim().to_ascii_lowercase().replace("tokens per second", "tok/s");
    let (speed, users) =
        SHARED_AMONG.iter().find_map(|word| text.split_once(word)).unwrap_or((&text, "1"));
    let (speed, is_reading) = match without(speed, &READING) {
        shorter if shorter.len() < speed.trim().len() => (shorter, true),
        _ => (without(speed, &WRITING), false),
    };
    let speed = match number::read(speed, Key::Decode.field().kind) {
        Ok(speed) => speed,
        Err(_) if text.is_empty() || text.contains(|c: char| c.is_alphabetic() || c == '\n') => {
            return None;
        }
        Err(cause) => return Some(Err(format!("The speed {cause}."))),
    };
    let chats = number::read(without(users, &USERS), Key::Batch.field().kind);
    Some(chats.map_err(|cause| format!("The number of users {cause}.")).map(|chats| Run {
        decode_tok_s: (!is_reading).then_some(speed),
        prefill_tok_s: is_reading.then_some(speed),
        chats: Some(chats).filter(|chats| *chats > 1.0),
        ..Run::default()
    }))
}

/// The speeds in a sentence such as "I get 41.6 tok/s on my 3090" or "pp 900 t/s, tg 40 t/s". A
/// log's line may look like one, so this is for text that has no log in it.
pub fn in_sentence(text: &str) -> Option<Run> {
    let lower = Some(text.trim()).filter(|text| !text.contains('\n'))?.to_ascii_lowercase();
    let marked = RATES.iter().fold(lower, |text, unit| text.replace(unit, " @ "));
    let users = word_before(&marked, &USERS).filter(|word| word.parse::<u32>().is_ok());
    let mut run = Run { notes: vec![ONLY_SPEEDS.into()], ..Run::default() };
    let clauses = marked
        .split(" and ")
        .flat_map(|part| part.split(", "))
        .flat_map(|part| part.split(['|', ';']));
    for clause in clauses.filter(|clause| clause.contains('@')) {
        let speed = word_before(clause, &["@"]).filter(|_| clause.matches('@').count() == 1)?;
        let claim = read(&format!("{speed} across {}", users.unwrap_or("1")))?.ok()?;
        // A clause may well name the prompt's length beside a writing speed.
        let is_reading = clause.contains("prompt processing")
            || words(clause).any(|word| word != "prompt" && READING.contains(&word));
        let phase = if is_reading { &mut run.prefill_tok_s } else { &mut run.decode_tok_s };
        if phase.replace(claim.decode_tok_s?).is_some() {
            return None;
        }
        run.chats = claim.chats;
    }
    run.decode_tok_s.or(run.prefill_tok_s)?;
    Some(Run { setup: named_in(&marked), ..run })
}

/// The model, the quant and the machine among the phrases of a sentence.
fn named_in(sentence: &str) -> Vec<(String, String)> {
    let mut phrases = vec![Vec::new()];
    let all: Vec<&str> = sentence.split_whitespace().take(MOST_WORDS).collect();
    for (place, word) in all.iter().enumerate() {
        let bare = word.trim_matches(['.', ',', ':', ';', '(', ')', '!', '?']);
        let is_speed = *word == "@" || all.get(place + 1) == Some(&"@");
        let is_between = is_speed || BETWEEN_NAMES.split(' ').any(|between| between == bare);
        if let (false, Some(phrase)) = (is_between, phrases.last_mut()) {
            phrase.push(bare);
        }
        if is_between || word.ends_with([',', ';', ':']) {
            phrases.push(Vec::new());
        }
    }
    // A name has a digit, and a bare number that does not follow "on" or "my" is some length.
    let phrases = phrases.iter().map(|words| words.join(" "));
    let is_name = |phrase: &String| {
        let is_placed =
            ["on", "my", "a", "an"].iter().any(|it| sentence.contains(&format!(" {it} {phrase}")));
        phrase.contains(char::is_numeric)
            && (is_placed || phrase.contains(char::is_alphabetic))
            && !phrase.contains("token")
            && !phrase.contains("context")
    };
    let phrases: Vec<String> = phrases.filter(is_name).collect();
    let first = |key: Key| {
        let phrase = phrases.iter().find(|phrase| Named::read(key, phrase).is_ok())?;
        Some((key.name().into(), phrase.clone()))
    };
    [Key::Model, Key::Quant, Key::Device].into_iter().filter_map(first).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| word.trim_matches(['.', ',', ':', '~', '(', ')', '!', '?']))
}

fn word_before<'a>(text: &'a str, any_of: &[&str]) -> Option<&'a str> {
    words(text)
        .zip(words(text).skip(1))
        .find(|(_, next)| any_of.contains(next))
        .map(|(word, _)| word)
}

/// The text without one of these words before or after it.
fn without<'a>(text: &'a str, words: &[&str]) -> &'a str {
    let text = text.trim();
    let stripped = words.iter().find_map(|word| {
        text.strip_prefix(&format!("{word} ")).or_else(|| text.strip_suffix(word))
    });
    stripped.unwrap_or(text).trim()
}

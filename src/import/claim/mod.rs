//! A speed as somebody types or quotes it: "41.6", or "83 tok/s with 8 users on my 3090".

mod amounts;
mod names;
mod speeds;

use super::Run;
use crate::scenario::{Key, number};

/// A longer text is a log or an article, and not one claim.
const MOST_BYTES: usize = 1000;
const MOST_LINES: usize = 6;

/// A speed and nothing more: "41.6", "prefill 900", "83 across 8". `None` where the text is no such
/// thing, and may be a log. The error is a sentence.
pub fn read(text: &str) -> Option<Result<Run, String>> {
    let bare = pattern!(
        r"(?i)^(?:(reading|prefill|prompt|pp)|writing|decode|generation|tg)?\s*(?:^|\s)([-−+]?[\d.,]+(?: \d{3}(?:[.,]\d+)?)*k?)\s*(?:tok/s|t/s|tps)?(?:\s+(?:across|among)\s+([\d.,]+)(?:\s+(?:users?|chats?))?)?$"
    );
    let text = text.trim();
    let parts = if text.len() <= MOST_BYTES { bare.captures(text)? } else { return None };
    let read = || {
        let speed = speed(&parts[2])?;
        let is_prefill = parts.get(1).is_some();
        Ok(Run {
            decode_tok_s: (!is_prefill).then_some(speed),
            prefill_tok_s: is_prefill.then_some(speed),
            chats: parts.get(3).map(|chats| amounts::chats(chats.as_str())).transpose()?,
            ..Run::default()
        })
    };
    Some(read())
}

/// The run in a sentence such as "I get 41.6 tok/s on my 3090" or "pp512 2400, tg128 95". A log's
/// line may look like one, so this is for text that has no log in it.
pub fn in_sentence(text: &str) -> Option<Run> {
    sentence(text)?.ok()
}

/// The same, with the reason where it has a speed that cannot be taken.
pub(super) fn sentence(text: &str) -> Option<Result<Run, String>> {
    let text = text.trim();
    // What is left of a footer may be the sampler's rate, which is no speed of the model.
    if text.len() > MOST_BYTES || text.lines().count() > MOST_LINES || text.contains(" time =") {
        return None;
    }
    let mut words = Words(
        text.to_ascii_lowercase().replace(['*', '`'], "").replace(['\u{a0}', '\u{202f}'], " "),
    );
    let mut run = Run::default();
    let found = speeds::take_with_units(&mut words);
    let counted = amounts::take(&mut words, &mut run);
    let found = speeds::with_bare_ones(found, &mut words);
    if found.is_empty() {
        return None;
    }
    Some(counted.and_then(|()| speeds::assign(&found, &words, &mut run)).map(|()| {
        run.setup.extend(names::take(&mut words));
        run
    }))
}

fn speed(text: &str) -> Result<f64, String> {
    number::read(text, Key::Decode.field().kind).map_err(|cause| format!("The speed {cause}."))
}

/// A sentence in lower case. What has been read is blanked out in place, so that no number is read
/// twice and every position stays true.
struct Words(String);

/// What stands where something has been read.
const BLANK: &str = "\u{1}";

impl Words {
    /// The groups of each match, with its place. An absent group is empty.
    fn take(&mut self, pattern: &regex_lite::Regex) -> Vec<(std::ops::Range<usize>, Vec<String>)> {
        let found = pattern.captures_iter(&self.0).filter_map(|parts| {
            let groups = parts.iter().skip(1).map(|it| it.map_or("", |it| it.as_str()).to_owned());
            Some((parts.get(0)?.range(), groups.collect()))
        });
        let found: Vec<(std::ops::Range<usize>, _)> = found.collect();
        for (place, _) in &found {
            self.0.replace_range(place.clone(), &BLANK.repeat(place.len()));
        }
        found
    }

    /// The first group that matched, of the first match.
    fn take_one(&mut self, pattern: &regex_lite::Regex) -> Option<String> {
        self.take(pattern).into_iter().next()?.1.into_iter().find(|group| !group.is_empty())
    }
}

/// A pattern that is compiled once. In it, `#` is a number as people write them.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            let text = $text.replace('#', r"\d+(?:[.,]\d+)*(?:k\b)?");
            regex_lite::Regex::new(&text).expect("the tests try each pattern")
        });
        &*PATTERN
    }};
}
use pattern;

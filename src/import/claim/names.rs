//! The runtime, the model, the quant and the machine that a sentence names.

use super::{Words, pattern};
use crate::scenario::{Changes, Key, Named, Unnamed};

/// No name has more words than this.
const LONGEST_NAME: usize = 7;

/// A word that the sentence may use, the key that it sets, and that key's value.
#[rustfmt::skip]
const SOFTWARE: [(&str, Key, &str); 14] = [
    ("llama", Key::Runtime, "llama.cpp"), ("kobold", Key::Runtime, "llama.cpp"), ("ollama", Key::Runtime, "ollama"),
    ("lm", Key::Runtime, "lm-studio"), ("mlx", Key::Runtime, "mlx"), ("vllm", Key::Runtime, "vllm"),
    ("sglang", Key::Runtime, "sglang"), ("tensorrt", Key::Runtime, "tensorrt-llm"), ("trt", Key::Runtime, "tensorrt-llm"),
    ("vulkan", Key::Backend, "vulkan"), ("rocm", Key::Backend, "rocm"), ("sycl", Key::Backend, "sycl"),
    ("cpu", Key::Backend, "cpu"), ("on", Key::Backend, "cpu"),
];

/// Link keys, each with the sentence's own words for it.
pub fn take(words: &mut Words) -> Vec<(String, String)> {
    let software = pattern!(
        r"\b(llama[ .-]?(?:cpp|server|cli|bench)|kobold(?:\.?cpp)?|ollama|lm ?studio|mlx(?:[_-]lm)?|vllm|sglang|tensorrt(?:-llm)?|trt-?llm|vulkan|rocm|sycl|cpu[ -]only|on (?:the |my )?cpu)\b"
    );
    let mut named: Vec<(Key, String)> = Vec::new();
    for (_, groups) in words.take(software) {
        let found = SOFTWARE.iter().find(|(word, ..)| groups[0].starts_with(word));
        named.extend(found.map(|(_, key, id)| (*key, (*id).into())));
    }
    let between = pattern!(
        r"[\x01,;()!?|\n]|[.:](?:\s|$)|\s[-–]\s|(?:^|\s)(?:(?:i|gets?|got|getting|does|runs?|running|using|on|with|at|for|in|and|from|my|an?|the|about|around|is|it|of|to|(?:pp|tg)\d*)(?:\s+|$))+"
    );
    let mut phrases: Vec<Vec<&str>> =
        between.split(&words.0).map(|phrase| phrase.split_whitespace().collect()).collect();
    for key in [Key::Model, Key::Device, Key::Quant] {
        named.extend(take_longest(&mut phrases, key).map(|name| (key, name)));
    }
    // "70B" names no model, but gives its size.
    let size = pattern!(r"(?:^|[\s-])(\d+(?:\.\d+)?)b(?:-a(\d+(?:\.\d+)?)b)?$");
    if let Some(size) = phrases.iter().flatten().find_map(|word| size.captures(word))
        && named.iter().all(|(key, _)| *key != Key::Model)
    {
        named.push((Key::Params, size[1].into()));
        named.extend(size.get(2).map(|active| (Key::Active, active.as_str().into())));
    }
    named.into_iter().map(|(key, text)| (key.name().into(), text)).collect()
}

/// Removes the longest row of words that is a name for this key, less the words at its ends that
/// add nothing: a name may have others beside it.
fn take_longest(phrases: &mut [Vec<&str>], key: Key) -> Option<String> {
    for length in (1..=LONGEST_NAME).rev() {
        for phrase in &mut *phrases {
            let read = |words: &[&str]| name(&words.join(" "), key);
            let Some(mut start) = phrase.windows(length).position(|it| read(it).is_some()) else {
                continue;
            };
            let mut end = start + length;
            let whole = read(&phrase[start..end]);
            while end - start > 1 && read(&phrase[start + 1..end]) == whole {
                start += 1;
            }
            while end - start > 1 && read(&phrase[start..end - 1]) == whole {
                end -= 1;
            }
            return Some(phrase.drain(start..end).collect::<Vec<_>>().join(" "));
        }
    }
    None
}

/// What the text could mean.
///
/// Plain words are too often something else, so a name has a digit, or is one of a few machines.
fn name(text: &str, key: Key) -> Option<Vec<Changes>> {
    let has_digit = text.contains(|it: char| it.is_ascii_digit());
    let is_marked = match key {
        Key::Device => {
            has_digit || ["mac", "spark", "halo", "deck"].iter().any(|it| text.contains(it))
        }
        _ => has_digit && text.contains(char::is_alphabetic),
    };
    if !is_marked {
        return None;
    }
    match Named::read(key, text) {
        Ok(named) => Some(vec![named.changes(key)]),
        // A chip without its bin is still that chip.
        Err(Unnamed { candidates, .. }) if key == Key::Device && candidates.len() > 1 => {
            Some(candidates.into_iter().map(|device| Changes::of(key, device)).collect())
        }
        Err(_) => None,
    }
}

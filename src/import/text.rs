//! Bytes to text, and telling the user what they gave when it is not text of ours.

use super::{Refusal, Result};

/// Decodes UTF-8 or UTF-16. `wanted` names the file expected, as in "a config.json".
pub fn decode(bytes: &[u8], wanted: &'static str, max_bytes: usize) -> Result<String> {
    if let Some(refusal) = wrong_kind(bytes, wanted) {
        return Err(refusal);
    }
    if bytes.len() > max_bytes {
        return Err(Refusal::TooLarge { what: wanted, mebibytes: max_bytes >> 20 });
    }
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    if is_binary(&text) {
        return Err(Refusal::WrongKind { found: "a binary file", wanted });
    }
    let text = text.replace('\u{feff}', "");
    if text.trim().is_empty() { Err(Refusal::Empty) } else { Ok(text) }
}

/// Recognises, by their first bytes, the files that people pick by mistake.
pub fn wrong_kind(bytes: &[u8], wanted: &'static str) -> Option<Refusal> {
    let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let begins = |with: &str| {
        start.get(..with.len()).is_some_and(|first| first.eq_ignore_ascii_case(with.as_bytes()))
    };
    let found = match bytes {
        _ if begins("version https://git-lfs") => return Some(Refusal::LfsPointer),
        _ if ["<!doctype", "<html", "<head", "<body"].into_iter().any(begins) => "an HTML page",
        [b'G', b'G', b'U', b'F', _, 0, ..] => "a GGUF file",
        [b'l', b'm', b'g', b'g', ..] | [b't', b'j', b'g', b'g', ..] => "a GGML file of 2023",
        [b'P', b'K', 3, 4, ..] => "a zip archive or a PyTorch checkpoint",
        [0x1F, 0x8B, ..] => "a gzip archive",
        [b'%', b'P', b'D', b'F', ..] => "a PDF document",
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => "a picture",
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => "a safetensors file",
        _ => return None,
    };
    Some(Refusal::WrongKind { found, wanted })
}

/// A file's own words, made short and printable enough to show.
pub fn excerpt(text: &str) -> String {
    text.trim().chars().filter(|character| !character.is_control()).take(80).collect()
}

/// The length, with its quote marks, of the string that opens `text`, if it closes on its line.
pub fn quoted_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    let (_, quote) = bytes.next()?;
    loop {
        match bytes.next()? {
            (_, b'\n') => return None,
            (_, b'\\') => _ = bytes.next(),
            (at, byte) if byte == quote => return Some(at + 1),
            _ => {}
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

/// A terminal's output holds a few control characters; only binary data holds many.
fn is_binary(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(4096)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=6 | 16..=26)).count();
    controls * 50 > start.len()
}

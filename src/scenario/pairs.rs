//! Parting a link, a query or an argument into keys and their texts, after whatever editors,
//! mailers and shells have done to it.

use super::kind::Kind;
use super::{Key, PREFIXES};

/// A link may have been through this many programs that each encoded it again.
const MOST_ENCODINGS: u8 = 3;

pub struct Pair {
    /// In lower case, with its prefix.
    pub name: String,
    /// `None` where there is no `=`.
    pub text: Option<String>,
}

impl Pair {
    /// The place of its setup, and its key.
    pub fn key(&self) -> Option<(usize, Key)> {
        let place = PREFIXES.iter().rposition(|prefix| self.name.starts_with(prefix))?;
        let key = Key::named(&self.name[PREFIXES[place].len()..])?;
        (place == 0 || !key.is_shared()).then_some((place, key))
    }

    /// Whether its value is the user's own words, which may hold a `#`, or an `&` that starts no pair.
    fn is_free_text(&self) -> bool {
        self.key().is_some_and(|(_, key)| matches!(key.field().kind, Kind::Text))
    }
}

pub fn of(source: &str) -> Vec<Pair> {
    parted(source, MOST_ENCODINGS)
}

/// The query, where this is a whole link and not a query or a pair alone.
pub fn query_in(source: &str) -> Option<&str> {
    let source = source.trim();
    let (address, query) = source.split_once('?').unwrap_or((source, ""));
    let is_link = !address.contains('=') && (address != source || address.contains("://"));
    is_link.then(|| before_fragment(query))
}

fn parted(source: &str, encodings: u8) -> Vec<Pair> {
    let source = source.trim().trim_start_matches('\u{feff}');
    let source = source.replace("&#038;", "&").replace("&#38;", "&");
    let link = query_in(&source);
    let mut pieces = link.unwrap_or(&source).split('&').peekable();
    // A link's encoder has escaped every & of a text, but a person who types a pair has not.
    let goes_on = |next: &&str| link.is_none() && !next.is_empty() && !next.contains('=');
    let mut pairs = Vec::new();
    while let Some(piece) = pieces.next() {
        // Editors turn & into &amp;, some of them more than once.
        let piece = piece.trim_start_matches("amp;");
        let (name, text) = piece.split_once('=').map_or((piece, None), |it| (it.0, Some(it.1)));
        let name = decoded(before_fragment(name)).trim().to_ascii_lowercase();
        let mut pair = Pair { name, text: None };
        if let (true, Some(text)) = (pair.is_free_text(), text) {
            let mut text = text.to_owned();
            while let Some(more) = pieces.next_if(goes_on) {
                text = format!("{text}&{more}");
            }
            pair.text = Some(if is_as_typed(&text) { text } else { decoded(&text) });
        } else if encodings > 0 && is_encoded_again(piece) {
            let once = percent_encoding::percent_decode_str(piece.trim_end_matches('='));
            pairs.extend(parted(&once.decode_utf8_lossy(), encodings - 1));
            continue;
        } else {
            pair.text = text.map(|text| decoded(before_fragment(text)));
        }
        if !pair.name.is_empty() {
            pairs.push(pair);
        }
    }
    pairs
}

fn before_fragment(text: &str) -> &str {
    text.split('#').next().unwrap_or_default()
}

fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
}

/// No encoder writes a space, or a plus that stands for a space at the end.
fn is_as_typed(text: &str) -> bool {
    text.contains(' ') || text.ends_with('+')
}

/// Whether a pair still holds an encoded `=`, or an encoded escape, as no key or value does.
fn is_encoded_again(piece: &str) -> bool {
    let piece = piece.to_ascii_lowercase();
    !piece.starts_with("utm_") && ["%3d", "%252", "%253"].iter().any(|sign| piece.contains(sign))
}

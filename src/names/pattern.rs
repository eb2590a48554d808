//! Regular expressions, by the browser's own engine where there is one, so that none is loaded.
//!
//! Patterns keep to what JavaScript and `regex_lite` read alike, and see only ASCII.

use std::ops::Range;

pub struct Pattern {
    source: &'static str,
    #[cfg(not(all(target_arch = "wasm32", feature = "site")))]
    compiled: std::sync::OnceLock<regex_lite::Regex>,
}

pub struct Match {
    start: usize,
    /// The whole match, and then each group that took part in it.
    groups: Vec<Option<String>>,
}

/// A pattern that is compiled once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: $crate::names::Pattern = $crate::names::Pattern::new($source);
        &PATTERN
    }};
}
pub(super) use pattern;

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            #[cfg(not(all(target_arch = "wasm32", feature = "site")))]
            compiled: std::sync::OnceLock::new(),
        }
    }

    pub fn all(&self, text: &str) -> Vec<Match> {
        // Byte for byte, so that a place in this is the same place in the text.
        let ascii = text.bytes().map(|byte| if byte.is_ascii() { char::from(byte) } else { '~' });
        self.search(&ascii.collect::<String>())
    }

    pub fn first(&self, text: &str) -> Option<Match> {
        self.all(text).into_iter().next()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.first(text).is_some()
    }

    /// The text of each match.
    pub fn words(&self, text: &str) -> Vec<String> {
        self.all(text).iter().map(|found| found.text().into()).collect()
    }

    /// Replaces every match. In `with`, `$1` to `$9` stand for its groups.
    pub fn replace(&self, text: &str, with: &str) -> String {
        let (mut replaced, mut rest) = (String::new(), 0);
        for found in self.all(text) {
            replaced += &text[rest..found.start];
            rest = found.range().end;
            let mut pieces = with.split('$');
            replaced.extend(pieces.next());
            for piece in pieces {
                replaced.extend(found.group(usize::from(piece.as_bytes()[0] - b'0')));
                replaced += &piece[1..];
            }
        }
        replaced + &text[rest..]
    }

    #[cfg(not(all(target_arch = "wasm32", feature = "site")))]
    fn search(&self, text: &str) -> Vec<Match> {
        let compile = || regex_lite::Regex::new(self.source).expect("the tests try each pattern");
        let found = |groups: regex_lite::Captures| Match {
            start: groups.get(0).map_or(0, |whole| whole.start()),
            groups: groups.iter().map(|group| Some(group?.as_str().into())).collect(),
        };
        self.compiled.get_or_init(compile).captures_iter(text).map(found).collect()
    }

    /// The browser remembers what it has compiled. No pattern matches empty text, so this ends.
    #[cfg(all(target_arch = "wasm32", feature = "site"))]
    fn search(&self, text: &str) -> Vec<Match> {
        let regex = js_sys::RegExp::new(self.source, "g");
        let next = || {
            let groups: Vec<_> = regex.exec(text)?.iter().map(|it| it.as_string()).collect();
            let length = groups.first()?.as_ref().filter(|whole| !whole.is_empty())?.len();
            Some(Match { start: regex.last_index() as usize - length, groups })
        };
        std::iter::from_fn(next).collect()
    }
}

impl Match {
    pub fn group(&self, number: usize) -> Option<&str> {
        self.groups.get(number)?.as_deref()
    }

    /// The first group that took part.
    pub fn any_group(&self) -> Option<&str> {
        self.groups.iter().skip(1).find_map(Option::as_deref)
    }

    pub fn text(&self) -> &str {
        self.group(0).unwrap_or_default()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text().len()
    }
}

//! Finding presets by what people call them.

use super::{Device, Model, Quant};

pub trait Preset {
    fn id(&self) -> &str;
    /// The id, the name and the aliases: each stands for this preset alone.
    fn names(&self) -> Vec<&str>;
    /// Further words that a search finds it by.
    fn keywords(&self) -> Vec<&str> {
        Vec::new()
    }
}

/// The preset that `text` names, whatever its case and punctuation.
pub fn find<'a, P: Preset>(presets: &'a [P], text: &str) -> Option<&'a P> {
    presets.iter().find(|preset| preset.id() == text).or_else(|| {
        let wanted = fold(text);
        let is_same = |name: &str| fold(name) == wanted && keeps_sizes(text, name);
        presets.iter().find(|preset| preset.names().into_iter().any(is_same))
    })
}

/// Whether each size that stands apart in `text` does so in `name`: "gemma 31b" is not Gemma 3 1B.
fn keeps_sizes(text: &str, name: &str) -> bool {
    let apart = |c: char| !c.is_ascii_alphanumeric();
    let is_size = |word: &&str| {
        let digits = word.strip_suffix(['b', 'B']).unwrap_or_default();
        digits.starts_with(|c| ('1'..='9').contains(&c))
            && digits.bytes().all(|c| c.is_ascii_digit())
    };
    let mut sizes = text.split(apart).filter(is_size);
    sizes.all(|size| name.split(apart).any(|word| word.eq_ignore_ascii_case(size)))
}

/// The presets that hold every word of `text`, the best match first.
pub fn search<'a, P: Preset>(presets: &'a [P], text: &str) -> Vec<&'a P> {
    let ranks: Vec<_> =
        presets.iter().map(|preset| rank(&preset.names(), &preset.keywords(), text)).collect();
    let with_rank = |wanted| {
        presets.iter().zip(&ranks).filter(move |(_, rank)| **rank == Some(wanted)).map(|hit| hit.0)
    };
    [Rank::Exact, Rank::Start, Rank::Within, Rank::Scattered]
        .into_iter()
        .flat_map(with_rank)
        .collect()
}

/// The id that `text` is most likely a slip for, or nothing where none is near.
pub fn nearest<'a, P: Preset>(presets: &'a [P], text: &str) -> &'a str {
    let wanted: String = fold(text).chars().take(64).collect();
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    // One letter may be wrong in every five. Another digit makes another model.
    let slips = |preset: &'a P| {
        let id = fold(preset.id());
        let slips = strsim::osa_distance(&id, &wanted);
        (slips <= id.len() / 5 && digits(&id).starts_with(&digits(&wanted)))
            .then_some((slips, preset.id()))
    };
    presets.iter().filter_map(slips).min().map_or("", |(_, id)| id)
}

/// Letters and digits alone, in lower case.
pub fn fold(text: &str) -> String {
    let kept = text.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|letter| letter.to_ascii_lowercase()).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Exact,
    Start,
    Within,
    Scattered,
}

fn rank(names: &[&str], keywords: &[&str], text: &str) -> Option<Rank> {
    let wanted = fold(text);
    let known: Vec<String> = names.iter().chain(keywords).map(|name| fold(name)).collect();
    let holds = |word: &str| known.iter().any(|name| name.contains(word));
    if !names.iter().any(|name| keeps_sizes(text, name)) {
        None
    } else if known[..names.len()].contains(&wanted) {
        Some(Rank::Exact)
    } else if known.iter().any(|name| name.starts_with(&wanted)) {
        Some(Rank::Start)
    } else if holds(&wanted) {
        Some(Rank::Within)
    } else {
        text.split([' ', '-', '_', ',']).all(|word| holds(&fold(word))).then_some(Rank::Scattered)
    }
}

fn with_aliases<'a>(names: &[&'a str], aliases: &'a [String]) -> Vec<&'a str> {
    names.iter().copied().chain(aliases.iter().map(String::as_str)).collect()
}

impl Preset for Model {
    fn id(&self) -> &str {
        &self.id
    }

    fn names(&self) -> Vec<&str> {
        with_aliases(&[&self.id, &self.name], &self.aliases)
    }
}

impl Preset for Quant {
    fn id(&self) -> &str {
        &self.id
    }

    fn names(&self) -> Vec<&str> {
        with_aliases(&[&self.id, &self.name], &self.aliases)
    }
}

impl Preset for Device {
    fn id(&self) -> &str {
        &self.id
    }

    fn names(&self) -> Vec<&str> {
        with_aliases(&[&self.id, &self.name, self.short_name()], &self.aliases)
    }

    fn keywords(&self) -> Vec<&str> {
        with_aliases(&[&self.vendor], &self.keywords)
    }
}

/// A choice from a fixed list: its id and its name.
impl Preset for (&str, &str) {
    fn id(&self) -> &str {
        self.0
    }

    fn names(&self) -> Vec<&str> {
        vec![self.0, self.1]
    }
}

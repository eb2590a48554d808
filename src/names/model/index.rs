//! The presets and their kin by their parts, and which of them a name's parts match.

use std::sync::OnceLock;

use super::parts::{self, Parts, Size, Token};
use crate::catalog::{Catalog, Model, Preset, by_id};
use crate::names::lexicon::Pairs;
use crate::names::{Lexicon, cheapest};

/// A size in a name is rounded, and may count a vision tower.
const ROUNDING: f64 = 0.04;

pub struct Entry {
    pub parts: Parts,
    /// Absent for a model that is known to have no preset.
    pub model: Option<&'static Model>,
    /// Whether it is another model, of the preset's shape.
    pub is_kin: bool,
}

/// One family in a name, with all else that the name says.
pub struct Mention {
    pub parts: Parts,
    pub entries: &'static [Entry],
    /// Whether the size follows the family, and is not from elsewhere in the name.
    pub has_own_size: bool,
    pub is_first: bool,
}

fn families() -> &'static Pairs<Vec<Entry>> {
    static FAMILIES: OnceLock<Pairs<Vec<Entry>>> = OnceLock::new();
    FAMILIES.get_or_init(|| {
        let (models, lexicon) = (&Catalog::named().models, Lexicon::bundled());
        let mut families = Vec::<(String, Vec<Entry>)>::new();
        let mut add = |name: &str, model, is_kin| {
            if let [Token::Word(family), rest @ ..] = &parts::tokens(name)[..] {
                let entry = Entry { parts: Parts::new(rest, |_| true), model, is_kin };
                match families.iter_mut().find(|(name, _)| name == family) {
                    Some((_, entries)) => entries.push(entry),
                    None => families.push((family.clone(), vec![entry])),
                }
            }
        };
        for model in models {
            // The id has the family as one word, where the name is "Code Llama".
            let is_of_family =
                |name: &&str| parts::tokens(name).first() == parts::tokens(&model.id).first();
            model
                .names()
                .into_iter()
                .filter(is_of_family)
                .for_each(|name| add(name, Some(model), false));
        }
        for (id, names) in &lexicon.kin.0 {
            let model = by_id(models, id);
            for name in names {
                add(name, Some(model), !model.name.starts_with(name));
            }
        }
        lexicon.unlike.iter().for_each(|name| add(name, None, true));
        Pairs(families)
    })
}

/// The families that a name mentions, the likeliest to be its own first.
pub(crate) fn mentions(tokens: &[Token]) -> Vec<Mention> {
    let mut found: Vec<(usize, usize, &String, &Vec<Entry>)> = Vec::new();
    for place in 0..tokens.len() {
        if found.last().is_none_or(|(_, end, ..)| *end <= place) {
            let family = family_at(&tokens[place..]);
            found.extend(
                family.map(|(length, name, entries)| (place, place + length, name, entries)),
            );
        }
    }
    let whole = Parts::new(tokens, |_| true);
    let is_foreign = |token: &Token| matches!(token, Token::Word(word) if !parts::is_neutral(word));
    let mention = |(index, &(start, end, family, entries)): (
        usize,
        &(_, _, &String, &'static Vec<Entry>),
    )| {
        let later = &found[index + 1..];
        let own = &tokens[end..later.first().map_or(tokens.len(), |next| next.0)];
        let is_known =
            |word: &str| entries.iter().any(|it| it.parts.words.iter().any(|it| it == word));
        let mut parts = Parts::new(own, is_known);
        let has_own_size = !parts.sizes.is_empty();
        if !has_own_size {
            (parts.sizes, parts.active) = (whole.sizes.clone(), whole.active);
        }
        if !later.is_empty() {
            parts.kinds.retain(|word| word != "distill");
        }
        parts.words.extend(later.iter().map(|next| next.2.clone()).filter(|name| is_known(name)));
        // `Qwen_Qwen3-8B` has its maker in front.
        let is_first = !tokens[..start].iter().any(|it| is_foreign(it) && *it != tokens[start]);
        parts.is_tuned |= !is_first || later.iter().any(|next| next.2 != family);
        Mention { parts, entries, has_own_size, is_first }
    };
    // In a distil's name, the student is the one with a size.
    let is_student = |it: &Mention| it.has_own_size && it.parts.version.is_some();
    let (mut students, others): (Vec<_>, Vec<_>) =
        found.iter().enumerate().map(mention).partition(is_student);
    students.extend(others);
    students
}

/// The family that these tokens start with, and how many of them spell it.
fn family_at(tokens: &[Token]) -> Option<(usize, &'static String, &'static Vec<Entry>)> {
    let named = |word: &str, length| {
        families()
            .0
            .iter()
            .find(|(name, _)| name == word)
            .map(|(name, entries)| (length, name, entries))
    };
    let [Token::Word(word), rest @ ..] = tokens else { return None };
    match rest.first() {
        Some(Token::Word(next)) => named(&format!("{word}{next}"), 2).or_else(|| named(word, 1)),
        // A tuner's prefix, as in `SuperGemma4`. Without a version it may be any relative.
        Some(Token::Number(_)) => named(word, 1).or_else(|| {
            (1..word.len().saturating_sub(3)).find_map(|start| named(&word[start..], 1))
        }),
        _ => named(word, 1),
    }
}

impl Mention {
    /// The entries that need the fewest guesses. A repository's or a file's name `is_formal`:
    /// what it leaves out is not there, where a person may have left it unsaid.
    pub fn matches(&self, is_formal: bool) -> Vec<&'static Entry> {
        cheapest(self.entries.iter().filter_map(|it| Some((self.guesses(it, is_formal)?, it))))
    }

    /// The presets that have all that the name says, and may have more.
    pub(crate) fn relatives(&self) -> impl Iterator<Item = &'static Model> {
        self.entries.iter().filter(|it| !it.is_kin && self.agrees(it)).filter_map(|it| it.model)
    }

    /// The preset of this family that is nearest in size, of the same version if there is one.
    pub(crate) fn neighbour(&self) -> Option<&'static Model> {
        let size = self.parts.sizes.first();
        let distance = |entry: &&Entry| {
            let params = entry.model.map_or(1.0, |model| model.shape.params / 1e9);
            let apart = size.map_or(0.0, |size| (params / size.billions).ln().abs());
            let unshared = self.parts.words.iter().filter(|it| !entry.parts.words.contains(it));
            let words = unshared.count() + self.missing_words(entry);
            apart
                + 0.2 * words as f64
                + if entry.parts.version == self.parts.version { 0.0 } else { 1.0 }
        };
        let presets = self.entries.iter().filter(|entry| !entry.is_kin);
        presets.min_by(|a, b| distance(a).total_cmp(&distance(b)))?.model
    }

    /// Whether the name leaves out the entry's version, size or words.
    pub(crate) fn is_guess(&self, entry: &Entry) -> bool {
        let (said, known) = (&self.parts, &entry.parts);
        self.missing_words(entry) > 0
            || (said.version.is_none() && known.version.is_some())
            || (!known.sizes.is_empty()
                && !said.sizes.iter().any(|size| known.sizes.contains(size)))
    }

    fn agrees(&self, entry: &Entry) -> bool {
        let (said, known) = (&self.parts, &entry.parts);
        let is_version = |version: &String| {
            let mut own = known.version.iter().chain(&known.revision);
            own.any(|own| own == version || own.replace('.', "") == *version)
        };
        let differs = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        let is_active = |billions: f64| match (known.active, entry.model) {
            (Some(named), _) => named == billions,
            (None, Some(model)) => (model.shape.active() / 1e9 / billions - 1.0).abs() < 0.25,
            (None, None) => false,
        };
        said.version.as_ref().is_none_or(is_version)
            && !differs(&said.revision, &known.revision)
            && said.kinds.iter().all(|word| known.words.contains(word))
            && said.active.is_none_or(is_active)
            && said
                .sizes
                .iter()
                .all(|size| known.sizes.contains(size) || self.is_about(*size, entry))
    }

    /// Whether a size that is not in the entry's name is its real count, as 671B is DeepSeek V3's.
    fn is_about(&self, size: Size, entry: &Entry) -> bool {
        let is_pinned = self.parts.version.is_some() || !self.parts.words.is_empty();
        let is_near =
            |model: &Model| (model.shape.params / 1e9 / size.billions - 1.0).abs() < ROUNDING;
        (is_pinned || entry.parts.sizes.is_empty())
            && size.experts.is_none()
            && entry.model.is_some_and(is_near)
    }

    fn missing_words(&self, entry: &Entry) -> usize {
        entry.parts.words.iter().filter(|word| !self.parts.words.contains(word)).count()
    }

    /// How much must be assumed for the name to mean this entry; `None` where that is too much.
    fn guesses(&self, entry: &Entry, is_formal: bool) -> Option<usize> {
        let (said, known) = (&self.parts, &entry.parts);
        let (missing, is_sized) = (self.missing_words(entry), !said.sizes.is_empty());
        let lacks_version = said.version.is_none() && known.version.is_some();
        let is_too_vague = if is_sized {
            // `Qwen/Qwen-7B` is the first Qwen, and no later one.
            is_formal && lacks_version && (missing > 0 || !said.is_tuned)
        } else {
            missing > 0 || (said.is_tuned && said.version.is_none() && said.words.is_empty())
        };
        if is_too_vague || !self.agrees(entry) {
            return None;
        }
        let extra = said.words.iter().filter(|word| !known.words.contains(word)).count();
        let assumed = [
            lacks_version && is_sized,
            said.revision != known.revision,
            !said.sizes.iter().all(|size| known.sizes.contains(size)),
            !is_sized
                && !known.sizes.is_empty()
                && (said.version.is_some() || !said.words.is_empty()),
        ];
        Some(2 * (missing + extra) + assumed.into_iter().filter(|is| *is).count())
    }
}

//! Models, quants and machines as people and their tools name them.
//!
//! A name is parsed into its parts, and those are matched against the parts of the presets' own
//! names. What no parsing can tell, such as the chip in a product, is in `data/names.json`.

mod lexicon;
mod like;
mod machine;
mod model;
pub(crate) mod order;
mod pattern;
mod quant;

pub(crate) use lexicon::Lexicon;
pub use like::{devices_like, models_like, quants_like};
pub(crate) use machine::counts_in;
pub use machine::{NamedMachine, machine};
pub(crate) use model::size_in;
pub use model::{NamedModel, SizeInName, model};
pub use quant::quant;

use pattern::{Match, Pattern, pattern};

use crate::catalog::{self, Preset};

/// Longer text is no name. The longest real ones, links to files on the Hub, are half as long.
pub(crate) const MAX_NAME_BYTES: usize = 400;

/// Why a name gives no preset.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Miss<P: 'static> {
    /// It could be any of these, of which there are at least two.
    Ambiguous(Vec<&'static P>),
    /// It is none of the presets. The neighbour is of the same family.
    Unknown { neighbour: Option<&'static P> },
}

impl<P> Miss<P> {
    /// The presets to offer in its place.
    pub fn candidates(&self) -> Vec<&'static P> {
        match self {
            Self::Ambiguous(all) => all.clone(),
            Self::Unknown { neighbour } => neighbour.iter().copied().collect(),
        }
    }

    const NONE: Self = Self::Unknown { neighbour: None };
}

impl<P: Preset + PartialEq> Miss<P> {
    fn among(presets: impl IntoIterator<Item = &'static P>) -> Self {
        let distinct = distinct(presets);
        match distinct[..] {
            [_, _, ..] => Self::Ambiguous(distinct),
            _ => Self::Unknown { neighbour: distinct.first().copied() },
        }
    }

    /// Where there is nothing to offer yet, the id that `text` may be a slip for.
    fn or_slip(self, presets: &'static [P], text: &str) -> Self {
        match self {
            Self::Unknown { neighbour: None } => {
                Self::Unknown { neighbour: catalog::find(presets, catalog::nearest(presets, text)) }
            }
            other => other,
        }
    }
}

/// Without repeats, in the same order.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The items of the least cost.
fn cheapest<T>(costed: impl IntoIterator<Item = (usize, T)>) -> Vec<T> {
    let costed: Vec<(usize, T)> = costed.into_iter().collect();
    let least = costed.iter().map(|(cost, _)| *cost).min();
    costed.into_iter().filter(|(cost, _)| Some(*cost) == least).map(|(_, item)| item).collect()
}

/// Whether `word` is one of the words of `list`.
fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Digits with at most one point. The standard parser of floats is large, and would read "inf".
fn number_in(text: &str) -> Option<f64> {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    let digits: u64 = format!("{whole}{decimals}").parse().ok()?;
    Some(digits as f64 / 10_u64.checked_pow(decimals.len() as u32)? as f64)
}

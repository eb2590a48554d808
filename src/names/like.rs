//! The presets that some text may be after: what it names, and then what has its words.

use super::{MAX_NAME_BYTES, Miss};
use crate::catalog::{self, Catalog, Device, Model, Preset, Quant};

pub fn models_like(text: &str) -> Vec<&'static Model> {
    like(&Catalog::named().models, text, |text| Ok(vec![super::model(text)?.model]))
}

pub fn devices_like(text: &str) -> Vec<&'static Device> {
    let all = &Catalog::named().devices;
    let found = like(all, text, |text| Ok(super::machine(text)?.devices));
    // Half a name may have a count or a memory already, as "2x 30" has.
    let said = super::counts_in(text);
    if said.gpus.is_none() && said.memory_gb.is_none() {
        return found;
    }
    let has_memory = |it: &&Device| said.memory_gb.is_none_or(|gb| it.memory_gb.contains(&gb));
    super::distinct(
        found.into_iter().chain(catalog::search(all, &said.words).into_iter().filter(has_memory)),
    )
}

pub fn quants_like(text: &str) -> Vec<&'static Quant> {
    like(&Catalog::named().quants, text, |text| Ok(vec![super::quant(text)?]))
}

fn like<P: Preset + PartialEq>(
    presets: &'static [P],
    text: &str,
    resolve: impl Fn(&str) -> Result<Vec<&'static P>, Miss<P>>,
) -> Vec<&'static P> {
    if text.trim().is_empty() {
        return presets.iter().collect();
    }
    if text.len() > MAX_NAME_BYTES || catalog::fold(text).is_empty() {
        return Vec::new();
    }
    let by_words = catalog::search(presets, text);
    super::distinct(match resolve(text) {
        Ok(named) | Err(Miss::Ambiguous(named)) => [named, by_words].concat(),
        // Half a name has a neighbour too, which is of less use than what it is the start of.
        Err(miss) if by_words.is_empty() => miss.candidates(),
        Err(_) => by_words,
    })
}

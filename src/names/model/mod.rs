//! Models by any name: Ollama's tags, the Hub's ids and links, files, and what people type.

mod address;
mod index;
mod parts;

use super::{Lexicon, MAX_NAME_BYTES, Miss, is_in, pattern, quant};
use crate::catalog::{self, Catalog, Model, Quant, by_id};
use address::Address;
use index::{Entry, Mention};
use parts::{Parts, Token};

/// Words that mark a model whose shape is not its parent's, or a file that is no whole model.
const RESHAPED: &str =
    "reap ream pruned prune minitron draft eagle dflash speculator mmproj adapter upscaled";

/// Two presets whose sizes agree to within this share give the same answer.
const SAME_SIZE: f64 = 0.03;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedModel {
    pub model: &'static Model,
    pub quant: Option<&'static Quant>,
    /// Whether the quant is the default of an Ollama tag, and not spelt out.
    pub is_quant_implied: bool,
    /// What was assumed, as the rest of a sentence that starts with the name.
    pub remark: Option<String>,
}

/// The parameters that a name claims, in billions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SizeInName {
    pub total: f64,
    pub active: Option<f64>,
    pub quant: Option<&'static Quant>,
}

/// The preset that `text` means, with the quant that it brings.
pub fn model(text: &str) -> Result<NamedModel, Miss<Model>> {
    let models = &Catalog::named().models;
    if text.len() > MAX_NAME_BYTES {
        return Err(Miss::NONE);
    }
    let is_it = |name: &String| name.eq_ignore_ascii_case(text.trim());
    if let Some(model) = models.iter().find(|it| is_it(&it.id) || it.hub.iter().any(is_it)) {
        let quant = quant::take(text, false).quant;
        return Ok(NamedModel { model, quant, is_quant_implied: false, remark: None });
    }
    let address = Address::new(text);
    let mut miss = None;
    for name in &address.names {
        match named(name, &address) {
            Ok(found) => return Ok(found),
            Err(first) => miss = miss.or(Some(first)),
        }
    }
    Err(miss.unwrap_or(Miss::NONE).or_slip(models, text))
}

/// The size in the name of a model that may have no preset.
pub(crate) fn size_in(text: &str) -> Option<SizeInName> {
    if text.len() > MAX_NAME_BYTES {
        return None;
    }
    let address = Address::new(text);
    let taken = quant::take(address.names.last()?, address.is_mlx);
    let parts = Parts::new(&parts::tokens(&taken.rest.join(" ")), |_| true);
    // The experts of an 8x7B share their attention, so the name does not give the total.
    let size = parts.sizes.iter().rfind(|size| size.experts.is_none())?;
    let active = parts.active.filter(|active| *active <= size.billions);
    Some(SizeInName { total: size.billions, active, quant: taken.quant })
}

/// The version in a preset's id, or 0.
pub(super) fn version_of(model: &Model) -> f64 {
    let parts = Parts::new(&parts::tokens(&model.id), |_| true);
    parts.version.and_then(|version| super::number_in(&version)).unwrap_or(0.0)
}

fn named(name: &str, address: &Address) -> Result<NamedModel, Miss<Model>> {
    let catalog = Catalog::named();
    let taken = quant::take(name, address.is_mlx);
    let words: Vec<&str> = taken.rest.iter().map(String::as_str).collect();
    // A preset's name may lose its punctuation, as in `qwen332b`, but `gemma31b` has a size.
    let name = words.join(" ");
    let is_family_and_size = pattern!(r"^[a-z]+\d+b$").is_match(&name);
    let (model, mut remark) =
        match (by_parts(&words, address.is_formal), catalog::find(&catalog.models, &name)) {
            (Ok(found), squeezed)
                if is_family_and_size || squeezed.is_none_or(|it| it == found.0) =>
            {
                found
            }
            (_, Some(squeezed)) => (squeezed, Some(format!("is taken to be {}", squeezed.name))),
            (found, None) => found?,
        };
    if address.tag.as_ref().is_some_and(|tag| tag.is_latest) {
        let size = format!("is taken to be Ollama’s default tag, with the shape of {}", model.name);
        remark = Some(size);
    }
    if let (Some(quant), true) = (taken.quant, taken.is_nearest) {
        let before = remark.map_or_else(String::new, |remark| remark + ". It ");
        remark = Some(format!("{before}has a width with no preset, so {} is used", quant.name));
    }
    let implied =
        address.tag.as_ref().and_then(|tag| tag.quant).map(|id| by_id(&catalog.quants, id));
    Ok(NamedModel {
        model,
        quant: taken.quant.or(implied),
        is_quant_implied: implied.is_some(),
        remark,
    })
}

fn by_parts(
    words: &[&str],
    is_formal: bool,
) -> Result<(&'static Model, Option<String>), Miss<Model>> {
    let tokens = parts::tokens(&in_full(words));
    let says = |list| tokens.iter().any(|it| matches!(it, Token::Word(word) if is_in(list, word)));
    let mentions = index::mentions(&tokens);
    let neighbour = || Miss::Unknown { neighbour: mentions.first().and_then(Mention::neighbour) };
    if says(RESHAPED) {
        return Err(neighbour());
    }
    let mut miss = None;
    for mention in &mentions {
        // A family that comes later and has no size of its own is the teacher.
        if says("distill distilled") && !mention.is_first && !mention.has_own_size {
            continue;
        }
        let entries = mention.matches(is_formal);
        let Some(models) = entries.iter().map(|entry| entry.model).collect::<Option<Vec<_>>>()
        else {
            return Err(neighbour());
        };
        match newest(&entries) {
            Some((entry, model)) if models.iter().all(|other| is_alike(model, other)) => {
                return Ok((model, remark(mention, entry, model)));
            }
            Some(_) => miss = miss.or(Some(Miss::among(models))),
            None if mention.parts.sizes.is_empty() && !mention.parts.is_tuned => {
                miss = miss.or(Some(Miss::among(mention.relatives())));
            }
            None => {}
        }
    }
    Err(miss.filter(|miss| *miss != Miss::NONE).unwrap_or_else(neighbour))
}

/// The words, with a short first one written out: `L3.3` is Llama 3.3.
fn in_full(words: &[&str]) -> String {
    let name = words.join(" ");
    let written_out = Lexicon::bundled().short.0.iter().find_map(|(short, long)| {
        let rest = name.strip_prefix(short)?;
        (!rest.starts_with(|c: char| c.is_ascii_alphabetic())).then(|| format!("{long}{rest}"))
    });
    written_out.unwrap_or(name)
}

fn newest(entries: &[&'static Entry]) -> Option<(&'static Entry, &'static Model)> {
    let entry = entries.iter().max_by_key(|entry| (!entry.is_kin, &entry.parts.version))?;
    Some((entry, entry.model?))
}

fn is_alike(one: &Model, other: &Model) -> bool {
    let (one, other) = (&one.shape, &other.shape);
    (one.params / other.params - 1.0).abs() < SAME_SIZE && one.caches == other.caches
}

fn remark(mention: &Mention, entry: &Entry, model: &Model) -> Option<String> {
    let name = &model.name;
    if mention.is_guess(entry) && !mention.parts.is_tuned {
        Some(format!("is taken to be {name}"))
    } else if entry.is_kin {
        Some(format!("is a fine-tune or a relative of {name}, whose shape is used"))
    } else if mention.parts.is_tuned || mention.parts.words.len() > entry.parts.words.len() {
        Some(format!("is taken to be a fine-tune of {name}, whose shape is used"))
    } else {
        None
    }
}

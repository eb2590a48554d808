//! `data/names.json`: what a name means, where its parts do not say.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Lexicon {
    /// For a model's id, the other releases and well-known fine-tunes that have its shape.
    pub kin: BTreeMap<String, Vec<String>>,
    /// Models that have no preset, and whose names are near enough to be taken for one.
    pub unlike: Vec<String>,
    /// What a name's first word is short for.
    pub short: BTreeMap<String, String>,
    /// The ids that the pickers lead with.
    pub popular: Vec<String>,
    pub ollama: Vec<Library>,
    pub products: Vec<Product>,
}

/// Models of Ollama's library that share their defaults.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    /// Each name, with the tag that `latest` stands for.
    pub latest: BTreeMap<String, String>,
    /// The quant of a tag that names none.
    pub quant: Option<String>,
    /// For `name:size`, what that tag leaves unsaid: another quant, or a release.
    #[serde(default)]
    pub unsaid: BTreeMap<String, String>,
}

/// A product, a cloud instance or a processor, and what is in it.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Product {
    /// Matches whole words of a name in small letters, whose punctuation has become spaces.
    pub pattern: String,
    /// Ids. The name's memory chooses among several, and none at all means that it has no preset.
    pub devices: Vec<String>,
    pub vram: Option<f64>,
    /// The count of GPUs, by what the pattern's first group may match. A pattern with no group has
    /// one count, under an empty key.
    #[serde(default)]
    pub gpus: BTreeMap<String, f64>,
    /// What is assumed in taking it for the device.
    pub assumes: Option<String>,
}

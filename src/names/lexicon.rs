//! `data/names.json`: what a name means, where its parts do not say.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::catalog::pack::{Pack, Reader, Writer, fields};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lexicon {
    /// For a model's id, the other releases and well-known fine-tunes that have its shape.
    pub kin: Pairs<Vec<String>>,
    /// Models that have no preset, and whose names are near enough to be taken for one.
    pub unlike: Vec<String>,
    /// What a name's first word is short for.
    pub short: Pairs<String>,
    /// The ids that the pickers lead with.
    pub popular: Vec<String>,
    pub ollama: Vec<Library>,
    pub products: Vec<Product>,
}

/// Models of Ollama's library that share their defaults.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    /// Each name, with the tag that `latest` stands for.
    pub latest: Pairs<String>,
    /// The quant of a tag that names none.
    pub quant: Option<String>,
    /// For `name:size`, what that tag leaves unsaid: another quant, or a release.
    #[serde(default)]
    pub unsaid: Pairs<String>,
}

/// A product, a cloud instance or a processor, and what is in it.
#[derive(Deserialize)]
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
    pub gpus: Pairs<f64>,
    /// What is assumed in taking it for the device.
    pub assumes: Option<String>,
}

/// A JSON object, as a list: the browser then needs no map.
#[derive(Default, Deserialize)]
#[serde(from = "BTreeMap<String, V>")]
pub struct Pairs<V>(pub Vec<(String, V)>);

impl<V> Pairs<V> {
    pub fn get(&self, key: &str) -> Option<&V> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }
}

impl<V> From<BTreeMap<String, V>> for Pairs<V> {
    fn from(object: BTreeMap<String, V>) -> Self {
        Self(object.into_iter().collect())
    }
}

impl<V: Pack> Pack for Pairs<V> {
    fn pack(&self, out: &mut Writer) {
        self.0.pack(out);
    }

    fn unpack(from: &mut Reader) -> Self {
        Self(Pack::unpack(from))
    }
}

fields! {
    Lexicon: kin unlike short popular ollama products;
    Library: latest quant unsaid;
    Product: pattern devices vram gpus assumes;
}

//! Products, cloud instances and processors, whose names do not say what is in them.

use std::sync::OnceLock;

use super::index;
use crate::catalog::{Catalog, Device, by_id};
use crate::names::lexicon::Product;
use crate::names::{Lexicon, Pattern, is_in};

pub struct Contents {
    pub product: &'static Product,
    pub devices: Vec<&'static Device>,
    /// Absent for a size of an instance that is not listed, or has only a part of a GPU.
    pub gpus: Option<f64>,
}

/// What is in the first product that `name` matches.
pub fn contents(name: &str) -> Option<Contents> {
    static PATTERNS: OnceLock<Vec<(Pattern, &Product)>> = OnceLock::new();
    let patterns = PATTERNS.get_or_init(|| {
        let compiled = |product: &'static Product| {
            (Pattern::new(format!(r"\b(?:{})\b", product.pattern).leak()), product)
        };
        Lexicon::bundled().products.iter().map(compiled).collect()
    });
    patterns.iter().find_map(|(pattern, product)| {
        let found = pattern.first(name)?;
        let devices: Vec<_> =
            product.devices.iter().map(|id| by_id(&Catalog::named().devices, id)).collect();
        // A card beside a processor is what the model would run on.
        if !devices.is_empty() && index::names_another_card(&pattern.replace(name, " "), &devices) {
            return None;
        }
        let size = found.any_group();
        let is_size = |sizes: &str| size.map_or(sizes.is_empty(), |size| is_in(sizes, size));
        let counted =
            product.gpus.0.iter().find(|(sizes, _)| is_size(sizes)).map(|(_, gpus)| *gpus);
        let gpus = if product.gpus.0.is_empty() { Some(1.0) } else { counted };
        Some(Contents { product, devices, gpus })
    })
}

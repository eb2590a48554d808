//! The files of `data/` that are compiled into the program, as `build.rs` packed them.

use std::sync::{LazyLock, OnceLock};

use crate::catalog::{Catalog, Device, Model, Quant, by_id, pack};
use crate::estimate::{Constants, Overheads};
use crate::evidence::Evidence;
use crate::names::Lexicon;

macro_rules! unpacked {
    ($name:literal) => {{
        let packed = include_bytes!(concat!(env!("OUT_DIR"), "/", $name));
        postcard::from_bytes(packed)
            .unwrap_or_else(|_| unreachable!("the build packed these very types"))
    }};
}

impl Catalog {
    /// The presets, whole. The site fetches these bytes only with the parts that call this.
    pub fn bundled() -> &'static Self {
        static CATALOG: OnceLock<Catalog> = OnceLock::new();
        CATALOG.get_or_init(|| unpacked!("catalog"))
    }

    /// The presets as an estimate needs them. In the browser they have ids, names and figures, but
    /// no aliases, sources, repositories or tags: `complete` gives those. Elsewhere they are whole.
    pub fn figures() -> &'static Self {
        static FIGURES: OnceLock<Catalog> = OnceLock::new();
        if cfg!(target_arch = "wasm32") {
            FIGURES.get_or_init(first_stage)
        } else {
            Self::bundled()
        }
    }
}

fn first_stage() -> Catalog {
    let words = include_str!(concat!(env!("OUT_DIR"), "/catalog-words"));
    let numbers = include_bytes!(concat!(env!("OUT_DIR"), "/catalog-numbers"));
    pack::unpack(words, numbers)
}

macro_rules! completed {
    ($($preset:ident in $list:ident),*) => {$(
        impl $preset {
            /// This preset with all that is known of it, whichever catalogue it came from.
            pub fn complete(&self) -> &'static Self {
                by_id(&Catalog::bundled().$list, &self.id)
            }
        }
    )*};
}

completed!(Model in models, Device in devices, Quant in quants);

impl Lexicon {
    pub(crate) fn bundled() -> &'static Self {
        static LEXICON: OnceLock<Lexicon> = OnceLock::new();
        LEXICON.get_or_init(|| unpacked!("names"))
    }
}

impl Constants {
    /// What `make calibrate` last wrote.
    pub fn bundled() -> &'static Self {
        static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| unpacked!("constants"));
        &CONSTANTS
    }
}

impl Overheads {
    /// What `make calibrate` last wrote.
    pub fn bundled() -> &'static Self {
        static OVERHEADS: LazyLock<Overheads> = LazyLock::new(|| unpacked!("overheads"));
        &OVERHEADS
    }
}

impl Evidence {
    /// The site fetches these bytes only with the parts of the page that call this.
    pub fn bundled() -> &'static Self {
        static EVIDENCE: OnceLock<Evidence> = OnceLock::new();
        EVIDENCE.get_or_init(|| Evidence::new(unpacked!("evidence")))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn without_later_fields(value: Value) -> Value {
        let later = ["aliases", "keywords", "hub", "ollama", "source", "bytes", "repository"];
        match value {
            Value::Array(items) => items.into_iter().map(without_later_fields).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .filter(|(name, _)| !later.contains(&name.as_str()))
                .map(|(name, value)| (name, without_later_fields(value)))
                .collect(),
            other => other,
        }
    }

    #[test]
    fn the_first_stage_has_every_figure_to_the_last_digit() {
        let [first, whole] = [&first_stage(), Catalog::bundled()].map(|catalog| json!(catalog));
        assert!(without_later_fields(first) == without_later_fields(whole));
    }
}

//! The files of `data/` that are compiled into the program, as `build.rs` packed them.

use std::sync::{LazyLock, OnceLock};

use crate::catalog::pack::{Pack, Reader};
use crate::catalog::{Catalog, Device, Model, Quant, Quote, by_id, stages};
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

macro_rules! stage {
    ($name:literal) => {
        (
            include_str!(concat!(env!("OUT_DIR"), "/", $name, ".words")),
            &include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".numbers"))[..],
        )
    };
}

/// The site fetches each stage only with the parts of the page that ask for it. Elsewhere there is
/// nothing to save, and every stage is the whole catalogue.
const IS_STAGED: bool = cfg!(target_arch = "wasm32");

impl Catalog {
    /// The presets, whole.
    pub fn bundled() -> &'static Self {
        static CATALOG: OnceLock<Catalog> = OnceLock::new();
        CATALOG.get_or_init(|| {
            let mut catalog = with_names();
            stages::each_source(&mut catalog, &mut Reader::new(stage!("sources")));
            catalog
        })
    }

    /// The presets as an estimate needs them: ids, names and figures. `complete` gives the rest.
    pub fn figures() -> &'static Self {
        static FIGURES: OnceLock<Catalog> = OnceLock::new();
        if IS_STAGED { FIGURES.get_or_init(only_figures) } else { Self::bundled() }
    }

    /// The presets as the resolver and the pickers need them, which is without their sources.
    pub(crate) fn named() -> &'static Self {
        static NAMED: OnceLock<Catalog> = OnceLock::new();
        if IS_STAGED { NAMED.get_or_init(with_names) } else { Self::bundled() }
    }
}

fn only_figures() -> Catalog {
    stages::figures(stage!("figures"))
}

fn with_names() -> Catalog {
    let mut catalog = only_figures();
    stages::each_name(&mut catalog, &mut Reader::new(stage!("names")));
    catalog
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
        LEXICON.get_or_init(|| Self::unpack(&mut Reader::new(stage!("lexicon"))))
    }
}

impl Quote {
    /// The site fetches these bytes only with the parts of the page that show a price.
    pub fn bundled() -> &'static [Self] {
        static QUOTES: OnceLock<Vec<Quote>> = OnceLock::new();
        QUOTES.get_or_init(|| unpacked!("prices"))
    }

    /// The same, for one GPU and one hour.
    pub fn rents() -> &'static [Self] {
        static QUOTES: OnceLock<Vec<Quote>> = OnceLock::new();
        QUOTES.get_or_init(|| unpacked!("rents"))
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
    use serde_json::{from_str, json};

    use super::*;

    #[test]
    fn the_stages_together_are_the_data_to_the_last_digit() {
        let mut data = Catalog {
            models: from_str(include_str!("../data/models.json")).unwrap(),
            devices: from_str(include_str!("../data/devices.json")).unwrap(),
            quants: from_str(include_str!("../data/quants.json")).unwrap(),
            workloads: from_str(include_str!("../data/workloads.json")).unwrap(),
        };
        data.add_files(from_str(include_str!("../data/sizes.json")).unwrap()).unwrap();
        data.devices.iter_mut().for_each(|device| device.source.urls.truncate(1));
        assert!(json!(data) == json!(Catalog::bundled()));
    }
}

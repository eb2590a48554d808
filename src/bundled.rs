//! The files of `data/` that are compiled into the program, as `build.rs` packed them.

use std::sync::{LazyLock, OnceLock};

use crate::catalog::Catalog;
use crate::estimate::Constants;
use crate::evidence::Evidence;

macro_rules! unpacked {
    ($name:literal) => {{
        let packed = include_bytes!(concat!(env!("OUT_DIR"), "/", $name));
        postcard::from_bytes(packed)
            .unwrap_or_else(|_| unreachable!("the build packed these very types"))
    }};
}

impl Catalog {
    /// The presets.
    pub fn bundled() -> &'static Self {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(|| unpacked!("catalog"));
        &CATALOG
    }
}

impl Constants {
    /// What `make calibrate` last wrote.
    pub fn bundled() -> &'static Self {
        static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| unpacked!("constants"));
        &CONSTANTS
    }
}

impl Evidence {
    /// The site fetches these bytes only with the parts of the page that call this.
    pub fn bundled() -> &'static Self {
        static EVIDENCE: OnceLock<Evidence> = OnceLock::new();
        EVIDENCE.get_or_init(|| Evidence::new(unpacked!("evidence")))
    }
}

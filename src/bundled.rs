//! The files of `data/` that are compiled into the program, as `build.rs` packed them.

use std::sync::LazyLock;

use crate::catalog::Catalog;
use crate::estimate::Constants;

macro_rules! unpacked {
    ($name:literal) => {
        LazyLock::new(|| {
            let Ok(data) =
                postcard::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))
            else {
                unreachable!("the build packed these very types")
            };
            data
        })
    };
}

impl Catalog {
    /// The presets.
    pub fn bundled() -> &'static Self {
        static CATALOG: LazyLock<Catalog> = unpacked!("catalog");
        &CATALOG
    }
}

impl Constants {
    /// What `make calibrate` last wrote.
    pub fn bundled() -> &'static Self {
        static CONSTANTS: LazyLock<Constants> = unpacked!("constants");
        &CONSTANTS
    }
}

//! Models, devices, quants, runtimes and workloads: typed views of `data/`.

mod bits;
mod design;
mod device;
pub(crate) mod pack;
mod price;
mod published;
mod quant;
mod runtime;
mod search;
mod shape;
pub(crate) mod stages;

use serde::{Deserialize, Serialize};

pub use design::Design;
pub use device::{Class, Device, Link, LinkKind, Tflops};
pub use price::{Quote, QuoteKind};
pub use published::File;
pub use quant::{Format, KV_QUANTS, Kernel, KvQuant, Quant};
pub use runtime::{Allocator, Backend, Engine, Launcher, Runtime, Spec, Spill};
pub use search::{Preset, find, fold, nearest, search};
pub use shape::{Bits, Cache, CacheKind, Experts, Recurrent, Shape, Stored};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Catalog {
    pub models: Vec<Model>,
    pub devices: Vec<Device>,
    pub quants: Vec<Quant>,
    pub workloads: Vec<Workload>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// The id of the quant that it was published in, where that is not 16-bit.
    pub native_quant: Option<String>,
    /// Its maker's repository on the Hugging Face Hub.
    pub hub: Option<String>,
    /// What `ollama run` calls it.
    pub ollama: Option<String>,
    pub shape: Shape,
    /// From `data/sizes.json`.
    #[serde(default)]
    pub files: Vec<File>,
    pub source: Source,
}

/// Lengths that are typical of a kind of work.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Workload {
    pub id: String,
    pub name: String,
    pub query: String,
}

/// Where a preset's figures come from, and how far to trust them.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    #[serde(default)]
    pub urls: Vec<String>,
    /// For a device, that of its bandwidth.
    pub grade: Grade,
    pub compute_grade: Option<Grade>,
    pub caveat: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    TwoSources,
    OneSource,
    Derived,
    Recalled,
    /// Counted from the model's own files.
    Counted,
    Partial,
}

/// A preset is what its id says.
macro_rules! equal_by_id {
    ($($preset:ty),*) => {$(
        impl PartialEq for $preset {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }
    )*};
}

equal_by_id!(Model, Device, Quant);

/// The preset with an id that the code or the data names.
pub(crate) fn by_id<'a, P: Preset>(presets: &'a [P], id: &str) -> &'a P {
    presets.iter().find(|preset| preset.id() == id).expect("a bundled id")
}

impl Source {
    /// Whether the figure that matters most, a device's bandwidth, has no source at all.
    pub fn is_unconfirmed(&self) -> bool {
        self.grade == Grade::Recalled
    }

    /// What a careful reader should know before relying on the figures.
    pub fn doubts(&self) -> Vec<String> {
        let is_device = self.compute_grade.is_some();
        let subject = if is_device { "Bandwidth" } else { "This" };
        let graded = [(subject, Some(self.grade)), ("Compute", self.compute_grade)];
        let doubts = graded.into_iter().filter_map(|(subject, grade)| {
            let weakness = match grade? {
                Grade::OneSource => "has one source",
                Grade::Derived if is_device => "is derived from other figures",
                Grade::Recalled => "is from memory, with no source",
                _ => return None,
            };
            Some(format!("{subject} {weakness}."))
        });
        doubts.chain(self.caveat.clone()).collect()
    }
}

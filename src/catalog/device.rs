//! A graphics card, a chip with unified memory, or a CPU with its RAM.

use serde::{Deserialize, Serialize};

use super::{Kernel, Source};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Device {
    pub id: String,
    pub name: String,
    /// Other names that stand for this device in a link.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Names that it shares with other devices, and is found by in a search.
    #[serde(default)]
    pub keywords: Vec<String>,
    pub vendor: String,
    pub architecture: String,
    pub class: Class,
    /// The sizes that it is sold in, smallest first.
    pub memory_gb: Vec<f64>,
    /// What a program can allocate, in GiB, where owners report less than the one size that is sold.
    pub usable_gib: Option<f64>,
    pub bandwidth_gbs: f64,
    #[serde(default)]
    pub tflops: Tflops,
    /// The id of the relative to borrow from, where its own compute is unknown.
    pub compute_like: Option<String>,
    pub link: Option<Link>,
    pub watts: Option<f64>,
    pub launch_usd: Option<f64>,
    pub source: Source,
}

/// How a device is built and powered, which decides how it behaves more than its maker does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Desktop,
    Laptop,
    /// A professional card with GDDR memory and a tight power limit.
    Workstation,
    /// A data-centre card with high-bandwidth memory.
    Hbm,
    /// A GPU that shares the system's memory.
    Integrated,
    /// Two such GPUs joined into one, as in Apple's Ultra chips.
    TwoDie,
    Phone,
    Cpu,
}

/// Dense rates by number format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Tflops {
    pub fp32: Option<f64>,
    pub fp16: Option<f64>,
    pub fp8: Option<f64>,
    pub int8: Option<f64>,
    pub fp4: Option<f64>,
}

/// What joins a device to others, at the rate that it is sold with.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub kind: LinkKind,
    pub gbs: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    Pcie,
    /// NVLink or Infinity Fabric.
    Fabric,
    Network,
}

impl Device {
    /// The name without the brand that everybody leaves out.
    pub fn short_name(&self) -> &str {
        let brands = ["GeForce ", "Apple ", "Radeon Instinct "];
        brands.iter().find_map(|brand| self.name.strip_prefix(brand)).unwrap_or(&self.name)
    }

    pub fn largest_memory_gb(&self) -> f64 {
        self.memory_gb.iter().copied().fold(0.0, f64::max)
    }
}

impl Class {
    /// Whether it has memory of its own, with system RAM as a second pool.
    pub fn is_card(self) -> bool {
        matches!(self, Self::Desktop | Self::Laptop | Self::Workstation | Self::Hbm)
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::Desktop => "desktop",
            Self::Laptop => "laptop",
            Self::Workstation => "workstation",
            Self::Hbm => "hbm",
            Self::Integrated => "integrated",
            Self::TwoDie => "two-die",
            Self::Phone => "phone",
            Self::Cpu => "cpu",
        }
    }
}

impl Tflops {
    /// The rate in the fastest format.
    pub fn peak(&self) -> Option<f64> {
        [self.fp32, self.fp16, self.fp8, self.int8, self.fp4].into_iter().flatten().reduce(f64::max)
    }

    /// Whether this is a floating-point format that the device has no units for.
    pub fn lacks(&self, kernel: Kernel) -> bool {
        matches!((kernel, self.fp8, self.fp4), (Kernel::Fp8, None, _) | (Kernel::Fp4, _, None))
    }

    pub fn scaled(self, factor: f64) -> Self {
        let scale = |rate: Option<f64>| rate.map(|rate| rate * factor);
        Self {
            fp32: scale(self.fp32),
            fp16: scale(self.fp16),
            fp8: scale(self.fp8),
            int8: scale(self.int8),
            fp4: scale(self.fp4),
        }
    }
}

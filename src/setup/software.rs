//! The runtime and its options.

use super::Model;
use crate::catalog::Runtime;
use crate::scenario::{Key, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Software {
    pub runtime: Runtime,
    pub flash_attention: bool,
    pub chunk: Option<f64>,
    /// A build from before CUDA graphs and fused kernels became the default.
    pub is_old: bool,
    pub gpu_layers: Option<f64>,
    pub cpu_moe: f64,
    pub efficiency: Option<f64>,
    pub compute_efficiency: Option<f64>,
    pub scaling: Option<f64>,
    pub draft: f64,
    pub accept: f64,
    /// What the user's own run says each estimate should be multiplied by.
    pub tune_decode: Option<f64>,
    pub tune_prefill: Option<f64>,
}

const FIRST_MODERN_YEAR: f64 = 2025.0;
/// About the middle of the published runs. It is labelled as an assumption where it is used.
const USUAL_ACCEPTANCE: f64 = 0.75;

impl Software {
    /// Whether an offload key is in use, whatever the runtime and the machine make of it.
    pub fn sets_offload(&self) -> bool {
        self.cpu_moe > 0.0 || self.gpu_layers.is_some()
    }

    /// The same, not counting an `ngl` that covers the whole model.
    pub fn sends_any_to_ram(&self, model: &Model) -> bool {
        self.cpu_moe > 0.0 || self.gpu_layers.is_some_and(|layers| layers <= model.shape.layers)
    }

    pub fn new(settings: &Settings) -> Self {
        let chosen = settings.choice(Key::Runtime);
        let runtime = Runtime::ALL.into_iter().find(|runtime| chosen == Some(runtime.id()));
        Self {
            runtime: runtime.unwrap_or(Runtime::LlamaCpp),
            flash_attention: settings.choice(Key::FlashAttention) != Some("0"),
            chunk: settings.number(Key::Chunk),
            is_old: settings.number(Key::Build).is_some_and(|year| year < FIRST_MODERN_YEAR),
            gpu_layers: settings.number(Key::GpuLayers),
            cpu_moe: settings.number(Key::CpuMoe).unwrap_or(0.0),
            efficiency: settings.share(Key::Efficiency),
            compute_efficiency: settings.share(Key::ComputeEfficiency),
            scaling: settings.share(Key::Scaling),
            draft: settings.number(Key::Draft).unwrap_or(0.0),
            accept: settings.share(Key::Accept).unwrap_or(USUAL_ACCEPTANCE),
            tune_decode: settings.share(Key::TuneDecode),
            tune_prefill: settings.share(Key::TunePrefill),
        }
    }
}

//! The runtime and its options.

use super::Model;
use crate::catalog::{Engine, Format, Launcher, Runtime, Spec};
use crate::scenario::{Key, Settings, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "the options are independent")]
pub struct Software {
    pub runtime: Runtime,
    /// Whether an MLX file, on a Mac, takes the runtime to another engine.
    pub has_mlx_file: bool,
    pub flash_attention: bool,
    /// The tokens that are set aside for each chat, where they are given.
    pub ctx: Option<f64>,
    pub chunk: Option<f64>,
    /// A build from before CUDA graphs and fused kernels became the default.
    pub is_old: bool,
    /// The year of the build, where it is given.
    pub build: Option<f64>,
    pub gpu_layers: Option<f64>,
    pub cpu_moe: f64,
    /// Whether the runtime chose those two itself, because the model did not fit.
    pub is_spilled: bool,
    pub efficiency: Option<f64>,
    pub compute_efficiency: Option<f64>,
    pub scaling: Option<f64>,
    pub draft: f64,
    /// The mean share of the guesses that are accepted.
    pub accept: f64,
    /// What the user's own run says each estimate should be multiplied by.
    pub tune_decode: Option<f64>,
    pub tune_prefill: Option<f64>,
}

const FIRST_MODERN_YEAR: f64 = 2025.0;
/// The chance that a guess is right if those before it were. Published runs accept about 80% of
/// two guesses and 74% of three. It is labelled as an assumption where it is used.
const RIGHT_GUESS: f64 = 0.85;
/// For a draft model that is given without a number of guesses.
const USUAL_GUESSES: f64 = 3.0;

impl Software {
    /// The runtime's entry, for this kind of file.
    pub fn spec(&self) -> &'static Spec {
        let usual = self.runtime.spec();
        if self.has_mlx_file { usual.on_mlx_files.unwrap_or(usual) } else { usual }
    }

    pub fn engine(&self) -> Engine {
        self.spec().engine
    }

    pub(crate) fn is_before(&self, year: f64) -> bool {
        self.build.is_some_and(|build| build < year)
    }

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
        let runtime = runtime.unwrap_or(Runtime::LlamaCpp);
        let takes_ctx =
            runtime.spec().launcher != Launcher::MlxServer && runtime.engine() != Engine::Simple;
        let usual_guesses = if settings.has(Key::DraftModel) { USUAL_GUESSES } else { 0.0 };
        let draft = settings.number(Key::Draft).unwrap_or(usual_guesses);
        Self {
            runtime,
            has_mlx_file: runtime.spec().on_mlx_files.is_some() && has_mlx_file(settings),
            ctx: if takes_ctx { settings.number(Key::Ctx) } else { None },
            is_spilled: false,
            flash_attention: settings.choice(Key::FlashAttention) != Some("0"),
            chunk: settings.number(Key::Chunk),
            is_old: settings.number(Key::Build).is_some_and(|year| year < FIRST_MODERN_YEAR),
            build: settings.number(Key::Build),
            gpu_layers: settings.number(Key::GpuLayers),
            cpu_moe: settings.number(Key::CpuMoe).unwrap_or(0.0),
            efficiency: settings.share(Key::Efficiency),
            compute_efficiency: settings.share(Key::ComputeEfficiency),
            scaling: settings.share(Key::Scaling),
            draft,
            accept: settings.share(Key::Accept).unwrap_or_else(|| usual_acceptance(draft)),
            tune_decode: settings.share(Key::TuneDecode),
            tune_prefill: settings.share(Key::TunePrefill),
        }
    }
}

fn has_mlx_file(settings: &Settings) -> bool {
    let is_mlx = match (settings.get(Key::Quant), settings.get(Key::Shape)) {
        (Some(Value::Quant(quant)), _) => quant.format == Format::Mlx,
        (_, Some(Value::Shape(own))) => {
            own.stored.as_ref().is_some_and(|file| file.quant.starts_with("mlx"))
        }
        _ => false,
    };
    is_mlx
        && match settings.get(Key::Device) {
            Some(Value::Devices(devices)) => devices.iter().all(|device| device.vendor == "Apple"),
            _ => settings.has(Key::Bandwidth),
        }
}

/// A guess counts only if all before it were right, so the mean is that of a geometric series.
fn usual_acceptance(guesses: f64) -> f64 {
    let guesses = guesses.max(1.0);
    RIGHT_GUESS * (1.0 - RIGHT_GUESS.powf(guesses)) / (1.0 - RIGHT_GUESS) / guesses
}

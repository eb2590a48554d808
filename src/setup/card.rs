//! One kind of device: a preset with the typed values laid over it, a custom one, or system RAM.

use crate::catalog::{self, Backend, Catalog, Class, Device, Engine, Spec, Tflops};
use crate::print;
use crate::scenario::{Key, Settings};
use crate::units::{Bandwidth, Bytes, GB, GIB};

/// Some identical devices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    pub preset: Option<&'static Device>,
    pub count: f64,
    pub class: Class,
    pub backend: Backend,
    pub bandwidth: Bandwidth,
    pub memory: Option<Bytes>,
    /// Always has an FP16 rate, which may be a guess.
    pub tflops: Tflops,
    pub compute: Basis,
    /// Whether it stands for the machine's RAM, and so has no device memory.
    pub is_system_ram: bool,
}

/// Where a card's compute comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Listed,
    /// From a relative, for a preset that has no figure.
    Borrowed,
    /// Guessed from the bandwidth. Good enough for writing, but not for a reading speed.
    Unknown,
}

// These assumptions are labelled wherever they decide an answer.
const DESKTOP_RAM_GB: f64 = 64.0;
/// Two channels of DDR5-5600.
const DESKTOP_RAM_GBS: f64 = 89.6;
/// Operations for each byte of bandwidth. Cores and memory channels tend to grow together.
const CPU_OPS_A_BYTE: f64 = 16.0;
const GPU_OPS_A_BYTE: f64 = 120.0;

impl Card {
    pub(super) fn preset(device: &'static Device, settings: &Settings, engine: Engine) -> Self {
        // With no layer on its GPU, a chip is its CPU. A card still helps with prompts.
        let is_gpu_idle = engine == Engine::Gguf
            && !device.class.is_card()
            && settings.number(Key::GpuLayers) == Some(0.0);
        let backend = if is_gpu_idle { Some(Backend::Cpu) } else { chosen_backend(settings) };
        let backend = backend.filter(|backend| backend.runs_on(device));
        let backend = backend.unwrap_or_else(|| Backend::usual_for(device));
        let on_its_cpu = backend == Backend::Cpu
            && Backend::usual_for(device) != Backend::Cpu
            && !device.class.is_card();
        let relative =
            device.compute_like.as_ref().map(|id| catalog::by_id(&Catalog::figures().devices, id));
        let (tflops, compute) = match (device.tflops, relative) {
            (own @ Tflops { fp16: Some(_), .. }, _) if !on_its_cpu => (own, Basis::Listed),
            (own @ Tflops { fp32: Some(_), .. }, _) if !on_its_cpu => {
                (Tflops { fp16: own.fp32, ..own }, Basis::Borrowed)
            }
            (_, Some(relative)) if !on_its_cpu => (relative.tflops, Basis::Borrowed),
            _ => {
                let gbs = settings.number(Key::Bandwidth).unwrap_or(device.bandwidth_gbs);
                let guess =
                    if on_its_cpu { cpu_of_a_chip(gbs) } else { guessed_tflops(gbs, Backend::Cpu) };
                (guess, Basis::Borrowed)
            }
        };
        let card = Self {
            preset: Some(device),
            count: 1.0,
            class: device.class,
            backend,
            bandwidth: Bandwidth(device.bandwidth_gbs * GB),
            memory: Some(Bytes(device.largest_memory_gb() * GIB)),
            tflops,
            compute,
            is_system_ram: false,
        };
        card.overridden(settings)
    }

    pub(super) fn custom(settings: &Settings, engine: Engine) -> Self {
        let usual = if engine == Engine::Mlx { Backend::Metal } else { Backend::Cuda };
        let backend = chosen_backend(settings).unwrap_or(usual);
        let class = match backend {
            Backend::Metal => Class::Integrated,
            Backend::Cpu => Class::Cpu,
            _ => Class::Desktop,
        };
        let gbs = settings.number(Key::Bandwidth).unwrap_or(DESKTOP_RAM_GBS);
        Self::unlisted(gbs, class, backend).overridden(settings)
    }

    pub(super) fn system_ram(settings: &Settings) -> Self {
        let gbs = settings.number(Key::RamBandwidth).unwrap_or(DESKTOP_RAM_GBS);
        Self {
            memory: Some(Bytes(settings.number(Key::Ram).unwrap_or(DESKTOP_RAM_GB) * GIB)),
            compute: Basis::Borrowed,
            is_system_ram: true,
            ..Self::unlisted(gbs, Class::Cpu, Backend::Cpu)
        }
    }

    /// The CPU of a chip with unified memory, which works on whatever its GPU is not given.
    pub(super) fn own_cpu(self) -> Self {
        Self {
            preset: None,
            class: Class::Cpu,
            backend: Backend::Cpu,
            tflops: cpu_of_a_chip(self.bandwidth.0 / GB),
            compute: Basis::Borrowed,
            is_system_ram: true,
            count: 1.0,
            ..self
        }
    }

    fn unlisted(gbs: f64, class: Class, backend: Backend) -> Self {
        Self {
            preset: None,
            count: 1.0,
            class,
            backend,
            bandwidth: Bandwidth(gbs * GB),
            memory: None,
            tflops: guessed_tflops(gbs, backend),
            compute: Basis::Unknown,
            is_system_ram: false,
        }
    }

    fn overridden(mut self, settings: &Settings) -> Self {
        self.bandwidth =
            settings.number(Key::Bandwidth).map_or(self.bandwidth, |gbs| Bandwidth(gbs * GB));
        self.memory = settings.number(Key::Vram).map(|gb| Bytes(gb * GIB)).or(self.memory);
        if let Some(typed) = settings.number(Key::Tflops) {
            self.tflops = Tflops { fp16: Some(typed), ..self.tflops.scaled(typed / self.fp16()) };
            self.compute = Basis::Listed;
        }
        self
    }

    /// Whether it is a GPU that shares its memory with the CPU.
    pub(crate) fn is_unified(&self) -> bool {
        matches!(self.class, Class::Integrated | Class::TwoDie) && self.backend != Backend::Cpu
    }

    /// Whether macOS decides how much of the memory the GPU may have.
    pub(crate) fn is_mac(&self) -> bool {
        self.is_unified() && self.backend == Backend::Metal
    }

    /// The memory that one such device reports to a runtime.
    pub(crate) fn reported(&self) -> Option<Bytes> {
        let memory = self.memory?;
        if self.is_mac() {
            return Some(memory * metal_share(memory));
        }
        let as_sold = self
            .preset
            .filter(|device| !self.is_system_ram && device.memory_gb == [memory.0 / GIB]);
        Some(as_sold.and_then(|device| device.usable_gib).map_or(memory, |gib| Bytes(gib * GIB)))
    }

    /// The GiB by which this runtime picks its defaults.
    pub(super) fn tier_gib(&self, spec: &Spec) -> f64 {
        let id = self.preset.map_or("", |device| &device.id);
        if spec.least_tier_on.iter().any(|start| id.starts_with(start)) {
            return 0.0;
        }
        self.reported().unwrap_or_default().0 / GIB
    }

    /// The chats that a server is ready to run on it by default.
    pub(crate) fn most_sequences(&self, spec: &Spec) -> f64 {
        spec.sequences(self.tier_gib(spec)).unwrap_or(1.0)
    }

    pub fn fp16(&self) -> f64 {
        self.tflops.fp16.unwrap_or_default()
    }

    pub fn listed_tflops(&self) -> Option<f64> {
        if self.compute == Basis::Listed { self.tflops.fp16 } else { None }
    }

    pub fn title(&self) -> String {
        let count = if self.count > 1.0 { format!("{} × ", self.count) } else { String::new() };
        let gbs = print::count(self.bandwidth.0 / GB);
        if self.is_system_ram {
            return format!("{count}{gbs} GB/s system RAM");
        }
        let Some(device) = self.preset else { return format!("{count}{gbs} GB/s device") };
        let gb = self.memory.map_or(0.0, |memory| memory.0 / GIB);
        let size = if device.memory_gb == [gb] {
            String::new()
        } else {
            format!(" {} GB", print::count(gb))
        };
        let is_own_speed = self.bandwidth == Bandwidth(device.bandwidth_gbs * GB);
        let speed = if is_own_speed { String::new() } else { format!(" at {gbs} GB/s") };
        format!("{count}{}{size}{speed}", device.short_name())
    }
}

fn chosen_backend(settings: &Settings) -> Option<Backend> {
    let chosen = settings.choice(Key::Backend)?;
    Backend::ALL.into_iter().find(|backend| backend.id() == chosen)
}

fn guessed_tflops(gbs: f64, backend: Backend) -> Tflops {
    let (ops_a_byte, scalar_share) = match backend {
        Backend::Cpu => (CPU_OPS_A_BYTE, 1.0),
        Backend::Metal => (GPU_OPS_A_BYTE / 4.0, 1.0),
        _ => (GPU_OPS_A_BYTE, 0.5),
    };
    let fp16 = gbs * ops_a_byte / 1e3;
    Tflops { fp16: Some(fp16), fp32: Some(fp16 * scalar_share), ..Tflops::default() }
}

/// A chip's wide bus is there for its GPU, and says nothing of its CPU.
fn cpu_of_a_chip(gbs: f64) -> Tflops {
    guessed_tflops(gbs.min(DESKTOP_RAM_GBS), Backend::Cpu)
}

/// The share of its memory that macOS 26 lends the GPU, from readings at each of these sizes.
fn metal_share(memory: Bytes) -> f64 {
    match memory.0 / GIB {
        512.0.. => 0.906,
        128.0.. => 0.84,
        64.0.. => 0.81,
        32.0.. => 0.78,
        _ => 0.74,
    }
}

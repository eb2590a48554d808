//! The devices that a model runs on, what joins them, and the RAM beside them.

use crate::catalog::{self, Backend, Catalog, Class, Device, Engine, Link, LinkKind, Tflops};
use crate::print;
use crate::scenario::{Key, Problem, Settings, Value};
use crate::units::{Bandwidth, Bytes, GB, GIB};

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    /// One entry for each device that the link lists. Never empty.
    pub cards: Vec<Card>,
    pub split: Split,
    /// Separate machines that the devices are spread over.
    pub nodes: f64,
    pub link: Link,
    /// System RAM and its CPU.
    pub ram: Card,
    /// The typed share of each device's memory that may be used.
    pub usable: Option<f64>,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Layer,
    Tensor,
}

const OPENING_EXAMPLE: &str = "rtx-3090";

// The assumptions below are labelled wherever they decide an answer.
const DESKTOP_RAM_GB: f64 = 64.0;
/// Two channels of DDR5-5600.
const DESKTOP_RAM_GBS: f64 = 89.6;
const USUAL_SLOT: Link = Link { kind: LinkKind::Pcie, gbs: 32.0 };
/// 10 Gbit/s Ethernet.
const USUAL_NETWORK: Link = Link { kind: LinkKind::Network, gbs: 1.25 };
/// No PCIe slot is faster, so a faster link between cards is a bridge.
const FASTEST_SLOT_GBS: f64 = 64.0;
/// Operations for each byte of bandwidth. Cores and memory channels tend to grow together.
const CPU_OPS_A_BYTE: f64 = 16.0;
const GPU_OPS_A_BYTE: f64 = 120.0;

impl Machine {
    pub(super) fn new(settings: &Settings, engine: Engine) -> Result<Self, Problem> {
        let ram = Card::system_ram(settings);
        let mut cards: Vec<Card> = match settings.get(Key::Device) {
            Some(Value::Devices(devices)) => {
                devices.iter().map(|device| Card::preset(device, settings)).collect()
            }
            _ if settings.has(Key::Bandwidth) => vec![Card::custom(settings, engine)],
            _ => vec![Card::preset(
                catalog::by_id(&Catalog::bundled().devices, OPENING_EXAMPLE),
                settings,
            )],
        };
        let listed = cards.len() as f64;
        let count = settings.number(Key::Gpus).unwrap_or(listed);
        if count % listed != 0.0 {
            return Err(Problem::new(
                Key::Gpus,
                format!("must be a multiple of the {listed} devices listed"),
            ));
        }
        for card in &mut cards {
            card.count = count / listed;
        }

        let own_machines =
            cards.iter().filter(|card| !card.class.is_card()).map(|card| card.count).sum::<f64>();
        let nodes = settings.number(Key::Nodes).unwrap_or(1.0).max(own_machines);
        if nodes > count {
            return Err(Problem::new(
                Key::Nodes,
                format!("is more than the {count} devices in use"),
            ));
        }
        if cards[0].class.is_card() && cards[0].backend == Backend::Cpu && engine != Engine::Simple
        {
            cards = vec![Card { preset: cards[0].preset, ..ram }];
        }
        let split = match (settings.choice(Key::Split), engine) {
            (Some("tensor"), _) | (None, Engine::Server | Engine::Simple) => Split::Tensor,
            _ => Split::Layer,
        };
        let link = link(&cards, nodes, settings.number(Key::Link));
        Ok(Self { cards, split, nodes, link, ram, usable: settings.share(Key::Usable) })
    }

    pub fn count(&self) -> f64 {
        self.cards.iter().map(|card| card.count).sum()
    }

    /// The devices that work on each layer at the same time.
    pub fn ways(&self) -> f64 {
        if self.split == Split::Tensor { self.count() } else { 1.0 }
    }

    /// The memory of all its devices, as sold.
    pub fn memory(&self) -> Option<Bytes> {
        self.cards.iter().map(|card| Some(card.memory? * card.count)).sum()
    }

    pub fn rated_watts(&self) -> Option<f64> {
        self.cards.iter().map(|card| Some(card.preset?.watts? * card.count)).sum()
    }

    /// The slot through which the first card reaches system RAM.
    pub fn slot(&self) -> Link {
        let own = self.cards[0].preset.and_then(|device| device.link);
        [Some(self.link), own]
            .into_iter()
            .flatten()
            .find(|link| link.kind == LinkKind::Pcie)
            .unwrap_or(USUAL_SLOT)
    }

    /// "2 × RTX 3090", or "M4 Max (40-core GPU) 64 GB".
    pub fn title(&self) -> String {
        self.cards.iter().map(Card::title).collect::<Vec<_>>().join(" + ")
    }
}

fn link(cards: &[Card], nodes: f64, typed_gbs: Option<f64>) -> Link {
    let over_network = nodes > 1.0 || !cards[0].class.is_card();
    let usual = if over_network { USUAL_NETWORK } else { USUAL_SLOT };
    let own = |card: &Card| {
        let link = card.preset.and_then(|device| device.link);
        link.filter(|link| (link.kind == LinkKind::Network) == over_network).unwrap_or(usual)
    };
    let slowest = cards.iter().map(own).min_by(|a, b| a.gbs.total_cmp(&b.gbs)).unwrap_or(usual);
    match typed_gbs {
        None => slowest,
        Some(gbs) if over_network => Link { kind: LinkKind::Network, gbs },
        Some(gbs) if gbs > FASTEST_SLOT_GBS => Link { kind: LinkKind::Fabric, gbs },
        Some(gbs) => Link { kind: LinkKind::Pcie, gbs },
    }
}

impl Card {
    fn preset(device: &'static Device, settings: &Settings) -> Self {
        let backend = chosen_backend(settings).filter(|backend| backend.runs_on(device));
        let backend = backend.unwrap_or_else(|| Backend::usual_for(device));
        let on_its_cpu =
            backend == Backend::Cpu && device.class != Class::Cpu && !device.class.is_card();
        let relative =
            device.compute_like.as_ref().map(|id| catalog::by_id(&Catalog::bundled().devices, id));
        let (tflops, compute) = match (device.tflops, relative) {
            (own @ Tflops { fp16: Some(_), .. }, _) if !on_its_cpu => (own, Basis::Listed),
            (own @ Tflops { fp32: Some(_), .. }, _) if !on_its_cpu => {
                (Tflops { fp16: own.fp32, ..own }, Basis::Borrowed)
            }
            (_, Some(relative)) if !on_its_cpu => (relative.tflops, Basis::Borrowed),
            _ => (guessed_tflops(device.bandwidth_gbs, Backend::Cpu), Basis::Borrowed),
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

    fn custom(settings: &Settings, engine: Engine) -> Self {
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

    fn system_ram(settings: &Settings) -> Self {
        let gbs = settings.number(Key::RamBandwidth).unwrap_or(DESKTOP_RAM_GBS);
        Self {
            memory: Some(Bytes(settings.number(Key::Ram).unwrap_or(DESKTOP_RAM_GB) * GIB)),
            compute: Basis::Borrowed,
            is_system_ram: true,
            ..Self::unlisted(gbs, Class::Cpu, Backend::Cpu)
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

    pub fn fp16(&self) -> f64 {
        self.tflops.fp16.unwrap_or_default()
    }

    pub fn listed_tflops(&self) -> Option<f64> {
        self.tflops.fp16.filter(|_| self.compute == Basis::Listed)
    }

    pub fn title(&self) -> String {
        let count = if self.count > 1.0 { format!("{} × ", self.count) } else { String::new() };
        let gbs = print::count(self.bandwidth.0 / GB);
        let Some(device) = self.preset.filter(|_| !self.is_system_ram) else {
            return format!(
                "{count}{gbs} GB/s {}",
                if self.is_system_ram { "system RAM" } else { "device" }
            );
        };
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

impl Split {
    pub fn id(self) -> &'static str {
        match self {
            Self::Layer => "layer",
            Self::Tensor => "tensor",
        }
    }
}

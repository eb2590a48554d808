//! What is true of a setup, as far as a constant or a range may depend on it.

use super::constants::Traits;
use super::placement;
use crate::catalog::{Backend, Class, Device, Engine, Link, LinkKind};
use crate::scenario::{Choice, Hardware};
use crate::setup::{Card, Machine, Model, Setup, Software};

/// A network of 40 Gbit/s or more is taken to have RDMA.
const RDMA_FROM_GBS: f64 = 5.0;
/// Chips with a narrower bus than this are made for thin laptops and phones, and seldom hold the
/// clock that their compute is rated at.
const LOW_POWER_UNDER_GBS: f64 = 200.0;

/// The traits that decide which measured runs a setup belongs with.
pub fn family(setup: &Setup) -> Traits {
    let Some((model, machine)) = setup.hardware() else { return Traits::default() };
    let class = class(setup, model, machine);
    let offload = if class == Hardware::PartInRam { "offload" } else { "" };
    of_card(setup, model, machine.main_card()) | Traits::of(&[class.id(), offload])
}

/// The kernels that a setup runs on a backend. Each server has its own, and other runtimes share
/// their engine's.
pub fn pairing(software: &Software, backend: Backend) -> Traits {
    let engine = software.engine();
    let kernels = if engine == Engine::Server { software.runtime.id() } else { engine.id() };
    Traits::of(&[kernels, backend.id()])
}

/// The scope of the range of a server with several chats, whose speed hangs on its scheduler too.
pub fn load(setup: &Setup) -> Option<Traits> {
    let is_shared = setup.work.rate.is_some() || setup.users() > 1.0;
    let age = if is_dated(&setup.software) { "dated" } else { "" };
    (is_shared && setup.software.engine() == Engine::Server).then(|| Traits::of(&["loaded", age]))
}

/// Servers from before 2026 kept the GPUs waiting for much more of the host's work.
fn is_dated(software: &Software) -> bool {
    software.engine() == Engine::Server && software.is_before(2026.0)
}

impl Hardware {
    /// The class of machine that a setup is, if it has one.
    pub fn of(setup: &Setup) -> Option<Self> {
        setup.hardware().map(|(model, machine)| class(setup, model, machine))
    }
}

pub(super) fn class(setup: &Setup, model: &Model, machine: &Machine) -> Hardware {
    let card = machine.main_card();
    let is_board = card.preset.is_some_and(|device| device.architecture.starts_with("cortex"));
    if placement::offloads(model, machine, &setup.software) {
        Hardware::PartInRam
    } else if machine.nodes > 1.0 {
        Hardware::Cluster
    } else if card.class == Class::Hbm && setup.software.engine() == Engine::Server {
        Hardware::DataCentre
    } else if machine.count() > 1.0 {
        Hardware::SeveralCards
    } else if card.class == Class::Phone || is_board {
        Hardware::Mobile
    } else {
        match (card.backend, vendor(card)) {
            (Backend::Cpu, _) => Hardware::Cpu,
            (Backend::Metal, _) => Hardware::Mac,
            _ if !card.class.is_card() => Hardware::Apu,
            (_, "NVIDIA") => Hardware::NvidiaCard,
            (_, "Intel") => Hardware::IntelCard,
            _ => Hardware::AmdCard,
        }
    }
}

pub(super) fn of_card(setup: &Setup, model: &Model, card: &Card) -> Traits {
    let (software, machine) = (&setup.software, setup.machine.as_ref());
    let is_apu = !card.class.is_card() && !matches!(card.backend, Backend::Metal | Backend::Cpu);
    let is_narrow = card.preset.is_some_and(|device| device.bandwidth_gbs < LOW_POWER_UNDER_GBS);
    let word = |word, holds: bool| if holds { word } else { "" };
    Traits::of(&[
        software.engine().id(),
        software.runtime.id(),
        word("old", software.is_old),
        word("dated", is_dated(software)),
        word("offload", card.is_system_ram),
        word("tensor", machine.is_some_and(|machine| machine.ways() > 1.0)),
        word("groups", machine.is_some_and(|machine| machine.layout.groups > 1.0)),
        word("shared", is_apu),
        word("low-power", is_apu && is_narrow && card.backend != Backend::Cuda),
        card.backend.id(),
        word(card.class.id(), card.backend != Backend::Cpu),
        word(vendor(card), card.backend != Backend::Cpu),
        &model.quant.id,
        model.quant.kernel.id(),
    ]) | Traits::of(&generation(card))
        | Traits::of(machine.map_or(&[], |machine| link(machine.link)))
}

/// The preset whose processor does the work: a GPU's says nothing of the CPU beside it.
pub(super) fn processor(card: &Card) -> Option<&'static Device> {
    card.preset.filter(|device| card.backend != Backend::Cpu || device.class == Class::Cpu)
}

fn vendor(card: &Card) -> &'static str {
    match (card.preset, card.backend) {
        (Some(device), _) => &device.vendor,
        (None, Backend::Cuda) => "NVIDIA",
        (None, Backend::Rocm) => "AMD",
        (None, Backend::Sycl) => "Intel",
        (None, _) => "",
    }
}

fn generation(card: &Card) -> [&'static str; 2] {
    match processor(card).map_or("", |device| &device.architecture) {
        // The M3 brought registers that are allocated on demand, which unpacking gains from.
        "apple-m1" | "apple-m2" => ["before-m3", ""],
        // llama.cpp records no CUDA graph on these, and they lack its newer kernels.
        "maxwell" | "pascal" => ["pascal", "before-turing"],
        "volta" => ["volta", "before-turing"],
        "rdna3.5" => ["rdna3.5", "rdna3"],
        name if name.starts_with("cortex") || name.ends_with("-cpu") || name == "oryon" => {
            ["arm", ""]
        }
        name => [name, ""],
    }
}

fn link(link: Link) -> &'static [&'static str] {
    match link.kind {
        LinkKind::Pcie => &["pcie"],
        LinkKind::Fabric => &["fabric"],
        LinkKind::Network if link.gbs >= RDMA_FROM_GBS => &["network", "rdma"],
        LinkKind::Network => &["network"],
    }
}

//! Which device holds which part of the model.

use crate::catalog::{Cache, CacheKind, Engine};
use crate::setup::{Card, Machine, Model, Software, Split};
use crate::units::{Bytes, GIB};

/// The shares of a model that some identical devices hold between them.
#[derive(Clone, Copy)]
pub struct Holding<'a> {
    pub card: &'a Card,
    /// Of the layers, with their caches but without their experts.
    pub layers: f64,
    pub experts: f64,
    pub head: f64,
}

pub struct Placement<'a> {
    pub devices: Vec<Holding<'a>>,
    /// What is offloaded to system RAM, if anything is.
    pub ram: Option<Holding<'a>>,
}

impl<'a> Placement<'a> {
    pub fn new(model: &Model, machine: &'a Machine, software: &Software) -> Self {
        let ram = offloaded(model, machine, software);
        let (layers, experts, head) = ram
            .map_or((1.0, 1.0, 1.0), |ram| (1.0 - ram.layers, 1.0 - ram.experts, 1.0 - ram.head));
        let holding = |card| {
            let share = share(machine, card);
            Holding { card, layers: layers * share, experts: experts * share, head: head * share }
        };
        Self { devices: machine.cards.iter().map(holding).collect(), ram }
    }
}

/// The share of all that is on the devices which falls to those of one kind.
pub(super) fn share(machine: &Machine, card: &Card) -> f64 {
    // llama.cpp deals layers out by memory. A tensor split gives every device the same.
    let weight = |card: &Card| match (machine.split, card.memory) {
        (Split::Layer, Some(memory)) => card.count * memory.0,
        _ => card.count,
    };
    weight(card) / machine.cards.iter().map(weight).sum::<f64>()
}

/// Whether the runtime and the machine have a CPU to leave part of the model to.
pub fn can_offload(machine: &Machine, software: &Software) -> bool {
    software.engine() == Engine::Gguf && (machine.has_system_ram() || machine.is_unified())
}

/// Whether any of the model is left to the CPU.
pub(crate) fn offloads(model: &Model, machine: &Machine, software: &Software) -> bool {
    offloaded(model, machine, software).is_some()
}

fn offloaded<'a>(model: &Model, machine: &'a Machine, software: &Software) -> Option<Holding<'a>> {
    let depth = model.shape.layers;
    let on_gpu = software.gpu_layers.unwrap_or(f64::INFINITY);
    // The output layer counts as one. It goes to the GPU first, and in older builds last.
    let has_head = on_gpu > if software.is_before(2026.0) { depth } else { 0.0 };
    let head = if has_head { 0.0 } else { 1.0 };
    let layers = 1.0 - ((on_gpu - (1.0 - head)) / depth).clamp(0.0, 1.0);
    // `cpumoe` counts from the first layer, whether or not that has experts.
    let experts = model.shape.experts.map_or(0.0, |_| expert_share(model, software.cpu_moe));
    let holding = Holding { card: &machine.ram, layers, experts: experts.max(layers), head };
    (can_offload(machine, software) && holding.experts + head > 0.0).then_some(holding)
}

/// The share of the experts that lies in this many of the first layers.
pub(crate) fn expert_share(model: &Model, layers: f64) -> f64 {
    let dense = model.shape.design.leading_dense_layers;
    ((layers - dense) / (model.shape.layers - dense).max(1.0)).clamp(0.0, 1.0)
}

impl Holding<'_> {
    /// The weights that every token uses, with the output head.
    pub fn dense_bytes(&self, model: &Model) -> Bytes {
        let (shape, bits) = (&model.shape, model.bits);
        Bytes(
            (shape.body() * bits.body * self.layers + shape.embedding * bits.head * self.head)
                / 8.0,
        )
    }

    pub fn expert_bytes(&self, model: &Model) -> Bytes {
        Bytes(model.shape.expert_params() * model.bits.experts / 8.0 * self.experts)
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            layers: self.layers * factor,
            experts: self.experts * factor,
            head: self.head * factor,
            ..self
        }
    }
}

/// llama.cpp reads lookup tables of more than 4 GiB from disk, a few rows at a time.
pub fn left_on_disk(model: &Model, software: &Software) -> Bytes {
    let lookup = (model.shape.lookup - model.unread) * model.bits.embedding / 8.0;
    Bytes(if software.engine() == Engine::Gguf && lookup > 4.0 * GIB { lookup } else { 0.0 })
}

/// The same on this machine. An integrated GPU other than Apple's loads them whole, unless it is
/// given a flag that only llama.cpp's own command line takes.
pub(crate) fn on_disk(model: &Model, machine: &Machine, software: &Software) -> Bytes {
    let is_loaded_whole = loads_tables_whole(machine) && software.spec().is_wrapper;
    if is_loaded_whole { Bytes(0.0) } else { left_on_disk(model, software) }
}

pub(crate) fn loads_tables_whole(machine: &Machine) -> bool {
    machine.cards.iter().any(|card| card.is_unified() && !card.is_mac())
}

/// How many times over a cache is stored when each layer is split `ways`: no KV head can be divided.
pub fn copies(cache: &Cache, ways: f64) -> f64 {
    (ways / cache.heads.max(1.0)).max(1.0)
}

/// Whether llama.cpp treats this model's window as full attention, as it does where every layer
/// has one (Mistral 7B v0.1, Phi-3).
pub fn ignores_window(model: &Model, software: &Software) -> bool {
    let only_a_window =
        matches!(model.shape.caches[..], [Cache { kind: CacheKind::Pairs, window: Some(_), .. }]);
    only_a_window && software.engine() == Engine::Gguf
}

/// The caches as this runtime keeps them.
pub fn caches<'a>(model: &'a Model, software: &Software) -> impl Iterator<Item = Cache> + use<'a> {
    let is_ignored = ignores_window(model, software);
    let kept =
        move |&cache: &Cache| if is_ignored { Cache { window: None, ..cache } } else { cache };
    model.shape.caches.iter().map(kept)
}

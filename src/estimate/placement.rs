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
        // llama.cpp deals layers out by memory. A tensor split gives every device the same.
        let weight = |card: &Card| match (machine.split, card.memory) {
            (Split::Layer, Some(memory)) => card.count * memory.0,
            _ => card.count,
        };
        let total: f64 = machine.cards.iter().map(weight).sum();
        let holding = |card| {
            let share = weight(card) / total;
            Holding { card, layers: layers * share, experts: experts * share, head: head * share }
        };
        Self { devices: machine.cards.iter().map(holding).collect(), ram }
    }
}

/// Whether the runtime and the machine have anywhere to offload to.
pub fn can_offload(machine: &Machine, software: &Software) -> bool {
    software.engine() == Engine::Gguf && machine.has_system_ram()
}

fn offloaded<'a>(model: &Model, machine: &'a Machine, software: &Software) -> Option<Holding<'a>> {
    let depth = model.shape.layers;
    // The output layer counts as one, and goes to the GPU first.
    let on_gpu = software.gpu_layers.unwrap_or(f64::INFINITY);
    let layers = 1.0 - ((on_gpu - 1.0) / depth).clamp(0.0, 1.0);
    let head = if on_gpu == 0.0 { 1.0 } else { 0.0 };
    let experts = model.shape.experts.map_or(0.0, |_| (software.cpu_moe / depth).min(1.0));
    let holding = Holding { card: &machine.ram, layers, experts: experts.max(layers), head };
    (can_offload(machine, software) && holding.experts > 0.0).then_some(holding)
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
    let lookup = model.shape.lookup * model.bits.embedding / 8.0;
    Bytes(if software.engine() == Engine::Gguf && lookup > 4.0 * GIB { lookup } else { 0.0 })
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
    let keeps_window = !ignores_window(model, software);
    model
        .shape
        .caches
        .iter()
        .map(move |cache| Cache { window: cache.window.filter(|_| keeps_window), ..*cache })
}

//! Fills each pool with its share of the weights, the caches and the buffers.

use super::offer::left_to_the_cpu;
use super::{Memory, Overheads, Pool};
use crate::catalog::{Engine, Spec};
use crate::estimate::placement::{self, Holding, Placement};
use crate::setup::{Card, Machine, Model, Setup, Split};
use crate::units::Bytes;

pub(super) struct Planner<'a> {
    pub setup: &'a Setup,
    pub model: &'a Model,
    pub machine: &'a Machine,
    pub spec: &'static Spec,
    pub overheads: &'a Overheads,
    pub placement: Placement<'a>,
}

/// What there must be room for.
#[derive(Clone, Copy)]
pub(super) struct Held {
    /// The length that each chat reaches.
    pub tokens: f64,
    /// The length that the runtime is told to allow.
    pub ctx: f64,
    pub chats: f64,
}

impl<'a> Planner<'a> {
    pub fn new(setup: &'a Setup, overheads: &'a Overheads) -> Option<Self> {
        let (model, machine) = setup.hardware()?;
        let placement = Placement::new(model, machine, &setup.software);
        Some(Self { setup, model, machine, spec: setup.software.spec(), overheads, placement })
    }

    /// The setup's own.
    pub fn held(&self) -> Held {
        let (work, ctx) = (&self.setup.work, self.setup.software.ctx);
        // In a stream of requests the chats are of every age, and a server pages them.
        let is_paged = work.can_queue() && self.spec.engine == Engine::Server;
        let tokens = if is_paged { work.start().midpoint(work.end()) } else { work.end() };
        Held { tokens, ctx: ctx.unwrap_or(work.end()), chats: self.setup.running() }
    }

    pub fn memory(&self, held: Held) -> Memory {
        let chunk = self.setup.chunk_for(held.tokens, held.chats);
        let (kv, state) = self.caches(held, chunk);
        let (tables, unread) = self.tables();
        let (groups, tables) = (self.groups(), tables * self.groups());
        let guests = self.draft_weights() + self.vision_towers();
        // llama.cpp always looks tokens up on the CPU.
        let has_ram = self.spec.engine == Engine::Gguf && self.machine.has_system_ram();
        let pool = |holding: &Holding| Pool {
            card: *holding.card,
            weights: holding.dense_bytes(self.model) * groups
                + holding.expert_bytes(self.model)
                + unread * holding.layers,
            kv: kv * holding.layers,
            state: state * holding.layers,
            buffers: Bytes(0.0),
            offered: self.offered(holding.card, chunk).map(|each| {
                (each - self.uneven(holding.card).min(each / 4.0)) * holding.card.count
            }),
            is_incidental: false,
        };

        let mut pools: Vec<Pool> = Vec::with_capacity(self.placement.devices.len() + 1);
        for holding in &self.placement.devices {
            let (mut pool, share) = (pool(holding), placement::share(self.machine, holding.card));
            pool.weights += (guests + if has_ram { Bytes(0.0) } else { tables }) * share;
            pool.buffers = self.buffers(holding.card, held, chunk, pool.kv);
            pools.push(pool);
        }
        if self.machine.is_mixed()
            && self.machine.split == Split::Layer
            && self.spec.engine == Engine::Gguf
        {
            deal_by_room(&mut pools);
        }

        let nothing = Holding { card: &self.machine.ram, layers: 0.0, experts: 0.0, head: 0.0 };
        let mut ram = pool(&self.placement.ram.unwrap_or(nothing));
        if has_ram {
            ram.weights += tables;
            ram.is_incidental = self.placement.ram.is_none();
            pools.push(ram);
        } else if self.placement.ram.is_some() {
            ram.offered = left_to_the_cpu(&pools[0]);
            pools.push(ram);
        }
        Memory { pools, has_slots: self.spec.slots.is_none_or(|slots| held.chats <= slots) }
    }

    /// The copies of all but the experts.
    fn groups(&self) -> f64 {
        if self.spec.engine == Engine::Server { self.machine.layout.groups } else { 1.0 }
    }

    /// The tables that are loaded, and the weights that a typed active count leaves unread.
    fn tables(&self) -> (Bytes, Bytes) {
        let bytes = |params: f64| Bytes(params * self.model.bits.embedding / 8.0);
        let on_disk = placement::on_disk(self.model, self.machine, &self.setup.software);
        (bytes(self.model.shape.tables() - self.model.unread) - on_disk, bytes(self.model.unread))
    }

    /// A draft model whole, or a built-in head, each of whose layers is like the model's own.
    fn draft_weights(&self) -> Bytes {
        if let Some(draft) = &self.setup.draft_model {
            return draft.weights();
        }
        self.layer_bytes() * self.draft_layers()
    }

    /// The layers of the built-in head, if it is in use. One is taken where the model is unknown.
    pub fn draft_layers(&self) -> f64 {
        let is_used = self.setup.software.draft > 0.0
            && self.setup.draft_model.is_none()
            && self.spec.engine != Engine::Simple
            && self.setup.has_draft_head();
        if is_used { self.model.shape.design.mtp_layers.max(1.0) } else { 0.0 }
    }

    /// The mean layer, with its experts.
    pub fn layer_bytes(&self) -> Bytes {
        let layers =
            Holding { card: self.machine.main_card(), layers: 1.0, experts: 1.0, head: 0.0 };
        (layers.dense_bytes(self.model) + layers.expert_bytes(self.model))
            / self.model.shape.blocks()
    }

    /// What each card cannot use when layers of very unequal size must be dealt out whole.
    fn uneven(&self, card: &Card) -> Bytes {
        let has_bare_layers =
            self.placement.ram.is_some_and(|ram| ram.experts > ram.layers && ram.experts < 1.0);
        if !has_bare_layers || card.is_system_ram || self.machine.count() == self.machine.ways() {
            return Bytes(0.0);
        }
        self.layer_bytes() / 2.0
    }

    /// A tower is loaded in 16 bits whether or not an image comes, on each GPU that shares a layer.
    fn vision_towers(&self) -> Bytes {
        let towers = if self.spec.loads_vision { self.machine.ways() } else { 0.0 };
        Bytes(2.0 * self.model.shape.design.vision_params * towers)
    }
}

/// llama.cpp deals layers out by the room that each card has left, so mixed cards fill together.
fn deal_by_room(pools: &mut [Pool]) {
    let room = |pool: &Pool| (pool.offered.unwrap_or_default() - pool.buffers).max(Bytes(1.0));
    let total = |part: &dyn Fn(&Pool) -> Bytes| pools.iter().map(part).sum::<Bytes>();
    let (weights, kv) = (total(&|pool| pool.weights), total(&|pool| pool.kv));
    let (state, all_room) = (total(&|pool| pool.state), total(&room));
    for pool in pools {
        let share = room(pool) / all_room;
        (pool.weights, pool.kv, pool.state) = (weights * share, kv * share, state * share);
    }
}

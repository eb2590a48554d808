//! What a runtime settles by itself: the chunk, the context, and how many chats run at once.

use super::{Machine, Model, Setup};
use crate::catalog::{Allocator, Backend, Engine};
use crate::units::{Bytes, GIB};

/// The chunks that Ollama grows to: from what context, the share of memory that the model may
/// take, and what the chunk then needs.
const GROWN_CHUNKS: [(f64, f64, f64, Bytes); 2] =
    [(2048.0, 32_768.0, 0.6, Bytes(2.0 * GIB)), (1024.0, 4096.0, 0.75, Bytes(0.75 * GIB))];
/// Ollama plans to fill no more than this share of a card.
const PLANNED_SHARE: f64 = 0.8;
/// For a runtime that has no number of chats of its own.
const USUAL_SLOTS: f64 = 256.0;

impl Setup {
    /// Tokens of a prompt that are read in one pass.
    pub fn chunk(&self) -> f64 {
        self.chunk_for(self.work.end(), self.running())
    }

    /// The chats that one replica must have room for. The rest of its users queue, and a stream of
    /// requests makes do with room for one.
    pub fn running(&self) -> f64 {
        if self.is_serial() || self.work.can_queue() { 1.0 } else { self.users() }
    }

    /// The chats of the batch that fall to the busiest replica.
    pub fn users(&self) -> f64 {
        (self.work.batch / self.replicas()).ceil()
    }

    pub fn replicas(&self) -> f64 {
        self.machine.as_ref().map_or(1.0, |machine| machine.layout.replicas)
    }

    /// The most chats that one replica takes in from a stream of requests, memory aside.
    pub(crate) fn most_running(&self) -> f64 {
        if self.is_serial() {
            return 1.0;
        }
        // A given speed holds at the given batch alone.
        if self.given.decode.is_some() {
            return self.users();
        }
        let Some(machine) = &self.machine else { return self.users() };
        let spec = self.software.spec();
        let asked = if self.work.is_capped || self.work.batch > 1.0 || self.work.requests.is_some()
        {
            self.users()
        } else {
            let of_server = spec.sequences(machine.main_card().tier_gib(spec));
            spec.default_chats.or(of_server).unwrap_or(USUAL_SLOTS)
        };
        let chunk = if spec.chunk_caps_batch { self.software.chunk } else { None };
        [spec.slots, chunk].into_iter().flatten().fold(asked, f64::min)
    }

    /// Whether the runtime takes one chat at a time here, whatever it is told.
    pub fn is_serial(&self) -> bool {
        let Some((model, _)) = self.hardware() else { return false };
        let cannot_batch = model.has_quantised_cache() || self.software.draft > 0.0;
        (self.software.engine() == Engine::Mlx && cannot_batch)
            || self.software.spec().serial_families.contains(&&*model.shape.design.family)
    }

    /// Whether each kind of layer gets a fixed share of the cache, as SGLang's prefix cache needs.
    /// Work that keeps nothing cached can do without.
    pub(crate) fn has_fixed_pools(&self) -> bool {
        self.software.spec().allocator == Allocator::Pooled && self.work.cached > 0.0
    }

    /// The context that the runtime sets aside for a chat if it is given none, whatever the work.
    pub fn default_context(&self) -> Option<f64> {
        let memory = self.machine.as_ref()?.reported()?;
        let context = self.software.spec().context(memory.0 / GIB)?;
        Some(context.min(self.own_limit().unwrap_or(context)))
    }

    /// Whether the runtime, left to itself, would use only one of several cards.
    pub(crate) fn would_use_one_card(&self) -> bool {
        let Some((model, machine)) = self.hardware() else { return false };
        let context = self.software.ctx.unwrap_or(self.work.last_turn().end());
        let planned = planned(model, context, self.running());
        let mut memories = machine.cards.iter().filter_map(super::Card::reported);
        self.software.spec().prefers_one_card
            && machine.count() > machine.nodes
            && memories.any(|memory| planned <= memory * PLANNED_SHARE)
    }

    /// The chunk if this many chats each reached this many tokens.
    pub(crate) fn chunk_for(&self, tokens: f64, chats: f64) -> f64 {
        if let Some(typed) = self.software.chunk {
            return typed;
        }
        let spec = self.software.spec();
        let Some((model, machine)) = self.hardware() else { return spec.chunk(0.0) };
        let usual = spec.chunk(machine.main_card().tier_gib(spec));
        if spec.grows_chunk {
            return self.grown_chunk(model, machine, tokens, chats).unwrap_or(usual);
        }
        if spec.chunk_caps_batch { usual.max(chats) } else { usual }
    }

    fn grown_chunk(
        &self,
        model: &Model,
        machine: &Machine,
        tokens: f64,
        chats: f64,
    ) -> Option<f64> {
        if !self.software.flash_attention && machine.main_card().backend == Backend::Cuda {
            return None;
        }
        let (context, memory) =
            (self.software.ctx.or(self.default_context())?, machine.reported()?);
        let planned = planned(model, context.max(tokens), chats);
        let grown = GROWN_CHUNKS.into_iter().find(|&(_, from, share, buffers)| {
            context * chats > from
                && planned <= memory * share
                && planned + buffers <= memory * PLANNED_SHARE
        });
        grown.map(|(chunk, ..)| chunk)
    }
}

/// Ollama's own rough estimate: the file, and a 16-bit cache in which no layer has a window.
fn planned(model: &Model, context: f64, chats: f64) -> Bytes {
    let values: f64 =
        model.shape.caches.iter().map(|cache| cache.row_values() * cache.layers).sum();
    model.weights() + Bytes(2.0 * values * context * chats)
}

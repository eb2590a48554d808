//! The KV cache and the recurrent state, as each runtime allocates them.

use super::Memory;
use super::planner::{Held, Planner};
use crate::catalog::{Allocator, Cache, CacheKind, Engine};
use crate::estimate::placement;
use crate::setup::Model;
use crate::units::Bytes;

/// llama.cpp rounds its caches up to this many rows.
const CACHE_ROUNDING: f64 = 256.0;
/// With its prefix cache on, SGLang gives window layers this share of the full layers' rows,
const WINDOW_POOL: f64 = 0.8;
/// and recurrent state this share of all that the weights leave,
const STATE_POOL: f64 = 0.47;
/// in which each running chat keeps this many states.
const STATES_A_CHAT: f64 = 3.0;
/// Architectures whose state llama.cpp does not copy for each guess.
const NO_ROLLBACK: [&str; 2] = ["qwen3next", "granitemoehybrid"];

impl Planner<'_> {
    /// The cache and the state of all the chats, on all the devices.
    pub fn caches(&self, held: Held, chunk: f64) -> (Bytes, Bytes) {
        let Held { tokens, ctx, chats } = held;
        let state = self.state() * chats;
        match self.spec.allocator {
            Allocator::Exact => (self.model.kv(tokens) * chats, state),
            Allocator::Growing => (self.kv(tokens, 0.0) * chats, state),
            Allocator::Slots => (self.kv(ctx, chunk) * chats, state),
            Allocator::Pooled if self.setup.has_fixed_pools() && state.0 > 0.0 => {
                let both = (self.paged(held, 0.0) / (1.0 - STATE_POOL)).max(state / STATE_POOL);
                (both * (1.0 - STATE_POOL), both * STATE_POOL)
            }
            // vLLM reads one chunk while it schedules the next.
            Allocator::Profiled => (self.paged(held, 2.0 * chunk), state),
            Allocator::Pooled | Allocator::MostOfFree => (self.paged(held, 0.0), state),
        }
    }

    /// The tokens that a server's cache holds, as whole chats of the length that it allows.
    pub fn kv_capacity(&self, memory: &Memory) -> Option<f64> {
        let length = self.held().ctx.max(1.0);
        let a_chat = match self.spec.allocator {
            Allocator::Profiled => self.kv(length, self.setup.chunk()) + self.state(),
            Allocator::Pooled if self.setup.has_fixed_pools() && self.state().0 > 0.0 => {
                self.kv(length, 0.0) / (1.0 - STATE_POOL)
            }
            _ => self.kv(length, 0.0) + self.state(),
        };
        let mut chats = f64::INFINITY;
        for (pool, holding) in memory.devices().zip(&self.placement.devices) {
            let mut free = pool.offered? - pool.weights - pool.buffers;
            if self.spec.allocator == Allocator::MostOfFree {
                free = (free + pool.kv / 9.0) * 0.9;
            }
            chats = chats.min(free.max(Bytes(0.0)) / (a_chat * holding.layers));
        }
        chats.is_finite().then(|| (chats * length).floor())
    }

    /// A server's chats take only the pages that they fill. One at a time is read with `in_flight`
    /// more rows in each window, and it does not start unless one of the longest fits so.
    fn paged(&self, held: Held, in_flight: f64) -> Bytes {
        // The pages of a shared prefix are kept once in each group.
        let shared = (self.setup.work.context * self.setup.work.shared).min(held.tokens);
        let whole = self.machine.layout.groups.min(held.chats);
        let others = self.kv(held.tokens, 0.0) * (whole - 1.0)
            + self.kv(held.tokens - shared, 0.0) * (held.chats - whole);
        (others + self.kv(held.tokens, in_flight))
            .max(self.kv(held.ctx, in_flight) * self.machine.layout.groups)
    }

    /// One chat's cache, and its draft's, with `in_flight` more rows in each window.
    fn kv(&self, tokens: f64, in_flight: f64) -> Bytes {
        let of = |model| self.kv_of(model, tokens, in_flight);
        let head = self.model.shape.main_cache().map_or(0.0, |cache| {
            // A head's cache stays in 16 bits.
            2.0 * cache.row_values()
                * cache.rows_kept(tokens)
                * placement::copies(cache, self.machine.attention_ways())
        });
        let draft = self.setup.draft_model.as_ref().map_or(Bytes(head * self.draft_layers()), of);
        of(self.model) + draft
    }

    fn kv_of(&self, model: &Model, tokens: f64, in_flight: f64) -> Bytes {
        let allocated = |cache: Cache| {
            let window = cache.window.map(|window| window + in_flight);
            let (mut layers, mut rows) =
                (cache.layers, Cache { window, ..cache }.rows_kept(tokens));
            match self.spec.allocator {
                Allocator::Slots => rows = (rows / CACHE_ROUNDING).ceil() * CACHE_ROUNDING,
                Allocator::Profiled if window.is_some() => layers = in_whole_groups(model, layers),
                Allocator::Pooled if window.is_some() && self.setup.has_fixed_pools() => {
                    rows = rows.max(self.window_pool(model) * tokens);
                }
                _ => {}
            }
            model.row(&cache)
                * layers
                * rows
                * placement::copies(&cache, self.machine.attention_ways())
        };
        placement::caches(model, &self.setup.software).map(allocated).sum()
    }

    /// The share of a chat's length that SGLang keeps for its window layers.
    fn window_pool(&self, model: &Model) -> f64 {
        let is_hopper = self.machine.preset().is_some_and(|device| device.architecture == "hopper");
        match full_layers(model) {
            None => 0.0,
            // Its kernels for Hopper keep every row of Gemma 3.
            Some(_) if is_hopper && model.shape.design.family == "gemma3" => 1.0,
            Some(_) => WINDOW_POOL,
        }
    }

    /// One chat's recurrent state. It cannot be wound back, so a copy is kept for each guess.
    fn state(&self) -> Bytes {
        let draft = self.setup.draft_model.as_ref();
        let copies_state = match self.spec.engine {
            Engine::Server => true,
            Engine::Gguf => {
                draft.is_none() && !NO_ROLLBACK.contains(&&*self.model.shape.design.family)
            }
            Engine::Mlx | Engine::Simple => false,
        };
        let guesses = if copies_state { self.setup.software.draft } else { 0.0 };
        let kept = if self.setup.has_fixed_pools() { STATES_A_CHAT } else { 1.0 };
        self.model.state() * (kept + guesses) + draft.map_or(Bytes(0.0), Model::state)
    }
}

/// The layers that keep a key and a value for every token.
fn full_layers(model: &Model) -> Option<f64> {
    let is_full = |cache: &&Cache| cache.kind == CacheKind::Pairs && cache.window.is_none();
    model.shape.caches.iter().find(is_full).map(|cache| cache.layers)
}

/// vLLM pages layers in groups as large as the full layers', and pads the last group of windows.
fn in_whole_groups(model: &Model, layers: f64) -> f64 {
    match full_layers(model) {
        // A typed depth leaves the ratio a rounding error above a whole number.
        Some(group) if group < layers => (layers / group - 1e-9).ceil() * group,
        _ => layers,
    }
}

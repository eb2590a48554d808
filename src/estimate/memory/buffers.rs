//! Working memory: what a runtime needs beside the model in order to make a pass.

use super::planner::{Held, Planner};
use crate::catalog::{Allocator, Backend, CacheKind, LinkKind};
use crate::setup::{Card, Model};
use crate::units::{Bytes, GIB};

/// llama.cpp keeps this many copies of a pass's inputs on each card when chunks overlap.
const OVERLAPPING_COPIES: f64 = 4.0;
/// The gate and up matrices of a layer are on the card together, and the down matrix follows.
const UPLOADED_AT_ONCE: f64 = 2.0 / 3.0;

impl Planner<'_> {
    /// On all the devices of this kind, which hold `kv` of the cache.
    pub fn buffers(&self, card: &Card, held: Held, chunk: f64, kv: Bytes) -> Bytes {
        match self.spec.allocator {
            // The share of the card that SGLang takes already leaves room for them.
            Allocator::Exact | Allocator::Pooled => Bytes(0.0),
            Allocator::Slots => self.graphs(card, held, chunk),
            Allocator::Growing => {
                let masks = self.masks(self.model, chunk.min(held.tokens), held.tokens, 2.0);
                (Bytes(self.overheads.mlx_gib * GIB) + masks) * card.count
            }
            Allocator::Profiled => self.server(card, chunk) * card.count,
            // It gives the cache only nine tenths of what is still free.
            Allocator::MostOfFree => self.server(card, chunk) * card.count + kv / 9.0,
        }
    }

    /// llama.cpp's compute buffers. A draft has a graph of its own, on one card.
    fn graphs(&self, card: &Card, held: Held, chunk: f64) -> Bytes {
        let (shape, is_before_2026) = (&self.model.shape, self.setup.software.is_before(2026.0));
        // Older builds gave all chats one cache, and so one mask.
        let rows = if is_before_2026 { held.ctx * held.chats } else { held.ctx };
        let is_main = card == self.machine.main_card();
        let own = self.graph(self.model, card, chunk, rows) + self.unpacked_cache(card, held);
        if !is_main {
            return own * card.count;
        }
        let draft = match &self.setup.draft_model {
            Some(draft) => self.graph(draft, card, chunk, rows),
            None => self.graph(self.model, card, chunk, rows) * self.draft_layers().min(1.0),
        };
        // They also kept logits for a whole chunk.
        let logits =
            if is_before_2026 { chunk * shape.embedding / shape.hidden * 4.0 } else { 0.0 };
        let is_uploading = self.placement.ram.is_some() && card.class.is_card();
        let upload = if is_uploading { self.layer_bytes() * UPLOADED_AT_ONCE } else { Bytes(0.0) };
        // Each use takes the same space in turn, so the largest decides.
        own.max(Bytes(logits)).max(upload) + own * (card.count - 1.0) + draft
    }

    /// One pass of a chunk against this many rows, on one card.
    fn graph(&self, model: &Model, card: &Card, chunk: f64, rows: f64) -> Bytes {
        let software = &self.setup.software;
        let activations = chunk * model.shape.hidden * self.overheads.activation_bytes;
        // Without flash attention, every head's scores are held in f32.
        let scores =
            if software.flash_attention { 0.0 } else { chunk * rows * model.shape.heads * 4.0 };
        let in_f16 = software.flash_attention && !software.is_before(2026.0);
        let overlaps = self.machine.count() > self.machine.ways()
            && self.machine.nodes == 1.0
            && self.placement.ram.is_none()
            && card.class.is_card();
        let mask = if in_f16 { 2.0 } else { 4.0 } * if overlaps { OVERLAPPING_COPIES } else { 1.0 };
        Bytes(activations + scores / self.machine.ways()) + self.masks(model, chunk, rows, mask)
    }

    /// The attention mask at this many bytes a cell, and a sparse indexer's scores.
    fn masks(&self, model: &Model, chunk: f64, rows: f64, mask_bytes: f64) -> Bytes {
        let caches = &model.shape.caches;
        let longest = caches.iter().map(|cache| cache.rows_kept(rows)).fold(0.0, f64::max);
        let has_indexer = caches.iter().any(|cache| cache.kind == CacheKind::Index);
        let indexer = if has_indexer { self.overheads.indexer_bytes } else { 0.0 };
        Bytes(chunk * longest * (mask_bytes + indexer))
    }

    /// CUDA's and ROCm's kernels for a prompt take one layer's cache in 16 bits.
    fn unpacked_cache(&self, card: &Card, held: Held) -> Bytes {
        if !self.model.has_quantised_cache()
            || !matches!(card.backend, Backend::Cuda | Backend::Rocm)
        {
            return Bytes(0.0);
        }
        let layers = self.model.shape.caches.iter();
        let largest =
            layers.map(|cache| cache.row_values() * cache.rows_kept(held.ctx)).fold(0.0, f64::max);
        Bytes(2.0 * largest * held.chats / self.machine.ways())
    }

    /// A server's own share of one GPU.
    fn server(&self, card: &Card, chunk: f64) -> Bytes {
        let over_fabric = self.machine.ways() > 1.0 && self.machine.link.kind == LinkKind::Fabric;
        let fabric = if over_fabric { self.overheads.fabric_gib } else { 0.0 };
        // The experts' kernels keep two 16-bit copies of each token for each expert that it goes to.
        let routed = self.model.shape.experts.map_or(0.0, |experts| experts.used);
        let workspace = 4.0 * chunk * routed * self.model.shape.hidden;
        Bytes((self.overheads.server_gib + fabric) * GIB + workspace)
            + self.peak_of_a_step(card, chunk)
    }

    /// What a server's trial pass takes: a full chunk, and then a token for each chat it may run.
    pub fn peak_of_a_step(&self, card: &Card, chunk: f64) -> Bytes {
        let shape = &self.model.shape;
        let sampler = card.most_sequences(self.spec) * shape.embedding / shape.hidden
            * self.overheads.sampler_bytes;
        Bytes(sampler.max(chunk * shape.hidden * self.overheads.server_activation_bytes))
    }
}

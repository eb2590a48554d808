//! What a runtime can have of a device's memory.

use super::Pool;
use super::planner::Planner;
use crate::catalog::{Allocator, Backend, CacheKind, Engine};
use crate::setup::Card;
use crate::units::{Bytes, GIB, MIB};

// These are assumptions, and the page calls them so.
/// An operating system that shares the pool keeps a quarter of it, up to this much.
const MOST_FOR_THE_SYSTEM: Bytes = Bytes(6.0 * GIB);
/// What macOS keeps when the CPU has weights too. They are mapped from the file, and can be dropped.
const LEAST_FOR_MACOS: f64 = 0.125;

/// vLLM's share of a device where it does not measure what is free.
const FALLBACK_SHARE: f64 = 0.92;

impl Planner<'_> {
    /// Of one device.
    pub fn offered(&self, card: &Card, chunk: f64) -> Option<Bytes> {
        let memory = card.memory?;
        let typed = if card.is_system_ram { None } else { self.machine.usable };
        if self.spec.engine == Engine::Simple {
            return Some(memory * typed.unwrap_or(1.0));
        }
        let shown = self.shown(card)?;
        let free = if card.class.is_card() {
            shown - self.driver(card)
        } else if card.is_mac() {
            shown
        } else {
            shown.min(memory - MOST_FOR_THE_SYSTEM.min(memory / 4.0))
        };
        Some(match (self.spec.allocator, typed) {
            // Each server has its own idea of what the share is a share of.
            (Allocator::Profiled, Some(share)) => shown * share,
            (Allocator::Pooled, Some(share)) => (shown - self.driver(card)) * share,
            (_, Some(share)) => memory * share,
            (Allocator::Profiled, None) => match self.margin(card, chunk) {
                Some(margin) => free - margin.min(free / 2.0),
                None => free.min(shown * FALLBACK_SHARE),
            },
            (Allocator::Pooled, None) => {
                let total = if card.class.is_card() { card.reported()? } else { shown };
                free.min(total - self.reserve(total, chunk).min(total / 2.0))
            }
            (Allocator::Slots, None) if card.class.is_card() => {
                free - Bytes(self.overheads.headroom_gib * GIB).min(free / 4.0)
            }
            (_, None) => free,
        })
    }

    /// The driver's context on one device.
    pub fn driver(&self, card: &Card) -> Bytes {
        let gib = match (self.spec.engine, card.backend) {
            (Engine::Simple, _) | (_, Backend::Metal | Backend::Cpu) => 0.0,
            (Engine::Server, _) => self.overheads.server_driver_gib,
            (_, Backend::Cuda) => self.overheads.cuda_driver_gib,
            _ => self.overheads.other_driver_gib,
        };
        let usual = Bytes(gib * GIB);
        card.memory.map_or(usual, |memory| usual.min(memory / 4.0))
    }

    /// The memory that a device shows: its own reading, or what is sold less the firmware's part.
    fn shown(&self, card: &Card) -> Option<Bytes> {
        let reported = card.reported()?;
        let hidden = if Some(reported) != card.memory {
            0.0
        } else if card.is_unified() {
            self.overheads.hidden_on_unified
        } else if !card.class.is_card() {
            0.0
        } else if card.preset.is_none_or(|device| device.vendor == "NVIDIA") {
            self.overheads.hidden_on_nvidia
        } else {
            self.overheads.hidden_on_other_cards
        };
        Some(reported * (1.0 - hidden))
    }

    /// What vLLM leaves free, where it sizes its cache by measuring.
    fn margin(&self, card: &Card, chunk: f64) -> Option<Bytes> {
        let least_gib = match card.backend {
            _ if !card.class.is_card() || self.setup.software.is_before(2026.0) => return None,
            Backend::Cuda => 1.0,
            Backend::Rocm => 3.0,
            _ => return None,
        };
        Some(Bytes(least_gib * GIB).max(self.peak_of_a_step(card, chunk) * 0.75))
    }

    /// What SGLang keeps back on each GPU for activations and graphs, by its own formula.
    fn reserve(&self, memory: Bytes, chunk: f64) -> Bytes {
        let gpus = self.machine.count();
        let graph_batch = match (memory.0 / GIB, gpus >= 4.0) {
            (160.0.., _) | (60.0.., true) => 512.0,
            (60.0.., false) => 256.0,
            (20.0.., true) => 160.0,
            (20.0.., false) => 128.0,
            _ => 8.0,
        };
        let has_mla = self.model.shape.caches.iter().any(|cache| cache.kind == CacheKind::Latent);
        let prompt_graphs = if has_mla { 1536.0 } else { 400.0 };
        Bytes((512.0 + 1.5 * chunk + 128.0 * gpus + 2.0 * graph_batch + prompt_graphs) * MIB)
    }
}

/// What a chip's CPU can have beside what its GPU uses.
pub(super) fn left_to_the_cpu(gpu: &Pool) -> Option<Bytes> {
    let (memory, mut whole) = (gpu.card.memory?, gpu.offered?);
    if gpu.card.is_mac() {
        whole = whole.max(memory - MOST_FOR_THE_SYSTEM.min(memory * LEAST_FOR_MACOS));
    }
    Some(whole - gpu.used().min(gpu.offered?))
}

//! Reading the KV cache and attending to it.

use super::{FETCH, Pass, Stage};
use crate::catalog::{Cache, CacheKind, Engine};
use crate::estimate::constants::Term;
use crate::estimate::placement;
use crate::estimate::working::{Share, Working};
use crate::units::{Bytes, Compute, Ops, Seconds};

/// Over a prompt, a server expands MLA's latent into keys of 192 values and values of 128.
const EXPANDED_WIDTH: f64 = 160.0;

impl Stage<'_> {
    pub(super) fn attention(&self, pass: Pass, working: &mut impl Working) -> Seconds {
        let (shape, profile) = (&self.model.shape, &self.profile);
        let (mut bytes, mut ops, mut scores) = (Bytes(0.0), Ops(0.0), 0.0);
        for cache in placement::caches(self.model, self.software) {
            let rows = cache.readers.unwrap_or(cache.layers)
                * self.holding.layers
                * cache.rows_read(pass.from, pass.to);
            let pairs = rows * cache.queries.unwrap_or(shape.heads) * pass.tokens;
            let products = if cache.kind == CacheKind::Index { 1.0 } else { 2.0 };
            bytes += self.cache_read(&cache, pass);
            let is_expanded = pass.is_prompt && self.has_mla_kernels(&cache) && cache.top.is_none();
            let width = if is_expanded { cache.width.min(EXPANDED_WIDTH) } else { cache.width };
            ops += Ops(2.0 * products * width * pairs);
            scores += pairs;
        }
        if scores == 0.0 {
            return Seconds(0.0);
        }
        let reads = pass.chats.max(pass.tokens / profile[Term::AttentionTile]);
        let peak = self.peak_bandwidth();
        let reached = self.bandwidth_share() * profile[Term::CacheBandwidth];
        let fetch = working.detail(
            "Fetching the KV cache",
            FETCH,
            &[&bytes, &reads, &peak, &Share(reached)],
            bytes * reads / (peak * reached),
        );
        let rate = self.attention_rate(pass);
        let attend = working.detail(
            "Attending",
            "{operations} ÷ {compute reached}",
            &[&ops, &rate],
            ops / rate,
        ) + self.unpacking(bytes * pass.chats, working);
        let both = working.detail(
            "Attention, both at once",
            "√({fetching}² + {arithmetic}²)",
            &[&fetch, &attend],
            fetch.overlapped(attend),
        );
        if self.software.flash_attention {
            return both;
        }
        let moved = Bytes(scores * profile[Term::Scores]);
        both + working.detail(
            "Scores, without flash attention",
            "{bytes} ÷ {bandwidth}",
            &[&moved, &peak],
            moved / peak,
        )
    }

    /// llama.cpp turns a quantised cache back into floats on every pass.
    fn unpacking(&self, cache: Bytes, working: &mut impl Working) -> Seconds {
        let bits = self.model.kv_bits();
        if bits >= 16.0 || self.software.engine() != Engine::Gguf {
            return Seconds(0.0);
        }
        let ops = Ops(cache.0 * 8.0 / bits * self.profile[Term::CacheUnpack]);
        let (formula, scalar) = ("{operations} ÷ {scalar compute}", self.scalar_peak());
        working.detail("Unpacking the cache", formula, &[&ops, &scalar], ops / scalar)
    }

    /// What one token reads of one chat's cache.
    pub(super) fn cache_read(&self, cache: &Cache, pass: Pass) -> Bytes {
        let layers = cache.readers.unwrap_or(cache.layers) * self.holding.layers;
        self.model.row(cache)
            * layers
            * cache.rows_read(pass.from, pass.to)
            * placement::copies(cache, self.ways)
    }

    fn has_mla_kernels(&self, cache: &Cache) -> bool {
        cache.kind == CacheKind::Latent && self.software.engine() == Engine::Server
    }

    fn attention_rate(&self, pass: Pass) -> Compute {
        let matrix = self.half_peak() * self.profile[Term::Attention];
        // All of MLA's heads read the same rows, so even one token makes a matrix product.
        let in_tiles = pass.is_prompt
            || self.model.shape.main_cache().is_some_and(|cache| self.has_mla_kernels(cache));
        let scalar_ops =
            self.profile[if in_tiles { Term::AttentionScalar } else { Term::DecodeAttention }];
        Compute((matrix.0.recip() + scalar_ops / self.scalar_peak().0).recip())
    }
}

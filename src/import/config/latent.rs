//! Attention that keeps one row for all heads: MLA, and DeepSeek V4's compressed rows.

use super::attention::{add_index_queries, add_indexer};
use super::layout;
use super::tally::Layer;
use crate::catalog::Cache;
use crate::import::Result;
use crate::import::caches::{self, Access};

/// In DeepSeek V4, layers at this ratio have an indexer, and their compressed spans overlap.
const SPARSE_RATIO: f64 = 4.0;

pub fn add_mla(layer: &mut Layer, window: Option<f64>) -> Result<()> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let heads = keys.need("num_attention_heads")?;
    let rank = keys.need("kv_lora_rank")?;
    let rope = keys.count("qk_rope_head_dim")?.unwrap_or(64.0);
    let nope = keys.need("qk_nope_head_dim")?;
    let value = keys.size("v_head_dim")?.unwrap_or((layer.hidden / heads).floor());
    add_queries(layer, heads * (nope + rope))?;
    layer.linear("self_attn.kv_a_proj_with_mqa", hidden, rank + rope);
    layer.linear("self_attn.kv_b_proj", rank, heads * (nope + value));
    layer.linear("self_attn.o_proj", heads * value, hidden);
    if keys.flag("attn_output_gate") {
        layer.linear("self_attn.g_proj", hidden, heads * value);
    }
    let rows = Cache { window, top: keys.size("index_topk")?, ..caches::latent(rank + rope) };
    layer.tally.caches.add(rows, Access::Owns);
    add_indexer(layer)
}

/// A short window of recent rows, and beside it one compressed row for every few tokens.
pub fn add_compressed(layer: &mut Layer) -> Result<()> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let width = keys.need("head_dim")?;
    let all_heads = keys.need("num_attention_heads")? * width;
    let rank = keys.need("o_lora_rank")?;
    add_queries(layer, all_heads)?;
    layer.linear("self_attn.kv_proj", hidden, width);
    layer.linear("self_attn.o_a_proj", all_heads, rank);
    layer.linear("self_attn.o_b_proj", keys.need("o_groups")? * rank, hidden);
    let recent = Cache { window: keys.size("sliding_window")?, ..caches::latent(width) };
    layer.tally.caches.add(recent, Access::Owns);
    compression_ratio(layer)?.map_or(Ok(()), |ratio| add_compressor(layer, ratio))
}

fn compression_ratio(layer: &Layer) -> Result<Option<f64>> {
    let keys = layer.keys;
    match layout::listed_kind(layer)? {
        // A resaved config gives each kind of layer a ratio, instead of each layer.
        Some(kind) if !keys.has("compress_ratios") => keys.size(&format!("compress_rates.{kind}")),
        _ => keys.size("compress_ratios"),
    }
}

fn add_compressor(layer: &mut Layer, ratio: f64) -> Result<()> {
    let keys = layer.keys;
    let width = keys.need("head_dim")?;
    let is_source = keys.names_layer("kv_source_layer_ids");
    let access = if is_source == Some(false) { Access::Borrows } else { Access::Owns };
    let sparse = is_source.is_some() || ratio == SPARSE_RATIO;
    let stride = caches::stride(ratio);
    let top = if sparse { keys.size("index_topk")? } else { None };
    layer.tally.caches.add(Cache { stride, top, ..caches::latent(width) }, access);

    let mut compressed = width;
    if keys.names_layer("index_source_layer_ids").unwrap_or(sparse) {
        let index_width = keys.need("index_head_dim")?;
        let index = caches::index(index_width, Some(add_index_queries(layer)?));
        layer.tally.caches.add(Cache { stride, ..index }, access);
        compressed += index_width;
    }
    if access == Access::Owns {
        let overlap = if ratio == SPARSE_RATIO { 2.0 } else { 1.0 };
        layer.unquantised("self_attn.compressor", 2.0 * overlap * layer.hidden * compressed);
    }
    Ok(())
}

fn add_queries(layer: &mut Layer, outputs: f64) -> Result<()> {
    match layer.keys.size("q_lora_rank")? {
        Some(rank) => {
            layer.linear("self_attn.q_a_proj", layer.hidden, rank);
            layer.linear("self_attn.q_b_proj", rank, outputs);
        }
        None => layer.linear("self_attn.q_proj", layer.hidden, outputs),
    }
    Ok(())
}

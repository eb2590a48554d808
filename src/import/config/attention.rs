//! The weights and cache of an attention layer that keeps a key and a value for each head.

use super::keys::Keys;
use super::latent;
use super::tally::Layer;
use crate::catalog::Cache;
use crate::import::Result;
use crate::import::caches::{self, Access};

pub fn add(layer: &mut Layer, window: Option<f64>) -> Result<()> {
    if layer.keys.size("kv_lora_rank")?.is_some() {
        latent::add_mla(layer, window)
    } else if layer.keys.has("o_lora_rank") {
        latent::add_compressed(layer)
    } else {
        add_pairs(layer, window)
    }
}

fn add_pairs(layer: &mut Layer, window: Option<f64>) -> Result<()> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let window_heads = if window.is_some() { keys.size("swa_num_attention_heads")? } else { None };
    let own_heads = keys.size("num_attention_heads_per_layer")?.or(window_heads);
    let heads = own_heads.unwrap_or(keys.need("num_attention_heads")?);
    let (kv_heads, key) = kv_shape(layer, window)?;
    let window_value = if window.is_some() { keys.size("swa_v_head_dim")? } else { None };
    let value = window_value.or(keys.size("v_head_dim")?).unwrap_or(key);
    let query_and_gate = if keys.flag("attn_output_gate") { 2.0 } else { 1.0 };
    layer.linear("self_attn.q_proj", hidden, heads * key * query_and_gate);
    layer.linear("self_attn.o_proj", heads * value, hidden);

    let access = if layer.shares_cache()? { Access::Borrows } else { Access::Owns };
    if access == Access::Owns {
        layer.linear("self_attn.k_proj", hidden, kv_heads * key);
        if window.is_some() || !keys.flag("attention_k_eq_v") {
            layer.linear("self_attn.v_proj", hidden, kv_heads * value);
        }
    }
    // Such a layer attends to an image, so it keeps nothing about the chat's tokens.
    if keys.names_layer("cross_attention_layers") == Some(true) {
        return Ok(());
    }
    let rows =
        Cache { window, top: keys.size("index_topk")?, ..caches::pairs(kv_heads, key, value) };
    layer.tally.caches.add(rows, access);
    add_indexer(layer)
}

/// The KV heads and their size, which may differ between window layers and full ones.
fn kv_shape(layer: &Layer, window: Option<f64>) -> Result<(f64, f64)> {
    let keys = layer.keys;
    let heads = keys.need("num_attention_heads")?;
    let size = keys.size("head_dim")?.unwrap_or((layer.hidden / heads).floor());
    let kv_heads = match keys.size("attention.n_heads_in_group")? {
        Some(group) => (heads / group).ceil(),
        None if is_multi_query(keys) => 1.0,
        None => keys.size("num_key_value_heads")?.unwrap_or(heads),
    };
    let (own_heads, own_size) = match window {
        Some(_) => ("swa_num_key_value_heads", "swa_head_dim"),
        None => ("num_global_key_value_heads", "global_head_dim"),
    };
    Ok((keys.size(own_heads)?.unwrap_or(kv_heads), keys.size(own_size)?.unwrap_or(size)))
}

/// A resaved Falcon 7B gains a `num_kv_heads` that its code never reads, so the flag comes first.
fn is_multi_query(keys: Keys) -> bool {
    keys.flag("multi_query") && !keys.flag("new_decoder_architecture") && !keys.has("n_head_kv")
}

/// The small attention that picks which rows a sparse layer reads, if this layer has one.
pub fn add_indexer(layer: &mut Layer) -> Result<()> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let Some(width) = keys.size("index_head_dim")? else { return Ok(()) };
    if keys.entry("indexer_types")?.is_some_and(|kind| kind == "shared") {
        return Ok(());
    }
    let queries = add_index_queries(layer)?;
    layer.linear("self_attn.indexer.wk", hidden, width);
    let stride = keys.size("index_kpool")?.and_then(caches::stride);
    layer.tally.caches.add(Cache { stride, ..caches::index(width, Some(queries)) }, Access::Owns);
    Ok(())
}

/// Adds the query side of an indexer, and returns its number of heads.
pub fn add_index_queries(layer: &mut Layer) -> Result<f64> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let heads = keys.need("index_n_heads")?;
    let inputs = keys.size("q_lora_rank")?.unwrap_or(hidden);
    layer.linear("self_attn.indexer.wq_b", inputs, heads * keys.need("index_head_dim")?);
    layer.unquantised("self_attn.indexer.weights_proj", hidden * heads);
    Ok(heads)
}

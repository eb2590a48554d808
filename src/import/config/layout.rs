//! Which kind of mixer and of feed-forward network each layer has.

use serde_json::Value;

use super::keys::Keys;
use super::tally::Layer;
use crate::import::refusal::bad_value;
use crate::import::text::excerpt;
use crate::import::{MAX_LAYERS, Refusal, Result};

/// The part of a layer that looks at earlier tokens.
#[derive(Clone, Copy, PartialEq)]
pub enum Mixer {
    Attention {
        window: Option<f64>,
    },
    Recurrent,
    /// Attention and a recurrent mixer side by side.
    Both,
    None,
}

#[derive(Clone, Copy)]
pub enum FeedForward {
    Dense,
    Routed,
    None,
}

pub fn layer_count(keys: Keys) -> Result<usize> {
    let listed = keys.list("layer_types").map(<[Value]>::len);
    let count = match listed.or(keys.text("hybrid_override_pattern").map(str::len)) {
        Some(listed) if !keys.has("num_hidden_layers") => listed as u64,
        _ => keys.need("num_hidden_layers")? as u64,
    };
    let limit = MAX_LAYERS as u64;
    if count > limit {
        return Err(Refusal::TooMany { what: "layers", claimed: count, limit });
    }
    Ok(count as usize)
}

pub fn mixer(layer: &Layer) -> Result<Mixer> {
    if layer.keys.flag("parallel_mixers") {
        return Ok(Mixer::Both);
    }
    if is_pruned(layer, "attention")? {
        return Ok(Mixer::None);
    }
    let Some(kind) = listed_kind(layer)? else { return implied_mixer(layer) };
    Ok(match kind {
        "hybrid" if !layer.keys.has("mamba_d_state") => Mixer::Attention { window: None },
        "sliding_attention" | "chunked_attention" | "hybrid_sliding" => {
            Mixer::Attention { window: window(layer.keys)? }
        }
        "linear_attention" | "mamba" | "conv" | "M" => Mixer::Recurrent,
        "moe" | "mlp" | "E" | "-" => Mixer::None,
        _ if kind == "*" || kind.ends_with("attention") => Mixer::Attention { window: None },
        _ => return Err(Refusal::Unsupported(format!("layers of the kind \"{}\"", excerpt(kind)))),
    })
}

pub fn feed_forward(layer: &Layer, mixer: Mixer) -> Result<FeedForward> {
    Ok(match listed_kind(layer)? {
        Some("moe" | "E") => FeedForward::Routed,
        _ if is_pruned(layer, "ffn")? => FeedForward::None,
        _ if mixer == Mixer::None => FeedForward::Dense,
        _ if has_one_part_layers(layer.keys) => FeedForward::None,
        _ if is_routed(layer)? => FeedForward::Routed,
        _ => FeedForward::Dense,
    })
}

/// Whether `block_configs` takes this part out of the layer, or puts one matrix in its place.
fn is_pruned(layer: &Layer, part: &str) -> Result<bool> {
    let is_set = |key| layer.keys.flag(&format!("{part}.{key}"));
    let block = layer.keys.entry("block_configs")?;
    Ok(block.is_some() && (is_set("no_op") || is_set("replace_with_linear")))
}

/// Where feed-forward networks are listed as layers of their own, the mixers have none.
fn has_one_part_layers(keys: Keys) -> bool {
    let kinds = keys.list("layer_types").unwrap_or_default();
    keys.flag("one_part_layers")
        || kinds.iter().take(MAX_LAYERS).any(|kind| kind == "mlp" || kind == "moe")
}

/// The layer's entry in `layer_types`, or its character in Nemotron's pattern.
pub fn listed_kind<'a>(layer: &Layer<'a>) -> Result<Option<&'a str>> {
    const PATTERN: &str = "hybrid_override_pattern";
    if let Some(pattern) = layer.keys.text(PATTERN) {
        let too_short = || bad_value(PATTERN, "a character for each layer", &pattern.into());
        return pattern.get(layer.index..=layer.index).map(Some).ok_or_else(too_short);
    }
    let name =
        |kind: &'a Value| kind.as_str().ok_or_else(|| bad_value("layer_types", "names", kind));
    layer.keys.entry("layer_types")?.map(name).transpose()
}

fn implied_mixer(layer: &Layer) -> Result<Mixer> {
    if !attends(layer)? {
        return Ok(Mixer::Recurrent);
    }
    let window = if slides(layer)? { window(layer.keys)? } else { None };
    Ok(Mixer::Attention { window })
}

fn attends(layer: &Layer) -> Result<bool> {
    let keys = layer.keys;
    Ok(if let Some(listed) = keys.names_layer("attn_layer_indices") {
        listed
    } else if let Some(listed) = keys.list("linear_attn_config.full_attn_layers") {
        // Kimi numbers its layers from 1, and GLM from 0.
        let kda = keys.list("linear_attn_config.kda_layers").unwrap_or_default();
        let starts_at_zero = [kda, listed].iter().any(|list| list.first() == Some(&0.into()));
        let number = layer.index + usize::from(!starts_at_zero);
        listed.iter().take(MAX_LAYERS).any(|listed| *listed == number)
    } else if let Some(period) = keys.size("attn_layer_period")? {
        layer.index as f64 % period == keys.count("attn_layer_offset")?.unwrap_or(0.0)
    } else if let Some(period) = keys.size("full_attention_interval")? {
        layer.ends_period(period)
    } else {
        keys.count("attn_type_list")? != Some(0.0)
    })
}

fn slides(layer: &Layer) -> Result<bool> {
    let keys = layer.keys;
    if let Some(pattern) = keys.text("sliding_window_pattern").filter(|text| text.contains('G')) {
        return Ok(pattern.as_bytes()[layer.index % pattern.len()] == b'L');
    }
    if let Some(local) = keys.count("hybrid_layer_pattern")? {
        return Ok(local > 0.0);
    }
    if let Some(period) = keys.size("sliding_window_pattern")? {
        return Ok(!layer.ends_period(period));
    }
    // Qwen gives a window whether or not it is used, and then only from `max_window_layers` on.
    Ok(match keys.count("max_window_layers")? {
        Some(first) => keys.flag("use_sliding_window") && layer.index as f64 >= first,
        None => keys.switch("use_sliding_window") != Some(false),
    })
}

/// A window as wide as the whole context is no window.
fn window(keys: Keys) -> Result<Option<f64>> {
    let context = keys.size("max_position_embeddings")?.unwrap_or(f64::INFINITY);
    Ok(keys.size("sliding_window")?.filter(|&window| window < context))
}

fn is_routed(layer: &Layer) -> Result<bool> {
    let (keys, index) = (layer.keys, layer.index as f64);
    let has_experts = keys.count("num_experts")?.is_some_and(|experts| experts > 1.0);
    let is_off = ["enable_moe_block", "is_moe"].iter().any(|key| keys.switch(key) == Some(false));
    if !has_experts || is_off {
        return Ok(false);
    }
    Ok(if let Some(kind) = keys.entry("mlp_layer_types")? {
        kind != "dense"
    } else if let Some(listed) = keys.names_layer("moe_layers") {
        listed
    } else if let Some(routed) = keys.entry("moe_layer_freq")? {
        *routed != 0
    } else if let Some(period) = keys.size("expert_layer_period")? {
        index % period == keys.count("expert_layer_offset")?.unwrap_or(0.0)
    } else {
        // ERNIE writes -1 for "the last layer".
        let last = keys.get("moe_layer_end_index").and_then(Value::as_u64).unwrap_or(u64::MAX);
        (keys.count("first_k_dense_replace")?.unwrap_or(0.0)..=last as f64).contains(&index)
            && index % keys.size("moe_layer_freq")?.unwrap_or(1.0) == 0.0
            && layer.ends_period(keys.size("decoder_sparse_step")?.unwrap_or(1.0))
            && keys.names_layer("mlp_only_layers") != Some(true)
    })
}

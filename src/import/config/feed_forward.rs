//! The weights of a layer's dense network, or of its routed and shared experts.

use serde_json::Value;

use super::keys::Keys;
use super::layout::FeedForward;
use super::tally::{Class, Layer};
use crate::catalog::Experts;
use crate::import::Result;

pub fn add(layer: &mut Layer, kind: FeedForward) -> Result<()> {
    match kind {
        FeedForward::Dense => add_dense(layer),
        FeedForward::Routed => {
            add_routed(layer)?;
            add_shared(layer)
        }
        FeedForward::None => Ok(()),
    }
}

/// Three in a gated network, and two in a plain one. Where the family is unfamiliar, the
/// activation is the best sign.
pub fn matrices(keys: Keys) -> Result<f64> {
    let plain_activations = ["gelu", "gelu_new", "gelu_fast", "relu", "relu2", "xielu"];
    let looks_plain = keys.text("hidden_act").is_some_and(|name| plain_activations.contains(&name));
    let guess = if looks_plain && !keys.is_familiar() { 2.0 } else { 3.0 };
    Ok(keys.size("ffn_matrices")?.unwrap_or(guess))
}

fn add_dense(layer: &mut Layer) -> Result<()> {
    let doubled = layer.keys.flag("use_double_wide_mlp") && layer.shares_cache()?;
    let width = dense_width(layer)? * if doubled { 2.0 } else { 1.0 };
    layer.tally.design.ffn_width = width;
    add_network(layer, "mlp", Class::Linear, layer.hidden * width)
}

fn dense_width(layer: &Layer) -> Result<f64> {
    let keys = layer.keys;
    if let Some(width) = keys.size("intermediate_size_mlp")? {
        return Ok(width);
    }
    if let Some(multiple) = keys.get("ffn.ffn_mult").and_then(Value::as_f64) {
        return gated_width(keys, multiple * layer.hidden);
    }
    // Granite's "shared" network is the only one where there are no experts.
    if let (Some(width), None) = (keys.size("shared_intermediate_size")?, keys.size("num_experts")?)
    {
        return Ok(width);
    }
    let stated = keys.size("block_ff_dim")?.or(keys.size("intermediate_size")?);
    match stated {
        Some(width) if keys.flag("block_auto_adjust_ff_dim") => gated_width(keys, width),
        Some(width) => Ok(width),
        None if keys.is_familiar() && matrices(keys)? == 3.0 => keys.need("intermediate_size"),
        None => Ok(keys.size("expansion_ratio")?.unwrap_or(4.0) * layer.hidden),
    }
}

/// LFM2 and Llama Nemotron state a plain network's width, and shrink it to make room for the gate.
fn gated_width(keys: Keys, stated: f64) -> Result<f64> {
    let multiplier = keys.get("block_ffn_dim_multiplier").and_then(Value::as_f64).unwrap_or(1.0);
    let step = keys.size("block_multiple_of")?.unwrap_or(256.0);
    Ok((((stated * 2.0 / 3.0).floor() * multiplier).floor() / step).ceil() * step)
}

fn add_routed(layer: &mut Layer) -> Result<()> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let (total, used) = (keys.need("num_experts")?, keys.need("num_experts_per_tok")?);
    let width = expert_width(keys)?;
    let latent = keys.size("moe_latent_size")?;
    if let Some(latent) = latent {
        layer.linear("mlp.fc1_latent_proj", hidden, latent);
        layer.linear("mlp.fc2_latent_proj", latent, hidden);
    }
    layer.unquantised("mlp.gate", hidden * total);
    // The first expert's name stands for them all.
    add_network(layer, "mlp.experts.0", Class::Experts, total * latent.unwrap_or(hidden) * width)?;
    if keys.flag("expert_bias") {
        layer.add("mlp.experts.0.bias", Class::Experts, total * (2.0 * width + hidden));
    }
    layer.tally.design.expert_width = width;
    if layer.tally.routing.is_none() {
        layer.tally.design.leading_dense_layers = layer.index as f64;
    }
    let none_yet = Experts { params: 0.0, total, used, layers: 0.0, native_bits: None };
    layer.tally.routing.get_or_insert(none_yet).layers += 1.0;
    Ok(())
}

/// The network that every token of a routed layer passes through.
fn add_shared(layer: &mut Layer) -> Result<()> {
    let keys = layer.keys;
    if keys.flag("enable_moe_block") {
        return add_dense(layer);
    }
    let width = match keys.size("shared_expert_intermediate_size")? {
        Some(width) => width,
        None => keys.count("n_shared_experts")?.unwrap_or(0.0) * expert_width(keys)?,
    };
    add_network(layer, "mlp.shared_experts", Class::Linear, layer.hidden * width)
}

fn expert_width(keys: Keys) -> Result<f64> {
    keys.size("moe_intermediate_size")?.map_or_else(|| keys.need("intermediate_size"), Ok)
}

fn add_network(layer: &mut Layer, name: &str, class: Class, params_a_matrix: f64) -> Result<()> {
    let count = matrices(layer.keys)? as usize;
    for matrix in ["up_proj", "down_proj", "gate_proj"].into_iter().take(count) {
        layer.add(&format!("{name}.{matrix}"), class, params_a_matrix);
    }
    Ok(())
}

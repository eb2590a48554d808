//! Mixers that keep a state of fixed size. Each adds its weights and returns its state's values.

use super::tally::Layer;
use crate::import::Result;

pub fn add(layer: &mut Layer) -> Result<()> {
    let keys = layer.keys;
    let state = if keys.has("linear_num_value_heads") {
        gated_delta_net(layer)?
    } else if keys.has("kda_head_dim") {
        kimi_delta(layer)?
    } else if keys.has("conv_L_cache") {
        short_convolution(layer)?
    } else if keys.family().starts_with("minimax") {
        lightning(layer)?
    } else if keys.has("mamba_n_heads") {
        mamba_2(layer)?
    } else {
        mamba_1(layer)?
    };
    layer.tally.recurrent_layers += 1.0;
    layer.tally.state_values += state;
    Ok(())
}

fn gated_delta_net(layer: &mut Layer) -> Result<f64> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let key_size = keys.need("linear_key_head_dim")?;
    let value_heads = keys.need("linear_num_value_heads")?;
    let values = value_heads * keys.need("linear_value_head_dim")?;
    let channels = 2.0 * keys.need("linear_num_key_heads")? * key_size + values;
    layer.linear("linear_attn.in_proj_qkv", hidden, channels);
    layer.linear("linear_attn.in_proj_z", hidden, values);
    layer.linear("linear_attn.in_proj_ba", hidden, 2.0 * value_heads);
    layer.linear("linear_attn.out_proj", values, hidden);
    Ok(values * key_size + convolution(layer, channels)?)
}

fn kimi_delta(layer: &mut Layer) -> Result<f64> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let (heads, size) = (keys.need("kda_num_heads")?, keys.need("kda_head_dim")?);
    let inner = heads * size;
    for matrix in ["q", "k", "v", "o"] {
        layer.linear(&format!("self_attn.{matrix}_proj"), hidden, inner);
    }
    for gate in ["f", "g"] {
        if gate == "g" && keys.flag("linear_attn_config.use_full_rank_gate") {
            layer.linear("self_attn.g_proj", hidden, inner);
            continue;
        }
        layer.linear(&format!("self_attn.{gate}_a_proj"), hidden, size);
        layer.linear(&format!("self_attn.{gate}_b_proj"), size, inner);
    }
    layer.linear("self_attn.b_proj", hidden, heads);
    Ok(inner * size + convolution(layer, 3.0 * inner)?)
}

fn short_convolution(layer: &mut Layer) -> Result<f64> {
    let (kernel, hidden) = (layer.keys.need("conv_L_cache")?, layer.hidden);
    layer.linear("conv.in_proj", hidden, 3.0 * hidden);
    layer.linear("conv.out_proj", hidden, hidden);
    layer.unquantised("conv.conv", kernel * hidden);
    Ok((kernel - 1.0) * hidden)
}

fn lightning(layer: &mut Layer) -> Result<f64> {
    let heads = layer.keys.need("num_attention_heads")?;
    let size = layer.keys.size("head_dim")?.unwrap_or((layer.hidden / heads).floor());
    layer.linear("self_attn.qkv_proj", layer.hidden, 3.0 * heads * size);
    layer.linear("self_attn.output_gate", layer.hidden, heads * size);
    layer.linear("self_attn.out_proj", heads * size, layer.hidden);
    Ok(heads * size * size)
}

fn mamba_2(layer: &mut Layer) -> Result<f64> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let (heads, state) = (keys.need("mamba_n_heads")?, keys.need("mamba_d_state")?);
    // The head size may be the word "auto".
    let inner = match (keys.size("mamba_d_ssm")?, keys.size("mamba_d_head")) {
        (Some(inner), _) => inner,
        (None, Ok(Some(size))) => heads * size,
        (None, _) => expanded(layer)?,
    };
    let channels = inner + 2.0 * keys.size("mamba_n_groups")?.unwrap_or(1.0) * state;
    layer.linear("mamba.in_proj", hidden, inner + channels + heads);
    layer.linear("mamba.out_proj", inner, hidden);
    Ok(inner * state + convolution(layer, channels)?)
}

fn mamba_1(layer: &mut Layer) -> Result<f64> {
    let (keys, hidden) = (layer.keys, layer.hidden);
    let (inner, state) = (expanded(layer)?, keys.need("mamba_d_state")?);
    // The rank may be the word "auto".
    let rank = keys.size("mamba_dt_rank").ok().flatten().unwrap_or((hidden / 16.0).ceil());
    layer.linear("mamba.in_proj", hidden, 2.0 * inner);
    layer.linear("mamba.x_proj", inner, rank + 2.0 * state);
    layer.linear("mamba.dt_proj", rank, inner);
    layer.linear("mamba.out_proj", inner, hidden);
    layer.unquantised("mamba.A_log", inner * state);
    Ok(inner * state + convolution(layer, inner)?)
}

fn expanded(layer: &Layer) -> Result<f64> {
    let keys = layer.keys;
    // Without a feed-forward network, `intermediate_size` is the mixer's own width.
    let is_mixer_alone = keys.family().ends_with("mamba");
    let stated = if is_mixer_alone { keys.size("intermediate_size")? } else { None };
    Ok(stated.unwrap_or(keys.size("mamba_expand")?.unwrap_or(2.0) * layer.hidden))
}

/// The causal convolution in front of a mixer remembers all its inputs but the newest.
fn convolution(layer: &mut Layer, channels: f64) -> Result<f64> {
    let kernel = layer.keys.size("conv_kernel")?.unwrap_or(4.0);
    layer.unquantised("conv1d", kernel * channels);
    Ok((kernel - 1.0) * channels)
}

//! A Hugging Face `config.json`, read into a model's shape.
//!
//! Each layer's matrices are listed under their usual module names. Their sum is the parameter
//! count, and the names are what a quantiser's exclusion list is matched against.

mod attention;
mod feed_forward;
mod formats;
mod json;
mod keys;
mod latent;
mod layout;
mod notes;
mod recurrent;
mod rules;
mod spellings;
mod storage;
mod tables;
mod tally;
mod vision;

use super::{Imported, Refusal, Result, text};
use crate::catalog::{Design, Experts, Recurrent, Shape};
use keys::{Asked, Keys};
use layout::Mixer;
use tally::{Class, Layer, Tally};

/// Real files are under 100 kB. Parsed, one of tiny objects takes a hundred times its size.
pub const MAX_BYTES: usize = 1 << 20;

const WANTED: &str = "a model's config.json";

/// Works out a model from the contents of its `config.json`.
pub fn read(bytes: &[u8]) -> Result<Imported> {
    let file = json::parse(&text::decode(bytes, WANTED, MAX_BYTES)?)?;
    let (families, asked) = (keys::families(), Asked::default());
    let keys = Keys::new(&file, &families, &asked);
    refuse_other_files(keys)?;

    let mut tally = Tally::default();
    let layers = layout::layer_count(keys)?;
    for index in 0..layers {
        add_layer(&mut Layer::new(keys, index, layers, &mut tally)?)?;
    }
    tables::add(keys, layers, &mut tally)?;

    let mut notes = notes::assumptions(keys)?;
    let stored = storage::read(keys, &tally.modules, &mut notes)?;
    let mut shape = shape(keys, layers, tally)?;
    if let (Some(experts), Some(stored)) = (&mut shape.experts, &stored) {
        experts.native_bits = storage::native_expert_bits(keys, stored);
    }
    shape.check().map_err(Refusal::Impossible)?;
    notes.extend(notes::unread_keys(keys));
    Ok(Imported { name: name(keys), shape, stored, notes })
}

fn refuse_other_files(keys: Keys) -> Result<()> {
    let other_files = [
        ("peft_type", "a LoRA adapter's settings"),
        ("weight_map", "an index of weight files"),
        ("added_tokens", "a tokenizer"),
        ("added_tokens_decoder", "a tokenizer's settings"),
        ("_diffusers_version", "an image model's config"),
    ];
    if let Some((_, found)) = other_files.into_iter().find(|(key, _)| keys.has(key)) {
        return Err(Refusal::WrongKind { found, wanted: WANTED });
    }
    let family = keys.family();
    let unsupported = if keys.flag("is_encoder_decoder") {
        "an encoder-decoder model"
    } else if family.contains("bert") {
        "an encoder that writes no text"
    } else if family.contains("rwkv") {
        "an RWKV model (its GGUF file can be read)"
    } else if keys.has("block_configs") && !keys.flag("pruned_layers") {
        "layers set one by one in `block_configs` (its GGUF file can be read)"
    } else {
        return Ok(());
    };
    Err(Refusal::Unsupported(unsupported.into()))
}

fn add_layer(layer: &mut Layer) -> Result<()> {
    let mixer = layout::mixer(layer)?;
    match mixer {
        Mixer::Attention { window } => attention::add(layer, window)?,
        Mixer::Recurrent => recurrent::add(layer)?,
        Mixer::Both => {
            attention::add(layer, None)?;
            recurrent::add(layer)?;
        }
        Mixer::None => layer.tally.bare_layers += 1.0,
    }
    feed_forward::add(layer, layout::feed_forward(layer, mixer)?)?;
    for part in ["attention", "ffn"] {
        if layer.keys.flag(&format!("{part}.replace_with_linear")) {
            layer.linear(&format!("{part}.linear"), layer.hidden, layer.hidden);
        }
    }
    layer.unquantised("norms", 2.0 * layer.hidden);
    add_hyper_connections(layer)
}

/// The small matrices that mix several residual streams, before and after each half of a layer.
fn add_hyper_connections(layer: &mut Layer) -> Result<()> {
    if let Some(streams) = layer.keys.size("hc_mult")? {
        let mixes = (2.0 + streams) * streams;
        let outputs = layer.keys.size("hc_lowrank")?.map_or(mixes, |rank| 2.0 * rank);
        layer.unquantised("hyper_connection", 2.0 * streams * layer.hidden * outputs);
    }
    Ok(())
}

fn shape(keys: Keys, layers: usize, tally: Tally) -> Result<Shape> {
    let hidden = keys.need("hidden_size")?;
    let experts =
        tally.routing.map(|routing| Experts { params: tally.sum(Class::Experts), ..routing });
    Ok(Shape {
        params: tally.modules.iter().map(|module| module.params).sum(),
        embedding: keys.need("vocab_size")? * hidden,
        tied: tables::tied(keys),
        lookup: tally.sum(Class::Lookup),
        layers: layers as f64,
        bare_ffn_layers: tally.bare_layers,
        hidden,
        heads: keys.size("num_attention_heads")?.unwrap_or(1.0),
        max_context: keys.size("max_position_embeddings")?,
        experts,
        recurrent: (tally.recurrent_layers > 0.0).then_some(Recurrent {
            layers: tally.recurrent_layers,
            state_bytes: 4.0 * tally.state_values,
        }),
        caches: tally.caches.finish(),
        design: Design {
            family: Design::family_of(keys.family()),
            mtp_layers: keys.count("num_nextn_predict_layers")?.unwrap_or(0.0),
            is_ungated: feed_forward::matrices(keys)? < 3.0,
            vision_params: vision::params(keys).unwrap_or(0.0),
            ..tally.design
        },
    })
}

fn name(keys: Keys) -> Option<String> {
    let path = keys.text("_name_or_path")?.trim_end_matches('/');
    let name = text::excerpt(path.rsplit(['/', '\\']).next()?);
    name.contains(char::is_alphabetic).then_some(name)
}

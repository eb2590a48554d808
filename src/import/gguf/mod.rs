//! A GGUF file's header, read in slices, and the model that it describes.

mod cursor;
mod header;
mod layers;
mod reader;
mod shards;
mod types;
mod weights;

use super::text::excerpt;
use super::{Imported, MAX_LAYERS, Refusal, Result};
use crate::catalog::{Design, Experts, Shape};
use header::{Metadata, Tensor};
use weights::Weights;

pub use header::Header;
pub use reader::Reader;
pub use shards::shard_names;

/// A good size for the slices given to a [`Reader`]. Most headers take one to four of them.
pub const SLICE_BYTES: usize = 2 << 20;

const WANTED: &str = "a GGUF language model";

pub fn is_gguf(start: &[u8]) -> bool {
    start.starts_with(b"GGUF")
}

/// The model in one file, or in all the shards of a split one, given in any order. A projector
/// that comes with them is left out.
pub fn model(headers: &[Header]) -> Result<Imported> {
    if !headers.iter().any(is_projector) {
        return language_model(headers);
    }
    let rest: Vec<Header> = headers.iter().filter(|it| !is_projector(it)).cloned().collect();
    if rest.is_empty() {
        return Err(Refusal::Projector);
    }
    let mut imported = language_model(&rest)?;
    imported.notes.push("The projector (mmproj) that came with it is not counted.".into());
    Ok(imported)
}

/// Early ones have no `general.type`, and some have no architecture.
fn is_projector(Header { metadata, .. }: &Header) -> bool {
    matches!(metadata.text("general.type"), Some("mmproj" | "clip-vision" | "projector"))
        || metadata.architecture() == "clip"
        || metadata.text("clip.projector_type").is_some()
}

fn language_model(headers: &[Header]) -> Result<Imported> {
    let metadata = &shards::first_of_whole_set(headers)?.metadata;
    let tensors: Vec<&Tensor> = headers.iter().flat_map(|header| &header.tensors).collect();
    refuse_other_files(metadata, &tensors)?;

    let layers = layer_count(metadata)?;
    let weights = Weights::sum(&tensors, layers);
    let mixers = layers::read(metadata, &tensors, layers)?;
    let shape = Shape {
        params: weights.params(),
        embedding: weights.embedding.params,
        tied: weights.head.params == 0.0,
        lookup: weights.lookup.params,
        layers: layers as f64,
        bare_ffn_layers: mixers.bare_layers,
        hidden: metadata.need("embedding_length")?,
        heads: metadata.largest("attention.head_count").unwrap_or(1.0),
        max_context: metadata.largest("context_length"),
        experts: experts(metadata, &weights)?,
        recurrent: mixers.recurrent,
        caches: mixers.caches.finish(),
        design: design(metadata, &tensors, &weights),
    };
    shape.check().map_err(Refusal::Impossible)?;
    let stored = weights.stored(&shape, metadata);
    stored.bits.check().map_err(Refusal::Impossible)?;
    let name = metadata.text("general.name").map(excerpt).filter(|name| !name.is_empty());
    Ok(Imported { name, shape, stored: Some(stored), notes: notes(headers, metadata, &weights) })
}

fn refuse_other_files(metadata: &Metadata, tensors: &[&Tensor]) -> Result<()> {
    let found = match (metadata.text("general.type"), metadata.architecture()) {
        (Some("adapter"), _) => "a LoRA adapter",
        (Some("imatrix"), _) => "an importance matrix",
        (_, "") => return Err(Refusal::MissingKey("general.architecture".into())),
        (_, family) if family.contains("bert") || family.starts_with("t5") => "an encoder model",
        _ if tensors.is_empty() => "a vocabulary without weights",
        _ if !tensors.iter().any(|tensor| tensor.name == weights::EMBEDDING) => {
            "a GGUF file without a token embedding"
        }
        _ => return Ok(()),
    };
    Err(Refusal::WrongKind { found, wanted: WANTED })
}

/// `block_count` includes the draft layers.
fn layer_count(metadata: &Metadata) -> Result<usize> {
    let (blocks, limit) = (metadata.need("block_count")?, MAX_LAYERS as u64);
    if blocks as u64 > limit {
        return Err(Refusal::TooMany { what: "layers", claimed: blocks as u64, limit });
    }
    Ok((blocks - metadata.largest("nextn_predict_layers").unwrap_or(0.0)) as usize)
}

fn experts(metadata: &Metadata, weights: &Weights) -> Result<Option<Experts>> {
    if weights.expert_layers.is_empty() {
        return Ok(None);
    }
    let layers = weights.expert_layers.len() as f64;
    let most_used = metadata.need("expert_used_count")?;
    let used_in = |&layer: &usize| metadata.at("expert_used_count", layer).unwrap_or(most_used);
    Ok(Some(Experts {
        params: weights.experts.params,
        total: metadata.need("expert_count")?,
        used: weights.expert_layers.iter().map(used_in).sum::<f64>() / layers,
        layers,
        native_bits: weights.native_expert_bits(),
    }))
}

fn design(metadata: &Metadata, tensors: &[&Tensor], weights: &Weights) -> Design {
    let count = |key| metadata.largest(key).unwrap_or(0.0);
    let is_gate = |part: &str| part.starts_with("ffn_gate") && !part.starts_with("ffn_gate_inp");
    let has_gate = tensors.iter().any(|it| it.in_layer().is_some_and(|(_, part)| is_gate(part)));
    let tower = tensors.iter().filter(|it| it.name.starts_with("v.") || it.name.starts_with("mm."));
    Design {
        family: Design::family_of(metadata.architecture()),
        mtp_layers: count("nextn_predict_layers"),
        leading_dense_layers: weights.expert_layers.first().map_or(0.0, |first| *first as f64),
        ffn_width: count("feed_forward_length"),
        expert_width: count("expert_feed_forward_length"),
        // Phi and GLM keep the gate inside the up matrix.
        is_ungated: !has_gate && !["phi3", "glm4", "chatglm"].contains(&metadata.architecture()),
        vision_params: tower.fold(0.0, |sum, tensor| sum + tensor.params),
    }
}

fn notes(headers: &[Header], metadata: &Metadata, weights: &Weights) -> Vec<String> {
    let mut notes = Vec::new();
    let missing: f64 = headers.iter().map(Header::missing_bytes).sum();
    if missing > 0.0 {
        notes.push(format!(
            "The file is {} shorter than its tensors need, like an unfinished download. The \
             figures are for the whole model.",
            megabytes(missing)
        ));
    }
    if weights.unloaded.bytes > 0.0 {
        notes.push(format!(
            "Draft (MTP) layers and vision or audio parts are not counted: {} of this file.",
            megabytes(weights.unloaded.bytes)
        ));
    }
    if layers::window_is_unexplained(metadata) {
        notes.push(
            "The file gives a sliding window but not which layers use it, so every layer was \
             taken to keep the whole chat."
                .into(),
        );
    }
    notes
}

fn megabytes(bytes: f64) -> String {
    format!("{} MB", (bytes / 1e6).ceil())
}

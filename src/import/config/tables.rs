//! The weights outside the layers: the embedding, the head and the lookup tables.

use serde_json::Value;

use super::keys::{Keys, whole};
use super::tally::{Class, Tally};
use crate::import::{MAX_LAYERS, Result};

pub fn add(keys: Keys, layers: usize, tally: &mut Tally) -> Result<()> {
    let hidden = keys.need("hidden_size")?;
    let table = keys.need("vocab_size")? * hidden;
    tally.add("model.embed_tokens", Class::Embedding, table);
    tally.add("model.norm", Class::Unquantised, hidden);
    if !tied(keys) {
        tally.add("lm_head", Class::Head, table);
    }
    if keys.flag("learned_positions") {
        tally.add("model.wpe", Class::Lookup, keys.need("max_position_embeddings")? * hidden);
    }
    add_per_layer_embeddings(keys, layers, tally)?;
    add_ngram_tables(keys, tally)
}

/// transformers 4 leaves the key out when it is true, which is the best guess for an unfamiliar
/// family. A familiar one that is tied says so in its defaults.
pub fn tied(keys: Keys) -> bool {
    keys.switch("tie_word_embeddings").unwrap_or(!keys.is_familiar())
}

fn add_per_layer_embeddings(keys: Keys, layers: usize, tally: &mut Tally) -> Result<()> {
    let Some(width) = keys.size("hidden_size_per_layer_input")? else { return Ok(()) };
    let row = layers as f64 * width;
    let rows = keys.need("vocab_size_per_layer_input")?;
    tally.add("model.embed_tokens_per_layer", Class::Lookup, rows * row);
    // One projection for the whole model, and a gate and a projection in each layer.
    tally.add("model.per_layer_projection", Class::Linear, 3.0 * keys.need("hidden_size")? * row);
    Ok(())
}

/// Each table's row is projected to a key for every residual stream, and to one value.
fn add_ngram_tables(keys: Keys, tally: &mut Tally) -> Result<()> {
    let outputs = (keys.size("hc_mult")?.unwrap_or(1.0) + 1.0) * keys.need("hidden_size")?;
    if let Some(rows) = keys.size("ngram_vocab_size_base")? {
        let tables = keys.get("ple_layer_ids").and_then(Value::as_array).map_or(1, Vec::len) as f64;
        let width = tables * keys.need("ple_embed_dim")?;
        tally.add("model.ple.ngram_embedding", Class::Lookup, rows * width);
        tally.add("model.ple.proj", Class::Linear, width * outputs);
    }
    for rows in keys.list("engram_num_embeddings").unwrap_or_default().iter().take(MAX_LAYERS) {
        let width = keys.need("engram_head_dim")?;
        let rows_read =
            (keys.need("engram_max_ngram_size")? - 1.0) * keys.need("engram_n_heads")?;
        tally.add(
            "model.engram.embed",
            Class::Lookup,
            whole("engram_num_embeddings", rows)? * width,
        );
        tally.add("model.engram.proj", Class::Linear, rows_read * width * outputs);
    }
    Ok(())
}

//! Finds a setting under any of its spellings, wherever the file or its family puts it.

use serde_json::Value;

use crate::import::text::excerpt;
use crate::import::{Refusal, Result};

/// The spellings of a key. The code asks for the first, and a point steps into an object.
#[rustfmt::skip]
const SPELLINGS: &[&[&str]] = &[
    &["_name_or_path", "model_name"],
    &["hidden_size", "n_embd", "d_model", "n_embed", "dim"],
    &["num_hidden_layers", "n_layer", "n_layers", "num_layers"],
    &["num_attention_heads", "n_head", "n_heads", "num_heads", "attention_heads"],
    &["num_key_value_heads", "num_kv_heads", "n_head_kv", "n_kv_heads", "multi_query_group_num",
      "num_attention_groups", "attn_config.kv_n_heads"],
    &["head_dim", "attention_head_dim", "kv_channels"],
    &["vocab_size", "padded_vocab_size"],
    &["max_position_embeddings", "n_positions", "max_seq_len", "seq_length", "n_ctx",
      "model_max_length"],
    &["tie_word_embeddings", "tie_embedding", "tied_embeddings"],
    &["intermediate_size", "n_inner", "ffn_hidden_size", "ffn_dim", "hidden_dim",
      "ffn_config.ffn_hidden_size"],
    &["intermediate_size_mlp", "dense_intermediate_size"],
    &["hidden_act", "hidden_activation", "activation_function"],
    &["layer_types", "layers_block_type"],
    &["sliding_window", "sliding_window_size", "attention_chunk_size"],
    &["sliding_window_pattern", "_sliding_window_pattern", "global_attn_every_n_layers"],
    &["attn_layer_indices", "full_attn_idxs"],
    &["num_experts", "num_local_experts", "n_routed_experts", "moe_num_experts",
      "ffn_config.moe_num_experts", "moe.num_experts"],
    &["num_experts_per_tok", "top_k_experts", "experts_per_token", "num_experts_per_token", "moe_k",
      "moe_topk", "moe_top_k", "ffn_config.moe_top_k", "moe.num_experts_per_tok"],
    &["moe_intermediate_size", "expert_intermediate_size", "expert_ffn_hidden_size",
      "moe.expert_hidden_dim"],
    &["n_shared_experts", "num_shared_experts", "num_shared_expert", "moe_num_shared_experts"],
    &["shared_expert_intermediate_size", "shared_intermediate_size",
      "moe_shared_expert_intermediate_size", "share_expert_dim"],
    &["first_k_dense_replace", "num_dense_layers", "moe_layer_start_index"],
    &["decoder_sparse_step", "interleave_moe_layer_step", "moe_layer_interval"],
    &["index_head_dim", "indexer_head_dim"],
    &["index_n_heads", "indexer_n_heads"],
    &["index_topk", "indexer_budget"],
    &["index_kpool", "indexer_compress_ratio"],
    &["hc_mult", "hc_count"],
    &["kda_num_heads", "linear_attn_config.num_heads", "linear_num_heads"],
    &["kda_head_dim", "linear_attn_config.head_dim", "linear_head_dim"],
    &["conv_kernel", "mamba_d_conv", "linear_conv_kernel_dim",
      "linear_attn_config.short_conv_kernel_size"],
    &["mamba_d_state", "ssm_state_size", "state_size"],
    &["mamba_n_heads", "mamba_num_heads", "num_heads"],
    &["mamba_d_head", "mamba_head_dim"],
    &["mamba_n_groups", "n_groups"],
    &["mamba_expand", "expand"],
    &["mamba_dt_rank", "time_step_rank"],
    &["num_nextn_predict_layers", "mtp_num_hidden_layers", "num_mtp_modules", "num_mtp_layers"],
    &["quantization_config", "quantization", "compression_config"],
    &["expert_dtype", "quantization_config.expert_dtype"],
    &["torch_dtype", "dtype"],
];

/// Where multimodal models keep their text model's settings.
const WRAPPERS: [&str; 4] =
    ["text_config", "llm_config", "language_config", "thinker_config.text_config"];

const MAX_COUNT: f64 = 1e10;

/// What each `model_type` leaves unsaid: the defaults of its class in transformers, and traits of
/// its code, such as `ffn_matrices`, that no config has a key for.
pub fn families() -> Value {
    serde_json::from_str(include_str!("families.json")).unwrap_or_default()
}

/// A config's settings, as the whole model or one layer sees them.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    layer_overrides: Option<&'a Value>,
    text_model: Option<&'a Value>,
    file: &'a Value,
    defaults: Option<&'a Value>,
    layer: usize,
}

impl<'a> Keys<'a> {
    pub fn new(file: &'a Value, families: &'a Value) -> Self {
        let text_model = WRAPPERS.iter().find_map(|wrapper| find(file, wrapper));
        let keys = Self { layer_overrides: None, text_model, file, defaults: None, layer: 0 };
        let family = keys.family();
        let mut known = families.as_object().into_iter().flatten();
        let entry = known.find(|(names, _)| names.split(' ').any(|name| name == family));
        Self { defaults: entry.map(|(_, defaults)| defaults), ..keys }
    }

    /// The settings of one layer: lists of numbers give its entry.
    pub fn for_layer(self, layer: usize) -> Self {
        let spellings = [format!("{layer}"), format!("{layer:02}"), format!("{layer:03}")];
        let layer_overrides = self
            .get("per_layer_config")
            .and_then(|layers| spellings.iter().find_map(|index| layers.get(index)));
        Self { layer_overrides, layer, ..self }
    }

    pub fn family(self) -> &'a str {
        self.text("model_type").unwrap_or_default().trim_end_matches("_text")
    }

    pub fn is_familiar(self) -> bool {
        self.defaults.is_some()
    }

    pub fn get(self, key: &str) -> Option<&'a Value> {
        let alone = [key];
        let spellings = SPELLINGS.iter().find(|all| all[0] == key).map_or(&alone[..], |all| all);
        let places = [self.layer_overrides, self.text_model, Some(self.file), self.defaults];
        places
            .into_iter()
            .flatten()
            .find_map(|place| spellings.iter().find_map(|spelling| find(place, spelling)))
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_str()
    }

    pub fn switch(self, key: &str) -> Option<bool> {
        let value = self.get(key)?;
        let spelt = || value.as_str()?.to_ascii_lowercase().parse().ok();
        value.as_bool().or_else(spelt).or_else(|| Some(value.as_f64()? != 0.0))
    }

    pub fn flag(self, key: &str) -> bool {
        self.switch(key) == Some(true)
    }

    /// A list, unless it is empty: configs use an empty one to mean "the default".
    pub fn list(self, key: &str) -> Option<&'a [Value]> {
        self.get(key)?.as_array().map(Vec::as_slice).filter(|list| !list.is_empty())
    }

    /// This layer's entry in a list that has one for each layer.
    pub fn entry(self, key: &str) -> Result<Option<&'a Value>> {
        let too_short = || bad_value(key, "a list with an entry for each layer", &"shorter".into());
        self.list(key).map(|list| list.get(self.layer).ok_or_else(too_short)).transpose()
    }

    /// Whether a list of layer numbers names this layer; `None` without such a list.
    pub fn names_layer(self, key: &str) -> Option<bool> {
        let layers = self.get(key)?.as_array()?;
        Some(layers.iter().take(crate::import::MAX_LAYERS).any(|layer| *layer == self.layer))
    }

    pub fn count(self, key: &str) -> Result<Option<f64>> {
        let value = match self.get(key) {
            Some(Value::Array(_)) => self.entry(key)?,
            other => other,
        };
        value.map(|value| whole(key, value)).transpose()
    }

    /// A count for which zero means "absent".
    pub fn size(self, key: &str) -> Result<Option<f64>> {
        Ok(self.count(key)?.filter(|&count| count > 0.0))
    }

    pub fn need(self, key: &str) -> Result<f64> {
        match self.count(key)? {
            Some(0.0) => Err(bad_value(key, "at least 1", &0.into())),
            Some(count) => Ok(count),
            None => Err(Refusal::MissingKey(key.into())),
        }
    }
}

pub fn whole(key: &str, value: &Value) -> Result<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number
        .filter(|number| number.fract() == 0.0 && (0.0..=MAX_COUNT).contains(number))
        .ok_or_else(|| bad_value(key, "a whole number from 0 to ten billion", value))
}

pub fn bad_value(key: &str, wanted: &'static str, found: &Value) -> Refusal {
    Refusal::BadValue { key: key.into(), wanted, found: excerpt(&found.to_string()) }
}

fn find<'a>(object: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(object, |value, key| value.get(key)).filter(|value| !value.is_null())
}

//! The many names that configs give to one setting.

/// The spellings of a key. The code asks for the first, and a point steps into an object.
#[rustfmt::skip]
const SPELLINGS: &[&[&str]] = &[
    &["_name_or_path", "model_name"],
    &["hidden_size", "n_embd", "d_model", "n_embed", "dim"],
    &["num_hidden_layers", "n_layer", "n_layers", "num_layers"],
    &["num_attention_heads", "n_head", "n_heads", "num_heads", "attention_heads"],
    &["num_key_value_heads", "num_kv_heads", "n_head_kv", "n_kv_heads", "multi_query_group_num",
      "num_attention_groups", "attn_config.kv_n_heads"],
    &["swa_num_attention_heads", "attention_other_setting.num_attention_heads"],
    &["swa_num_key_value_heads", "attention_other_setting.num_attention_groups"],
    &["head_dim", "attention_head_dim", "kv_channels", "dim_head", "d_head"],
    &["vocab_size", "padded_vocab_size"],
    &["max_position_embeddings", "n_positions", "max_seq_len", "seq_length", "n_ctx",
      "model_max_length"],
    &["tie_word_embeddings", "tie_embedding", "tied_embeddings"],
    &["intermediate_size", "n_inner", "ffn_hidden_size", "ffn_dim", "hidden_dim",
      "ffn_config.ffn_hidden_size", "dff", "dim_ff"],
    &["intermediate_size_mlp", "dense_intermediate_size", "first_dense_intermediate_size",
      "mlp_only_intermediate_size", "prefix_dense_intermediate_size"],
    &["hidden_act", "hidden_activation", "activation_function"],
    &["layer_types", "layers_block_type"],
    &["sliding_window", "sliding_window_size", "attention_chunk_size", "attention.window_length"],
    &["sliding_window_pattern", "_sliding_window_pattern", "global_attn_every_n_layers"],
    &["attn_layer_indices", "full_attn_idxs"],
    &["num_experts", "num_local_experts", "n_routed_experts", "moe_num_experts",
      "ffn_config.moe_num_experts", "moe.num_experts"],
    &["num_experts_per_tok", "top_k_experts", "experts_per_token", "num_experts_per_token", "moe_k",
      "moe_topk", "moe_top_k", "ffn_config.moe_top_k", "moe.num_experts_per_tok"],
    &["moe_intermediate_size", "expert_intermediate_size", "expert_ffn_hidden_size",
      "expert_hidden_dim", "moe.expert_hidden_dim"],
    &["moe_latent_size", "routed_expert_hidden_size"],
    &["attn_output_gate", "attention_output_gate", "mla_use_output_gate"],
    &["n_shared_experts", "num_shared_experts", "num_shared_expert", "moe_num_shared_experts"],
    &["shared_expert_intermediate_size", "shared_intermediate_size",
      "moe_shared_expert_intermediate_size", "shared_experts_intermediate_size", "share_expert_dim"],
    &["moe_layers", "moe_layers_enum"],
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

/// Parts of the names of keys that have no bearing on size or speed.
#[rustfmt::skip]
const BESIDE_THE_POINT: &[&str] = &[
    "token_", "rope", "rotary", "position", "architectures", "version", "seed", "chunk", "scal",
    "_tp", "limit", "n_group", "topk_group", "expert_group", "qk_head_dim", "audio", "vision",
    "anyres", "mtp_", "dspark",
];

/// Keys that only some models' layers call for, that repeat another, or whose weights are few.
#[rustfmt::skip]
const KNOWN_BESIDES: &[&str] = &[
    "vocab_size_per_layer_input", "org_vocab_size", "block_dim", "conv_dim", "mlp_only_layers",
    "mlp_intermediate_size", "num_hash_layers", "candidate_block_size", "attn_res_block_size",
    "engram_vocab_size", "engram_compressed_vocab_size", "heads_per_ngram", "ngram_size",
    "make_ngram_vocab_size_divisible_by", "ple_conv_kernel_size", "max_window_layers",
    "no_repeat_ngram_size",
];

/// Words in the names of keys that count weights or rows of a cache.
#[rustfmt::skip]
const OF_SIZE: &[&str] = &[
    "size", "sizes", "dim", "dims", "width", "rank", "layers", "experts", "heads", "channels",
    "window", "embeddings",
];

pub fn of<'a>(key: &'a &'a str) -> &'a [&'a str] {
    SPELLINGS.iter().find(|all| all[0] == *key).map_or(std::slice::from_ref(key), |all| all)
}

/// Whether a key that was not asked for is harmless: this model has no use for it.
pub fn is_understood(name: &str) -> bool {
    BESIDE_THE_POINT.iter().any(|part| name.contains(part))
        || KNOWN_BESIDES.contains(&name)
        || SPELLINGS.iter().any(|all| all.contains(&name))
}

pub fn bears_a_size(name: &str) -> bool {
    name.split('_').any(|word| OF_SIZE.contains(&word))
}

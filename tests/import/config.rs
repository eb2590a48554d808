use serde_json::{Value, json};
use tokenpace::catalog::{CacheKind, Shape};
use tokenpace::import::{Imported, Refusal, config};
use tokenpace::scenario::Reading;

use crate::{assert_near, cached_values};

/// Reads Llama 3 8B's dimensions with `changes` laid over them.
pub fn read(changes: &Value) -> Result<Imported, Refusal> {
    let mut file = json!({
        "model_type": "llama", "hidden_size": 4096, "num_hidden_layers": 32, "vocab_size": 128_256,
        "num_attention_heads": 32, "num_key_value_heads": 8, "intermediate_size": 14336,
    });
    file.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    config::read(file.to_string().as_bytes())
}

fn shape(changes: &Value) -> Shape {
    read(changes).unwrap().shape
}

#[test]
fn a_dense_model_is_counted_exactly() {
    let model = read(&json!({ "_name_or_path": "someone/My-Model/" })).unwrap();
    assert_eq!(model.shape.params, 8_030_261_248.0);
    assert_eq!(cached_values(&model.shape, 1.0), 65536.0);
    assert_eq!(
        (model.name.as_deref(), model.stored, model.notes),
        (Some("My-Model"), None, vec![])
    );
}

#[test]
fn experts_replace_the_dense_network() {
    let mixtral = shape(&json!({
        "model_type": "mixtral", "vocab_size": 32000, "num_local_experts": 8, "num_experts_per_tok": 2,
    }));
    assert_eq!(mixtral.params, 46_702_792_704.0);
    assert_near(mixtral.active(), 12.75e9);
}

#[test]
fn every_way_of_placing_experts_is_read() {
    let placements = [
        (json!({ "first_k_dense_replace": 3 }), 29.0),
        (json!({ "decoder_sparse_step": 2, "mlp_only_layers": [1] }), 15.0),
        (json!({ "expert_layer_period": 4, "expert_layer_offset": 1 }), 8.0),
        (json!({ "moe_layer_start_index": 1, "moe_layer_end_index": -1 }), 31.0),
        (json!({ "moe_layers": [3, 5] }), 2.0),
        (json!({ "moe_layers_enum": "3,4, 31" }), 3.0),
    ];
    for (mut changes, layers) in placements {
        changes["num_experts"] = 8.into();
        changes["moe_topk"] = vec![2; 32].into();
        assert_eq!(shape(&changes).experts.unwrap().layers, layers, "{changes}");
    }
}

#[test]
fn a_window_counts_only_where_it_is_used() {
    let window = |changes| shape(&changes).caches[0].window;
    assert_eq!(window(json!({ "sliding_window": 4096 })), Some(4096.0));
    assert_eq!(window(json!({ "sliding_window": 4096, "use_sliding_window": false })), None);
    assert_eq!(window(json!({ "sliding_window": 8192, "max_position_embeddings": 4096 })), None);
}

#[test]
fn a_family_supplies_what_a_wrapped_config_leaves_out() {
    let file = br#"{"vision_config": {"hidden_size": 1152}, "text_config": {"sliding_window": 1024,
        "model_type": "gemma3_text", "hidden_size": 2560, "intermediate_size": 10240,
        "num_hidden_layers": 34}}"#;
    let gemma = config::read(file).unwrap().shape;
    assert_near(gemma.params, 3.88e9);
    assert!(gemma.tied);
    assert_eq!(cached_values(&gemma, 32768.0), 2048.0 * (5.0 * 32768.0 + 29.0 * 1024.0));
}

#[test]
fn sharing_layers_read_a_cache_without_storing_one() {
    let gemma = shape(&json!({ "model_type": "gemma4", "num_kv_shared_layers": 20 }));
    let full = gemma.caches.iter().find(|cache| cache.window.is_none()).unwrap();
    assert_eq!((full.layers, full.readers, full.width), (2.0, Some(5.0), 512.0));
}

#[test]
fn latent_attention_keeps_one_row_and_an_indexer_adds_keys() {
    let sparse = shape(&json!({
        "kv_lora_rank": 512, "qk_rope_head_dim": 64, "qk_nope_head_dim": 128, "v_head_dim": 128,
        "index_head_dim": 128, "index_n_heads": 64, "index_topk": 2048,
    }));
    assert_eq!((sparse.caches[0].kind, sparse.caches[0].top), (CacheKind::Latent, Some(2048.0)));
    assert_eq!(cached_values(&sparse, 1.0), 32.0 * (576.0 + 128.0));
}

#[test]
fn compressed_rows_grow_beside_a_fixed_window() {
    let compressed = shape(&json!({
        "num_hidden_layers": 3, "head_dim": 512, "o_lora_rank": 1024, "o_groups": 8,
        "sliding_window": 128, "compress_ratios": [0, 4, 128, 0],
        "index_head_dim": 128, "index_n_heads": 64, "index_topk": 512,
    }));
    assert_eq!(
        cached_values(&compressed, 1024.0),
        3.0 * 128.0 * 512.0 + 256.0 * 640.0 + 8.0 * 512.0
    );
}

#[test]
fn linear_layers_keep_a_state_instead_of_a_cache() {
    let hybrid = shape(&json!({
        "model_type": "qwen3_5", "linear_num_key_heads": 16, "linear_num_value_heads": 32,
        "linear_key_head_dim": 128, "linear_value_head_dim": 128,
    }));
    assert_eq!(hybrid.recurrent.unwrap().state_bytes, 52_690_944.0);
    assert_eq!(hybrid.caches[0].layers, 8.0);
}

#[test]
fn a_nemotron_layer_has_one_part() {
    let nemotron = shape(&json!({
        "model_type": "nemotron_h", "num_hidden_layers": 5, "hybrid_override_pattern": "M-M*-",
        "mamba_num_heads": 128, "mamba_head_dim": 64, "ssm_state_size": 128,
    }));
    assert_eq!((nemotron.bare_ffn_layers, nemotron.recurrent.unwrap().layers), (2.0, 2.0));
}

#[test]
fn multi_query_overrules_a_resaved_head_count() {
    let falcon = shape(&json!({ "model_type": "falcon", "num_key_value_heads": 32 }));
    assert_eq!(falcon.caches[0].heads, 1.0);
}

#[test]
fn old_spellings_and_pythons_infinity_are_read() {
    let file = br#"{"model_type": "gpt2", "n_embd": 768, "n_layer": 12, "n_head": 12,
        "n_positions": 1024, "vocab_size": 50257, "limit": [-Infinity, NaN], "_name_or_path": "NaN"}"#;
    let model = config::read(file).unwrap();
    assert_near(model.shape.params, 124.4e6);
    assert_eq!(model.name.as_deref(), Some("NaN"));
}

#[test]
fn an_unfamiliar_family_lists_its_assumptions() {
    let notes = read(&json!({ "model_type": "novel" })).unwrap().notes.join(" ");
    assert!(notes.contains("\"novel\" is unfamiliar") && notes.contains("`tie_word_embeddings`"));
}

#[test]
fn a_refusal_names_the_key_or_the_count() {
    let faults = [
        (json!({ "vocab_size": null }), "no `vocab_size`"),
        (json!({ "intermediate_size": null }), "no `intermediate_size`"),
        (json!({ "num_attention_heads": 0 }), "`num_attention_heads` must be at least 1"),
        (json!({ "hidden_size": -1 }), "`hidden_size` must be"),
        (json!({ "hidden_size": 1e300 }), "`hidden_size` must be"),
        (json!({ "num_hidden_layers": 1e9 }), "claims 1000000000 layers"),
        (json!({ "layer_types": ["full_attention"] }), "an entry for each layer"),
        (json!({ "layer_types": vec!["quantum"; 32] }), "of the kind \"quantum\""),
        (json!({ "num_experts": 4, "num_experts_per_tok": 5 }), "the experts a token"),
        (json!({ "is_encoder_decoder": true }), "encoder-decoder"),
        (json!({ "peft_type": "LORA" }), "LoRA adapter"),
    ];
    for (changes, cause) in faults {
        let message = read(&changes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn pruned_layers_are_read_one_by_one() {
    let whole = json!({ "attention": { "n_heads_in_group": 4 }, "ffn": { "ffn_mult": 5.25 } });
    let pruned = json!({ "attention": { "no_op": true }, "ffn": { "replace_with_linear": true } });
    let read_with = |last: &Value| {
        let blocks = [vec![&whole; 31], vec![last]].concat();
        shape(&json!({
            "model_type": "nemotron-nas", "intermediate_size": null, "num_key_value_heads": null,
            "block_configs": blocks,
        }))
    };
    let mut plain = shape(&json!({}));
    plain.design.family = "nemotronnas".into();
    assert_eq!(read_with(&whole), plain);
    // The layer loses its 218,103,808 weights, and gains one square matrix.
    assert_eq!(read_with(&pruned).params, 8_030_261_248.0 - 218_103_808.0 + 4096.0 * 4096.0);
    assert_eq!(cached_values(&read_with(&pruned), 1.0), 31.0 * 2048.0);
}

#[test]
fn networks_that_are_listed_as_layers_are_counted_once() {
    let kinds = ["full_attention", "mlp"].repeat(32);
    let listed = shape(&json!({ "num_hidden_layers": 64, "layer_types": kinds }));
    assert_near(listed.params, 8.03e9);
}

#[test]
fn experts_that_are_switched_off_are_not_counted() {
    let off = json!({ "is_moe": false, "num_experts": 64, "num_experts_per_tok": 2 });
    assert_eq!(shape(&off).experts, None);
}

#[test]
fn an_unfamiliar_family_has_its_unread_keys_named() {
    let odd = json!({ "model_type": "novel", "lru_width": 2560, "eos_token_id": [2], "n_ctx": 8 });
    assert_eq!(
        read(&odd).unwrap().notes.last().unwrap(),
        "These keys were not understood, so the count may be off: `lru_width`."
    );
}

#[test]
fn a_familiar_family_has_an_unknown_size_named() {
    let notes = |changes| read(&changes).unwrap().notes.join(" ");
    assert!(notes(json!({ "adapter_rank": 64, "batch": 8 })).ends_with("off: `adapter_rank`."));
    assert!(notes(json!({ "sparsity": { "index_dim": 128 } })).ends_with("off: `sparsity`."));
    // A key that is known, and of no use to this model, is no cause for doubt.
    assert_eq!(notes(json!({ "moe_intermediate_size": 768 })), "");
}

#[test]
fn experts_may_work_in_a_latent_width() {
    let experts = |latent: Value| {
        let changes = json!({
            "num_experts": 8, "num_experts_per_tok": 2, "routed_expert_hidden_size": latent,
        });
        shape(&changes).expert_params()
    };
    assert_eq!(experts(json!(2048)), experts(Value::Null) / 2.0);
}

#[test]
fn an_attention_gate_that_no_key_names_is_counted() {
    let gated = shape(&json!({ "model_type": "muse_glimmer_text" }));
    assert_eq!(gated.params - shape(&json!({})).params, 32.0 * 4096.0 * 4096.0);
}

#[test]
fn layers_that_attend_to_an_image_keep_no_cache() {
    let model =
        shape(&json!({ "model_type": "mllama_text_model", "cross_attention_layers": [3, 8] }));
    assert_eq!((model.params, cached_values(&model, 1.0)), (8_030_261_248.0, 30.0 * 2048.0));
}

#[test]
fn a_design_is_read_and_survives_a_link() {
    let model = read(&json!({
        "model_type": "glm4_moe", "n_routed_experts": 8, "num_experts_per_tok": 2,
        "moe_intermediate_size": 1408, "first_k_dense_replace": 3, "num_nextn_predict_layers": 1,
        "vision_config": { "hidden_size": 1000, "depth": "10", "intermediate_size": 3000 },
    }))
    .unwrap();
    let design = &model.shape.design;
    assert_eq!(
        (&*design.family, design.mtp_layers, design.leading_dense_layers),
        ("glm4moe", 1.0, 3.0)
    );
    assert_eq!(
        (design.ffn_width, design.expert_width, design.vision_params),
        (14336.0, 1408.0, 1e8)
    );
    let opened = Reading::of(&model.changes().query()).scenario.setup(0).unwrap();
    assert_eq!(opened.model.unwrap().shape, model.shape);
}

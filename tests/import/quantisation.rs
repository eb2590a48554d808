use serde_json::{Value, json};
use tokenpace::catalog::Stored;
use tokenpace::import::Imported;

use crate::{assert_near, config};

/// A mixture of experts with this `quantization_config`.
fn read(settings: &Value) -> Imported {
    let changes =
        json!({ "num_experts": 8, "num_experts_per_tok": 2, "quantization_config": settings });
    config::read(&changes).unwrap()
}

fn stored(settings: &Value) -> Stored {
    read(settings).stored.unwrap()
}

#[test]
fn each_method_has_its_bits_and_spares_the_tables() {
    let fp4 = json!({ "num_bits": 4, "type": "float", "group_size": 16 });
    let methods = [
        (json!({ "quant_method": "awq", "bits": 4, "group_size": 128 }), "awq", 4.156),
        (json!({ "quant_method": "gptq", "bits": 8, "group_size": -1 }), "int8", 8.0),
        (json!({ "desc_act": true, "bits": 4, "group_size": 32 }), "gptq", 4.625),
        (json!({ "quant_method": "fp8" }), "fp8", 8.0),
        (json!({ "quant_method": "fp8", "expert_dtype": "fp4" }), "fp8", 4.25),
        (json!({ "quant_method": "mxfp4" }), "mxfp4", 4.25),
        (json!({ "quant_method": "modelopt", "quant_algo": "NVFP4" }), "nvfp4", 4.5),
        (json!({ "quant_method": "bitsandbytes", "load_in_4bit": true }), "nf4", 4.5),
        (
            json!({ "config_groups": { "a": { "targets": ["Linear"], "weights": fp4 } } }),
            "nvfp4",
            4.5,
        ),
    ];
    for (settings, quant, expert_bits) in methods {
        let Stored { quant: found, bits } = stored(&settings);
        assert_eq!((found.as_str(), bits.head, bits.embedding), (quant, 16.0, 16.0));
        assert_near(bits.experts, expert_bits);
    }
}

#[test]
fn mlx_quantises_the_tables_and_lists_its_exceptions() {
    let Stored { quant, bits } =
        stored(&json!({ "bits": 4, "group_size": 64, "lm_head": { "bits": 8, "group_size": 64 } }));
    assert_eq!((quant.as_str(), bits.embedding, bits.head), ("mlx-4bit", 4.5, 8.5));
}

#[test]
fn exclusions_may_be_names_globs_or_patterns() {
    for rule in ["self_attn", "model.layers.*.self_attn", "*self_attn*", "re:.*self_attn.*"] {
        let model = read(&json!({ "quant_method": "mxfp4", "ignore": [rule] }));
        assert_eq!(model.stored.unwrap().bits.body, 16.0, "{rule}");
        assert_eq!(model.shape.experts.unwrap().native_bits, Some(4.25));
    }
}

#[test]
fn an_exclusion_reaches_no_further_than_it_says() {
    let spare =
        |rule| stored(&json!({ "quant_method": "fp8", "modules_to_not_convert": [rule] })).bits;
    assert_eq!(spare("gate").experts, 8.0);
    assert_eq!(spare("model.language_model.layers.1.mlp*").experts, 8.25);
}

#[test]
fn what_cannot_be_read_is_said() {
    let unknown = read(&json!({ "quant_method": "novel" }));
    assert!(unknown.stored.is_none() && unknown.notes[0].contains("novel"));
    let lookahead = read(&json!({ "quant_method": "fp8", "ignore": ["re:(?!a)b"] }));
    assert!(lookahead.notes[0].contains("patterns"));
}

#[test]
fn an_exl_model_is_not_taken_for_gptq() {
    let Stored { quant, bits } =
        stored(&json!({ "quant_method": "exl3", "bits": 3.1, "head_bits": 6 }));
    assert_eq!((&*quant, bits.head, bits.embedding), ("exl3-3.0bpw", 6.0, 16.0));
    assert_near(bits.experts, 3.1);
    assert_eq!(stored(&json!({ "quant_method": "exl2", "bits": 4.25 })).quant, "exl2-4.25bpw");
}

use tokenpace::catalog::Shape;
use tokenpace::import::{Imported, Refusal, gguf};

use crate::cached_values;
use crate::gguf_file::{F16, File, MXFP4, Q8_0, list, read};

fn model(file: &File) -> Imported {
    gguf::model(&[file.header()]).unwrap()
}

fn shape(file: &File) -> Shape {
    model(file).shape
}

fn bytes(model: &Imported) -> u64 {
    model.shape.stored_bytes(model.stored.as_ref().unwrap().bits).round() as u64
}

#[test]
fn the_size_of_the_slices_does_not_matter() {
    let file = File::model("llama", 2);
    for slice_bytes in [1, 7, gguf::SLICE_BYTES] {
        assert_eq!(read(&file.bytes(), slice_bytes, None), Ok(file.header()));
    }
}

#[test]
fn the_stored_bits_give_back_the_tensors_bytes() {
    let file = File::model("gpt-oss", 2)
        .number("expert_count", 32)
        .number("expert_used_count", 4)
        .tensor("blk.1.ffn_up_exps.weight", 32 * 512, MXFP4)
        .tensor("per_layer_token_embd.weight", 300, Q8_0)
        .tensor("output.weight", 2000, Q8_0);
    let model = model(&file);
    assert_eq!(bytes(&model), file.data_bytes);
    let experts = model.shape.experts.unwrap();
    assert_eq!((experts.layers, experts.used, experts.native_bits), (1.0, 4.0, Some(4.25)));
    assert_eq!((model.shape.tied, model.shape.lookup), (false, 76800.0));
    assert_eq!(model.stored.unwrap().quant, "mxfp4");
}

#[test]
fn a_forks_tensor_type_is_sized_by_its_offsets() {
    let file = File::model("llama", 1).tensor("blk.0.attn_q.weight", 64, 144).tensor(
        "output.weight",
        2000,
        F16,
    );
    assert_eq!(bytes(&model(&file)), file.data_bytes);
}

#[test]
fn draft_layers_are_left_out() {
    let model = model(&File::model("glm4moe", 3).number("nextn_predict_layers", 1));
    let mut without = shape(&File::model("glm4moe", 2));
    without.design.mtp_layers = 1.0;
    assert_eq!(model.shape, without);
    assert!(model.notes[0].contains("MTP"));
}

#[test]
fn each_layer_has_its_own_heads_window_and_head_size() {
    let gemma = File::model("gemma4", 4)
        .numbers("attention.head_count_kv", &[4, 1, 4, 1])
        .numbers("attention.sliding_window_pattern", &[1, 0, 1, 0])
        .number("attention.sliding_window", 100)
        .number("attention.key_length", 64)
        .number("attention.key_length_swa", 32)
        .number("attention.shared_kv_layers", 1);
    assert_eq!(cached_values(&shape(&gemma), 1000.0), 2.0 * 100.0 * 256.0 + 1000.0 * 128.0);
}

#[test]
fn a_family_may_imply_its_window_pattern() {
    let windows =
        |family| shape(&File::model(family, 6).number("attention.sliding_window", 64)).caches[0];
    assert_eq!((windows("gemma3").layers, windows("gemma3").window), (5.0, Some(64.0)));
    assert_eq!(windows("phi3").window, None);
}

#[test]
fn latent_attention_allocates_no_values() {
    let deepseek = File::model("deepseek2", 2)
        .number("attention.head_count_kv", 1)
        .number("attention.key_length", 576)
        .number("attention.value_length", 512)
        .number("attention.key_length_mla", 192);
    assert_eq!(cached_values(&shape(&deepseek), 1.0), 2.0 * 576.0);
}

#[test]
fn compressed_rows_may_be_borrowed() {
    let deepseek = File::model("deepseek41", 3)
        .number("attention.key_length", 512)
        .number("attention.sliding_window", 128)
        .numbers("attention.compress_ratios", &[0, 2, 2])
        .numbers("attention.kv_source_layers", &[1]);
    let compressed = shape(&deepseek).caches[1];
    assert_eq!(
        (compressed.layers, compressed.readers, compressed.stride),
        (1.0, Some(2.0), Some(2.0))
    );
}

#[test]
fn a_layer_without_kv_heads_is_recurrent_or_bare() {
    let nemotron = File::model("nemotron_h", 3)
        .numbers("attention.head_count_kv", &[0, 2, 0])
        .numbers("feed_forward_length", &[0, 0, 200])
        .number("ssm.state_size", 16)
        .number("ssm.inner_size", 512)
        .number("ssm.group_count", 2);
    let shape = shape(&nemotron);
    assert_eq!((shape.bare_ffn_layers, shape.caches[0].layers), (1.0, 1.0));
    assert_eq!(shape.recurrent.unwrap().state_bytes, 4.0 * (16.0 * 512.0 + 3.0 * 576.0));
}

#[test]
fn shards_come_in_any_order_but_all_and_once() {
    let first = File::model("llama", 1).shard(0, 2, 3).header();
    let second = |count, all| {
        File::default().tensor("output.weight", 2000, F16).shard(1, count, all).header()
    };
    assert!(!gguf::model(&[second(2, 3), first.clone()]).unwrap().shape.tied);
    let refusals = [
        (vec![second(2, 3)], "Missing: 1."),
        (vec![first.clone(), first.clone()], "Shard 1 was given twice"),
        (vec![first.clone(), second(3, 3)], "number of shards"),
        (vec![first, second(2, 9)], "do not add up"),
        (vec![File::model("llama", 1).header(); 2], "choose one"),
    ];
    for (headers, cause) in refusals {
        let message = gguf::model(&headers).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn any_shard_names_the_others() {
    let names = gguf::shard_names("Q8/m-00002-of-00002.gguf");
    assert_eq!(names, ["Q8/m-00001-of-00002.gguf", "Q8/m-00002-of-00002.gguf"]);
    assert_eq!(gguf::shard_names("best-of-3.gguf"), ["best-of-3.gguf"]);
}

#[test]
fn short_data_is_noted_and_a_short_header_is_refused() {
    let bytes = File::model("llama", 1).bytes();
    let header = read(&bytes, 4096, Some(bytes.len() as u64)).unwrap();
    assert!(gguf::model(&[header]).unwrap().notes[0].contains("unfinished download"));
    for length in [4, 23, 500, bytes.len() - 1] {
        assert_eq!(read(&bytes[..length], 4096, None), Err(Refusal::GgufCutShort(length as u64)));
    }
}

#[test]
fn absurd_claims_are_refused_before_their_bytes_arrive() {
    let claims = [
        [b"GGUF\x03\0\0\0".as_slice(), &[0xFF; 16]].concat(),
        File::default().pair("a", 8, &u64::MAX.to_le_bytes()).bytes(),
        File::default().pair("a", 9, &list(12, u64::MAX, vec![])).bytes(),
        File::default().tensor("a", 1 << 50, F16).bytes(),
    ];
    for bytes in claims {
        assert!(matches!(read(&bytes, 4096, None), Err(Refusal::TooMany { .. })));
    }
    let nested = File::default().pair("a", 9, &list(9, 1, vec![])).bytes();
    assert!(matches!(read(&nested, 4096, None), Err(Refusal::GgufDamaged(_))));
}

#[test]
fn a_projector_is_not_a_model() {
    let refusal = gguf::model(&[File::model("clip", 1).header()]).unwrap_err();
    assert!(refusal.to_string().contains("mmproj"));
    let [projector, model] = [File::model("clip", 1).header(), File::model("llama", 3).header()];
    let imported = gguf::model(&[projector, model.clone()]).unwrap();
    assert_eq!(imported.shape, gguf::model(&[model]).unwrap().shape);
    assert!(imported.notes.iter().any(|note| note.contains("mmproj")));
}

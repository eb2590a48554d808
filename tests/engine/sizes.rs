//! Published sizes are used, and the rules come near them for a model that has none.

use tokenpace::catalog::{Catalog, Engine};

use crate::{assert_near, setup};

fn gigabytes(query: &str) -> f64 {
    setup(query).model.unwrap().weights().0 / 1e9
}

fn by_the_rules(model: &str, quant: &str, engine: Engine) -> f64 {
    let loaded = setup(&format!("model={model}&quant={quant}")).model.unwrap();
    loaded.shape.stored_bytes(loaded.quant.bits(&loaded.shape, engine)) / 1e9
}

/// Each file is sized with all of its model's files left out of the catalogue, and compared with
/// the whole download. `--nocapture` prints the figures that `docs/names.md` quotes.
#[test]
fn the_rules_size_the_files_of_a_model_that_is_left_out() {
    let whole = Catalog::bundled();
    let mut errors = Vec::new();
    for (index, model) in whole.models.iter().enumerate().filter(|(_, it)| !it.files.is_empty()) {
        let mut rest = whole.clone();
        rest.models.remove(index);
        rest.learn_bits();
        for file in &model.files {
            let quant = rest.quants.iter().find(|quant| quant.id == file.quant).unwrap();
            let bytes = model.shape.stored_bytes(quant.bits(&model.shape, file.engine()));
            errors.push((bytes / file.bytes - 1.0).abs());
        }
    }
    errors.sort_by(f64::total_cmp);
    let [median, tail] = [5, 9].map(|tenths| errors[errors.len() * tenths / 10] * 100.0);
    let figures = format!(
        "{} files, a median of {median:.1}% and a 90th percentile of {tail:.1}%",
        errors.len()
    );
    println!("{figures}");
    assert!(errors.len() > 800 && median <= 3.0 && tail <= 15.0, "{figures}");
}

#[test]
fn no_published_size_is_off_by_a_factor_of_two() {
    let catalog = Catalog::bundled();
    for model in &catalog.models {
        for file in &model.files {
            let ruled = by_the_rules(&model.id, &file.quant, file.engine()) * 1e9;
            let ratio = file.text_bits * model.shape.params / 8.0 / ruled;
            assert!((0.5..2.0).contains(&ratio), "{file:?} is {ratio} times its rule");
        }
    }
}

#[test]
fn rows_that_256_does_not_divide_fall_back_tensor_by_tensor() {
    let published = [
        ("qwen2.5-72b", 47.4),
        ("glm-4.5-air", 70.6),
        ("gemma-4-26b-a4b", 16.8),
        ("deepseek-v2-lite", 10.3),
        ("nemotron-3-nano-30b-a3b", 24.6),
        ("llama-3.1-8b", 4.92),
    ];
    for (model, size) in published {
        assert_near(by_the_rules(model, "q4_k_m", Engine::Gguf), size, 0.025);
    }
}

#[test]
fn a_published_size_is_used_until_a_value_is_typed() {
    let query = "model=gemma-4-31b&quant=nvfp4&runtime=vllm";
    let publisher = |query: &str| setup(query).model.unwrap().file(Engine::Server)?.publisher();
    assert_near(gigabytes(query), 31.5, 0.01);
    assert_eq!(publisher(query), Some("nvidia"));
    assert_eq!(publisher(&format!("{query}&size=20")), None);
    assert_near(gigabytes(&format!("{query}&size=20")), 20.0, 1e-9);
    // The maker's 30.3 GB, without its tower and its draft layer.
    assert_near(gigabytes("model=qwen3.5-27b&quant=gptq&runtime=vllm"), 28.5, 0.02);
}

#[test]
fn what_a_publisher_spares_or_packs_is_counted() {
    // The files hold a tower and a draft layer too: 185.5 GB, and 24.4.
    assert_near(gigabytes("model=qwen3.8-flash-next&quant=fp8&runtime=vllm"), 185.5, 0.05);
    assert_near(by_the_rules("qwen3.5-35b-a3b", "gptq", Engine::Server), 22.0, 0.02);
    assert_near(by_the_rules("gemma-3-27b", "qat-q4_0", Engine::Gguf), 17.2, 0.01);
    // A natively 4-bit model stops at its own size.
    assert_near(by_the_rules("deepseek-v4-flash", "ud-q8_k_xl", Engine::Gguf), 162.0, 0.05);
}

#[test]
fn the_answer_says_whose_file_it_is_and_where_publishers_differ() {
    let said = crate::noticed;
    let awq = said("model=qwen3.5-27b&quant=awq&runtime=vllm");
    assert!(awq.contains("those of cyankiwi/Qwen3.5-27B-AWQ-4bit (20.1 GB), less"), "{awq}");
    assert!(awq.contains("QuantTrio/Qwen3.5-27B-AWQ has 21.9 GB"), "{awq}");
    assert!(said("model=gemma-4-31b&quant=awq&runtime=vllm").contains("Publishers leave"));
    assert!(!said("model=gemma-4-31b&quant=awq&runtime=vllm&size=20").contains("Publishers"));
    assert!(said("device=iphone-17").contains("iPhone 17 (A19) is unconfirmed"));
}

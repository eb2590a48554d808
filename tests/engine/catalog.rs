//! The presets are sound, and can be found.

use std::collections::HashMap;

use tokenpace::advise::presets;
use tokenpace::catalog::{Catalog, Grade, KV_QUANTS, Preset, Source, fold};
use tokenpace::scenario::{Key, Settings, kind};

use crate::{scenario, setup};

fn assert_names_are_unambiguous(presets: &[impl Preset]) {
    let mut owners = HashMap::new();
    for preset in presets {
        assert!(
            preset
                .id()
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || b"0123456789-._".contains(&byte)),
            "{}",
            preset.id()
        );
        for name in preset.names() {
            let owner = *owners.entry(fold(name)).or_insert(std::ptr::from_ref(preset));
            assert!(std::ptr::eq(owner, preset), "two presets are called {name}");
        }
    }
}

fn assert_is_sourced(id: &str, source: &Source) {
    assert!(source.urls.iter().all(|url| url.starts_with("https://")), "{id}");
    let explains_itself =
        source.caveat.is_some() || matches!(source.grade, Grade::Derived | Grade::Recalled);
    assert!(!source.urls.is_empty() || explains_itself, "{id} has no source");
}

#[test]
fn every_name_stands_for_one_preset() {
    let catalog = Catalog::bundled();
    assert_names_are_unambiguous(&catalog.models);
    assert_names_are_unambiguous(&catalog.devices);
    assert_names_are_unambiguous(&catalog.quants);
}

#[test]
fn every_model_is_a_possible_one() {
    for model in &Catalog::bundled().models {
        assert_eq!(model.shape.check(), Ok(()), "{}", model.id);
        assert_is_sourced(&model.id, &model.source);
        let loaded = setup(&format!("model={}&runtime=vllm", model.id)).model.unwrap();
        assert_eq!(loaded.quant.id, model.native_quant.as_deref().unwrap_or("bf16"));
    }
}

#[test]
fn every_device_has_plausible_figures() {
    for device in &Catalog::bundled().devices {
        let id = &device.id;
        assert!((10.0..20_000.0).contains(&device.bandwidth_gbs), "{id}");
        assert!(device.memory_gb.is_sorted() && device.memory_gb[0] > 0.0, "{id}");
        assert!(device.tflops.fp16.is_none() || device.tflops.fp16 >= device.tflops.fp32, "{id}");
        assert_is_sourced(id, &device.source);
        assert!(setup(&format!("device={id}")).machine.unwrap().cards[0].fp16() > 0.0);
    }
}

#[test]
fn every_quant_and_workload_is_usable() {
    let catalog = Catalog::bundled();
    for quant in &catalog.quants {
        assert!((quant.body_bits / quant.typical_bits - 1.0).abs() < 0.2, "{}", quant.id);
        assert_is_sourced(&quant.id, &quant.source);
    }
    for workload in &catalog.workloads {
        let chosen = Settings::default().changed(&presets::workload(workload));
        assert_eq!(chosen, scenario(&workload.query).first);
    }
    assert!(
        KV_QUANTS.iter().map(|quant| quant.0).eq(kind::KV_QUANTS.iter().map(|choice| choice.0))
    );
}

#[test]
fn a_weak_source_says_so() {
    let doubts = |id: &str| {
        setup(&format!("device={id}")).machine.unwrap().cards[0]
            .preset
            .unwrap()
            .source
            .doubts()
            .join(" ")
    };
    assert_eq!(doubts("rtx-4090"), "");
    assert!(doubts("iphone-15-pro").contains("from memory"));
}

#[test]
fn a_search_ignores_punctuation_and_knows_aliases() {
    let best = |key, text| presets::offers(key, text, &Settings::default())[0].changes.query();
    assert_eq!(best(Key::Device, "rtx3090"), "device=rtx-3090");
    assert_eq!(best(Key::Device, "Strix Halo"), "device=strix-halo-395");
    assert_eq!(best(Key::Device, "64 GB Mac Studio"), "device=m4-max-40c&vram=64");
    assert_eq!(best(Key::Device, "mac studio 512"), "device=m3-ultra-80c&vram=512");
    assert_eq!(best(Key::Model, "llama 8b 3.1"), "model=llama-3.1-8b");
    assert_eq!(best(Key::Quant, "q4 k m"), "quant=q4_k_m");
    assert!(presets::offers(Key::Device, "mac studio", &Settings::default()).len() > 10);
}

#[test]
fn choosing_a_device_keeps_what_is_not_about_the_old_one() {
    let before = scenario("device=rtx-3090&bw=500&gpus=2&runtime=vllm&prompt=7").first;
    let after = before.changed(&presets::offers(Key::Device, "h200", &before)[0].changes);
    assert_eq!(after, scenario("device=h200&gpus=2&runtime=vllm&prompt=7").first);
}

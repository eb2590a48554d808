//! What the pickers list, and what choosing a line does.

use tokenpace::advise::presets::{self, Action, Entry};
use tokenpace::catalog::Catalog;
use tokenpace::scenario::Key;

use crate::scenario;

fn entries(key: Key, text: &str, query: &str) -> Vec<Entry> {
    presets::entries(key, text, &scenario(query).first)
}

#[track_caller]
fn assert_enter_gives(key: Key, text: &str, before: &str, after: &str) {
    let changes = &entries(key, text, before)[0].changes;
    assert_eq!(scenario(before).first.changed(changes), scenario(after).first, "{text}");
}

#[test]
fn every_preset_is_listed_once_under_its_heading() {
    let catalog = Catalog::bundled();
    for (key, presets) in [(Key::Model, catalog.models.len()), (Key::Device, catalog.devices.len())]
    {
        let all = entries(key, "", "");
        assert_eq!(
            (&all[0].action, all[1].group, all.len()),
            (&Action::Own, "Popular", presets + 1)
        );
        let mut groups: Vec<&str> = all.iter().map(|entry| entry.group).collect();
        groups.dedup();
        assert!(groups.iter().all(|group| groups.iter().filter(|it| *it == group).count() == 1));
        assert_eq!(all.iter().filter(|entry| entry.is_chosen).count(), 1);
    }
}

#[test]
fn a_name_is_chosen_with_all_that_it_brings() {
    assert_enter_gives(Key::Model, "llama3:8b", "", "model=llama-3-8b&quant=q4_0");
    assert_enter_gives(Key::Model, "gemma 31b", "", "model=gemma-4-31b");
    assert_enter_gives(Key::Model, "qwen 35b", "", "model=qwen3.6-35b-a3b");
    assert_enter_gives(Key::Device, "2x 3090", "device=a10", "device=rtx-3090&gpus=2");
    assert_enter_gives(Key::Device, "3090, 3090 ti", "gpus=4", "device=rtx-3090,rtx-3090-ti");
    assert_enter_gives(Key::Device, "2x 509", "", "device=rtx-5090&gpus=2");
    assert!(entries(Key::Model, "gemma 31b", "").iter().all(|it| it.name != "Gemma 3 1B"));
}

#[test]
fn an_ambiguous_name_lists_what_it_could_be() {
    let names: Vec<String> =
        entries(Key::Device, "Apple M3 Max", "").into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["M3 Max (30-core GPU)", "M3 Max (40-core GPU)"]);
    assert!(entries(Key::Device, "iphone 17", "")[0].is_unconfirmed);
    assert!(!entries(Key::Device, "4090", "")[0].is_unconfirmed);
}

#[test]
fn custom_starts_from_the_present_figures() {
    assert_enter_gives(
        Key::Model,
        "custom",
        "model=qwen3-8b&layers=3&quant=q8_0",
        "params=8.191&quant=q8_0",
    );
    assert_enter_gives(
        Key::Device,
        "custom",
        "device=rtx-4060&runtime=vllm&gpus=2&ngl=3",
        &format!(
            "bw=272&tflops={}&vram=8&runtime=vllm&gpus=2",
            crate::setup("device=rtx-4060").machine.unwrap().cards[0].fp16()
        ),
    );
    assert_enter_gives(Key::Device, "custom", "bw=77&vram=3", "bw=77&vram=3");
}

#[test]
fn an_unknown_model_is_no_dead_end() {
    let offered = entries(Key::Model, "acme/Novel-12B-A2B-AWQ", "");
    assert_eq!(offered[0].action, Action::Fetch("acme/Novel-12B-A2B-AWQ".into()));
    assert_eq!(offered[1].changes.query(), "params=12&active=2&name=Novel-12B-A2B-AWQ&quant=awq");
    assert_enter_gives(Key::Model, "llama 30b", "", "params=30&name=llama+30b");
    assert_eq!(entries(Key::Device, "RTX 2070 Super Max-Q", "")[0].action, Action::Own);
    assert_enter_gives(Key::Model, "lama-3.1-8b", "", "model=llama-3.1-8b");
    assert_eq!(entries(Key::Model, "zzz", "")[0].action, Action::Own);
}

#[test]
fn choosing_what_is_chosen_changes_nothing() {
    let query = "model=qwen3-8b&layers=9&size=3&device=rtx-4090&bw=5&vram=9&gpus=2&ngl=4&price=7";
    assert_enter_gives(Key::Model, "qwen3-8b", query, query);
    assert_enter_gives(Key::Device, "4090", query, query);
    assert_enter_gives(Key::Quant, "q8_0", "quant=q8_0&size=3", "quant=q8_0&size=3");
}

#[test]
fn an_offload_stays_with_its_model_and_machine() {
    let before = "model=qwen3-30b-a3b&device=rtx-4060&cpumoe=30&ngl=40&ram=32";
    assert_enter_gives(Key::Model, "qwen3-8b", before, "model=qwen3-8b&device=rtx-4060&ram=32");
    assert_enter_gives(Key::Device, "4090", before, "model=qwen3-30b-a3b&device=rtx-4090&ram=32");
}

#[test]
fn a_quant_says_its_size_and_whether_it_fits() {
    let all = entries(Key::Quant, "", "model=qwen3-32b&device=rtx-3090");
    let said = |name: &str| all.iter().find(|it| it.name == name).map(|it| (&*it.detail, it.fits));
    assert_eq!(said("UD-Q4_K_XL"), Some(("20 GB, from unsloth", Some(true))));
    assert_eq!(said("Q6_K"), Some(("about 26.9 GB", Some(false))));
    assert_eq!(said("AWQ"), None);
}

//! What is allocated, and what each pool offers.

use serde_json::Value;
use tokenpace::estimate::{Footprint, Pool};
use tokenpace::units::{GB, GIB};

use crate::{answer, assert_near, estimate, figures, json, noticed, setup};

fn pool(query: &str) -> Pool {
    estimate(query).memory.unwrap().pools[0]
}

fn on_gpu(query: &str) -> f64 {
    Footprint::new(&setup(query)).unwrap().allocated.0
}

fn capacity(query: &str) -> f64 {
    Footprint::new(&setup(query)).unwrap().kv_capacity.unwrap()
}

#[test]
fn the_published_logs_are_matched() {
    let data: Value = serde_json::from_str(include_str!("../../data/memory.json")).unwrap();
    let runs = data["runs"].as_array().unwrap().iter().filter(|run| run["flag"].is_null());
    let pairs: Vec<(&Value, Value)> = runs
        .map(|run| {
            (run, json(run["query"].as_str().unwrap())[run["measure"].as_str().unwrap()].take())
        })
        .collect();
    let of = |measure| pairs.iter().filter(move |(run, _)| run["measure"] == measure);
    for measure in ["gpu_bytes", "gpu_reading_bytes", "kv_capacity_tokens"] {
        let error = |(run, got): &(&Value, Value)| {
            (got.as_f64().unwrap() / run["value"].as_f64().unwrap() - 1.0).abs()
        };
        let mut errors: Vec<f64> = of(measure).map(error).collect();
        errors.sort_by(f64::total_cmp);
        assert!(
            errors[errors.len() / 2] < 0.03 && errors[errors.len() * 9 / 10] < 0.12,
            "{measure}"
        );
    }
    let right = of("fits").filter(|(run, got)| run["value"] == *got).count();
    assert!(right * 10 >= of("fits").count() * 9, "{right} verdicts are right");
}

#[test]
fn the_mask_grows_with_the_chunk_and_the_context() {
    let buffers = |tokens| {
        pool(&format!("model=qwen3.6-35b-a3b&device=rtx-5090&ubatch=4096&ctx={tokens}")).buffers.0
    };
    assert_near(buffers("256k") - buffers("128k"), GIB, 1e-9);
}

#[test]
fn the_context_is_set_aside_by_slots_and_only_allowed_by_pages() {
    let kv =
        |keys| pool(&format!("model=llama-3.1-8b&device=h200&batch=4&ctx=64k&{keys}")).kv.0 / GIB;
    assert_eq!([kv("runtime=llama.cpp"), kv("runtime=vllm")], [32.0, 8.0]);
}

#[test]
fn leading_dense_layers_have_no_experts_to_move() {
    let moved = |layers| {
        let query = "model=deepseek-r1&device=h200&ram=512";
        pool(query).weights - pool(&format!("{query}&cpumoe={layers}")).weights
    };
    assert_eq!(moved(3).0, 0.0);
    assert_near(moved(40) / moved(61), 37.0 / 58.0, 1e-9);
}

#[test]
fn speculation_takes_memory() {
    let hybrid = "model=qwen3.6-27b&batch=12";
    assert_near(pool(&format!("{hybrid}&draft=4")).state / pool(hybrid).state, 5.0, 1e-9);
    // An owner read 20,134 MiB with the head and 18,842 without.
    let long = "model=qwen3.8-27b&kvquant=q4_0&ctx=128k";
    assert_near(on_gpu(&format!("{long}&draft=2")) - on_gpu(long), 1.355 * GB, 0.15);
    let added = on_gpu("model=qwen3-14b&draftmodel=qwen3-1.7b") - on_gpu("model=qwen3-14b");
    assert!((1.0..1.5).contains(&(added / figures("model=qwen3-1.7b").weights_bytes.unwrap())));
}

#[test]
fn an_integrated_gpu_loads_the_tables_that_it_cannot_be_told_to_leave() {
    let fits = |runtime| {
        figures(&format!(
            "model=qwen3.8-flash-next&device=strix-halo-395&quant=q6_k&runtime={runtime}"
        ))
        .fits
    };
    assert_eq!([fits("llama.cpp"), fits("ollama")], [Some(true), Some(false)]);
}

#[test]
fn a_macs_cpu_has_memory_that_its_gpu_has_not() {
    let query = "model=gpt-oss-20b&device=m2-pro-16c&vram=16&context=64k";
    let fits = |keys| figures(&format!("{query}&{keys}")).fits.unwrap();
    assert_eq!(
        [fits("cpumoe=0"), fits("cpumoe=12"), fits("cpumoe=24&vram=8")],
        [false, true, false]
    );
    assert_near(on_gpu(&format!("{query}&cpumoe=12")), on_gpu(query), 1e-9);
    assert_near(pool("device=m3-ultra-80c").offered.unwrap().0, 498_216.21e6, 1e-3);
}

#[test]
fn vllm_takes_all_but_a_margin_and_needs_room_for_chunks_in_each_window() {
    let large = "model=llama-3.3-70b&quant=fp8&device=h100-sxm&runtime=vllm";
    assert!((1.0..5.0).contains(
        &((capacity(large) - capacity(&format!("{large}&usable=92"))) * 327_680.0 / GIB)
    ));
    let windows = "model=gemma-4-31b&device=h100-sxm&runtime=vllm&prompt=128k";
    assert_near(pool(windows).kv.0, 25.0 * GB, 0.01);
    assert_eq!(figures(windows).fits, Some(false));
    assert!(json(windows)["fixes"].to_string().contains("ubatch="));
}

#[test]
fn sglang_keeps_a_reserve_and_fixed_pools() {
    assert_near(capacity("model=llama-3.1-8b&device=rtx-4090&runtime=sglang"), 15_000.0, 0.05);
    let most = |query: &str| figures(&format!("{query}&runtime=sglang")).max_batch.unwrap();
    let (windows, hybrid) =
        ("model=gemma-4-31b&device=h200&prompt=32k", "model=qwen3.6-27b&device=h100-sxm");
    assert_eq!(most(windows), 3.0);
    assert!((14.0..=17.0).contains(&most(hybrid)));
    assert!(
        most(&format!("{windows}&cached=0")) >= 20.0 && most(&format!("{hybrid}&cached=0")) >= 55.0
    );
}

#[test]
fn only_a_server_has_a_capacity_and_only_a_gpu_a_reading() {
    let card = json("model=llama-3.1-8b");
    assert!(
        card["kv_capacity_tokens"].is_null()
            && card["gpu_reading_bytes"].as_f64() > card["gpu_bytes"].as_f64()
    );
    assert_eq!(json("model=llama-3.1-8b&device=ddr5-5600-2ch")["gpu_reading_bytes"], 0.0);
}

#[test]
fn near_the_limit_it_is_tight() {
    let query = "model=qwen3-32b&device=rtx-3090&output=0";
    let at =
        |tokens: f64| answer(&format!("{query}&prompt={tokens}")).verdict().1.contains("tight");
    assert!(at(figures(query).max_context.unwrap()) && !at(1000.0));
}

#[test]
fn mixed_cards_fill_together() {
    let memory = estimate("model=qwen3-32b&quant=q6_k&device=rtx-3090,rtx-3060-ti").memory.unwrap();
    let [large, small] =
        [0, 1].map(|card| memory.pools[card].used() / memory.pools[card].offered.unwrap());
    assert_near(small, large, 0.01);
}

#[test]
fn typing_the_active_parameters_frees_no_memory() {
    for model in ["params=70", "model=llama-3.3-70b", "model=llama-3.3-70b&runtime=vllm&quant=awq"]
    {
        for active in [68, 55] {
            let typed = format!("{model}&active={active}");
            assert!(pool(&typed).weights.0 > 0.99 * pool(model).weights.0, "{typed}");
            assert!(!noticed(&typed).contains("disk"), "{typed}");
        }
    }
}

#[test]
fn a_link_that_is_taken_for_a_bridge_says_so() {
    let says = |keys| noticed(&format!("gpus=2&split=tensor&{keys}")).contains("NVLink");
    assert_eq!(
        [says("link=64"), says("link=65"), says("device=h200&link=900")],
        [false, true, false]
    );
}

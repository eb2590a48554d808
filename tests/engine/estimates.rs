//! What the calibrated estimate says of particular setups.

use tokenpace::estimate::{Estimate, efficiency};
use tokenpace::report::words;
use tokenpace::scenario::Key;
use tokenpace::setup::Setup;

use crate::{assert_near, decode, estimate, figures, noticed, prefill, setup};

const LLAMA: &str = "model=llama-3.1-8b&device=rtx-4090";

fn verdict(query: &str) -> String {
    let (headline, rest) = words::verdict(&setup(query), &estimate(query));
    format!("{headline} {rest}")
}

#[test]
fn the_opening_example_fits() {
    assert_eq!(estimate("").fits(), Some(true));
}

#[test]
fn a_longer_chat_slows_both_phases() {
    let long = format!("{LLAMA}&context=32k");
    assert!(decode(&long) < 0.7 * decode(LLAMA) && prefill(&long) < 0.7 * prefill(LLAMA));
}

#[test]
fn a_sparse_indexer_spares_most_of_a_long_chat() {
    let at = |model| {
        decode(&format!("model={model}&device=h200&gpus=8&runtime=vllm&batch=16&context=100k"))
    };
    assert!(at("deepseek-v3.2") > 1.5 * at("deepseek-v3"));
}

#[test]
fn a_layer_split_adds_memory_and_a_tensor_split_adds_speed() {
    let on = |keys| decode(&format!("model=qwen3-32b&device=h100-sxm&runtime=vllm&{keys}"));
    assert_near(on("gpus=2&split=layer"), on("gpus=1"), 0.02);
    assert!((1.4..2.0).contains(&(on("gpus=2") / on("gpus=1"))));
    assert!(on("gpus=2&nodes=2&link=1.25") < 0.7 * on("gpus=2"));
    assert!(on("gpus=2&nodes=2") < 0.9 * on("gpus=2"));
    assert!(on("gpus=2&scaling=50") < on("gpus=2&scaling=90"));
}

#[test]
fn mixed_cards_lie_between_their_own_speeds() {
    let on = |devices| decode(&format!("model=qwen3-14b&device={devices}"));
    assert!((on("p40")..on("rtx-4090")).contains(&on("rtx-4090,p40")));
}

#[test]
fn every_gpu_holds_an_mla_cache_whole() {
    let kv = |gpus| {
        estimate(&format!("model=deepseek-v3&device=h200&gpus={gpus}&runtime=vllm"))
            .memory
            .unwrap()
            .pools[0]
            .kv
            .0
    };
    assert_near(kv(8), 8.0 * kv(1), 1e-9);
}

#[test]
fn steady_arrivals_slow_writing_and_shorten_the_queue() {
    let [together, steady] = ["together", "steady"]
        .map(|arrivals| figures(&format!("{LLAMA}&batch=8&prompt=4k&arrivals={arrivals}")));
    assert!(steady.decode_tok_s < together.decode_tok_s && steady.ttft_s < together.ttft_s);
}

#[test]
fn under_steady_arrivals_the_total_grows_with_every_chat() {
    for keys in ["prompt=32k&output=50", "prompt=1000", "prompt=8k&runtime=vllm", "runtime=simple"]
    {
        let total = |batch| {
            figures(&format!("{LLAMA}&{keys}&arrivals=steady&batch={batch}")).decode_total_tok_s
        };
        assert!((1..6).all(|batch| total(batch) < total(batch + 1)), "{keys}");
    }
}

#[test]
fn typing_the_efficiency_that_is_shown_changes_nothing() {
    let machines = ["device=rtx-4090", "device=rtx-4090,rtx-4090", "ngl=9&prompt=9", "backend=cpu"];
    for machine in machines.map(|keys| format!("model=qwen3-14b&{keys}")) {
        for (key, name) in [(Key::Efficiency, "eff"), (Key::ComputeEfficiency, "ceff")] {
            let shown = efficiency(&setup(&machine), key).unwrap();
            let typed = |share: f64| format!("{machine}&{name}={share}");
            assert_near(decode(&typed(shown)), decode(&machine), 0.005);
            assert_near(prefill(&typed(shown)), prefill(&machine), 0.005);
            assert!(prefill(&typed(shown / 2.0)) <= prefill(&machine), "{machine}");
        }
    }
    assert!(decode("backend=cpu&eff=20") < 0.5 * decode("backend=cpu"));
}

#[test]
fn mixed_cards_show_no_efficiency_that_holds_for_only_one() {
    let mixed = setup("device=rtx-4090,arc-a770");
    assert_eq!(efficiency(&mixed, Key::Efficiency), None);
    assert_eq!(efficiency(&mixed, Key::ComputeEfficiency), None);
}

#[test]
fn the_step_at_32_tokens_with_layers_in_ram_is_said() {
    let said = |keys| noticed(&format!("model=qwen3-32b&{keys}")).contains("From 32 tokens");
    assert!(said("ngl=20&prompt=31") && said("ngl=20&prompt=4k&ubatch=16"));
    assert!(!said("ngl=20&prompt=1000") && !said("prompt=31"));
    assert!(noticed("model=qwen3-32b&ngl=20&prompt=32").contains("Under 32 tokens"));
}

#[test]
fn chats_that_the_runtime_cannot_batch_queue() {
    let serial = "model=llama-3.1-8b&device=m4-max-40c&runtime=mlx&kvquant=q8_0";
    let (one, five) = (figures(serial), figures(&format!("{serial}&batch=5")));
    let request = one.total_s.unwrap();
    assert_eq!((five.decode_tok_s, five.decode_total_tok_s), (one.decode_tok_s, one.decode_tok_s));
    assert_near(five.ttft_s.unwrap(), one.ttft_s.unwrap() + 2.0 * request, 1e-9);
    assert_near(five.total_s.unwrap(), 5.0 * request, 1e-9);
}

#[test]
fn a_second_chat_costs_a_weak_gpu_no_more_than_the_first() {
    let weak = "model=olmo-2-13b&quant=q3_k_m&device=iphone-16&prompt=128";
    assert!(2.0 * decode(&format!("{weak}&batch=2")) > decode(weak));
}

#[test]
fn later_guesses_are_accepted_less_often() {
    let with = |keys: &str| decode(&format!("model=qwen3.6-27b&device=rtx-5090&{keys}"));
    assert!(with("draft=16") < with("draft=4"));
    assert!(with("draft=8&accept=80") > with("draft=4&accept=80"));
}

#[test]
fn a_draft_model_costs_its_own_steps() {
    let with = |draft| format!("model=qwen3-32b&device=rtx-5090&draft=3&draftmodel={draft}");
    assert!(decode(&with("qwen3-0.6b")) > 1.3 * decode(&with("qwen3-14b")));
    assert!(prefill(&with("qwen3-0.6b")) > prefill(&with("qwen3-14b")));
    assert!(decode(&with("qwen3-32b")) < decode("model=qwen3-32b&device=rtx-5090"));
}

#[test]
fn speculation_gains_only_from_accepted_guesses() {
    assert!(decode(&format!("{LLAMA}&draft=3&accept=80")) > 1.5 * decode(LLAMA));
    assert!(decode(&format!("{LLAMA}&draft=3&accept=0")) < decode(LLAMA));
}

#[test]
fn the_longest_chat_and_the_most_chats_just_fit() {
    let query = "model=qwen3-32b&device=rtx-3090&prompt=0&output=0";
    let longest = figures(query).max_context.unwrap();
    let most = figures(&format!("{query}&context=1000")).max_batch.unwrap();
    for (more, fits) in [(0.0, true), (1.0, false)] {
        assert_eq!(figures(&format!("{query}&context={}", longest + more)).fits, Some(fits));
        assert_eq!(
            figures(&format!("{query}&context=1000&batch={}", most + more)).fits,
            Some(fits)
        );
    }
}

#[test]
fn an_empty_phase_takes_no_time_and_keeps_its_rate() {
    let idle = figures(&format!("{LLAMA}&prompt=0&output=0&latency=0"));
    assert_eq!((idle.ttft_s, idle.reply_s, idle.total_s), (Some(0.0), Some(0.0), Some(0.0)));
    assert!(idle.decode_tok_s > Some(50.0) && idle.prefill_tok_s > Some(50.0));
}

#[test]
fn what_cannot_be_had_is_unknown() {
    let custom = figures("params=8&bw=500");
    assert_eq!(
        (custom.prefill_tok_s, custom.total_s, custom.fits, custom.max_context),
        (None, None, None, None)
    );
    assert_eq!(figures("decode=50").weights_bytes, None);
}

#[test]
fn borrowed_constants_widen_the_range_and_say_so() {
    let width =
        |query: &str| figures(query).decode_range.map(|[low, _]| decode(query) / low).unwrap();
    let ollama = format!("{LLAMA}&runtime=ollama");
    assert!(width(&ollama) > width(LLAMA));
    assert!(noticed(&ollama).contains("may be months old"));
}

#[test]
fn an_architecture_without_a_run_may_be_much_slower_and_no_faster() {
    // An owner reports 38 tok/s.
    let new = "model=deepseek-v4-flash&device=m5-ultra-80c";
    let [low, high] = figures(new).decode_range.unwrap();
    assert!(low < 0.5 * decode(new) && high < 1.5 * decode(new) && low < 38.0);
    assert!(noticed(new).contains("measures this architecture"));
    for known in ["model=gpt-oss-20b", "model=phi-4", "params=30&active=3"] {
        assert!(!noticed(known).contains("measures this architecture"), "{known}");
    }
}

#[test]
fn a_spill_and_a_class_with_few_owners_have_wider_ranges() {
    let width = |setup: &Setup| Estimate::of(setup).writing.map(|it| it.speed / it.low).unwrap();
    let mut offloaded = setup("model=qwen3-30b-a3b&device=rtx-3060-12gb&cpumoe=24");
    let chosen = width(&offloaded);
    offloaded.software.is_spilled = true;
    assert!(width(&offloaded) > 1.03 * chosen);
    assert!(width(&setup("model=llama-3.1-8b&device=arc-b580")) > 1.1 * width(&setup(LLAMA)));
}

#[test]
fn a_cpu_with_few_cores_cannot_fill_a_wide_bus() {
    let on = |keys| decode(&format!("model=llama-3.1-8b&device=m2-max-cpu&{keys}"));
    assert!(on("") < 0.4 * estimate("model=llama-3.1-8b&device=m2-max-cpu").ceiling.unwrap().0);
    assert!(on("bw=800") < 1.1 * on(""));
}

#[test]
fn with_no_layer_on_its_gpu_a_mac_runs_at_cpu_speed() {
    let on = |keys| format!("model=qwen3-8b&device=m2-max-30c&{keys}");
    assert!(prefill(&on("ngl=0")) < 0.3 * prefill(&on("")));
    assert_eq!(decode(&on("ngl=0")), decode(&on("backend=cpu")));
}

#[test]
fn unpacking_a_quantised_cache_costs_llama_cpp_more_than_it_saves() {
    let at = |keys| decode(&format!("model=qwen3-8b&device=rtx-3060-12gb&context=30k&{keys}"));
    assert!(at("kvquant=q4_0") < at("kvquant=f16"));
    assert!(at("runtime=vllm&quant=awq&kvquant=fp8") > 1.1 * at("runtime=vllm&quant=awq"));
}

#[test]
fn a_layer_split_overlaps_chunks_only_with_every_layer_on_a_card() {
    let on = |keys| prefill(&format!("model=qwen3-14b&device=rtx-3060-12gb&{keys}"));
    assert!(on("prompt=8k&gpus=2") > 1.3 * on("prompt=8k"));
    assert!(on("prompt=512&gpus=2") <= on("prompt=512"));
    assert!(on("prompt=8k&gpus=2&ngl=38") <= on("prompt=8k&ngl=38"));
}

#[test]
fn what_a_runtime_cannot_do_is_noticed() {
    let cases = [
        ("model=llama-3.1-8b&gpus=3&runtime=vllm", "do not divide"),
        ("device=iphone-15-pro&ngl=8", "nowhere to offload"),
        ("model=phi-4&context=20k", "own limit of 16K"),
        ("device=m4-10c&backend=cuda", "no cuda backend"),
        ("runtime=mlx&device=m4-10c&quant=q4_k_m", "not made for"),
        ("device=dgx-spark&gpus=2", "Few runs across machines"),
        ("device=ddr5-5600-2ch", "Compute is not known"),
        ("device=iphone-15-pro", "Phones"),
        ("model=qwen3-8b&device=arc-pro-b70&runtime=sglang", "no measured runs on this backend"),
        ("params=13", "typical model"),
    ];
    for (query, phrase) in cases {
        assert!(noticed(query).contains(phrase), "{query}: {}", noticed(query));
    }
}

#[test]
fn the_verdict_names_the_limit() {
    let cases = [
        (LLAMA, "Decode takes most of the time, and memory bandwidth limits it"),
        (
            "model=llama-3.1-8b&device=m4-10c&prompt=4k&output=10",
            "Prefill is most of the wait, and compute limits it",
        ),
        ("model=qwen3-32b&ngl=20", "the part in system RAM limits it"),
        ("model=llama-3.3-70b", "It does not fit"),
    ];
    for (query, phrase) in cases {
        assert!(verdict(query).contains(phrase), "{query}: {}", verdict(query));
    }
}

#[test]
fn a_format_that_a_card_lacks_is_unpacked_like_any_other() {
    let writes =
        |quant| decode(&format!("model=llama-3.1-8b&runtime=vllm&device=rtx-3090&quant={quant}"));
    assert_near(writes("nvfp4"), writes("awq"), 0.1);
}

#[test]
fn a_quant_speeds_decode_by_less_than_it_shrinks_the_file() {
    let [half, eight, four] =
        ["f16", "q8_0", "q4_k_m"].map(|it| figures(&format!("{LLAMA}&quant={it}")));
    let shrunk = eight.weights_bytes.unwrap() / four.weights_bytes.unwrap();
    assert!((1.1..shrunk).contains(&(four.decode_tok_s.unwrap() / eight.decode_tok_s.unwrap())));
    assert_near(four.prefill_tok_s.unwrap(), eight.prefill_tok_s.unwrap(), 0.15);
    assert!(four.prefill_tok_s > half.prefill_tok_s);
}

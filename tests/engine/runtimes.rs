//! What runtimes refuse, and what they do by themselves.

use proptest::prelude::*;
use tokenpace::answer::{Answer, words};
use tokenpace::scenario::Key;
use tokenpace::setup::{Refusal, Setup};

use crate::properties::{any_query, seeded};
use crate::{answer, assert_near, decode, figures, json, noticed, settings, setup};

const LLAMA: &str = "model=llama-3.1-8b&device=rtx-4090";
const SPILLS: &str = "model=qwen3-30b-a3b&device=rtx-3060-12gb";

fn verdict(query: &str) -> String {
    words::joined(answer(query).verdict())
}

#[test]
fn each_refusal_is_said_and_has_a_cure_that_lifts_it() {
    let cases = [
        ("device=rtx-3090,rx-7900-xtx&runtime=vllm", Refusal::MixedVendors),
        ("device=m4-10c&gpus=2&runtime=ollama", Refusal::SeveralMachines),
        ("gpus=3&nodes=2&split=layer&runtime=sglang", Refusal::UnevenMachines),
        ("gpus=3&runtime=vllm", Refusal::UnevenHeads),
        ("model=minimax-m2&gpus=2&split=tensor", Refusal::TensorSplit),
        ("model=deepseek-r1&gpus=2&split=tensor", Refusal::TensorSplit),
        ("kvquant=fp8", Refusal::CacheType),
        ("kvquant=q4_0&runtime=vllm", Refusal::CacheType),
        ("kvquant=q8_0&fa=0", Refusal::CacheNeedsFlashAttention),
        (
            "model=gemma-3-27b&device=m4-max-40c&runtime=mlx&kvquant=q8_0&prompt=5k",
            Refusal::QuantisedWindow,
        ),
        ("batch=257&runtime=lm-studio", Refusal::TooManyChats),
        ("batch=300&ubatch=256&runtime=vllm", Refusal::ChunkUnderBatch),
        ("draft=3", Refusal::NoDraft),
        ("model=qwen3.6-27b&device=m4-max-40c&runtime=mlx&draft=3", Refusal::NoDraft),
        ("ctx=2k&turns=2", Refusal::ContextTooShort),
        ("ctx=256k&runtime=vllm", Refusal::ContextPastLimit),
    ];
    for (keys, refusal) in cases {
        let query = format!("{LLAMA}&{keys}");
        let refused = setup(&query);
        assert_eq!(refused.refusal(), Some(refusal), "{query}");
        assert!(noticed(&query).contains(&refusal.describe(&refused)), "{query}");
        let (_, cure) = refusal.cure(&refused).unwrap();
        assert_eq!(
            Setup::new(&settings(&query).changed(&cure)).unwrap().refusal(),
            None,
            "{query}"
        );
    }
}

#[test]
fn what_is_near_a_refusal_is_taken() {
    let cases = [
        "gpus=2&split=tensor",
        "batch=256",
        "ctx=1500",
        "draftmodel=llama-3.2-1b",
        "model=qwen3.6-27b&draft=3",
        "model=gemma-3-27b&device=m4-max-40c&runtime=mlx&kvquant=q8_0",
        "runtime=simple&kvquant=fp8&batch=999&draft=3",
    ];
    for keys in cases {
        assert_eq!(setup(&format!("{LLAMA}&{keys}")).refusal(), None, "{keys}");
    }
    assert_eq!(setup("params=8&draft=3").refusal(), None);
    assert_eq!(figures("model=llama-3.2-1b&device=rtx-4090").max_batch, Some(256.0));
}

#[test]
fn default_chunks_follow_the_memory() {
    let cases = [
        ("device=h100-sxm&runtime=vllm", 8192.0),
        ("device=a100-80gb-sxm&runtime=vllm", 2048.0),
        ("device=dgx-spark&runtime=vllm", 2048.0),
        ("device=rtx-4090&runtime=sglang", 4096.0),
        ("device=rtx-4080&runtime=sglang", 2048.0),
        ("device=rtx-4090&runtime=ollama&model=gpt-oss-20b&prompt=16k", 1024.0),
        ("device=rtx-4090&runtime=ollama&fa=0", 512.0),
        ("device=rtx-4080&runtime=ollama", 512.0),
        ("device=h200&runtime=ollama", 2048.0),
        ("device=m4-max-40c&runtime=lm-studio&quant=mlx-4bit", 2048.0),
    ];
    for (keys, chunk) in cases {
        assert_eq!(setup(&format!("model=llama-3.1-8b&{keys}")).chunk(), chunk, "{keys}");
    }
}

#[test]
fn lm_studio_runs_an_mlx_file_on_mlx() {
    let on =
        |runtime| format!("model=llama-3.1-8b&device=m4-max-40c&quant=mlx-4bit&runtime={runtime}");
    assert!(!noticed(&on("lm-studio")).contains("not made for"));
    assert_near(decode(&on("lm-studio")), decode(&on("mlx")), 0.1);
    assert!(noticed(&format!("{LLAMA}&runtime=lm-studio&quant=mlx-4bit")).contains("not made for"));
}

#[test]
fn ollamas_default_context_follows_the_memory_and_its_harm_has_a_cure() {
    let default = |keys| {
        setup(&format!("model=qwen3.6-27b&runtime=ollama&{keys}")).default_context().unwrap()
    };
    let macs = ["24", "48", "64"].map(|gb| format!("device=m4-pro-20c&vram={gb}"));
    assert_eq!(macs.each_ref().map(|mac| default(mac.as_str())), [4096.0, 32_768.0, 262_144.0]);
    assert_eq!(default("device=rtx-3090&gpus=2"), 262_144.0);

    let cases = [
        ("model=llama-3.1-8b&device=rtx-3060-12gb&prompt=16k", "cuts the prompt"),
        ("model=llama-3.1-8b&device=rtx-3060-12gb&turns=5", "oldest messages"),
        ("model=llama-3.3-70b&device=rtx-a6000", "of 80 layers in RAM"),
    ];
    for (keys, harm) in cases {
        let before = answer(&format!("{keys}&runtime=ollama"));
        let warning = before.first().warnings().remove(0);
        assert!(warning.text.contains(harm), "{}", warning.text);
        let after = Answer::of(&before.scenario().changed(0, &warning.fix.unwrap().1)).unwrap();
        assert_eq!(
            (after.first().warnings(), after.first().as_asked().can_run()),
            (vec![], Some(true))
        );
    }
    assert!(!noticed(&format!("{LLAMA}&runtime=ollama")).contains("By default"));
}

#[test]
fn chats_that_cannot_run_together_queue_and_take_no_memory() {
    for query in ["model=qwen3.5-9b&runtime=ollama", "device=m4-max-40c&runtime=mlx&kvquant=q8_0"] {
        let (one, four) = (figures(query), figures(&format!("{query}&batch=4")));
        assert_eq!(
            (one.decode_total_tok_s, one.memory_bytes),
            (four.decode_total_tok_s, four.memory_bytes)
        );
        assert!(noticed(&format!("{query}&batch=4")).contains("the others queue"));
    }
    assert!(noticed(&format!("{LLAMA}&runtime=lm-studio&batch=8")).contains("--parallel 8"));
    assert!(!noticed(&format!("{LLAMA}&runtime=lm-studio&batch=4")).contains("--parallel"));
}

#[test]
fn ollama_splits_by_layer_and_would_rather_not() {
    let two = format!("{LLAMA}&runtime=ollama&gpus=2&kvquant=q8_0");
    assert_eq!(decode(&format!("{two}&split=tensor")), decode(&two));
    let before = answer(&two);
    let cure = before
        .first()
        .warnings()
        .into_iter()
        .find(|it| it.text.contains("on one card"))
        .unwrap()
        .fix
        .unwrap()
        .1;
    let one = setup(&format!("{LLAMA}&runtime=ollama&kvquant=q8_0"));
    assert_eq!(before.scenario().changed(0, &cure).setup(0), Ok(one));
}

#[test]
fn a_model_without_a_head_is_offered_a_small_relative() {
    let cure = |model| json(&format!("model={model}&device=h200&draft=3"))["fixes"][0].to_string();
    assert!(cure("llama-3.3-70b").contains("draftmodel=llama-3.2-1b"));
    assert!(cure("qwen3-235b-a22b&quant=q2_k").contains("draftmodel=qwen3-0.6b"));
    assert!(cure("gpt-oss-20b").contains("No speculation"));
    assert!(noticed(&format!("{LLAMA}&draftmodel=qwen3-0.6b")).contains("another vocabulary"));
}

#[test]
fn ollama_cuts_a_chat_that_others_refuse() {
    let said = |runtime| verdict(&format!("{LLAMA}&ctx=1k&runtime={runtime}"));
    assert!(
        said("ollama").starts_with("Ollama would cut")
            && said("vllm").starts_with("vLLM would refuse")
    );
}

#[test]
fn each_further_guess_is_accepted_less() {
    let accepted = |keys| setup(keys).software.accept;
    assert!(accepted("draft=2") > accepted("draft=3") && accepted("draft=3") > accepted("draft=8"));
    assert_eq!(accepted("draft=8&accept=90"), 0.9);
}

#[test]
fn the_answer_is_the_spilled_run() {
    let (whole, said) = (json(SPILLS), answer(SPILLS));
    assert_eq!(
        (&whole["obstacle"], &whole["spilled"]["can_run"]),
        (&"memory".into(), &true.into())
    );
    let by_hand = decode(&format!("{SPILLS}&{}", whole["spilled"]["keys"].as_str().unwrap()));
    assert_eq!(whole["spilled"]["decode_tok_s"], by_hand);
    let headline = format!(
        "Runs with {} layers’ experts in RAM, at {by_hand:.0} tok/s.",
        whole["spilled"]["cpumoe"].as_f64().unwrap()
    );
    assert_eq!(said.in_brief(), headline);
    assert_eq!(said.first().deciding_keys(), [Key::Ram, Key::RamBandwidth]);
    assert!(verdict(&format!("{SPILLS}&b.device=rtx-3090")).contains("RTX 3060 12 GB runs with"));
}

#[test]
fn what_spills_depends_on_the_model_and_the_runtime() {
    let moved = |query: &str| {
        let answer = answer(query);
        let changes = answer.first().spill()?;
        Some([Key::CpuMoe, Key::GpuLayers].map(|key| changes.touches(key)))
    };
    assert_eq!(moved("model=llama-3.3-70b"), Some([false, true]));
    assert_eq!(moved(&format!("{SPILLS}&runtime=lm-studio")), Some([false, true]));
    assert_eq!(moved(&format!("{SPILLS}&runtime=ollama")), Some([true, false]));
    assert_eq!(moved("model=qwen3-235b-a22b&device=rtx-4060&context=32k"), Some([true, true]));
    assert_eq!(
        moved("model=gpt-oss-20b&device=m2-pro-16c&vram=16&context=64k"),
        Some([true, false])
    );
    for keys in [
        "ngl=99",
        "cpumoe=1",
        "runtime=vllm",
        "runtime=simple",
        "vram=6&gpus=2&split=tensor",
        "device=strix-halo-395&vram=16",
    ] {
        assert_eq!(moved(&format!("{SPILLS}&{keys}")), None, "{keys}");
    }
}

#[test]
fn a_chat_that_outgrows_the_card_is_spilled_for_its_last_turn() {
    let query = "model=qwen3-32b&device=rtx-3090&prompt=4k&turns=8";
    let whole = json(query);
    assert_eq!((&whole["fits"], &whole["spilled"]["can_run"]), (&true.into(), &true.into()));
    assert!(verdict(query).starts_with("8 turns take") && verdict(query).contains("layers in RAM"));
}

#[test]
fn a_spill_that_ram_cannot_hold_gives_no_speed() {
    let query = format!("{SPILLS}&ram=8");
    assert_eq!(json(&query)["spilled"]["obstacle"], "memory");
    assert!(verdict(&query).contains("of system RAM") && !verdict(&query).contains("tok/s"));
    assert!(json(&query)["fixes"].to_string().contains("ram=32"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_keys_of_a_spill_give_the_same_run(query in any_query()) {
        let before = answer(&format!("{query}&runtime=llama.cpp&ngl=&cpumoe="));
        if let Some((spilled, keys)) = before.first().spilled().zip(before.first().spill()) {
            let by_hand = Answer::of(&before.scenario().changed(0, keys)).unwrap();
            prop_assert_eq!(by_hand.first().outcome().can_run(), spilled.can_run());
        }
    }
}

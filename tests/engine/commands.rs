//! The command that runs a setup.

use proptest::prelude::*;

use crate::properties::{any_query, seeded};
use crate::{answer, figures};

const LLAMA: &str = "model=llama-3.1-8b&device=rtx-4090";

fn command(query: &str) -> String {
    answer(query).first().command().unwrap()
}

/// What follows a flag.
fn option<'a>(command: &'a str, flag: &str) -> Option<&'a str> {
    command.split_whitespace().skip_while(|word| *word != flag).nth(1)
}

#[track_caller]
fn assert_has(query: &str, parts: &[&str]) {
    let command = command(query);
    for part in parts {
        let is_wanted = !part.starts_with('!');
        assert_eq!(
            command.contains(part.trim_start_matches('!')),
            is_wanted,
            "{part} in {command}"
        );
    }
}

#[test]
fn llama_cpp_is_told_only_what_it_would_not_do_by_itself() {
    assert_eq!(
        command("params=8&device=rtx-4090"),
        "llama-server -m MODEL-Q4_K_M.gguf -c 32768 -np 1"
    );
    assert_has(
        &format!("{LLAMA}&batch=2&ctx=8k&kvquant=q8_0&ubatch=4096&ngl=20"),
        &["-c 16384 -np 2 -ngl 20 -ctk q8_0 -ctv q8_0 -ub 4096 -b 4096"],
    );
    assert_has(&format!("{LLAMA}&backend=cpu&fa=0"), &["-ngl 0 -dev none -fa off"]);
    assert_has(&format!("{LLAMA}&gpus=2&split=tensor"), &["-sm tensor"]);
    assert_has("model=qwen3-30b-a3b&device=rtx-3060-12gb", &["-c 4096", "!-ngl", "!-ncmoe"]);
    assert_has("model=qwen3.8-flash-next&device=dgx-spark", &["-lzm on"]);
    assert_has("model=qwen3.8-flash-next&device=m3-ultra-80c", &["!-lzm"]);
    assert_has("device=m4-max-40c&vram=64&usable=90", &["iogpu.wired_limit_mb=58982\n"]);
}

#[test]
fn a_fit_that_fitting_would_undo_is_pinned_to_the_card() {
    let query = "model=qwen3-32b&device=rtx-3090&output=0";
    let longest = figures(query).max_context.unwrap();
    assert_has(&format!("{query}&prompt={longest}"), &["-ngl all"]);
    assert_has(query, &["!-ngl"]);
}

#[test]
fn cards_get_equal_bytes_when_the_first_layers_lose_their_experts() {
    // Of 36 layers, 24 keep their experts. The output layer goes with the last card.
    let command = command("model=gpt-oss-120b&device=rtx-3090&gpus=2&cpumoe=12");
    assert_eq!(option(&command, "-ts"), Some("24,13"));
}

#[test]
fn speculation_names_a_head_or_a_draft_model() {
    assert_has("model=qwen3.6-27b&draft=2", &["--spec-type draft-mtp --spec-draft-n-max 2"]);
    assert_has(
        &format!("{LLAMA}&draftmodel=llama-3.2-1b"),
        &["draft-simple", "--spec-draft-n-max 3"],
    );
    let served = "model=qwen3.6-27b&device=h200&draft=2";
    assert_has(
        &format!("{served}&runtime=vllm"),
        &[r#"{"method": "mtp", "num_speculative_tokens": 2}"#],
    );
    assert_has(&format!("{served}&runtime=sglang"), &["NEXTN", "--speculative-num-draft-tokens 3"]);
    assert_has(
        "model=qwen3-32b&device=h200&runtime=vllm&draftmodel=qwen3-0.6b",
        &[r#""model": "Qwen/Qwen3-0.6B""#],
    );
}

#[test]
fn wrappers_have_their_own_commands() {
    assert_eq!(
        command(&format!("{LLAMA}&runtime=ollama&batch=2&kvquant=q8_0")),
        "OLLAMA_CONTEXT_LENGTH=32768 OLLAMA_NUM_PARALLEL=2 OLLAMA_KV_CACHE_TYPE=q8_0 ollama serve\n\
         ollama run llama3.1:8b --verbose"
    );
    assert_has(&format!("{LLAMA}&runtime=ollama&quant=q8_0&ngl=9"), &["!llama3.1:8b", "num_gpu 9"]);
    assert_has(&format!("{LLAMA}&runtime=ollama&gpus=2"), &["OLLAMA_SCHED_SPREAD=1"]);
    assert_has(
        &format!("{LLAMA}&runtime=lm-studio&batch=8&ctx=4k&ngl=0"),
        &["lms load", "--context-length 4096 --parallel 8 --gpu off"],
    );
    assert_has("device=m4-max-40c&runtime=lm-studio&quant=mlx-4bit", &["!gguf"]);
}

#[test]
fn servers_name_the_repository_only_for_the_quant_that_it_holds() {
    assert_eq!(
        command("model=qwen3-8b&device=h200&runtime=vllm"),
        "vllm serve Qwen/Qwen3-8B --max-model-len auto"
    );
    assert_has("model=qwen3-8b&device=h200&runtime=vllm&quant=int8", &["!Qwen/Qwen3-8B "]);
    assert_has(
        "model=qwen3-8b&device=h200&runtime=sglang&kvquant=fp8&gpus=2&split=layer&cached=0&batch=9",
        &["--pp-size 2", "fp8_e4m3", "--disable-radix-cache --max-running-requests 9"],
    );
}

#[test]
fn vllm_gets_a_chunk_that_covers_its_chats() {
    let query = "model=llama-3.2-1b&device=rtx-4090&runtime=vllm&prompt=50&output=50";
    assert_has(
        &format!("{query}&batch=3000"),
        &["--max-num-seqs 3000 --max-num-batched-tokens 3000"],
    );
    assert_has(&format!("{query}&ubatch=128"), &["--max-num-seqs 1 --max-num-batched-tokens 128"]);
}

#[test]
fn several_machines_are_all_started() {
    assert_has("device=m3-ultra-80c&gpus=3", &["ggml-rpc-server", "--rpc HOST2:50052,HOST3:50052"]);
    assert_has("device=m3-ultra-80c&gpus=2&runtime=mlx", &["mlx.launch", "--pipeline"]);
    let boxes = "model=llama-3.1-405b&device=h200&gpus=16&nodes=2";
    assert_has(
        &format!("{boxes}&runtime=vllm"),
        &["--tensor-parallel-size 16 --nnodes 2", "--headless"],
    );
    assert_has(
        &format!("{boxes}&runtime=sglang"),
        &["--tp-size 16 --nnodes 2", "--dist-init-addr"],
    );
}

#[test]
fn no_text_of_the_users_is_in_a_command() {
    for runtime in ["llama.cpp", "ollama", "lm-studio", "mlx", "vllm", "sglang", "tensorrt-llm"] {
        assert_has(&format!("params=8&name=$(boom)&label=boom&runtime={runtime}"), &["!boom"]);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_context_of_a_command_holds_the_chat_and_fits(query in any_query()) {
        let query = format!("{query}&runtime=ollama");
        let asked = answer(&query);
        if asked.first().as_asked().can_run() == Some(true) {
            let command = asked.first().command().unwrap();
            let ctx = command.split(['=', ' ']).nth(1).unwrap();
            prop_assert_eq!(answer(&format!("{query}&ctx={ctx}")).first().as_asked().can_run(), Some(true));
        }
    }
}

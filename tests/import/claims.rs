//! Speeds as forums write them.

use tokenpace::advise::named;
use tokenpace::import::{self, Run};

fn read(text: &str) -> Run {
    import::runs(text.as_bytes()).unwrap_or_else(|refusal| panic!("{text}: {refusal}")).remove(0)
}

/// A claim, then its prefill, its total decode and its chats, with 0 for what it does not say.
#[rustfmt::skip]
const CLAIMS: [(&str, [f64; 3]); 39] = [
    ("42 t/s with llama.cpp on my 3090", [0.0, 42.0, 0.0]),
    ("60 tok/s with 2 GPUs", [0.0, 60.0, 0.0]),
    ("12 t/s for 70B", [0.0, 12.0, 0.0]),
    ("30 tok/s over 4096 tokens", [0.0, 30.0, 0.0]),
    ("30 tok/sec over 4096 tokens", [0.0, 30.0, 0.0]),
    ("30 tok/s with 3090", [0.0, 30.0, 0.0]),
    ("RTX 3090 - 42 t/s", [0.0, 42.0, 0.0]),
    ("41.6 on my 3090", [0.0, 41.6, 0.0]),
    ("llama.cpp printed 41.6 tok/s.", [0.0, 41.6, 0.0]),
    ("~41,6t/s on my 3090 with a 2k prompt", [0.0, 41.6, 0.0]),
    ("With a long prompt I get 40 tokens a second", [0.0, 40.0, 0.0]),
    ("40 t/s with batch size 2048", [0.0, 40.0, 0.0]),
    ("83 across 8", [0.0, 83.0, 8.0]),
    ("83 tok/s with 8 concurrent users", [0.0, 83.0, 8.0]),
    ("We serve 8 users at 83 tokens per second", [0.0, 83.0, 8.0]),
    ("800 tok/s at concurrency 32", [0.0, 800.0, 32.0]),
    ("500 tok/s at batch size 16", [0.0, 500.0, 16.0]),
    ("20 tok/s each for 8 users", [0.0, 160.0, 8.0]),
    ("20 tok/s per user with 8 users", [0.0, 160.0, 8.0]),
    ("160 tok/s total, 20 tok/s each with eight users", [0.0, 160.0, 8.0]),
    ("pp512 2400 t/s", [2400.0, 0.0, 0.0]),
    ("pp 512 2400 t/s", [2400.0, 0.0, 0.0]),
    ("prompt eval 1200 t/s", [1200.0, 0.0, 0.0]),
    ("Prefill is 1,900 t/s here", [1900.0, 0.0, 0.0]),
    ("it reads the prompt at 900 tok/s", [900.0, 0.0, 0.0]),
    ("pp512 2400, tg128 95", [2400.0, 95.0, 0.0]),
    ("PP: 1500 | TG: 60 (5090)", [1500.0, 60.0, 0.0]),
    ("pp 1200 t/s, tg 40 t/s", [1200.0, 40.0, 0.0]),
    ("Prompt: 1,200 t/s, Generation: 45 t/s", [1200.0, 45.0, 0.0]),
    ("900 tk/s pp 40 tk/s", [900.0, 40.0, 0.0]),
    ("900 t/s in and 40 t/s out", [900.0, 40.0, 0.0]),
    ("2.4k t/s prefill / 95 tps decode", [2400.0, 95.0, 0.0]),
    ("1200 prompt tokens/s and 50 output tokens/s", [1200.0, 50.0, 0.0]),
    ("30-40 t/sec", [0.0, 35.0, 0.0]),
    ("40-30 t/s", [0.0, 35.0, 0.0]),
    ("20-90 t/s", [0.0, 55.0, 0.0]),
    ("rtx 3090-42 t/s", [0.0, 42.0, 0.0]),
    ("25 ms per token", [0.0, 40.0, 0.0]),
    ("2 s/token", [0.0, 0.5, 0.0]),
];

#[test]
fn each_claim_means_what_its_writer_did() {
    for (text, figures) in CLAIMS {
        let run = read(text);
        let found = [run.prefill_tok_s, run.decode_tok_s, run.chats];
        assert_eq!(found, figures.map(|figure| (figure > 0.0).then_some(figure)), "{text}");
        assert!(run.is_claim(), "{text}");
    }
}

#[test]
fn a_claim_names_its_setup() {
    let setups = [
        ("42 t/s with llama.cpp on my 3090", "device=rtx-3090&runtime=llama.cpp"),
        ("60 tok/s with 2 GPUs", "gpus=2"),
        ("12 t/s for 70B", "params=70"),
        ("qwen3 8b, vllm: 90 t/s", "model=qwen3-8b&runtime=vllm"),
        ("qwen3:8b, ollama: 90 t/s", "model=qwen3-8b&quant=q4_k_m&runtime=ollama"),
        ("30 tok/s over 4090 tokens", ""),
        (
            "llama 3.3 70b q4 on dual 3090s: 17 t/s",
            "model=llama-3.3-70b&quant=q4_k_m&device=rtx-3090&gpus=2",
        ),
        (
            "Mac Studio M3 Ultra 512GB deepseek r1 mlx 18 tps",
            "model=deepseek-r1&device=m3-ultra-80c&vram=512&runtime=mlx",
        ),
        ("gemma 3 12b does 5 t/s on CPU", "model=gemma-3-12b&backend=cpu"),
    ];
    for (text, query) in setups {
        assert_eq!(named::setup_of(&read(text)).query(), query, "{text}");
    }
}

#[test]
fn a_claim_says_how_it_was_read() {
    let readings = [
        ("30-40 t/s at 16k context", "decode at 30–40 tok/s, at a context of 16,384, for one chat"),
        ("30 t/s with 32k context", "decode at 30 tok/s, for one chat"),
        ("20 t/s each for 8 users", "decode at 160 tok/s, in total over 8 chats"),
        ("pp512 2400 t/s", "prefill of 512 tokens at 2,400 tok/s, for one chat"),
    ];
    for (text, reading) in readings {
        assert_eq!(read(text).describe(), reading);
    }
}

#[test]
fn a_claim_that_cannot_be_taken_says_why() {
    let refusals = [
        ("30 t/s and 40 t/s", "more than one decode speed"),
        ("-5 tok/sec", "must be from"),
        ("0 ms per token", "must be from"),
        ("40 t/s with 0 users", "number of users"),
        ("see https://example.com for 3 things", "No timings"),
        ("sampling time = 10 ms (30000.00 tokens per second)", "No timings"),
    ];
    for (text, why) in refusals {
        let refusal = import::runs(text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(why), "{text}: {refusal}");
    }
}

#[test]
fn no_cut_or_join_of_claims_panics() {
    let texts = CLAIMS.map(|(text, _)| text);
    for (text, next) in texts.iter().zip(&texts[1..]) {
        for cut in (0..text.len()).step_by(4) {
            let run = import::claim::in_sentence(&format!("{}–é {next}", &text[..cut]));
            let speeds = run.into_iter().flat_map(|run| [run.prefill_tok_s, run.decode_tok_s]);
            assert!(speeds.flatten().all(|speed| speed > 0.0 && speed.is_finite()));
        }
    }
}

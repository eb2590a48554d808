//! Checking a run or a claim, and adjusting the estimates to it.

use tokenpace::advise::judge::{self, Judgement, Standing, Suspect};
use tokenpace::advise::named;
use tokenpace::evidence::Timing;
use tokenpace::import::{self, Run, claim};
use tokenpace::scenario::{Changes, Key, Reading, Settings};

use crate::{assert_near, decode, prefill, scenario, settings};

const OWNER: &str = "model=llama-3.1-8b&device=rtx-3060-12gb";

fn judged(run: &Run) -> Judgement {
    judge::judge(&settings(OWNER), run).unwrap()
}

fn typed(text: &str) -> Run {
    import::runs(text.as_bytes()).unwrap().remove(0)
}

fn changed(changes: &Changes) -> String {
    scenario(OWNER).changed(0, changes).query()
}

#[test]
fn a_speed_is_slow_normal_fast_or_impossible() {
    let standings =
        ["9", "58 tok/s", "73,5", "200 t/s"].map(|text| judged(&typed(text)).findings[0].standing);
    assert_eq!(standings, [Standing::Slow, Standing::Normal, Standing::Fast, Standing::Impossible]);
    assert!(judged(&typed("20")).findings[0].causes[0].contains("spilled"));
    assert_eq!(judged(&typed("200")).adjustment, None);
    assert_eq!(judged(&Run { prefill_tok_s: Some(1500.0), ..typed("200") }).adjustment, None);
}

#[test]
fn a_total_is_shown_for_each_user() {
    assert!(
        judged(&typed("83 tok/s across 8 users")).findings[0]
            .text
            .starts_with("83 tok/s across 8 is about 10 each.")
    );
}

#[test]
fn a_typed_speed_may_be_for_reading_or_be_refused() {
    assert_eq!(typed("reading 1,900").prefill_tok_s, Some(1900.0));
    assert!(claim::read("-4").unwrap().unwrap_err().contains("must be from"));
    assert_eq!(claim::read("eval time = 5 ms"), None);
}

#[test]
fn a_short_run_is_noise_and_is_not_adopted() {
    let judgement = judged(&Run { output_tokens: Some(10.0), ..typed("50") });
    assert!(judgement.warnings[0].contains("noise") && judgement.adjustment.is_none());
    assert_eq!(judgement.findings, []);
}

#[test]
fn an_adopted_run_is_reproduced_and_other_models_follow() {
    let run = Run {
        prefill_tok_s: Some(1200.0),
        prompt_tokens: Some(4000.0),
        output_tokens: Some(200.0),
        ..typed("41.6")
    };
    let adjustment = judged(&run).adjustment.unwrap();
    let adjusted = changed(&judge::lengths(&run).then(&adjustment));
    assert_near(decode(&adjusted), 41.6, 0.001);
    assert_near(prefill(&adjusted), 1200.0, 0.001);
    let gain = |model| {
        decode(&format!("{adjusted}&model={model}"))
            / decode(&format!("{adjusted}&model={model}&tunedecode="))
    };
    assert_near(gain("qwen3-14b"), gain("llama-3.1-8b"), 1e-9);
}

#[test]
fn a_logs_names_become_presets() {
    let offered = |pairs: &[(&str, &str)]| {
        let setup = pairs.iter().map(|(key, text)| ((*key).into(), (*text).into())).collect();
        named::setup_of(&Run { setup, ..Run::default() }).query()
    };
    assert_eq!(
        offered(&[
            ("model", "qwen2 32B"),
            ("params", "32.76"),
            ("device", "NVIDIA GeForce RTX 3090 Ti")
        ]),
        "model=qwen2.5-32b&device=rtx-3090-ti"
    );
    assert_eq!(
        offered(&[("model", "Meta-Llama-3.1-8B-Instruct"), ("quant", "Q4_K_XL")]),
        "model=llama-3.1-8b&quant=ud-q4_k_xl"
    );
    assert_eq!(
        offered(&[("model", "novel 5B"), ("params", "5.1"), ("device", "Some CPU")]),
        "params=5.1"
    );
}

#[test]
fn only_what_a_log_names_is_offered() {
    let offer = |key: &str, text: &str| {
        named::offer(
            &Run { setup: vec![(key.into(), text.into())], ..Run::default() },
            &settings(OWNER),
        )
    };
    assert_eq!(offer("quant", "Q8_0").unwrap().text, "The text names Q8_0.");
    assert_eq!(offer("quant", "Q4_K_M"), None);
    assert_eq!(offer("backend", "metal").unwrap().changes, None);
}

fn judged_on(query: &str, run: &Run) -> Judgement {
    judge::judge(&settings(query), run).unwrap()
}

/// The run that a setup would give, by the engine itself.
fn run_of(query: &str) -> Run {
    Run { decode_tok_s: Some(decode(query)), prefill_tok_s: Some(prefill(query)), ..Run::default() }
}

#[test]
fn the_fault_that_made_a_run_slow_comes_first() {
    let faults = [
        ("ngl=20", Suspect::Spill),
        ("backend=cpu", Suspect::Cpu),
        ("bw=240&tflops=11", Suspect::Power),
    ];
    for (fault, suspect) in faults {
        let causes = judged(&run_of(&format!("{OWNER}&{fault}"))).causes;
        assert_eq!((causes[0].suspect, causes[0].explains), (suspect, Some(true)), "{fault}");
        assert!(causes.len() == 4 && causes.iter().all(|cause| cause.nearest.is_some()));
    }
    let roomy = "model=llama-3.1-8b&device=rtx-3090";
    let deep = run_of(&format!("{roomy}&context=100k"));
    assert_eq!(judged_on(roomy, &deep).causes[0].suspect, Suspect::Context);
    let known_to_be_new = judged_on(roomy, &Run { context_tokens: Some(0.0), ..deep });
    assert!(known_to_be_new.causes.iter().all(|cause| cause.suspect != Suspect::Context));
}

#[test]
fn a_check_is_in_the_runtimes_own_terms() {
    let judgement = judged_on(&format!("{OWNER}&runtime=ollama"), &typed("20"));
    assert!(judgement.causes[0].check.contains("ollama ps"));
    assert!(judgement.reason.contains("likeliest cause: part of the model spilled"));
    assert!(judged(&typed("0.5")).reason.contains("No one usual cause"));
}

#[test]
fn a_model_that_spills_is_judged_spilled() {
    let query = "model=qwen3-32b&device=rtx-3060-12gb";
    let usual = judged_on(query, &typed("1")).findings[0].expected_tok_s;
    assert!(usual < decode(query) / 2.0);
    let judgement = judged_on(query, &Run { decode_tok_s: Some(usual), ..Run::default() });
    assert_eq!(judgement.findings[0].standing, Standing::Normal);
    assert!(judgement.reason.contains("layers in RAM"), "{}", judgement.reason);
}

#[test]
fn a_run_that_is_not_adopted_says_why() {
    let refusals = [
        ("model=qwen3-32b&device=rtx-3060-12gb", "4", "outside the GPU"),
        (OWNER, "20", "not all on the GPU"),
        (OWNER, "50-60 t/s", "noisy"),
        (OWNER, "500", "not made on this setup"),
        ("model=llama-3.1-8b&device=rtx-3060-12gb&runtime=simple", "45", "rule of thumb"),
    ];
    for (query, text, why) in refusals {
        let judgement = judged_on(query, &typed(text));
        assert!(judgement.not_adopted.unwrap().contains(why), "{text}");
        assert_eq!(judgement.adjustment, None);
    }
}

#[test]
fn a_range_is_normal_if_any_of_it_is() {
    let standing = |text| judged(&typed(text)).findings[0].standing;
    assert_eq!(["20-55 t/s", "20-30 t/s"].map(standing), [Standing::Normal, Standing::Slow]);
}

#[test]
fn each_clock_is_compared_with_its_like() {
    let run = Run { prompt_tokens: Some(16000.0), output_tokens: Some(100.0), ..typed("30") };
    let expected = |timing| judged(&Run { timing, ..run.clone() }).findings[0].expected_tok_s;
    let query = format!("{OWNER}&prompt=16000&output=100");
    assert_near(expected(Timing::Apart), decode(&query), 1e-9);
    assert_near(expected(Timing::Tests), decode(&format!("{query}&prompt=0")), 1e-9);
    assert_near(
        expected(Timing::Blended),
        100.0 / (100.0 / decode(&query) + 16000.0 / prefill(&query)),
        0.01,
    );
    assert_eq!(judged(&Run { timing: Timing::Interval, ..run }).findings, []);
}

#[test]
fn batched_prefill_is_judged_against_batched() {
    let expected = |chats| {
        let run = Run { prompt_tokens: Some(64.0), chats: Some(chats), ..typed("prefill 1500") };
        judged(&run).findings[0].expected_tok_s
    };
    assert_near(expected(1.0), prefill(&format!("{OWNER}&prompt=64")), 1e-9);
    assert!(expected(16.0) > expected(1.0) * 1.1);
}

#[test]
fn the_clearest_run_is_neither_idle_nor_noise() {
    let idle = Run { timing: Timing::Interval, ..typed("9") };
    let noise = Run { output_tokens: Some(3.0), ..typed("90") };
    assert_eq!(judge::clearest(&[idle, noise, typed("50"), typed("51")]), 2);
}

fn as_made(text: &str, query: &str, is_typed: bool) -> String {
    let given = unpinned(query);
    written(&named::as_made(&typed(text), &given, &|key: Key| is_typed && given.has(key)))
}

fn unpinned(query: &str) -> Settings {
    Reading::of(&format!("?{query}")).scenario.first
}

fn written(settings: &Settings) -> String {
    Changes::default().completed(&Settings::default(), settings).query()
}

#[test]
fn a_run_is_judged_as_it_was_made_unless_the_user_says_otherwise() {
    let claim = "qwen3 14b q8_0 on 2x 4090 with ollama: 50 t/s";
    assert_eq!(
        as_made(claim, OWNER, false),
        "model=qwen3-14b&quant=q8_0&device=rtx-4090&gpus=2&runtime=ollama"
    );
    assert_eq!(
        as_made(claim, "device=rtx-3090", true),
        "model=qwen3-14b&quant=q8_0&device=rtx-3090&runtime=ollama"
    );
    assert_eq!(as_made("50 t/s with vllm", "quant=q4_k_m", false), "runtime=vllm");
    assert_eq!(as_made("12 t/s for 70B", "model=llama-3.3-70b", false), "model=llama-3.3-70b");
    assert_eq!(as_made("12 t/s for 70B", "model=qwen3-8b", false), "params=70");

    let drafted = "eval time = 7500.00 ms / 600 tokens\ndraft acceptance rate = 0.8 (400 accepted / 600 generated)";
    assert_eq!(as_made(drafted, "", true), "runtime=llama.cpp&draft=3&accept=67");
    assert!(as_made(drafted, "draft=0", true).contains("draft=0"));
}

#[test]
fn a_logs_setup_never_enlarges_the_machine() {
    let sold_in_several_sizes = [
        ("Apple M2", "device=m2-8c&vram=8"),
        ("NVIDIA GeForce RTX 4060 Ti", "device=rtx-4060-ti&vram=8"),
        ("NVIDIA GeForce RTX 3060", "device=rtx-3060-8gb"),
    ];
    for (device, own) in sold_in_several_sizes {
        let setup = vec![("model".into(), "qwen3-32b".into()), ("device".into(), device.into())];
        let offer = named::offer(&Run { setup, ..Run::default() }, &unpinned(own)).unwrap();
        let changed = unpinned(own).changed(&offer.changes.unwrap());
        assert_eq!(written(&changed), format!("model=qwen3-32b&{own}"));
    }
}

#[test]
fn a_run_from_another_kind_of_machine_gets_no_verdict() {
    let run = typed("Generation: 100 tokens, 40.000 tokens-per-sec");
    let judgement = judged_on(&format!("{OWNER}&runtime=mlx"), &run);
    assert!(judgement.findings.is_empty() && judgement.reason.contains("Metal"));
}

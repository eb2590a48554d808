//! Checking a run or a claim, and adjusting the estimates to it.

use tokenpace::advise::judge::{self, Judgement, Standing};
use tokenpace::advise::named;
use tokenpace::import::{Run, claim};
use tokenpace::scenario::Changes;

use crate::{assert_near, decode, prefill, scenario, settings};

const OWNER: &str = "model=llama-3.1-8b&device=rtx-3060-12gb";

fn judged(run: &Run) -> Judgement {
    judge::judge(&settings(OWNER), run).unwrap()
}

fn typed(text: &str) -> Run {
    claim::read(text).unwrap().unwrap()
}

fn changed(changes: &Changes) -> String {
    scenario(OWNER).changed(0, changes).query()
}

#[test]
fn a_speed_is_slow_normal_fast_or_impossible() {
    let standings =
        ["9", "58 tok/s", "73,5", "200 t/s"].map(|text| judged(&typed(text)).findings[0].standing);
    assert_eq!(standings, [Standing::Slow, Standing::Normal, Standing::Fast, Standing::Impossible]);
    assert!(judged(&typed("9")).findings[0].causes[0].contains("spilled"));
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
fn speeds_are_found_in_a_sentence() {
    let found =
        |text| claim::in_sentence(text).map(|run| (run.decode_tok_s, run.prefill_tok_s, run.chats));
    assert_eq!(found("llama.cpp printed 41.6 tok/s."), Some((Some(41.6), None, None)));
    assert_eq!(found("~41,6t/s on my 3090 with a 2k prompt"), Some((Some(41.6), None, None)));
    assert_eq!(
        found("We serve 8 users at 83 tokens per second"),
        Some((Some(83.0), None, Some(8.0)))
    );
    assert_eq!(found("Prefill is 1,900 t/s here"), Some((None, Some(1900.0), None)));
    assert_eq!(found("pp 1200 t/s, tg 40 t/s"), Some((Some(40.0), Some(1200.0), None)));
    assert_eq!(found("900 t/s in and 40 t/s out"), None);
}

#[test]
fn a_short_run_is_noise_and_is_not_adopted() {
    let judgement = judged(&Run { output_tokens: Some(10.0), ..typed("50") });
    assert!(judgement.warnings[0].contains("noise") && judgement.adjustment.is_none());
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
    assert_eq!(offer("quant", "Q8_0").unwrap().text, "The log names Q8_0.");
    assert_eq!(offer("quant", "Q4_K_M"), None);
    assert_eq!(offer("backend", "metal").unwrap().changes, None);
}

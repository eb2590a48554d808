//! One obstacle decides what is said of a job, wherever it is said.

use proptest::prelude::*;
use tokenpace::advise::{Obstacle, find};
use tokenpace::answer::{Answer, words};
use tokenpace::catalog::Catalog;
use tokenpace::estimate::Room;
use tokenpace::scenario::Key;

use crate::properties::{any_query, seeded};
use crate::{answer, assert_near, json, settings};

/// A chat that outgrows its card, under a runtime that does not spill.
const OUTGROWN: &str =
    "model=qwen3-8b&quant=fp8&runtime=vllm&device=rtx-3060-12gb&prompt=2k&turns=12";

fn verdict(query: &str) -> String {
    words::joined(answer(query).verdict())
}

#[test]
fn the_first_limit_that_a_chat_meets_is_its_obstacle() {
    let obstacle = |query: &str| answer(query).first().obstacle();
    // Turn 9 ends at 9 × 4,596 tokens, and the model takes 40,960.
    let long = "model=qwen3-8b&device=h200&prompt=4k";
    assert_eq!(obstacle(&format!("{long}&turns=8")), None);
    assert_eq!(obstacle(&format!("{long}&turns=30")), Some(Obstacle::Context { turn: 9.0 }));
    let Some(Obstacle::Memory { turn }) = obstacle(OUTGROWN) else { panic!("it has room") };
    assert_eq!(obstacle(&format!("{OUTGROWN}&turns={}", turn - 1.0)), None);
    assert_eq!(obstacle(&format!("{OUTGROWN}&turns={turn}")), Some(Obstacle::Memory { turn }));
}

#[test]
fn unknown_memory_cannot_be_told() {
    assert!(json("params=8&bw=1000")["can_run"].is_null());
}

#[test]
fn the_verdict_the_line_the_export_and_play_agree() {
    let (stopped, done) = (answer(OUTGROWN), answer("decode=50&prefill=1000&turns=8"));
    let turn = format!("at turn {}", stopped.first().obstacle().unwrap().turn());
    assert!(
        [stopped.verdict().0, stopped.in_brief(), stopped.summary().csv()]
            .iter()
            .all(|it| it.contains(&turn))
    );
    assert_eq!((stopped.first().timeline(), stopped.summary().rows[0].value(4)), (None, None));

    assert_eq!(done.in_brief(), "8 turns take 88 s.");
    assert_near(done.summary().rows[0].value(4).unwrap().value, 88.0, 1e-9);
    assert_near(done.first().timeline().unwrap().total().0, 88.0, 1e-9);
    assert_eq!(
        answer("decode=50&prefill=1000&turns=8&b.decode=500").in_brief(),
        "A: 88 s · B: 16 s"
    );
}

#[test]
fn nobody_wins_a_chat_that_the_model_cannot_hold() {
    let said =
        verdict("model=qwen3-30b-a3b&device=rtx-3090&prompt=32k&turns=30&b.device=strix-halo-395");
    assert!(
        said.starts_with("None of these") && said.ends_with("context limit at turn 2."),
        "{said}"
    );
}

#[test]
fn different_work_is_no_race() {
    for other in ["b.turns=10", "b.prompt=9", "b.docs=5", "b.batch=2"] {
        assert!(verdict(&format!("model=qwen3-8b&{other}")).contains("no race"), "{other}");
    }
    assert!(verdict("model=qwen3-8b&b.reasoning=5000").contains("finishes first"));
}

#[test]
fn fixes_are_ones_that_can_be_made() {
    let fixes = |query| json(query)["fixes"].to_string();
    assert!(!fixes("model=qwen3-32b&prompt=24k&fa=0").contains("kvquant"));
    assert!(!fixes("model=deepseek-r1&device=rtx-3090").contains("gpus="));
    assert!(
        fixes("model=deepseek-r1&quant=q2_k&device=rtx-3090&gpus=2&nodes=2").contains("gpus=16")
    );
    assert!(!fixes("model=deepseek-r1&device=rtx-4090-laptop&ngl=0").contains("ram="));
    assert!(!fixes("model=qwen3-30b-a3b&device=rtx-3060-12gb&runtime=ollama").contains("cpumoe"));
    assert!(fixes("model=qwen3-32b&bits=9").contains("&bits=)"));
}

#[test]
fn a_search_offers_nothing_that_cannot_do_the_job() {
    let matches =
        |query| find::hardware(&settings(query), &Catalog::bundled().devices).matches.rows;
    assert!(matches("model=qwen3-8b&prompt=4k&turns=30").is_empty());
    assert!(matches("model=qwen3-8b&fa=0&kvquant=fp8").is_empty());
}

#[test]
fn cost_is_that_of_the_whole_job() {
    let priced = "decode=100&prefill=1000&prompt=1000&output=500&turns=3&price=1000&watts=360&kwh=0.5&apiin=1&apiout=4";
    let cost = |keys| answer(&format!("{priced}{keys}")).first().cost().unwrap();
    // The API is sent 1,000, 2,500 and 4,000 tokens, of which 4,500 are cached, and writes 1,500.
    assert_near(cost("").api_usd_per_job.unwrap(), 0.0135, 1e-9);
    assert_near(cost("&apicached=0.1").api_usd_per_job.unwrap(), 0.009_45, 1e-9);
    assert_near(cost("").electricity_usd_per_job.unwrap(), 0.0009, 1e-9);
    assert_eq!(cost("").break_even_requests, Some(238_096.0));
}

#[test]
fn a_csv_has_plain_numbers_and_keeps_a_label_as_text() {
    let csv = answer("label=1,2&decode=1234.5&prefill=1000&output=0").summary().csv();
    let lines: Vec<&str> = csv.lines().collect();
    assert!(lines[0].contains(r#""First token, s","Decode, tok/s""#), "{csv}");
    assert!(lines[1].starts_with(r#""A","1,2",1,1234.5,1,,"#), "{csv}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_fix_works_to_the_last_turn(query in any_query(), turns in prop::sample::select(&[1, 3, 40][..])) {
        let before = answer(&format!("{query}&turns={turns}"));
        for fix in before.first().fixes() {
            let after = Answer::of(&before.scenario().changed(0, &fix.changes)).unwrap();
            let machine = after.first().setup().machine.clone().unwrap();
            prop_assert_eq!(after.first().outcome().can_run(), Some(true));
            prop_assert!(!fix.changes.touches(Key::Gpus) || machine.count() <= machine.most_gpus());
        }
    }
}

#[test]
fn a_spill_that_cannot_keep_up_says_so_and_has_fixes() {
    let overloaded = "model=llama-3.3-70b&device=rtx-3090&rate=1";
    assert_eq!(answer(overloaded).verdict().0, "It cannot keep up.");
    assert!(verdict(overloaded).contains("layers in RAM"));

    // Neither more room nor a lower rate is enough alone.
    let short = answer(&format!("{overloaded}&ram=8"));
    let fixes = short.first().fixes();
    assert!(!fixes.is_empty());
    for fix in fixes {
        let mended = short.scenario().changed(0, &fix.changes);
        assert_eq!(Answer::of(&mended).unwrap().first().as_asked().obstacle, None, "{fix}");
    }
}

#[test]
fn a_spill_that_fits_and_is_stopped_names_what_stops_it() {
    let said = verdict("model=qwen3-32b&device=rtx-3090&prompt=50k");
    assert!(said.contains("context ends at 40K") && !said.contains("too large"), "{said}");
}

#[test]
fn documents_are_shown_at_a_batch_that_fits() {
    let pile = "model=llama-3.1-8b&device=rtx-4090&prompt=8k&docs=1000";
    let most = json(pile)["max_batch"].as_f64().unwrap();
    let (asked, fitting) = (format!("{pile}&batch=200"), format!("{pile}&batch={most}"));
    assert!(verdict(&asked).contains(&format!("The speeds are for {most} documents at once.")));
    assert_eq!(json(&asked)["decode_tok_s"], json(&fitting)["decode_tok_s"]);
    assert_eq!(answer(&asked).first().outcome().memory(), crate::estimate(&fitting).memory);
}

#[test]
fn documents_cost_what_their_best_batch_costs() {
    let pile = "model=llama-3.1-8b&device=rtx-4090&runtime=vllm&quant=fp8&docs=1000&kwh=0.3";
    let cost = answer(pile).first().cost().unwrap();
    // They are a million prompt tokens, and half a million reply tokens.
    let parts = cost.electricity_usd_per_million_read.unwrap()
        + cost.electricity_usd_per_million_written.unwrap() / 2.0;
    assert_near(parts, cost.electricity_usd_per_job.unwrap(), 0.1);
}

#[test]
fn documents_at_a_given_speed_keep_the_given_batch() {
    let said = verdict("decode=50&prefill=2000&docs=1000&batch=512");
    assert!(said.contains("512 at once, as given"), "{said}");
}

#[test]
fn a_lack_of_slots_does_not_shorten_the_longest_chat() {
    let crowd = crate::setup("model=llama-3.1-8b&device=rtx-4090&batch=300&prompt=10&output=10");
    let room = Room::new(&crowd).unwrap();
    assert!(room.context > Some(20.0) && room.chats < Some(300.0), "{room:?}");
}

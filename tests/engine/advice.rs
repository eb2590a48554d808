//! Charts, fixes, costs and exports.

use tokenpace::advise::cost::Cost;
use tokenpace::advise::{bandwidths, charts, compare, fixes};
use tokenpace::report::timeline::Timeline;
use tokenpace::report::{embed, words};
use tokenpace::units::Seconds;

use crate::{answer, assert_near, estimate, figures, noticed, scenario, settings, setup, setups};

#[test]
fn at_the_crossover_reading_and_writing_take_as_long() {
    let prompt = charts::crossover(&setup("")).unwrap();
    let there = figures(&format!("prompt={prompt}"));
    assert_near(there.ttft_s.unwrap(), there.reply_s.unwrap(), 0.01);
}

#[test]
fn the_charts_marker_is_the_headline_figure() {
    let query = "context=3000&prompt=700&batch=3";
    let all = charts::all(&setups(query));
    let marked =
        |chart: usize, line: usize| Some(all[chart].lines[line].ys[all[chart].current.unwrap()]);
    let figures = figures(query);
    assert_eq!(
        [marked(0, 0), marked(0, 1), marked(1, 1), marked(2, 0)],
        [figures.prefill_tok_s, figures.decode_tok_s, figures.reply_s, figures.decode_total_tok_s]
    );
}

#[test]
fn what_does_not_fit_is_offered_several_ways_out() {
    let query = "model=qwen3-30b-a3b&device=rtx-4080&prompt=8k";
    let keys: Vec<String> =
        fixes::all(&settings(query), &setup(query)).iter().map(|fix| fix.changes.query()).collect();
    assert_eq!(keys, ["cpumoe=8", "quant=q3_k_m", "gpus=2"]);
}

#[test]
fn the_bandwidth_table_names_a_device_only_where_one_is_near() {
    let query = "runtime=simple&params=8&bits=4.8&bw=1000&bws=1008 2,99999";
    let table = bandwidths::table(&settings(query), &setup(query));
    assert_eq!(table.rows[0].cells, ["1,008", "RTX 4090", "210", "126", "4.0 s"]);
    assert_eq!([&table.rows[1].cells[1], &table.rows[2].cells[1]], ["–", "–"]);
}

#[test]
fn costs_follow_from_the_typed_prices() {
    let query = "decode=100&prefill=1000&prompt=1000&output=500&price=1000&watts=360&kwh=0.5&apiin=1&apiout=4";
    let cost = Cost::new(&settings(query), &setup(query), &estimate(query));
    assert_near(cost.tok_s_per_usd.unwrap(), 0.1, 1e-9);
    assert_near(cost.electricity_usd_per_million_written.unwrap(), 0.5, 1e-9);
    // The API takes $0.003 a request, and six seconds of electricity $0.0003.
    assert_eq!(cost.break_even_requests, Some(370_371.0));
    assert_eq!(Cost::new(&settings(""), &setup(""), &estimate("")).tok_s_per_usd, None);
}

#[test]
fn a_users_text_stays_text_in_exports_and_embed_code() {
    let query = "decode=5&label=%3Dcmd|%22a%22+<b>&title=%22><script>&embed=answer";
    let table = compare::table(&setups(query));
    assert!(table.csv().contains(r#""'=cmd|""a"" <b>","#), "{}", table.csv());
    assert!(table.markdown().contains(r#"| =cmd\|"a" \<b\> |"#), "{}", table.markdown());
    assert!(!embed::iframe("https://example.org/", &scenario(query)).contains("<script"));
}

#[test]
fn play_waits_thinks_and_then_writes() {
    let query = "decode=10&prefill=100&prompt=200&reasoning=10&output=40";
    let at = |seconds| Timeline::new(&estimate(query)).at(Seconds(seconds), &setup(query));
    assert!(
        at(1.0).doing.starts_with("Reading")
            && at(2.5).doing.starts_with("Thinking")
            && at(2.5).text.is_empty()
    );
    assert_eq!([5.0, 9.0].map(|seconds| at(seconds).text.split(' ').count()), [15, 30]);
}

#[test]
fn offload_that_is_not_needed_is_pointed_out() {
    let is_pointed_out =
        |model| noticed(&format!("model={model}&ngl=30")).contains("would fit on the GPU");
    assert_eq!(["qwen3-32b", "llama-3.3-70b"].map(is_pointed_out), [true, false]);
}

#[test]
fn a_guessed_compute_is_not_named_as_the_limit_of_writing() {
    let query = "model=llama-3.1-8b&device=ddr5-5600-2ch";
    assert!(
        words::verdict(&setup(query), &estimate(query)).1.contains("memory bandwidth limits it")
    );
}

#[test]
fn a_curve_ends_where_its_setup_does() {
    for (query, what) in [
        ("model=qwen3-8b&device=h200", "model’s context"),
        ("model=qwen3-32b&device=rtx-3090", "memory"),
    ] {
        let (chart, longest) = (answer(query).chart(), figures(query).max_context.unwrap());
        let (end, label) = &chart.ends[0];
        assert_eq!((*end, label.starts_with(what)), (longest - 500.0, true), "{label}");
        for line in &chart.lines {
            assert_eq!(chart.xs[line.ys.len() - 1], *end);
            assert!(line.ys.iter().zip(&line.band).all(|(y, (low, high))| low < y && y <= high));
        }
    }
}

#[test]
fn a_machine_in_the_bandwidth_table_has_its_own_estimate() {
    let asked = answer("model=qwen3-32b&bw=900&eff=50");
    let table = asked.first().bandwidths();
    assert_eq!(table.rows.iter().filter(|row| row.is_current).count(), 1);
    for row in &table.rows {
        let chosen = asked.scenario().changed(0, &row.choice.clone().unwrap_or_default());
        let there = answer(&chosen.query()).first().outcome().seen().and_then(|it| it.writing);
        assert_eq!(row.value(bandwidths::DECODE).map(|it| it.value), there.map(|it| it.speed.0));
    }
}

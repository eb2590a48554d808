//! Comparisons, jobs, searches, costs and exports.

use tokenpace::advise::cost::Cost;
use tokenpace::advise::job::{Bulk, Conversation};
use tokenpace::advise::{bandwidths, charts, compare, find, fixes, flags};
use tokenpace::catalog::Catalog;
use tokenpace::estimate::Estimate;
use tokenpace::report::timeline::Timeline;
use tokenpace::report::{Table, embed};
use tokenpace::setup::Setup;
use tokenpace::units::Seconds;

use crate::{assert_near, estimate, figures, scenario, settings, setup, setups};

fn first_cells(table: &Table) -> Vec<&str> {
    table.rows.iter().map(|row| row.cells[0].as_str()).collect()
}

#[test]
fn a_comparison_says_where_the_lead_changes() {
    // A is 5 s behind in writing, and gains 9 ms on each token that it reads.
    let race = setups(
        "label=Reader&decode=50&prefill=1000&prompt=100&b.label=Writer&b.decode=100&b.prefill=100",
    );
    assert_near(compare::flip(&race).unwrap().prompt, 5.0 / 0.009, 0.01);
    assert_eq!(
        compare::verdict(&race).0,
        "Writer finishes first, in 6.0 s against 10 s for Reader; Reader leads beyond about 560 prompt tokens."
    );
}

#[test]
fn overlapping_ranges_are_too_close_to_call() {
    assert!(
        compare::verdict(&setups("device=rtx-3090&b.device=rtx-3090-ti"))
            .0
            .contains("too close to call")
    );
}

#[test]
fn a_setup_that_does_not_fit_cannot_win() {
    let (headline, rest) =
        compare::verdict(&setups("model=llama-3.3-70b&device=rtx-5090&b.device=m4-max-40c"));
    assert!(
        headline.starts_with("Only M4 Max") && rest == "The model does not fit on RTX 5090.",
        "{headline} {rest}"
    );
}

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
fn a_long_job_adds_up_to_its_turns() {
    let agent =
        setup("model=gpt-oss-20b&device=rtx-4090&prompt=300&reasoning=50&output=100&turns=1000");
    let turn = |number| {
        Estimate::of(&Setup { work: agent.work.at_turn(f64::from(number)), ..agent.clone() })
            .total
            .unwrap()
    };
    let job = Conversation::new(&agent).unwrap();
    assert_near(job.total.0, (1..=1000).map(turn).sum::<Seconds>().0, 0.001);
    assert!(job.total_uncached > job.total * 10.0);
    // The model's limit is 131,072 tokens, and turn 328 ends at 327 × 400 + 450.
    assert_eq!(job.stops_at, Some(328.0));
}

#[test]
fn bulk_work_takes_the_best_batch_that_fits() {
    let query = "model=qwen3-32b&device=rtx-3090&docs=1000&prompt=2000&output=200";
    let bulk = Bulk::new(&setup(query)).unwrap();
    assert!(
        bulk.batch > 1.0
            && Some(bulk.batch) <= figures(query).max_batch
            && bulk.total < bulk.one_at_a_time
    );
    assert_near(bulk.one_at_a_time.0, 1000.0 * figures(query).total_s.unwrap(), 1e-9);
}

#[test]
fn each_found_setup_meets_the_targets() {
    let asked = settings(
        "model=gpt-oss-120b&mindecode=25&maxttft=8&batch=2&vendor=nvidia&sort=decode&ram=128",
    );
    let found = find::hardware(&asked, &Catalog::bundled().devices);
    let tried = |table: &Table| -> Vec<Estimate> {
        table
            .rows
            .iter()
            .map(|row| {
                Estimate::of(&Setup::new(&asked.changed(row.choice.as_ref().unwrap())).unwrap())
            })
            .collect()
    };
    let meets = |estimate: &Estimate| {
        estimate.fits() == Some(true)
            && estimate.writing.unwrap().speed.0 >= 25.0
            && estimate.first_token.unwrap().0 <= 8.0
    };
    assert!(
        tried(&found.matches).iter().all(meets) && !tried(&found.near_misses).iter().any(meets)
    );
    assert!(tried(&found.matches).is_sorted_by_key(|estimate| -estimate.writing.unwrap().speed.0));
    let names = first_cells(&found.matches);
    assert!(
        names.contains(&"3 × RTX 3090")
            && names.contains(&"DGX Spark (GB10)")
            && !names.iter().any(|name| name.starts_with("M4"))
    );
    assert!(!found.near_misses.rows.is_empty());
}

#[test]
fn a_search_offers_experts_in_ram() {
    let found = find::hardware(&settings("model=gpt-oss-120b"), &Catalog::bundled().devices);
    assert!(first_cells(&found.matches).contains(&"RTX 5090, experts in RAM"));
}

#[test]
fn a_search_leads_with_what_people_can_buy() {
    let found =
        find::hardware(&settings("model=qwen3-32b&quant=q8_0"), &Catalog::bundled().devices);
    let place = |name| first_cells(&found.matches).iter().position(|cell| *cell == name).unwrap();
    assert!(["RTX 6000 Ada", "2 × RTX 4090", "H200 NVL", "3 × RTX 5080"].map(place).is_sorted());
}

#[test]
fn a_search_makes_room_for_the_last_turn() {
    let has_one_3090 = |turns| {
        let asked = settings(&format!("model=qwen3-32b&mindecode=1&turns={turns}"));
        first_cells(&find::hardware(&asked, &Catalog::bundled().devices).matches)
            .contains(&"RTX 3090")
    };
    assert_eq!([1, 20].map(has_one_3090), [true, false]);
}

#[test]
fn a_machine_gets_each_model_in_its_best_quant() {
    let found = find::models(&settings("device=rtx-3060-12gb"), &Catalog::bundled().models);
    let names = first_cells(&found.matches);
    assert!(
        names.contains(&"Llama 3.1 8B Q8_0")
            && names.contains(&"Qwen3 14B Q6_K")
            && !names.iter().any(|name| name.contains("70B")),
        "{names:?}"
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
    assert_eq!(table.rows[0].cells, ["1,008", "RTX 4090", "210", "130", "4.0 s"]);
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
fn the_flags_match_the_setup() {
    let command = |query| flags::command(&setup(query)).unwrap();
    assert_eq!(
        command(
            "model=gpt-oss-120b&device=rtx-3090,rtx-3060-12gb&cpumoe=20&batch=2&kvquant=q8_0&ubatch=4096"
        ),
        "llama-server -m MODEL-MXFP4.gguf -c 3072 -np 2 -ngl all -fa on -ncmoe 20 -ctk q8_0 -ctv q8_0 -ub 4096 -b 4096 -sm layer -ts 24,12"
    );
    assert_eq!(
        command("runtime=vllm&gpus=4&kvquant=fp8&turns=2"),
        "vllm serve MODEL --max-model-len 3000 --max-num-seqs 1 --tensor-parallel-size 4 --kv-cache-dtype fp8"
    );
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

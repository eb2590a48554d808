//! Plans for serving a model, and a benchmark judged against one.

use serde_json::Value;
use tokenpace::advise::judge::{Judgement, judge};
use tokenpace::advise::prices::Product;
use tokenpace::answer::serving::{Commands, Planning};
use tokenpace::catalog::{Catalog, Quote, QuoteKind};
use tokenpace::import;

use crate::{assert_near, json, scenario, settings};

const OPERATOR: &str = "model=llama-3.3-70b&rate=5&maxttft=2&maxtpot=50";

fn served(query: &str) -> Value {
    json(&format!("view=serve&{query}"))
}

fn plans(query: &str) -> Vec<Value> {
    served(query)["serving"]["plans"].as_array().unwrap().clone()
}

fn best(query: &str) -> Value {
    plans(query).into_iter().next().unwrap_or_else(|| panic!("{query} has no plan"))
}

fn planning(query: &str) -> Planning {
    Planning::of(&settings(&format!("view=serve&{query}")))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Whether the calculator's own answer keeps to the targets of a search, with its headroom.
fn keeps_to(serving: &Value, opened: &Value) -> bool {
    let (targets, room) = (&serving["targets"], &serving["headroom"]);
    if opened["can_run"] != true {
        return false;
    }
    let (ttft, tpot) = match text(&targets["slo"]) {
        "p99" => (number(&opened["ttft_p99_s"]), number(&opened["tpot_p99_s"])),
        _ => (number(&opened["ttft_s"]), 1.0 / number(&opened["decode_tok_s"])),
    };
    let rate = serving["rate"].as_f64().unwrap_or_default();
    ttft * number(&room["ttft"]) <= number(&targets["ttft_s"])
        && tpot * number(&room["tpot"]) <= number(&targets["tpot_s"])
        && rate * number(&room["rate"]) <= number(&opened["max_rate"])
}

#[test]
fn every_plan_opens_in_the_calculator_with_the_same_figures_and_keeps_its_headroom() {
    for query in [
        OPERATOR,
        "model=gpt-oss-120b&batch=200&slo=mean&runtime=sglang",
        "model=deepseek-r1&rate=2&maxtpot=80&precision=4-bit&hosts=cheapest",
        "model=qwen3-8b&rate=40&context=8k&shared=100&kvquant=q8_0&turns=5&ngl=3",
        "params=30&rate=1&headroom=0&only=dgx-spark,mi300x&maxtpot=300",
    ] {
        let serving = &served(query)["serving"];
        let plans = serving["plans"].as_array().unwrap();
        assert!(plans.len() > 2, "{query}");
        for plan in plans {
            let opened = json(text(&plan["query"]));
            for field in ["ttft_s", "ttft_p99_s", "tpot_p99_s", "throughput_tok_s", "command"] {
                assert_eq!(plan[field], opened[field], "{field} of {}", plan["query"]);
            }
            assert_near(1.0 / number(&plan["tpot_s"]), number(&opened["decode_tok_s"]), 1e-9);
            assert!(keeps_to(serving, &opened), "{}", plan["query"]);
        }
    }
}

#[test]
fn no_layout_of_the_same_gpu_does_it_with_fewer() {
    for (work, quants) in [
        (OPERATOR, ["bf16", "fp8"]),
        ("model=qwen3-32b&batch=300&arrivals=steady", ["bf16", "fp8"]),
    ] {
        let serving = &served(&format!("{work}&only=h100-sxm"))["serving"];
        let fewest = number(&serving["plans"][0]["gpus"]) as u32;
        assert!(fewest > 1);
        for (quant, ways) in quants.iter().flat_map(|quant| [1, 2, 4, 8].map(|ways| (quant, ways)))
        {
            for replicas in (1..).take_while(|replicas| replicas * ways < fewest) {
                let gpus = replicas * ways;
                let query = format!(
                    "{work}&device=h100-sxm&runtime=vllm&quant={quant}&gpus={gpus}&replicas={replicas}"
                );
                assert!(!keeps_to(serving, &json(&query)), "{query}");
            }
        }
    }
}

#[test]
fn more_load_tighter_targets_and_headroom_never_cost_less() {
    let cost = |keys: &str| number(&best(&format!("{OPERATOR}&{keys}"))["usd_per_hour"]);
    let by_rate = ["0.1", "1", "5", "30", "400"].map(|rate| cost(&format!("rate={rate}")));
    assert!(by_rate.is_sorted() && by_rate[0] < by_rate[4], "{by_rate:?}");
    for easier in
        ["headroom=0", "slo=mean", "maxttft=20", "maxtpot=200", "precision=4-bit", "hosts=cheapest"]
    {
        assert!(cost(easier) <= by_rate[2], "{easier}");
    }
    assert!(cost("precision=published") >= by_rate[2]);
}

#[test]
fn the_lead_sentence_has_the_layout_its_cost_and_its_load() {
    let answer = served(&format!("{OPERATOR}&only=h100-sxm"));
    let plan = &answer["serving"]["plans"][0];
    // The clouds list 4.41, 4.59, 5.24 and 6.88.
    let hour = number(&plan["gpus"]) * 4.59;
    assert_near(number(&plan["usd_per_hour"]), hour, 1e-12);
    assert_near(
        number(&plan["usd_per_million_tokens"]),
        hour / (5.0 * 3600.0 * 1500.0) * 1e6,
        1e-9,
    );
    assert_near(number(&plan["utilisation"]), 5.0 / number(&plan["max_rate"]), 1e-12);
    assert_eq!(plan["rent"], "$4.59 a GPU at Lambda, Nov 2026.");
    let verdict = text(&answer["recommendation"]["verdict"]);
    assert!(
        verdict.starts_with(&format!("{}: ${hour:.2} an hour, $", text(&plan["name"]))),
        "{verdict}"
    );
    assert!(verdict.contains("% of capacity."));
    assert!(text(&answer["recommendation"]["notes"][0]).starts_with("Headroom"));
}

#[test]
fn the_runners_up_are_other_gpus_with_the_unpriced_apart() {
    let plans = plans(OPERATOR);
    let mut devices: Vec<&str> = plans.iter().map(|plan| text(&plan["device"])).collect();
    for wanted in ["h100-sxm", "mi300x", "b200", "rtx-pro-6000-server"] {
        assert!(devices.contains(&wanted), "{wanted}");
    }
    devices.sort_unstable();
    devices.dedup();
    assert_eq!(devices.len(), plans.len());
    let costs: Vec<f64> =
        plans.iter().map(|it| it["usd_per_hour"].as_f64().unwrap_or(f64::INFINITY)).collect();
    assert!(costs.is_sorted());
    let tables = planning(OPERATOR).finding().tables;
    assert_eq!(tables[1].rows.len(), costs.iter().filter(|usd| usd.is_infinite()).count());
    assert!(tables[1].rows.iter().any(|row| row.cells[0].contains("MI355X")));
}

#[test]
fn a_rent_of_ones_own_replaces_the_listed_one_or_gives_a_gpu_its_first() {
    let query = format!("{OPERATOR}&only=mi355x");
    assert!(best(&query)["usd_per_hour"].is_null());
    assert!(!planning(&query).finding().verdict.0.contains('$'));

    let asked = settings(&format!("view=serve&{query}"));
    let product = Product::of_row(&asked, &planning(&query).finding().picks[0].changes).unwrap();
    let pricing = product.pricing(&asked, Some(0.25)).query();
    assert_eq!(pricing, "rents=mi355x:288:0.25");
    let plan = best(&format!("{OPERATOR}&{pricing}"));
    assert_eq!(
        (text(&plan["device"]), text(&plan["rent"])),
        ("mi355x", "$0.25 a GPU, your price.")
    );
    assert_eq!(
        best(&format!("{OPERATOR}&only=h100-sxm&hosts=cheapest"))["rent"],
        "$2.69 a GPU at RunPod, Nov 2026."
    );
}

#[test]
fn every_rent_is_dated_sourced_and_for_a_size_that_is_sold() {
    for quote in Quote::rents() {
        let device = Catalog::bundled().devices.iter().find(|it| it.id == quote.device).unwrap();
        assert!(device.memory_gb.contains(&quote.memory_gb), "{quote:?}");
        assert!(matches!(quote.kind, QuoteKind::Cloud | QuoteKind::Marketplace), "{quote:?}");
        assert!(quote.source.starts_with("https://") && quote.date.len() == 10, "{quote:?}");
        assert!((0.01..50.0).contains(&quote.usd), "{quote:?}");
    }
}

#[test]
fn the_api_bills_the_same_requests() {
    assert!(planning(&format!("{OPERATOR}&apiin=1")).costs().is_none());
    let plan = best(&format!("{OPERATOR}&apiin=1&apiout=4"));
    let api = 5.0 * 3600.0 * (1000.0 + 500.0 * 4.0) / 1e6;
    assert_near(number(&plan["api_usd_per_hour"]), api, 1e-9);
    assert_near(number(&plan["break_even_rate"]), 5.0 * number(&plan["usd_per_hour"]) / api, 1e-9);
    let verdict = |prices| planning(&format!("{OPERATOR}&{prices}")).costs().unwrap().verdict;
    assert!(verdict("apiin=1&apiout=4").starts_with("The API costs"));
    assert!(verdict("apiin=0.01&apiout=0.01").starts_with("The plan costs"));
    let even = format!("apiin={:.4}&apiout=0", number(&plan["usd_per_hour"]) / 18.0);
    assert_eq!(verdict(&even), "The plan and the API cost about the same.");
    assert_eq!(verdict("apiin=0&apiout=0"), "The same requests cost $0 an hour from the API.");
}

#[test]
fn without_a_plan_it_names_what_binds() {
    for (keys, binding, said) in [
        ("prompt=100k&maxttft=0.2", "ttft", "target for the first token"),
        ("maxtpot=0.5", "tpot", "target for the time a token"),
        ("rate=1000000&maxttft=1000&maxtpot=100000", "capacity", "keeps up"),
        ("prompt=500k", "context", "too long"),
        ("model=deepseek-r1&only=l4", "memory", "memory"),
    ] {
        let answer = served(&format!("{OPERATOR}&{keys}"));
        assert_eq!(answer["serving"]["binding"], binding, "{keys}");
        assert_eq!(answer["serving"]["plans"], Value::Array(Vec::new()));
        assert!(text(&answer["recommendation"]["verdict"]).contains(said), "{keys}");
    }
    assert!(planning("only=m4-max-40c").finding().verdict.0.contains("No GPU"));
}

#[test]
fn the_most_load_is_where_a_target_is_reached() {
    for (work, key, step) in [(OPERATOR, "rate", 0.02), ("model=qwen3-32b&batch=300", "batch", 0.1)]
    {
        let serving = &served(&format!("{work}&headroom=0"))["serving"];
        let plan = &serving["plans"][0];
        let keeps =
            |load: f64| keeps_to(serving, &json(&format!("{}&{key}={load}", text(&plan["query"]))));
        let most = number(&plan["most_load"]);
        let past = most * (1.0 + step);
        assert!(keeps(most) && !keeps(if key == "batch" { past.ceil() } else { past }), "{work}");
    }
}

#[test]
fn the_charts_pass_through_the_plan_and_mark_its_targets_and_knee() {
    let (planning, plan) = (planning(OPERATOR), best(OPERATOR));
    let latency = planning.latency_chart().unwrap();
    for (trace, field) in latency.traces.iter().zip(["ttft_p99_s", "tpot_p99_s"]) {
        let own = &trace.points[latency.own];
        assert_eq!((own.x, own.y), (5.0, number(&plan[field])));
        assert!(trace.points.is_sorted_by(|a, b| a.x < b.x && a.y <= b.y));
    }
    assert_eq!(latency.levels, [(2.0, "target, 2 s".into()), (0.05, "target, 50 ms".into())]);
    let knee = latency.traces[0].points[latency.knee.unwrap()].x / number(&plan["max_rate"]);
    assert!((0.3..0.95).contains(&knee), "{knee}");

    let throughput = planning.throughput_chart().unwrap();
    let own = &throughput.traces[0].points[throughput.own];
    assert_near(own.x, 5.0 * 500.0 / number(&plan["gpus"]), 1e-9);
    assert_near(own.y, 1.0 / number(&plan["tpot_p99_s"]), 1e-9);
    assert_eq!((throughput.traces.len(), throughput.levels[0].0), (3, 20.0));
}

#[test]
fn odd_work_gets_an_answer_with_nothing_infinite_in_it() {
    for keys in [
        "output=0",
        "prompt=0",
        "prompt=0&output=0&apiin=1&apiout=1",
        "batch=1",
        "batch=1&prompt=0&output=0",
        "batch=1000000",
        "rate=0.001",
        "decode=50&prefill=900",
        "runtime=simple&params=7&bw=100",
        "mindecode=0",
        "runtime=vllm&draft=3&model=llama-3.1-8b",
        "runtime=tensorrt-llm&vendor=amd",
    ] {
        let planning = planning(keys);
        let said = format!("{:?}", (planning.finding(), planning.costs(), planning.sureness()));
        let drawn = format!("{:?}", (planning.latency_chart(), planning.throughput_chart()));
        for text in [said, drawn] {
            let mut words = text.split(|c: char| !c.is_alphabetic());
            assert!(!words.any(|word| word == "NaN" || word == "inf"), "{keys}");
        }
    }
}

fn commands(query: &str) -> Commands {
    planning(query).commands().unwrap()
}

#[test]
fn the_benchmark_puts_one_replica_under_its_share() {
    let query = "model=llama-3.1-8b&only=l40s&precision=published&rate=12&context=2k&shared=100";
    let replicas = number(&best(query)["replicas"]);
    assert!(replicas > 1.0);
    let benchmark = commands(query).benchmark;
    let rate: f64 = benchmark
        .split("--request-rate ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert_near(rate, 12.0 / replicas, 0.005);
    assert!(benchmark.contains(
        "--random-prefix-len 2048 --random-input-len 1000 --random-output-len 500 --ignore-eos"
    ));

    let Commands { launch, benchmark, .. } =
        commands("model=qwen3-8b&only=h200&batch=16&runtime=sglang");
    assert!(launch.starts_with("sglang serve"), "{launch}");
    assert!(
        benchmark.ends_with("--random-range-ratio 1 --max-concurrency 16 --num-prompts 300"),
        "{benchmark}"
    );
}

/// A report in vLLM's layout, of 300 requests.
fn report(rate: f64, prompt: u32, [ttft_p99, tpot_p99]: [&str; 2]) -> String {
    let lines = [
        "Traffic request rate: 1.0\nMaximum request concurrency: None".into(),
        format!("Successful requests: 300\nRequest rate configured (RPS): {rate:.2}"),
        format!("Total input tokens: {}\nTotal generated tokens: 150000", prompt * 300),
        format!(
            "Request throughput (req/s): {rate:.2}\nOutput token throughput (tok/s): {:.2}",
            rate * 500.0
        ),
        format!(
            "Mean TTFT (ms): 200.00\n{ttft_p99}\nMean TPOT (ms): 25.00\n{tpot_p99}\nP99 ITL (ms): 90.00\n"
        ),
    ];
    lines.join("\n")
}

fn judged(query: &str, report: &str) -> Judgement {
    let plan = Planning::recommended(&scenario(&format!("view=serve&{query}"))).unwrap();
    let [run] = &import::runs(report.as_bytes()).unwrap()[..] else { panic!("one run") };
    judge(&plan.first, run).unwrap()
}

#[test]
fn a_benchmark_of_one_replica_or_of_all_is_judged_against_the_plan() {
    let query = format!("{OPERATOR}&only=h100-sxm&rate=40");
    let plan = best(&query);
    let each = 40.0 / number(&plan["replicas"]);
    assert!(each < 40.0);
    let good = ["P99 TTFT (ms): 900.00", "P99 TPOT (ms): 40.00"];
    for (rate, prompt, tails, meets, verdict) in [
        (each, 1000, good, Some(true), "The run meets the plan’s targets."),
        (40.0, 999, good, Some(true), "The run meets the plan’s targets."),
        (
            each,
            1000,
            ["P99 TTFT (ms): 2010.00", ""],
            Some(false),
            "The run misses the plan’s target for the first token.",
        ),
        (
            each,
            1000,
            [good[0], ""],
            None,
            "The report cannot settle the target for the time a token.",
        ),
        (each / 2.0, 1000, good, None, "This run does not test the plan."),
        (each, 200, good, None, "This run does not test the plan."),
    ] {
        let judgement = judged(&query, &report(rate, prompt, tails));
        assert_eq!((judgement.plan.unwrap().meets_targets, &*judgement.verdict), (meets, verdict));
    }
    let whole = judged(&query, &report(40.0, 1000, good)).plan.unwrap().table;
    assert_eq!(whole.rows[1].value(2).unwrap().value, number(&plan["ttft_p99_s"]));
    assert!(!judged(&query, &report(each, 1000, good)).basis.contains("replicas"));
    let by_mean = judged(&format!("{query}&slo=mean&maxtpot=24"), &report(40.0, 1000, good));
    assert_eq!(by_mean.verdict, "The run misses the plan’s target for the time a token.");
}

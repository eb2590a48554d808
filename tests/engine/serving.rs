//! Deployments: a stream of requests, replicas, and the layouts of one replica.

use proptest::prelude::*;
use proptest::sample::select;
use tokenpace::estimate::{Service, max_rate};
use tokenpace::scenario::Reading;

use crate::properties::{any_query, seeded};
use crate::{assert_near, decode, estimate, json, noticed, prefill, setup};

const SMALL: &str = "model=llama-3.1-8b&quant=bf16&device=h100-sxm&runtime=vllm&output=200";
const LARGE: &str = "model=deepseek-r1&quant=fp8&device=h200&gpus=8&runtime=sglang";
/// The number of chats in flight is found to about this factor.
const SLACK: f64 = 1.0 + 1e-6;

fn number(query: &str, field: &str) -> f64 {
    json(query)[field].as_f64().unwrap_or_else(|| panic!("{query} has no {field}"))
}

#[track_caller]
fn assert_says(query: &str, field: &str, wanted: &str) {
    let said = json(query)[field].to_string();
    assert!(said.contains(wanted), "{query}: {said}");
}

#[test]
fn the_overload_starts_at_the_rate_that_the_verdict_names() {
    let most = number(SMALL, "max_rate");
    assert_says(&format!("{SMALL}&rate={:.3}", most * 0.99), "verdict", "is at 99% of that");
    let past = format!("{SMALL}&rate={:.3}", most * 1.01);
    assert_says(&past, "obstacle", "overload");
    assert_says(&past, "verdict", &format!("It can take {most:.0} requests a second"));
    assert_says(&past, "fixes", "2 replicas");
    assert_near(number(&past, "throughput_tok_s"), most * 200.0, 1e-9);
}

#[test]
fn a_batch_caps_the_chats_in_flight_and_is_named_in_the_command() {
    let capped = format!("{SMALL}&rate=2&batch=4");
    assert!(number(&capped, "max_rate") < number(SMALL, "max_rate") / 5.0);
    assert_says(&capped, "command", "--max-num-seqs 4");
    assert_says(&format!("{capped}&rate=10"), "fixes", "No cap on the batch");
}

#[test]
fn users_that_the_cache_cannot_hold_queue() {
    let crowd = format!("{SMALL}&prompt=8000&batch=400&arrivals=steady");
    assert_says(&crowd, "obstacle", "memory");
    let benchmark = format!("{crowd}&requests=4000");
    assert_says(&benchmark, "can_run", "true");
    let most = number(&benchmark, "max_batch");
    assert_says(&benchmark, "verdict", &format!("It runs {most} chats at once"));
    assert!(number(&benchmark, "ttft_s") > 4.0 * number(&benchmark, "reply_s"));
}

#[test]
fn each_replica_is_the_setup_alone_with_its_share_of_the_load() {
    let (one, four) = (format!("{SMALL}&batch=8"), format!("{SMALL}&batch=32&replicas=4"));
    for field in ["decode_tok_s", "ttft_s", "kv_capacity_tokens"] {
        assert_near(number(&four, field), number(&one, field), 1e-9);
    }
    for field in ["decode_total_tok_s", "throughput_tok_s", "max_rate", "max_batch", "gpu_bytes"] {
        assert_near(number(&four, field), 4.0 * number(&one, field), 1e-9);
    }
    assert_says(&four, "setup", "4 replicas of");
    assert_says(&four, "command", "Each of the 4 replicas");
}

#[test]
fn a_layout_that_does_not_divide_is_refused_by_name() {
    for (layout, key) in [
        ("gpus=4&replicas=3", "replicas"),
        ("gpus=12&nodes=3&replicas=2", "replicas"),
        ("device=h100-sxm,h200&gpus=2&replicas=2", "replicas"),
        ("gpus=8&replicas=2&pp=8", "pp"),
        ("gpus=8&pp=2&dp=8", "dp"),
        ("batch=8&arrivals=steady&requests=4", "requests"),
    ] {
        let problem = Reading::of(&format!("{SMALL}&{layout}")).strictly().unwrap_err().to_string();
        assert!(problem.contains(key), "{layout}: {problem}");
    }
    assert_says(&format!("{LARGE}&gpus=6&dp=6&ep=1"), "verdict", "(ep) do not divide among 6");
    assert_says(&format!("{LARGE}&runtime=llama.cpp&dp=2"), "verdict", "(dp)");
    assert_says(&format!("{SMALL}&gpus=64&pp=64"), "verdict", "(pp)");
}

#[test]
fn the_commands_name_the_layout() {
    let layout = format!("{LARGE}&gpus=16&nodes=2&pp=2&dp=4&ep=1");
    let flags = "--tp-size 8 --pp-size 2 --dp-size 4 --enable-dp-attention --ep-size 8";
    assert_says(&layout, "command", flags);
    let flags = "--tensor-parallel-size 2 --pipeline-parallel-size 2 --data-parallel-size 4 \
                 --enable-expert-parallel";
    assert_says(&format!("{layout}&runtime=vllm"), "command", flags);
}

#[test]
fn stages_speed_up_many_users_and_not_one() {
    let staged = format!("{SMALL}&pp=2");
    assert!((0.97..1.0).contains(&(decode(&staged) / decode(SMALL))));
    assert!(number(&staged, "max_rate") > 1.4 * number(SMALL, "max_rate"));
    // Within a stage, no exchange crosses the network.
    let over_ethernet = format!("{LARGE}&gpus=16&nodes=2&link=1.25");
    assert!(prefill(&format!("{over_ethernet}&pp=2")) > 10.0 * prefill(&over_ethernet));
}

#[test]
fn groups_copy_the_dense_weights_and_divide_the_cache() {
    let pool = |layout| estimate(&format!("{LARGE}&batch=64&{layout}")).memory.unwrap().pools[0];
    let (plain, grouped) = (pool("dp=1"), pool("dp=8"));
    assert_near(grouped.kv.0, plain.kv.0 / 8.0, 1e-9);
    // 17 billion of its weights are not experts.
    assert_near((grouped.weights - plain.weights).0, 7.0 * 18e9, 0.1);
}

#[test]
fn whole_experts_cost_one_chat_more_than_a_crowd() {
    let kept = |batch| {
        decode(&format!("{LARGE}&batch={batch}&ep=1")) / decode(&format!("{LARGE}&batch={batch}"))
    };
    assert!(0.8 < kept(1) && kept(1) < kept(256) && kept(256) < 1.0);
}

#[test]
fn pcie_collapses_past_two_cards() {
    let on = |gpus| prefill(&format!("{SMALL}&device=l40s&prompt=8k&gpus={gpus}"));
    assert!(on(2) > on(1) && on(8) < on(2) / 2.0);
}

#[test]
fn machines_come_with_their_own_network() {
    let gbs = |device| setup(&format!("device={device}&nodes=2")).machine.unwrap().link.gbs;
    assert_eq!(["h100-sxm", "dgx-spark", "m4-10c", "rtx-3090"].map(gbs), [50.0, 25.0, 5.0, 1.25]);
}

#[test]
fn a_shared_prefix_is_read_once_and_kept_once() {
    let own = format!("{SMALL}&context=9000&cached=0&prompt=800&batch=11");
    let shared = format!("{own}&shared=100");
    let kv = |query| estimate(query).memory.unwrap().pools[0].kv.0;
    assert_near(kv(&shared), kv(&own) * 20_000.0 / 110_000.0, 1e-9);
    assert!(number(&shared, "ttft_s") < number(&own, "ttft_s") / 5.0);
}

#[test]
fn a_key_that_does_not_apply_says_so() {
    for keys in ["rate=1&turns=3", "requests=9", "ep=1", "shared=50", "gpus=4&pp=2&split=layer"] {
        assert!(noticed(&format!("{SMALL}&{keys}")).contains("is not used"), "{keys}");
    }
}

/// The mean and the 99th percentile, of the first token and of the time a token.
fn waits(query: &str) -> [f64; 4] {
    let estimate = estimate(query);
    let Service { ttft_p99, tpot_p99, .. } = Service::of(&setup(query), &estimate);
    let token = estimate.writing.map(|phase| 1.0 / phase.speed);
    [estimate.first_token, ttft_p99, token, tpot_p99].map(|time| time.map_or(0.0, |time| time.0))
}

fn is_no_longer(shorter: [f64; 4], longer: [f64; 4]) -> bool {
    shorter.iter().zip(longer).all(|(shorter, longer)| *shorter <= longer * SLACK)
}

/// A query, and a rate from idle to past its capacity.
fn any_load() -> impl Strategy<Value = (String, f64)> {
    (any_query(), select(&["", "&batch="][..]), 0.01..1.2_f64).prop_map(|(query, cap, share)| {
        let query = query + cap;
        let most = max_rate(&setup(&format!("{query}&rate=1"))).unwrap_or(1.0);
        (query, (most * share).clamp(0.001, 1e5))
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_higher_rate_never_lowers_a_wait((query, rate) in any_load(), factor in 1.0..2.0_f64) {
        let [less, more] = [rate, rate * factor].map(|rate| waits(&format!("{query}&rate={rate:.4}")));
        prop_assert!(is_no_longer(less, more), "{less:?} {more:?}");
        prop_assert!(less[0] <= less[1] && less[2] <= less[3] && less[1].is_finite(), "{less:?}");
    }

    #[test]
    fn more_users_never_lower_a_wait(query in any_query(), users in 1..100_u32, more in 1..100_u32, requests in select(&["", "2000"][..])) {
        // Ollama shrinks its chunk as memory fills, and a smaller chunk has fewer prompts ahead.
        let query = query.replace("runtime=ollama", "runtime=ollama&ubatch=512");
        let at = |users| waits(&format!("{query}&arrivals=steady&requests={requests}&batch={users}"));
        let (less, more) = (at(users), at(users + more));
        prop_assert!(is_no_longer(less, more), "{less:?} {more:?}");
    }

    #[test]
    fn more_replicas_never_raise_a_wait((query, rate) in any_load(), replicas in 2..5_u32) {
        let (query, gpus) = (format!("{query}&rate={rate:.4}&batch="), setup(&query).machine.unwrap().count());
        // An overloaded setup's waits have no end, and those that it shows are at its capacity.
        let one = waits(&query);
        let several = waits(&format!("{query}&replicas={replicas}&gpus={}", gpus * f64::from(replicas)));
        prop_assert!(is_no_longer(several, one), "{several:?} {one:?}");
    }

    #[test]
    fn throughput_never_passes_what_comes_in((query, rate) in any_load()) {
        let query = format!("{query}&rate={rate:.4}");
        let (setup, estimate) = (setup(&query), estimate(&query));
        let offered = setup.work.rate.unwrap() * setup.work.to_write();
        prop_assert!(Service::of(&setup, &estimate).throughput.is_none_or(|served| served.0 <= offered * SLACK));
    }
}

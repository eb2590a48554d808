//! The closed forms of queueing, against a server that is simulated event by event.
//!
//! Both take their times from the rule of thumb, so that no fitted constant stands between them.

use std::collections::VecDeque;

use serde_json::Value;

use crate::{assert_near, decode, json, prefill};

const SETUP: &str = "runtime=simple&model=llama-3.1-8b&quant=bf16&device=h100-sxm&prompt=4000";
const REPLY: f64 = 200.0;
const REQUESTS: usize = 20_000;

#[derive(Clone, Copy)]
enum Clients {
    AtRandom {
        rate: f64,
    },
    /// Each asks again at once. Their replies differ in length, so that they do not keep in step.
    Users {
        users: usize,
        requests: usize,
    },
}

#[derive(Default)]
struct Seen {
    ttfts: Vec<f64>,
    tpots: Vec<f64>,
    throughput: f64,
}

struct Chat {
    first_token: f64,
    tokens: f64,
    left: f64,
}

/// A seeded number between 0 and 1.
fn draw(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    ((*state >> 11) as f64 + 0.5) / (1_u64 << 53) as f64
}

/// The server reads a waiting prompt whenever it has a slot, and otherwise decodes one step.
fn simulate(clients: Clients, slots: usize) -> Seen {
    let prompt = 4000.0 / prefill(SETUP);
    let step = |chats| 1.0 / decode(&format!("{SETUP}&output={REPLY}&batch={chats}"));
    let steps: Vec<f64> = (1..=slots).map(step).collect();
    let (mut random, mut clock) = (1, 0.0);
    let (mut arrivals, mut unsent): (VecDeque<f64>, usize) = match clients {
        Clients::AtRandom { rate } => {
            let next = |_| {
                clock -= draw(&mut random).ln() / rate;
                clock
            };
            ((0..REQUESTS).map(next).collect(), 0)
        }
        Clients::Users { users, requests } => (vec![0.0; users].into(), requests - users),
    };
    let (mut now, mut running, mut seen) = (0.0, Vec::<Chat>::new(), Seen::default());
    while !arrivals.is_empty() || !running.is_empty() {
        let can_start = |at: &&f64| running.is_empty() || (**at <= now && running.len() < slots);
        if let Some(&arrived) = arrivals.front().filter(can_start) {
            arrivals.pop_front();
            now = arrived.max(now) + prompt;
            seen.ttfts.push(now - arrived);
            let tokens = match clients {
                Clients::AtRandom { .. } => REPLY,
                Clients::Users { .. } => (REPLY * (0.8 + 0.4 * draw(&mut random))).round(),
            };
            running.push(Chat { first_token: now, tokens, left: tokens });
            continue;
        }
        now += steps[running.len() - 1];
        running.retain_mut(|chat| {
            chat.left -= 1.0;
            if chat.left > 0.0 {
                return true;
            }
            seen.tpots.push((now - chat.first_token) / chat.tokens);
            seen.throughput += chat.tokens;
            if unsent > 0 {
                unsent -= 1;
                arrivals.push_back(now);
            }
            false
        });
    }
    seen.throughput /= now;
    seen
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn p99(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() * 99 / 100]
}

fn asked(load: &str) -> impl Fn(&str) -> f64 + use<> {
    let answer: Value = json(&format!("{SETUP}&output={REPLY}&{load}"));
    move |field| answer[field].as_f64().unwrap()
}

#[test]
fn random_arrivals_wait_and_decode_as_simulated() {
    for slots in [1, 4, 64] {
        let most = asked(&format!("batch={slots}"))("max_rate");
        for rate in [0.2, 0.5, 0.8].map(|share| share * most) {
            let ours = asked(&format!("batch={slots}&rate={rate:.4}"));
            let seen = simulate(Clients::AtRandom { rate }, slots);
            // The form takes the mean number of chats, and misses what its swings cost near capacity.
            assert_near(1.0 / ours("decode_tok_s"), mean(&seen.tpots), 0.12);
            assert_near(ours("throughput_tok_s"), seen.throughput, 0.03);
            assert_near(ours("ttft_s"), mean(&seen.ttfts), 0.2);
            assert_near(ours("ttft_p99_s"), p99(seen.ttfts), 0.35);
        }
    }
}

#[test]
fn a_flood_is_served_at_just_over_the_most_that_it_is_said_to_take() {
    for slots in [1, 4, 64] {
        let served = simulate(Clients::AtRandom { rate: 1000.0 }, slots).throughput / REPLY;
        assert_near(asked(&format!("batch={slots}"))("max_rate"), 0.95 * served, 0.01);
    }
}

#[test]
fn a_benchmark_waits_for_its_first_wave_and_for_the_cache_as_simulated() {
    let room = asked("vram=24")("max_batch") as usize;
    assert!((8..32).contains(&room));
    for (users, requests) in [(8, 8), (8, 16), (64, 640), (64, 6400)] {
        let ours = asked(&format!("vram=24&batch={users}&arrivals=steady&requests={requests}"));
        let seen = simulate(Clients::Users { users, requests }, room);
        assert_near(1.0 / ours("decode_tok_s"), mean(&seen.tpots), 0.1);
        assert_near(ours("throughput_tok_s"), seen.throughput, 0.15);
        assert_near(ours("ttft_s"), mean(&seen.ttfts), 0.15);
        assert_near(ours("ttft_p99_s"), p99(seen.ttfts), 0.25);
    }
}

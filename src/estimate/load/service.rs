//! What an operator asks beyond the means: the slowest requests, and all that gets through.

use super::random::chance_of_waiting;
use crate::estimate::constants::Term;
use crate::estimate::timer::Timer;
use crate::estimate::working::{Share, Silent, Topic, Working};
use crate::estimate::{Constants, Estimate};
use crate::setup::{Arrivals, Setup};
use crate::units::{Seconds, Speed};

/// The share of requests that are slower than the 99th percentile.
const SLOWEST: f64 = 0.01;

/// The percentiles are `None` for one request alone. Chats that arrive together decode alike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Service {
    pub ttft_p99: Option<Seconds>,
    pub tpot_p99: Option<Seconds>,
    /// All the replies' tokens over wall time, with prefill and waiting.
    pub throughput: Option<Speed>,
}

impl Service {
    pub fn of(setup: &Setup, estimate: &Estimate) -> Self {
        Self::with(setup, estimate, Constants::bundled(), &mut Silent)
    }

    pub(crate) fn fitted(setup: &Setup, estimate: &Estimate, constants: &Constants) -> Self {
        Self::with(setup, estimate, constants, &mut Silent)
    }

    pub(in crate::estimate) fn with(
        setup: &Setup,
        estimate: &Estimate,
        constants: &Constants,
        working: &mut impl Working,
    ) -> Self {
        if setup.work.arrivals == Arrivals::Together {
            let throughput = throughput(setup, estimate, &mut Silent);
            return Self { ttft_p99: last_in_line(setup, estimate), tpot_p99: None, throughput };
        }
        working.begin(Topic::Waiting);
        let timer = Timer::new(setup, constants);
        Self {
            ttft_p99: ttft_p99(&timer, estimate, working),
            tpot_p99: tpot_p99(&timer, estimate, working),
            throughput: throughput(setup, estimate, working),
        }
    }
}

fn throughput(setup: &Setup, estimate: &Estimate, working: &mut impl Working) -> Option<Speed> {
    let (tokens, total) = (setup.work.to_write(), estimate.total?);
    if let Some(rate) = estimate.load.rate.map(|each| each * setup.replicas()) {
        let formula = "{requests served a second} × {tokens to write}";
        return Some(working.step("Throughput", formula, &[&rate, &tokens], Speed(rate * tokens)));
    }
    let (users, formula) = (setup.work.batch, "{users} × {tokens to write} ÷ {in all}");
    (total.0 > 0.0).then(|| {
        working.step("Throughput", formula, &[&users, &tokens, &total], users * tokens / total)
    })
}

/// The waits of chats that arrive together are spread evenly, from the first one's up.
fn last_in_line(setup: &Setup, estimate: &Estimate) -> Option<Seconds> {
    let (load, mean) = (&estimate.load, estimate.first_token?);
    let half = load.prompt(setup) * load.ahead + load.for_a_slot / 2.0;
    (setup.work.batch > 1.0).then(|| mean + half * (1.0 - 2.0 * SLOWEST))
}

fn ttft_p99(timer: &Timer, estimate: &Estimate, working: &mut impl Working) -> Option<Seconds> {
    let (setup, load, mean) = (timer.setup, &estimate.load, estimate.first_token?);
    let (first, prompt) = (setup.work.first_wave(), load.prompt(setup));
    let (own, further) = if let Some(rate) = load.rate {
        let request = prompt + estimate.reply?;
        let taken = rate * request.0 / load.slots;
        let chance = chance_of_waiting(taken, load.slots * setup.replicas());
        // The two queues are seldom both at their longest.
        let for_prefill = tail(prompt * load.ahead, rate * prompt.0);
        let further = for_prefill.overlapped(tail(load.for_a_slot, chance));
        (mean - load.for_a_slot - prompt * load.ahead, further)
    } else {
        // The end of a first wave waits for nearly every prompt, and a newcomer for every user.
        let last = (load.chats - 1.0) * (1.0 - SLOWEST / load.start_together(setup).max(SLOWEST));
        let own = mean - load.for_a_slot * (1.0 - first / 2.0);
        (own, prompt * (last - load.ahead).max(0.0) + load.for_a_slot * (first / 2.0))
    };
    let own = own.max(Seconds(0.0));
    // Real prompts differ in length, and real steps in what they hold.
    let spread = timer.of_waiting(Term::WaitTail) * (1.0 - 1.0 / load.chats);
    Some(working.step(
        "First token, 99th percentile",
        "{mean} + {wait outside the queues} × {its spread} + {further wait in the queues}",
        &[&mean, &own, &Share(spread), &further],
        mean + own * spread + further,
    ))
}

/// How far the 99th percentile of a wait lies past its mean. With this chance there is a wait at
/// all, and its length then falls off exponentially.
fn tail(mean: Seconds, chance: f64) -> Seconds {
    if chance <= SLOWEST {
        return Seconds(0.0);
    }
    mean * ((chance / SLOWEST).ln() / chance - 1.0).max(0.0)
}

/// Only the time that the other chats cost varies from one request to the next.
fn tpot_p99(timer: &Timer, estimate: &Estimate, working: &mut impl Working) -> Option<Seconds> {
    let mean = 1.0 / estimate.writing?.speed;
    let shared = (mean - timer.token(1.0)?).max(Seconds(0.0));
    let spread = timer.of_waiting(if estimate.load.rate.is_some() {
        Term::RandomTail
    } else {
        Term::SteadyTail
    });
    Some(working.step(
        "Time a token, 99th percentile",
        "{mean} + {the part that other chats cost} × {its spread}",
        &[&mean, &shared, &Share(spread)],
        mean + shared * spread,
    ))
}

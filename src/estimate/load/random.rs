//! Requests that arrive at random: the chats in flight, and the most that a setup can keep up.

use super::{Load, slots};
use crate::estimate::Constants;
use crate::estimate::timer::Timer;
use crate::estimate::working::{Share, Silent, Topic, Working};
use crate::setup::{Setup, Work};
use crate::units::Seconds;

/// Waits grow without bound as a replica nears its limit, so it is counted as full at this share.
const FULL: f64 = 0.95;
/// The search halves its range this often, and then follows straight lines for the rest.
const HALVINGS: usize = 8;
const ROUNDS: usize = 12;

/// The most requests a second that all the replicas can keep up. `None` where a speed is unknown,
/// or the requests take no time.
pub fn max_rate(setup: &Setup) -> Option<f64> {
    let work = Work { rate: Some(1.0), requests: None, ..setup.work };
    let setup = &Setup { work, ..setup.clone() };
    let timer = Timer::new(setup, Constants::bundled());
    capacity(&timer, &idle(&timer, slots(setup)), &mut Silent)
}

/// Past its capacity, a replica is timed at that capacity.
pub(super) fn settled(timer: &Timer, slots: f64, rate: f64, working: &mut impl Working) -> Load {
    working.begin(Topic::Waiting);
    let (setup, idle) = (timer.setup, idle(timer, slots));
    let max_rate = capacity(timer, &idle, working);
    let rate = rate.min(max_rate.unwrap_or(rate)) / setup.replicas();
    let mut load = Load { max_rate, rate: Some(rate), ..idle };
    if max_rate.is_none() {
        return load;
    }
    // Little's law: a chat finds as many others as arrive during one reply.
    let reply = |chats| reply(timer, &idle, chats).unwrap_or_default();
    load.chats = root(slots, |chats| 1.0 + rate * reply(chats).0 - chats);
    load.interruptions = load.chats - 1.0;
    working.step(
        "Chats in flight",
        "min(1 + {requests a second on a replica} × {a reply, with that many chats}, {slots})",
        &[&rate, &reply(load.chats), &slots],
        load.chats,
    );
    // Pollaczek–Khinchine, for prompts of one length. With one slot, prompts never meet.
    let busy = rate * idle.prompt(setup).0;
    load.ahead = working.step(
        "Prompts ahead",
        "{share of the time on prefill} ÷ (2 × {share left}) × (1 − 1 ÷ {slots})",
        &[&Share(busy), &Share(1.0 - busy), &slots],
        busy / (2.0 * (1.0 - busy)) * (1.0 - 1.0 / slots),
    );
    load.for_a_slot = for_a_slot(setup, &load, idle.prompt(setup) + reply(load.chats), working);
    load
}

fn idle(timer: &Timer, slots: f64) -> Load {
    Load { chats: 1.0, slots, prefill: timer.newcomers(slots), ..Load::default() }
}

/// One reply among this many chats, each of the others being replaced once meanwhile.
fn reply(timer: &Timer, load: &Load, chats: f64) -> Option<Seconds> {
    let tokens = timer.setup.work.to_write();
    if tokens == 0.0 {
        return Some(Seconds(0.0));
    }
    let lost = load.prompt(timer.setup) * ((chats - 1.0) * timer.interruption());
    Some(timer.token(chats)? * tokens + lost)
}

/// Either every slot is taken, or the replica does nothing but prefill.
fn capacity(timer: &Timer, load: &Load, working: &mut impl Working) -> Option<f64> {
    let (setup, slots) = (timer.setup, load.slots);
    if setup.work.to_read() > 0.0 {
        load.prefill?;
    }
    let (prompt, replicas) = (load.prompt(setup), setup.replicas());
    let request = prompt + reply(timer, load, slots)?;
    if request.0 == 0.0 {
        return None;
    }
    let at_once = if prompt.0 > 0.0 { request / prompt } else { slots };
    Some(working.step(
        "Most requests a second",
        "{share that counts as full} × {replicas} × min({slots}, {prefills in that time}) ÷ {a request, with every slot taken}",
        &[&Share(FULL), &replicas, &slots, &at_once, &request],
        FULL * replicas * slots.min(at_once) / request.0,
    ))
}

/// Sakasegawa's form for requests of one length. The balancer finds a free slot on any replica.
fn for_a_slot(setup: &Setup, load: &Load, request: Seconds, working: &mut impl Working) -> Seconds {
    let taken = load.rate.unwrap_or_default() * request.0 / load.slots;
    let slots = load.slots * setup.replicas();
    let chance = chance_of_waiting(taken, slots);
    if chance < 1e-4 {
        return Seconds(0.0);
    }
    working.step(
        "Waiting for a slot",
        "{chance that all are taken} × {a request} ÷ (2 × {slots} × {share of them free})",
        &[&Share(chance), &request, &slots, &Share(1.0 - taken)],
        request * (chance / (2.0 * slots * (1.0 - taken))),
    )
}

pub(super) fn chance_of_waiting(taken: f64, slots: f64) -> f64 {
    taken.powf((2.0 * (slots + 1.0)).sqrt() - 1.0)
}

/// Where `excess` falls to zero between 1 and `most`, or `most` if it does not.
fn root(most: f64, excess: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = ((1.0, excess(1.0)), (most, excess(most)));
    if high.1 >= 0.0 {
        return most;
    }
    let mut at = 1.0;
    for round in 0..ROUNDS {
        at = if round < HALVINGS {
            (low.0 * high.0).sqrt()
        } else {
            low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1)
        };
        let found = (at, excess(at));
        if found.1 >= 0.0 { low = found } else { high = found }
    }
    at
}

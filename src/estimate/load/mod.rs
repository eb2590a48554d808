//! How many chats are in flight on one replica, and what they cost each other.

mod random;
mod service;
mod waits;

pub use random::max_rate;
pub use service::Service;

use super::memory::Room;
use super::timer::Timer;
use super::working::{Share, Topic, Working};
use super::{Phase, Speeds};
use crate::setup::{Arrivals, Setup};
use crate::units::{Seconds, Speed};

/// The state that one replica settles into.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// The chats that decode at once. Under a rate, the mean that a chat finds, with itself.
    pub chats: f64,
    /// The most that may. Any further users wait for one of them to end.
    pub slots: f64,
    /// Under a rate, the requests a second that all the replicas can keep up, if anything limits them.
    pub max_rate: Option<f64>,
    /// The requests a second that this replica serves, if they arrive at random.
    rate: Option<f64>,
    /// The prefill speed over all the prompts that share their chunks.
    prefill: Option<Speed>,
    /// The prompts that a newcomer finds ahead of its own, on average.
    ahead: f64,
    /// The prompts that are read during one reply.
    interruptions: f64,
    /// The wait for a slot once the load has settled.
    for_a_slot: Seconds,
}

impl Load {
    pub(super) fn new(timer: &Timer, working: &mut impl Working) -> Self {
        let setup = timer.setup;
        let slots = if setup.work.can_queue() { slots(setup) } else { setup.running() };
        match setup.work.rate {
            Some(rate) => random::settled(timer, slots, rate, working),
            None => Self::of_users(timer, slots, working),
        }
    }

    fn of_users(timer: &Timer, chats: f64, working: &mut impl Working) -> Self {
        let (work, others) = (&timer.setup.work, chats - 1.0);
        let alone = Self { chats, slots: chats, ..Self::default() };
        if others == 0.0 || work.to_read() == 0.0 {
            return alone;
        }
        if work.arrivals == Arrivals::Together {
            return Self { prefill: timer.prefill(chats), ahead: others / 2.0, ..alone };
        }
        let crowd = timer.crowd();
        let first = alone.start_together(timer.setup);
        let mut ahead = first * others / 2.0 + (1.0 - first) * crowd.min(others / 2.0);
        if ahead > 0.0 {
            working.begin(Topic::Waiting);
            ahead = working.step(
                "Prompts ahead",
                "{share in the first wave} × {other chats} ÷ 2 + {share after it} × min({prompts that come back together}, {other chats} ÷ 2)",
                &[&Share(first), &others, &Share(1.0 - first), &crowd, &others],
                ahead,
            );
        }
        // Each other user's prompt is read once a round: before this one's first token, or after.
        Self { prefill: timer.newcomers(chats), ahead, interruptions: others - ahead, ..alone }
    }

    /// Whether a first token waits for other requests.
    pub(crate) fn has_queue(&self, setup: &Setup) -> bool {
        self.ahead > 0.0 || self.rate.is_some() || setup.users() > self.slots
    }

    /// The share of a benchmark's requests that find a slot at its very start.
    fn start_together(&self, setup: &Setup) -> f64 {
        setup.work.first_wave() * self.chats / setup.users()
    }

    /// The time that one prompt takes of the replica.
    fn prompt(&self, setup: &Setup) -> Seconds {
        self.prefill.map_or(Seconds(0.0), |speed| setup.work.to_read() / speed)
    }

    /// Slows decode by the prompts of the chats that arrive during a reply.
    pub(super) fn interrupt(&self, timer: &Timer, speeds: &mut Speeds, working: &mut impl Working) {
        let Some(writing) = &mut speeds.writing else { return };
        let (others, written) = (self.interruptions, timer.setup.work.to_write());
        let (each, share) = (self.prompt(timer.setup), timer.interruption());
        if others * written * each.0 * share == 0.0 {
            return;
        }
        working.begin(Topic::Writing);
        let lost = working.detail(
            "Lost for each token",
            "{newcomers during a reply} × {time to read a prompt} × {share lost} ÷ {tokens to write}",
            &[&others, &each, &Share(share), &written],
            each * (others * share / written),
        );
        let alone = 1.0 / writing.speed;
        writing.spent.interrupted = writing.spent.total() * (lost / alone);
        let formula = "1 ÷ ({time for a token} + {time lost})";
        let speed = working.step(
            "With newcomers’ prompts",
            formula,
            &[&alone, &lost],
            1.0 / (alone + lost),
        );
        *writing = Phase::exact(speed, writing.spent);
    }

    /// The tokens a second of all the replicas' chats together.
    pub(super) fn together(&self, setup: &Setup, decode: Phase, prefill: Option<Phase>) -> Speed {
        let work = &setup.work;
        if let Some(rate) = self.rate {
            return Speed(rate * setup.replicas() * work.to_write());
        }
        let chats = work.batch * (self.chats / setup.users());
        let is_steady = work.arrivals == Arrivals::Steady && work.to_write() > 0.0;
        if !is_steady || decode.is_given {
            return decode.speed * chats;
        }
        let Some(prefill) = prefill else { return decode.speed * chats };
        // A chat's speed counts the prefills that interrupt it. The total counts the rest too, so
        // that it has one basis for any number of chats.
        let prefills = work.to_read() / prefill.speed + self.prompt(setup) * self.ahead;
        chats * work.to_write() / (prefills + work.to_write() / decode.speed)
    }
}

/// The chats that one replica takes in before it queues the rest.
fn slots(setup: &Setup) -> f64 {
    Room::chats_up_to(setup, setup.most_running()).max(1.0)
}

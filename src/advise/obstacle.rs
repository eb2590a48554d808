//! Whether a setup can do its whole job. Nothing else decides this.

use crate::estimate::{Memory, largest, max_rate};
use crate::setup::{Refusal, Setup, Work};

/// The first thing that stops a setup. A `turn` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The runtime would not start, or would not take the work.
    Runtime(Refusal),
    Memory {
        turn: f64,
    },
    /// The chat grows past the longest that the model was made for.
    Context {
        turn: f64,
    },
    /// Requests come faster than the `max_rate` a second that it can keep up.
    Overload {
        max_rate: f64,
    },
}

pub fn obstacle(setup: &Setup) -> Option<Obstacle> {
    at_any_rate(setup).or_else(|| overload(setup))
}

/// What stops it however seldom requests come.
pub(super) fn at_any_rate(setup: &Setup) -> Option<Obstacle> {
    setup.refusal().map(Obstacle::Runtime).or_else(|| outgrown(setup))
}

fn overload(setup: &Setup) -> Option<Obstacle> {
    let (rate, max_rate) = (setup.work.rate?, max_rate(setup)?);
    (rate > max_rate).then_some(Obstacle::Overload { max_rate })
}

/// The limit that the chat meets first as it grows, whatever the runtime would say.
pub(super) fn outgrown(setup: &Setup) -> Option<Obstacle> {
    let (work, limit) = (setup.work, setup.own_limit().unwrap_or(f64::INFINITY));
    let has_room = |work: Work| {
        let memory = Memory::new(&Setup { work, ..setup.clone() });
        memory.and_then(|memory| memory.fits()) != Some(false)
    };
    let done = largest(work.turns, |turn| {
        let request = least_request(setup, turn);
        request.end() <= limit && has_room(request)
    });
    if done == work.turns {
        return None;
    }
    let turn = done + 1.0;
    let request = least_request(setup, turn);
    let at_the_limit = Work { context: 0.0, prompt: limit, reasoning: 0.0, output: 0.0, ..request };
    if request.end() > limit && has_room(at_the_limit) {
        return Some(Obstacle::Context { turn });
    }
    Some(Obstacle::Memory { turn })
}

/// The request that a job must have room for at this turn. Documents can go one at a time.
pub(super) fn least_request(setup: &Setup, turn: f64) -> Work {
    let work = setup.work;
    let batch = if picks_its_batch(setup) { 1.0 } else { work.batch };
    Work { batch, ..work.request_at(turn) }
}

/// Whether it is a pile of documents, which can go in any batch that fits.
pub(super) fn picks_its_batch(setup: &Setup) -> bool {
    setup.work.documents.is_some() && setup.work.turns == 1.0 && setup.given.decode.is_none()
}

/// The setup on the request of its job that needs the most.
pub(crate) fn fullest(setup: &Setup) -> Setup {
    Setup { work: least_request(setup, setup.work.turns), ..setup.clone() }
}

impl Obstacle {
    /// As the JSON names it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Runtime(_) => "runtime",
            Self::Memory { .. } => "memory",
            Self::Context { .. } => "context",
            Self::Overload { .. } => "overload",
        }
    }

    /// The turn that cannot be done.
    pub fn turn(self) -> f64 {
        match self {
            Self::Runtime(_) | Self::Overload { .. } => 1.0,
            Self::Memory { turn } | Self::Context { turn } => turn,
        }
    }
}

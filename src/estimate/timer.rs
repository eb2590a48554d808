//! The speeds of a setup at any number of chats, whichever way they are come by.

use super::calibrated::Calibrated;
use super::constants::{Constants, Term};
use super::stage::MICROSECOND;
use super::working::{Silent, Working};
use super::{Phase, Speeds, simple};
use crate::catalog::Engine;
use crate::setup::Setup;
use crate::units::{Seconds, Speed};

pub(super) struct Timer<'a> {
    pub setup: &'a Setup,
    /// `None` under the rule of thumb, and where known speeds stand alone.
    calibrated: Option<Calibrated<'a>>,
}

impl<'a> Timer<'a> {
    pub fn new(setup: &'a Setup, constants: &Constants) -> Self {
        let calibrated = match setup.hardware() {
            Some((model, machine)) if setup.software.engine() != Engine::Simple => {
                Some(Calibrated::new(setup, model, machine, constants))
            }
            _ => None,
        };
        Self { setup, calibrated }
    }

    /// With this many chats decoding, and no newcomer to interrupt them.
    pub fn speeds(&self, chats: f64, working: &mut impl Working) -> Speeds {
        let setup = self.setup;
        let mut speeds = match (&self.calibrated, setup.hardware()) {
            (Some(calibrated), _) => calibrated.speeds(chats, working),
            (None, Some((model, machine))) => simple::speeds(setup, model, machine, chats, working),
            (None, None) => Speeds::default(),
        };
        speeds.reading = setup.given.prefill.map(Phase::given).or(speeds.reading);
        speeds.writing = setup.given.decode.map(Phase::given).or(speeds.writing);
        speeds
    }

    /// The time a token of those speeds alone, which is quicker to work out.
    pub fn token(&self, chats: f64) -> Option<Seconds> {
        let phase = match &self.calibrated {
            Some(calibrated) if self.setup.given.decode.is_none() => {
                calibrated.writing(chats, &mut Silent)
            }
            _ => self.speeds(chats, &mut Silent).writing?,
        };
        Some(1.0 / phase.speed)
    }

    /// The prefill speed over this many prompts, which share their chunks.
    pub fn prefill(&self, prompts: f64) -> Option<Speed> {
        match self.of_prefill() {
            Some(calibrated) => calibrated.prefill(prompts, &mut Silent),
            None => self.speeds(1.0, &mut Silent).reading,
        }
        .map(|phase| phase.speed)
    }

    /// The same for newcomers among this many chats, only some of whom come at the same time.
    pub fn newcomers(&self, chats: f64) -> Option<Speed> {
        let near = chats.min(1.0 + 2.0 * self.crowd());
        self.prefill(near.powf(self.of_waiting(Term::Merging)))
    }

    /// The most prompts that a user who asks again finds ahead. Those who shared a chunk finish
    /// together, and so come back together.
    pub fn crowd(&self) -> f64 {
        self.of_waiting(Term::Crowd) * self.setup.chunk() / self.setup.work.to_read().max(1.0)
    }

    /// The wait before a request's first pass.
    pub fn request(&self) -> Seconds {
        self.setup.given.latency.unwrap_or(MICROSECOND * self.of_waiting(Term::Request))
    }

    /// A constant of the wait for a first token. Sums that are done on paper have none.
    pub fn of_waiting(&self, term: Term) -> f64 {
        self.of_prefill().map_or(0.0, |calibrated| calibrated.profile()[term])
    }

    /// The share of a newcomer's prefill that the other chats lose. A given speed has lost it already.
    pub fn interruption(&self) -> f64 {
        if self.setup.given.decode.is_some() {
            return 0.0;
        }
        self.calibrated.as_ref().map_or(1.0, |calibrated| calibrated.profile()[Term::Interruption])
    }

    fn of_prefill(&self) -> Option<&Calibrated<'a>> {
        if self.setup.given.prefill.is_some() { None } else { self.calibrated.as_ref() }
    }
}

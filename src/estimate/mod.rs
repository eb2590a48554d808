//! A setup in; speeds, waits, memory and the working out.

mod calibrated;
pub mod constants;
pub mod lesson;
mod load;
mod memory;
pub mod placement;
pub mod range;
mod simple;
mod spent;
mod stage;
mod timer;
pub mod traits;
mod working;

pub(crate) use calibrated::UPLOAD_FROM_TOKENS;
pub use constants::Constants;
pub use load::{Load, Service, max_rate};
pub use memory::{Footprint, Memory, Overheads, Pool, Room, largest};
pub use spent::Spent;
pub use working::{Printed, Recording, Silent, Step, Topic};

use crate::catalog::Engine;
use crate::scenario::Key;
use crate::setup::{Card, Setup};
use crate::units::{Bytes, Seconds, Speed};
use calibrated::Calibrated;
use stage::Stage;
use timer::Timer;
use working::Working;

pub const WORDS_A_TOKEN: f64 = 0.75;

/// A figure that cannot be had is `None`, and so is whatever depends on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// Of one chat.
    pub writing: Option<Phase>,
    /// Of one prompt alone.
    pub reading: Option<Phase>,
    /// One chat's writing speed if memory bandwidth were the only limit.
    pub ceiling: Option<Speed>,
    /// The mean over a batch.
    pub first_token: Option<Seconds>,
    pub thinking: Option<Seconds>,
    /// All the writing, with the thinking.
    pub reply: Option<Seconds>,
    /// Until every chat of the batch has finished.
    pub total: Option<Seconds>,
    /// Of one replica.
    pub memory: Option<Memory>,
    pub load: Load,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Phase {
    pub speed: Speed,
    /// Meant to hold 80% of real runs.
    pub low: Speed,
    pub high: Speed,
    /// Where the time of one pass goes.
    pub spent: Spent,
    pub is_given: bool,
}

/// What the rule of thumb and the calibrated estimate each work out.
#[derive(Default)]
struct Speeds {
    writing: Option<Phase>,
    reading: Option<Phase>,
    ceiling: Option<Speed>,
}

/// What one token fetches from one pool of memory, which `ways` devices read side by side.
#[derive(Clone, Copy)]
struct Fetch {
    card: Card,
    ways: f64,
    weights: Bytes,
    /// With any recurrent state.
    cache: Bytes,
}

impl Estimate {
    pub fn of(setup: &Setup) -> Self {
        Self::with(setup, Constants::bundled())
    }

    /// With other constants than the bundled ones, as the fitter tries them.
    pub fn with(setup: &Setup, constants: &Constants) -> Self {
        Self::work_out(setup, constants, &mut Silent)
    }

    /// The speeds and times alone, without ranges or memory, for the fitter's millions of calls.
    pub(crate) fn bare(setup: &Setup, constants: &Constants) -> Self {
        Self::timed(setup, constants, &mut Silent)
    }

    pub fn explained(setup: &Setup) -> (Self, Vec<Step>) {
        let mut working = Recording::default();
        let estimate = Self::work_out(setup, Constants::bundled(), &mut working);
        Service::with(setup, &estimate, Constants::bundled(), &mut working);
        (estimate, working.steps)
    }

    pub fn first_answer(&self) -> Option<Seconds> {
        Some(self.first_token? + self.thinking?)
    }

    /// The wait for the first token when the model must be loaded first.
    pub fn cold_start(&self, setup: &Setup) -> Option<Seconds> {
        Some(self.first_token? + setup.given.load?)
    }

    /// The decode speed of all the setup's chats together.
    pub fn together(&self, setup: &Setup) -> Option<Speed> {
        Some(self.load.together(setup, self.writing?, self.reading))
    }

    /// Whether either speed was given rather than estimated.
    pub fn is_given(&self) -> bool {
        [self.writing, self.reading].into_iter().flatten().any(|phase| phase.is_given)
    }

    pub fn fits(&self) -> Option<bool> {
        self.memory.as_ref()?.fits()
    }

    /// The soonest and the latest finish that the ranges allow.
    pub fn total_range(&self) -> Option<(Seconds, Seconds)> {
        let (total, reply) = (self.total?, self.reply?);
        let at = |end: fn(&Phase) -> Speed| {
            let stretch =
                |phase: Option<Phase>| phase.map_or(1.0, |phase| phase.speed / end(&phase));
            (total - reply) * stretch(self.reading) + reply * stretch(self.writing)
        };
        Some((at(|phase| phase.high), at(|phase| phase.low)))
    }

    fn work_out(setup: &Setup, constants: &Constants, working: &mut impl Working) -> Self {
        let timed = Self::timed(setup, constants, working);
        let [decode, prefill] = range::widths(setup, constants);
        let most = timed.ceiling.map(|ceiling| ceiling * (1.0 + setup.software.draft));
        let memory = Memory::holding(setup, timed.load.chats.ceil());
        if let (Some(memory), Some(model)) = (&memory, &setup.model) {
            memory.explain(model, working);
        }
        Self {
            writing: timed.writing.map(|phase| phase.widened(decode, most)),
            reading: timed.reading.map(|phase| phase.widened(prefill, None)),
            memory,
            ..timed
        }
    }

    fn timed(setup: &Setup, constants: &Constants, working: &mut impl Working) -> Self {
        let (work, timer) = (&setup.work, Timer::new(setup, constants));
        let mut load = Load::new(&timer, working);
        let mut speeds = timer.speeds(load.chats, working);
        load.interrupt(&timer, &mut speeds, working);
        let Speeds { writing, reading, ceiling } = speeds;

        working.begin(Topic::Waiting);
        let waits = load.waits(&timer, &speeds, working);
        let time_for = |tokens: f64| {
            if tokens == 0.0 { Some(Seconds(0.0)) } else { Some(tokens / writing?.speed) }
        };
        let reply = time_for(work.to_write());
        if let (Some(phase), Some(reply)) = (writing, reply) {
            let inputs = [&work.to_write() as _, &phase.speed as _];
            working.step("Reply", "{tokens to write} ÷ {decode speed}", &inputs, reply);
        }
        let total = waits.zip(reply).map(|([_, last], reply)| {
            working.total("In all", &[("prefill", last), ("decode", reply)])
        });

        let (mut first_token, mut total) = (waits.map(|[mean, _]| mean), total);
        if work.rate.is_none() && setup.users() > load.slots {
            let queued = first_token.zip(total).map(|times| load.queued(setup, times, working));
            (first_token, total) = queued.unzip();
        }
        let thinking = time_for(work.reasoning);
        Self { writing, reading, ceiling, first_token, thinking, reply, total, memory: None, load }
    }
}

impl Phase {
    fn exact(speed: Speed, spent: Spent) -> Self {
        Self { speed, low: speed, high: speed, spent, is_given: false }
    }

    fn given(speed: Speed) -> Self {
        Self { is_given: true, ..Self::exact(speed, Spent::default()) }
    }

    fn widened(self, width: range::Width, most: Option<Speed>) -> Self {
        if self.is_given {
            return self;
        }
        let high = self.speed * width.above;
        Self {
            low: self.speed / width.below,
            high: high.min(most.unwrap_or(high)).max(self.speed),
            ..self
        }
    }
}

/// The percentage in force for one of the three efficiencies, where every device has the same.
pub fn efficiency(setup: &Setup, key: Key) -> Option<f64> {
    let (model, machine) = setup.hardware()?;
    let devices = Calibrated::new(setup, model, machine, Constants::bundled()).devices;
    let common = |share: fn(&_) -> f64| {
        let first = share(&devices[0]);
        devices.iter().all(|stage| share(stage) == first).then_some(first)
    };
    let share = match (key, setup.software.engine()) {
        (Key::Efficiency, Engine::Simple) => simple::EFFICIENCY,
        (Key::ComputeEfficiency, Engine::Simple) => simple::COMPUTE_EFFICIENCY,
        (Key::Scaling, Engine::Simple) => simple::SCALING,
        (Key::Efficiency, _) => common(Stage::bandwidth_share)?,
        (Key::ComputeEfficiency, _) => common(Stage::compute_share)?,
        _ => return None,
    };
    Some(crate::print::round_to(share * 100.0, 3))
}

/// The fastest that this hardware could read with perfect software, where its compute is known.
pub fn reading_ceiling(setup: &Setup) -> Option<Speed> {
    let (model, machine) = setup.hardware()?;
    let is_listed = machine.cards.iter().all(|card| card.listed_tflops().is_some());
    is_listed
        .then(|| Calibrated::new(setup, model, machine, Constants::bundled()).compute_ceiling())
}

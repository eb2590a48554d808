//! A setup in; speeds, waits, memory and the working out.

mod calibrated;
pub mod constants;
pub mod lesson;
mod memory;
pub mod placement;
pub mod range;
mod simple;
mod spent;
mod stage;
pub mod traits;
mod waiting;
mod working;

pub(crate) use calibrated::UPLOAD_FROM_TOKENS;
pub use constants::Constants;
pub use memory::{Footprint, Memory, Overheads, Pool, Room, largest};
pub use spent::Spent;
pub use working::{Printed, Recording, Silent, Step, Topic};

use crate::catalog::Engine;
use crate::scenario::Key;
use crate::setup::{Arrivals, Card, Setup, Work};
use crate::units::{Bytes, Seconds, Speed};
use calibrated::Calibrated;
use stage::Stage;
use waiting::{queued, waits};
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
    pub memory: Option<Memory>,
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
    /// The reading speed over several prompts at once, where that differs.
    queue: Option<Speed>,
    request: Seconds,
    /// The share of a newcomer's reading time that the other chats lose.
    interruption: f64,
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
        let (work, decode) = (running(setup), self.writing?);
        let is_steady = work.arrivals == Arrivals::Steady && work.to_write() > 0.0;
        let Some(prefill) = self.reading.filter(|_| is_steady && !decode.is_given) else {
            return Some(decode.speed * work.batch);
        };
        // A chat's speed counts the others' prefills. The total counts its own too, so that it has
        // one basis for any number of chats.
        let request = work.to_read() / prefill.speed + work.to_write() / decode.speed;
        Some(work.batch * work.to_write() / request)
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
        let memory = Memory::new(setup);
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
        let (work, given) = (&running(setup), &setup.given);
        let mut speeds = match setup.hardware() {
            Some((model, machine)) if setup.software.engine() == Engine::Simple => {
                simple::speeds(setup, model, machine, working)
            }
            Some((model, machine)) => {
                Calibrated::new(setup, model, machine, constants).speeds(working)
            }
            None => Speeds::default(),
        };
        if let Some(speed) = given.prefill {
            (speeds.reading, speeds.queue) = (Some(Phase::given(speed)), None);
        }
        speeds.interrupt(work, working);
        let (writing, reading) =
            (given.decode.map(Phase::given).or(speeds.writing), speeds.reading);

        working.begin(Topic::Waiting);
        let request = given.latency.unwrap_or(if given.prefill.is_some() {
            Seconds(0.0)
        } else {
            speeds.request
        });
        let waits =
            waits(work, request, speeds.queue.or(reading.map(|phase| phase.speed)), working);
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
        if setup.work.batch > work.batch {
            let queued = first_token.zip(total).map(|times| queued(setup, times, working));
            (first_token, total) = queued.unzip();
        }
        let thinking = time_for(work.reasoning);
        Self {
            writing,
            reading,
            ceiling: speeds.ceiling,
            first_token,
            thinking,
            reply,
            total,
            memory: None,
        }
    }
}

/// The work of the chats that the runtime takes at once.
fn running(setup: &Setup) -> Work {
    Work { batch: setup.running(), ..setup.work }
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

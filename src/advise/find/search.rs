//! Trying setups against the user's targets.

use crate::advise::fixes::{experts_to_offload, usual_quants};
use crate::advise::obstacle::fullest;
use crate::advise::{Obstacle, doing, obstacle};
use crate::catalog::{self, Backend, Device, Engine, Runtime};
use crate::estimate::{Estimate, Memory};
use crate::print::{count, duration, gb, rough};
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::{Machine, Setup, Software, Work};
use crate::units::{Bytes, Seconds, Speed};

pub const USUAL_MIN_DECODE: f64 = 20.0;
/// Below this, a quant loses too much to be recommended without being asked for.
const FEWEST_GOOD_BITS: f64 = 3.8;
/// A later option, such as more cards, must come nearer by this factor to be the one that is shown.
const WORTH_MORE: f64 = 1.1;
/// What a search keeps of the machine's keys, since they are not about the device.
const CARRIED: [Key; 5] = [Key::Runtime, Key::Ram, Key::RamBandwidth, Key::Draft, Key::Accept];

pub struct Search {
    settings: Settings,
    min_decode: Speed,
    max_wait: Option<Seconds>,
    max_memory_gb: f64,
    runtime: Runtime,
}

/// A setup that was tried, and the changes that lead to it.
pub struct Trial {
    pub changes: Changes,
    pub setup: Setup,
    /// Of the last request, which is a job's slowest and so must meet the targets.
    pub estimate: Estimate,
    pub lacks: Vec<Lack>,
}

/// What a setup has, and what it would need.
#[derive(Clone, Copy)]
pub enum Lack {
    Memory(Bytes, Bytes),
    Speed(Speed, Speed),
    Wait(Seconds, Seconds),
    Context(f64, f64),
    /// The runtime would not take it.
    Consent,
}

impl Search {
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            min_decode: Speed(settings.number(Key::MinDecode).unwrap_or(USUAL_MIN_DECODE)),
            max_wait: settings.number(Key::MaxWait).map(Seconds),
            max_memory_gb: settings.number(Key::MaxMemory).unwrap_or(f64::INFINITY),
            runtime: Software::new(settings).runtime,
        }
    }

    /// The device alone and, where that falls short, with experts in RAM and with more of it.
    pub fn on_device(&self, device: &'static Device) -> Vec<Trial> {
        if !self.runtime.supports(Backend::usual_for(device)) {
            return Vec::new();
        }
        let carry = |changes: Changes, key| match self.settings.get(key) {
            Some(value) => changes.and(key, value.clone()),
            None => changes,
        };
        let chosen = CARRIED.into_iter().fold(Changes::of(Key::Device, device), carry);
        let allowed = |gb: f64| gb <= self.max_memory_gb;
        let sizes = device.memory_gb.iter().copied().filter(|gb| allowed(*gb));
        let alone = self.best(sizes.map(|gb| chosen.clone().and(Key::Vram, gb)));
        let Some(alone) = alone else { return Vec::new() };
        if alone.lacks.is_empty() || !device.class.is_card() {
            return vec![alone];
        }

        let offloaded = self.offloaded(&alone);
        // More cards add speed only when they share each layer.
        let is_server = self.runtime.engine() == Engine::Server;
        let can_grow = alone.setup.machine.as_ref().map_or(1.0, Machine::most_gpus);
        let most = if alone.is_too_big() || is_server { can_grow } else { 1.0 };
        let counts = [2.0, 3.0, 4.0, 8.0]
            .into_iter()
            .filter(|gpus| *gpus <= most && allowed(gpus * device.largest_memory_gb()));
        let several = self.best(counts.map(|gpus| chosen.clone().and(Key::Gpus, gpus)));
        [Some(alone), offloaded, several].into_iter().flatten().collect()
    }

    /// The model in its most faithful quant that meets the targets.
    pub fn of_model(&self, model: &'static catalog::Model) -> Option<Trial> {
        let chosen = Changes::of(Key::Model, Value::Model(model))
            .without(Key::GpuLayers)
            .without(Key::CpuMoe);
        let native = model.native_quant.as_deref().filter(|id| *id == "mxfp4");
        let good = usual_quants(self.runtime.engine())
            .filter(|quant| native.is_none() && quant.typical_bits >= FEWEST_GOOD_BITS);
        let in_quants = good.map(|quant| chosen.clone().and(Key::Quant, Value::Quant(quant)));
        let best = self.best(in_quants.chain([chosen.clone()]))?;
        if !best.is_too_big() {
            return Some(best);
        }
        let offloaded = self.offloaded(&self.trial(chosen)?);
        offloaded.filter(|trial| trial.shortfall() < best.shortfall()).or(Some(best))
    }

    /// The same with just enough experts in RAM, where it is too big without that.
    fn offloaded(&self, trial: &Trial) -> Option<Trial> {
        if !trial.is_too_big() {
            return None;
        }
        self.trial(trial.changes.clone().and(Key::CpuMoe, experts_to_offload(&trial.setup)?))
    }

    /// The first that meets the targets or, failing that, the one that comes nearest.
    fn best(&self, options: impl Iterator<Item = Changes>) -> Option<Trial> {
        let mut nearest: Option<Trial> = None;
        for trial in options.filter_map(|changes| self.trial(changes)) {
            if trial.lacks.is_empty() {
                return Some(trial);
            }
            nearest = nearest
                .filter(|nearest| nearest.shortfall() <= trial.shortfall() * WORTH_MORE)
                .or(Some(trial));
        }
        nearest
    }

    fn trial(&self, changes: Changes) -> Option<Trial> {
        let setup = Setup::new(&self.settings.changed(&changes)).ok()?;
        let last = fullest(&setup);
        let estimate = doing(&setup, Work { batch: setup.work.batch, ..last.work });
        let mut lacks = Vec::new();
        match obstacle(&setup) {
            Some(Obstacle::Runtime(_)) => lacks.push(Lack::Consent),
            Some(Obstacle::Context { .. }) => {
                lacks.push(Lack::Context(setup.own_limit()?, last.work.end()))
            }
            Some(Obstacle::Memory { .. }) => {
                let pool = *Memory::new(&last)?.tightest();
                lacks.push(Lack::Memory(pool.offered?, pool.used()));
            }
            None => {}
        }
        let speed = estimate.writing?.speed;
        if speed < self.min_decode {
            lacks.push(Lack::Speed(speed, self.min_decode));
        }
        if let Some((wait, most)) = estimate.first_token.zip(self.max_wait)
            && wait > most
        {
            lacks.push(Lack::Wait(wait, most));
        }
        Some(Trial { changes, setup, estimate, lacks })
    }
}

impl Trial {
    fn is_too_big(&self) -> bool {
        self.lacks.iter().any(|lack| matches!(lack, Lack::Memory(..)))
    }

    pub fn offloads(&self) -> bool {
        self.setup.software.cpu_moe > 0.0
    }

    /// The factor by which its worst figure misses the target, or 1.
    pub fn shortfall(&self) -> f64 {
        let factor = |lack: &Lack| match *lack {
            Lack::Memory(has, needs) => needs / has,
            Lack::Speed(has, needs) => needs / has,
            Lack::Wait(has, most) => has / most,
            Lack::Context(has, needs) => needs / has,
            Lack::Consent => f64::MAX,
        };
        self.lacks.iter().map(factor).fold(1.0, f64::max)
    }
}

impl Lack {
    pub fn describe(self) -> String {
        match self {
            Self::Memory(has, needs) => format!("{} GB of memory", gb(needs - has)),
            Self::Speed(has, needs) => format!("{} tok/s of decode speed", rough((needs - has).0)),
            Self::Wait(has, most) => format!("a first token {} sooner", duration(has - most)),
            Self::Context(has, needs) => format!("{} tokens of context", count(needs - has)),
            Self::Consent => "options that its runtime would take".into(),
        }
    }
}

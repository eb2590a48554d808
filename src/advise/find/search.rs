//! Trying setups against the user's targets.

use crate::advise::attempt;
use crate::advise::fixes::{experts_to_offload, usual_quants};
use crate::catalog::{self, Backend, Class, Device, Engine, Runtime};
use crate::estimate::{Estimate, Memory};
use crate::print::{count, duration, gib, rough};
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::{Setup, Software, Work};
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
}

impl Search {
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: at_last_turn(settings),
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

        let is_too_big = alone.estimate.fits() == Some(false);
        let offloaded = experts_to_offload(&alone.setup).filter(|_| is_too_big);
        let offloaded =
            offloaded.and_then(|layers| self.trial(alone.changes.clone().and(Key::CpuMoe, layers)));
        // More cards add speed only when they share each layer.
        let is_server = self.runtime.engine() == Engine::Server;
        let more_would_help = device.class != Class::Laptop && (is_too_big || is_server);
        let divides = |gpus: f64| {
            !is_server || alone.setup.model.as_ref().is_some_and(|model| model.divides_among(gpus))
        };
        let counts = [2.0, 3.0, 4.0, 8.0].into_iter().filter(|gpus| {
            more_would_help && divides(*gpus) && allowed(gpus * device.largest_memory_gb())
        });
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
        if best.estimate.fits() != Some(false) {
            return Some(best);
        }
        let usual = self.trial(chosen)?;
        let offloaded = experts_to_offload(&usual.setup)
            .and_then(|layers| self.trial(usual.changes.and(Key::CpuMoe, layers)));
        offloaded.filter(|trial| trial.shortfall() < best.shortfall()).or(Some(best))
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
        let (setup, estimate) = attempt(&self.settings.changed(&changes))?;
        let (speed, length) = (estimate.writing?.speed, setup.work.end());
        let overflowing = estimate
            .memory
            .as_ref()
            .map(Memory::tightest)
            .filter(|pool| pool.fits() == Some(false));
        let limit =
            setup.own_limit().filter(|limit| changes.touches(Key::Model) && length > *limit);
        let lacks = [
            overflowing.and_then(|pool| Some(Lack::Memory(pool.offered?, pool.used()))),
            (speed < self.min_decode).then_some(Lack::Speed(speed, self.min_decode)),
            estimate
                .first_token
                .zip(self.max_wait)
                .filter(|(wait, most)| wait > most)
                .map(|(wait, most)| Lack::Wait(wait, most)),
            limit.map(|limit| Lack::Context(limit, length)),
        ];
        Some(Trial { changes, setup, estimate, lacks: lacks.into_iter().flatten().collect() })
    }
}

impl Trial {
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
        };
        self.lacks.iter().map(factor).fold(1.0, f64::max)
    }
}

impl Lack {
    pub fn describe(self) -> String {
        match self {
            Self::Memory(has, needs) => format!("{} GiB of memory", gib(needs - has)),
            Self::Speed(has, needs) => format!("{} tok/s of writing speed", rough((needs - has).0)),
            Self::Wait(has, most) => format!("a first token {} sooner", duration(has - most)),
            Self::Context(has, needs) => format!("{} tokens of context", count(needs - has)),
        }
    }
}

/// A job's last turn is its slowest and its largest, so that is the one that must meet the targets.
pub fn at_last_turn(settings: &Settings) -> Settings {
    settings.with(Key::Context, Work::new(settings).last_turn().context)
}

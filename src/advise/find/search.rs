//! Trying setups against the user's targets.

use super::trial::{Lack, Trial};
use crate::advise::fixes::{experts_to_offload, usual_quants};
use crate::advise::obstacle::fullest;
use crate::advise::prices::Product;
use crate::advise::spill::Spilled;
use crate::advise::{Obstacle, doing, obstacle};
use crate::catalog::{self, Backend, Device, Engine, Runtime};
use crate::estimate::Memory;
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::{Machine, Setup, Software, Work};
use crate::units::{Seconds, Speed};

pub const USUAL_MIN_DECODE: f64 = 20.0;
/// Nothing is recommended without room for a chat this long.
pub(crate) const COMFORTABLE_CONTEXT: f64 = 8192.0;
/// Below this, a quant loses too much to be recommended without being asked for.
const FEWEST_GOOD_BITS: f64 = 3.8;
/// A pick keeps more than that.
const FEWEST_PICKED_BITS: f64 = 4.0;
/// A later option, such as more cards, must come nearer by this factor to be the one that is shown.
const WORTH_MORE: f64 = 1.1;
/// What a search keeps of the machine's keys, since they are not about the device.
const CARRIED: [Key; 5] = [Key::Runtime, Key::Ram, Key::RamBandwidth, Key::Draft, Key::Accept];
/// The machine's keys that were found for one model, and hold for no other.
const OF_ONE_MODEL: [Key; 7] =
    [Key::GpuLayers, Key::CpuMoe, Key::Ctx, Key::Decode, Key::Prefill, Key::Latency, Key::Load];

pub struct Search {
    settings: Settings,
    min_decode: Speed,
    max_wait: Option<Seconds>,
    min_context: f64,
    max_memory_gb: f64,
    runtime: Runtime,
}

impl Search {
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            min_decode: Speed(settings.number(Key::MinDecode).unwrap_or(USUAL_MIN_DECODE)),
            max_wait: settings.number(Key::MaxWait).map(Seconds),
            min_context: settings.number(Key::MinContext).unwrap_or_default(),
            max_memory_gb: settings.number(Key::MaxMemory).unwrap_or(f64::INFINITY),
            runtime: Software::new(settings).runtime,
        }
    }

    /// The same, with room for a chat of ordinary length however short the work is.
    pub(crate) fn comfortable(self) -> Self {
        Self { min_context: self.min_context.max(COMFORTABLE_CONTEXT), ..self }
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
        let with_memory = |gb: f64| chosen.clone().and(Key::Vram, gb);
        let Some(alone) = self.best(sizes.clone().map(with_memory)) else { return Vec::new() };
        if alone.meets() {
            // Where the smallest size that would do has no price, a larger one may.
            let is_priced = |gb: &f64| Product::new(device, *gb).is_priced_today(&self.settings);
            let priced = self.best(sizes.filter(is_priced).map(with_memory));
            let larger = priced.filter(|it| it.meets() && it.changes != alone.changes);
            return [alone].into_iter().chain(larger).collect();
        }
        if !device.class.is_card() {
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
        let (usual, good) = (choosing_model(model), self.in_quants(model, FEWEST_GOOD_BITS));
        let smallest = self.trial(good.last().unwrap_or(&usual).clone())?;
        if !smallest.is_too_big() {
            return self.best(good.into_iter().chain([usual]));
        }
        let spilled = self.spilled(usual);
        spilled.filter(|trial| trial.shortfall() < smallest.shortfall()).or(Some(smallest))
    }

    /// The model as most people download it or, where that falls short, in a smaller good quant.
    pub(crate) fn of_usual_model(&self, model: &'static catalog::Model) -> Option<Trial> {
        let is_at_ease = |trial: &Trial| trial.meets() && self.is_roomy(trial);
        let usual = self.trial(choosing_model(model))?;
        if is_at_ease(&usual) {
            return Some(usual);
        }
        let smallest =
            self.in_quants(model, FEWEST_PICKED_BITS).pop().and_then(|changes| self.trial(changes));
        smallest.filter(is_at_ease).or_else(|| self.spilled(usual.changes).filter(Trial::meets))
    }

    /// Whether it has room for the longest chat that is asked of it, and is not tight even then.
    pub(crate) fn is_roomy(&self, trial: &Trial) -> bool {
        Memory::new(&self.roomy(&trial.setup))
            .is_none_or(|it| it.fits() != Some(false) && !it.is_tight())
    }

    /// The longest chat, by halves from `most`, at whose end it keeps half the speed that is asked.
    pub(crate) fn usable_context(&self, trial: &Trial, most: f64) -> f64 {
        let mut context = most;
        while context > self.min_context && trial.decode_at(context) < self.min_decode.0 / 2.0 {
            context /= 2.0;
        }
        context
    }

    /// The most faithful first. A model that was trained in four bits gains nothing from more.
    fn in_quants(&self, model: &'static catalog::Model, fewest_bits: f64) -> Vec<Changes> {
        if model.native_quant.as_deref() == Some("mxfp4") {
            return Vec::new();
        }
        let good = usual_quants(self.runtime.engine()).filter(|it| it.typical_bits >= fewest_bits);
        good.map(|quant| choosing_model(model).and(Key::Quant, Value::Quant(quant))).collect()
    }

    /// The same with just enough experts in RAM, where it is too big without that.
    fn offloaded(&self, trial: &Trial) -> Option<Trial> {
        if !trial.is_too_big() {
            return None;
        }
        let layers = experts_to_offload(&self.roomy(&trial.setup))?;
        self.trial(trial.changes.clone().and(Key::CpuMoe, layers))
    }

    /// As the runtime would spread it over the cards and RAM, once the user has said how much
    /// RAM there is.
    fn spilled(&self, mut changes: Changes) -> Option<Trial> {
        if !self.settings.has(Key::Ram) {
            return None;
        }
        if self.min_context > Work::new(&self.settings).last_turn().end() {
            changes = changes.and(Key::Ctx, self.min_context);
        }
        let setup = Setup::new(&self.settings.changed(&changes)).ok()?;
        let (model, machine) = setup.hardware()?;
        // Finding the split is slow, and a model twice the size of both pools is no near miss.
        if !machine.has_system_ram()
            || model.weights() > (machine.memory()? + machine.ram.memory?) * 2.0
        {
            return None;
        }
        self.judged(changes, Spilled::of(&setup)?.setup)
    }

    /// The first that meets the targets or, failing that, the one that comes nearest.
    fn best(&self, options: impl Iterator<Item = Changes>) -> Option<Trial> {
        let mut nearest: Option<Trial> = None;
        for trial in options.filter_map(|changes| self.trial(changes)) {
            if trial.meets() {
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
        self.judged(changes, setup)
    }

    fn judged(&self, changes: Changes, setup: Setup) -> Option<Trial> {
        let roomy = self.roomy(&setup);
        let last = setup.work.request_at(setup.work.turns);
        let estimate = doing(&setup, last);
        let mut lacks = Vec::new();
        match setup.refusal().map(Obstacle::Runtime).or_else(|| obstacle(&roomy)) {
            Some(Obstacle::Runtime(_)) => lacks.push(Lack::Consent),
            Some(Obstacle::Context { .. }) => {
                lacks.push(Lack::Context(setup.own_limit()?, roomy.work.end()));
            }
            Some(Obstacle::Memory { .. }) => {
                let pool = *Memory::new(&roomy)?.tightest();
                lacks.push(Lack::Memory(pool.offered?, pool.used()));
            }
            Some(Obstacle::Overload { max_rate }) => {
                lacks.push(Lack::Rate(max_rate, setup.work.rate?));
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
        Some(Trial::new(changes, setup, estimate, lacks))
    }

    /// The setup on the longest chat that it must have room for.
    fn roomy(&self, setup: &Setup) -> Setup {
        let mut roomy = fullest(setup);
        roomy.work.context += (self.min_context - roomy.work.end()).max(0.0);
        roomy
    }
}

fn choosing_model(model: &'static catalog::Model) -> Changes {
    OF_ONE_MODEL.into_iter().fold(Changes::of(Key::Model, Value::Model(model)), Changes::without)
}

//! Searches of the catalogue: hardware for a model, models for a machine, and quants for both.

use super::fixes::{choosing_quant, experts_to_offload, usual_quants};
use super::{attempt, ranked};
use crate::catalog::{self, Backend, Catalog, Class, Device, Engine, Runtime};
use crate::estimate::{Estimate, Memory};
use crate::print::{count, duration, gib, list, rough};
use crate::report::{Row, Table, words};
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::{Machine, Model, Setup, Software};
use crate::units::{Bytes, GB, Seconds, Speed};

pub const USUAL_MIN_DECODE: f64 = 20.0;
/// A setup that falls short by more than this factor is no near miss.
const NEAR: f64 = 1.5;
/// Below this, a quant loses too much to be recommended without being asked for.
const FEWEST_GOOD_BITS: f64 = 3.8;
/// What a search keeps of the machine's keys, since they are not about the device.
const CARRIED: [Key; 5] = [Key::Runtime, Key::Ram, Key::RamBandwidth, Key::Draft, Key::Accept];
const FIGURES: [&str; 4] = ["Writes, tok/s", "First token", "In all", "Memory, GiB"];

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub matches: Table,
    pub near_misses: Table,
}

/// The setups that do this work with this model, for each device the smallest of each kind.
pub fn hardware(settings: &Settings, devices: &'static [Device]) -> Found {
    let search = Search::new(settings);
    let vendor = settings.choice(Key::Vendor);
    let wanted = devices
        .iter()
        .filter(|device| vendor.is_none_or(|vendor| device.vendor.eq_ignore_ascii_case(vendor)));
    let mut trials = wanted.flat_map(|device| search.on_device(device));
    let name = |trial: &Trial| trial.setup.machine.as_ref().map(Machine::title).unwrap_or_default();
    let sort_key = |trial: &Trial| {
        let machine = trial.setup.machine.as_ref()?;
        Some(match settings.choice(Key::Sort) {
            Some("decode") => -trial.estimate.writing?.speed.0,
            Some("ttft") => trial.estimate.first_token?.0,
            Some("total") => trial.estimate.total?.0,
            Some("vendor") => machine.cards[0]
                .preset?
                .vendor
                .bytes()
                .take(2)
                .fold(0.0, |key, byte| key * 256.0 + f64::from(byte.to_ascii_lowercase())),
            Some("memory") => machine.memory()?.0,
            // The user's own device leads.
            _ if trial.setup.value(Key::Device).as_ref() == settings.get(Key::Device) => {
                machine.count()
            }
            // Then the fewest devices, with offload as half of one, and among equals the least memory.
            _ => {
                (machine.count() + if trial.offloads() { 0.5 } else { 0.0 }) * 1e15
                    + machine.memory()?.0
            }
        })
    };
    found("Machine", &mut trials, &name, &sort_key)
}

/// The models that run well on this machine, the largest first, each in its most faithful quant that does.
pub fn models(settings: &Settings, models: &'static [catalog::Model]) -> Found {
    let search = Search::new(settings);
    let mut trials = models.iter().filter_map(|model| search.of_model(model));
    let name = |trial: &Trial| trial.setup.model.as_ref().map(Model::title).unwrap_or_default();
    found("Model", &mut trials, &name, &|trial| Some(-trial.setup.model.as_ref()?.shape.params))
}

/// This model on this machine, in every quant that the runtime has.
pub fn quants(settings: &Settings, setup: &Setup) -> Table {
    let engine = setup.software.runtime.engine();
    let row = |quant| {
        let changes = choosing_quant(quant);
        let (tried, estimate) = attempt(&settings.changed(&changes))?;
        let model = tried.model?;
        let (size, bits) = (model.weights().0, format!("{:.1}", model.mean_bits()));
        let speeds = [estimate.reading, estimate.writing].map(words::rate);
        let cells = [
            &[quant.name.clone(), bits, format!("{:.1}", size / GB), words::fit(&estimate)][..],
            &speeds,
        ]
        .concat();
        let is_current = setup.model.as_ref().is_some_and(|own| own.quant.id == quant.id);
        Some((-size, Row { is_current, ..Row::new(cells).choosing(changes) }))
    };
    let rows = Catalog::bundled()
        .quants
        .iter()
        .filter(|quant| quant.suits(engine))
        .filter_map(row)
        .collect();
    Table::new(
        "Quants",
        &["Quant", "Bits", "File, GB", "Memory", "Reads, tok/s", "Writes, tok/s"],
        ranked(rows),
    )
}

/// What the search in this view holds fixed.
pub fn question(view: &str, setup: &Setup) -> String {
    let model = setup.model.as_ref().map_or_else(|| "A model".into(), Model::title);
    let machine = setup.machine.as_ref().map_or_else(|| "A machine".into(), Machine::title);
    let subject = match view {
        "find" => model,
        "models" => machine,
        _ => format!("{model} on {machine}"),
    };
    format!("{subject}, with {}. {}", setup.software.runtime.name(), setup.work.describe())
}

fn found(
    heading: &'static str,
    trials: &mut dyn Iterator<Item = Trial>,
    name: &dyn Fn(&Trial) -> String,
    sort_key: &dyn Fn(&Trial) -> Option<f64>,
) -> Found {
    let (mut matches, mut misses) = (Vec::new(), Vec::new());
    for trial in trials {
        let name = name(&trial) + if trial.offloads() { ", experts in RAM" } else { "" };
        if trial.lacks.is_empty() {
            let estimate = &trial.estimate;
            let pools = estimate.memory.iter().flat_map(Memory::shown);
            let used = pools
                .map(|pool| gib(pool.used()) + if pool.card.is_system_ram { " in RAM" } else { "" })
                .collect::<Vec<_>>()
                .join(" + ");
            let cells = vec![
                name,
                words::rate(estimate.writing),
                words::time(estimate.first_token),
                words::time(estimate.total),
                used,
            ];
            matches.push((
                sort_key(&trial).unwrap_or(f64::INFINITY),
                Row::new(cells).choosing(trial.changes),
            ));
        } else if trial.shortfall() <= NEAR {
            let lacks: Vec<String> = trial.lacks.iter().map(|lack| lack.describe()).collect();
            misses.push((
                trial.shortfall(),
                Row::new(vec![name, list(&lacks)]).choosing(trial.changes),
            ));
        }
    }
    Found {
        matches: Table::new(
            "These meet your targets",
            &[&[heading][..], &FIGURES].concat(),
            ranked(matches),
        ),
        near_misses: Table::new("Near misses", &[heading, "What it lacks"], ranked(misses)),
    }
}

struct Search<'a> {
    settings: &'a Settings,
    min_decode: Speed,
    max_wait: Option<Seconds>,
    max_memory_gb: f64,
    runtime: Runtime,
}

struct Trial {
    changes: Changes,
    setup: Setup,
    estimate: Estimate,
    lacks: Vec<Lack>,
}

/// What a setup has, and what it would need.
#[derive(Clone, Copy)]
enum Lack {
    Memory(Bytes, Bytes),
    Speed(Speed, Speed),
    Wait(Seconds, Seconds),
    Context(f64, f64),
}

impl<'a> Search<'a> {
    fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            min_decode: Speed(settings.number(Key::MinDecode).unwrap_or(USUAL_MIN_DECODE)),
            max_wait: settings.number(Key::MaxWait).map(Seconds),
            max_memory_gb: settings.number(Key::MaxMemory).unwrap_or(f64::INFINITY),
            runtime: Software::new(settings).runtime,
        }
    }

    fn on_device(&self, device: &'static Device) -> Vec<Trial> {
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

    fn of_model(&self, model: &'static catalog::Model) -> Option<Trial> {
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
            nearest =
                nearest.filter(|nearest| nearest.shortfall() <= trial.shortfall()).or(Some(trial));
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
        let limit = setup
            .model
            .as_ref()?
            .shape
            .max_context
            .filter(|limit| changes.touches(Key::Model) && length > *limit);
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
    fn offloads(&self) -> bool {
        self.setup.software.cpu_moe > 0.0
    }

    /// The factor by which its worst figure misses the target, or 1.
    fn shortfall(&self) -> f64 {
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
    fn describe(self) -> String {
        match self {
            Self::Memory(has, needs) => format!("{} GiB of memory", gib(needs - has)),
            Self::Speed(has, needs) => format!("{} tok/s of writing speed", rough((needs - has).0)),
            Self::Wait(has, most) => format!("a first token {} sooner", duration(has - most)),
            Self::Context(has, needs) => format!("{} tokens of context", count(needs - has)),
        }
    }
}

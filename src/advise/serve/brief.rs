//! What an operator asks for: the load, the targets, and what a plan may be made of.

use super::{Gpu, Headroom, Targets};
use crate::catalog::{Engine, Runtime};
use crate::print::{count, counted};
use crate::scenario::{Changes, Key, Precision, Settings, Value};
use crate::setup::{Arrivals, Setup, Software, Work};

const USUAL_RATE: f64 = 5.0;
const USUAL_USERS: f64 = 100.0;
const USUAL_TTFT_S: f64 = 2.0;
/// Twenty tokens a second, as the other searches ask.
const USUAL_TPOT_MS: f64 = 50.0;
/// A server's options that hold on any GPU. Another engine's would mean something else.
const CARRIED: [Key; 5] = [Key::Chunk, Key::Ctx, Key::Draft, Key::DraftModel, Key::Accept];
/// These hold for the calculator's own GPU alone.
const MEASURED: [Key; 2] = [Key::TuneDecode, Key::TunePrefill];

/// The load, over all the replicas.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Demand {
    /// Requests a second, arriving at random.
    Rate(f64),
    /// Each asks again as soon as a reply ends.
    Users(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Brief {
    pub settings: Settings,
    pub demand: Demand,
    pub targets: Targets,
    pub headroom: Headroom,
    pub runtime: Runtime,
    pub precision: Precision,
}

/// What a plan takes for a key that is not given.
pub fn usual(settings: &Settings, key: Key) -> Option<Value> {
    Some(match key {
        Key::Rate if !settings.has(Key::Batch) => USUAL_RATE.into(),
        Key::MaxWait => USUAL_TTFT_S.into(),
        Key::MaxTokenTime => usual_tpot_ms(settings).into(),
        Key::Precision => usual_precision(settings).into(),
        _ => return None,
    })
}

fn usual_tpot_ms(settings: &Settings) -> f64 {
    match settings.number(Key::MinDecode) {
        Some(speed @ 0.001..=1e5) => 1e3 / speed,
        _ => USUAL_TPOT_MS,
    }
}

/// Whoever came with a server's 4-bit file does not mind four bits.
fn usual_precision(settings: &Settings) -> Precision {
    match settings.get(Key::Quant) {
        Some(Value::Quant(quant)) if quant.suits(Engine::Server) && quant.typical_bits < 8.0 => {
            Precision::Four
        }
        _ => Precision::Eight,
    }
}

impl Brief {
    pub fn new(settings: &Settings) -> Self {
        let targets = Targets::new(
            settings,
            settings.number(Key::MaxWait).unwrap_or(USUAL_TTFT_S),
            settings.number(Key::MaxTokenTime).unwrap_or_else(|| usual_tpot_ms(settings)),
        );
        let keeps_headroom = settings.choice(Key::Headroom) != Some("0");
        let own = Software::new(settings).runtime;
        Self {
            settings: settings.clone(),
            demand: Demand::of(settings),
            targets,
            headroom: if keeps_headroom { Headroom::usual(targets) } else { Headroom::NONE },
            runtime: if own.engine() == Engine::Server { own } else { Runtime::Vllm },
            precision: settings.chosen().unwrap_or_else(|| usual_precision(settings)),
        }
    }

    /// What every plan on this GPU has in common.
    pub(super) fn changes(&self, gpu: Gpu) -> Changes {
        let mut changes =
            gpu.changes().then(&self.demand.changes()).and(Key::Runtime, self.runtime.id());
        let is_own = self.settings.get(Key::Device) == Some(&gpu.device.into());
        let is_kept = |key: &Key| CARRIED.contains(key) || (is_own && MEASURED.contains(key));
        if Software::new(&self.settings).runtime == self.runtime {
            for (key, value) in self.settings.iter().filter(|(key, _)| is_kept(key)) {
                changes = changes.and(*key, value.clone());
            }
        }
        // A server has one way to shrink the cache.
        let cache = self.settings.choice(Key::KvQuant);
        if cache.is_some_and(|cache| self.runtime.spec().lacks_caches.contains(&cache)) {
            changes = changes.and(Key::KvQuant, "fp8");
        }
        changes
    }

    /// One request, as every plan serves it.
    pub fn work(&self) -> Work {
        Work::new(&self.settings.changed(&self.demand.changes()))
    }
}

impl Demand {
    pub const USUAL: [Self; 2] = [Self::Rate(USUAL_RATE), Self::Users(USUAL_USERS)];

    pub fn of(settings: &Settings) -> Self {
        match (settings.number(Key::Rate), settings.number(Key::Batch)) {
            (None, Some(users)) => Self::Users(users),
            (rate, _) => Self::Rate(rate.unwrap_or(USUAL_RATE)),
        }
    }

    /// Makes it the work, in place of any other load or job.
    pub fn changes(self) -> Changes {
        let others =
            [Key::Batch, Key::Arrivals, Key::Rate, Key::Requests, Key::Turns, Key::Documents];
        let none = others.into_iter().fold(Changes::default(), Changes::without);
        match self {
            Self::Rate(rate) => none.and(Key::Rate, rate),
            Self::Users(users) => {
                none.and(Key::Batch, users).and(Key::Arrivals, Arrivals::Steady.id())
            }
        }
    }

    pub(crate) fn of_work(work: &Work) -> Self {
        work.rate.map_or(Self::Users(work.batch), Self::Rate)
    }

    pub(crate) fn amount(self) -> f64 {
        let (Self::Rate(amount) | Self::Users(amount)) = self;
        amount
    }

    pub(crate) fn is_like(self, other: Self) -> bool {
        self.at(other.amount()) == other
    }

    /// Another load of the same kind.
    pub(crate) fn at(self, amount: f64) -> Self {
        match self {
            Self::Rate(_) => Self::Rate(amount),
            Self::Users(_) => Self::Users(amount),
        }
    }

    /// The same setup under this load.
    pub(crate) fn on(self, setup: &Setup) -> Setup {
        let work = match self {
            Self::Rate(rate) => Work { rate: Some(rate), ..setup.work },
            Self::Users(batch) => Work { batch, ..setup.work },
        };
        Setup { work, ..setup.clone() }
    }

    /// "5 requests a second", or "100 users".
    pub(crate) fn describe(self) -> String {
        match self {
            Self::Rate(1.0) => "1 request a second".into(),
            Self::Rate(rate) => format!("{} requests a second", count(rate)),
            Self::Users(users) => counted(users, "user"),
        }
    }
}

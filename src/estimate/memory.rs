//! What a setup allocates, pool by pool, against what each pool really offers.

use super::placement::{self, Holding, Placement};
use super::working::{Gibibytes, Params, Share, Topic, Working};
use crate::catalog::{Cache, Engine, Runtime};
use crate::setup::{Card, Machine, Model, Setup};
use crate::units::{Bytes, GIB, MIB};

#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    pub pools: Vec<Pool>,
}

/// The memory of some identical devices together, or the system's RAM.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    pub card: Card,
    pub weights: Bytes,
    pub kv: Bytes,
    pub state: Bytes,
    pub buffers: Bytes,
    /// What the runtime can have of it.
    pub offered: Option<Bytes>,
    /// RAM that holds only lookup tables, which is not worth showing while they fit.
    pub is_incidental: bool,
}

/// The most that fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// The longest chat, up to the model's own limit. `None` where nothing limits it.
    pub context: Option<f64>,
    pub chats: Option<f64>,
}

// No published run measures these, so they are assumptions, and the page calls them so.
/// What a card's driver and a runtime's context take before any model is loaded.
const DRIVER: Bytes = Bytes(0.4 * GIB);
/// An operating system that shares the pool keeps a quarter of it, up to this much.
const MOST_FOR_THE_SYSTEM: Bytes = Bytes(6.0 * GIB);
/// Bytes of working buffers for each hidden value of each token in a chunk.
const BUFFER_A_VALUE: f64 = 64.0;
/// What a server's captured graphs and sampler take on each device.
const SERVER_BUFFERS: Bytes = Bytes(0.75 * GIB);

/// llama.cpp rounds its caches up to this many rows.
const CACHE_ROUNDING: f64 = 256.0;

impl Memory {
    pub fn new(setup: &Setup) -> Option<Self> {
        let planner = Planner::new(setup)?;
        Some(Self { pools: planner.pools(setup.work.end(), setup.work.batch).collect() })
    }

    pub fn allocated(&self) -> Bytes {
        self.pools.iter().map(Pool::used).sum()
    }

    /// Unknown for a custom device whose memory is not given.
    pub fn fits(&self) -> Option<bool> {
        self.pools.iter().try_fold(true, |fits, pool| Some(fits & pool.fits()?))
    }

    /// The pool that is nearest to overflowing, or furthest past it.
    pub fn tightest(&self) -> &Pool {
        let fullness =
            |pool: &Pool| pool.offered.map_or(f64::INFINITY, |offered| pool.used() / offered);
        self.shown().max_by(|a, b| fullness(a).total_cmp(&fullness(b))).unwrap_or(&self.pools[0])
    }

    pub fn shown(&self) -> impl Iterator<Item = &Pool> {
        self.pools.iter().filter(|pool| !pool.is_incidental || pool.fits() == Some(false))
    }

    pub(super) fn explain(&self, model: &Model, working: &mut Working) {
        working.begin(Topic::Memory);
        let inputs = [&Params(model.shape.params) as _, &model.mean_bits() as _];
        working.step("Weights", "{parameters} × {bits} ÷ 8", &inputs, model.weights());
        for pool in self.shown() {
            let name = if pool.card.is_system_ram { "System RAM used" } else { "Memory used" };
            let share = Share(pool.weights / model.weights());
            if share.0 < 0.999 && self.shown().count() == 1 {
                let formula =
                    "{weights} × {share left without the tables that stay in RAM or on disk}";
                working.step("Weights held", formula, &[&model.weights(), &share], pool.weights);
            }
            let parts = [&pool.weights as _, &pool.kv as _, &pool.state as _, &pool.buffers as _];
            working.step(
                name,
                "{weights held} + {KV cache} + {state} + {buffers}",
                &parts,
                pool.used(),
            );
            working.step(
                "In GiB, as memory is sold",
                "{memory used} ÷ {bytes in a GiB}",
                &[&pool.used(), &Bytes(GIB)],
                Gibibytes(pool.used() / Bytes(GIB)),
            );
        }
    }
}

impl Pool {
    pub fn used(&self) -> Bytes {
        self.weights + self.kv + self.state + self.buffers
    }

    pub fn fits(&self) -> Option<bool> {
        self.offered.map(|offered| self.used() <= offered)
    }
}

impl Room {
    const LONGEST: f64 = 1e12;

    /// `None` where the memory is unknown.
    pub fn new(setup: &Setup) -> Option<Self> {
        let planner = Planner::new(setup)?;
        planner.machine.memory()?;
        let fits =
            |tokens, chats| planner.pools(tokens, chats).all(|pool| pool.fits() == Some(true));
        let limit = planner.model.shape.max_context.unwrap_or(Self::LONGEST);
        let bounded = |most: f64| (most < Self::LONGEST).then_some(most);
        Some(Self {
            context: bounded(largest(limit, |tokens| fits(tokens, setup.work.batch))),
            chats: bounded(largest(Self::LONGEST, |chats| fits(setup.work.end(), chats))),
        })
    }
}

/// The largest whole number up to `limit` that `holds`, or 0.
pub fn largest(limit: f64, holds: impl Fn(f64) -> bool) -> f64 {
    if holds(limit) {
        return limit;
    }
    let (mut low, mut high) = (0.0_f64, limit);
    while high - low > 1.0 {
        // The geometric middle finds a small answer in a large range in fewer steps.
        let middle = (low.max(1.0) * high).sqrt().floor().max(low + 1.0);
        if holds(middle) { low = middle } else { high = middle }
    }
    low
}

struct Planner<'a> {
    setup: &'a Setup,
    model: &'a Model,
    machine: &'a Machine,
    placement: Placement<'a>,
    chunk: f64,
}

impl<'a> Planner<'a> {
    fn new(setup: &'a Setup) -> Option<Self> {
        let (model, machine) = setup.hardware()?;
        let placement = Placement::new(model, machine, &setup.software);
        Some(Self { setup, model, machine, placement, chunk: setup.chunk() })
    }

    fn engine(&self) -> Engine {
        self.setup.software.engine()
    }

    fn pools(&self, tokens: f64, chats: f64) -> impl Iterator<Item = Pool> {
        let tables = self.tables();
        // llama.cpp always looks tokens up on the CPU.
        let has_ram = placement::can_offload(self.machine, &self.setup.software);
        let devices = self.placement.devices.iter().map(move |holding| {
            let mut pool = self.pool(holding, self.machine.ways(), tokens, chats);
            pool.weights += if has_ram { Bytes(0.0) } else { tables * holding.layers };
            pool.buffers = self.buffers(holding.card, tokens, pool.kv);
            pool
        });
        let ram = has_ram.then(|| {
            let nothing = Holding { card: &self.machine.ram, layers: 0.0, experts: 0.0, head: 0.0 };
            let pool = self.pool(&self.placement.ram.unwrap_or(nothing), 1.0, tokens, chats);
            Pool {
                weights: pool.weights + tables,
                is_incidental: self.placement.ram.is_none(),
                ..pool
            }
        });
        devices.chain(ram)
    }

    fn pool(&self, holding: &Holding, ways: f64, tokens: f64, chats: f64) -> Pool {
        Pool {
            card: *holding.card,
            weights: holding.dense_bytes(self.model) + holding.expert_bytes(self.model),
            kv: self.kv(tokens, ways) * chats * holding.layers,
            state: self.model.state() * chats * holding.layers,
            buffers: Bytes(0.0),
            offered: self.offered(holding.card).map(|offered| offered * holding.card.count),
            is_incidental: false,
        }
    }

    fn tables(&self) -> Bytes {
        Bytes(self.model.shape.tables() * self.model.bits.embedding / 8.0)
            - placement::left_on_disk(self.model, &self.setup.software)
    }

    /// One chat's cache, as the runtime allocates it.
    fn kv(&self, tokens: f64, ways: f64) -> Bytes {
        if self.engine() == Engine::Simple {
            return self.model.kv(tokens);
        }
        let allocated = |mut cache: Cache| {
            let mut rows = cache.rows_kept(tokens);
            if self.engine() == Engine::Gguf {
                cache.window = cache.window.map(|window| window + self.chunk);
                rows = (cache.rows_kept(tokens) / CACHE_ROUNDING).ceil() * CACHE_ROUNDING;
            }
            self.model.row(&cache) * cache.layers * rows * placement::copies(&cache, ways)
        };
        placement::caches(self.model, &self.setup.software).map(allocated).sum()
    }

    fn buffers(&self, card: &Card, tokens: f64, kv: Bytes) -> Bytes {
        let (shape, software) = (&self.model.shape, &self.setup.software);
        let activations = Bytes(self.chunk * shape.hidden * BUFFER_A_VALUE);
        // Without flash attention, a chunk's scores against the whole chat are held in f32.
        let scores = Bytes(if software.flash_attention {
            0.0
        } else {
            self.chunk * tokens * shape.heads * 4.0
        });
        let logits = Bytes(self.chunk.min(512.0) * shape.embedding / shape.hidden * 4.0);
        let server = SERVER_BUFFERS * card.count + activations / 4.0;
        match software.runtime {
            // The share of the card that SGLang takes already leaves room for them.
            Runtime::Simple | Runtime::Sglang => Bytes(0.0),
            Runtime::Vllm => server,
            // It gives the cache only nine tenths of what is still free.
            Runtime::TensorRt => server + kv / 9.0,
            _ => (activations + scores) * card.count + logits,
        }
    }

    /// What the runtime can have of one device.
    fn offered(&self, card: &Card) -> Option<Bytes> {
        let memory = card.memory?;
        let free = match card.backend {
            _ if self.engine() == Engine::Simple => memory,
            _ if card.is_mac() => card.reported()?,
            _ if card.class.is_card() => memory - DRIVER.min(memory / 4.0),
            _ => memory - MOST_FOR_THE_SYSTEM.min(memory / 4.0),
        };
        Some(match (self.machine.usable, self.setup.software.runtime) {
            (Some(share), _) if !card.is_system_ram => memory * share,
            (_, Runtime::Vllm) => free.min(memory * 0.92),
            (_, Runtime::Sglang) => {
                let graph_batch = if memory.0 < 35.0 * GIB { 24.0 } else { 256.0 };
                let reserve = Bytes((640.0 + 1.5 * self.chunk + 2.0 * graph_batch) * MIB);
                free.min(memory - reserve.min(memory / 2.0))
            }
            _ => free,
        })
    }
}

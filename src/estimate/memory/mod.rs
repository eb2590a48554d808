//! What a setup allocates, pool by pool, against what each pool really offers.

mod buffers;
mod cache;
mod offer;
mod overheads;
mod planner;
mod room;

pub use overheads::Overheads;
pub use room::{Room, largest};

use super::working::{Params, Share, Topic, Working};
use crate::catalog::{Class, Engine};
use crate::setup::{Card, Model, Setup};
use crate::units::{Bytes, GIB};
use planner::{Held, Planner};

#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    pub pools: Vec<Pool>,
    /// Whether the runtime has a slot for every chat. Spare bytes do not make up for that.
    pub has_slots: bool,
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

/// What a runtime's log and `nvidia-smi` would show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// On all GPUs together, or in unified memory.
    pub allocated: Bytes,
    /// With the driver's share.
    pub reading: Bytes,
    /// The tokens that one replica of a server holds in its cache, counted in whole chats.
    pub kv_capacity: Option<f64>,
}

/// Four in five published readings lie within about this share of their estimate.
const TIGHT_SHARE: f64 = 0.03;
/// About what a desktop takes of the card that drives it.
const TIGHT_BYTES: Bytes = Bytes(0.5 * GIB);

impl Memory {
    pub fn new(setup: &Setup) -> Option<Self> {
        Self::with(setup, Overheads::bundled())
    }

    /// With this many chats in flight.
    pub(super) fn holding(setup: &Setup, chats: f64) -> Option<Self> {
        let planner = Planner::new(setup, Overheads::bundled())?;
        Some(planner.memory(Held { chats, ..planner.held() }))
    }

    /// With other overheads than the bundled ones, as the fitter tries them.
    pub fn with(setup: &Setup, overheads: &Overheads) -> Option<Self> {
        let planner = Planner::new(setup, overheads)?;
        Some(planner.memory(planner.held()))
    }

    pub fn allocated(&self) -> Bytes {
        self.pools.iter().map(Pool::used).sum()
    }

    /// Unknown for a custom device whose memory is not given.
    pub fn fits(&self) -> Option<bool> {
        self.pools.iter().try_fold(self.has_slots, |fits, pool| Some(fits & pool.fits()?))
    }

    /// Whether it is so near the limit, on either side, that a real run may go the other way.
    pub(crate) fn is_tight(&self) -> bool {
        let pool = self.tightest();
        let Some(offered) = pool.offered else { return false };
        let doubt = (offered * TIGHT_SHARE).max(TIGHT_BYTES.min(offered / 10.0));
        (offered - pool.used()).0.abs() < doubt.0
    }

    /// Whether every device holds its share with this much to spare, whatever happens in RAM.
    pub(crate) fn devices_leave(&self, spare: Bytes) -> bool {
        let leaves = |pool: &Pool| Some(pool.used() + spare * pool.card.count <= pool.offered?);
        self.devices().all(|pool| leaves(pool) == Some(true))
    }

    pub(crate) fn devices(&self) -> impl Iterator<Item = &Pool> {
        self.pools.iter().filter(|pool| !pool.card.is_system_ram)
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

    pub(super) fn explain(&self, model: &Model, working: &mut impl Working) {
        working.begin(Topic::Memory);
        let inputs = [&Params(model.shape.params) as _, &model.mean_bits() as _];
        working.step("Weights", "{parameters} × {bits} ÷ 8", &inputs, model.weights());
        for pool in self.shown() {
            let name = if pool.card.is_system_ram { "System RAM used" } else { "Memory used" };
            let share = Share(pool.weights / model.weights());
            if (share.0 - 1.0).abs() > 0.001 && self.shown().count() == 1 {
                let formula = if share.0 < 1.0 {
                    "{weights} × {share left without the tables that stay in RAM or on disk}"
                } else {
                    "{weights} × {share with the vision tower, draft or copies that are loaded too}"
                };
                working.step("Weights held", formula, &[&model.weights(), &share], pool.weights);
            }
            let parts = [&pool.weights as _, &pool.kv as _, &pool.state as _, &pool.buffers as _];
            working.step(
                name,
                "{weights held} + {KV cache} + {state} + {buffers}",
                &parts,
                pool.used(),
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

impl Footprint {
    pub fn new(setup: &Setup) -> Option<Self> {
        Self::with(setup, Overheads::bundled())
    }

    pub fn with(setup: &Setup, overheads: &Overheads) -> Option<Self> {
        let planner = Planner::new(setup, overheads)?;
        let memory = planner.memory(planner.held());
        let is_server = setup.software.engine() == Engine::Server;
        let is_on_gpu =
            |pool: &&Pool| pool.card.class != Class::Cpu || planner.machine.is_unified();
        // A server's cache fills whatever it is offered.
        let taken = |pool: &Pool| match pool.offered {
            Some(offered) if is_server => offered.max(pool.used()),
            _ => pool.used(),
        };
        let allocated: Bytes = memory.pools.iter().filter(is_on_gpu).map(taken).sum();
        let drivers = memory.devices().map(|pool| planner.driver(&pool.card) * pool.card.count);
        Some(Self {
            allocated: allocated * setup.replicas(),
            reading: (allocated + drivers.sum()) * setup.replicas(),
            kv_capacity: if is_server { planner.kv_capacity(&memory) } else { None },
        })
    }
}

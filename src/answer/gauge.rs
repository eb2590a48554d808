//! How full a setup's memory is, when its job needs the most.

use super::SetupAnswer;
use crate::estimate::{Pool, Room};
use crate::print::gb;
use crate::units::Bytes;

/// The devices' memory together, as one headline figure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gauge {
    /// "VRAM", or what stands in for it.
    pub name: &'static str,
    pub used: Bytes,
    /// How much of that is KV cache.
    pub kv: Bytes,
    /// The share of what can be used, where that is known. It may pass 1.
    pub fullness: Option<f64>,
    /// "Fits", "Tight", "Spills" or "Too big", where that can be told.
    pub status: Option<&'static str>,
    /// What is missing, or else what is in system RAM, or else what is spare.
    pub remark: Option<String>,
    pub is_over: bool,
    /// The JSON's `fits`: the first request, with all of it where the keys put it.
    pub fits: Option<bool>,
}

impl SetupAnswer {
    /// `None` without a machine.
    pub fn gauge(&self) -> Option<Gauge> {
        let (memory, machine) = (self.outcome().memory()?, self.setup().machine.as_ref()?);
        let is_beside =
            |pool: &&Pool| pool.card.is_system_ram && !machine.main_card().is_system_ram;
        let own = || memory.pools.iter().filter(|pool| !is_beside(pool));
        let used: Bytes = own().map(Pool::used).sum();
        let offered: Option<Bytes> = own().map(|pool| pool.offered).sum();
        let in_ram = memory.shown().find(is_beside);
        let is_over = memory.pools.iter().any(|pool| pool.fits() == Some(false));
        let remark = match (offered.map(|offered| offered - used), in_ram) {
            (Some(spare), _) if spare.0 < 0.0 => Some(format!("{} GB short", gb(spare * -1.0))),
            (_, Some(pool)) => Some(format!("{} GB in RAM", gb(pool.used()))),
            (spare, None) => spare.map(|spare| format!("{} GB spare", gb(spare))),
        };
        Some(Gauge {
            name: match machine.main_card() {
                card if card.class.is_card() => "VRAM",
                _ if machine.is_unified() => "Unified memory",
                _ => "RAM",
            },
            fullness: offered.map(|offered| used / offered),
            status: offered.map(|_| self.status(is_over)),
            fits: self.as_asked().estimate.fits(),
            used,
            kv: own().map(|pool| pool.kv).sum(),
            remark,
            is_over,
        })
    }

    /// The longest chat and the largest batch that fit.
    pub fn room(&self) -> Option<Room> {
        Room::new(self.setup())
    }

    fn status(&self, is_over: bool) -> &'static str {
        if is_over {
            "Too big"
        } else if self.setup().software.is_spilled {
            "Spills"
        } else if self.outcome().is_tight() {
            "Tight"
        } else {
            "Fits"
        }
    }
}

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
    /// The share of what can be used, where that is known. It may pass 1.
    pub fullness: Option<f64>,
    /// "Fits", "Tight" or "Too big", where that can be told.
    pub status: Option<&'static str>,
    /// What is spare or missing, and what is in system RAM.
    pub remarks: Vec<String>,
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
        let mut remarks = Vec::new();
        remarks.extend(offered.map(|offered| match offered - used {
            Bytes(spare) if spare < 0.0 => format!("{} GB short", gb(Bytes(-spare))),
            spare => format!("{} GB spare", gb(spare)),
        }));
        remarks.extend(in_ram.map(|pool| format!("and {} GB in RAM", gb(pool.used()))));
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
            remarks,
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

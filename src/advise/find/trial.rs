//! A setup that a search has tried, and what it lacks.

use std::cell::OnceCell;

use crate::advise::doing;
use crate::advise::job::Bulk;
use crate::advise::obstacle::fullest;
use crate::advise::prices::Price;
use crate::estimate::{Estimate, Room};
use crate::print::{count, dollars, duration, gb, list, rough};
use crate::scenario::Changes;
use crate::setup::{Machine, Model, Setup, Work};
use crate::units::{Bytes, Seconds, Speed};

pub struct Trial {
    /// What leads to it from the settings that were searched.
    pub changes: Changes,
    pub setup: Setup,
    /// Of the last request, which is a job's slowest and so must meet the targets.
    pub estimate: Estimate,
    pub lacks: Vec<Lack>,
    pub price: Option<Price>,
    /// Whether a machine that meets the targets has no room to spare for an ordinary chat.
    pub is_cramped: bool,
    total: OnceCell<Option<Seconds>>,
    context: OnceCell<Option<f64>>,
}

/// What a setup has, and what it would need.
#[derive(Clone, Copy)]
pub enum Lack {
    Memory(Bytes, Bytes),
    Speed(Speed, Speed),
    Wait(Seconds, Seconds),
    Context(f64, f64),
    Money(f64, f64),
    /// Requests a second.
    Rate(f64, f64),
    /// The runtime would not take it.
    Consent,
}

impl Trial {
    pub(super) fn new(
        changes: Changes,
        setup: Setup,
        estimate: Estimate,
        lacks: Vec<Lack>,
    ) -> Self {
        let (total, context) = (OnceCell::new(), OnceCell::new());
        Self { changes, setup, estimate, lacks, price: None, is_cramped: false, total, context }
    }

    pub fn meets(&self) -> bool {
        self.lacks.is_empty()
    }

    /// Whether it meets every target but the budget.
    pub(crate) fn would_do(&self) -> bool {
        self.lacks.iter().all(|lack| matches!(lack, Lack::Money(..)))
    }

    /// Whether anybody would see its speeds.
    pub fn runs(&self) -> bool {
        self.lacks.iter().all(|it| {
            matches!(it, Lack::Money(..) | Lack::Speed(..) | Lack::Wait(..) | Lack::Rate(..))
        })
    }

    pub(super) fn is_too_big(&self) -> bool {
        self.lacks.iter().any(|lack| matches!(lack, Lack::Memory(..)))
    }

    pub fn offloads(&self) -> bool {
        self.setup.software.sets_offload()
    }

    pub(crate) fn machine_name(&self) -> String {
        self.setup.machine.as_ref().map(Machine::title).unwrap_or_default() + self.offload()
    }

    pub(crate) fn model_name(&self) -> String {
        self.setup.model.as_ref().map(Model::title).unwrap_or_default() + self.offload()
    }

    pub fn decode(&self) -> f64 {
        self.estimate.writing.map_or(0.0, |phase| phase.speed.0)
    }

    /// Its decode speed at the end of a chat this long, or of its own work if that is longer.
    pub(crate) fn decode_at(&self, tokens: f64) -> f64 {
        let last = self.setup.work.request_at(self.setup.work.turns);
        let work = Work { context: last.context + (tokens - last.end()).max(0.0), ..last };
        doing(&self.setup, work).writing.map_or(0.0, |phase| phase.speed.0)
    }

    pub fn params(&self) -> f64 {
        self.setup.model.as_ref().map_or(0.0, |model| model.shape.params)
    }

    /// The time for the whole job.
    pub fn total(&self) -> Option<Seconds> {
        let work = self.setup.work;
        *self.total.get_or_init(|| match work.documents {
            _ if !self.runs() => None,
            _ if work.turns > 1.0 => self.all_turns(),
            Some(_) => Bulk::new(&self.setup).map(|bulk| bulk.total),
            None => self.estimate.total,
        })
    }

    /// The longest chat that it has room for.
    pub fn context(&self) -> Option<f64> {
        *self.context.get_or_init(|| Room::longest_chat(&fullest(&self.setup)))
    }

    /// The factor by which its worst figure misses the target, or 1.
    pub fn shortfall(&self) -> f64 {
        let factor = |lack: &Lack| match *lack {
            Lack::Memory(has, needs) => needs / has,
            Lack::Speed(has, needs) => needs / has,
            Lack::Wait(has, most) => has / most,
            Lack::Context(has, needs) | Lack::Money(has, needs) | Lack::Rate(has, needs) => {
                needs / has
            }
            Lack::Consent => f64::MAX,
        };
        self.lacks.iter().map(factor).fold(1.0, f64::max)
    }

    /// "7.70 GB of memory and $200 of budget".
    pub(crate) fn lacking(&self) -> String {
        list(&self.lacks.iter().map(|lack| lack.describe()).collect::<Vec<_>>())
    }

    fn offload(&self) -> &'static str {
        match self.setup.software.gpu_layers {
            Some(_) => ", part in RAM",
            None if self.offloads() => ", experts in RAM",
            None => "",
        }
    }

    /// A turn's time grows smoothly with the chat, so the parabola through the first, the middle
    /// and the last gives their sum. That costs two estimates, however many turns there are.
    fn all_turns(&self) -> Option<Seconds> {
        let work = self.setup.work;
        let time = |turn| doing(&self.setup, work.request_at(turn)).total;
        let (ends, middle) = (time(1.0)? + self.estimate.total?, time(work.turns.midpoint(1.0))?);
        let weight = (work.turns + 1.0) / (3.0 * (work.turns - 1.0));
        Some((ends * (weight / 2.0) + middle * (1.0 - weight)) * work.turns)
    }
}

impl Lack {
    fn describe(self) -> String {
        match self {
            Self::Memory(has, needs) => format!("{} GB of memory", gb(needs - has)),
            Self::Speed(has, needs) => format!("{} tok/s of decode speed", rough((needs - has).0)),
            Self::Wait(has, most) => format!("a first token {} sooner", duration(has - most)),
            Self::Context(has, needs) => format!("{} tokens of context", count(needs - has)),
            Self::Money(has, needs) => format!("{} of budget", dollars((needs - has).ceil())),
            Self::Rate(has, needs) => format!("{} more requests a second", rough(needs - has)),
            Self::Consent => "options that its runtime would take".into(),
        }
    }
}

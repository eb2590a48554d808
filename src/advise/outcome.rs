//! How a setup does over all of its work.

use std::sync::OnceLock;

use super::job::Jobs;
use super::obstacle::{Obstacle, fullest, obstacle, picks_its_batch};
use super::spill::Spilled;
use crate::estimate::{Estimate, Memory, Room};
use crate::print::count;
use crate::scenario::Changes;
use crate::setup::Setup;
use crate::units::Seconds;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub setup: Setup,
    /// Of the first request.
    pub estimate: Estimate,
    pub obstacle: Option<Obstacle>,
    jobs: OnceLock<Jobs>,
}

impl Outcome {
    pub fn of(mut setup: Setup) -> Self {
        // The verdict names the batch that the speeds are for, and that must be one that fits.
        if picks_its_batch(&setup) && setup.work.batch > 1.0 {
            let room = Room::new(&setup).and_then(|room| room.chats).filter(|most| *most >= 1.0);
            setup.work.batch = setup.work.batch.min(room.unwrap_or(f64::INFINITY));
        }
        let (estimate, obstacle) = (Estimate::of(&setup), obstacle(&setup));
        Self { setup, estimate, obstacle, jobs: OnceLock::new() }
    }

    /// With an estimate that the caller has made already.
    pub(crate) fn with(setup: &Setup, estimate: &Estimate) -> Self {
        let (setup, estimate) = (setup.clone(), estimate.clone());
        Self { obstacle: obstacle(&setup), setup, estimate, jobs: OnceLock::new() }
    }

    /// What happens instead where memory is in the way and the runtime moves part of the model to
    /// RAM, with the keys that would place it so.
    pub(crate) fn spilled(&self) -> Option<(Self, Changes)> {
        let Some(Obstacle::Memory { .. }) = self.obstacle else { return None };
        let Spilled { changes, setup } = Spilled::of(&self.setup)?;
        Some((Self::of(setup), changes))
    }

    /// The run that happens: this one or, where that gets further, the spilled one.
    pub(crate) fn actual(self) -> Self {
        match self.spilled() {
            Some((spilled, _)) if spilled.outlasts(&self) => spilled,
            _ => self,
        }
    }

    /// Whether it does more of the job than `other`.
    pub(crate) fn outlasts(&self, other: &Self) -> bool {
        let stop = |outcome: &Self| outcome.obstacle.map_or(f64::INFINITY, Obstacle::turn);
        // A run that starts and cannot keep up has got further than one that does not start.
        let is_overloaded = matches!(self.obstacle, Some(Obstacle::Overload { .. }));
        stop(self) > stop(other) || is_overloaded
    }

    /// Whether the job fits, but by less than the estimate may be off. A runtime that spills fills
    /// the card on purpose, and makes no such mistake.
    pub(crate) fn is_tight(&self) -> bool {
        self.obstacle.is_none()
            && !self.setup.software.is_spilled
            && Memory::new(&fullest(&self.setup)).is_some_and(|memory| memory.is_tight())
    }

    /// `None` where nothing is known to be in the way, but the memory is unknown.
    pub fn can_run(&self) -> Option<bool> {
        if self.obstacle.is_some() { Some(false) } else { self.estimate.fits().map(|_| true) }
    }

    /// Whether anybody would see its first request's speeds.
    pub fn starts(&self) -> bool {
        self.obstacle.is_none_or(|obstacle| obstacle.turn() > 1.0)
    }

    /// The first request's estimate, unless nobody would ever see those speeds.
    pub fn seen(&self) -> Option<&Estimate> {
        self.starts().then_some(&self.estimate)
    }

    pub fn jobs(&self) -> &Jobs {
        self.jobs.get_or_init(|| Jobs::new(&self.setup))
    }

    /// The memory when the job needs the most. Where the batch can vary, it is that of the speeds.
    pub fn memory(&self) -> Option<Memory> {
        if self.setup.work.can_queue() || (picks_its_batch(&self.setup) && self.starts()) {
            return self.estimate.memory.clone();
        }
        Memory::new(&fullest(&self.setup))
    }

    /// The time for all the work. `None` where it cannot be done, or a speed is unknown.
    pub fn total(&self) -> Option<Seconds> {
        match self.obstacle {
            Some(_) => None,
            None if self.setup.work.is_job() => self.jobs().total(),
            None => self.estimate.total,
        }
    }

    /// The soonest and the latest likely finish. A job is as uncertain as its first request.
    pub fn range(&self) -> Option<(Seconds, Seconds)> {
        let (total, first) = (self.total()?, self.estimate.total?);
        let stretch = if first.0 > 0.0 { total / first } else { 1.0 };
        let (soonest, latest) = self.estimate.total_range()?;
        Some((soonest * stretch, latest * stretch))
    }

    /// A word or two for a cell of a table.
    pub fn status(&self) -> Option<String> {
        Some(match self.obstacle {
            None if self.setup.software.is_spilled => "Spills".into(),
            None if self.is_tight() => "Tight".into(),
            None => self.can_run().map(|_| "Fits")?.into(),
            Some(Obstacle::Runtime(_)) => "Refused".into(),
            Some(stop) if self.starts() => format!("Stops at turn {}", count(stop.turn())),
            Some(Obstacle::Memory { .. }) => "Too big".into(),
            Some(Obstacle::Context { .. }) => "Too long".into(),
            Some(Obstacle::Overload { .. }) => "Overloaded".into(),
        })
    }
}

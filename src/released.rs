//! Paths and functions of release 1.0 whose work is done elsewhere. Nothing new belongs here.

/// Parts of [`crate::answer`], under the name that release 1.0 gave them.
pub mod report {
    pub use crate::advise::{Row, Table};
    pub use crate::answer::{
        Warning, assumptions, embed, json, notices, timeline, warnings, words,
    };
}

use crate::advise::Outcome;
use crate::answer::timeline::Timeline;
use crate::answer::words::Verdict;
use crate::estimate::Estimate;
use crate::evidence::Evidence;
use crate::setup::Setup;
use crate::units::Seconds;

/// The verdict on the whole job.
pub fn job_verdict(setup: &Setup, estimate: &Estimate) -> Verdict {
    crate::answer::verdict::of(&Outcome::with(setup, estimate))
}

pub mod words {
    use super::{Estimate, Setup, Verdict, job_verdict};
    use crate::estimate::Phase;
    use crate::print::{UNKNOWN, count, gb, rough};

    /// A speed's number: rough for an estimate, and as typed for a given one.
    pub fn rate(phase: Option<Phase>) -> String {
        phase.map_or(UNKNOWN.into(), |phase| {
            if phase.is_given { count(phase.speed.0) } else { rough(phase.speed.0) }
        })
    }

    /// "5.5 GB spare", of the pool that is fullest.
    pub fn spare(estimate: &Estimate) -> Option<String> {
        let pool = estimate.memory.as_ref()?.tightest();
        let spare = pool.offered? - pool.used();
        (spare.0 >= 0.0).then(|| format!("{}\u{a0}GB spare", gb(spare)))
    }

    /// The verdict on one request.
    pub fn verdict(setup: &Setup, estimate: &Estimate) -> Verdict {
        job_verdict(&Setup { work: setup.work.request_at(1.0), ..setup.clone() }, estimate)
    }

    /// "Fits", "Too big" or unknown, for one request.
    pub fn fit(estimate: &Estimate) -> String {
        estimate.fits().map_or(UNKNOWN, |fits| if fits { "Fits" } else { "Too big" }).into()
    }
}

pub mod comparison {
    use super::{Estimate, Setup, Verdict};
    use crate::advise::Table;
    use crate::advise::compare::{LETTERS, outcomes};
    use crate::answer::{Comparison, words};

    /// Who wins the whole job, and then who is out of the race.
    pub fn verdict(setups: &[Setup]) -> Verdict {
        Comparison::of(outcomes(setups).iter()).verdict()
    }

    pub fn table(setups: &[Setup]) -> Table {
        Comparison::of(outcomes(setups).iter()).table()
    }

    /// "A: 15 s · B: too big", for one request each.
    pub fn in_brief(estimates: &[Estimate]) -> String {
        let result = |(estimate, letter): (&Estimate, &str)| match estimate.fits() {
            Some(false) => format!("{letter}: too big"),
            _ => format!("{letter}: {}", words::time(estimate.total)),
        };
        estimates.iter().zip(LETTERS).map(result).collect::<Vec<_>>().join(" · ")
    }

    /// The estimate, without memory where both speeds are given.
    pub fn estimate(setup: &Setup) -> Estimate {
        let mut estimate = Estimate::of(setup);
        if setup.given.has_both_speeds() {
            estimate.memory = None;
        }
        estimate
    }
}

impl Evidence {
    /// Measured and predicted decode speeds.
    pub fn writing_speeds(&self) -> Vec<(f64, f64)> {
        self.speeds(&self.matching(""))[0].clone()
    }

    /// The same for prefill.
    pub fn reading_speeds(&self) -> Vec<(f64, f64)> {
        self.speeds(&self.matching(""))[1].clone()
    }
}

impl Timeline {
    /// The longest of these, which an axis that they share must hold.
    pub fn longest(estimates: &[Estimate]) -> Seconds {
        estimates
            .iter()
            .map(|estimate| Self::new(estimate).total())
            .fold(Seconds(0.0), Seconds::max)
    }

    /// The next time after `now` at which any of these starts to write or finishes.
    pub fn next_event(estimates: &[Estimate], now: Seconds) -> Seconds {
        let events = estimates.iter().flat_map(|estimate| Self::new(estimate).events());
        events.filter(|event| *event > now).fold(Self::longest(estimates), Seconds::min)
    }
}

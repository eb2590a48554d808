//! Paths and functions of release 1.0 whose work is done elsewhere. Nothing new belongs here.

/// Parts of [`crate::answer`], under the name that release 1.0 gave them.
pub mod report {
    pub use crate::advise::{Row, Table};
    pub use crate::answer::{
        Warning, assumptions, embed, json, notices, timeline, warnings, words,
    };
}

use crate::advise::Outcome;
use crate::answer::words::Verdict;
use crate::estimate::Estimate;
use crate::setup::{Setup, Work};

/// The verdict on the whole job.
pub fn job_verdict(setup: &Setup, estimate: &Estimate) -> Verdict {
    crate::answer::verdict::of(&Outcome::with(setup, estimate))
}

pub mod words {
    use super::{Estimate, Setup, Verdict, Work, job_verdict};
    use crate::print::UNKNOWN;

    /// The verdict on one request.
    pub fn verdict(setup: &Setup, estimate: &Estimate) -> Verdict {
        let work = Work { turns: 1.0, documents: None, ..setup.work };
        job_verdict(&Setup { work, ..setup.clone() }, estimate)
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

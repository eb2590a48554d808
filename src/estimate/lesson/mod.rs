//! The sum that articles teach, with the user's own numbers: four steps for each phase.
//!
//! Each result is worked out from the operands as they are printed. What real software loses is one
//! share in the third step, which the estimate supplies.

mod decode;
mod losses;
mod prefill;
mod term;

use serde::Serialize;

use super::calibrated::Calibrated;
use super::{Constants, Estimate, Phase};
use crate::catalog::Engine;
use crate::print::round_to;
use crate::setup::{Machine, Model, Setup};
use term::{PERCENT, SPEED, Term, Units};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lesson {
    pub prefill: Steps,
    pub decode: Steps,
}

/// Four steps; only the last for a speed that is given; and fewer where a figure is unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Steps {
    pub steps: Vec<Step>,
    /// Whether they reach a time.
    pub is_whole: bool,
    /// Where a token's real time goes, as shares: first the time at top speed, then each loss.
    pub time: Vec<(&'static str, f64)>,
    /// The first of those shares, as the third step prints it.
    pub reached: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    pub name: &'static str,
    /// The last gives the step's result, and any before it give operands of that one.
    pub sums: Vec<Sum>,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sum {
    pub numbers: String,
    pub result: String,
}

impl Lesson {
    pub fn of(setup: &Setup, estimate: &Estimate) -> Self {
        let steps = |phase: Option<Phase>, write: fn(&mut Sheet) -> Option<Term>| {
            let sheet = |figures| {
                let mut sheet =
                    Sheet { setup, estimate, figures, done: Steps::default(), sums: Vec::new() };
                let speed = write(&mut sheet);
                sheet.done.is_whole = speed.is_some();
                (speed, sheet.done)
            };
            // Three figures read best. More are kept only where rounding would drift off the answer.
            let agrees = |(speed, _): &(Option<Term>, Steps)| {
                speed.as_ref().zip(phase).is_none_or(|(speed, phase)| {
                    [2, 3].iter().all(|figures| {
                        round_to(speed.value, *figures) == round_to(phase.speed.0, *figures)
                    })
                })
            };
            (3..=5).map(sheet).find(agrees).unwrap_or_else(|| sheet(4)).1
        };
        Self {
            prefill: steps(estimate.reading, prefill::write),
            decode: steps(estimate.writing, decode::write),
        }
    }
}

/// Where one phase's steps are taken down.
struct Sheet<'a> {
    setup: &'a Setup,
    estimate: &'a Estimate,
    /// Of the results that later steps build on.
    figures: i32,
    done: Steps,
    /// Those of the step in hand.
    sums: Vec<Sum>,
}

impl<'a> Sheet<'a> {
    /// Takes down a sum, and gives its result as printed.
    fn sum(&mut self, sum: Term, units: Units, figures: i32) -> Term {
        let result = Term::rounded(sum.value, units, figures);
        self.sums.push(Sum { numbers: sum.text, result: result.text.clone() });
        result
    }

    fn end_step(&mut self, name: &'static str, why: impl Into<String>) {
        self.done.steps.push(Step { name, sums: std::mem::take(&mut self.sums), why: why.into() });
    }

    /// `None` under the rule of thumb.
    fn calibrated(&self, model: &'a Model, machine: &'a Machine) -> Option<Calibrated<'a>> {
        let is_simple = self.setup.software.engine() == Engine::Simple;
        (!is_simple).then(|| Calibrated::new(self.setup, model, machine, Constants::bundled()))
    }

    /// The share of `top` that the estimate comes to.
    fn share_reached(&mut self, top: &Term, phase: Phase) -> Term {
        let share = Term::rounded(phase.speed.0 / top.value, PERCENT, self.figures);
        self.done.reached.clone_from(&share.text);
        share
    }

    fn real_speed(&mut self, sum: Term, why: String) -> Term {
        let real = self.sum(sum, SPEED, 3);
        self.end_step("Real speed", why);
        real
    }
}

/// A share that the form shows.
fn typed_share(share: f64) -> Term {
    Term::input(share * 100.0, "%", 0.01)
}

fn active(model: &Model) -> Term {
    Term::input(model.shape.active() / 1e9, " B", 1e9)
}

fn given(phase: Phase) -> Term {
    Term::plain(phase.speed.0, " tok/s")
}

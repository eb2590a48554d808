//! Whatever asks the estimate many times: sweeps, comparisons, searches, fixes and judgements.

pub mod bandwidths;
pub mod charts;
pub mod compare;
pub mod cost;
pub mod find;
pub mod fixes;
pub mod flags;
pub mod job;
pub mod judge;
pub mod named;
pub mod nearby;
mod obstacle;
mod outcome;
pub mod presets;
pub mod prices;
pub mod serve;
pub mod spill;

pub(crate) use obstacle::fullest;
pub use obstacle::{Obstacle, obstacle};
pub use outcome::Outcome;

use crate::catalog::Engine;
use crate::estimate::{Estimate, Phase};
use crate::print::{count, precise, rough};
use crate::ranking::ranked;
use crate::scenario::Changes;
use crate::setup::{Setup, Work};
use crate::table::Cell;
use crate::units::Speed;

/// A table whose rows, when they are chosen, change the setup.
pub type Table = crate::table::Table<Changes>;
pub type Row = crate::table::Row<Changes>;

/// The estimate for the same setup, doing other work.
fn doing(setup: &Setup, work: Work) -> Estimate {
    Estimate::of(&Setup { work, ..setup.clone() })
}

/// A speed with the digits that it deserves: an estimate can claim two, and the rule of thumb is a
/// sum that the reader checks.
pub(crate) fn speed_cell(setup: &Setup, speed: Option<Speed>) -> Cell {
    let show = if setup.software.engine() == Engine::Simple { precise } else { rough };
    speed.map(|Speed(speed)| Cell::number(speed, "tok/s", show(speed))).into()
}

/// The same, and a given speed as it was typed.
pub(crate) fn phase_cell(setup: &Setup, phase: Option<Phase>) -> Cell {
    match phase {
        Some(Phase { is_given: true, speed: Speed(speed), .. }) => {
            Cell::number(speed, "tok/s", count(speed))
        }
        _ => speed_cell(setup, phase.map(|phase| phase.speed)),
    }
}

/// The shortest and the longest prompts that are searched for a crossing.
const PROMPTS: (f64, f64) = (16.0, 1_048_576.0);

/// The prompt length, nearest to `near`, at which `is_ahead` changes.
fn crossing(near: f64, is_ahead: &dyn Fn(f64) -> Option<bool>) -> Option<f64> {
    let near = near.clamp(PROMPTS.0, PROMPTS.1);
    let here = is_ahead(near)?;
    let outwards = (1..=16)
        .flat_map(|doublings| [2.0, 0.5].map(|step: f64| (step, near * step.powi(doublings))));
    let mut within = outwards.filter(|(_, prompt)| (PROMPTS.0..=PROMPTS.1).contains(prompt));
    let (step, mut other) = within.find(|(_, prompt)| is_ahead(*prompt) == Some(!here))?;
    let mut same = other / step;
    for _ in 0..8 {
        let middle = (same * other).sqrt();
        if is_ahead(middle)? == here { same = middle } else { other = middle }
    }
    Some(same.round())
}

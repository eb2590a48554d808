//! A search's trials as tables.

use super::trial::Trial;
use super::{Found, sorted};
use crate::advise::prices::Price;
use crate::advise::{Row, Table, phase_cell};
use crate::estimate::Memory;
use crate::print::{tokens, whole_k};
use crate::table::Cell;

/// A setup that falls short by more than this factor is no near miss.
const NEAR: f64 = 1.5;
/// Where nothing meets the targets, this many of the nearest are shown however far off they are.
const FEWEST_MISSES: usize = 5;
const FIGURES: [&str; 4] = ["Decode, tok/s", "First token", "In all", "Memory, GB"];

/// What a search varies.
#[derive(Clone, Copy)]
pub enum Listing {
    Machines,
    Unpriced,
    Models,
}

impl Listing {
    pub fn found(self, trials: &[&Trial]) -> Found {
        Found { matches: self.matches(trials), near_misses: self.near_misses(trials) }
    }

    pub fn matches(self, trials: &[&Trial]) -> Table {
        let (title, further): (_, &[&str]) = match self {
            Self::Machines => ("These meet your targets", &["Price", "Price is for", "Room"]),
            Self::Unpriced => ("These have no known price", &[]),
            Self::Models => ("These meet your targets", &["Longest context"]),
        };
        let rows = trials.iter().filter(|it| it.meets()).map(|it| self.row(it, self.figures(it)));
        Table::new(title, &[&[self.heading()], &FIGURES[..], further].concat(), rows.collect())
    }

    pub fn near_misses(self, trials: &[&Trial]) -> Table {
        let misses: Vec<&Trial> = trials.iter().copied().filter(|trial| !trial.meets()).collect();
        let fewest = if misses.len() == trials.len() { FEWEST_MISSES } else { 0 };
        let mut nearest_first = sorted(misses, &|trial| Some(trial.shortfall()));
        let near = nearest_first.partition_point(|trial| trial.shortfall() <= NEAR);
        nearest_first.truncate(near.max(fewest));
        let rows = nearest_first.iter().map(|trial| self.row(trial, vec![trial.lacking().into()]));
        Table::new("Near misses", &[self.heading(), "What it lacks"], rows.collect())
    }

    fn heading(self) -> &'static str {
        if matches!(self, Self::Models) { "Model" } else { "Machine" }
    }

    fn row(self, trial: &Trial, cells: Vec<Cell>) -> Row {
        let name =
            if matches!(self, Self::Models) { trial.model_name() } else { trial.machine_name() };
        Row::of([vec![name.into()], cells].concat()).choosing(trial.changes.clone())
    }

    fn figures(self, trial: &Trial) -> Vec<Cell> {
        let Trial { setup, estimate, price, .. } = trial;
        let mut cells = vec![
            phase_cell(setup, estimate.writing),
            estimate.first_token.into(),
            trial.total().into(),
            estimate.memory.as_ref().map(Memory::allocated).into(),
        ];
        match self {
            Self::Machines => {
                cells.push(price.as_ref().map(Price::cell).into());
                cells.push(price.as_ref().map(Price::describe).into());
                cells.push(if trial.is_cramped { "Tight" } else { "Fits" }.into());
            }
            Self::Unpriced => {}
            Self::Models => cells.push(trial.context().map(context_cell).into()),
        }
        cells
    }
}

/// Rounded down, so that what is shown does fit.
pub(crate) fn context_cell(context: f64) -> Cell {
    let whole = if context < 1024.0 { context } else { whole_k(context) };
    Cell::number(context, "tokens", tokens(whole))
}

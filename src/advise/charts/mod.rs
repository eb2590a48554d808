//! The curves that the chart draws. Both of its axes are logarithmic.

mod curves;

pub(crate) use curves::by;

use super::compare::outcomes;
use super::{Row, Table, crossing, doing};
use crate::print::{count, duration, rough};
use crate::scenario::Axis;
use crate::setup::{Setup, Work};
use crate::table::Cell;
use crate::units::Seconds;

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: &'static str,
    pub x_label: &'static str,
    pub y_label: &'static str,
    pub is_time: bool,
    pub xs: Vec<f64>,
    pub lines: Vec<Line>,
    /// The place in `xs` of the setup as it stands, if it is on the chart.
    pub current: Option<usize>,
    /// Where two lines cross, and a sentence about it.
    pub crossover: Option<(f64, String)>,
    /// The last value at which a setup still runs, and a few words on what ends there.
    pub ends: Vec<(f64, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub label: String,
    pub hue: Hue,
    /// Which of the dash patterns it is drawn in. The first is solid.
    pub pattern: usize,
    /// One for each of the chart's `xs`, as far as the setup runs.
    pub ys: Vec<f64>,
    /// The likely range around each of those.
    pub band: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    Reading,
    Writing,
    Both,
}

/// By context, by prompt and, for several chats, by batch.
pub fn all(setups: &[Setup]) -> Vec<Chart> {
    let outcomes = outcomes(setups);
    let axes = [Axis::Context, Axis::Prompt, Axis::Batch];
    let wanted = &axes[..if setups[0].work.batch > 1.0 { 3 } else { 2 }];
    let charts = wanted.iter().map(|axis| by(*axis, &outcomes.iter().collect::<Vec<_>>()));
    charts.filter(|chart| !chart.lines.is_empty()).collect()
}

/// The prompt length at which prefill takes as long as decode.
pub fn crossover(setup: &Setup) -> Option<f64> {
    crossing(setup.work.prompt, &|prompt| {
        let estimate = doing(setup, Work { prompt, ..setup.work });
        Some(estimate.total? > estimate.reply? * 2.0)
    })
}

/// The place among rising `xs` that is nearest to `x` on a logarithmic axis.
pub fn nearest(xs: &[f64], x: f64) -> usize {
    xs.windows(2).take_while(|pair| pair[0] * pair[1] < x * x).count()
}

impl Chart {
    /// The place in `xs` that is nearest to `x`.
    pub fn nearest(&self, x: f64) -> usize {
        nearest(&self.xs, x)
    }

    /// Every line's value at one of the `xs`.
    pub fn read_out(&self, place: usize) -> String {
        let said =
            |line: &Line| Some(format!("{} {}", line.label, self.value(line, place)?.text()));
        let mut values: Vec<String> = self.lines.iter().filter_map(said).collect();
        let passed = self.ends.iter().filter(|(x, _)| *x < self.xs[place]);
        values.extend(passed.map(|(_, end)| end.clone()));
        format!("{} {}: {}", count(self.xs[place]), self.x_label, values.join(", "))
    }

    pub fn table(&self) -> Table {
        let row = |place: usize, line: &Line| {
            let (low, high) = line.band.get(place)?;
            let x = Cell::count(self.xs[place], "");
            let figures = [line.ys[place], *low, *high].map(|y| self.cell(y));
            Some(Row::of([vec![x, line.label.as_str().into()], figures.into()].concat()))
        };
        let rows = (0..self.xs.len())
            .flat_map(|place| self.lines.iter().filter_map(move |line| row(place, line)));
        Table::new(
            self.title,
            &[self.x_label, "line", "value", "likely from", "to"],
            rows.collect(),
        )
    }

    /// `None` past the line's end.
    pub fn value(&self, line: &Line, place: usize) -> Option<Cell> {
        line.ys.get(place).map(|y| self.cell(*y))
    }

    fn cell(&self, y: f64) -> Cell {
        if self.is_time {
            Cell::number(y, "s", duration(Seconds(y)))
        } else {
            Cell::number(y, "tok/s", rough(y) + " tok/s")
        }
    }
}

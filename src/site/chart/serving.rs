//! A plan as its load grows, with its targets and its knee marked.

use tokenpace::advise::Table;
use tokenpace::answer::card::OF_BANDS;
use tokenpace::answer::serving::{Dot, LoadChart, Trace};

use super::plot::{self, Axes, Ink, Plot};
use super::{About, Plotted, explorable};
use crate::widgets::{Derived, Part};

/// A target further than this factor from every line would flatten them, and is left out.
const FURTHEST_TARGET: f64 = 100.0;

pub fn under_load(chart: Derived<LoadChart>) -> Part {
    explorable(chart)
}

fn dots(chart: &LoadChart) -> impl Iterator<Item = &Dot> {
    chart.traces.iter().flat_map(|trace| &trace.points)
}

fn band(trace: &Trace) -> Vec<(f64, f64)> {
    let doubt = trace.doubt.unwrap_or(1.0);
    trace.points.iter().map(|dot| (dot.y / doubt, dot.y * doubt)).collect()
}

fn levels(chart: &LoadChart) -> impl Iterator<Item = &(f64, String)> {
    let is_near = |y: f64| dots(chart).any(|dot| (dot.y / y).max(y / dot.y) < FURTHEST_TARGET);
    chart.levels.iter().filter(move |(y, _)| is_near(*y))
}

impl Plotted for LoadChart {
    fn title(&self) -> &'static str {
        self.title
    }

    fn about(&self) -> Option<About> {
        let has_bands = self.traces.iter().any(|trace| trace.doubt.is_some());
        Some((self.subject.clone(), if has_bands { OF_BANDS } else { "Estimates." }))
    }

    fn axes(&self) -> Axes {
        let ends = self.traces.iter().flat_map(band).flat_map(|(low, high)| [low, high]);
        let (left, right) = plot::span_of(dots(self).map(|dot| dot.x));
        Axes {
            // The lines need no room at their ends.
            x: (left * 1.8, right / 1.4),
            y: plot::span_of(ends.chain(levels(self).map(|(y, _)| *y))),
            x_label: self.x_label,
            y_label: self.y_label,
        }
    }

    fn xs(&self) -> Vec<f64> {
        self.traces.iter().take(1).flat_map(|trace| &trace.points).map(|dot| dot.x).collect()
    }

    fn resting(&self) -> Option<usize> {
        (self.own < self.read_outs.len()).then_some(self.own)
    }

    fn read_out(&self, place: usize) -> String {
        self.read_outs[place].clone()
    }

    fn table(&self) -> Table {
        self.table.clone()
    }

    fn remark(&self) -> &str {
        &self.remark
    }

    fn draw(&self, plot: &mut Plot, place: Option<usize>) {
        let (Some(place), xs) = (place, self.xs()) else { return };
        plot.axes(&self.axes());
        for trace in self.traces.iter().filter(|trace| trace.doubt.is_some()) {
            plot.band(&xs, &band(trace), trace.hue.into());
        }
        if let Some(knee) = self.knee {
            plot.limit_beside(xs[knee], "knee", 0, knee < self.own);
        }
        plot.upright(xs[place], if place == self.own { "yours" } else { "" });
        levels(self).for_each(|(y, label)| plot.level(*y, label));
        let ink =
            |trace: &Trace| if trace.pinned.is_some() { Ink::Muted } else { trace.hue.into() };
        for trace in self.traces.iter().rev() {
            let points: Vec<(f64, f64)> = trace.points.iter().map(|dot| (dot.x, dot.y)).collect();
            plot.line(&points, ink(trace), trace.pattern);
        }
        let mut dots = Vec::new();
        for (row, trace) in self.traces.iter().rev().enumerate() {
            let dot = &trace.points[trace.pinned.unwrap_or(place)];
            dots.push(((dot.x, dot.y), dot.shown.clone().unwrap_or_default(), ink(trace)));
            if dot.shown.is_none() {
                plot.legend(&trace.label, ink(trace), trace.pattern, row + 1);
            }
        }
        // A plan runs just under its targets, whose lines are in the way above.
        plot.labelled_dots(dots, 17.0);
    }
}

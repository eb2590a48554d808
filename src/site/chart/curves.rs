//! The calculator's chart: both speeds, by context, prompt or batch.

use leptos::prelude::*;
use tokenpace::advise::Table;
use tokenpace::advise::charts::{Chart, Line};
use tokenpace::advise::compare::LETTERS;
use tokenpace::scenario::{Axis, Changes, Choice, Key};
use tokenpace::table::Cell;

use super::plot::{self, Axes, Plot};
use super::{About, Plotted, explorable};
use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, chip, group, live, live_text, paragraph, several, showing, when,
};

/// More bands than this would hide each other.
const MOST_BANDS: usize = 4;

pub fn chart() -> Part {
    let app = app();
    let chart = Derived::new(move || app.settled().chart());
    let axes = showing(
        move || app.now().axis(),
        move |current| {
            let option = |axis: &Axis| {
                let by = Changes::default()
                    .and_maybe(Key::Axis, (*axis != Axis::Context).then(|| (*axis).into()));
                chip(&format!("by {}", axis.id()), axis == current, move || app.choose(&by))
            };
            group("chips", Axis::ALL.iter().map(option).collect())
        },
    );
    let who = live(move || {
        let names = app.settled().rivals();
        let lettered = names.iter().zip(LETTERS).map(|(name, letter)| format!("{letter}: {name}"));
        paragraph("lead", &lettered.collect::<Vec<_>>().join(" · "))
    });
    let is_empty = move || chart.get().lines.is_empty();
    let drawn = several(vec![
        when(move || !is_empty(), move || explorable(chart)),
        when(is_empty, || {
            paragraph("lead", "There is no curve, as this setup runs at no such value.")
        }),
    ]);
    view! {
        <section id="charts">
            <div class="chart-head"><h2>{live_text(move || chart.get().title.into())}</h2>{axes}</div>
            {who}
            {drawn}
        </section>
    }
    .into_part()
}

impl Plotted for Chart {
    fn title(&self) -> &'static str {
        self.title
    }

    fn about(&self) -> Option<About> {
        None
    }

    fn axes(&self) -> Axes {
        let ends =
            self.lines.iter().flat_map(|line| &line.band).flat_map(|(low, high)| [*low, *high]);
        let x = (self.xs[0], self.xs[self.xs.len() - 1]);
        Axes { x, y: plot::span_of(ends), x_label: self.x_label, y_label: self.y_label }
    }

    fn xs(&self) -> Vec<f64> {
        self.xs.clone()
    }

    fn resting(&self) -> Option<usize> {
        self.current
    }

    fn read_out(&self, place: usize) -> String {
        Self::read_out(self, place)
    }

    fn table(&self) -> Table {
        Self::table(self)
    }

    fn remark(&self) -> &str {
        self.crossover.as_ref().map_or("", |(_, sentence)| sentence)
    }

    fn draw(&self, plot: &mut Plot, place: Option<usize>) {
        if self.lines.is_empty() {
            return;
        }
        plot.axes(&self.axes());
        let last = self.lines.iter().map(|line| self.xs[line.ys.len() - 1]).fold(0.0, f64::max);
        plot.shade_from(last);
        for (row, (x, label)) in self.ends.iter().enumerate() {
            plot.limit(*x, label, row);
        }
        if let Some(place) = place {
            plot.upright(self.xs[place], if Some(place) == self.current { "yours" } else { "" });
        }
        if self.lines.len() <= MOST_BANDS {
            self.lines.iter().for_each(|line| plot.band(&self.xs, &line.band, line.hue.into()));
        }
        for line in &self.lines {
            let points: Vec<(f64, f64)> =
                self.xs.iter().copied().zip(line.ys.iter().copied()).collect();
            plot.line(&points, line.hue.into(), line.pattern);
        }
        // Each line is named where the reader is looking, or else at its end.
        let label = |line: &Line| {
            let at = place.unwrap_or(usize::MAX).min(line.ys.len() - 1);
            let value = self.value(line, at).map(Cell::text).unwrap_or_default();
            ((self.xs[at], line.ys[at]), format!("{} {value}", line.label), line.hue.into())
        };
        plot.labelled_dots(self.lines.iter().map(label).collect(), -14.0);
    }
}

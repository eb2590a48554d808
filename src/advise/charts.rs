//! The curves that the charts draw. Both axes of each are logarithmic.

use super::{compare, crossing, doing};
use crate::advise::{Row, Table};
use crate::estimate::Estimate;
use crate::print::{count, duration, rough};
use crate::setup::{Setup, Work};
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub label: String,
    pub hue: Hue,
    /// Which of the dash patterns it is drawn in. The first is solid.
    pub pattern: usize,
    /// One for each of the chart's `xs`.
    pub ys: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    Reading,
    Writing,
    Both,
}

type Figure = (&'static str, Hue, fn(&Estimate, f64) -> Option<f64>);

pub fn all(setups: &[Setup]) -> Vec<Chart> {
    let several_chats = (setups[0].work.batch > 1.0).then(|| by_batch(setups));
    let charts = [Some(by_length(setups)), Some(by_prompt(setups)), several_chats];
    charts.into_iter().flatten().filter(|chart| !chart.lines.is_empty()).collect()
}

fn by_length(setups: &[Setup]) -> Chart {
    let figures: [Figure; 2] = [
        ("reading", Hue::Reading, |estimate, _| Some(estimate.reading?.speed.0)),
        ("writing", Hue::Writing, |estimate, _| Some(estimate.writing?.speed.0)),
    ];
    let at_length = |work: Work, length: f64| {
        let prompt = work.prompt.min(length);
        Work { prompt, context: length - prompt, ..work }
    };
    let axis = Axis::new(256.0, longest(&setups[0]), setups[0].work.start());
    axis.chart(
        "Speed as the chat grows",
        "tokens in the chat",
        axis.lines(setups, &figures, at_length),
    )
}

fn by_prompt(setups: &[Setup]) -> Chart {
    let reading: Figure =
        ("reading", Hue::Reading, |estimate, _| Some((estimate.total? - estimate.reply?).0));
    let writing: Figure = ("writing", Hue::Writing, |estimate, _| Some(estimate.reply?.0));
    let total: Figure = ("in all", Hue::Both, |estimate, _| Some(estimate.total?.0));
    let (figures, crossover) = if let [setup] = setups {
        let sentence = |prompt| {
            (
                prompt,
                format!("Reading takes longer than writing beyond about {} tokens.", rough(prompt)),
            )
        };
        (vec![reading, writing], crossover(setup).map(sentence))
    } else {
        let sentence =
            |prompt| (prompt, format!("The lead changes at about {} tokens.", rough(prompt)));
        (vec![total], compare::flip(setups).map(|flip| sentence(flip.prompt)))
    };
    let beyond = crossover.as_ref().map_or(0.0, |(prompt, _)| prompt * 1.5);
    let least = crossover.as_ref().map_or(256.0, |(prompt, _)| (prompt / 1.5).min(256.0));
    let axis = Axis::new(least, longest(&setups[0]).max(beyond), setups[0].work.prompt);
    let lines = axis.lines(setups, &figures, |work, prompt| Work { prompt, ..work });
    Chart {
        y_label: "seconds",
        is_time: true,
        crossover,
        ..axis.chart("Time as the prompt grows", "tokens in the prompt", lines)
    }
}

fn by_batch(setups: &[Setup]) -> Chart {
    let figures: [Figure; 2] = [
        ("all chats", Hue::Both, |estimate, chats| Some(estimate.writing?.speed.0 * chats)),
        ("each chat", Hue::Writing, |estimate, _| Some(estimate.writing?.speed.0)),
    ];
    let axis = Axis::new(1.0, 128.0, setups[0].work.batch);
    let lines = axis.lines(setups, &figures, |work, batch| Work { batch, ..work });
    axis.chart("Writing as the batch grows", "chats at once", lines)
}

/// The prompt length at which reading takes as long as writing.
pub fn crossover(setup: &Setup) -> Option<f64> {
    crossing(setup.work.prompt, &|prompt| {
        let estimate = doing(setup, Work { prompt, ..setup.work });
        Some(estimate.total? > estimate.reply? * 2.0)
    })
}

fn longest(setup: &Setup) -> f64 {
    let limit = setup.own_limit();
    limit.unwrap_or(f64::INFINITY).clamp(4096.0, 131_072.0)
}

/// Whole numbers, two to a doubling, with the current value among them.
struct Axis {
    xs: Vec<f64>,
    current: Option<usize>,
}

impl Axis {
    fn new(least: f64, most: f64, current: f64) -> Self {
        let (least, most) =
            if current >= 1.0 { (least.min(current), most.max(current)) } else { (least, most) };
        let steps = (least.log2().floor() * 2.0) as i32..=(most.log2().ceil() * 2.0) as i32;
        let mut xs: Vec<f64> = steps
            .map(|step| 2_f64.powi(step / 2) * if step % 2 == 0 { 1.0 } else { 1.5 })
            .map(f64::floor)
            .collect();
        xs.dedup();
        xs.retain(|x| *x != current);
        let place = (current >= 1.0).then(|| xs.partition_point(|x| *x < current));
        if let Some(place) = place {
            xs.insert(place, current);
        }
        Self { xs, current: place }
    }

    fn lines(
        &self,
        setups: &[Setup],
        figures: &[Figure],
        work_at: fn(Work, f64) -> Work,
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        for (pattern, setup) in setups.iter().enumerate() {
            let estimates: Vec<Estimate> =
                self.xs.iter().map(|x| doing(setup, work_at(setup.work, *x))).collect();
            for &(name, hue, figure) in figures {
                let ys = estimates
                    .iter()
                    .zip(&self.xs)
                    .map(|(estimate, x)| figure(estimate, *x).filter(|y| *y > 0.0));
                let label = if setups.len() > 1 {
                    format!("{} {name}", compare::LETTERS[pattern])
                } else {
                    name.into()
                };
                lines.extend(ys.collect::<Option<_>>().map(|ys| Line { label, hue, pattern, ys }));
            }
        }
        lines
    }

    fn chart(&self, title: &'static str, x_label: &'static str, lines: Vec<Line>) -> Chart {
        let (xs, current) = (self.xs.clone(), self.current);
        Chart {
            title,
            x_label,
            y_label: "tok/s",
            is_time: false,
            xs,
            lines,
            current,
            crossover: None,
        }
    }
}

impl Chart {
    /// The place in `xs` that is nearest to `x`.
    pub fn nearest(&self, x: f64) -> usize {
        self.xs.windows(2).take_while(|pair| pair[0] * pair[1] < x * x).count()
    }

    /// Every line's value at one of the `xs`.
    pub fn read_out(&self, place: usize) -> String {
        let values: Vec<String> = self
            .lines
            .iter()
            .map(|line| format!("{} {}", line.label, self.value(line, place)))
            .collect();
        format!("{} {}: {}", count(self.xs[place]), self.x_label, values.join(", "))
    }

    pub fn table(&self) -> Table {
        let rows = self.xs.iter().enumerate().flat_map(|(place, x)| {
            self.lines.iter().map(move |line| {
                Row::new(vec![count(*x), line.label.clone(), self.value(line, place)])
            })
        });
        Table::new(self.title, &[self.x_label, "line", "value"], rows.collect())
    }

    fn value(&self, line: &Line, place: usize) -> String {
        if self.is_time {
            duration(Seconds(line.ys[place]))
        } else {
            rough(line.ys[place]) + " tok/s"
        }
    }
}

//! Working the curves out, each as far as its setup runs.

use super::{Chart, Hue, Line, crossover};
use crate::advise::compare::{self, LETTERS};
use crate::advise::{Obstacle, Outcome, obstacle};
use crate::estimate::{Phase, largest};
use crate::print::{rough, tokens};
use crate::scenario::Axis;
use crate::setup::{Setup, Work};
use crate::units::Seconds;

const LONGEST_CHAT: f64 = 1_048_576.0;
/// Where nothing ends a chat, the chart does so here.
const USUAL_CHAT: f64 = 131_072.0;
const LARGEST_BATCH: f64 = 256.0;

/// A value, and the two ends of its likely range.
type Point = [f64; 3];
type Figure = (&'static str, Hue, fn(&Outcome) -> Option<Point>);

const PREFILL: Figure = ("prefill", Hue::Reading, |it| it.estimate.reading.map(speed));
const DECODE: Figure = ("decode", Hue::Writing, |it| it.estimate.writing.map(speed));
const ALL_CHATS: Figure = ("decode, all chats", Hue::Both, |it| {
    let (each, all) = (it.estimate.writing?, it.estimate.together(&it.setup)?);
    Some(speed(each).map(|speed| speed * (all / each.speed)))
});
const PREFILL_TIME: Figure = ("prefill", Hue::Reading, |it| {
    Some(time(it.estimate.total? - it.estimate.reply?, it.estimate.reading?))
});
const DECODE_TIME: Figure =
    ("decode", Hue::Writing, |it| Some(time(it.estimate.reply?, it.estimate.writing?)));
const WHOLE_TIME: Figure = ("in all", Hue::Both, |it| {
    let (soonest, latest) = it.estimate.total_range()?;
    Some([it.estimate.total?.0, soonest.0, latest.0])
});

fn speed(phase: Phase) -> Point {
    [phase.speed.0, phase.low.0, phase.high.0]
}

fn time(Seconds(time): Seconds, phase: Phase) -> Point {
    [phase.speed, phase.high, phase.low].map(|speed| time * (phase.speed / speed))
}

/// The chart of the setups as they were asked for.
pub fn by(axis: Axis, outcomes: &[&Outcome]) -> Chart {
    let setups: Vec<Setup> = outcomes.iter().map(|outcome| outcome.setup.clone()).collect();
    let (work, is_alone) = (setups[0].work, setups.len() == 1);
    let (title, x_label, current, figures): (_, _, _, &[Figure]) = match axis {
        Axis::Context => {
            ("Speed as the context grows", "tokens in the chat", work.start(), &[PREFILL, DECODE])
        }
        Axis::Prompt => (
            "Time as the prompt grows",
            "tokens in the prompt",
            work.prompt,
            if is_alone { &[PREFILL_TIME, DECODE_TIME] } else { &[WHOLE_TIME] },
        ),
        Axis::Batch => (
            "Speed as the batch grows",
            "chats at once",
            work.batch,
            if is_alone { &[ALL_CHATS, DECODE, PREFILL] } else { &[ALL_CHATS, DECODE] },
        ),
    };
    let sweeps: Vec<Sweep> = outcomes.iter().map(|outcome| Sweep::new(axis, outcome)).collect();
    let xs = steps(axis, current, &sweeps);
    let letter =
        |place: usize| if is_alone { String::new() } else { format!("{}: ", LETTERS[place]) };
    let (mut lines, mut ends) = (Vec::new(), Vec::new());
    for (place, sweep) in sweeps.iter().enumerate() {
        let along: Vec<Outcome> = xs.iter().map_while(|x| sweep.at(*x)).collect();
        lines.extend(
            figures.iter().filter_map(|figure| line(figure, &along, place, &letter(place))),
        );
        ends.extend(
            sweep.end.map(|(x, what)| (x, format!("{}{what} ends at {}", letter(place), short(x)))),
        );
    }
    let is_time = axis == Axis::Prompt;
    let is_drawn =
        |(x, _): &(f64, String)| *x >= xs[0] && lines.iter().all(|it| *x < xs[it.ys.len() - 1]);
    Chart {
        title,
        x_label,
        y_label: if is_time { "seconds" } else { "tok/s" },
        is_time,
        current: xs.iter().position(|x| *x == current),
        crossover: if is_time { crossing(&setups).filter(is_drawn) } else { None },
        xs,
        lines,
        ends,
    }
}

/// One setup, as one of its lengths or its batch varies.
struct Sweep<'a> {
    axis: Axis,
    setup: &'a Setup,
    /// The last value that runs, and what ends there.
    end: Option<(f64, &'static str)>,
    /// A setup that spills as it stands is followed on into system RAM.
    may_spill: bool,
}

impl<'a> Sweep<'a> {
    fn new(axis: Axis, outcome: &'a Outcome) -> Self {
        let may_spill = outcome.clone().actual().setup.software.is_spilled;
        let mut sweep = Self { axis, setup: &outcome.setup, end: None, may_spill };
        let most = if axis == Axis::Batch { LARGEST_BATCH } else { LONGEST_CHAT };
        let last = largest(most, |x| sweep.obstacle(x).is_none());
        let what = |obstacle| match obstacle {
            Obstacle::Memory { .. } => "memory",
            Obstacle::Context { .. } => "model’s context",
            Obstacle::Runtime(_) => "runtime’s limit",
            Obstacle::Overload { .. } => "capacity",
        };
        if 0.0 < last && last < most {
            sweep.end = sweep.obstacle(last + 1.0).map(|obstacle| (last, what(obstacle)));
        }
        sweep
    }

    fn setup_at(&self, x: f64) -> Setup {
        let work = self.setup.work.request_at(1.0);
        let work = match self.axis {
            Axis::Context => {
                Work { prompt: work.prompt.min(x), context: (x - work.prompt).max(0.0), ..work }
            }
            Axis::Prompt => Work { prompt: x, ..work },
            Axis::Batch => Work { batch: x, ..work },
        };
        Setup { work, ..self.setup.clone() }
    }

    fn obstacle(&self, x: f64) -> Option<Obstacle> {
        let setup = self.setup_at(x);
        if self.may_spill { Outcome::of(setup).actual().obstacle } else { obstacle(&setup) }
    }

    /// `None` where it does not run.
    fn at(&self, x: f64) -> Option<Outcome> {
        let asked = Outcome::of(self.setup_at(x));
        let outcome = if self.may_spill { asked.actual() } else { asked };
        outcome.obstacle.is_none().then_some(outcome)
    }
}

/// Whole numbers, two to a doubling, with the current value and each setup's last among them.
fn steps(axis: Axis, current: f64, sweeps: &[Sweep]) -> Vec<f64> {
    let (least, usual) =
        if axis == Axis::Batch { (1.0, LARGEST_BATCH) } else { (256.0, USUAL_CHAT) };
    // Some of the chart lies past an end, so that it is seen to be one.
    let reach = |sweep: &Sweep| sweep.end.map_or(usual, |(x, _)| x * 1.3);
    let most = sweeps.iter().map(reach).fold(current.max(least * 16.0), f64::max);
    let least = if current >= 1.0 { current.min(least) } else { least };
    let doublings = least.log2().floor() as i32..=most.log2().ceil() as i32;
    let mut xs: Vec<f64> =
        doublings.flat_map(|power| [1.0, 1.5].map(|it| (it * 2_f64.powi(power)).floor())).collect();
    xs.pop();
    let ends = sweeps.iter().filter_map(|sweep| Some(sweep.end?.0));
    for own in ends.chain([current]).filter(|x| *x >= least) {
        xs.insert(xs.partition_point(|x| *x < own), own);
    }
    xs.dedup();
    xs
}

fn line(
    &(name, hue, figure): &Figure,
    along: &[Outcome],
    pattern: usize,
    letter: &str,
) -> Option<Line> {
    let points = along.iter().map(|outcome| figure(outcome).filter(|point| point[0] > 0.0));
    let points: Vec<Point> = points.collect::<Option<_>>()?;
    let (ys, band) = points.iter().map(|&[y, low, high]| (y, (low, high))).unzip();
    (!points.is_empty()).then(|| Line { label: format!("{letter}{name}"), hue, pattern, ys, band })
}

fn crossing(setups: &[Setup]) -> Option<(f64, String)> {
    let (prompt, lead) = match setups {
        [only] => (crossover(only)?, "Prefill takes longer than decode beyond"),
        _ => (compare::flip(setups)?.prompt, "The lead changes at"),
    };
    Some((prompt, format!("{lead} about {} tokens.", rough(prompt))))
}

/// "40K" for a length that is only about that.
fn short(x: f64) -> String {
    tokens(if x >= 10_240.0 { (x / 1024.0).round() * 1024.0 } else { x })
}

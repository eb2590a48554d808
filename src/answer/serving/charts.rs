//! The two charts of a plan. Both of their axes are logarithmic.

use super::words;
use crate::advise::charts::Hue;
use crate::advise::serve::{Brief, Curve, Demand, Plan, Point};
use crate::advise::{Row, Table};
use crate::print::{count, duration, rough, round_to};
use crate::scenario::Statistic;
use crate::table::Cell;
use crate::units::{Seconds, Speed};

/// More lines than this would hide each other.
const MOST_TRACES: usize = 3;
const KNEE: &str = "Past the knee, each 1% of load adds more than 1% to a request’s time.";

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadChart {
    pub title: &'static str,
    pub subject: String,
    pub x_label: &'static str,
    pub y_label: &'static str,
    /// The first is the one that is pointed along.
    pub traces: Vec<Trace>,
    /// The targets, and their names.
    pub levels: Vec<(f64, String)>,
    /// The places among the first trace's points of the plan's own load, and of the knee.
    pub own: usize,
    pub knee: Option<usize>,
    /// One for each of those points.
    pub read_outs: Vec<String>,
    pub remark: String,
    pub table: Table,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    pub label: String,
    pub hue: Hue,
    /// Which of the dash patterns it is drawn in. The first is solid.
    pub pattern: usize,
    /// From left to right.
    pub points: Vec<Dot>,
    /// The factor within which four real runs in five would lie, where a band is to show it.
    pub doubt: Option<f64>,
    /// For a rival, the place of its own plan. Any other trace follows the pointer.
    pub pinned: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dot {
    pub x: f64,
    pub y: f64,
    /// What is written beside it. With none, a legend names the trace.
    pub shown: Option<String>,
}

pub fn latency(plan: &Plan, brief: &Brief) -> Option<LoadChart> {
    let (curve, targets) = (Curve::of(plan), brief.targets);
    let figures = |point: &Point| targets.figures(&point.measures);
    let phases =
        [("First token", Hue::Reading, targets.ttft), ("Time a token", Hue::Writing, targets.tpot)];
    let (mut traces, mut levels) = (Vec::new(), Vec::new());
    for (phase, (label, hue, target)) in phases.into_iter().enumerate() {
        let dot = |point: &Point| {
            let time = figures(point)[phase];
            Dot {
                x: point.demand.amount(),
                y: time.0,
                shown: Some(format!("{label} {}", duration(time))),
            }
        };
        let points: Vec<Dot> = curve.points.iter().map(dot).collect();
        if is_drawable(&points) {
            let doubt = Some(targets.misses()[phase].likely);
            traces.push(Trace {
                label: label.into(),
                hue,
                pattern: 0,
                points,
                doubt,
                pinned: None,
            });
            levels.push((target.0, format!("target, {}", typed(target))));
        }
    }
    let read_out = |point: &Point| {
        let [ttft, tpot] = figures(point).map(duration);
        format!("{}: first token {ttft}, time a token {tpot}", words::roughly(point.demand))
    };
    let row = |point: &Point| {
        let [ttft, tpot] = figures(point);
        Row::of(vec![load(point), ttft.into(), tpot.into(), point.measures.throughput.into()])
    };
    let (title, x_label) = ("Latency against load", unit(brief.demand));
    let columns = [x_label, "First token", "Time a token", "Throughput, tok/s"];
    let knee = curve.knee().map(|knee| words::roughly(curve.points[knee].demand));
    (!traces.is_empty()).then(|| LoadChart {
        title,
        subject: format!("{}. On {}.", words::subject(brief), words::name(&plan.setup)),
        x_label,
        y_label: match targets.statistic {
            Statistic::Percentile => "seconds, 99th percentile",
            Statistic::Mean => "seconds, mean",
        },
        traces,
        levels,
        own: curve.own,
        knee: curve.knee(),
        read_outs: curve.points.iter().map(read_out).collect(),
        remark: knee.map(|load| format!("{KNEE} It is at {load}.")).unwrap_or_default(),
        table: Table::new(title, &columns, curve.points.iter().map(row).collect()),
    })
}

/// A trace for each of the first plans whose replicas differ.
pub fn throughput<'a>(plans: impl Iterator<Item = &'a Plan>, brief: &Brief) -> Option<LoadChart> {
    let mut shown: Vec<(&Plan, String)> = Vec::new();
    for plan in plans {
        let name = words::replica(&plan.setup);
        if shown.len() < MOST_TRACES && shown.iter().all(|(_, other)| *other != name) {
            shown.push((plan, name));
        }
    }
    let speeds = |plan: &Plan, point: &Point| {
        let [_, tpot] = brief.targets.figures(&point.measures);
        [point.measures.throughput / plan.gpus(), 1.0 / tpot]
    };
    let curves: Vec<Curve> = shown.iter().map(|(plan, _)| Curve::of(plan)).collect();
    let (mut traces, mut rows) = (Vec::new(), Vec::new());
    for (pattern, ((plan, name), curve)) in shown.iter().zip(&curves).enumerate() {
        let mut points = Vec::new();
        for point in &curve.points {
            let [all, each] = speeds(plan, point);
            points.push(Dot { x: all.0, y: each.0, shown: None });
            rows.push(Row::of(vec![name.as_str().into(), load(point), all.into(), each.into()]));
        }
        let (hue, pinned) =
            if pattern == 0 { (Hue::Writing, None) } else { (Hue::Both, Some(curve.own)) };
        traces.push(Trace { label: name.clone(), hue, pattern, points, doubt: None, pinned });
    }
    let ((plan, _), curve) = shown.first().zip(curves.first())?;
    let read_out = |point: &Point| {
        let [all, each] = speeds(plan, point).map(|Speed(speed)| rough(speed));
        format!("{}: {each} tok/s for each user, {all} for each GPU", words::roughly(point.demand))
    };
    let (title, Speed(target)) =
        ("Speed for each user against throughput for each GPU", 1.0 / brief.targets.tpot);
    let columns = ["Replica", unit(brief.demand), "Each GPU, tok/s", "Each user, tok/s"];
    traces.iter().all(|trace| is_drawable(&trace.points)).then(|| LoadChart {
        title,
        subject: words::subject(brief),
        x_label: "tok/s for each GPU",
        y_label: match brief.targets.statistic {
            Statistic::Percentile => "tok/s for each user, slowest 1%",
            Statistic::Mean => "tok/s for each user, mean",
        },
        traces,
        levels: vec![(target, format!("target, {} tok/s", count(round_to(target, 3))))],
        own: curve.own,
        knee: curve.knee(),
        read_outs: curve.points.iter().map(read_out).collect(),
        remark: "A fuller GPU gives each user less. A dot is where a plan runs.".into(),
        table: Table::new(title, &columns, rows),
    })
}

/// A logarithmic axis has no place for nothing.
fn is_drawable(points: &[Dot]) -> bool {
    points.len() > 1 && points.iter().all(|dot| dot.x.is_normal() && dot.y.is_normal())
}

fn unit(demand: Demand) -> &'static str {
    if matches!(demand, Demand::Rate(_)) { "requests a second" } else { "users" }
}

fn load(point: &Point) -> Cell {
    let amount = point.demand.amount();
    Cell::number(amount, "", count(round_to(amount, 3)))
}

/// A target with the digits that it was given in.
fn typed(Seconds(time): Seconds) -> String {
    if time < 1.0 { count(time * 1e3) + " ms" } else { count(time) + " s" }
}

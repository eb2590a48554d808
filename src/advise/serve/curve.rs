//! One plan under every load, from nearly idle to full.

use super::{Demand, Measures, Plan};
use crate::estimate::largest;
use crate::ranking::ranked;

/// Of the most that it can take. They crowd towards the end, where the waits climb.
#[rustfmt::skip]
const SHARES: [f64; 23] = [
    0.04, 0.055, 0.075, 0.1, 0.14, 0.19, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7,
    0.75, 0.8, 0.85, 0.9, 0.94, 0.97, 1.0,
];
/// A curve of users ends at this many times the plan's own, unless memory ends it sooner.
const MOST_TIMES: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub demand: Demand,
    pub measures: Measures,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// By rising load.
    pub points: Vec<Point>,
    /// The place of the plan's own load.
    pub own: usize,
}

impl Curve {
    pub fn of(plan: &Plan) -> Self {
        let (demand, replicas) = (plan.demand(), plan.setup.replicas());
        let mut loads: Vec<f64> = match demand {
            Demand::Rate(rate) => {
                SHARES.map(|share| share * plan.measures.max_rate.unwrap_or(rate)).into()
            }
            Demand::Users(_) => {
                let has_room = |each: f64| plan.under(demand.at(each * replicas)).is_some();
                let most = largest(plan.setup.users() * MOST_TIMES, has_room);
                SHARES.map(|share| (share * most).ceil() * replicas).into()
            }
        };
        loads.push(demand.amount());
        let mut loads = ranked(loads.into_iter().map(|load| (load, demand.at(load))).collect());
        loads.dedup();
        let point = |demand| Some(Point { demand, measures: plan.under(demand)? });
        let points: Vec<Point> = loads.into_iter().filter_map(point).collect();
        let own = points.iter().position(|point| point.demand == demand).unwrap_or_default();
        Self { points, own }
    }

    /// Where a further share of load starts to add a greater share to a request's time. That is the
    /// peak of Kleinrock's power: the requests served a second, over the time that each takes.
    /// `None` where the curve ends before it.
    pub fn knee(&self) -> Option<usize> {
        let power = |place: &usize| {
            let Measures { served, total, .. } = self.points[*place].measures;
            served / total.0
        };
        let peak = (0..self.points.len()).max_by(|a, b| power(a).total_cmp(&power(b)))?;
        (peak + 1 < self.points.len()).then_some(peak)
    }
}

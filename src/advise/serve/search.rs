//! The fewest GPUs of one kind that meet the targets.
//!
//! More replicas never raise a wait. So each layout is first tried with as many as could still beat
//! the best so far, which rules most of them out with one estimate, and the rest are bisected.

use super::options::{Layout, published};
use super::{Brief, Demand, Gpu, Headroom, Limit, Measures, Plan};
use crate::advise::Obstacle;
use crate::advise::fixes::choosing_quant;
use crate::advise::obstacle::at_any_rate;
use crate::catalog::Quant;
use crate::estimate::largest;
use crate::ranking::ranked;
use crate::scenario::{Changes, MOST_GPUS};
use crate::setup::{Model, Setup};

/// A runner-up on the same GPU takes at most this many times the fewest.
const RUNNER_UP: f64 = 2.0;

pub struct Search<'a> {
    brief: &'a Brief,
    model: Option<Model>,
    keeps_runners_up: bool,
}

/// The nearest that a GPU comes to the targets, with any number of replicas.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    pub gpu: Gpu,
    pub shortfall: Shortfall,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    /// It runs, and passes this limit by this factor, headroom included.
    Slow(Box<Plan>, Limit, f64),
    Stopped(Box<Setup>, Obstacle),
    /// The keys that were given contradict every layout, or a speed is unknown.
    Untimed,
}

impl<'a> Search<'a> {
    pub fn new(brief: &'a Brief, keeps_runners_up: bool) -> Self {
        Self { brief, model: published(brief), keeps_runners_up }
    }

    /// The best plan first. Among equally many GPUs that is the most faithful, and then the one
    /// with the most to spare.
    pub fn on(&self, gpu: Gpu) -> Result<Vec<Plan>, Box<Miss>> {
        let mut nearest = Box::new(Miss { gpu, shortfall: Shortfall::Untimed });
        let Some(model) = &self.model else { return Err(nearest) };
        let (mut plans, mut most_gpus) = (Vec::new(), MOST_GPUS);
        let layouts = gpu.layouts(model);
        for quant in gpu.quants(model.quant, self.brief.precision) {
            for &layout in &layouts {
                if layout.gpus > most_gpus {
                    break;
                }
                match self.fewest(gpu, quant, layout, (most_gpus / layout.gpus).floor()) {
                    Ok(plan) => {
                        let slack = if self.keeps_runners_up { RUNNER_UP } else { 1.0 };
                        most_gpus = most_gpus.min(plan.gpus() * slack);
                        plans.push((quant.typical_bits, plan));
                    }
                    Err(shortfall) if shortfall.distance() <= nearest.distance() => {
                        nearest.shortfall = shortfall;
                    }
                    Err(_) => {}
                }
            }
        }
        plans.retain(|(_, plan)| plan.gpus() <= most_gpus);
        if plans.is_empty() {
            return Err(nearest);
        }
        let strain = |plan: &Plan| self.brief.targets.strain(&plan.measures, Headroom::NONE).1;
        let by_strain = ranked(plans.into_iter().map(|it| (strain(&it.1), it)).collect());
        let by_bits = ranked(by_strain.into_iter().map(|(bits, plan)| (-bits, plan)).collect());
        let mut plans = ranked(by_bits.into_iter().map(|plan| (plan.gpus(), plan)).collect());
        if !self.keeps_runners_up {
            plans.truncate(1);
        }
        Ok(plans)
    }

    fn fewest(
        &self,
        gpu: Gpu,
        quant: &'static Quant,
        layout: Layout,
        most: f64,
    ) -> Result<Plan, Shortfall> {
        let most = match self.brief.demand {
            Demand::Rate(_) => most,
            Demand::Users(users) => most.min(users),
        };
        let chosen = choosing_quant(quant).then(&self.brief.changes(gpu));
        let with = |replicas| self.trial(gpu, chosen.clone().then(&layout.changes(gpu, replicas)));
        let roomiest = with(most)?;
        let fewest =
            1.0 + largest(most - 1.0, |replicas| replicas == 0.0 || with(replicas).is_err());
        if fewest == most { Ok(roomiest) } else { with(fewest) }
    }

    fn trial(&self, gpu: Gpu, changes: Changes) -> Result<Plan, Shortfall> {
        let Brief { settings, targets, headroom, .. } = self.brief;
        let setup = Setup::new(&settings.changed(&changes)).map_err(|_| Shortfall::Untimed)?;
        if let Some(obstacle) = at_any_rate(&setup) {
            return Err(Shortfall::Stopped(Box::new(setup), obstacle));
        }
        let measures = Measures::of(&setup).ok_or(Shortfall::Untimed)?;
        let plan = Plan { changes, setup, gpu, measures };
        match targets.strain(&measures, *headroom) {
            (_, ..=1.0) => Ok(plan),
            (limit, factor) => Err(Shortfall::Slow(Box::new(plan), limit, factor)),
        }
    }
}

impl Miss {
    pub(super) fn distance(&self) -> f64 {
        self.shortfall.distance()
    }
}

impl Shortfall {
    /// Whatever runs is nearer than what does not, and the model's own limit says the most of those.
    fn distance(&self) -> f64 {
        match self {
            Self::Slow(.., factor) => *factor,
            Self::Stopped(_, Obstacle::Context { .. }) => 1e30,
            Self::Stopped(_, Obstacle::Memory { .. }) => 2e30,
            Self::Stopped(..) => 3e30,
            Self::Untimed => f64::INFINITY,
        }
    }
}

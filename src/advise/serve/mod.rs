//! Plans for serving a model: the GPUs, quant, layout and replicas that meet targets under a load.

mod brief;
mod curve;
mod options;
mod plan;
mod search;
mod targets;

pub use brief::Demand;
pub(crate) use brief::{Brief, usual};
pub(crate) use curve::{Curve, Point};
pub(crate) use options::{Gpu, is_for_servers};
pub(crate) use plan::{Measures, Plan};
pub(crate) use search::{Miss, Shortfall};
pub(crate) use targets::{Headroom, Limit, Targets};

use crate::catalog::{Class, Device};
use crate::ranking::ranked;
use crate::scenario::{Key, Settings, Value};
use search::Search;

/// Among this many kinds of GPU or fewer, each one's other layouts and quants are listed too.
const FEW_GPUS: usize = 3;
/// The search with more headroom is held to the GPUs of this many plans.
const LEADING: usize = 8;
/// The GPU that operators count in, unless they have named another.
const YARDSTICK: &str = "h100-sxm";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plans {
    pub brief: Brief,
    /// The cheapest first, and then those with no price, the fewest GPUs first.
    pub ranked: Vec<Plan>,
    /// For each GPU that has no plan, how near it comes. The nearest first.
    pub misses: Vec<Miss>,
}

impl Plans {
    pub fn of(settings: &Settings) -> Self {
        let brief = Brief::new(settings);
        let gpus = Gpu::all(&brief);
        let search = Search::new(&brief, gpus.len() <= FEW_GPUS);
        let (mut plans, mut misses) = (Vec::new(), Vec::new());
        for gpu in gpus {
            match search.on(gpu) {
                Ok(found) => plans.extend(found),
                Err(miss) => misses.push((miss.distance(), *miss)),
            }
        }
        Self { brief, ranked: cheapest_first(plans), misses: ranked(misses) }
    }

    pub fn choice(&self) -> Option<&Plan> {
        self.ranked.first()
    }

    /// Of the plans with a price, the one on the fewest GPUs.
    pub(crate) fn smallest(&self) -> Option<&Plan> {
        let priced = self.ranked.iter().filter(|plan| plan.usd_an_hour().is_some());
        priced.min_by(|a, b| a.gpus().total_cmp(&b.gpus()))
    }

    /// The best plan on the calculator's own GPU, where that is made for servers, or on the usual one.
    pub fn familiar(&self) -> Option<&Plan> {
        let on = |id: &str| self.ranked.iter().find(|plan| plan.gpu.device.id == id);
        let is_own = |device: &&&Device| device.class != Class::Desktop;
        let own = match self.brief.settings.get(Key::Device) {
            Some(Value::Devices(devices)) => devices.iter().find(is_own),
            _ => None,
        };
        own.and_then(|device| on(&device.id)).or_else(|| on(YARDSTICK))
    }

    /// On the leading GPUs, the cheapest plan that has room for four in five of our errors. `None`
    /// where the choice has that room already.
    pub(crate) fn safer(&self) -> Option<Plan> {
        let (choice, targets) = (self.choice()?, self.brief.targets);
        let brief = Brief { headroom: Headroom::wide(targets), ..self.brief.clone() };
        if targets.are_met(&choice.measures, brief.headroom) {
            return None;
        }
        let search = Search::new(&brief, false);
        let leading = self.ranked.iter().take(LEADING).filter_map(|plan| search.on(plan.gpu).ok());
        cheapest_first(leading.flatten().collect()).into_iter().next()
    }
}

fn cheapest_first(plans: Vec<Plan>) -> Vec<Plan> {
    let fewest_first = ranked(plans.into_iter().map(|plan| (plan.gpus(), plan)).collect());
    let priced = |plan: Plan| (plan.usd_an_hour().unwrap_or(f64::INFINITY), plan);
    ranked(fewest_first.into_iter().map(priced).collect())
}

//! One way to serve the load, with its figures and its cost.

use super::{Brief, Demand, Gpu, Headroom, Limit};
use crate::advise::cost::api_usd_per_request;
use crate::advise::obstacle::at_any_rate;
use crate::estimate::{Constants, Estimate, Service, largest};
use crate::scenario::{Changes, Settings};
use crate::setup::Setup;
use crate::units::{Seconds, Speed};

/// As many as a link can ask for.
const MOST_USERS: f64 = 1e6;
/// The most load within the targets is found to this many parts of the capacity.
const PARTS: f64 = 1000.0;

/// What a benchmark of a setup would print.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    pub ttft: Seconds,
    pub ttft_p99: Seconds,
    /// Zero where nothing is written.
    pub tpot: Seconds,
    pub tpot_p99: Seconds,
    /// One request, with its waits.
    pub total: Seconds,
    pub throughput: Speed,
    /// The requests that are served in a second.
    pub served: f64,
    /// Under a rate, the most that the setup can keep up, and the share of that which is asked.
    pub max_rate: Option<f64>,
    pub utilisation: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// What leads to it from the settings that were searched.
    pub changes: Changes,
    pub setup: Setup,
    pub gpu: Gpu,
    pub measures: Measures,
}

impl Measures {
    /// `None` where a speed is unknown.
    pub fn of(setup: &Setup) -> Option<Self> {
        let (work, estimate) = (&setup.work, Estimate::bare(setup, Constants::bundled()));
        let (service, max_rate) = (Service::of(setup, &estimate), estimate.load.max_rate);
        let (ttft, total) = (estimate.first_token?, estimate.total?);
        let writes = work.to_write() > 0.0;
        let tpot = if writes { 1.0 / estimate.writing?.speed } else { Seconds(0.0) };
        Some(Self {
            ttft,
            ttft_p99: service.ttft_p99.unwrap_or(ttft),
            tpot,
            tpot_p99: if writes { service.tpot_p99.unwrap_or(tpot) } else { tpot },
            total,
            throughput: service.throughput.unwrap_or_default(),
            served: match work.rate {
                Some(rate) => rate.min(max_rate.unwrap_or(rate)),
                None => work.batch / total.0,
            },
            max_rate,
            utilisation: work.rate.zip(max_rate).map_or(0.0, |(rate, most)| rate / most),
        })
    }
}

impl Plan {
    pub fn gpus(&self) -> f64 {
        self.setup.machine.as_ref().map_or(1.0, |machine| machine.count() * machine.layout.replicas)
    }

    pub fn demand(&self) -> Demand {
        Demand::of_work(&self.setup.work)
    }

    pub(crate) fn usd_an_hour(&self) -> Option<f64> {
        Some(self.gpu.usd? * self.gpus())
    }

    /// What this much an hour comes to for a million tokens, counted as an API counts them: the
    /// whole chat, and the reply.
    pub(crate) fn a_million(&self, usd_an_hour: f64) -> Option<f64> {
        let usd = usd_an_hour * 1e6 / (self.measures.served * 3600.0 * self.setup.work.end());
        usd.is_finite().then_some(usd)
    }

    pub(crate) fn usd_a_million(&self) -> Option<f64> {
        self.a_million(self.usd_an_hour()?)
    }

    /// What the requests that it serves in an hour would cost from the API.
    pub(crate) fn api_usd_an_hour(&self, settings: &Settings) -> Option<f64> {
        let usd = api_usd_per_request(settings, &self.setup.work)? * self.measures.served * 3600.0;
        usd.is_finite().then_some(usd)
    }

    /// The share that it uses of the rate that it can keep up, or of the users that it can serve
    /// within the targets.
    pub fn utilisation(&self, brief: &Brief) -> f64 {
        match self.demand() {
            Demand::Rate(_) => self.measures.utilisation,
            Demand::Users(users) => users / self.most_load(brief).0.amount(),
        }
    }

    /// The most load that it takes within the targets, with no headroom, and what stops it there.
    pub fn most_load(&self, brief: &Brief) -> (Demand, Limit) {
        let demand = self.demand();
        let (step, steps) = match (demand, self.measures.max_rate) {
            (Demand::Rate(_), Some(most)) => (most / PARTS, PARTS),
            (Demand::Rate(_), None) => return (demand, Limit::Capacity),
            (Demand::Users(_), _) => {
                (self.setup.replicas(), (MOST_USERS / self.setup.replicas()).floor())
            }
        };
        let passed = |steps: f64| match self.under(demand.at(steps * step)) {
            Some(measures) => {
                let (limit, share) = brief.targets.strain(&measures, Headroom::NONE);
                (share > 1.0).then_some(limit)
            }
            None => Some(Limit::Capacity),
        };
        let most = largest(steps, |steps| passed(steps).is_none());
        let limit = passed(most + 1.0).unwrap_or(Limit::Capacity);
        (demand.at((most * step).max(demand.amount())), limit)
    }

    /// Its figures under another load. `None` where it has no room for that many users.
    pub(super) fn under(&self, demand: Demand) -> Option<Measures> {
        let setup = demand.on(&self.setup);
        if at_any_rate(&setup).is_some() {
            return None;
        }
        Measures::of(&setup)
    }
}

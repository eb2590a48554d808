//! The plans as the JSON that the command line prints.
//!
//! These names are a public interface: add to them, and never change one.

use serde::Serialize;

use super::{Commands, Planning, costs, opened, words};
use crate::advise::serve::{Brief, Curve, Demand, Headroom, Measures, Plan, Shortfall};
use crate::scenario::Choice;

#[derive(Serialize)]
pub struct Serving {
    rate: Option<f64>,
    users: Option<f64>,
    targets: Targets,
    headroom: Factors,
    /// What no plan gets past, where there is none.
    binding: Option<&'static str>,
    sureness: Vec<String>,
    /// Of the recommended plan.
    knee: Option<f64>,
    curve: Vec<Point>,
    plans: Vec<Entry>,
}

#[derive(Serialize)]
struct Targets {
    ttft_s: f64,
    tpot_s: f64,
    slo: &'static str,
}

#[derive(Serialize)]
struct Factors {
    ttft: f64,
    tpot: f64,
    rate: f64,
}

#[derive(Serialize)]
struct Point {
    load: f64,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
#[expect(clippy::struct_field_names, reason = "each name ends in its unit")]
struct Figures {
    ttft_s: f64,
    ttft_p99_s: f64,
    tpot_s: f64,
    tpot_p99_s: f64,
    throughput_tok_s: f64,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    query: String,
    device: &'static str,
    gpus: f64,
    replicas: f64,
    #[serde(flatten)]
    figures: Figures,
    max_rate: Option<f64>,
    utilisation: f64,
    most_load: f64,
    binding: &'static str,
    usd_per_hour: Option<f64>,
    usd_per_million_tokens: Option<f64>,
    rent: String,
    api_usd_per_hour: Option<f64>,
    break_even_rate: Option<f64>,
    command: Option<String>,
    benchmark: Option<String>,
}

impl Planning {
    pub(in crate::answer) fn json(&self) -> Serving {
        let (plans, brief) = (&self.plans, &self.plans.brief);
        let (targets, Headroom { ttft, tpot, load }) = (brief.targets, brief.headroom);
        let (rate, users) = match brief.demand {
            Demand::Rate(rate) => (Some(rate), None),
            Demand::Users(users) => (None, Some(users)),
        };
        let nearest = if plans.ranked.is_empty() { plans.misses.first() } else { None };
        let curve = plans.choice().map(Curve::of);
        let points = curve.iter().flat_map(|curve| &curve.points);
        Serving {
            rate,
            users,
            targets: Targets {
                ttft_s: targets.ttft.0,
                tpot_s: targets.tpot.0,
                slo: targets.statistic.id(),
            },
            headroom: Factors { ttft, tpot, rate: load },
            binding: nearest.and_then(|miss| match &miss.shortfall {
                Shortfall::Slow(_, limit, _) => Some(limit.id()),
                Shortfall::Stopped(_, obstacle) => Some(obstacle.id()),
                Shortfall::Untimed => None,
            }),
            sureness: self.sureness(),
            knee: curve
                .as_ref()
                .and_then(|curve| Some(curve.points[curve.knee()?].demand.amount())),
            curve: points
                .map(|it| Point { load: it.demand.amount(), figures: it.measures.into() })
                .collect(),
            plans: plans.ranked.iter().map(|plan| Entry::new(plan, brief)).collect(),
        }
    }
}

impl Entry {
    fn new(plan: &Plan, brief: &Brief) -> Self {
        let commands = Commands::of(&brief.settings, &plan.changes);
        let (command, benchmark) = commands.map(|it| (it.launch, it.benchmark)).unzip();
        let (most, limit) = plan.most_load(brief);
        let api = plan.api_usd_an_hour(&brief.settings);
        Self {
            name: words::name(&plan.setup),
            query: opened(plan, brief).query(),
            device: &plan.gpu.device.id,
            gpus: plan.gpus(),
            replicas: plan.setup.replicas(),
            figures: plan.measures.into(),
            max_rate: plan.measures.max_rate,
            utilisation: plan.utilisation(brief),
            most_load: most.amount(),
            binding: limit.id(),
            usd_per_hour: plan.usd_an_hour(),
            usd_per_million_tokens: plan.usd_a_million(),
            rent: words::rent(plan),
            api_usd_per_hour: api,
            break_even_rate: api.and_then(|api| costs::break_even(plan, api)),
            command,
            benchmark,
        }
    }
}

impl From<Measures> for Figures {
    fn from(Measures { ttft, ttft_p99, tpot, tpot_p99, throughput, .. }: Measures) -> Self {
        Self {
            ttft_s: ttft.0,
            ttft_p99_s: ttft_p99.0,
            tpot_s: tpot.0,
            tpot_p99_s: tpot_p99.0,
            throughput_tok_s: throughput.0,
        }
    }
}

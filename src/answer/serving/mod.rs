//! How many GPUs does this load take, and what do they cost?

mod charts;
mod costs;
pub(super) mod json;
mod tables;
mod words;

pub use charts::{Dot, LoadChart, Trace};
pub use costs::Costs;

use super::finding::{Figure, Finding, Pick};
use super::words::joined;
use crate::advise::serve::{Brief, Plan, Plans};
use crate::advise::{Table, flags};
use crate::catalog::Runtime;
use crate::scenario::{Changes, Key, Scenario, Settings, Statistic, View};
use crate::setup::Setup;

/// The plans for the model, the load and the targets of some settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Planning {
    plans: Plans,
    /// Each with what it is the best at. The recommended one first.
    picks: Vec<(String, Plan)>,
}

/// How to start a plan, and how to check it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Commands {
    pub name: String,
    pub launch: String,
    pub benchmark: String,
    /// What opens Check my run on the plan and its targets.
    pub check: Changes,
}

impl Planning {
    /// What a plan can be run with.
    pub const RUNTIMES: [Runtime; 3] = [Runtime::Vllm, Runtime::Sglang, Runtime::TensorRt];

    pub fn of(settings: &Settings) -> Self {
        let plans = Plans::of(settings);
        let is_priced = plans.choice().is_some_and(|plan| plan.gpu.usd.is_some());
        let familiar =
            plans.familiar().map(|plan| format!("On the {}", plan.gpu.device.short_name()));
        let roles = [
            (if is_priced { "Cheapest" } else { "Fewest GPUs" }.into(), plans.choice().cloned()),
            ("With more headroom".into(), plans.safer()),
            ("Fewest GPUs".into(), plans.smallest().cloned()),
            (familiar.unwrap_or_default(), plans.familiar().cloned()),
        ];
        let mut picks: Vec<(String, Plan)> = Vec::new();
        for (role, plan) in roles {
            let is_new = |plan: &Plan| picks.iter().all(|(_, pick)| pick.changes != plan.changes);
            if let Some(plan) = plan.filter(is_new) {
                picks.push((role, plan));
            }
        }
        Self { plans, picks }
    }

    /// The scenario of the plan that `view=serve` recommends, with its targets. Any other view is
    /// left as it is. The error says why there is no plan.
    pub fn recommended(scenario: &Scenario) -> Result<Scenario, String> {
        if scenario.first.view() != View::Serve {
            return Ok(scenario.clone());
        }
        let plans = Plans::of(&scenario.pinned().first);
        let plan = plans.choice().ok_or_else(|| joined(words::verdict(&plans)))?;
        Ok(opened(plan, &plans.brief))
    }

    /// The runtime that the plans of these settings are for.
    pub fn runtime(settings: &Settings) -> Runtime {
        Brief::new(settings).runtime
    }

    /// The recommendation, its rivals, and the lists: priced plans, the others, and the misses.
    pub fn finding(&self) -> Finding {
        let brief = &self.plans.brief;
        Finding {
            subject: words::subject(brief),
            verdict: words::verdict(&self.plans),
            caveat: self.plans.choice().map(|_| words::headroom(brief)),
            picks: self.picks.iter().map(|(role, plan)| pick(role, plan, brief)).collect(),
            notes: words::notes(&self.plans),
            tables: tables::all(&self.plans),
            ..Finding::default()
        }
    }

    /// The lists that have rows, and then the costs beside the API.
    pub(super) fn tables(&self) -> Vec<Table> {
        let lists = tables::all(&self.plans).into_iter().filter(|table| !table.rows.is_empty());
        lists.chain(self.costs().map(|costs| costs.table)).collect()
    }

    /// How far to trust the recommended plan, and what it takes for granted.
    pub fn sureness(&self) -> Vec<String> {
        self.plans.choice().map(|plan| words::sureness(plan, &self.plans.brief)).unwrap_or_default()
    }

    /// Those of the recommended plan.
    pub fn commands(&self) -> Option<Commands> {
        Commands::of(&self.plans.brief.settings, &self.plans.choice()?.changes)
    }

    /// The recommended plan beside the API. `None` until both of the API's prices are given.
    pub fn costs(&self) -> Option<Costs> {
        Costs::of(self.plans.choice()?, &self.plans.brief)
    }

    /// The recommended plan's latencies as its load grows.
    pub fn latency_chart(&self) -> Option<LoadChart> {
        charts::latency(self.plans.choice()?, &self.plans.brief)
    }

    /// What the leading plans' GPUs give each user, against what they give in all.
    pub fn throughput_chart(&self) -> Option<LoadChart> {
        let picks = self.picks.iter().map(|(_, plan)| plan);
        charts::throughput(picks.chain(&self.plans.ranked), &self.plans.brief)
    }
}

impl Commands {
    /// Of the plan that a row or a pick stands for.
    pub fn of(settings: &Settings, plan: &Changes) -> Option<Self> {
        let setup = Setup::new(&settings.changed(plan)).ok()?;
        let targets = Brief::new(settings).targets;
        Some(Self {
            name: words::name(&setup),
            launch: flags::command(&setup)?,
            benchmark: flags::benchmark(&setup)?,
            check: plan.clone().then(&targets.changes()).and(Key::View, View::Check),
        })
    }
}

/// The plan in the calculator, with the targets that it was made for.
fn opened(plan: &Plan, brief: &Brief) -> Scenario {
    let changes = plan.changes.clone().then(&brief.targets.changes()).without(Key::View);
    Scenario { first: brief.settings.changed(&changes), others: Vec::new() }
}

fn pick(role: &str, plan: &Plan, brief: &Brief) -> Pick {
    let [hour, million] = tables::prices(plan);
    let [ttft, tpot] = brief.targets.figures(&plan.measures);
    let (first, each) = match brief.targets.statistic {
        Statistic::Percentile => ("ttft_p99_s", "tpot_p99_s"),
        Statistic::Mean => ("ttft_s", "tpot_s"),
    };
    Pick {
        role: role.into(),
        name: words::name(&plan.setup),
        reason: words::reason(plan, brief),
        figures: vec![
            Figure::new("usd_per_hour", "An hour", hour),
            Figure::new("usd_per_million_tokens", "1M tokens", million),
            Figure::new(first, "First token", ttft.into()),
            Figure::new(each, "Time a token", tpot.into()),
        ],
        command: None,
        changes: plan.changes.clone(),
    }
}

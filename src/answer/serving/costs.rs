//! A plan's rent beside the same requests from an API.

use super::words;
use crate::advise::cost::dollars;
use crate::advise::serve::{Brief, Demand, Plan};
use crate::advise::{Row, Table};
use crate::print::{self, cents, rough};
use crate::table::Cell;

const HOURS_A_MONTH: f64 = 730.0;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Costs {
    pub verdict: String,
    pub table: Table,
}

impl Costs {
    pub(super) fn of(plan: &Plan, brief: &Brief) -> Option<Self> {
        let (own, api) = (plan.usd_an_hour(), plan.api_usd_an_hour(&brief.settings)?);
        let row = |name: String, usd: Option<f64>| {
            let month = usd.map(|usd| usd * HOURS_A_MONTH);
            Row::of(vec![
                name.into(),
                usd.map(dollars).into(),
                month.map(|usd| Cell::number(usd, "$", print::dollars(usd))).into(),
                usd.and_then(|usd| plan.a_million(usd)).map(dollars).into(),
            ])
        };
        let rows = vec![row(words::name(&plan.setup), own), row("The API".into(), Some(api))];
        Some(Self {
            verdict: verdict(plan, own, api),
            table: Table::new("Against an API", &["From", "An hour", "A month", "1M tokens"], rows),
        })
    }
}

/// The rate at which the API's bill reaches the rent.
pub(super) fn break_even(plan: &Plan, api: f64) -> Option<f64> {
    let rate = plan.measures.served * plan.usd_an_hour()? / api;
    rate.is_finite().then_some(rate)
}

fn verdict(plan: &Plan, own: Option<f64>, api: f64) -> String {
    let (Some(own), Some(even)) = (own, break_even(plan, api)) else {
        return format!("The same requests cost {} an hour from the API.", cents(api));
    };
    let even = words::roughly(Demand::Rate(even));
    if (api / own - 1.0).abs() < 0.05 {
        return "The plan and the API cost about the same.".into();
    }
    if api > own {
        let times = rough(api / own);
        return format!(
            "The API costs {times}× as much. It is the cheaper only if the day’s mean load is under {even}."
        );
    }
    format!(
        "The plan costs {}× as much as the API, whose bill would reach the rent at {even}.",
        rough(own / api)
    )
}

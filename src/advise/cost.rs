//! What a setup costs, from prices that the user types.

use crate::advise::{Row, Table};
use crate::estimate::Estimate;
use crate::print::{count, duration, grouped, rough};
use crate::scenario::{Key, Settings};
use crate::setup::Setup;
use crate::units::Seconds;

const MILLION: f64 = 1e6;

/// Each figure is `None` until the prices that it needs are given.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Cost {
    /// All chats' writing speed over the machine's price.
    pub tok_s_per_usd: Option<f64>,
    pub electricity_usd_per_million_read: Option<f64>,
    pub electricity_usd_per_million_written: Option<f64>,
    pub electricity_usd_per_request: Option<f64>,
    pub api_usd_per_request: Option<f64>,
    /// Also `None` where the electricity alone costs more than the API.
    pub break_even_requests: Option<f64>,
}

impl Cost {
    pub fn new(settings: &Settings, setup: &Setup, estimate: &Estimate) -> Self {
        let (work, price) = (&setup.work, settings.number(Key::Price));
        let watts = settings.number(Key::Watts).or_else(|| setup.machine.as_ref()?.rated_watts());
        let electricity = |time: Option<Seconds>| {
            Some(watts? / 1e3 * time?.0 / 3600.0 * settings.number(Key::Electricity)?)
        };
        let together = estimate.together(setup);
        let api_prices = settings.number(Key::ApiInput).zip(settings.number(Key::ApiOutput));
        let api = api_prices
            .map(|(input, output)| (work.to_read() * input + work.to_write() * output) / MILLION);
        let own = electricity(time_a_request(setup, estimate));
        let saved = api.map(|api| api - own.unwrap_or_default()).filter(|saved| *saved > 0.0);
        Self {
            tok_s_per_usd: together.zip(price).map(|(speed, price)| speed.0 / price),
            electricity_usd_per_million_read: electricity(
                estimate.reading.map(|phase| MILLION / phase.speed),
            ),
            electricity_usd_per_million_written: electricity(together.map(|speed| MILLION / speed)),
            electricity_usd_per_request: own,
            api_usd_per_request: api,
            break_even_requests: price.zip(saved).map(|(price, saved)| (price / saved).ceil()),
        }
    }
}

pub fn table(settings: &Settings, setup: &Setup, estimate: &Estimate) -> Table {
    let cost = Cost::new(settings, setup, estimate);
    let dollars = |usd: f64| {
        if usd >= 1.0 { format!("${}", grouped(usd, 2)) } else { format!("${}", rough(usd)) }
    };
    let break_even = match (cost.break_even_requests, cost.api_usd_per_request) {
        (Some(requests), _) => {
            let busy = time_a_request(setup, estimate)
                .map(|time| format!(", or {} of work", duration(time * requests)));
            let caveat = if cost.electricity_usd_per_request.is_none() {
                ", before electricity"
            } else {
                ""
            };
            Some(format!("after {} requests{}{caveat}", rough(requests), busy.unwrap_or_default()))
        }
        (None, Some(_)) if settings.has(Key::Price) => {
            Some("never: the API costs no more than the electricity".into())
        }
        _ => None,
    };
    let power = "needs the price of electricity and a power";
    let rows = [
        (
            "Writing speed for a dollar",
            cost.tok_s_per_usd.map(|rate| rough(rate) + " tok/s"),
            "needs the machine’s price",
        ),
        (
            "Electricity, a million tokens read",
            cost.electricity_usd_per_million_read.map(dollars),
            power,
        ),
        (
            "Electricity, a million tokens written",
            cost.electricity_usd_per_million_written.map(dollars),
            power,
        ),
        (
            "This request from the API",
            cost.api_usd_per_request.map(dollars),
            "needs both API prices",
        ),
        ("The machine pays for itself", break_even, "needs its price and the API’s"),
    ];
    let row = |(name, value, missing): (&str, Option<String>, &str)| {
        Row::new(vec![name.into(), value.unwrap_or_else(|| missing.into())])
    };
    Table::new("Cost", &["What", "How much"], rows.map(row).into())
}

/// The launch price, which is only a hint at today's.
pub fn launch_price(setup: &Setup) -> Option<String> {
    let prices = setup
        .machine
        .as_ref()?
        .cards
        .iter()
        .map(|card| Some(card.preset?.launch_usd? * card.count));
    prices
        .sum::<Option<f64>>()
        .map(|usd| format!("The launch price was ${}, which may be far from today’s.", count(usd)))
}

fn time_a_request(setup: &Setup, estimate: &Estimate) -> Option<Seconds> {
    estimate.total.map(|total| total / setup.work.batch)
}

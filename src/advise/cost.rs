//! What a setup costs to buy and to run.

use super::job::Jobs;
use super::prices::Price;
use super::{Outcome, Row, Table};
use crate::estimate::Estimate;
use crate::print::{cents, count, duration, rough};
use crate::scenario::{Key, Settings};
use crate::setup::{Setup, Work};
use crate::table::Cell;
use crate::units::{Seconds, Speed};

const MILLION: f64 = 1e6;

/// Each figure is `None` until the prices that it needs are given, and the machine's own are
/// where it cannot do the job. A request is the job's mean one.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Cost {
    /// All chats' decode speed over the machine's price.
    pub tok_s_per_usd: Option<f64>,
    pub electricity_usd_per_million_read: Option<f64>,
    pub electricity_usd_per_million_written: Option<f64>,
    pub electricity_usd_per_request: Option<f64>,
    pub electricity_usd_per_job: Option<f64>,
    pub api_usd_per_request: Option<f64>,
    pub api_usd_per_job: Option<f64>,
    /// Also `None` where the electricity alone costs more than the API.
    pub break_even_requests: Option<f64>,
}

impl Cost {
    pub fn new(settings: &Settings, setup: &Setup, estimate: &Estimate) -> Self {
        Self::of(settings, &Outcome::with(setup, estimate))
    }

    pub(crate) fn of(settings: &Settings, outcome: &Outcome) -> Self {
        let (setup, price) = (&outcome.setup, settings.number(Key::Price));
        let requests = requests(&setup.work);
        let api = api_usd_per_request(settings, &setup.work);
        // Documents go at the batch that the job picks, whatever was typed.
        let round = match outcome.jobs() {
            Jobs { bulk: Some(bulk), conversation: None, .. } => Some(bulk.one_round(setup)),
            _ => None,
        };
        let of_round = round.as_ref().map(Estimate::of);
        let running =
            outcome.obstacle.is_none().then(|| of_round.as_ref().unwrap_or(&outcome.estimate));
        let watts = settings.number(Key::Watts).or_else(|| setup.machine.as_ref()?.rated_watts());
        let electricity = |time: Option<Seconds>| {
            Some(watts? / 1e3 * time?.0 / 3600.0 * settings.number(Key::Electricity)?)
        };
        let together =
            running.and_then(|estimate| estimate.together(round.as_ref().unwrap_or(setup)));
        let prefill = running.and_then(|estimate| estimate.reading).map(|phase| phase.speed);
        let own = electricity(outcome.total()).map(|usd| usd / requests);
        let saved = running.and(api).map(|api| api - own.unwrap_or_default());
        let payback = price.zip(saved.filter(|saved| *saved > 0.0));
        Self {
            tok_s_per_usd: together.zip(price).map(|(speed, price)| speed.0 / price),
            electricity_usd_per_million_read: electricity(prefill.map(|speed| MILLION / speed)),
            electricity_usd_per_million_written: electricity(together.map(|speed| MILLION / speed)),
            electricity_usd_per_request: own,
            electricity_usd_per_job: own.map(|usd| usd * requests),
            api_usd_per_request: api,
            api_usd_per_job: api.map(|usd| usd * requests),
            break_even_requests: payback.map(|(price, saved)| (price / saved).ceil()),
        }
    }
}

/// Those of the chat or, where there is none, of the documents.
pub(crate) fn requests(work: &Work) -> f64 {
    match work.documents {
        Some(documents) if work.turns == 1.0 => documents,
        _ => work.turns * work.batch,
    }
}

/// An API is sent the whole chat at every turn, and bills what it has cached too.
pub(super) fn api_usd_per_request(settings: &Settings, work: &Work) -> Option<f64> {
    let (input, output) = (settings.number(Key::ApiInput)?, settings.number(Key::ApiOutput)?);
    let cached = settings.number(Key::ApiCached).unwrap_or(input);
    // A chat grows evenly, so its middle turn is its mean one.
    let mean = work.at_turn(work.turns.midpoint(1.0));
    let usd =
        mean.to_read() * input + mean.context * mean.cached * cached + mean.to_write() * output;
    Some(usd / MILLION)
}

pub fn table(settings: &Settings, setup: &Setup, estimate: &Estimate) -> Table {
    let outcome = Outcome::with(setup, estimate);
    let cost = Cost::of(settings, &outcome);
    let unless_stopped =
        |missing| if outcome.obstacle.is_some() { "it cannot do this work" } else { missing };
    let power = unless_stopped("needs the price of electricity and a power");
    let never = match cost.api_usd_per_request {
        Some(_) if settings.has(Key::Price) => "never: the API costs no more than the electricity",
        _ => "needs its price and the API’s",
    };
    let at_full_price = setup.work.last_turn().context > 0.0 && !settings.has(Key::ApiCached);
    let rows = [
        (
            "Decode speed for a dollar",
            cost.tok_s_per_usd.map(|rate| Cell::number(rate, "tok/s", rough(rate) + " tok/s")),
            unless_stopped("needs the machine’s price"),
        ),
        (
            "Electricity, a million prompt tokens",
            cost.electricity_usd_per_million_read.map(dollars),
            power,
        ),
        (
            "Electricity, a million reply tokens",
            cost.electricity_usd_per_million_written.map(dollars),
            power,
        ),
        ("Electricity for all this work", cost.electricity_usd_per_job.map(dollars), power),
        (
            if at_full_price {
                "The same from the API, with no discount for its cache"
            } else {
                "The same from the API"
            },
            cost.api_usd_per_job.map(dollars),
            "needs both API prices",
        ),
        ("The machine pays for itself", payback(&cost, &outcome), unless_stopped(never)),
    ];
    let row = |(name, value, missing): (&str, Option<Cell>, &str)| {
        Row::of(vec![name.into(), value.unwrap_or_else(|| missing.into())])
    };
    Table::new("Cost", &["What", "How much"], rows.map(row).into())
}

/// A row for each named setup. One with no `price` of its own takes the listed one, and a column
/// that no setup has a figure for is left out.
pub(crate) fn side_by_side(setups: Vec<(String, (&Settings, &Outcome))>) -> Table {
    const COLUMNS: [&str; 8] = [
        "Setup",
        "Price",
        "Price is for",
        "In all",
        "Decode for $1,000, tok/s",
        "Electricity for this work",
        "The same from the API",
        "Pays for itself",
    ];
    let cells = |(name, (settings, outcome)): (String, (&Settings, &Outcome))| {
        let listed = || Price::of(settings, outcome.setup.machine.as_ref()?);
        let price = settings.number(Key::Price).map(Price::typed).or_else(listed);
        let mut priced = settings.clone();
        priced.set(Key::Price, price.as_ref().map(|price| price.usd.into()));
        let cost = Cost::of(&priced, outcome);
        [
            Some(name.into()),
            price.as_ref().map(Price::cell),
            price.map(|price| price.describe().into()),
            outcome.total().map(Cell::from),
            cost.tok_s_per_usd.map(|rate| Speed(rate * 1e3).into()),
            cost.electricity_usd_per_job.map(dollars),
            cost.api_usd_per_job.map(dollars),
            payback(&cost, outcome),
        ]
    };
    let lines: Vec<[Option<Cell>; 8]> = setups.into_iter().map(cells).collect();
    let is_kept = |column: &usize| *column < 2 || lines.iter().any(|line| line[*column].is_some());
    let kept: Vec<usize> = (0..COLUMNS.len()).filter(is_kept).collect();
    let row = |line: &[Option<Cell>; 8]| {
        Row::of(kept.iter().map(|column| line[*column].clone().into()).collect())
    };
    let columns: Vec<&str> = kept.iter().map(|column| COLUMNS[*column]).collect();
    Table::new("Cost side by side", &columns, lines.iter().map(row).collect())
}

pub(crate) fn dollars(usd: f64) -> Cell {
    Cell::number(usd, "$", cents(usd))
}

fn payback(cost: &Cost, outcome: &Outcome) -> Option<Cell> {
    let needed = cost.break_even_requests?;
    let busy = outcome.total().map(|total| total * (needed / requests(&outcome.setup.work)));
    let busy = busy.map(|time| format!(", or {} of work", duration(time))).unwrap_or_default();
    let caveat =
        if cost.electricity_usd_per_request.is_none() { ", before electricity" } else { "" };
    Some(Cell::number(
        needed,
        "requests",
        format!("after {} requests{busy}{caveat}", rough(needed)),
    ))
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

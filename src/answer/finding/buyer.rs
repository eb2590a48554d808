//! What should I buy?

use super::{Figure, Finding, Pick, also_in_force, of_the_last_turn};
use crate::advise::find::{Market, Trial};
use crate::advise::prices::Price;
use crate::advise::{Row, Table, cost, phase_cell};
use crate::answer::words::{self, Verdict};
use crate::catalog::Catalog;
use crate::print::{dollars, duration, rough, tokens};
use crate::ranking::ranked;
use crate::scenario::{Changes, Key, Settings};
use crate::setup::{Card, Model, Setup};
use crate::table::Cell;
use crate::units::Speed;

const PRICES: &str = "Prices are US dollars as last seen, and move fast: put in your own. A safe buy has a current price, not an old launch price, and room to spare for a chat of 8K tokens.";
const CARD_ALONE: &str = "A card’s price leaves out the PC around it, while a Mac or a mini PC is a whole computer. Give the PC’s price to count it.";
const OFFLOAD: &str = "Rows with experts in RAM assume 64 GB of it, which is in no price. They are recommended only once you give your RAM.";

/// Where a budget buys something, the chart ends at this many times it.
const CHARTED_BUDGETS: f64 = 5.0;

/// A point of the chart of speed against price.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Offer {
    pub name: String,
    pub price_usd: f64,
    /// The tokens that the job writes, over all its time, prefill included.
    pub job_tok_s: f64,
    /// Whether nothing cheaper comes near its speed.
    #[serde(skip)]
    pub is_best_buy: bool,
    pub price_is_for: String,
}

type Kind = (&'static str, fn(&Card) -> bool);

/// What buyers weigh against each other. Each kind that did not win shows its best.
const KINDS: [Kind; 3] = [
    ("graphics card", |card| card.class.is_card()),
    ("Mac", Card::is_mac),
    ("other whole computer", |card| card.is_unified() && !card.is_mac()),
];

impl Finding {
    /// The machine to buy for this model and this work, its rivals, and all the rest.
    pub fn of_hardware(settings: &Settings) -> Self {
        let market = Market::new(settings, &Catalog::figures().devices);
        let (choice, any) = (market.choice(&|_| true), market.nearest(&|_| true));
        let picks = picks(&market, choice);
        let has_bare_card = picks.iter().any(|(_, trial)| lacks_pc(trial));
        let assumes_ram =
            !settings.has(Key::Ram) && !market.those(&|it| it.meets() && it.offloads()).is_empty();
        let notes = [
            has_bare_card.then(|| CARD_ALONE.into()),
            any.and_then(|trial| {
                also_in_force(settings, &trial.changes, &[Key::Params, Key::Active])
            }),
            any.and_then(of_the_last_turn),
            assumes_ram.then(|| OFFLOAD.into()),
            Some(PRICES.into()),
        ];
        let titled = |title: &str, table| Table { title: title.into(), ..table };
        Self {
            subject: any.map(|trial| subject(&trial.setup)).unwrap_or_default(),
            verdict: choice.map_or_else(|| no_choice(&market), |it| recommended(&market, it)),
            picks: picks.into_iter().map(|(role, trial)| pick(role, trial, choice)).collect(),
            notes: notes.into_iter().flatten().collect(),
            tables: vec![
                titled("Machines that meet your targets", market.priced()),
                titled("Machines with no known price", market.unpriced()),
                titled("Machines that nearly do", market.near_misses()),
            ],
            offers: offers(&market, choice),
            caveat: None,
            budget: market.budget,
        }
    }

    /// The chart's data.
    pub fn offers_table(&self) -> Table {
        let row = |offer: &Offer| {
            Row::of(vec![
                offer.name.as_str().into(),
                Cell::number(offer.price_usd, "$", dollars(offer.price_usd)),
                Speed(offer.job_tok_s).into(),
                if offer.is_best_buy { "yes" } else { "no" }.into(),
                offer.price_is_for.as_str().into(),
            ])
        };
        let columns = ["Machine", "Price", "Whole job, tok/s", "Best buy", "Price is for"];
        Table::new("Speed against price", &columns, self.offers.iter().map(row).collect())
    }
}

impl Offer {
    pub fn read_out(&self) -> String {
        let (price, speed) = (dollars(self.price_usd), rough(self.job_tok_s));
        let mark = if self.is_best_buy { ", a best buy" } else { "" };
        format!("{}{mark}: {speed} tok/s for {price} ({})", self.name, self.price_is_for)
    }
}

fn subject(setup: &Setup) -> String {
    let model = setup.model.as_ref().map(Model::title).unwrap_or_default();
    format!("{model} with {}, for {}", setup.software.runtime.name(), words::work(setup))
}

fn picks<'a>(market: &'a Market, choice: Option<&'a Trial>) -> Vec<(String, &'a Trial)> {
    let mut picks: Vec<(String, &Trial)> = Vec::new();
    if market.budget.is_some() {
        picks.extend(choice.map(|trial| ("Fastest for the budget".into(), trial)));
    }
    let cheapest = market.cheapest(choice.is_some()).filter(|cheapest| {
        let usd = |trial: &Trial| trial.price.as_ref().map(|price| price.usd);
        picks.iter().all(|(_, pick)| usd(cheapest) < usd(pick))
    });
    picks.extend(cheapest.map(|trial| ("Cheapest simple choice".into(), trial)));
    for kind in &KINDS {
        if picks.iter().any(|(_, trial)| is_of(kind, trial)) {
            continue;
        }
        let is_wanted = |trial: &Trial| is_of(kind, trial) && trial.price.is_some();
        let word = if market.budget.is_some() { "Fastest" } else { "Cheapest" };
        let best = market.choice(&is_wanted).map(|trial| (word, trial));
        let nearest = || market.nearest(&|it| is_wanted(it) && it.runs() && !it.meets());
        let shown = best.or_else(|| Some(("Nearest", nearest()?)));
        picks.extend(shown.map(|(word, trial)| (format!("{word} {}", kind.0), trial)));
    }
    picks
}

fn is_of((_, holds): &Kind, trial: &Trial) -> bool {
    trial.setup.machine.as_ref().is_some_and(|machine| holds(machine.main_card()))
}

fn recommended(market: &Market, trial: &Trial) -> Verdict {
    let price = cost_of(trial);
    let speed = phase_cell(&trial.setup, trial.estimate.writing).text();
    let time = trial.total().map(|total| format!(", and does the work in {}", duration(total)));
    let pace = format!("It decodes at {speed} tok/s{}.", time.unwrap_or_default());
    let name = trial.machine_name();
    let price = if lacks_pc(trial) { price + " without the PC" } else { price };
    let bargain = market.bargain(trial).map(|other| {
        format!(
            " {} is as fast for {}, but more trouble to build.",
            other.machine_name(),
            cost_of(other)
        )
    });
    let rest = bargain.unwrap_or_default();
    match market.budget.map(dollars) {
        Some(budget) => (
            format!("Best for {budget}: {name}, at about {price}."),
            format!("{pace} No safe buy within the budget is clearly faster.{rest}"),
        ),
        None => (
            format!("{name} is enough, at about {price}."),
            format!(
                "{pace} No safe buy that is as simple costs less.{rest} Give a budget to get the fastest for it."
            ),
        ),
    }
}

fn lacks_pc(trial: &Trial) -> bool {
    trial.price.as_ref().is_some_and(|price| price.lacks_pc)
}

fn cost_of(trial: &Trial) -> String {
    trial.price.as_ref().map(|price| dollars(price.usd)).unwrap_or_default()
}

fn no_choice(market: &Market) -> Verdict {
    if let Some((budget, trial)) = market.budget.zip(market.cheapest(false)) {
        let price = cost_of(trial);
        return (
            format!("Nothing is known to meet your targets for {}.", dollars(budget)),
            format!(
                "{} would, at about {price}. A smaller model or quant needs less.",
                trial.machine_name()
            ),
        );
    }
    let whole = market.those(&|trial| trial.meets() && !trial.offloads());
    match whole.first().copied().or_else(|| market.nearest(&|_| true)) {
        Some(trial) if trial.meets() && trial.offloads() => (
            "It would need system RAM beside the card.".into(),
            "Give your RAM, and a price for any card that has none, to get a recommendation."
                .into(),
        ),
        Some(trial) if trial.meets() => (
            format!("{} would do.", trial.machine_name()),
            "No setup that meets your targets has a whole price, so none is called the best buy."
                .into(),
        ),
        Some(trial)
            if let Some(limit) = trial.setup.own_limit()
                && trial.setup.work.last_turn().end() > limit =>
        {
            (
                "The chat is too long for this model.".into(),
                format!("Its context ends at {} tokens, on any machine.", tokens(limit)),
            )
        }
        Some(trial) => (
            "No machine meets your targets.".into(),
            format!("The nearest is {}, which lacks {}.", trial.machine_name(), trial.lacking()),
        ),
        None => (
            "No machine is left to try.".into(),
            "The runtime, the vendor and the limit on memory rule them all out.".into(),
        ),
    }
}

fn pick(role: String, trial: &Trial, choice: Option<&Trial>) -> Pick {
    let price = trial.price.as_ref();
    let times = trial.total().zip(choice.and_then(Trial::total)).map(|(own, best)| own / best);
    let against = match times {
        _ if !trial.meets() => format!("It lacks {}. ", trial.lacking()),
        Some(times @ 1.05..) => format!("It takes {}× as long. ", rough(times)),
        Some(times @ ..0.95) => format!("It is {}× as fast. ", rough(times.recip())),
        _ => String::new(),
    };
    let doubt = if price.is_some_and(|price| !price.is_current) { ", so check it" } else { "" };
    let room = if trial.is_cramped { "It has little room for a longer chat. " } else { "" };
    let mut figures = vec![Figure::new("price_usd", "Price", price.map(Price::cell).into())];
    figures.extend(Figure::speeds(trial));
    figures.push(Figure::new("total_s", "In all", trial.total().into()));
    Pick {
        role,
        name: trial.machine_name(),
        reason: against
            + room
            + &words::sentence(&(price.map(Price::describe).unwrap_or_default() + doubt)),
        figures,
        command: None,
        changes: trial.changes.clone(),
    }
}

fn offers(market: &Market, choice: Option<&Trial>) -> Vec<Offer> {
    let dearest =
        choice.and(market.budget).map_or(f64::INFINITY, |budget| budget * CHARTED_BUDGETS);
    let best: Vec<&Changes> = market.best_buys().iter().map(|trial| &trial.changes).collect();
    let offer = |trial: &Trial| {
        let (price, work) = (trial.price.as_ref()?, trial.setup.work);
        // Work that writes nothing is measured by what it reads.
        let done = if work.to_write() > 0.0 { work.to_write() } else { work.to_read() };
        let speed = done * cost::requests(&work) / trial.total()?.0;
        let offer = Offer {
            name: trial.machine_name(),
            price_usd: price.usd,
            job_tok_s: speed,
            is_best_buy: best.contains(&&trial.changes),
            price_is_for: price.describe(),
        };
        (speed.is_normal() && price.usd <= dearest).then_some((price.usd, offer))
    };
    ranked(market.those(&Trial::would_do).into_iter().filter_map(offer).collect())
}

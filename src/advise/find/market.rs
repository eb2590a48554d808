//! Every machine that could run a model, with its price, and which of them to buy.

use super::search::Search;
use super::tables::Listing;
use super::trial::{Lack, Trial};
use super::{CLEAR_LEAD, Found, order, sorted};
use crate::advise::Table;
use crate::advise::prices::Price;
use crate::catalog::{Class, Device};
use crate::scenario::{Choice, Key, Settings, Sort, Vendor};

pub struct Market {
    /// In the order that was asked for.
    trials: Vec<Trial>,
    pub budget: Option<f64>,
    knows_ram: bool,
}

impl Market {
    pub fn new(settings: &Settings, devices: &'static [Device]) -> Self {
        let (search, vendor) = (Search::new(settings), settings.chosen::<Vendor>());
        let budget = settings.number(Key::Budget);
        let comfortable = Search::new(settings).comfortable();
        let priced = |mut trial: Trial| {
            trial.price = trial.setup.machine.as_ref().and_then(|it| Price::of(settings, it));
            // Experts in RAM fill the card on purpose.
            let is_judged = trial.meets() && !trial.offloads();
            trial.is_cramped = is_judged && !comfortable.is_roomy(&trial);
            if let Some((budget, usd)) = budget.zip(usd(&trial))
                && usd > budget
            {
                trial.lacks.push(Lack::Money(budget, usd));
            }
            trial
        };
        let is_wanted = |device: &&Device| vendor.is_none_or(|vendor| makes(vendor, device));
        let trials = devices.iter().filter(is_wanted).flat_map(|device| search.on_device(device));
        let simplest_first = sorted(trials.map(priced).collect(), &|trial| {
            // The user's own device is no trouble at all. Among equals, the least memory.
            let is_owned = trial.setup.value(Key::Device).as_ref() == settings.get(Key::Device);
            let memory = trial.setup.machine.as_ref()?.memory()?;
            Some(trouble(trial)? + if is_owned { 0.0 } else { 100.0 } + memory.0 * 1e-15)
        });
        let trials = sorted(simplest_first, &|trial| place(trial, order(settings)));
        Self { trials, budget, knows_ram: settings.has(Key::Ram) }
    }

    pub fn found(&self) -> Found {
        Listing::Machines.found(&self.judged())
    }

    pub fn tables(&self) -> Vec<Table> {
        let mut tables = self.found().tables();
        tables.extend(self.budget.map(|_| self.unpriced()));
        tables
    }

    pub fn priced(&self) -> Table {
        Listing::Machines.matches(&self.those(&|trial| trial.price.is_some()))
    }

    pub fn unpriced(&self) -> Table {
        Listing::Unpriced.matches(&self.those(&|trial| trial.price.is_none()))
    }

    pub fn near_misses(&self) -> Table {
        Listing::Machines.near_misses(&self.judged())
    }

    pub fn those(&self, is_wanted: &dyn Fn(&Trial) -> bool) -> Vec<&Trial> {
        self.trials.iter().filter(|trial| is_wanted(trial)).collect()
    }

    /// Of these, the one to buy: under a budget the fastest, and otherwise the cheapest.
    pub fn choice(&self, is_wanted: &dyn Fn(&Trial) -> bool) -> Option<&Trial> {
        let able = self.surest(&|trial| trial.meets() && is_wanted(trial));
        if self.budget.is_none() {
            return cheapest(able);
        }
        let time = |trial: &Trial| trial.total().map_or(f64::INFINITY, |total| total.0);
        let soonest = able.iter().map(|trial| time(trial)).fold(f64::INFINITY, f64::min);
        cheapest(able.into_iter().filter(|trial| time(trial) <= soonest * CLEAR_LEAD).collect())
    }

    /// The cheapest of those that meet every target but, perhaps, the budget.
    pub fn cheapest(&self, is_within_budget: bool) -> Option<&Trial> {
        cheapest(self.surest(&|it| if is_within_budget { it.meets() } else { it.would_do() }))
    }

    /// Of these, the one that comes nearest to the targets.
    pub fn nearest(&self, is_wanted: &dyn Fn(&Trial) -> bool) -> Option<&Trial> {
        sorted(self.those(is_wanted), &|trial| Some(trial.shortfall())).first().copied()
    }

    /// A cheaper setup that is as fast as `choice`, and lost only by being more trouble.
    pub(crate) fn bargain(&self, choice: &Trial) -> Option<&Trial> {
        let limit = choice.total()? * CLEAR_LEAD;
        let is_a_match = |it: &&Trial| it.total().is_some_and(|total| total <= limit);
        self.best_buys().into_iter().find(is_a_match).filter(|it| usd(it) < usd(choice))
    }

    /// The setups that nothing cheaper comes near, the cheapest first.
    pub fn best_buys(&self) -> Vec<&Trial> {
        let sure = self.those(&|trial| trial.would_do() && self.doubt(trial) == Some(0));
        let (mut best, mut to_beat) = (Vec::new(), f64::INFINITY);
        for trial in sorted(sorted(sure, &|trial| Some(trial.total()?.0)), &usd) {
            let Some(time) = trial.total().filter(|time| time.0 < to_beat) else { continue };
            to_beat = time.0 / CLEAR_LEAD;
            best.push(trial);
        }
        best
    }

    /// Under a budget, a machine with no price is not known to meet it or to miss it.
    fn judged(&self) -> Vec<&Trial> {
        self.those(&|trial| self.budget.is_none() || trial.price.is_some())
    }

    /// The priced ones among these that advice can rest on most safely.
    fn surest(&self, is_wanted: &dyn Fn(&Trial) -> bool) -> Vec<&Trial> {
        let wanted = self.those(is_wanted);
        let Some(least) = wanted.iter().filter_map(|trial| self.doubt(trial)).min() else {
            return Vec::new();
        };
        wanted.into_iter().filter(|trial| self.doubt(trial) == Some(least)).collect()
    }

    /// 1 for an old price or for cramped memory, and 0 for neither. `None` where it has no price, or would rest
    /// on RAM that nobody entered.
    fn doubt(&self, trial: &Trial) -> Option<u8> {
        if trial.offloads() && !self.knows_ram {
            return None;
        }
        Some(u8::from(!trial.price.as_ref()?.is_current || trial.is_cramped))
    }
}

/// With the price weighed by the trouble, so that two cards must cost half as much as one.
fn cheapest(trials: Vec<&Trial>) -> Option<&Trial> {
    sorted(trials, &|trial| Some(usd(trial)? * trouble(trial)?)).first().copied()
}

fn usd(trial: &Trial) -> Option<f64> {
    trial.price.as_ref().map(|price| price.usd)
}

/// How much trouble a setup is to own, counted in devices.
fn trouble(trial: &Trial) -> Option<f64> {
    let machine = trial.setup.machine.as_ref()?;
    let offload = if trial.offloads() { 0.5 } else { 0.0 };
    // Few can buy a data-centre card, so one comes after two ordinary ones.
    let rarity = if machine.main_card().class == Class::Hbm { 1.25 } else { 0.0 };
    Some(machine.count() + offload + rarity)
}

/// Where a setup goes in an order other than the simplest first.
fn place(trial: &Trial, order: Sort) -> Option<f64> {
    let (machine, estimate) = (trial.setup.machine.as_ref()?, &trial.estimate);
    Some(match order {
        Sort::Simplest => return None,
        Sort::Memory => machine.memory()?.0,
        Sort::Decode => -estimate.writing?.speed.0,
        Sort::Ttft => estimate.first_token?.0,
        // Timing a job is the dear part, and a miss is listed by how far it misses.
        Sort::Total if !trial.meets() => return None,
        Sort::Total => trial.total()?.0,
        Sort::Price => usd(trial)?,
        Sort::Vendor => {
            let device = machine.preset()?;
            Vendor::ALL.iter().position(|vendor| makes(*vendor, device))? as f64
        }
    })
}

fn makes(vendor: Vendor, device: &Device) -> bool {
    device.vendor.eq_ignore_ascii_case(vendor.id())
}

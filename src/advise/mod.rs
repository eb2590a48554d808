//! Whatever asks the estimate many times: sweeps, comparisons, searches, fixes and judgements.

pub mod bandwidths;
pub mod charts;
pub mod compare;
pub mod cost;
pub mod find;
pub mod fixes;
pub mod flags;
pub mod job;
pub mod judge;
pub mod named;
pub mod nearby;
pub mod presets;

use crate::estimate::Estimate;
use crate::scenario::{Changes, Settings};
use crate::setup::{Setup, Work};

/// A table whose rows, when they are chosen, change the setup.
pub type Table = crate::table::Table<Changes>;
pub type Row = crate::table::Row<Changes>;

/// The setup that these settings give, and its estimate, unless they contradict themselves.
fn attempt(settings: &Settings) -> Option<(Setup, Estimate)> {
    let setup = Setup::new(settings).ok()?;
    let estimate = Estimate::of(&setup);
    Some((setup, estimate))
}

/// The estimate for the same setup, doing other work.
fn doing(setup: &Setup, work: Work) -> Estimate {
    Estimate::of(&Setup { work, ..setup.clone() })
}

/// The shortest and the longest prompts that are searched for a crossing.
const PROMPTS: (f64, f64) = (16.0, 1_048_576.0);

/// The prompt length, nearest to `near`, at which `is_ahead` changes.
fn crossing(near: f64, is_ahead: &dyn Fn(f64) -> Option<bool>) -> Option<f64> {
    let near = near.clamp(PROMPTS.0, PROMPTS.1);
    let here = is_ahead(near)?;
    let outwards = (1..=16)
        .flat_map(|doublings| [2.0, 0.5].map(|step: f64| (step, near * step.powi(doublings))));
    let mut within = outwards.filter(|(_, prompt)| (PROMPTS.0..=PROMPTS.1).contains(prompt));
    let (step, mut other) = within.find(|(_, prompt)| is_ahead(*prompt) == Some(!here))?;
    let mut same = other / step;
    for _ in 0..8 {
        let middle = (same * other).sqrt();
        if is_ahead(middle)? == here { same = middle } else { other = middle }
    }
    Some(same.round())
}

/// The items in the order of their keys, least first. Equal ones keep their order.
fn ranked<T>(keyed: Vec<(f64, T)>) -> Vec<T> {
    let order = order(&keyed.iter().map(|(key, _)| *key).collect::<Vec<_>>());
    let mut items: Vec<Option<T>> = keyed.into_iter().map(|(_, item)| Some(item)).collect();
    order.into_iter().filter_map(|index| items[index].take()).collect()
}

/// For a few hundred keys, inserting is as quick as sorting, and a small part of the code to load.
fn order(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = Vec::with_capacity(keys.len());
    for (index, key) in keys.iter().enumerate() {
        order.insert(order.partition_point(|earlier| keys[*earlier] <= *key), index);
    }
    order
}

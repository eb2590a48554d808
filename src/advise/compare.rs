//! Several setups side by side, and which of them wins.

use super::{crossing, doing, ranked};
use crate::estimate::Estimate;
use crate::print::{duration, list, rough};
use crate::report::{Row, Table, words};
use crate::setup::{Setup, Work};

pub const LETTERS: [&str; 4] = ["A", "B", "C", "D"];

/// Where another setup takes the lead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flip {
    pub prompt: f64,
    pub to: usize,
}

/// Names each setup by what sets it apart.
pub fn names(setups: &[Setup]) -> Vec<String> {
    let aspects = |setup: &Setup| {
        let (model, machine) = setup.hardware()?;
        let offload = if setup.software.cpu_moe > 0.0 { "experts in RAM" } else { "" };
        let runtime = setup.software.runtime.name();
        Some([
            machine.title(),
            model.name.clone(),
            model.precision(),
            runtime.into(),
            offload.into(),
        ])
    };
    let all: Vec<_> = setups.iter().map(aspects).collect();
    let differs =
        |aspect: usize, own: &String| all.iter().flatten().any(|other| other[aspect] != *own);
    let name = |(setup, own): (&Setup, &Option<[String; 5]>)| {
        let Some(own) = own.as_ref().filter(|_| setup.label.is_none()) else {
            return setup.label.clone().unwrap_or_else(|| setup.describe());
        };
        let shown = own
            .iter()
            .enumerate()
            .filter(|(aspect, text)| !text.is_empty() && differs(*aspect, text));
        let shown: Vec<&str> = shown.map(|(_, text)| text.as_str()).collect();
        if shown.is_empty() { own[0].clone() } else { shown.join(", ") }
    };
    let names: Vec<String> = setups.iter().zip(&all).map(name).collect();
    let is_shared = |name: &String| names.iter().filter(|other| *other == name).count() > 1;
    let lettered = |(name, letter): (&String, &str)| {
        if is_shared(name) { format!("{name} ({letter})") } else { name.clone() }
    };
    names.iter().zip(LETTERS).map(lettered).collect()
}

pub fn table(setups: &[Setup]) -> Table {
    let row = |(setup, name): (&Setup, String)| {
        let estimate = Estimate::of(setup);

        let (wait, total) = (words::time(estimate.first_token), words::time(estimate.total));
        let basis = if estimate.is_given() { "given" } else { "estimated" };
        Row::new(vec![
            name,
            wait,
            words::rate(estimate.writing),
            total,
            words::fit(&estimate),
            basis.into(),
        ])
    };
    let rows = setups.iter().zip(names(setups)).map(row).collect();
    Table::new(
        "Comparison",
        &["Setup", "First token", "Writes, tok/s", "In all", "Memory", "Speeds"],
        rows,
    )
}

/// The headline, and a sentence about the setups that are out of the race.
pub fn verdict(setups: &[Setup]) -> (String, String) {
    let names = names(setups);
    let estimates: Vec<Estimate> = setups.iter().map(Estimate::of).collect();
    let those = |holds: fn(&Estimate) -> bool| -> Vec<String> {
        names
            .iter()
            .zip(&estimates)
            .filter(|(_, estimate)| holds(estimate))
            .map(|(name, _)| name.clone())
            .collect()
    };
    let (too_big, untimed) = (
        those(|estimate| estimate.fits() == Some(false)),
        those(|estimate| estimate.total.is_none()),
    );
    let mut rest = Vec::new();
    if !too_big.is_empty() {
        rest.push(format!("The model does not fit on {}.", list(&too_big)));
    } else if estimates.iter().all(|estimate| estimate.fits().is_some()) {
        rest.push("The model fits on each.".into());
    }
    if !untimed.is_empty() {
        rest.push(format!("A speed is missing for {}.", list(&untimed)));
    }

    let time = |index: usize| estimates[index].total.map(duration).unwrap_or_default();
    let headline = match finishers(&estimates)[..] {
        [] => "None of these can do the work as it stands.".into(),
        [only] => format!("Only {} can do the work, in {}.", names[only], time(only)),
        [first, second, ..] => {
            let slowest_first = estimates[first].total_range().map(|range| range.1);
            let overlaps = slowest_first >= estimates[second].total_range().map(|range| range.0);
            let lead = if overlaps {
                format!(
                    "{} and {} are too close to call, at {} and {}",
                    names[first],
                    names[second],
                    time(first),
                    time(second)
                )
            } else {
                format!(
                    "{} finishes first, in {} against {} for {}",
                    names[first],
                    time(first),
                    time(second),
                    names[second]
                )
            };
            let turn = flip(setups).map_or_else(
                || {
                    if overlaps {
                        String::new()
                    } else {
                        ", and leads at any prompt that fits".into()
                    }
                },
                |Flip { prompt, to }| {
                    let side = if prompt > setups[0].work.prompt { "beyond" } else { "below" };
                    format!("; {} leads {side} about {} prompt tokens", names[to], rough(prompt))
                },
            );
            format!("{lead}{turn}.")
        }
    };
    (headline, rest.join(" "))
}

/// The nearest prompt length at which another of the setups that fit now would win.
pub fn flip(setups: &[Setup]) -> Option<Flip> {
    let order = finishers(&setups.iter().map(Estimate::of).collect::<Vec<_>>());
    let (&leader, rivals) = order.split_first()?;
    let total = |index: usize, prompt| {
        let (setup, work) = (&setups[index], Work { prompt, ..setups[index].work });
        let limit =
            setup.model.as_ref().and_then(|model| model.shape.max_context).unwrap_or(f64::INFINITY);
        let estimate = doing(setup, work);
        estimate
            .total
            .filter(|_| estimate.fits() != Some(false) && work.end() <= limit.max(setup.work.end()))
    };
    let here = setups[0].work.prompt.max(1.0);
    let flips = rivals.iter().filter_map(|&to| {
        let prompt = crossing(here, &|prompt| Some(total(leader, prompt)? <= total(to, prompt)?))?;
        Some(((prompt / here).ln().abs(), Flip { prompt, to }))
    });
    ranked(flips.collect()).into_iter().next()
}

/// The setups that fit and have a total, the soonest first.
fn finishers(estimates: &[Estimate]) -> Vec<usize> {
    let able = estimates.iter().enumerate().filter(|(_, estimate)| estimate.fits() != Some(false));
    ranked(able.filter_map(|(index, estimate)| Some((estimate.total?.0, index))).collect())
}

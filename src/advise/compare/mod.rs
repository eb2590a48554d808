//! Several setups side by side.

mod race;

use crate::advise::{Row, Table};
use crate::answer::words;
use crate::estimate::Estimate;
use crate::setup::Setup;

pub use race::{Flip, flip, verdict};

pub const LETTERS: [&str; 4] = ["A", "B", "C", "D"];
const KNOWN_SPEEDS: &str = "Known speeds";

/// Names each setup by what sets it apart.
pub fn names(setups: &[Setup]) -> Vec<String> {
    let aspects = |setup: &Setup| {
        let first = &setups[0];
        // Hardware that known speeds have merely inherited says nothing about them.
        let is_inherited = !std::ptr::eq(setup, first)
            && setup.given.has_both_speeds()
            && setup.machine == first.machine;
        let (model, machine) = setup.hardware().filter(|_| !is_inherited)?;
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
            return setup.label.clone().unwrap_or_else(|| KNOWN_SPEEDS.into());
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
    let row = |((setup, name), letter): ((&Setup, String), &str)| {
        let estimate = estimate(setup);
        let [wait, total] = [estimate.first_token, estimate.total].map(words::time);
        let (writes, fit) = (words::rate(estimate.writing), words::fit(&estimate));
        let basis = if estimate.is_given() { "given" } else { "estimated" };
        Row::new(vec![letter.into(), name, wait, writes, total, fit, basis.into()])
    };
    let columns = ["Setup", "Name", "First token", "Writes, tok/s", "In all", "Memory", "Speeds"];
    let rows = setups.iter().zip(names(setups)).zip(LETTERS).map(row);
    Table::new("Comparison", &columns, rows.collect())
}

/// "A: 15 s · B: too big".
pub fn in_brief(estimates: &[Estimate]) -> String {
    let result = |(estimate, letter): (&Estimate, &str)| match estimate.fits() {
        Some(false) => format!("{letter}: too big"),
        _ => format!("{letter}: {}", words::time(estimate.total)),
    };
    estimates.iter().zip(LETTERS).map(result).collect::<Vec<_>>().join(" · ")
}

/// A setup's estimate as a race sees it. What has both speeds given runs, on whatever it may be.
pub fn estimate(setup: &Setup) -> Estimate {
    let estimate = Estimate::of(setup);
    Estimate { memory: estimate.memory.filter(|_| !setup.given.has_both_speeds()), ..estimate }
}

//! Several setups side by side.

mod race;

pub use crate::released::comparison::{estimate, in_brief, table, verdict};
pub use race::{Flip, flip};
pub(crate) use race::{is_one_job, leader};

use super::Outcome;
use crate::setup::Setup;

pub const LETTERS: [&str; 4] = ["A", "B", "C", "D"];
const KNOWN_SPEEDS: &str = "Known speeds";

/// How each setup does. Hardware that known speeds merely inherit from the first says nothing
/// about them, so they are judged without it.
pub(crate) fn outcomes(setups: &[Setup]) -> Vec<Outcome> {
    entrants(setups).into_iter().map(Outcome::of).collect()
}

fn entrants(setups: &[Setup]) -> Vec<Setup> {
    let mut entrants = setups.to_vec();
    for other in entrants.iter_mut().skip(1) {
        if other.given.has_both_speeds() && other.machine == setups[0].machine {
            other.machine = None;
        }
    }
    entrants
}

/// Names each setup by what sets it apart.
pub fn names(setups: &[Setup]) -> Vec<String> {
    let setups = entrants(setups);
    let aspects = |setup: &Setup| {
        let (model, machine) = setup.hardware()?;
        let is_by_choice = setup.software.cpu_moe > 0.0 && !setup.software.is_spilled;
        let offload = if is_by_choice { "experts in RAM" } else { "" };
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
        if let Some(label) = &setup.label {
            return label.clone();
        }
        let Some(own) = own else { return KNOWN_SPEEDS.into() };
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

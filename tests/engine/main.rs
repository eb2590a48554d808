//! The engine, tested through queries as a user would write them.

mod advice;
mod cards;
mod cases;
mod catalog;
mod cli;
mod commands;
mod comparing;
mod embeds;
mod estimates;
mod evidence;
mod finding;
mod guide;
mod judging;
mod layers;
mod links;
mod machines;
mod memory;
mod names;
mod obstacles;
mod pickers;
mod planning;
mod properties;
mod released;
mod runtimes;
mod searching;
mod serving;
mod simulation;
mod sizes;
mod snapshots;
mod working;

use tokenpace::answer::Answer;
use tokenpace::estimate::Estimate;
use tokenpace::report::json::Figures;
use tokenpace::report::notices;
use tokenpace::scenario::{Reading, Scenario, Settings};
use tokenpace::setup::Setup;

/// Also checks that the scenario survives the trip through its link.
fn scenario(query: &str) -> Scenario {
    let read = |query: &str| {
        Reading::of(query).strictly().unwrap_or_else(|problem| panic!("{query}: {problem}"))
    };
    let (scenario, again) = (read(query), read(&read(query).query()));
    assert_eq!(scenario.setups(), again.setups(), "{query} changed in its link");
    assert_eq!(scenario.query(), again.query());
    scenario
}

fn answer(query: &str) -> Answer {
    Answer::of(&scenario(query)).unwrap()
}

/// What `--json` prints.
fn json(query: &str) -> serde_json::Value {
    serde_json::to_value(answer(query).json(&[])).unwrap()
}

fn settings(query: &str) -> Settings {
    scenario(query).pinned().first
}

fn setup(query: &str) -> Setup {
    setups(query).remove(0)
}

fn setups(query: &str) -> Vec<Setup> {
    scenario(query).setups().unwrap()
}

fn estimate(query: &str) -> Estimate {
    Estimate::of(&setup(query))
}

fn figures(query: &str) -> Figures {
    Figures::new(&setup(query), &estimate(query))
}

fn decode(query: &str) -> f64 {
    estimate(query).writing.unwrap().speed.0
}

fn prefill(query: &str) -> f64 {
    estimate(query).reading.unwrap().speed.0
}

/// All the notices, as one text.
fn noticed(query: &str) -> String {
    notices(&settings(query), &setup(query), &estimate(query)).join("\n")
}

#[track_caller]
fn assert_near(got: f64, wanted: f64, tolerance: f64) {
    assert!(
        (got - wanted).abs() <= tolerance * wanted.abs(),
        "{got} is not within {tolerance} of {wanted}"
    );
}

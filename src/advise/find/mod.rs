//! Searches of the catalogue: hardware for a model, models for a machine, and quants for both.

mod search;

use super::fixes::choosing_quant;
use super::{Outcome, Row, Table, phase_cell, ranked};
use crate::catalog::{self, Catalog, Class, Device};
use crate::estimate::Memory;
use crate::print::{grouped, list, tokens};
use crate::scenario::{Choice, Key, Settings, Sort, Vendor, View};
use crate::setup::{Machine, Model, Setup};
use crate::table::Cell;
use search::{Search, Trial};

pub use search::USUAL_MIN_DECODE;

/// A setup that falls short by more than this factor is no near miss.
const NEAR: f64 = 1.5;
/// Where nothing meets the targets, this many of the nearest are shown however far off they are.
const FEWEST_MISSES: usize = 5;
const FIGURES: [&str; 4] = ["Decode, tok/s", "First token", "In all", "Memory, GB"];

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub matches: Table,
    pub near_misses: Table,
}

/// The setups that do this work with this model, for each device the smallest of each kind.
pub fn hardware(settings: &Settings, devices: &'static [Device]) -> Found {
    let (search, vendor) = (Search::new(settings), settings.chosen::<Vendor>());
    let is_wanted = |device: &&Device| vendor.is_none_or(|vendor| makes(vendor, device));
    let trials = devices.iter().filter(is_wanted).flat_map(|device| search.on_device(device));
    let simplest_first = sorted(trials.collect(), &|trial| trouble(trial, settings));
    let trials = sorted(simplest_first, &|trial| place(trial, settings.chosen()?));
    found("Machine", trials, |setup| setup.machine.as_ref().map(Machine::title))
}

/// The models that run well on this machine, the largest first.
pub fn models(settings: &Settings, models: &'static [catalog::Model]) -> Found {
    let search = Search::new(settings);
    let trials = models.iter().filter_map(|model| search.of_model(model)).collect();
    let largest_first = sorted(trials, &|trial| Some(-trial.setup.model.as_ref()?.shape.params));
    found("Model", largest_first, |setup| setup.model.as_ref().map(Model::title))
}

/// This model on this machine, in every quant that the runtime has.
pub fn quants(settings: &Settings, setup: &Setup) -> Table {
    let engine = setup.software.engine();
    let row = |quant| {
        let changes = choosing_quant(quant);
        let tried = Outcome::of(Setup::new(&settings.changed(&changes)).ok()?).actual();
        let model = tried.setup.model.as_ref()?;
        let (size, bits) = (model.weights(), model.mean_bits());
        let seen = tried.seen();
        let cells = vec![
            quant.name.as_str().into(),
            Cell::number(bits, "bits", grouped(bits, 1)),
            size.into(),
            tried.status().into(),
            phase_cell(setup, seen.and_then(|estimate| estimate.reading)),
            phase_cell(setup, seen.and_then(|estimate| estimate.writing)),
        ];
        let is_current = setup.model.as_ref().is_some_and(|own| own.quant.id == quant.id);
        Some((-size.0, Row { is_current, ..Row::of(cells).choosing(changes) }))
    };
    let rows = Catalog::figures()
        .quants
        .iter()
        .filter(|quant| quant.suits(engine))
        .filter_map(row)
        .collect();
    Table::new(
        "Quants",
        &["Quant", "Bits", "File, GB", "Room", "Prefill, tok/s", "Decode, tok/s"],
        ranked(rows),
    )
}

/// What the search in this view holds fixed.
pub fn question(view: &str, setup: &Setup) -> String {
    let view = View::ALL.iter().copied().find(|known| known.id() == view).unwrap_or(View::Quants);
    let model = setup.model.as_ref().map_or_else(|| "A model".into(), Model::title);
    let machine = setup.machine.as_ref().map_or_else(|| "A machine".into(), Machine::title);
    let subject = match view {
        View::Find => model,
        View::Models => machine,
        _ => format!("{model} on {machine}"),
    };
    let limit = setup.own_limit();
    let passed =
        limit.filter(|limit| view != View::Models && setup.work.last_turn().end() > *limit);
    let remarks = [
        setup.work.job().map(|job| format!(" Each must have room for all {job}.")),
        passed.map(|limit| {
            format!(" That is past the model’s own limit of {} tokens.", tokens(limit))
        }),
    ];
    let remarks: String = remarks.into_iter().flatten().collect();
    let (runtime, work) = (setup.software.runtime.name(), setup.work.describe());
    format!("{subject} with {runtime}, for {work}.{remarks}")
}

/// How much trouble a setup is to own, counted in devices. The user's own device is none.
fn trouble(trial: &Trial, settings: &Settings) -> Option<f64> {
    let machine = trial.setup.machine.as_ref()?;
    let is_owned = trial.setup.value(Key::Device).as_ref() == settings.get(Key::Device);
    let extras = [
        (!is_owned, 100.0),
        (trial.offloads(), 0.5),
        // Few can buy a data-centre card, so one comes after two ordinary ones.
        (machine.main_card().class == Class::Hbm, 1.25),
    ];
    let extra: f64 = extras.into_iter().filter_map(|(holds, cost)| holds.then_some(cost)).sum();
    // Among equals, the least memory.
    Some(machine.count() + extra + machine.memory()?.0 * 1e-15)
}

/// Where a setup goes in an order other than the simplest first.
fn place(trial: &Trial, order: Sort) -> Option<f64> {
    let (machine, estimate) = (trial.setup.machine.as_ref()?, &trial.estimate);
    Some(match order {
        Sort::Simplest => return None,
        Sort::Memory => machine.memory()?.0,
        Sort::Decode => -estimate.writing?.speed.0,
        Sort::Ttft => estimate.first_token?.0,
        Sort::Total => estimate.total?.0,
        Sort::Vendor => {
            let device = machine.preset()?;
            Vendor::ALL.iter().position(|vendor| makes(*vendor, device))? as f64
        }
    })
}

fn makes(vendor: Vendor, device: &Device) -> bool {
    device.vendor.eq_ignore_ascii_case(vendor.id())
}

/// Those without a key go last, and equal ones keep their order.
fn sorted(trials: Vec<Trial>, key: &dyn Fn(&Trial) -> Option<f64>) -> Vec<Trial> {
    ranked(trials.into_iter().map(|trial| (key(&trial).unwrap_or(f64::INFINITY), trial)).collect())
}

fn found(heading: &'static str, trials: Vec<Trial>, title: fn(&Setup) -> Option<String>) -> Found {
    let table =
        |name, columns: &[&'static str], trials: Vec<Trial>, cells: fn(&Trial) -> Vec<_>| {
            let row = |trial: Trial| {
                let offload = if trial.offloads() { ", experts in RAM" } else { "" };
                let title = title(&trial.setup).unwrap_or_default() + offload;
                Row::of([vec![title.into()], cells(&trial)].concat()).choosing(trial.changes)
            };
            Table::new(name, &[&[heading], columns].concat(), trials.into_iter().map(row).collect())
        };
    let (matches, misses): (Vec<_>, _) =
        trials.into_iter().partition(|trial| trial.lacks.is_empty());
    let mut nearest_first = sorted(misses, &|trial| Some(trial.shortfall()));
    let near = nearest_first.partition_point(|trial| trial.shortfall() <= NEAR);
    nearest_first.truncate(if matches.is_empty() { near.max(FEWEST_MISSES) } else { near });
    Found {
        matches: table("These meet your targets", &FIGURES, matches, figures),
        near_misses: table("Near misses", &["What it lacks"], nearest_first, lacks),
    }
}

/// The cells under `FIGURES`.
fn figures(Trial { setup, estimate, .. }: &Trial) -> Vec<Cell> {
    let memory = estimate.memory.as_ref().map(Memory::allocated);
    vec![
        phase_cell(setup, estimate.writing),
        estimate.first_token.into(),
        estimate.total.into(),
        memory.into(),
    ]
}

fn lacks(trial: &Trial) -> Vec<Cell> {
    vec![list(&trial.lacks.iter().map(|lack| lack.describe()).collect::<Vec<_>>()).into()]
}

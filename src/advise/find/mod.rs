//! Searches of the catalogue: hardware for a model, models for a machine, and quants for both.

mod market;
mod search;
pub(crate) mod shortlist;
mod tables;
mod trial;

use std::borrow::Borrow;

use super::fixes::choosing_quant;
use super::{Outcome, Row, Table, phase_cell, ranked};
use crate::catalog::{self, Catalog, Device};
use crate::print::{grouped, tokens};
use crate::scenario::{Choice, Key, Settings, Sort, View};
use crate::setup::{Machine, Model, Setup};
use crate::table::Cell;
use search::Search;
use tables::Listing;

pub(crate) use market::Market;
pub(crate) use search::COMFORTABLE_CONTEXT;
pub use search::USUAL_MIN_DECODE;
pub(crate) use tables::context_cell;
pub(crate) use trial::Trial;

/// A lead of less than this is within the error of the estimates.
const CLEAR_LEAD: f64 = 1.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub matches: Table,
    pub near_misses: Table,
}

impl Found {
    pub(crate) fn tables(self) -> Vec<Table> {
        vec![self.matches, self.near_misses]
    }
}

/// The setups that do this work with this model, for each device the smallest of each kind.
pub fn hardware(settings: &Settings, devices: &'static [Device]) -> Found {
    Market::new(settings, devices).found()
}

/// The models that run well on this machine, the largest first.
pub fn models(settings: &Settings, models: &'static [catalog::Model]) -> Found {
    let search = Search::new(settings);
    let trials: Vec<Trial> =
        named_like(settings, models).filter_map(|it| search.of_model(it)).collect();
    Listing::Models.found(&sorted(trials.iter().collect(), &|trial| Some(-trial.params())))
}

/// This model on this machine, in every quant that the runtime has.
pub fn quants(settings: &Settings, setup: &Setup) -> Table {
    let engine = setup.software.engine();
    let row = |quant| {
        // A known speed is that of one quant.
        let changes = choosing_quant(quant).without(Key::Decode).without(Key::Prefill);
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

/// The order of the machines. Whoever names a budget wants the most for it.
pub(crate) fn order(settings: &Settings) -> Sort {
    let usual = if settings.has(Key::Budget) { Sort::Total } else { Sort::Simplest };
    settings.chosen().unwrap_or(usual)
}

/// The models whose names have every word of `like`.
fn named_like(
    settings: &Settings,
    models: &'static [catalog::Model],
) -> impl Iterator<Item = &'static catalog::Model> + use<> {
    let words = settings.text(Key::Like).unwrap_or_default().split_whitespace();
    let words: Vec<String> = words.map(str::to_ascii_lowercase).collect();
    models.iter().filter(move |model| {
        let name = model.name.to_ascii_lowercase();
        words.iter().all(|word| name.contains(word) || model.id.contains(word))
    })
}

/// Those without a key go last, and equal ones keep their order.
fn sorted<T: Borrow<Trial>>(trials: Vec<T>, key: &dyn Fn(&Trial) -> Option<f64>) -> Vec<T> {
    let keyed = |trial: T| (key(trial.borrow()).unwrap_or(f64::INFINITY), trial);
    ranked(trials.into_iter().map(keyed).collect())
}

//! All that the command line says about a scenario. As JSON, it is the public output.

use serde::Serialize;
use tokenpace::advise::cost::{self, Cost};
use tokenpace::advise::job::{Conversation, Jobs};
use tokenpace::advise::{bandwidths, charts, compare, find, fixes, flags};
use tokenpace::catalog::Catalog;
use tokenpace::estimate::{Estimate, Step};
use tokenpace::report::json::Figures;
use tokenpace::report::{Table, notices, words};
use tokenpace::scenario::{Key, Problem, Scenario, Settings};
use tokenpace::setup::Setup;

#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    pub first: OneSetup,
    pub query: String,
    /// The setups of `b.`, `c.` and `d.`.
    pub others: Vec<OneSetup>,
    pub comparison: Option<Comparison>,
    pub tables: Vec<Table>,
    /// What is exported when the query asks for no table.
    #[serde(skip)]
    pub summary: Table,
    pub working: Vec<Step>,
}

#[derive(Serialize)]
pub struct OneSetup {
    pub setup: String,
    pub verdict: String,
    #[serde(flatten)]
    pub figures: Figures,
    pub crossover_prompt: Option<f64>,
    pub notices: Vec<String>,
    pub fixes: Vec<String>,
    pub job: Option<Job>,
    pub cost: Option<Cost>,
    pub command: Option<String>,
    #[serde(skip)]
    pub estimate: Estimate,
}

#[derive(Serialize)]
pub struct Comparison {
    pub verdict: String,
    pub flip_prompt: Option<f64>,
}

#[derive(Serialize)]
pub struct Job {
    pub summary: String,
    pub turns_s: Option<f64>,
    pub turns_uncached_s: Option<f64>,
    pub stops_at_turn: Option<f64>,
    pub documents_s: Option<f64>,
    pub best_batch: Option<f64>,
    #[serde(skip)]
    turn_by_turn: Option<Table>,
}

impl Answer {
    pub fn new(scenario: &Scenario, link_notices: Vec<String>) -> Result<Self, Problem> {
        let setups = scenario.setups()?;
        let one = |index: usize| OneSetup::new(&scenario.settings(index), &setups[index]);
        let mut first = one(0);
        first.notices.splice(0..0, link_notices);
        let comparison = (setups.len() > 1).then(|| Comparison {
            verdict: words::joined(compare::verdict(&setups)),
            flip_prompt: compare::flip(&setups).map(|flip| flip.prompt),
        });
        Ok(Self {
            query: scenario.query(),
            others: (1..setups.len()).map(one).collect(),
            comparison,
            tables: tables(&scenario.pinned().first, &setups, &first),
            summary: compare::table(&setups),
            working: Estimate::explained(&setups[0]).1,
            first,
        })
    }
}

impl OneSetup {
    fn new(settings: &Settings, setup: &Setup) -> Self {
        let estimate = Estimate::of(setup);
        let settings = &setup.pin(settings);
        let has_prices = [Key::Price, Key::Electricity, Key::ApiInput, Key::ApiOutput]
            .into_iter()
            .any(|key| settings.has(key));
        Self {
            setup: setup.describe(),
            verdict: words::joined(words::verdict(setup, &estimate)),
            figures: Figures::new(setup, &estimate),
            crossover_prompt: charts::crossover(setup),
            notices: notices(settings, setup, &estimate),
            fixes: fixes::all(settings, setup)
                .iter()
                .map(|fix| format!("{}: {} ({})", fix.label, fix.outcome, fix.changes.query()))
                .collect(),
            job: Job::new(setup),
            cost: has_prices.then(|| Cost::new(settings, setup, &estimate)),
            command: flags::command(setup),
            estimate,
        }
    }
}

impl Job {
    fn new(setup: &Setup) -> Option<Self> {
        let Jobs { conversation, bulk, summaries } = Jobs::new(setup);
        let turns = conversation.as_ref();
        (!summaries.is_empty()).then(|| Self {
            summary: summaries.join(" "),
            turns_s: turns.map(|job| job.total.0),
            turns_uncached_s: turns.map(|job| job.total_uncached.0),
            stops_at_turn: turns.and_then(|job| job.stops_at),
            turn_by_turn: turns.map(Conversation::table),
            documents_s: bulk.map(|job| job.total.0),
            best_batch: bulk.map(|job| job.batch),
        })
    }
}

/// The tables that the query asks for.
fn tables(settings: &Settings, setups: &[Setup], first: &OneSetup) -> Vec<Table> {
    let (catalog, setup) = (Catalog::bundled(), &setups[0]);
    let both = |found: find::Found| vec![found.matches, found.near_misses];
    let of_view = match settings.choice(Key::View) {
        Some("find") => both(find::hardware(settings, &catalog.devices)),
        Some("models") => both(find::models(settings, &catalog.models)),
        Some("quants") => vec![find::quants(settings, setup)],
        _ => Vec::new(),
    };
    let wants_bandwidths =
        settings.has(Key::Bandwidths) || settings.choice(Key::Embed) == Some("table");
    let optional = [
        (setups.len() > 1).then(|| compare::table(setups)),
        first.job.as_ref().and_then(|job| job.turn_by_turn.clone()),
        first.cost.map(|_| cost::table(settings, setup, &first.estimate)),
        wants_bandwidths.then(|| bandwidths::table(settings, setup)),
    ];
    optional.into_iter().flatten().chain(of_view).collect()
}

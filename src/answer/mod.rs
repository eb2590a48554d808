//! All that is said about a scenario, as data. The page and the command line only lay it out.
//!
//! Each part is a method, so that a shell pays only for what it shows.

mod accuracy;
mod assumptions;
pub mod card;
mod comparison;
pub mod embed;
pub mod finding;
mod gauge;
pub mod guide;
mod inputs;
pub mod json;
mod measure;
mod one_setup;
mod origins;
mod output;
mod remarks;
pub mod serving;
pub mod stops;
mod teaching;
pub mod timeline;
pub(crate) mod verdict;
mod warnings;
pub mod words;

pub use assumptions::assumptions;
pub use comparison::Comparison;
pub use gauge::Gauge;
pub use one_setup::SetupAnswer;
pub use teaching::OtherWay;
pub use warnings::{Warning, warnings};

use crate::advise::{Table, compare, cost, find};
use crate::catalog::Catalog;
use crate::estimate::Estimate;
use crate::scenario::{Choice, Embed, Key, Problem, Scenario, Settings, View};
use crate::setup::Setup;
use finding::Finding;
use serving::Planning;
use words::Verdict;

#[derive(Clone, Debug)]
pub struct Answer {
    scenario: Scenario,
    setups: Vec<SetupAnswer>,
}

impl Answer {
    /// A problem names a key that contradicts the others.
    pub fn of(scenario: &Scenario) -> Result<Self, Problem> {
        let scenario = scenario.pinned();
        let outcomes = compare::outcomes(&scenario.setups()?).into_iter().enumerate();
        let setups = outcomes.map(|(place, it)| SetupAnswer::new(scenario.settings(place), it));
        Ok(Self { setups: setups.collect(), scenario })
    }

    /// What was asked, with its defaults named.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The canonical query, which gives the same answer again.
    pub fn query(&self) -> String {
        self.scenario.written()
    }

    /// Never empty.
    pub fn setups(&self) -> &[SetupAnswer] {
        &self.setups
    }

    pub fn first(&self) -> &SetupAnswer {
        &self.setups[0]
    }

    /// `None` for one setup alone.
    pub fn comparison(&self) -> Option<Comparison<'_>> {
        (self.setups.len() > 1).then(|| self.side_by_side())
    }

    /// The names that tell the setups apart. One setup alone needs none.
    pub fn rivals(&self) -> Vec<String> {
        self.comparison().map(|all| all.names().to_vec()).unwrap_or_default()
    }

    /// What the verdict is about: the setup, or the question that several compete in.
    pub fn subject(&self) -> String {
        match &self.setups[..] {
            [only] => only.title(),
            all => words::question(&all.iter().map(|it| it.setup().clone()).collect::<Vec<_>>()),
        }
    }

    /// What a browser's tab and history call it: the link's name first, where it has one.
    pub fn tab_title(&self) -> String {
        let first = &self.scenario.first;
        match (first.text(Key::Title), first.view()) {
            (Some(name), View::Calculator) => format!("{name} · tokenpace"),
            (Some(name), view) => format!("{name} · {} · tokenpace", view.name()),
            (None, View::Calculator) => format!("{} · tokenpace", self.subject()),
            (None, view) => format!("{} · tokenpace", view.name()),
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.comparison().map_or_else(|| self.first().verdict(), |all| all.verdict())
    }

    /// The verdict in one line.
    pub fn in_brief(&self) -> String {
        self.comparison().map_or_else(|| self.first().verdict().0, |all| all.in_brief())
    }

    /// Each setup's whole job, a row each.
    pub fn summary(&self) -> Table {
        self.side_by_side().table()
    }

    /// The tables that the query asks for.
    pub fn tables(&self) -> Vec<Table> {
        let (first, settings) = (self.first(), self.first().settings());
        let mut tables = Vec::new();
        tables.extend(self.comparison().map(|all| all.table()));
        tables.extend(first.turns());
        // A plan has costs of its own, and the calculator's machine is beside the point.
        if settings.view() != View::Serve {
            tables.extend(first.cost().map(|_| first.cost_table()));
        }
        if settings.has(Key::Bandwidths) || settings.chosen() == Some(Embed::Table) {
            tables.push(first.bandwidths());
        }
        tables.extend(self.search());
        let is_priced = self.setups.iter().any(|setup| setup.cost().is_some());
        if self.setups.len() > 1 && (is_priced || settings.has(Key::Prices)) {
            tables.push(self.costs());
        }
        tables
    }

    /// The results of the search that is open: what meets the targets and then, but for quants,
    /// the near misses. A budget adds the machines that have no price.
    pub fn search(&self) -> Vec<Table> {
        let (catalog, settings) = (Catalog::figures(), self.first().settings());
        match settings.view() {
            View::Find => find::Market::new(settings, &catalog.devices).tables(),
            View::Models => find::models(settings, &catalog.models).tables(),
            View::Quants => vec![self.first().quants()],
            View::Serve => Planning::of(settings).tables(),
            _ => Vec::new(),
        }
    }

    /// What the open search for models, for hardware or for a plan recommends.
    pub fn finding(&self) -> Option<Finding> {
        let settings = self.first().settings();
        match settings.view() {
            View::Find => Some(Finding::of_hardware(settings)),
            View::Models => Some(Finding::of_models(settings)),
            View::Serve => Some(Planning::of(settings).finding()),
            _ => None,
        }
    }

    /// The plans for serving the model, where that view is open.
    pub fn planning(&self) -> Option<Planning> {
        let settings = self.first().settings();
        (settings.view() == View::Serve).then(|| Planning::of(settings))
    }

    /// Each setup's price and running cost, a row each.
    pub fn costs(&self) -> Table {
        let names = self.side_by_side().names().to_vec();
        let setups = self.setups.iter().map(|it| (it.settings(), it.outcome()));
        cost::side_by_side(names.into_iter().zip(setups).collect())
    }

    fn side_by_side(&self) -> Comparison<'_> {
        Comparison::of(self.setups.iter().map(SetupAnswer::outcome))
    }
}

/// Any refusal, the warnings, the assumptions and then the origins, as plain sentences.
pub fn notices(settings: &Settings, setup: &Setup, estimate: &Estimate) -> Vec<String> {
    let warnings = warnings(settings, setup, estimate).into_iter().map(|warning| warning.text);
    let refusal = setup
        .refusal()
        .map(|refusal| format!("{}: {}.", refusal.headline(setup), refusal.describe(setup)));
    let notes = [assumptions(settings, setup), origins::origins(settings, setup)].concat();
    refusal.into_iter().chain(warnings).chain(notes).collect()
}

//! A good scenario, worked out once for every part of the page.

use std::sync::Arc;

use tokenpace::advise::compare;
use tokenpace::estimate::Estimate;
use tokenpace::scenario::{Key, Problem, Scenario, Settings};
use tokenpace::setup::Setup;

/// The lists have one entry for each setup.
#[derive(Default)]
pub struct Snapshot {
    pub scenario: Scenario,
    pub settings: Vec<Settings>,
    pub setups: Vec<Setup>,
    pub estimates: Vec<Estimate>,
}

impl Snapshot {
    /// The selected setup's place, unless that setup is gone or a search is open, whose rows are
    /// changes to the first.
    pub fn place_of(&self, selected: usize) -> usize {
        let is_searching =
            self.scenario.first.choice(Key::View).is_some_and(|view| view != "calculator");
        if is_searching { 0 } else { selected.min(self.setups.len() - 1) }
    }

    pub fn at(&self, selected: usize) -> (&Settings, &Setup, &Estimate) {
        let place = self.place_of(selected);
        (&self.settings[place], &self.setups[place], &self.estimates[place])
    }

    pub fn new(scenario: &Scenario) -> Result<Arc<Self>, Problem> {
        let scenario = scenario.pinned();
        let setups = scenario.setups()?;
        let settings = (0..setups.len()).map(|index| scenario.settings(index)).collect();
        let estimate = if setups.len() > 1 { compare::estimate } else { Estimate::of };
        Ok(Arc::new(Self {
            estimates: setups.iter().map(estimate).collect(),
            scenario,
            settings,
            setups,
        }))
    }
}

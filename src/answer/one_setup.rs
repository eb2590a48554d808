//! All that is said about one setup.

use super::timeline::Timeline;
use super::words::Verdict;
use super::{Warning, assumptions, notices, verdict, warnings};
use crate::advise::cost::{self, Cost};
use crate::advise::fixes::{self, Fix};
use crate::advise::job::Conversation;
use crate::advise::{Obstacle, Outcome, Table, bandwidths, flags, phase_cell, speed_cell};
use crate::estimate::{Estimate, Phase, Step};
use crate::scenario::{Key, Settings};
use crate::setup::Setup;
use crate::units::Speed;

#[derive(Clone, Debug)]
pub struct SetupAnswer {
    settings: Settings,
    outcome: Outcome,
}

impl SetupAnswer {
    pub(super) fn new(settings: Settings, outcome: Outcome) -> Self {
        Self { settings, outcome }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn setup(&self) -> &Setup {
        &self.outcome.setup
    }

    /// Of the first request.
    pub fn estimate(&self) -> &Estimate {
        &self.outcome.estimate
    }

    /// Of the whole job.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        self.outcome.obstacle
    }

    pub fn title(&self) -> String {
        self.setup().describe()
    }

    pub fn verdict(&self) -> Verdict {
        verdict::of(&self.outcome)
    }

    /// A phase's speed, with as many digits as it deserves.
    pub fn rate(&self, phase: Option<Phase>) -> String {
        phase_cell(self.setup(), phase).text()
    }

    /// The same for any other speed of this setup.
    pub fn speed(&self, speed: Speed) -> String {
        speed_cell(self.setup(), Some(speed)).text()
    }

    /// Where the whole job's time goes. `None` where it cannot be done.
    pub fn timeline(&self) -> Option<Timeline> {
        Timeline::of(&self.outcome)
    }

    /// Changes that would let it do the whole job. There are none where nothing is in the way.
    pub fn fixes(&self) -> Vec<Fix> {
        fixes::all(&self.settings, self.setup())
    }

    pub fn warnings(&self) -> Vec<Warning> {
        warnings(&self.settings, self.setup(), self.estimate())
    }

    pub fn assumptions(&self) -> Vec<String> {
        assumptions(&self.settings, self.setup())
    }

    /// The warnings and then the assumptions.
    pub fn notices(&self) -> Vec<String> {
        notices(&self.settings, self.setup(), self.estimate())
    }

    pub fn command(&self) -> Option<String> {
        flags::command(self.setup())
    }

    /// `None` until a price is given.
    pub fn cost(&self) -> Option<Cost> {
        let prices = [Key::Price, Key::Electricity, Key::ApiInput, Key::ApiOutput];
        let is_priced = prices.into_iter().any(|key| self.settings.has(key));
        is_priced.then(|| Cost::of(&self.settings, &self.outcome))
    }

    pub fn cost_table(&self) -> Table {
        cost::table(&self.settings, self.setup(), self.estimate())
    }

    /// `None` unless it is a chat of several turns that can be timed.
    pub fn turns(&self) -> Option<Table> {
        self.outcome.jobs().conversation.as_ref().map(Conversation::table)
    }

    pub fn bandwidths(&self) -> Table {
        bandwidths::table(&self.settings, self.setup())
    }

    /// Every term of the first request's estimate.
    pub fn working(&self) -> Vec<Step> {
        Estimate::explained(self.setup()).1
    }
}

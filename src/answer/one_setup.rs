//! All that is said about one setup.

use super::assumptions::deciding_keys;
use super::timeline::Timeline;
use super::words::{Verdict, pace_under_load};
use super::{Warning, assumptions, inputs, notices, verdict, warnings};
use crate::advise::cost::{self, Cost};
use crate::advise::fixes::{self, Fix};
use crate::advise::job::Conversation;
use crate::advise::{Obstacle, Outcome, Table, bandwidths, find, flags, phase_cell, speed_cell};
use crate::estimate::{Estimate, Phase, Service, Step};
use crate::scenario::{Changes, Key, Settings, Statistic};
use crate::setup::Setup;
use crate::units::{Seconds, Speed};

/// It speaks of the run that really happens, which is the spilled one where that gets further.
#[derive(Clone, Debug)]
pub struct SetupAnswer {
    settings: Settings,
    as_asked: Outcome,
    spilled: Option<(Outcome, Changes)>,
}

impl SetupAnswer {
    pub(super) fn new(settings: Settings, as_asked: Outcome) -> Self {
        Self { settings, spilled: as_asked.spilled(), as_asked }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn setup(&self) -> &Setup {
        &self.outcome().setup
    }

    /// Of the first request.
    pub fn estimate(&self) -> &Estimate {
        &self.outcome().estimate
    }

    /// Of the whole job.
    pub fn outcome(&self) -> &Outcome {
        match self.spilled() {
            Some(spilled) if spilled.outlasts(&self.as_asked) => spilled,
            _ => &self.as_asked,
        }
    }

    /// With all of the model where the keys put it.
    pub fn as_asked(&self) -> &Outcome {
        &self.as_asked
    }

    /// With part of it moved to RAM by the runtime, whether or not RAM holds that.
    pub fn spilled(&self) -> Option<&Outcome> {
        self.spilled.as_ref().map(|(outcome, _)| outcome)
    }

    /// The keys that would place the model as the runtime has.
    pub fn spill(&self) -> Option<&Changes> {
        self.spilled.as_ref().map(|(_, changes)| changes)
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        self.outcome().obstacle
    }

    /// Whether something is in its way or it spills, which must be said beside any of its figures.
    pub(crate) fn is_remarkable(&self) -> bool {
        self.obstacle().is_some() || self.spill().is_some()
    }

    pub(super) fn serves_several(&self) -> bool {
        self.setup().work.serves_several()
    }

    /// The keys that decide this answer though most people leave them at a guess, to be offered
    /// beside it. They stay in the list once they are typed.
    pub fn deciding_keys(&self) -> Vec<Key> {
        deciding_keys(&self.spilled().unwrap_or(&self.as_asked).setup)
    }

    pub fn title(&self) -> String {
        inputs::title(&self.settings, self.setup())
    }

    /// The title, with the lengths.
    pub fn caption(&self) -> String {
        format!("{}, for {}.", self.title(), super::words::work(self.setup()))
    }

    pub fn verdict(&self) -> Verdict {
        match self.spilled() {
            Some(spilled) => verdict::with_spill(&self.as_asked, spilled),
            None => verdict::of(&self.as_asked),
        }
    }

    /// What the slowest requests of a stream get, where the figures are means.
    pub fn slowest(&self) -> Option<String> {
        let service = Service::of(self.setup(), self.outcome().seen()?);
        let (ttft, tpot) = (service.ttft_p99?, service.tpot_p99?);
        let tpot = if self.setup().work.to_write() > 0.0 { tpot } else { Seconds(0.0) };
        Some(format!("These are means. {}", pace_under_load(Statistic::Percentile, [ttft, tpot])))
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
        Timeline::of(self.outcome())
    }

    /// Changes that would let it do the whole job with no spill. There are none where it does.
    pub fn fixes(&self) -> Vec<Fix> {
        fixes::all(&self.settings, &self.as_asked.setup)
    }

    pub fn warnings(&self) -> Vec<Warning> {
        warnings(&self.settings, self.setup(), self.estimate())
    }

    pub fn assumptions(&self) -> Vec<String> {
        assumptions(&self.settings, self.setup())
    }

    /// Whose file the size is, and which figures are unconfirmed.
    pub fn origins(&self) -> Vec<String> {
        super::origins::origins(&self.settings, self.setup())
    }

    /// Any refusal, the warnings, the assumptions and then the origins.
    pub fn notices(&self) -> Vec<String> {
        notices(&self.settings, self.setup(), self.estimate())
    }

    pub fn command(&self) -> Option<String> {
        flags::command(self.setup())
    }

    /// `None` until a price is given.
    pub fn cost(&self) -> Option<Cost> {
        self.cost_of(self.outcome())
    }

    pub(super) fn cost_of(&self, outcome: &Outcome) -> Option<Cost> {
        let prices = [Key::Price, Key::Electricity, Key::ApiInput, Key::ApiOutput];
        let is_priced = prices.into_iter().any(|key| self.settings.has(key));
        is_priced.then(|| Cost::of(&self.settings, outcome))
    }

    pub fn cost_table(&self) -> Table {
        cost::table(&self.settings, self.setup(), self.estimate())
    }

    /// `None` unless it is a chat of several turns that can be timed.
    pub fn turns(&self) -> Option<Table> {
        self.outcome().jobs().conversation.as_ref().map(Conversation::table)
    }

    pub fn bandwidths(&self) -> Table {
        bandwidths::table(&self.settings, &self.as_asked.setup)
    }

    /// The same model in every quant that the runtime has.
    pub fn quants(&self) -> Table {
        find::quants(&self.settings, &self.as_asked.setup)
    }

    /// Every term of the first request's estimate.
    pub fn working(&self) -> Vec<Step> {
        Estimate::explained(self.setup()).1
    }
}

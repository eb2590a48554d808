//! The few models that an owner should try first. Nothing here knows how good a model is.

use super::search::Search;
use super::trial::Trial;
use super::{CLEAR_LEAD, named_like, sorted};
use crate::advise::flags;
use crate::catalog::Model;
use crate::names::order;
use crate::scenario::Settings;

/// A model is comfortable only with room for a chat this long.
pub const COMFORTABLE_CONTEXT: f64 = 8192.0;
/// Few chats are longer, so more than this wins nothing.
pub const AMPLE_CONTEXT: f64 = 262_144.0;
/// Models within this share of the best are near equals.
const NEAR_EQUAL: f64 = 0.75;
/// A model is still useful at a third of the largest one's size, within these bounds.
const USEFUL_PARAMS: (f64, f64) = (3e9, 20e9);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Largest,
    Longest,
    Quickest,
}

pub struct Shortlist {
    comfortable: Vec<Trial>,
    popular: Vec<&'static Model>,
}

impl Shortlist {
    pub fn new(settings: &Settings, models: &'static [Model]) -> Self {
        let search = Search::new(settings).with_room_for(COMFORTABLE_CONTEXT);
        let comfortable = named_like(settings, models).filter_map(|it| search.of_usual_model(it));
        Self { comfortable: comfortable.collect(), popular: order::popular(models).collect() }
    }

    /// Each model with the roles that it wins. There are none where nothing is comfortable.
    pub fn picks(&self) -> Vec<(&Trial, Vec<Role>)> {
        let all = || self.comfortable.iter().collect::<Vec<_>>();
        let (any, named) =
            (self.best(Role::Largest, all(), false), self.best(Role::Largest, all(), true));
        let Some(any) = any else { return Vec::new() };
        // A command that can be pasted as it is counts for much, but not for half the size.
        let named = named.filter(|named| named.params() >= any.params() / 2.0);
        let largest = named.unwrap_or(any);
        let floor = useful_params(largest.params());
        let mut picks = vec![(largest, vec![Role::Largest])];
        for (role, lead) in [(Role::Longest, 1.0), (Role::Quickest, CLEAR_LEAD)] {
            let held = picks.iter().map(|(pick, _)| role.measure(pick)).enumerate();
            let (holder, bar) = held.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
            let mut rivals = all();
            rivals.retain(|trial| {
                let is_picked = picks.iter().any(|(pick, _)| pick.changes == trial.changes);
                !is_picked && trial.params() >= floor && role.measure(trial) >= bar * lead
            });
            match self.best(role, rivals, named.is_some()) {
                Some(rival) => picks.push((rival, vec![role])),
                None => picks[holder].1.push(role),
            }
        }
        picks
    }

    /// Of the near equals a popular one, and then one that was made for a long context, as the
    /// more recent are.
    fn best<'a>(&self, role: Role, trials: Vec<&'a Trial>, needs_file: bool) -> Option<&'a Trial> {
        let is_fit = |trial: &&&Trial| !needs_file || flags::names_its_file(&trial.setup);
        let mut best_first = sorted(trials, &|trial| Some(-role.measure(trial)));
        let bar = role.measure(best_first.iter().find(is_fit)?) * NEAR_EQUAL;
        best_first.retain(|trial| role.measure(trial) >= bar);
        let preferred = sorted(best_first, &|trial| {
            let model = trial.setup.model.as_ref()?;
            let popularity =
                if self.popular.contains(&model.preset?) { AMPLE_CONTEXT } else { 0.0 };
            Some(-popularity - model.shape.max_context?.min(AMPLE_CONTEXT))
        });
        preferred.iter().find(is_fit).copied()
    }
}

/// The size below which a model is not worth its speed, beside one of this size.
pub fn useful_params(largest: f64) -> f64 {
    (largest / 3.0).clamp(USEFUL_PARAMS.0, USEFUL_PARAMS.1).min(largest)
}

impl Role {
    fn measure(self, trial: &Trial) -> f64 {
        match self {
            Self::Largest => trial.params(),
            Self::Longest => trial.context().unwrap_or_default().min(AMPLE_CONTEXT),
            Self::Quickest => trial.decode(),
        }
    }
}

//! The few models that an owner should try first. Nothing here knows how good a model is.

use super::search::Search;
use super::trial::Trial;
use super::{CLEAR_LEAD, named_like, sorted};
use crate::advise::flags;
use crate::catalog::Model;
use crate::names::order;
use crate::ranking::ranked;
use crate::scenario::{Key, Settings};

/// Few chats are longer, so more than this wins nothing.
const AMPLE_CONTEXT: f64 = 262_144.0;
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
    search: Search,
    comfortable: Vec<Trial>,
    popular: Vec<&'static Model>,
}

impl Shortlist {
    pub fn new(settings: &Settings, models: &'static [Model]) -> Self {
        let search = Search::new(settings).comfortable();
        let (newest, popular) =
            (newest_generations(models), order::popular(models).collect::<Vec<_>>());
        let is_outdated = |model: &Model| {
            let behind = |(family, own)| newest.iter().any(|it| it.0 == family && it.1 >= own + 2);
            generation(model).is_some_and(behind)
        };
        // Whoever asks for a model by name wants it, however old.
        let wanted =
            named_like(settings, models).filter(|it| settings.has(Key::Like) || !is_outdated(it));
        let comfortable = wanted.filter_map(|it| search.of_usual_model(it));
        Self { comfortable: comfortable.collect(), popular, search }
    }

    /// Each model with the roles that it wins. There are none where nothing is comfortable.
    pub fn picks(&self) -> Vec<(&Trial, Vec<Role>)> {
        let all = self.measured(Role::Largest, &|_| true);
        let (any, named) = (self.best(&all, false), self.best(&all, true));
        let Some(any) = any else { return Vec::new() };
        // A command that can be pasted as it is counts for much, but not for a third of the size.
        let named = named.filter(|named| named.params() >= any.params() * 2.0 / 3.0);
        let largest = named.unwrap_or(any);
        let floor = useful_params(largest.params());
        let mut picks = vec![(largest, vec![Role::Largest])];
        for (role, lead) in [(Role::Longest, 1.0), (Role::Quickest, CLEAR_LEAD)] {
            let held = picks.iter().map(|(pick, _)| self.measure(role, pick)).enumerate();
            let (holder, bar) = held.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
            let is_rival = |trial: &Trial| {
                trial.params() >= floor
                    && picks.iter().all(|(pick, _)| pick.changes != trial.changes)
            };
            let mut rivals = self.measured(role, &is_rival);
            rivals.retain(|(measure, _)| *measure >= bar * lead);
            match self.best(&rivals, named.is_some()) {
                Some(rival) => picks.push((rival, vec![role])),
                None => picks[holder].1.push(role),
            }
        }
        picks
    }

    /// Of the near equals a popular one, and then one that was made for a long context, as the
    /// more recent are.
    fn best<'a>(&self, measured: &[(f64, &'a Trial)], needs_file: bool) -> Option<&'a Trial> {
        let is_fit = |trial: &Trial| !needs_file || flags::names_its_file(&trial.setup);
        let bar = measured.iter().find(|(_, trial)| is_fit(trial))?.0 * NEAR_EQUAL;
        let near_equals = measured.iter().take_while(|it| it.0 >= bar).map(|it| it.1).collect();
        let preferred = sorted(near_equals, &|trial| {
            let model = trial.setup.model.as_ref()?;
            let popularity =
                if self.popular.contains(&model.preset?) { AMPLE_CONTEXT } else { 0.0 };
            Some(-popularity - model.shape.max_context?.min(AMPLE_CONTEXT))
        });
        preferred.into_iter().find(|trial| is_fit(trial))
    }

    /// The longest chat that it holds and still writes at a bearable speed, up to an ample one.
    pub(crate) fn long_context(&self, trial: &Trial) -> f64 {
        self.search.usable_context(trial, trial.context().unwrap_or_default().min(AMPLE_CONTEXT))
    }

    /// The best first.
    fn measured(&self, role: Role, is_wanted: &dyn Fn(&Trial) -> bool) -> Vec<(f64, &Trial)> {
        let wanted = self.comfortable.iter().filter(|trial| is_wanted(trial));
        let measured = wanted.map(|trial| (self.measure(role, trial), trial));
        ranked(measured.map(|it| (-it.0, it)).collect())
    }

    fn measure(&self, role: Role, trial: &Trial) -> f64 {
        match role {
            Role::Largest => trial.params(),
            Role::Longest => self.long_context(trial),
            Role::Quickest => trial.decode(),
        }
    }
}

/// The family and the generation in an id: `llama` and 3 in `llama-3.1-8b`, but none in `yi-34b`.
fn generation(model: &Model) -> Option<(&str, u32)> {
    let (family, rest) = model.id.split_at(model.id.find(|c: char| !c.is_ascii_alphabetic())?);
    let word = rest.trim_start_matches(['-', 'v']).split('-').next()?;
    let is_version = word.chars().all(|c| c.is_ascii_digit() || c == '.');
    if is_version { Some((family, word.split('.').next()?.parse().ok()?)) } else { None }
}

fn newest_generations(models: &[Model]) -> Vec<(&str, u32)> {
    let mut newest: Vec<(&str, u32)> = Vec::new();
    for (family, own) in models.iter().filter_map(generation) {
        match newest.iter_mut().find(|it| it.0 == family) {
            Some((_, latest)) => *latest = own.max(*latest),
            None => newest.push((family, own)),
        }
    }
    newest
}

/// The size below which a model is not worth its speed, beside one of this size.
pub(crate) fn useful_params(largest: f64) -> f64 {
    (largest / 3.0).clamp(USEFUL_PARAMS.0, USEFUL_PARAMS.1).min(largest)
}

//! Which constants are fitted, where they start, and what holds them back.

use serde::Deserialize;
use tokenpace::estimate::Constants;
use tokenpace::estimate::constants::{Constant, Term, Traits};
use tokenpace::print::round_to;

/// How far a factor is expected to lie from 1, in natural-log units. Shares vary less than costs.
const FACTOR_SPREAD: f64 = 0.5;
const SHARE_FACTOR_SPREAD: f64 = 0.2;

/// A row of `data/priors.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prior {
    term: Term,
    /// A physically reasonable value, which the term keeps where no scope fits.
    start: f64,
    /// How far, in natural-log units, a scope is expected to lie from the one around it.
    spread: f64,
    /// One constant is fitted for each. The empty scope fits every setup.
    scopes: Vec<Scope>,
    /// One factor is fitted for each. They cut across the scopes.
    #[serde(default)]
    factors: Vec<Traits>,
    /// Values for scopes that no run measures, and that must not inherit a fitted one.
    #[serde(default)]
    assumed: Vec<(Traits, f64)>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scope {
    Nested(Traits),
    /// Hardware so unlike the rest that it has a start of its own.
    Apart(Traits, f64),
}

/// A constant to be fitted. Its coordinate is its logarithm or, for a share, its logit, so that no
/// time can go negative and no efficiency above 1.
pub struct Unknown {
    term: Term,
    scope: Traits,
    is_factor: bool,
    pub start: f64,
    pub spread: f64,
    /// The unknown that this one is pulled towards. Without one, it is pulled towards `start`.
    pub parent: Option<usize>,
}

#[derive(Default)]
pub struct Priors {
    pub unknowns: Vec<Unknown>,
    fixed: Vec<Constant>,
    assumed: Vec<Constant>,
}

impl Priors {
    pub fn read(json: &str) -> serde_json::Result<Self> {
        let mut priors = Self::default();
        for prior in serde_json::from_str::<Vec<Prior>>(json)? {
            priors.add(prior);
        }
        Ok(priors)
    }

    fn add(&mut self, Prior { term, start, spread, scopes, factors, assumed }: Prior) {
        let everywhere = Traits::default();
        let has_root = matches!(scopes.first(), Some(Scope::Nested(root)) if *root == everywhere);
        if !has_root && start > 0.0 {
            self.fixed.push(Constant { term, scope: everywhere, value: start });
        }
        for scope in scopes {
            let (scope, start, parent) = match scope {
                Scope::Apart(scope, own) => (scope, coordinate(term, own), None),
                Scope::Nested(scope) => {
                    let surrounds = |other: &Unknown| other.term == term && scope.has(other.scope);
                    let parent = self.unknowns.iter().rposition(surrounds);
                    let inherited = parent.map(|parent| self.unknowns[parent].start);
                    (scope, inherited.unwrap_or_else(|| coordinate(term, start)), parent)
                }
            };
            self.unknowns.push(Unknown { term, scope, is_factor: false, start, spread, parent });
        }
        let spread = if term.is_share() { SHARE_FACTOR_SPREAD } else { FACTOR_SPREAD };
        let factor =
            |scope| Unknown { term, scope, is_factor: true, start: 0.0, spread, parent: None };
        self.unknowns.extend(factors.into_iter().map(factor));
        let constant = |(scope, value)| Constant { term, scope, value };
        self.assumed.extend(assumed.into_iter().map(constant));
    }

    pub fn starts(&self) -> Vec<f64> {
        self.unknowns.iter().map(|unknown| unknown.start).collect()
    }

    pub fn constants(&self, coordinates: &[f64]) -> Constants {
        let (mut constants, mut factors) = (self.fixed.clone(), Vec::new());
        for (&Unknown { term, scope, is_factor, .. }, at) in self.unknowns.iter().zip(coordinates) {
            let is_logit = term.is_share() && !is_factor;
            let value = if is_logit { 1.0 / (1.0 + (-at).exp()) } else { at.exp() };
            let list = if is_factor { &mut factors } else { &mut constants };
            list.push(Constant { term, scope, value });
        }
        constants.extend(&self.assumed);
        Constants { constants, factors, ..Constants::default() }
    }

    /// With the three figures that are published.
    pub fn rounded(&self, coordinates: &[f64]) -> Constants {
        let mut rounded = self.constants(coordinates);
        for constant in rounded.constants.iter_mut().chain(&mut rounded.factors) {
            constant.value = round_to(constant.value, 3);
        }
        rounded
    }
}

fn coordinate(term: Term, value: f64) -> f64 {
    if term.is_share() { (value / (1.0 - value)).ln() } else { value.ln() }
}

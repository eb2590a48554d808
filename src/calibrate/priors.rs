//! Which constants are fitted, where they start, and what holds them back.

use serde::Deserialize;
use tokenpace::estimate::Constants;
use tokenpace::estimate::constants::{Constant, Term, Traits};
use tokenpace::print::round_to;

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
    scopes: Vec<Traits>,
    /// Values for scopes that no run measures, and that must not inherit a fitted one.
    #[serde(default)]
    assumed: Vec<(Traits, f64)>,
}

/// A constant to be fitted. Its coordinate is its logarithm or, for a share, its logit, so that no
/// time can go negative and no efficiency above 1.
pub struct Unknown {
    pub term: Term,
    pub scope: Traits,
    pub start: f64,
    pub spread: f64,
    /// The unknown that this one is pulled towards. Without one, it is pulled towards `start`.
    pub parent: Option<usize>,
}

pub struct Priors {
    pub unknowns: Vec<Unknown>,
    fixed: Vec<Constant>,
    assumed: Vec<Constant>,
}

impl Priors {
    pub fn read(json: &str) -> serde_json::Result<Self> {
        let mut priors = Self { unknowns: Vec::new(), fixed: Vec::new(), assumed: Vec::new() };
        for Prior { term, start, spread, scopes, assumed } in
            serde_json::from_str::<Vec<Prior>>(json)?
        {
            if !scopes.contains(&Traits::default()) {
                priors.fixed.push(Constant { term, scope: Traits::default(), value: start });
            }
            priors.assumed.extend(assumed.into_iter().map(|(scope, value)| Constant {
                term,
                scope,
                value,
            }));
            for scope in scopes {
                let surrounds = |other: &Unknown| other.term == term && scope.has(other.scope);
                let parent = priors.unknowns.iter().rposition(surrounds);
                priors.unknowns.push(Unknown {
                    term,
                    scope,
                    start: coordinate(term, start),
                    spread,
                    parent,
                });
            }
        }
        Ok(priors)
    }

    pub fn constants(&self, coordinates: &[f64]) -> Constants {
        let fitted = self.unknowns.iter().zip(coordinates).map(|(unknown, coordinate)| Constant {
            term: unknown.term,
            scope: unknown.scope,
            value: value(unknown.term, *coordinate),
        });
        Constants {
            constants: self
                .fixed
                .iter()
                .copied()
                .chain(fitted)
                .chain(self.assumed.iter().copied())
                .collect(),
            spreads: Vec::new(),
        }
    }

    /// With the three figures that are published.
    pub fn rounded(&self, coordinates: &[f64]) -> Constants {
        let mut rounded = self.constants(coordinates);
        rounded
            .constants
            .iter_mut()
            .for_each(|constant| constant.value = round_to(constant.value, 3));
        rounded
    }
}

fn coordinate(term: Term, value: f64) -> f64 {
    if term.is_share() { (value / (1.0 - value)).ln() } else { value.ln() }
}

fn value(term: Term, coordinate: f64) -> f64 {
    if term.is_share() { 1.0 / (1.0 + (-coordinate).exp()) } else { coordinate.exp() }
}

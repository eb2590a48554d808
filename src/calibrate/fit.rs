//! Levenberg–Marquardt on the logarithmic error, with a robust loss and the priors' pull.

use nalgebra::{DMatrix, DVector};

use crate::priors::Priors;
use crate::runs::Run;

/// Errors beyond about this size count linearly, so that no one odd machine decides a constant.
const ORDINARY_ERROR: f64 = 0.04;
/// So do strains beyond this many spreads: most scopes are like the one around them, and a few are
/// very different.
const ORDINARY_STRAIN: f64 = 0.5;
/// The weight of the priors against that of the runs.
const PULL: f64 = 0.2;
const MOST_ROUNDS: usize = 60;
const SETTLED: f64 = 1e-5;
const NUDGE: f64 = 1e-5;

/// The coordinates of the constants that suit these runs best.
pub fn fit(priors: &Priors, runs: &[&Run]) -> Vec<f64> {
    let problem = Problem::new(priors, runs);
    let mut at = DVector::from_vec(priors.starts());
    let mut damping = 1.0;
    for _ in 0..MOST_ROUNDS {
        let before = problem.loss(&at);
        let (curvature, slope) = problem.linearised(&at);
        let mut after = before;
        while after >= before && damping < 1e9 {
            let damped = &curvature + DMatrix::identity(at.len(), at.len()) * damping;
            let next =
                damped.cholesky().map_or_else(|| at.clone(), |solver| &at - solver.solve(&slope));
            after = problem.loss(&next);
            if after < before {
                (at, damping) = (next, damping / 3.0);
            } else {
                damping *= 4.0;
            }
        }
        if before - after < SETTLED * before {
            break;
        }
    }
    at.as_slice().to_vec()
}

/// A sum of pseudo-Huber terms: one for each run's error, and one for each constant's strain.
struct Problem<'a> {
    priors: &'a Priors,
    runs: &'a [&'a Run],
    /// For each unknown, the runs that it moves. Most move few, which is what makes a fit quick.
    moved: Vec<Vec<usize>>,
    /// For each term, its weight and the size from which it counts linearly.
    scales: Vec<(f64, f64)>,
}

impl<'a> Problem<'a> {
    fn new(priors: &'a Priors, runs: &'a [&'a Run]) -> Self {
        let of_runs = runs.iter().map(|run| (run.weight, ORDINARY_ERROR));
        let scales =
            of_runs.chain(priors.unknowns.iter().map(|_| (PULL, ORDINARY_STRAIN))).collect();
        let moved = vec![(0..runs.len()).collect(); priors.unknowns.len()];
        let mut problem = Self { priors, runs, moved, scales };
        let start = DVector::from_vec(priors.starts());
        let slopes = problem.slopes(&start, &problem.misses(&start));
        for (index, moved) in problem.moved.iter_mut().enumerate() {
            moved.retain(|run| slopes[(*run, index)] != 0.0);
        }
        problem
    }

    /// Each run's error, and then how far each constant lies from what it is pulled towards.
    fn misses(&self, at: &DVector<f64>) -> DVector<f64> {
        let constants = self.priors.constants(at.as_slice());
        let errors = self.runs.iter().map(|run| run.residual(&constants));
        let strains = self.priors.unknowns.iter().zip(at).map(|(unknown, own)| {
            (own - unknown.parent.map_or(unknown.start, |parent| at[parent])) / unknown.spread
        });
        DVector::from_iterator(self.scales.len(), errors.chain(strains))
    }

    fn loss(&self, at: &DVector<f64>) -> f64 {
        let term = |((weight, ordinary), miss): (&(f64, f64), &f64)| weight * ordinary.hypot(*miss);
        self.scales.iter().zip(&self.misses(at)).map(term).sum()
    }

    /// How each miss changes with each unknown.
    fn slopes(&self, at: &DVector<f64>, misses: &DVector<f64>) -> DMatrix<f64> {
        let mut slopes = DMatrix::zeros(misses.len(), at.len());
        for (index, unknown) in self.priors.unknowns.iter().enumerate() {
            let mut nudged = at.clone();
            nudged[index] += NUDGE;
            let constants = self.priors.constants(nudged.as_slice());
            for &run in &self.moved[index] {
                slopes[(run, index)] = (self.runs[run].residual(&constants) - misses[run]) / NUDGE;
            }
            let strain = self.runs.len() + index;
            slopes[(strain, index)] = unknown.spread.recip();
            if let Some(parent) = unknown.parent {
                slopes[(strain, parent)] = -unknown.spread.recip();
            }
        }
        slopes
    }

    /// The Gauss–Newton curvature and the slope of the loss.
    fn linearised(&self, at: &DVector<f64>) -> (DMatrix<f64>, DVector<f64>) {
        let misses = self.misses(at);
        let slopes = self.slopes(at, &misses);
        let mut weighted = slopes.transpose();
        for (term, (weight, ordinary)) in self.scales.iter().enumerate() {
            weighted.column_mut(term).scale_mut(weight / ordinary.hypot(misses[term]));
        }
        (&weighted * slopes, weighted * misses)
    }
}

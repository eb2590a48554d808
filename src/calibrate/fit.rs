//! Levenberg–Marquardt on the logarithmic error, with a robust loss and the priors' pull.

use nalgebra::{DMatrix, DVector};

use crate::priors::Priors;
use crate::runs::Run;

/// Errors beyond about this size count linearly, so that no one odd machine decides a constant.
const ORDINARY_ERROR: f64 = 0.05;
/// The weight of the priors against that of the runs.
const PULL: f64 = 0.02;
const MOST_ROUNDS: usize = 80;
const SETTLED: f64 = 1e-6;
const NUDGE: f64 = 1e-4;

/// The coordinates of the constants that suit these runs best.
pub fn fit(priors: &Priors, runs: &[&Run]) -> Vec<f64> {
    let problem = Problem { priors, runs };
    let mut at = DVector::from_iterator(
        priors.unknowns.len(),
        priors.unknowns.iter().map(|unknown| unknown.start),
    );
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

struct Problem<'a> {
    priors: &'a Priors,
    runs: &'a [&'a Run],
}

impl Problem<'_> {
    fn residuals(&self, at: &DVector<f64>) -> DVector<f64> {
        let constants = self.priors.constants(at.as_slice());
        DVector::from_iterator(
            self.runs.len(),
            self.runs.iter().map(|run| run.residual(&constants)),
        )
    }

    /// How far each constant lies from what it is pulled towards, in units of its spread.
    fn strains(&self, at: &DVector<f64>) -> DVector<f64> {
        DVector::from_fn(at.len(), |index, _| {
            let unknown = &self.priors.unknowns[index];
            (at[index] - unknown.parent.map_or(unknown.start, |parent| at[parent])) / unknown.spread
        })
    }

    /// The pseudo-Huber loss of the runs, and the priors' quadratic one.
    fn loss(&self, at: &DVector<f64>) -> f64 {
        let of_run = |(run, residual): (&&Run, &f64)| run.weight * ORDINARY_ERROR.hypot(*residual);
        let of_runs: f64 = self.runs.iter().zip(&self.residuals(at)).map(of_run).sum();
        of_runs + PULL * self.strains(at).norm_squared()
    }

    /// The Gauss–Newton curvature and the slope of the loss.
    fn linearised(&self, at: &DVector<f64>) -> (DMatrix<f64>, DVector<f64>) {
        let (residuals, strains) = (self.residuals(at), self.strains(at));
        let mut of_runs = DMatrix::zeros(self.runs.len(), at.len());
        let mut of_strains = DMatrix::zeros(at.len(), at.len());
        for index in 0..at.len() {
            let mut nudged = at.clone();
            nudged[index] += NUDGE;
            let constants = self.priors.constants(nudged.as_slice());
            let scope = self.priors.unknowns[index].scope;
            for (row, run) in
                self.runs.iter().enumerate().filter(|(_, run)| run.may_depend_on(scope))
            {
                of_runs[(row, index)] = (run.residual(&constants) - residuals[row]) / NUDGE;
            }
            of_strains.set_column(index, &((self.strains(&nudged) - &strains) / NUDGE));
        }
        let weighted = DMatrix::from_fn(at.len(), self.runs.len(), |index, run| {
            of_runs[(run, index)] * self.runs[run].weight / ORDINARY_ERROR.hypot(residuals[run])
        });
        let pulled = of_strains.transpose() * (2.0 * PULL);
        (&weighted * &of_runs + &pulled * &of_strains, weighted * residuals + pulled * strains)
    }
}

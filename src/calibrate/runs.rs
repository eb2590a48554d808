//! The measurements, ready to be fitted: each with its setup, its owner, its weight and its fold.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::error::Error;

use tokenpace::estimate::Constants;
use tokenpace::evidence::{Credit, Measurement};
use tokenpace::setup::Setup;

pub const FOLDS: usize = 10;
/// An owner's runs share their quirks, so each counts for less the more there are: their number to
/// this power. At −1, a thorough sweep would count no more than a single figure.
const WEIGHT_POWER: f64 = -0.3;
/// A run under load also hangs on a scheduler, a client and a mix of lengths that are not modelled,
/// and its waits far more so.
const SERVING_WEIGHT: f64 = 0.5;
const SERVING_WAIT_WEIGHT: f64 = 0.25;

#[derive(Clone)]
pub struct Run {
    pub measurement: Measurement,
    pub setup: Setup,
    pub owner: String,
    pub at_home: bool,
    pub weight: f64,
    /// All the runs of an owner share a fold.
    pub fold: usize,
}

impl Run {
    /// A flagged run is listed, and neither fitted nor scored.
    pub fn counts(&self) -> bool {
        self.measurement.flag.is_none()
    }

    /// Whether it counts towards the errors and ranges that are not those of servers under load.
    pub fn is_plain(&self) -> bool {
        self.counts() && !self.measurement.is_serving
    }

    pub fn is_under_load(&self) -> bool {
        self.counts() && self.measurement.is_serving
    }

    pub fn predicted(&self, constants: &Constants) -> f64 {
        self.measurement.measure.predict(&self.setup, constants).unwrap_or(f64::NAN)
    }

    /// The logarithm of predicted over measured.
    pub fn residual(&self, constants: &Constants) -> f64 {
        (self.predicted(constants) / self.measurement.measured()).ln()
    }
}

/// Owners are dealt into the folds from the largest down, so that no fold takes much of the
/// evidence away, and those who only ran servers under load come last.
/// A `deal` shuffles those of about the same size.
pub fn prepare(
    measurements: Vec<Measurement>,
    credits: &[Credit],
    deal: Option<u64>,
) -> Result<Vec<Run>, Box<dyn Error>> {
    let (mut runs, mut counts) = (Vec::new(), BTreeMap::<&str, [f64; 2]>::new());
    for measurement in measurements {
        let credit = credits.iter().find(|credit| credit.id == measurement.source);
        let credit = credit.ok_or_else(|| format!("{} has no credit", measurement.source))?;
        let setup = measurement.setup().map_err(|why| format!("{}: {why}", measurement.query))?;
        counts.entry(credit.owner()).or_default()[usize::from(measurement.is_serving)] +=
            f64::from(measurement.flag.is_none());
        let (owner, at_home) = (credit.owner().into(), credit.at_home);
        runs.push(Run { measurement, setup, owner, at_home, weight: 0.0, fold: 0 });
    }
    counts.retain(|_, counts| *counts != [0.0; 2]);

    let mut order: Vec<&str> = counts.keys().copied().collect();
    order.sort_by_key(|owner| {
        let [plain, serving] = counts[owner].map(|count| count as u64);
        let count = if plain > 0 { plain } else { serving };
        let place = deal.map_or((count, 0), |seed| (count.ilog2().into(), hash(seed, owner)));
        Reverse((plain > 0, place))
    });
    let plain = || counts.values().map(|counts| counts[0]).filter(|count| *count > 0.0);
    let mean =
        plain().map(|count| count * count.powf(WEIGHT_POWER)).sum::<f64>() / plain().sum::<f64>();
    for run in &mut runs {
        let Some(place) = order.iter().position(|owner| *owner == run.owner) else { continue };
        let Measurement { is_serving, measure, .. } = run.measurement;
        let count = counts[order[place]][usize::from(is_serving)].max(1.0);
        let trust = match (is_serving, measure.is_wait()) {
            (false, _) => 1.0,
            (true, false) => SERVING_WEIGHT,
            (true, true) => SERVING_WAIT_WEIGHT,
        };
        (run.fold, run.weight) = (place % FOLDS, trust * count.powf(WEIGHT_POWER) / mean);
    }
    Ok(runs)
}

fn hash(seed: u64, text: &str) -> u64 {
    text.bytes().fold(seed, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}

//! The measurements, ready to be fitted: each with its setup, its weight and its fold.

use std::collections::BTreeSet;
use std::error::Error;

use tokenpace::estimate::constants::Traits;
use tokenpace::estimate::{Constants, traits};
use tokenpace::evidence::Measurement;
use tokenpace::setup::Setup;

pub const FOLDS: usize = 5;

pub struct Run {
    pub measurement: Measurement,
    pub setup: Setup,
    pub traits: Traits,
    pub weight: f64,
    /// All the runs of a device share a fold.
    pub fold: usize,
}

impl Run {
    pub fn predicted(&self, constants: &Constants) -> f64 {
        self.measurement.measure.predict(&self.setup, constants).unwrap_or(f64::NAN)
    }

    /// A run with offload also has a CPU in it, so any constant may matter.
    pub fn may_depend_on(&self, scope: Traits) -> bool {
        self.traits.has(scope) || self.setup.software.sets_offload()
    }

    /// The logarithm of predicted over measured.
    pub fn residual(&self, constants: &Constants) -> f64 {
        (self.predicted(constants) / self.measurement.measured()).ln()
    }
}

/// Devices are dealt into the folds in the order of their ids or, given a `deal`, of a hash.
pub fn prepare(
    measurements: Vec<Measurement>,
    deal: Option<u64>,
) -> Result<Vec<Run>, Box<dyn Error>> {
    let setups = measurements.iter().map(Measurement::setup).collect::<Result<Vec<_>, _>>()?;
    let devices: Vec<&str> = setups.iter().map(device).collect();
    let mut order: Vec<&str> =
        devices.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
    if let Some(seed) = deal {
        order.sort_by_key(|id| {
            id.bytes().fold(seed, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
            })
        });
    }
    let folds: Vec<usize> = devices
        .iter()
        .map(|device| order.iter().take_while(|id| *id != device).count() % FOLDS)
        .collect();

    // Runs from one source, and more so from one of its machines, share their quirks. Each counts
    // for less the more of them there are.
    let weight = |(run, device): (&Measurement, &&str)| {
        let same_source =
            || measurements.iter().zip(&devices).filter(|(other, _)| other.source == run.source);
        let same_machine = same_source().filter(|(_, other)| *other == device).count();
        ((same_source().count() * same_machine) as f64).powf(-0.25)
    };
    let weights: Vec<f64> = measurements.iter().zip(&devices).map(weight).collect();
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    let parts = measurements.into_iter().zip(setups).zip(weights).zip(folds);
    Ok(parts
        .map(|(((measurement, setup), weight), fold)| Run {
            measurement,
            traits: traits::family(&setup),
            setup,
            weight: weight / mean,
            fold,
        })
        .collect())
}

fn device(setup: &Setup) -> &'static str {
    let preset = setup.machine.as_ref().and_then(|machine| machine.cards[0].preset);
    preset.map_or("", |device| &device.id)
}

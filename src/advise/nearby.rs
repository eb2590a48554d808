//! The measured runs that are most like a setup. They are shown beside the estimate, and never enter it.

use super::ranked;
use crate::evidence::{Measure, Measurement};
use crate::setup::Setup;

/// The places in `runs` of the nearest `count`, half of them for each phase. Only runs on the same
/// device or of the same model are near, and no flagged one is.
pub fn nearest(setup: &Setup, runs: &[(Measurement, Setup)], count: usize) -> Vec<usize> {
    let is_loaded = setup.work.serves_several();
    let of_phase = |is_of_phase: fn(Measure) -> bool| {
        let candidates = runs.iter().enumerate().filter(|(_, (run, _))| {
            run.flag.is_none() && (is_loaded || !run.is_serving) && is_of_phase(run.measure)
        });
        let by_distance =
            candidates.filter_map(|(place, (_, other))| Some((distance(setup, other)?, place)));
        ranked(by_distance.collect()).into_iter().take(count / 2)
    };
    of_phase(|measure| !measure.is_reading()).chain(of_phase(Measure::is_reading)).collect()
}

/// Roughly, the doublings that part two setups, with the hardware counting most.
fn distance(a: &Setup, b: &Setup) -> Option<f64> {
    let ((model, machine), (other_model, other_machine)) = (a.hardware()?, b.hardware()?);
    let (card, other_card) = (machine.main_card(), other_machine.main_card());
    let is_same_device = card.preset.is_some() && card.preset == other_card.preset;
    let is_same_model = model.preset.is_some() && model.preset == other_model.preset;
    if !is_same_device && !is_same_model {
        return None;
    }
    let ratio = |a: f64, b: f64| (a / b).log2().abs();
    let unlike = |is_same: bool| f64::from(!is_same);
    let terms = [
        2.0 * unlike(is_same_device),
        2.0 * unlike(card.backend == other_card.backend),
        2.0 * unlike(a.software.engine() == b.software.runtime.engine()),
        3.0 * unlike(a.software.sets_offload() == b.software.sets_offload()),
        unlike(is_same_model),
        0.5 * unlike(a.software.is_old == b.software.is_old),
        2.0 * ratio(card.bandwidth.0, other_card.bandwidth.0),
        ratio(machine.count(), other_machine.count()),
        ratio(model.shape.active(), other_model.shape.active()),
        0.5 * ratio(model.shape.params, other_model.shape.params),
        ratio(model.mean_bits(), other_model.mean_bits()),
        0.3 * ratio(a.work.start() + 2048.0, b.work.start() + 2048.0),
        0.7 * ratio(a.work.batch, b.work.batch),
    ];
    Some(terms.iter().sum())
}

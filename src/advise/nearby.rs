//! The measured runs that are most like a setup. They are shown beside the estimate, and never enter it.

use super::ranked;
use crate::evidence::Measurement;
use crate::setup::Setup;

/// The places in `runs` of the nearest `count`, half of them for each phase.
pub fn nearest(setup: &Setup, runs: &[(Measurement, Setup)], count: usize) -> Vec<usize> {
    let of_phase = |is_reading: bool| {
        let phase =
            runs.iter().enumerate().filter(|(_, (run, _))| run.measure.is_reading() == is_reading);
        let by_distance =
            phase.filter_map(|(place, (_, other))| Some((distance(setup, other)?, place)));
        ranked(by_distance.collect()).into_iter().take(count / 2)
    };
    of_phase(false).chain(of_phase(true)).collect()
}

/// Roughly, the doublings that part two setups, with the hardware counting most.
fn distance(a: &Setup, b: &Setup) -> Option<f64> {
    let ((model, machine), (other_model, other_machine)) = (a.hardware()?, b.hardware()?);
    let (card, other_card) = (machine.main_card(), other_machine.main_card());
    let ratio = |a: f64, b: f64| (a / b).log2().abs();
    let unlike = |is_same: bool| f64::from(!is_same);
    let terms = [
        2.0 * unlike(
            card.preset.map(|device| &device.id) == other_card.preset.map(|device| &device.id),
        ),
        2.0 * unlike(card.backend == other_card.backend),
        2.0 * unlike(a.software.engine() == b.software.runtime.engine()),
        3.0 * unlike(a.software.sets_offload() == b.software.sets_offload()),
        unlike(model.name == other_model.name),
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

//! What a runtime moves to RAM by itself when the model does not fit.

use super::obstacle::least_request;
use crate::catalog::Spill;
use crate::estimate::{Memory, largest, placement};
use crate::print::{count, counted};
use crate::scenario::{Changes, Key};
use crate::setup::{Model, Setup, Software};
use crate::units::{Bytes, GIB};

/// The run that really happens.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spilled {
    /// The keys that would place it so: `cpumoe`, `ngl` or both.
    pub changes: Changes,
    /// System RAM may be too small for it in turn.
    pub setup: Setup,
}

/// llama.cpp's fitting leaves this much free on each device.
pub(crate) const KEPT_FREE: Bytes = Bytes(GIB);
/// It shrinks the context of all chats together to this, and no further.
const LEAST_CONTEXT: f64 = 4096.0;

impl Spilled {
    /// `None` where the devices hold the whole job, or where the runtime would move nothing.
    pub fn of(setup: &Setup) -> Option<Self> {
        let (model, machine) = setup.hardware()?;
        let (software, order) = (&setup.software, setup.software.spec().spill);
        // Only a Mac's CPU can have memory that its GPU cannot.
        let has_more = machine.has_system_ram() || machine.main_card().is_mac();
        // Placing anything by hand turns the fitting off, and so does a tensor split.
        let is_fitted =
            order != Spill::Nothing && !software.sets_offload() && machine.ways() == 1.0;
        if !is_fitted
            || !has_more
            || !placement::can_offload(machine, software)
            || setup.is_refused()
        {
            return None;
        }
        let mut trial = Setup { work: least_request(setup, 1.0), ..setup.clone() };
        trial.software.ctx = Some(needed_context(setup));
        if Memory::new(&trial)?.devices().all(|pool| pool.fits() != Some(false)) {
            return None;
        }
        trial.software.ctx = Some(least_context(setup));
        let depth = model.shape.layers.ceil();
        let mut changes = Changes::default();
        if order == Spill::ExpertsFirst && model.shape.experts.is_some() {
            let kept = most(&trial, depth, &|software, kept| software.cpu_moe = depth - kept);
            trial.software.cpu_moe = depth - kept;
            changes = changes.and(Key::CpuMoe, depth - kept);
        }
        if !leaves_enough(&trial) {
            let layers =
                most(&trial, depth, &|software, layers| software.gpu_layers = Some(layers));
            trial.software.gpu_layers = Some(layers);
            changes = changes.and(Key::GpuLayers, layers);
        }
        trial.software = Software { ctx: software.ctx, is_spilled: true, ..trial.software };
        Some(Self { changes, setup: Setup { work: setup.work, ..trial } })
    }
}

/// What a spilled setup has moved: "19 layers’ experts in RAM".
pub(crate) fn describe(setup: &Setup) -> String {
    let Some((model, machine)) = setup.hardware() else { return String::new() };
    let place = if machine.is_unified() { "on the CPU" } else { "in RAM" };
    let (software, depth) = (&setup.software, model.shape.layers.ceil());
    let Some(on_gpu) = software.gpu_layers else {
        return match expert_layers(model, software.cpu_moe) {
            1.0 => format!("1 layer’s experts {place}"),
            layers => format!("{} layers’ experts {place}", count(layers)),
        };
    };
    let layers = layers_in_ram(model, on_gpu);
    if software.cpu_moe > 0.0 {
        return format!("all experts and {} {place}", counted(layers, "layer"));
    }
    format!("{} of {} {place}", count(layers), counted(depth, "layer"))
}

/// The output layer takes one of the GPU's.
pub(super) fn layers_in_ram(model: &Model, on_gpu: f64) -> f64 {
    let depth = model.shape.layers.ceil();
    (depth + 1.0 - on_gpu).min(depth)
}

/// What each chat needs by its last turn, or as far as the model lets it get.
pub(super) fn needed_context(setup: &Setup) -> f64 {
    let length = setup.work.last_turn().end().min(setup.own_limit().unwrap_or(f64::INFINITY));
    setup.software.ctx.unwrap_or(length.max(setup.work.end()).max(1.0))
}

/// The same, with the room for a short chat that llama.cpp insists on.
pub(super) fn least_context(setup: &Setup) -> f64 {
    let floor =
        (LEAST_CONTEXT / setup.running()).ceil().min(setup.own_limit().unwrap_or(f64::INFINITY));
    setup.software.ctx.unwrap_or(needed_context(setup).max(floor))
}

/// The largest number up to `limit` that leaves enough free once `set` has applied it.
fn most(setup: &Setup, limit: f64, set: &dyn Fn(&mut Software, f64)) -> f64 {
    largest(limit, |number| {
        let mut trial = setup.clone();
        set(&mut trial.software, number);
        leaves_enough(&trial)
    })
}

fn leaves_enough(setup: &Setup) -> bool {
    Memory::new(setup).is_some_and(|memory| memory.devices_leave(KEPT_FREE))
}

/// How many of the first `layers` have experts.
fn expert_layers(model: &Model, layers: f64) -> f64 {
    let all = model.shape.experts.map_or(0.0, |experts| experts.layers);
    (all * placement::expert_share(model, layers)).round().max(1.0)
}

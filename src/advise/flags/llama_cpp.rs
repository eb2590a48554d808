//! `llama-server`. It places the model itself, unless the user has.

use super::{Launch, Script, context, gguf_on_the_hub, stand_in};
use crate::advise::spill::KEPT_FREE;
use crate::catalog::Backend;
use crate::estimate::placement::{self, Placement};
use crate::estimate::{Memory, Pool, largest};
use crate::setup::Split;
use crate::units::Bytes;

/// More machines than this are not listed one by one.
const MOST_HOSTS_LISTED: u32 = 16;

pub(super) fn server(launch: &Launch) -> Script {
    let Launch { setup, model, machine, software, .. } = *launch;
    let (chats, context) = (setup.running(), context(setup));
    let (layers, experts) = launch.placed_by_hand();
    let is_on_cpu = machine.main_card().backend == Backend::Cpu;
    let gpu_layers = match layers {
        _ if is_on_cpu => Some("0".into()),
        Some(layers) => Some(layers.to_string()),
        None => fitting_would_spill(launch, context).then(|| "all".into()),
    };
    let is_lazy =
        placement::loads_tables_whole(machine) && placement::left_on_disk(model, software).0 > 0.0;

    let mut script = Script::on(machine);
    if machine.nodes > 1.0 {
        script
            .note(
                "On each other machine, on a network that you trust, built with -DGGML_RPC=ON:",
                true,
            )
            .line("ggml-rpc-server -H ADDRESS -p 50052")
            .note("On the first:", true);
    }
    match gguf_on_the_hub(model) {
        Some(file) => script.line(format_args!("llama-server -hf {file}")),
        None => script.line(format_args!("llama-server -m {}.gguf", stand_in(model))),
    };
    // -c is shared among the slots, each of which is rounded up to 256.
    script
        .option("-c", Some((context / 256.0).ceil() * 256.0 * chats))
        .option("-np", Some(chats))
        .option("-ngl", gpu_layers)
        .flag("-dev none", machine.main_card().is_system_ram)
        .option("-ncmoe", experts)
        .option("-ts", experts.and_then(|_| uneven_split(launch)))
        .flag("-sm tensor", machine.split == Split::Tensor && machine.count() > 1.0)
        .flag("-fa off", !software.flash_attention)
        .option("-ctk", launch.ggml_cache())
        .option("-ctv", launch.ggml_cache())
        .option("-ub", software.chunk)
        .option("-b", software.chunk.filter(|chunk| *chunk > 2048.0))
        .flag("-lzm on", is_lazy)
        .option("--rpc", hosts(machine.nodes as u32));
    speculate(launch, &mut script);
    script
}

fn speculate(launch: &Launch, script: &mut Script) {
    let Some(guesses) = launch.guesses() else { return };
    let on_the_hub = launch.setup.draft_model.as_ref().and_then(gguf_on_the_hub);
    match on_the_hub {
        _ if launch.uses_draft_head() => script.flag("--spec-type draft-mtp", true),
        Some(file) => script.option("--spec-type draft-simple -hfd", Some(file)),
        None => script.flag("--spec-type draft-simple -md DRAFT.gguf", true),
    };
    script.option("--spec-draft-n-max", Some(guesses));
}

/// Whether the model fits, but by less than fitting would leave free.
fn fitting_would_spill(launch: &Launch, context: f64) -> bool {
    let mut setup = launch.setup.clone();
    setup.software.ctx = Some(context);
    let is_near = |memory: Memory| memory.fits() == Some(true) && !memory.devices_leave(KEPT_FREE);
    !setup.software.sets_offload() && Memory::new(&setup).is_some_and(is_near)
}

/// The layers for each card. Left alone, llama.cpp deals them out as if all were alike, and the
/// last card gets those that still have their experts.
fn uneven_split(launch: &Launch) -> Option<String> {
    let Launch { setup, model, machine, software, .. } = *launch;
    let depth = model.shape.layers.ceil();
    if machine.count() == machine.ways() || machine.count() > depth {
        return None;
    }
    let (memory, placement) = (Memory::new(setup)?, Placement::new(model, machine, software));
    let held = |pool: &Pool| pool.weights + pool.kv + pool.state;
    let all: Bytes = memory.devices().map(held).sum();
    let experts: Bytes = placement.devices.iter().map(|holding| holding.expert_bytes(model)).sum();
    let first = placement.ram.map_or(0.0, |ram| (ram.layers * depth).round());
    let first_whole = software.cpu_moe.max(model.shape.design.leading_dense_layers).max(first);
    let share_past = |from: f64, layer: f64| (layer - from).max(0.0) / (depth - from).max(1.0);
    let held_before = |layer| {
        (all - experts) * share_past(first, layer) + experts * share_past(first_whole, layer)
    };

    let (mut counts, mut dealt, mut due) = (Vec::new(), first, Bytes(0.0));
    for pool in memory.devices() {
        for _ in 0..pool.card.count as u32 {
            due += held(pool) / pool.card.count;
            // A layer goes to the card that most of it falls on.
            let end = largest(depth, |layer| held_before(layer - 0.5) <= due).max(dealt);
            counts.push(end - dealt);
            dealt = end;
        }
    }
    // The output layer is dealt too, to the last card.
    *counts.last_mut()? += depth + 1.0 - dealt;
    Some(counts.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
}

fn hosts(machines: u32) -> Option<String> {
    let host = |number| format!("HOST{number}:50052");
    let mut hosts: Vec<String> = (2..=machines.min(MOST_HOSTS_LISTED)).map(host).collect();
    if machines > MOST_HOSTS_LISTED {
        hosts.push("OTHERS".into());
    }
    (!hosts.is_empty()).then(|| hosts.join(","))
}

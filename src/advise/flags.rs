//! The command that runs a setup. It holds none of the user's own text, so it is safe to paste.

use super::job::Bulk;
use crate::catalog::{Backend, Engine, Runtime};
use crate::estimate::{Room, placement};
use crate::setup::{Machine, Model, Setup, Split};
use crate::units::GIB;

/// For vLLM, or for llama.cpp and the runtimes that wrap it. `None` for the rest.
pub fn command(setup: &Setup) -> Option<String> {
    let mut setup = setup.clone();
    setup.work.batch = Bulk::new(&setup).map_or(setup.work.batch, |bulk| bulk.batch);
    let (model, machine) = setup.hardware()?;
    // Later turns get as much room as there is.
    let room = Room::new(&setup).and_then(|room| room.context).unwrap_or(f64::INFINITY);
    let length = setup.work.last_turn().end().min(room).max(setup.work.end()).max(1.0);
    let flags = match (setup.software.runtime, setup.software.runtime.engine()) {
        (_, Engine::Gguf | Engine::Simple) => llama_cpp(&setup, model, machine, length),
        (Runtime::Vllm, _) => vllm(&setup, model, machine, length),
        _ => return None,
    };
    Some(flags.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

fn llama_cpp(setup: &Setup, model: &Model, machine: &Machine, length: f64) -> Vec<Option<String>> {
    let (software, chats) = (&setup.software, setup.work.batch);
    let offloads = placement::can_offload(machine, software);
    let gpu_layers = match software.gpu_layers {
        _ if machine.cards[0].backend == Backend::Cpu => "0".into(),
        Some(layers) if offloads => layers.to_string(),
        _ => "all".into(),
    };
    let cache = match model.kv_quant.0 {
        "fp8" => "f8_e4m3",
        "int8" => "q8_0",
        id => id,
    };
    let is_mixed = machine.cards.len() > 1 && machine.split == Split::Layer;
    let shares = machine.cards.iter().flat_map(|card| {
        vec![(card.memory.unwrap_or_default().0 / GIB).to_string(); card.count as usize]
    });
    vec![
        // -c is shared among the slots, each of which is rounded up to 256.
        Some(format!(
            "llama-server -m MODEL-{}.gguf -c {} -np {chats}",
            model.quant.id.to_ascii_uppercase(),
            (length / 256.0).ceil() * 256.0 * chats
        )),
        Some(format!(
            "-ngl {gpu_layers} -fa {}",
            if software.flash_attention { "on" } else { "off" }
        )),
        (offloads && software.cpu_moe > 0.0).then(|| format!("-ncmoe {}", software.cpu_moe)),
        (cache != "f16").then(|| format!("-ctk {cache} -ctv {cache}")),
        software.chunk.map(|chunk| format!("-ub {chunk} -b {}", chunk.max(2048.0))),
        (machine.count() > 1.0).then(|| format!("-sm {}", machine.split.id())),
        is_mixed.then(|| format!("-ts {}", shares.collect::<Vec<_>>().join(","))),
        (software.draft > 0.0)
            .then(|| format!("--spec-type draft-mtp --spec-draft-n-max {}", software.draft)),
    ]
}

fn vllm(setup: &Setup, model: &Model, machine: &Machine, length: f64) -> Vec<Option<String>> {
    let (software, gpus) = (&setup.software, machine.count());
    let parallel = if machine.split == Split::Tensor { "tensor" } else { "pipeline" };
    let speculation = format!(
        r#"--speculative-config '{{"method": "mtp", "num_speculative_tokens": {}}}'"#,
        software.draft
    );
    vec![
        Some(format!(
            "vllm serve MODEL --max-model-len {length} --max-num-seqs {}",
            setup.work.batch
        )),
        (gpus > 1.0).then(|| format!("--{parallel}-parallel-size {gpus}")),
        (model.kv_quant.1 < 16.0).then(|| "--kv-cache-dtype fp8".into()),
        software.chunk.map(|chunk| format!("--max-num-batched-tokens {chunk}")),
        machine.usable.map(|share| format!("--gpu-memory-utilization {share:.2}")),
        (software.draft > 0.0).then_some(speculation),
    ]
}

//! What was taken for granted in an estimate, where nothing was given or measured.

use crate::catalog::{Class, Engine, LinkKind};
use crate::estimate::range::Doubt;
use crate::estimate::{UPLOAD_FROM_TOKENS, placement};
use crate::print::{count, percent};
use crate::scenario::{Key, Settings};
use crate::setup::{Card, Machine, Model, Setup};
use crate::units::{GB, GIB};

pub fn assumptions(settings: &Settings, setup: &Setup) -> Vec<String> {
    let Some((model, machine)) = setup.hardware() else { return Vec::new() };
    let software = &setup.software;
    let mut said: Vec<String> = borrowed_shape(model).into_iter().collect();
    if software.engine() == Engine::Simple {
        said.push(ON_PAPER.into());
        return said;
    }
    let offloads = placement::offloads(model, machine, software) && machine.has_system_ram();
    let is_ram_given = settings.has(Key::Ram) && settings.has(Key::RamBandwidth);
    if deciding_keys(setup).contains(&Key::Ram) && !is_ram_given {
        said.push(system_ram(&machine.ram));
    }
    if offloads {
        said.extend(short_prefill(setup));
    }
    let causes = Doubt::all(setup).filter_map(|doubt| cause(doubt, setup, machine));
    said.extend(causes.map(|cause| cause + ". The ranges are wider for it."));
    if placement::ignores_window(model, software) {
        said.push("llama.cpp ignores this model’s window, and keeps the whole chat.".into());
    }
    if machine.link.kind == LinkKind::Fabric && machine.count() / machine.nodes > 8.0 {
        said.push(ONE_FABRIC.into());
    }
    said.extend(typed_link(settings, machine));
    if software.chunk.is_none()
        && software.spec().grows_chunk
        && setup.chunk() > software.runtime.chunk(0.0)
    {
        let (runtime, chunk) = (software.runtime.name(), count(setup.chunk()));
        said.push(format!("With memory to spare, {runtime} prefills {chunk} tokens a chunk."));
    }
    if machine.memory().is_some() && machine.usable.is_none() {
        said.push(format!("{} Buffers are estimated.", usable_memory(machine.main_card())));
    }
    said
}

/// The keys whose assumed values decide this answer.
pub(super) fn deciding_keys(setup: &Setup) -> Vec<Key> {
    let Some((model, machine)) = setup.hardware() else { return Vec::new() };
    let software = &setup.software;
    let mut keys = Vec::new();
    if software.engine() == Engine::Simple {
        return keys;
    }
    let offloads = machine.has_system_ram() && placement::offloads(model, machine, software);
    if offloads || machine.main_card().is_system_ram {
        keys.extend([Key::Ram, Key::RamBandwidth]);
    }
    if machine.nodes > 1.0 {
        keys.push(Key::Link);
    }
    if software.draft > 0.0 {
        keys.push(Key::Accept);
    }
    keys
}

/// A typed rate also decides what kind of link it is, and so its latency.
fn typed_link(settings: &Settings, machine: &Machine) -> Option<String> {
    if !settings.has(Key::Link) || machine.count() == 1.0 || machine.link.kind != LinkKind::Fabric {
        return None;
    }
    let own = machine.preset().and_then(|device| device.link);
    (own != Some(machine.link)).then(|| {
        "No PCIe slot passes 64 GB/s, so this link is taken to be a bridge such as NVLink, which also answers sooner.".into()
    })
}

const ON_PAPER: &str =
    "The rule of thumb is for checking on paper. Choose a runtime for a closer estimate.";
const ONE_FABRIC: &str =
    "All the GPUs are taken to share one fabric. Set “Machines” if they do not.";

fn borrowed_shape(model: &Model) -> Option<String> {
    let name = &model.borrowed_from?.name;
    Some(format!(
        "The layers and cache that you did not give are those of {name}, a typical model of this \
         size."
    ))
}

fn system_ram(ram: &Card) -> String {
    let (gb, gbs) = (ram.memory.unwrap_or_default().0 / GIB, ram.bandwidth.0 / GB);
    format!("System RAM is taken to be {} GB at {} GB/s.", count(gb), count(gbs))
}

/// The speed of a prefill with weights in RAM has a real step, which is said on both sides of it.
fn short_prefill(setup: &Setup) -> Option<String> {
    let (tokens, step) = (setup.work.to_read().min(setup.chunk()), UPLOAD_FROM_TOKENS);
    if tokens == 0.0 || tokens >= 2.0 * step {
        return None;
    }
    Some(if tokens < step {
        format!(
            "The CPU prefills the part in RAM. From {step} tokens at once it is copied to the card \
             instead, and the speed jumps."
        )
    } else {
        format!(
            "The part in RAM is copied to the card for this short prefill. Under {step} tokens the \
             CPU does it instead, and the speed jumps."
        )
    })
}

fn cause(doubt: Doubt, setup: &Setup, machine: &Machine) -> Option<String> {
    let card = machine.main_card();
    Some(match doubt {
        Doubt::Wrapper => "This runtime bundles a build of another, which may be months old".into(),
        Doubt::Pairing => "This runtime has no measured runs on this backend".into(),
        Doubt::Phone => "Phones have few measured runs, and slow down as they heat up".into(),
        Doubt::BorrowedCompute => {
            format!("Compute is not known, and is taken to be {} TFLOPS", count(card.fp16()))
        }
        Doubt::CustomDevice => {
            format!("A custom device borrows the constants of {} devices", card.backend.name())
        }
        // `borrowed_shape` has said so.
        Doubt::CustomModel => return None,
        Doubt::Network => format!(
            "Few runs across machines were measured. The network is taken to carry {} GB/s",
            count(machine.link.gbs)
        ),
        Doubt::Speculation => format!(
            "Speculation is taken to use {}, with {} of its guesses accepted",
            setup.draft_model.as_ref().map_or("a built-in draft head".into(), Model::title),
            percent(setup.software.accept)
        ),
        Doubt::SparseAttention => {
            "The runtime is taken to have kernels for sparse attention".into()
        }
        Doubt::PackedCache => {
            "Unpacking a quantised cache costs far more in some builds than in others".into()
        }
        Doubt::TensorSplit => "This runtime’s tensor split has few measured runs".into(),
        Doubt::NewFamily => {
            "No published run measures this architecture, and a new one often starts at half speed"
                .into()
        }
        Doubt::Spill => "The runtime may put other parts in RAM than these".into(),
    })
}

fn usable_memory(card: &Card) -> &'static str {
    match card.class {
        _ if card.is_mac() => "macOS is taken to lend the GPU 74% to 91% of its memory, by size.",
        _ if card.class.is_card() => {
            "This assumes that only the model and the driver use the card."
        }
        Class::Phone => "The phone’s system is taken to keep a quarter of the memory.",
        _ => "The system is taken to keep a quarter of the memory, up to 6 GB.",
    }
}

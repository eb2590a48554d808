//! Single changes that would make a setup fit.

use super::attempt;
use crate::answer::words;
use crate::catalog::{self, Catalog, Engine, Quant};
use crate::estimate::{Memory, Room, largest, placement};
use crate::print::{count, counted, round_to};
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::{Setup, Software};

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub label: String,
    /// What it would write at.
    pub outcome: String,
    pub changes: Changes,
}

/// Labelled changes of one kind, the mildest first.
type Attempts = Vec<(String, Changes)>;

/// Each has been tried, and fits. There are none for a setup that fits already.
pub fn all(settings: &Settings, setup: &Setup) -> Vec<Fix> {
    if fits(setup) != Some(false) {
        return Vec::new();
    }
    let tried = |(label, changes): (String, Changes)| {
        let (_, estimate) = attempt(&settings.changed(&changes))
            .filter(|(_, estimate)| estimate.fits() == Some(true))?;
        Some(Fix { label, outcome: format!("{} tok/s", words::rate(estimate.writing)), changes })
    };
    let remedies: [fn(&Setup) -> Attempts; 8] = [
        offload,
        more_ram,
        smaller_quants,
        smaller_caches,
        shorter_chat,
        fewer_chats,
        larger_memory,
        more_cards,
    ];
    remedies.into_iter().filter_map(|remedy| remedy(setup).into_iter().find_map(tried)).collect()
}

/// The quants that people run on this engine, the most faithful first.
pub fn usual_quants(engine: Engine) -> impl Iterator<Item = &'static Quant> {
    let ids: &[&str] = match engine {
        Engine::Gguf | Engine::Simple => {
            &["q8_0", "q6_k", "q5_k_m", "q4_k_m", "iq4_xs", "q3_k_m", "iq3_xxs", "q2_k", "iq2_xxs"]
        }
        Engine::Mlx => &["mlx-8bit", "mlx-6bit", "mlx-4bit", "mlx-3bit"],
        Engine::Server => &["bf16", "fp8", "awq"],
    };
    ids.iter().map(|id| catalog::by_id(&Catalog::bundled().quants, id))
}

/// The fewest layers whose experts must go to RAM for the rest to fit on the cards.
pub fn experts_to_offload(setup: &Setup) -> Option<f64> {
    let (model, machine) = setup.hardware()?;
    model.shape.experts.filter(|_| placement::can_offload(machine, &setup.software))?;
    let depth = model.shape.layers.ceil();
    Some(
        depth
            - largest(depth, |kept| cards_hold(setup, |software| software.cpu_moe = depth - kept)),
    )
}

fn fits(setup: &Setup) -> Option<bool> {
    Memory::new(setup)?.fits()
}

fn cards_hold(setup: &Setup, change: impl Fn(&mut Software)) -> bool {
    let mut changed = setup.clone();
    change(&mut changed.software);
    let pools = Memory::new(&changed).map(|memory| memory.pools).unwrap_or_default();
    pools.iter().filter(|pool| !pool.card.is_system_ram).all(|pool| pool.fits() == Some(true))
}

fn offload(setup: &Setup) -> Attempts {
    let Some((model, _)) = setup.hardware() else { return Vec::new() };
    let experts = experts_to_offload(setup).map(|layers| {
        (
            format!("Experts of {} in RAM", counted(layers, "layer")),
            Changes::of(Key::CpuMoe, layers),
        )
    });
    let on_gpu = largest(model.shape.layers, |layers| {
        cards_hold(setup, |software| software.gpu_layers = Some(layers))
    });
    let in_ram = counted((model.shape.layers + 1.0 - on_gpu).min(model.shape.layers), "layer");
    experts
        .into_iter()
        .chain([(format!("{in_ram} in RAM"), Changes::of(Key::GpuLayers, on_gpu))])
        .collect()
}

fn more_ram(_: &Setup) -> Attempts {
    let sizes = [32.0, 64.0, 96.0, 128.0, 192.0, 256.0, 512.0, 1024.0];
    sizes.map(|gb| (format!("{} GB of RAM", count(gb)), Changes::of(Key::Ram, gb))).into()
}

fn smaller_quants(setup: &Setup) -> Attempts {
    let choose = |quant: &'static Quant| (format!("Quant {}", quant.name), choosing_quant(quant));
    usual_quants(setup.software.runtime.engine()).map(choose).collect()
}

/// A quant is a preset for the bits and the size, so choosing one puts them back.
pub fn choosing_quant(quant: &'static Quant) -> Changes {
    Changes::of(Key::Quant, Value::Quant(quant)).without(Key::Bits).without(Key::Size)
}

fn smaller_caches(setup: &Setup) -> Attempts {
    let ids: &[&'static str] = if setup.software.runtime.engine() == Engine::Server {
        &["fp8"]
    } else {
        &["q8_0", "q4_0"]
    };
    ids.iter()
        .map(|id| (format!("Cache in {}", id.to_ascii_uppercase()), Changes::of(Key::KvQuant, *id)))
        .collect()
}

fn shorter_chat(setup: &Setup) -> Attempts {
    let work = &setup.work;
    let longest = Room::new(setup).and_then(|room| room.context).unwrap_or_default();
    // A round number a little under the limit.
    let start = round_to((longest - work.to_write()) * 0.95, 2).floor();
    let prompt = work.prompt.min(start);
    let changes = Changes::of(Key::Prompt, prompt).and(Key::Context, start - prompt);
    (start >= 100.0)
        .then(|| (format!("A chat of {} tokens", count(start)), changes))
        .into_iter()
        .collect()
}

fn fewer_chats(setup: &Setup) -> Attempts {
    let most = Room::new(setup).and_then(|room| room.chats).filter(|most| *most >= 1.0);
    most.map(|most| (format!("{} at once", counted(most, "chat")), Changes::of(Key::Batch, most)))
        .into_iter()
        .collect()
}

fn larger_memory(setup: &Setup) -> Attempts {
    let device = setup.machine.as_ref().and_then(|machine| machine.cards[0].preset);
    let sizes = device.iter().flat_map(|device| &device.memory_gb);
    sizes
        .map(|gb| (format!("The {} GB version", count(*gb)), Changes::of(Key::Vram, *gb)))
        .collect()
}

fn more_cards(setup: &Setup) -> Attempts {
    let Some((model, machine)) = setup.hardware() else { return Vec::new() };
    let noun = if machine.cards[0].class.is_card() { "card" } else { "machine" };
    let counts = [2.0, 3.0, 4.0, 6.0, 8.0, 16.0].into_iter();
    let usable = counts.filter(|gpus| {
        setup.software.runtime.engine() != Engine::Server || model.divides_among(*gpus)
    });
    usable.map(|gpus| (counted(gpus, noun), Changes::of(Key::Gpus, gpus))).collect()
}

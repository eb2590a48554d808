//! Changes that can really be made, and that let a setup do its whole job.

use std::fmt;

use super::obstacle::{fullest, outgrown};
use super::spill::{Spilled, layers_in_ram};
use super::{Obstacle, Outcome, obstacle, phase_cell};
use crate::catalog::{self, Catalog, Class, Engine, Quant};
use crate::estimate::{Memory, Pool, Room, largest, placement};
use crate::print::{count, counted, round_to, whole_k};
use crate::scenario::{Changes, Key, MOST_GPUS, Settings, Value};
use crate::setup::{Setup, Software};
use crate::units::Bytes;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub label: String,
    /// What it would decode at.
    pub outcome: String,
    pub changes: Changes,
}

/// Labelled changes of one kind, the mildest first.
type Attempts = Vec<(String, Changes)>;

/// Each has been tried, and works to the last turn. There are none where nothing is in the way.
pub fn all(settings: &Settings, setup: &Setup) -> Vec<Fix> {
    match obstacle(setup) {
        None => Vec::new(),
        Some(Obstacle::Runtime(refusal)) => {
            refusal.cure(setup).map_or_else(Vec::new, |cure| led_by(settings, &cure, with_room))
        }
        Some(Obstacle::Overload { .. }) => with_relief(settings, setup),
        Some(_) => {
            let fixes = with_room(settings, setup);
            if fixes.is_empty() && settings.has(Key::Rate) {
                with_room_and_relief(settings)
            } else {
                fixes
            }
        }
    }
}

/// For where whatever makes room leaves it too slow for the rate.
fn with_room_and_relief(settings: &Settings) -> Vec<Fix> {
    let unhurried = settings.changed(&Changes::default().without(Key::Rate));
    let Ok(setup) = Setup::new(&unhurried) else {
        return Vec::new();
    };
    let relieved =
        |fix: Fix| led_by(settings, &(fix.label, fix.changes), with_relief).into_iter().next();
    with_room(&unhurried, &setup).into_iter().filter_map(relieved).collect()
}

/// The first change alone or, where that is not enough, with each of the further fixes.
fn led_by(
    settings: &Settings,
    first @ (label, changes): &(String, Changes),
    further: fn(&Settings, &Setup) -> Vec<Fix>,
) -> Vec<Fix> {
    if let Some(fix) = tried(settings, first.clone()) {
        return vec![fix];
    }
    let changed = settings.changed(changes);
    let Ok(setup) = Setup::new(&changed) else { return Vec::new() };
    let joined = |fix: Fix| Fix {
        label: format!("{label} · {}", fix.label),
        changes: changes.clone().then(&fix.changes),
        ..fix
    };
    further(&changed, &setup).into_iter().map(joined).collect()
}

fn with_relief(settings: &Settings, setup: &Setup) -> Vec<Fix> {
    let Some(Obstacle::Overload { max_rate }) = obstacle(setup) else { return Vec::new() };
    mildest(settings, [relief(setup, max_rate), vec![smaller_quants(setup)]].concat())
}

fn with_room(settings: &Settings, setup: &Setup) -> Vec<Fix> {
    let remedies: [fn(&Setup) -> Attempts; 11] = [
        less_context,
        smaller_chunk,
        offload,
        more_ram,
        smaller_quants,
        smaller_caches,
        fewer_turns,
        shorter_chat,
        fewer_chats,
        larger_memory,
        more_cards,
    ];
    mildest(settings, remedies.map(|remedy| remedy(setup)).into())
}

/// The first attempt of each kind that works.
fn mildest(settings: &Settings, kinds: Vec<Attempts>) -> Vec<Fix> {
    let first = |kind: Attempts| kind.into_iter().find_map(|attempt| tried(settings, attempt));
    kinds.into_iter().filter_map(first).collect()
}

/// Fewer requests, no cap on the chats, or more replicas like the present ones.
fn relief(setup: &Setup, max_rate: f64) -> Vec<Attempts> {
    let lower = round_to(max_rate * 0.95, 2).max(0.001);
    let mut kinds = vec![
        vec![(format!("A rate of {} a second", count(lower)), Changes::of(Key::Rate, lower))],
        vec![("No cap on the batch".into(), Changes::default().without(Key::Batch))],
    ];
    let (Some(machine), Some(rate)) = (&setup.machine, setup.work.rate) else { return kinds };
    let replicas = (setup.replicas() * rate / max_rate).ceil();
    let gpus = replicas * machine.count();
    if gpus <= MOST_GPUS && machine.most_gpus() > 1.0 {
        // Replicas that outgrow the machines get one each.
        let has_slots =
            machine.has_system_ram() && machine.all_nodes == 1.0 && gpus <= machine.most_gpus();
        let mut more = Changes::of(Key::Replicas, replicas).and(Key::Gpus, gpus);
        if !has_slots {
            more = more.and(Key::Nodes, replicas * machine.nodes);
        }
        kinds.push(vec![(counted(replicas, "replica"), more)]);
    }
    kinds
}

fn tried(settings: &Settings, (label, mut changes): (String, Changes)) -> Option<Fix> {
    let Outcome { setup, estimate, obstacle: None, .. } =
        Outcome::of(Setup::new(&settings.changed(&changes)).ok()?)
    else {
        return None;
    };
    for (key, _) in changes.clone().iter().filter(|it| it.1.is_none() && !settings.has(it.0)) {
        changes.forget(*key);
    }
    Some(Fix { label, outcome: phase_cell(&setup, estimate.writing).text() + " tok/s", changes })
}

/// `Quant Q3_K_M: 88 tok/s (quant=q3_k_m)`.
impl fmt::Display for Fix {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {} ({})", self.label, self.outcome, self.changes.whole_query())
    }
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
    ids.iter().map(|id| catalog::by_id(&Catalog::figures().quants, id))
}

/// The fewest layers whose experts must go to RAM for the rest to fit on the cards.
pub fn experts_to_offload(setup: &Setup) -> Option<f64> {
    let (model, machine) = setup.hardware()?;
    if model.shape.experts.is_none() || !placement::can_offload(machine, &setup.software) {
        return None;
    }
    let depth = model.shape.layers.ceil();
    Some(
        depth
            - largest(depth, |kept| cards_hold(setup, |software| software.cpu_moe = depth - kept)),
    )
}

fn cards_hold(setup: &Setup, change: impl Fn(&mut Software)) -> bool {
    let mut changed = fullest(setup);
    change(&mut changed.software);
    Memory::new(&changed).is_some_and(|memory| memory.devices_leave(Bytes(0.0)))
}

fn offload(setup: &Setup) -> Attempts {
    let Some((model, _)) = setup.hardware() else { return Vec::new() };
    let layers =
        if setup.software.spec().places_experts { experts_to_offload(setup) } else { None };
    let experts = layers.map(|layers| {
        (
            format!("Experts of {} in RAM", counted(layers, "layer")),
            Changes::of(Key::CpuMoe, layers),
        )
    });
    let on_gpu = largest(model.shape.layers, |layers| {
        cards_hold(setup, |software| software.gpu_layers = Some(layers))
    });
    let in_ram = counted(layers_in_ram(model, on_gpu), "layer");
    experts
        .into_iter()
        .chain([(format!("{in_ram} in RAM"), Changes::of(Key::GpuLayers, on_gpu))])
        .collect()
}

fn more_ram(setup: &Setup) -> Attempts {
    let Some(machine) = setup.machine.as_ref() else { return Vec::new() };
    let spilled = Spilled::of(setup);
    let memory = Memory::new(&fullest(spilled.as_ref().map_or(setup, |spilled| &spilled.setup)));
    let is_short = |pool: &Pool| pool.card.is_system_ram && pool.fits() == Some(false);
    if !memory.is_some_and(|memory| memory.pools.iter().any(is_short)) {
        return Vec::new();
    }
    // What the boards that such cards go into can hold.
    let most = match machine.main_card().class {
        Class::Laptop => 128.0,
        Class::Workstation | Class::Hbm => 1024.0,
        _ => 256.0,
    };
    let sizes = [32.0, 64.0, 96.0, 128.0, 192.0, 256.0, 512.0, 1024.0].into_iter();
    // RAM helps only once part of the model is in it.
    let spill = spilled.map(|spilled| spilled.changes).unwrap_or_default();
    let fitted = |gb| (format!("{} GB of RAM", count(gb)), spill.clone().and(Key::Ram, gb));
    sizes.filter(|gb| *gb <= most).map(fitted).collect()
}

/// A `ctx` is set aside whole, whatever the chat needs.
fn less_context(setup: &Setup) -> Attempts {
    let (Some(ctx), Some(room)) = (setup.software.ctx, Room::new(setup)) else { return Vec::new() };
    let most = room.context.unwrap_or(ctx);
    let tokens = whole_k(most).max(setup.work.last_turn().end());
    vec![(format!("Set aside {} tokens", count(tokens)), Changes::of(Key::Ctx, tokens))]
}

/// A large chunk takes buffers, and rows in each window.
fn smaller_chunk(setup: &Setup) -> Attempts {
    let chunks = [4096.0, 2048.0, 1024.0, 512.0].into_iter().filter(|chunk| *chunk < setup.chunk());
    chunks
        .map(|chunk| (format!("Chunks of {}", count(chunk)), Changes::of(Key::Chunk, chunk)))
        .collect()
}

fn smaller_quants(setup: &Setup) -> Attempts {
    let choose = |quant: &'static Quant| (format!("Quant {}", quant.name), choosing_quant(quant));
    usual_quants(setup.software.engine()).map(choose).collect()
}

/// A quant is a preset for the bits and the size, so choosing one puts them back.
pub fn choosing_quant(quant: &'static Quant) -> Changes {
    Changes::of(Key::Quant, Value::Quant(quant)).without(Key::Bits).without(Key::Size)
}

fn smaller_caches(setup: &Setup) -> Attempts {
    let ids: &[&'static str] =
        if setup.software.engine() == Engine::Server { &["fp8"] } else { &["q8_0", "q4_0"] };
    ids.iter()
        .map(|id| {
            (format!("KV cache in {}", id.to_ascii_uppercase()), Changes::of(Key::KvQuant, *id))
        })
        .collect()
}

fn fewer_turns(setup: &Setup) -> Attempts {
    let done = outgrown(setup).map_or(0.0, |stop| stop.turn() - 1.0);
    if done < 1.0 {
        return Vec::new();
    }
    vec![(counted(done, "turn"), Changes::of(Key::Turns, done))]
}

/// The earlier context goes first, and then some of each prompt.
fn shorter_chat(setup: &Setup) -> Attempts {
    const FEWEST_TOKENS: f64 = 100.0;
    let work = &setup.work;
    let room = Room::new(&fullest(setup)).and_then(|room| room.context);
    let Some(longest) = room.or(setup.own_limit()) else { return Vec::new() };
    // Round numbers a little under the limit.
    let under = |tokens: f64| round_to(tokens * 0.95, 2).floor();
    let for_prompts = longest - work.reasoning - work.turns * work.output;
    let context = under(for_prompts - work.turns * work.prompt);
    if context >= 0.0 {
        return vec![(
            format!("A context of {} tokens", count(context)),
            Changes::of(Key::Context, context),
        )];
    }
    let prompt = under(for_prompts / work.turns);
    if prompt < FEWEST_TOKENS {
        return Vec::new();
    }
    let (shorter, label) =
        (Changes::of(Key::Prompt, prompt), format!("A prompt of {} tokens", count(prompt)));
    if work.context > 0.0 {
        return vec![(label + ", with no context", shorter.and(Key::Context, 0.0))];
    }
    vec![(label, shorter)]
}

fn fewer_chats(setup: &Setup) -> Attempts {
    let most = Room::new(&fullest(setup)).and_then(|room| room.chats).filter(|most| *most >= 1.0);
    most.map(|most| (format!("A batch of {}", count(most)), Changes::of(Key::Batch, most)))
        .into_iter()
        .collect()
}

fn larger_memory(setup: &Setup) -> Attempts {
    let card = setup.machine.as_ref().and_then(|machine| machine.only_card());
    let sizes = card.and_then(|card| card.preset).into_iter().flat_map(|device| &device.memory_gb);
    sizes
        .map(|gb| (format!("The {} GB version", count(*gb)), Changes::of(Key::Vram, *gb)))
        .collect()
}

fn more_cards(setup: &Setup) -> Attempts {
    let Some(machine) = &setup.machine else { return Vec::new() };
    let noun = if machine.main_card().class.is_card() { "card" } else { "machine" };
    let counts = [2.0, 3.0, 4.0, 6.0, 8.0, 16.0].into_iter();
    let possible = counts.filter(|gpus| machine.count() < *gpus && *gpus <= machine.most_gpus());
    possible
        .map(|each| each * setup.replicas())
        .map(|gpus| (counted(gpus, noun), Changes::of(Key::Gpus, gpus)))
        .collect()
}

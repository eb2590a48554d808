//! The command that runs a setup. It holds none of the user's own text, so it is safe to paste.

mod benchmark;
mod llama_cpp;
mod mlx;
mod servers;
mod wrappers;

use std::fmt::{Display, Write};

use super::job::Bulk;
use super::spill::{KEPT_FREE, least_context, needed_context};
use crate::catalog::{Engine, Launcher};
use crate::estimate::{Estimate, Room, placement};
use crate::print::whole_k;
use crate::setup::{Machine, Model, Setup, Software, Work};
pub use benchmark::benchmark;

/// The context that a command asks for where memory allows: enough for a long chat.
const ROOMY_CONTEXT: f64 = 32_768.0;

/// One line, or a few where it takes more. A word in capitals is for the reader to fill in.
/// `None` where known speeds stand alone.
pub fn command(setup: &Setup) -> Option<String> {
    let (mut setup, caps_chats) =
        (setup.clone(), setup.work.rate.is_some() && setup.work.is_capped);
    setup.work.batch = Bulk::new(&setup).map_or(setup.work.batch, |bulk| bulk.batch);
    if setup.work.can_queue() {
        setup.work = with_slots(&setup);
    }
    let (model, machine) = setup.hardware()?;
    let launch = Launch { setup: &setup, model, machine, software: &setup.software, caps_chats };
    let script = match setup.software.spec().launcher {
        Launcher::LlamaServer => llama_cpp::server(&launch),
        Launcher::Ollama => wrappers::ollama(&launch),
        Launcher::Lms => wrappers::lm_studio(&launch),
        Launcher::MlxServer => mlx::server(&launch),
        Launcher::Vllm => servers::vllm(&launch),
        Launcher::Sglang => servers::sglang(&launch),
        Launcher::TrtllmServe => servers::tensorrt(&launch),
    };
    let replicas = setup.replicas();
    if replicas > 1.0 {
        let note =
            format!("# Each of the {replicas} replicas, on its own GPUs, behind a balancer:");
        return Some(format!("{note}\n{}", script.0));
    }
    Some(script.0)
}

/// The batch that a runtime must be started for, to serve a stream of requests as estimated.
fn with_slots(setup: &Setup) -> Work {
    let slots = Estimate::of(setup).load.slots;
    // A server takes in what its cache holds by itself, so only a cap need be named.
    let is_server = setup.software.engine() == Engine::Server;
    let each = if is_server { setup.most_running() } else { slots };
    Work { batch: each * setup.replicas(), rate: None, requests: None, ..setup.work }
}

/// Whether the command names a published file, and so leaves the reader nothing to look up.
pub(super) fn names_its_file(setup: &Setup) -> bool {
    let Some(model) = &setup.model else { return false };
    match setup.software.spec().launcher {
        Launcher::Ollama => wrappers::ollama_name(model) != stand_in(model),
        Launcher::LlamaServer => gguf_on_the_hub(model).is_some(),
        _ => repository(model, setup.software.engine()).is_some(),
    }
}

/// The context to ask for, for each chat: what the work needs, and more while that moves nothing
/// off the devices.
pub(crate) fn context(setup: &Setup) -> f64 {
    let (needed, least) = (needed_context(setup), least_context(setup));
    if setup.software.ctx.is_some() || setup.software.is_spilled {
        return least;
    }
    let wanted = ROOMY_CONTEXT.max(2.0 * needed).min(setup.own_limit().unwrap_or(f64::INFINITY));
    let Some(room) = Room::new(setup) else { return least };
    let at_ease = Room::context_leaving(setup, KEPT_FREE).unwrap_or_default();
    let roomy = if at_ease >= wanted { wanted } else { whole_k(at_ease) };
    match room.context {
        Some(most) if (needed..least).contains(&most) => most,
        _ => roomy.max(least),
    }
}

struct Launch<'a> {
    setup: &'a Setup,
    model: &'a Model,
    machine: &'a Machine,
    software: &'a Software,
    /// Whether more requests may come than it is to run at once.
    caps_chats: bool,
}

impl Launch<'_> {
    /// The chats to ask for, where the runtime would serve fewer by itself.
    fn more_chats(&self) -> Option<f64> {
        let chats = self.setup.running();
        (chats > self.software.spec().default_chats?).then_some(chats)
    }

    /// The guesses a step, if it speculates.
    fn guesses(&self) -> Option<f64> {
        let speculates = self.software.draft > 0.0 && self.software.engine() != Engine::Simple;
        speculates.then_some(self.software.draft)
    }

    fn uses_draft_head(&self) -> bool {
        self.guesses().is_some() && self.setup.draft_model.is_none() && self.setup.has_draft_head()
    }

    /// The draft model's name, or a stand-in where speculation lacks one.
    fn draft(&self, name: fn(&Model, Engine) -> Option<String>) -> Option<String> {
        if self.guesses().is_none() || self.uses_draft_head() {
            return None;
        }
        let known =
            self.setup.draft_model.as_ref().and_then(|draft| name(draft, self.software.engine()));
        Some(known.unwrap_or_else(|| "DRAFT".into()))
    }

    /// `ngl` and `cpumoe`, where the user chose them and they apply.
    fn placed_by_hand(&self) -> (Option<f64>, Option<f64>) {
        let software = self.software;
        if software.is_spilled || !placement::can_offload(self.machine, software) {
            return (None, None);
        }
        let has_experts = software.cpu_moe > 0.0 && self.model.shape.experts.is_some();
        (software.gpu_layers, has_experts.then_some(software.cpu_moe))
    }

    /// llama.cpp's name for the cache's type, or for the nearest that it has.
    fn ggml_cache(&self) -> Option<&'static str> {
        match self.model.kv_quant.0 {
            "f16" => None,
            "fp8" | "int8" => Some("q8_0"),
            id => Some(id),
        }
    }

    /// Its repository on the Hub, or a stand-in that names the quant.
    fn repository(&self) -> String {
        repository(self.model, self.software.engine()).unwrap_or_else(|| stand_in(self.model))
    }
}

/// The repository that holds this model in this quant, for this engine.
fn repository(model: &Model, engine: Engine) -> Option<String> {
    let preset = model.preset?.complete();
    let is_as_made = model.quant.id == preset.native_quant.as_deref().unwrap_or("bf16");
    if is_as_made && engine != Engine::Gguf && preset.hub.is_some() {
        return preset.hub.clone();
    }
    let file = model.file(engine)?;
    (file.engine() == engine && file.publisher().is_some()).then(|| file.repository.clone())
}

/// "unsloth/Qwen3-8B-GGUF:Q4_K_M", as llama.cpp and Ollama name a file on the Hub.
fn gguf_on_the_hub(model: &Model) -> Option<String> {
    Some(format!("{}:{}", repository(model, Engine::Gguf)?, model.quant.id.to_ascii_uppercase()))
}

fn stand_in(model: &Model) -> String {
    format!("MODEL-{}", model.quant.id.to_ascii_uppercase())
}

/// Lines for a shell.
#[derive(Default)]
struct Script(String);

impl Script {
    fn line(&mut self, start: impl Display) -> &mut Self {
        let newline = if self.0.is_empty() { "" } else { "\n" };
        let _ = write!(self.0, "{newline}{start}");
        self
    }

    fn flag(&mut self, flag: impl Display, is_wanted: bool) -> &mut Self {
        if is_wanted {
            let _ = write!(self.0, " {flag}");
        }
        self
    }

    fn option(&mut self, name: &str, value: Option<impl Display>) -> &mut Self {
        if let Some(value) = value {
            let _ = write!(self.0, " {name} {value}");
        }
        self
    }

    /// What must be done some other way than by a flag.
    fn note(&mut self, text: impl Display, is_wanted: bool) -> &mut Self {
        if is_wanted { self.line(format_args!("# {text}")) } else { self }
    }

    /// Starts with the line that raises what macOS lends the GPU, where that share is typed.
    fn on(machine: &Machine) -> Self {
        let (mut script, card) = (Self::default(), machine.main_card());
        if let Some((share, memory)) = machine.usable.zip(card.memory)
            && card.is_mac()
        {
            let mib = (memory.0 * share / crate::units::MIB).round();
            script.line(format_args!("sudo sysctl iogpu.wired_limit_mb={mib}"));
        }
        script
    }
}

/// A count that is worth a flag only above one.
fn several(count: f64) -> Option<f64> {
    (count > 1.0).then_some(count)
}

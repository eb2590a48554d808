//! What a setup cannot do as asked. A refusal is not among them: the verdict says that.

mod defaults;

use crate::advise::fixes::{choosing_quant, usual_quants};
use crate::advise::fullest;
use crate::catalog::{Backend, Engine, Quant};
use crate::estimate::{Estimate, Memory, placement};
use crate::print::{count, gb, percent, tokens};
use crate::scenario::{Changes, Key, Settings};
use crate::setup::{Machine, Model, Setup, Split};

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub text: String,
    /// A button's label, and what it changes.
    pub fix: Option<(String, Changes)>,
}

pub fn warnings(settings: &Settings, setup: &Setup, _: &Estimate) -> Vec<Warning> {
    let Some((model, machine)) = setup.hardware() else { return Vec::new() };
    let mut check = Check { settings, setup, model, machine, found: Vec::new() };
    check.model();
    for (key, text) in setup.overruled(settings) {
        check.offer(text, "Clear it", Changes::default().without(key));
    }
    if setup.software.engine() != Engine::Simple {
        check.adjustment();
        check.runtime();
        check.defaults();
        check.split();
        check.offload();
        check.tightness();
    }
    check.found
}

struct Check<'a> {
    settings: &'a Settings,
    setup: &'a Setup,
    model: &'a Model,
    machine: &'a Machine,
    found: Vec<Warning>,
}

impl Check<'_> {
    fn warn(&mut self, text: impl Into<String>) {
        self.found.push(Warning { text: text.into(), fix: None });
    }

    fn offer(&mut self, text: String, label: impl Into<String>, changes: Changes) {
        self.found.push(Warning { text, fix: Some((label.into(), changes)) });
    }

    fn model(&mut self) {
        let (model, length) = (self.model, self.setup.work.end());
        if let Some(limit) = model.shape.max_context.filter(|limit| length > *limit) {
            let (length, limit) = (count(length), tokens(limit));
            self.warn(format!(
                "The chat reaches {length} tokens, past the model’s own limit of {limit}."
            ));
        }
        if let Some(draft) = &self.setup.draft_model
            && !model.shares_vocabulary(&draft.shape)
        {
            self.warn(format!(
                "{} has another vocabulary, so it is unlikely to work as the draft model.",
                draft.name
            ));
        }
        let on_disk = placement::on_disk(model, self.machine, &self.setup.software);
        if on_disk.0 > 0.0 {
            self.warn(format!(
                "Its {} GB of lookup tables are read from disk, and are not counted in memory.",
                gb(on_disk)
            ));
        }
        if self.setup.work.interruptions() > 0.0 && !self.machine.has_compute() {
            self.warn("Without a compute figure, the time lost to newcomers’ prompts is left out.");
        }
    }

    fn adjustment(&mut self) {
        let software = &self.setup.software;
        let tunes = [("decode", software.tune_decode), ("prefill", software.tune_prefill)];
        let tunes_up = tunes.iter().any(|(_, tune)| *tune > Some(1.0));
        let tunes: Vec<String> = tunes
            .into_iter()
            .filter_map(|(phase, tune)| Some(format!("{phase} at {}", percent(tune?))))
            .collect();
        if !tunes.is_empty() {
            let most = if tunes_up { ", up to the top speed" } else { "" };
            let undo = Changes::default().without(Key::TuneDecode).without(Key::TunePrefill);
            self.offer(
                format!("Adjusted to a measured run: {} of the estimate{most}.", tunes.join(", ")),
                "Undo",
                undo,
            );
        }
    }

    fn runtime(&mut self) {
        let (software, quant) = (&self.setup.software, self.model.quant);
        let (runtime, engine) = (software.runtime.name(), software.engine());
        if !quant.suits(engine) {
            let distance = |other: &&Quant| (other.typical_bits / quant.typical_bits).ln().abs();
            let usual = usual_quants(engine)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .unwrap_or(quant);
            let text = format!(
                "{runtime} is not made for {} files, so these figures are a guess.",
                quant.name
            );
            self.offer(text, format!("Use {}", usual.name), choosing_quant(usual));
        }
        let backends = || self.machine.cards.iter().map(|card| card.backend);
        if let Some(backend) =
            backends().find(|backend| !software.spec().backends.contains(backend))
        {
            let text = format!(
                "{runtime} is not usually run on {}. The figures are borrowed from other hardware.",
                backend.name()
            );
            self.offer(text, "Use llama.cpp", Changes::of(Key::Runtime, "llama.cpp"));
        }
        let is_one_build = backends().all(|backend| backend == self.machine.main_card().backend);
        if engine == Engine::Gguf && !is_one_build && self.machine.nodes == 1.0 {
            let text = "Cards of different makers need a build with both their backends, or Vulkan for all.";
            self.offer(text.into(), "Use Vulkan", Changes::of(Key::Backend, "vulkan"));
        }
    }

    fn split(&mut self) {
        if self.setup.software.engine() == Engine::Gguf
            && self.machine.ways() > 1.0
            && !self.setup.is_refused()
        {
            self.offer(
                "llama.cpp’s tensor split is experimental, and moves nothing to RAM by itself."
                    .into(),
                "Split by layer",
                Changes::of(Key::Split, Split::Layer.id()),
            );
        }
    }

    fn offload(&mut self) {
        let (software, card) = (&self.setup.software, self.machine.main_card());
        // With `ngl=0`, a chip has become its CPU, which is what was asked.
        let is_on_cpu = card.is_system_ram
            || (card.backend == Backend::Cpu && software.gpu_layers == Some(0.0));
        if !software.sends_any_to_ram(self.model) || software.is_spilled || is_on_cpu {
            return;
        }
        let none = Changes::default().without(Key::GpuLayers).without(Key::CpuMoe);
        if software.engine() != Engine::Gguf {
            let text = format!(
                "Offload is not modelled for {}, and is left out.",
                software.runtime.name()
            );
            self.offer(text, "Clear it", none);
        } else if !placement::can_offload(self.machine, software) {
            self.offer("This machine has nowhere to offload to.".into(), "Clear it", none);
        } else if software.gpu_layers.is_none()
            && !placement::offloads(self.model, self.machine, software)
        {
            if self.model.shape.experts.is_some() {
                let dense = count(self.model.shape.design.leading_dense_layers);
                self.warn(format!(
                    "The first {dense} layers have no experts, so nothing moves to RAM."
                ));
            }
        } else if self.fits_without_offload() {
            self.offer("All of this model would fit on the GPU.".into(), "Stop offloading", none);
        }
    }

    fn tightness(&mut self) {
        let Some(memory) = Memory::new(&fullest(self.setup)).filter(Memory::is_tight) else {
            return;
        };
        // A runtime that spills fills the card on purpose.
        if self.setup.software.is_spilled {
            return;
        }
        self.warn(if memory.tightest().fits() == Some(true) {
            "With so tight a fit, a desktop on the same GPU or another build may tip it over."
        } else {
            "It misses narrowly: a real run may just fit, and would be tight."
        });
    }

    fn fits_without_offload(&self) -> bool {
        let mut setup = fullest(self.setup);
        (setup.software.gpu_layers, setup.software.cpu_moe) = (None, 0.0);
        Memory::new(&setup).and_then(|memory| memory.fits()) == Some(true)
    }
}

//! What a setup cannot do as asked.

use crate::advise::fixes::{choosing_quant, usual_quants};
use crate::catalog::{CacheKind, Engine, Quant, Runtime};
use crate::estimate::{Estimate, Memory, placement};
use crate::print::{count, gib, percent, tokens};
use crate::scenario::{Changes, Key, Settings};
use crate::setup::{Basis, Machine, Model, Setup, Split};

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub text: String,
    /// A button's label, and what it changes.
    pub fix: Option<(String, Changes)>,
}

pub fn warnings(settings: &Settings, setup: &Setup, estimate: &Estimate) -> Vec<Warning> {
    let Some((model, machine)) = setup.hardware() else { return Vec::new() };
    let mut check = Check { settings, setup, model, machine, found: Vec::new() };
    check.model();
    if setup.software.runtime == Runtime::Simple {
        check.rule_of_thumb();
    } else {
        check.adjustment();
        check.runtime();
        check.split();
        check.offload(estimate);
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
        if self.settings.has(Key::Size) && self.settings.has(Key::Bits) {
            self.warn("Both a file size and bits a weight are given. The size is used.");
        }
        let on_disk = placement::left_on_disk(model, &self.setup.software);
        if on_disk.0 > 0.0 {
            self.warn(format!(
                "Its {} GiB of lookup tables are read from disk, and are not counted in memory.",
                gib(on_disk)
            ));
        }
        if self.setup.work.interruptions() > 0.0 && self.machine.cards[0].compute == Basis::Unknown
        {
            self.warn("Without a compute figure, the time lost to newcomers’ prompts is left out.");
        }
    }

    fn rule_of_thumb(&mut self) {
        let unused = [Key::GpuLayers, Key::CpuMoe, Key::Draft, Key::TuneDecode, Key::TunePrefill];
        if unused.into_iter().any(|key| self.settings.has(key)) {
            self.warn("The rule of thumb ignores offload, speculation and your own measurement.");
        }
    }

    fn adjustment(&mut self) {
        let software = &self.setup.software;
        let tunes = [("writing", software.tune_decode), ("reading", software.tune_prefill)];
        let tunes: Vec<String> = tunes
            .into_iter()
            .filter_map(|(phase, tune)| Some(format!("{phase} at {}", percent(tune?))))
            .collect();
        if !tunes.is_empty() {
            let undo = Changes::default().without(Key::TuneDecode).without(Key::TunePrefill);
            self.offer(
                format!("Adjusted to a measured run: {} of the estimate.", tunes.join(", ")),
                "Undo",
                undo,
            );
        }
    }

    fn runtime(&mut self) {
        let (software, card, quant) =
            (&self.setup.software, &self.machine.cards[0], self.model.quant);
        let (runtime, engine) = (software.runtime.name(), software.runtime.engine());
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
        if let Some(chosen) =
            self.settings.choice(Key::Backend).filter(|chosen| *chosen != card.backend.id())
        {
            let text = format!(
                "This device has no {chosen} backend, so the figures are for {}.",
                card.backend.name()
            );
            self.offer(
                text,
                format!("Use {}", card.backend.name()),
                Changes::default().without(Key::Backend),
            );
        }
        if !self.machine.cards.iter().all(|card| software.runtime.supports(card.backend)) {
            let text = format!(
                "{runtime} is not usually run on {}. The figures are borrowed from other hardware.",
                card.backend.name()
            );
            self.offer(text, "Use llama.cpp", Changes::of(Key::Runtime, Runtime::LlamaCpp.id()));
        }
        let kv_quant = self.model.kv_quant;
        if engine == Engine::Gguf && kv_quant.1 < 16.0 && !software.flash_attention {
            let text = "llama.cpp needs flash attention for a quantised cache.".into();
            self.offer(text, "Turn it on", Changes::default().without(Key::FlashAttention));
        }
        if engine == Engine::Server && kv_quant.0.contains('q') {
            self.offer(
                format!("{runtime} has no {} cache.", kv_quant.0),
                "Use FP8",
                Changes::of(Key::KvQuant, "fp8"),
            );
        }
        if software.runtime == Runtime::Ollama && self.setup.work.batch > 1.0 {
            self.warn("Ollama queues chats unless OLLAMA_NUM_PARALLEL is raised. The figures suppose that it is.");
        }
    }

    fn split(&mut self) {
        let (software, shape, ways) =
            (&self.setup.software, &self.model.shape, self.machine.ways());
        if self.machine.split != Split::Tensor || ways == 1.0 {
            return;
        }
        let by_layer = Changes::of(Key::Split, Split::Layer.id());
        if self.setup.is_refused() {
            let text = format!(
                "{} would refuse this: the attention heads do not divide among {ways} GPUs.",
                software.runtime.name()
            );
            self.offer(text, "Split by layer", by_layer);
        } else if software.runtime.engine() == Engine::Gguf {
            let is_plain = shape.bare_ffn_layers == 0.0
                && shape.caches.iter().all(|cache| cache.kind == CacheKind::Pairs);
            let caveat = if is_plain {
                "needs flash attention and an unquantised cache"
            } else {
                "refuses most models of this kind"
            };
            self.offer(
                format!("llama.cpp’s tensor split is experimental, and {caveat}."),
                "Split by layer",
                by_layer,
            );
        }
    }

    fn offload(&mut self, estimate: &Estimate) {
        let (software, runtime) = (&self.setup.software, self.setup.software.runtime.name());
        let is_asked = software.sends_any_to_ram(self.model);
        let can_offload = placement::can_offload(self.machine, software);
        let none = Changes::default().without(Key::GpuLayers).without(Key::CpuMoe);
        if is_asked && !can_offload {
            let text = if self.machine.cards[0].class.is_card() {
                format!("Offload is not modelled for {runtime}, and is left out.")
            } else {
                "This machine has one pool of memory, so there is nowhere to offload to.".into()
            };
            self.offer(text, "Clear it", none);
        } else if software.cpu_moe > 0.0 && self.model.shape.experts.is_none() {
            self.warn("This model has no experts to put in RAM.");
        } else if is_asked && self.fits_without_offload() {
            self.offer("All of this model would fit on the card.".into(), "Stop offloading", none);
        } else if can_offload && !is_asked && estimate.fits() == Some(false) {
            self.warn(format!("Left to itself, {runtime} would spill into system RAM and run far slower than this."));
        }
    }

    fn fits_without_offload(&self) -> bool {
        let mut setup = self.setup.clone();
        (setup.software.gpu_layers, setup.software.cpu_moe) = (None, 0.0);
        setup.work = setup.work.last_turn();
        Memory::new(&setup).and_then(|memory| memory.fits()) == Some(true)
    }
}

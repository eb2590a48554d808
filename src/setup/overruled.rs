//! Keys that are set and have no effect, because another key or the machine decides.

use super::{Arrivals, Machine, Setup, Split};
use crate::catalog::{Backend, Engine};
use crate::scenario::{Key, Settings};

impl Setup {
    /// Each such key, with a sentence that says what overrules it.
    pub fn overruled(&self, settings: &Settings) -> Vec<(Key, String)> {
        let mut found = Found { settings, keys: Vec::new() };
        found.work(self);
        let Some(machine) = &self.machine else { return found.keys };
        found.model();
        found.machine(self, machine);
        found.options(self);
        found.keys
    }
}

struct Found<'a> {
    settings: &'a Settings,
    keys: Vec<(Key, String)>,
}

impl Found<'_> {
    fn overrule(&mut self, keys: &[Key], cause: &str) {
        for &key in keys {
            if self.settings.has(key) && self.keys.iter().all(|(known, _)| *known != key) {
                self.keys.push((key, format!("“{}” is not used: {cause}.", key.field().label)));
            }
        }
    }

    fn work(&mut self, setup: &Setup) {
        let work = &setup.work;
        if work.is_job() {
            self.overrule(&[Key::Rate, Key::Requests], "turns and documents set their own pace");
        }
        if work.rate.is_some() {
            self.overrule(&[Key::Requests], "a rate is timed once it has settled");
            if self.settings.choice(Key::Arrivals) == Some(Arrivals::Together.id()) {
                self.overrule(&[Key::Arrivals], "under a rate, requests arrive at random");
            }
        }
        if work.requests.is_none() {
            self.overrule(&[Key::Requests], "it applies to steady arrivals");
        }
        if work.context == 0.0 {
            self.overrule(&[Key::Shared], "it is a share of the context, and there is none");
        }
        if self.settings.share(Key::Cached).is_some_and(|cached| cached < work.shared) {
            self.overrule(&[Key::Cached], "the shared prefix is longer, and is read only once");
        }
        if setup.machine.is_none() {
            self.overrule(&[Key::Replicas], "known speeds are those of the whole setup");
        }
    }

    fn model(&mut self) {
        if self.settings.has(Key::Shape) {
            self.overrule(&[Key::Model], "the imported model takes its place");
        }
        if self.settings.has(Key::Size) {
            self.overrule(&[Key::Bits], "the file size decides");
        }
        if self.settings.has(Key::Kv) {
            self.overrule(
                &[Key::KvHeads, Key::HeadDim],
                &format!("“{}” decides the size of the cache", Key::Kv.field().label),
            );
        }
    }

    fn machine(&mut self, setup: &Setup, machine: &Machine) {
        let (card, spec) = (machine.main_card(), setup.software.spec());
        let runtime = setup.software.runtime.name();
        if card.is_system_ram {
            self.overrule(
                &[
                    Key::Bandwidth,
                    Key::Tflops,
                    Key::Vram,
                    Key::Usable,
                    Key::Gpus,
                    Key::Nodes,
                    Key::Replicas,
                    Key::Stages,
                    Key::Groups,
                    Key::GpuLayers,
                    Key::CpuMoe,
                ],
                "the CPU backend leaves the card idle, so “System RAM” and “RAM speed” decide",
            );
        } else if !machine.has_system_ram() {
            self.overrule(&[Key::Ram, Key::RamBandwidth], "this machine has one pool of memory");
        }
        if card.backend == Backend::Cpu && setup.software.gpu_layers == Some(0.0) {
            if self.settings.choice(Key::Backend) != Some(Backend::Cpu.id()) {
                self.overrule(&[Key::Backend], "with no layer on the GPU, the CPU does the work");
            }
        } else if let Some(chosen) = self.settings.choice(Key::Backend)
            && let Some(other) = machine.cards.iter().find(|card| card.backend.id() != chosen)
        {
            let (device, used) = (other.title(), other.backend.name());
            self.overrule(
                &[Key::Backend],
                &format!("{device} has no {chosen} backend, and runs on {used}"),
            );
        }
        if self.settings.number(Key::Nodes).is_some_and(|nodes| nodes < machine.all_nodes) {
            self.overrule(&[Key::Nodes], "each chip with unified memory is a machine of its own");
        }
        let wants_tensors = self.settings.choice(Key::Split) == Some(Split::Tensor.id());
        let is_laid_out = machine.layout.stages * machine.layout.groups > 1.0;
        if is_laid_out && self.settings.choice(Key::Split) != Some(machine.split.id()) {
            self.overrule(&[Key::Split], "the stages and groups decide");
        }
        if wants_tensors && !spec.splits_tensors && machine.count() > 1.0 {
            self.overrule(&[Key::Split], &format!("{runtime} splits by layer only"));
        }
        if machine.ways() == 1.0 {
            self.overrule(&[Key::Scaling], "it applies to a split by tensor");
        }
        let has_experts = setup.model.as_ref().is_some_and(|model| model.shape.experts.is_some());
        if machine.layout.has_whole_experts && (machine.ways() == 1.0 || !has_experts) {
            self.overrule(&[Key::WholeExperts], "it needs experts, and GPUs that share a layer");
        }
    }

    fn options(&mut self, setup: &Setup) {
        if setup.software.engine() == Engine::Simple {
            self.overrule(
                &[
                    Key::GpuLayers,
                    Key::CpuMoe,
                    Key::Groups,
                    Key::WholeExperts,
                    Key::Ctx,
                    Key::Draft,
                    Key::DraftModel,
                    Key::TuneDecode,
                    Key::TunePrefill,
                ],
                "the rule of thumb leaves it out",
            );
        }
        if setup.software.ctx.is_none() {
            self.overrule(&[Key::Ctx], "this runtime’s cache grows as the chat does");
        }
        if setup.software.draft == 0.0 {
            self.overrule(&[Key::DraftModel, Key::Accept], "no guesses are made");
        }
        if setup.model.as_ref().is_some_and(|model| model.shape.experts.is_none()) {
            self.overrule(&[Key::CpuMoe], "this model has no experts to put in RAM");
        }
    }
}

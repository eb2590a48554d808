//! A setup with every number known: the presets, with the typed values laid over them.

mod card;
mod defaults;
mod layout;
mod machine;
mod model;
mod overrides;
mod overruled;
mod refusal;
mod scenario;
mod software;
mod work;

pub use card::{Basis, Card};
pub use layout::Layout;
pub use machine::{Machine, Split};
pub use model::Model;
pub use refusal::Refusal;
pub use software::Software;
pub use work::{Arrivals, Work};

use crate::catalog::Engine;
use crate::print;
use crate::scenario::{Key, Problem, Settings, Value};
use crate::units::{GB, GIB, Seconds, Speed};

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// Absent where known speeds stand alone.
    pub model: Option<Model>,
    /// A small model that makes the guesses, in place of a built-in head.
    pub draft_model: Option<Model>,
    pub machine: Option<Machine>,
    pub software: Software,
    pub work: Work,
    pub given: Given,
    pub label: Option<String>,
}

/// Figures that are used as the user gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Given {
    pub decode: Option<Speed>,
    pub prefill: Option<Speed>,
    pub latency: Option<Seconds>,
    pub load: Option<Seconds>,
}

impl Given {
    /// With both speeds given, whatever hardware a setup has inherited is beside the point.
    pub fn has_both_speeds(&self) -> bool {
        self.decode.is_some() && self.prefill.is_some()
    }
}

impl Setup {
    /// A problem names a key that is set, and that contradicts the others.
    pub fn new(settings: &Settings) -> Result<Self, Problem> {
        let any = |keys: &[Key]| keys.iter().any(|key| settings.has(*key));
        let has_machine = any(&[Key::Device, Key::Bandwidth]) || !any(&[Key::Decode, Key::Prefill]);
        let has_model = has_machine || any(&[Key::Model, Key::Params, Key::Shape]);
        let software = Software::new(settings);
        let engine = software.engine();
        let work = Work::new(settings);
        if work.requests.is_some_and(|requests| requests < work.batch) {
            let cause = format!("is fewer than the batch, which is {}", work.batch);
            return Err(Problem::new(Key::Requests, cause));
        }
        Ok(Self {
            model: has_model.then(|| Model::new(settings, engine)).transpose()?,
            draft_model: draft_model(settings, &software)?,
            machine: has_machine.then(|| Machine::new(settings, software.spec())).transpose()?,
            software,
            work,
            given: Given {
                decode: settings.number(Key::Decode).map(Speed),
                prefill: settings.number(Key::Prefill).map(Speed),
                latency: settings.number(Key::Latency).map(Seconds),
                load: settings.number(Key::Load).map(Seconds),
            },
            label: settings.text(Key::Label).map(String::from),
        })
    }

    /// The model and the machine, where there are both.
    pub fn hardware(&self) -> Option<(&Model, &Machine)> {
        self.model.as_ref().zip(self.machine.as_ref())
    }

    /// The longest chat that the model was made for, where that is known.
    pub fn own_limit(&self) -> Option<f64> {
        self.model.as_ref()?.shape.max_context
    }

    /// Whether the runtime would refuse to start, or to do the work.
    pub fn is_refused(&self) -> bool {
        self.refusal().is_some()
    }

    /// "Qwen3 8B AWQ on RTX 4090 with vLLM".
    pub fn describe(&self) -> String {
        match self.hardware() {
            Some((model, machine)) if self.software.engine() == Engine::Simple => {
                format!("{} on {}, by the rule of thumb", model.title(), machine.title())
            }
            Some((model, machine)) => {
                format!(
                    "{} on {} with {}",
                    model.title(),
                    machine.title(),
                    self.software.runtime.name()
                )
            }
            None => self.label.clone().unwrap_or_else(|| "a setup with known speeds".into()),
        }
    }

    /// The same, and the lengths.
    pub fn describe_work(&self) -> String {
        format!("{}, for {}.", self.describe(), self.work.describe())
    }

    /// The settings, with the defaults that a link must name.
    pub fn pin(&self, settings: &Settings) -> Settings {
        let named = [Key::Model, Key::Quant, Key::Device, Key::Vram, Key::Runtime];
        let mut pinned = settings.clone();
        for key in named.into_iter().chain([Key::Context, Key::Prompt, Key::Output]) {
            if !settings.has(key) {
                pinned.set(key, self.value(key));
            }
        }
        pinned
    }

    /// What is in force for a key, whether it was typed or comes from a preset or a default.
    pub fn value(&self, key: Key) -> Option<Value> {
        let machine = self.machine.as_ref();
        Some(match key {
            Key::Model => Value::Model(self.model.as_ref()?.preset?),
            Key::Quant => Value::Quant(self.model.as_ref()?.quant),
            Key::KvQuant => self.model.as_ref()?.kv_quant.0.into(),
            Key::DraftModel => Value::Model(self.draft_model.as_ref()?.preset?),
            Key::Device => Value::Devices(machine?.listed()?),
            Key::Split => machine?.split.id().into(),
            Key::Backend => machine?.main_card().backend.id().into(),
            Key::Runtime => machine.map(|_| self.software.runtime.id())?.into(),
            Key::FlashAttention => if self.software.flash_attention { "1" } else { "0" }.into(),
            Key::WholeExperts => if machine?.layout.has_whole_experts { "1" } else { "0" }.into(),
            Key::Arrivals => self.work.arrivals.id().into(),
            _ => self.number(key)?.into(),
        })
    }

    fn number(&self, key: Key) -> Option<f64> {
        let (model, machine, work) = (self.model.as_ref(), self.machine.as_ref(), self.work);
        let card = machine.and_then(Machine::only_card);
        let rounded = |value: f64| print::round_to(value, 4);
        Some(match key {
            Key::Params => rounded(model?.shape.params / 1e9),
            Key::Active => rounded(model?.shape.active() / 1e9),
            Key::Bits => rounded(model?.mean_bits()),
            Key::Size => rounded(model?.weights().0 / GB),
            Key::Layers => model?.shape.main_cache().and(Some(model?.shape.layers))?,
            Key::KvHeads => model?.shape.main_cache()?.heads.round(),
            Key::HeadDim => model?.shape.main_cache()?.width.round(),
            Key::Kv => model?.kv_a_token().0.round(),
            Key::Bandwidth => print::round_to(card?.bandwidth.0 / GB, 12),
            Key::Tflops => card?.listed_tflops()?,
            Key::Vram => card.filter(|card| !card.is_system_ram)?.memory?.0 / GIB,
            Key::Gpus => machine?.count() * self.replicas(),
            Key::Nodes => machine?.all_nodes,
            Key::Replicas => machine?.layout.replicas,
            Key::Stages => machine?.layout.stages,
            Key::Groups => machine?.layout.groups,
            Key::Link => machine?.link.gbs,
            Key::Ram => machine?.ram.memory?.0 / GIB,
            Key::RamBandwidth => print::round_to(machine?.ram.bandwidth.0 / GB, 12),
            Key::Chunk => self.chunk(),
            Key::Ctx => self.software.ctx?,
            Key::Watts => machine?.rated_watts()?,
            Key::Draft => self.software.draft,
            Key::Accept => print::round_to(self.software.accept * 100.0, 12),
            Key::Context => work.context,
            Key::Cached => print::round_to(work.cached * 100.0, 12),
            Key::Prompt => work.prompt,
            Key::Reasoning => work.reasoning,
            Key::Output => work.output,
            Key::Shared => print::round_to(work.shared * 100.0, 12),
            Key::Batch if work.rate.is_none() || work.is_capped => work.batch,
            Key::Rate => work.rate?,
            Key::Requests => work.requests?,
            Key::Turns => work.turns,
            _ => return None,
        })
    }
}

/// The draft model, in the quant that is usual on this engine.
fn draft_model(settings: &Settings, software: &Software) -> Result<Option<Model>, Problem> {
    let Some(chosen) = settings.get(Key::DraftModel) else { return Ok(None) };
    if software.draft == 0.0 || software.engine() == Engine::Simple {
        return Ok(None);
    }
    Model::new(&Settings::default().with(Key::Model, chosen.clone()), software.engine()).map(Some)
}

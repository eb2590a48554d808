//! Why a runtime would refuse to start, or to do the work.

use super::{Machine, Model, Setup, Split};
use crate::catalog::{self, CacheKind, Catalog, Engine};
use crate::print::{count, counted};
use crate::scenario::{Changes, Key, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// One build of a server runs on one maker's GPUs.
    MixedVendors,
    SeveralMachines,
    UnevenMachines,
    UnevenHeads,
    /// Only a server has stages of several GPUs, data-parallel groups or whole experts.
    Layout,
    UnevenExperts,
    MoreStagesThanLayers,
    /// llama.cpp splits the tensors of some architectures only.
    TensorSplit,
    CacheType,
    CacheNeedsFlashAttention,
    /// MLX cannot quantise the cache of a layer with a window.
    QuantisedWindow,
    TooManyChats,
    ChunkUnderBatch,
    /// Speculation, with neither a draft model nor a built-in head that the runtime can use.
    NoDraft,
    /// A `ctx` that the chat outgrows.
    ContextTooShort,
    ContextPastLimit,
}

const NO_TENSOR_SPLIT: [&str; 5] =
    ["minimaxm2", "nemotronh", "nemotronhmoe", "granitehybrid", "granitemoehybrid"];
/// MLX quantises a cache only from this token on.
const MLX_QUANTISES_FROM: f64 = 5000.0;

impl Setup {
    /// The first reason for which the runtime would not do the whole job, memory aside.
    pub fn refusal(&self) -> Option<Refusal> {
        let (model, machine) = self.hardware()?;
        if self.software.engine() == Engine::Simple {
            return None;
        }
        self.refuses_machine(model, machine).or_else(|| self.refuses_options(model))
    }

    fn refuses_machine(&self, model: &Model, machine: &Machine) -> Option<Refusal> {
        let spec = self.software.spec();
        let is_server = spec.engine == Engine::Server;
        let backend = machine.main_card().backend;
        let (layout, ways) = (machine.layout, machine.ways());
        let experts =
            if layout.has_whole_experts && ways > 1.0 { model.shape.experts } else { None };
        let has_layout = ways > 1.0 && (layout.stages * layout.groups > 1.0 || experts.is_some());
        first([
            (Refusal::Layout, !is_server && has_layout),
            (
                Refusal::MixedVendors,
                is_server && machine.cards.iter().any(|card| card.backend != backend),
            ),
            (Refusal::SeveralMachines, machine.nodes > 1.0 && !spec.joins_machines),
            (Refusal::UnevenMachines, is_server && machine.count() % machine.nodes != 0.0),
            (Refusal::UnevenHeads, is_server && !model.divides_among(machine.attention_ways())),
            (Refusal::UnevenExperts, experts.is_some_and(|experts| experts.total % ways != 0.0)),
            (Refusal::MoreStagesThanLayers, layout.stages > model.shape.layers),
            (
                Refusal::TensorSplit,
                spec.engine == Engine::Gguf && machine.ways() > 1.0 && !splits_by_tensor(model),
            ),
        ])
    }

    fn refuses_options(&self, model: &Model) -> Option<Refusal> {
        let (software, spec, chats) = (&self.software, self.software.spec(), self.running());
        let length = self.work.last_turn().end();
        let is_quantised = model.has_quantised_cache();
        let has_window = model.shape.caches.iter().any(|cache| cache.window.is_some());
        let is_past_limit =
            software.ctx.zip(self.own_limit()).is_some_and(|(ctx, most)| ctx > most);
        first([
            (Refusal::CacheType, spec.lacks_caches.contains(&model.kv_quant.0)),
            (
                Refusal::CacheNeedsFlashAttention,
                spec.engine == Engine::Gguf && is_quantised && !software.flash_attention,
            ),
            (
                Refusal::QuantisedWindow,
                spec.engine == Engine::Mlx
                    && is_quantised
                    && has_window
                    && length > MLX_QUANTISES_FROM,
            ),
            (Refusal::TooManyChats, spec.slots.is_some_and(|slots| chats > slots)),
            (
                Refusal::ChunkUnderBatch,
                spec.chunk_caps_batch && software.chunk.is_some_and(|chunk| chunk < chats),
            ),
            (
                Refusal::NoDraft,
                software.draft > 0.0 && self.draft_model.is_none() && !self.has_draft_head(),
            ),
            (Refusal::ContextTooShort, software.ctx.is_some_and(|ctx| length > ctx)),
            (Refusal::ContextPastLimit, spec.engine == Engine::Server && is_past_limit),
        ])
    }

    /// Whether the runtime could speculate with the model's own layers.
    pub(crate) fn has_draft_head(&self) -> bool {
        let lacks_head = self.model.as_ref().is_some_and(|model| {
            model.shape.design.is_known() && model.shape.design.mtp_layers == 0.0
        });
        self.software.spec().runs_draft_heads && !lacks_head
    }
}

/// Whether llama.cpp has a tensor split for this architecture.
fn splits_by_tensor(model: &Model) -> bool {
    let shape = &model.shape;
    // DeepSeek V2 and its kin, which have MLA, go by many names.
    let has_mla = shape
        .main_cache()
        .is_some_and(|cache| cache.kind == CacheKind::Latent && cache.window.is_none());
    !has_mla && !NO_TENSOR_SPLIT.contains(&&*shape.design.family)
}

/// The smallest preset of the model's own line, if it is small enough for its guesses to be cheap.
fn small_relative(model: &Model) -> Option<&'static catalog::Model> {
    let line = model.shape.design.family.trim_end_matches("moe");
    let can_draft = |other: &&catalog::Model| {
        other.shape.design.family == line
            && other.shape.active() * 4.0 < model.shape.active()
            && model.shares_vocabulary(&other.shape)
    };
    let drafts = Catalog::figures().models.iter().filter(can_draft);
    drafts.min_by(|a, b| a.shape.params.total_cmp(&b.shape.params))
}

impl Model {
    /// Tables are padded to differ by up to 128 rows. An unknown vocabulary is taken to agree.
    pub(crate) fn shares_vocabulary(&self, other: &catalog::Shape) -> bool {
        let [own, other] = [&self.shape, other].map(|shape| shape.embedding / shape.hidden);
        own == 0.0 || (own - other).abs() <= 128.0
    }
}

fn first<const N: usize>(checks: [(Refusal, bool); N]) -> Option<Refusal> {
    checks.into_iter().find_map(|(refusal, holds)| holds.then_some(refusal))
}

impl Refusal {
    /// "vLLM would refuse this", with no full stop.
    pub fn headline(&self, setup: &Setup) -> String {
        let cuts = *self == Self::ContextTooShort && setup.software.spec().cuts_long_chats;
        let action = if cuts { "cut the chat, with no error" } else { "refuse this" };
        format!("{} would {action}", setup.software.runtime.name())
    }

    /// A clause, to follow the headline.
    pub fn describe(&self, setup: &Setup) -> String {
        let Some((model, machine)) = setup.hardware() else { return String::new() };
        let (software, gpus) = (&setup.software, counted(machine.count(), "GPU"));
        let ctx = count(software.ctx.unwrap_or_default());
        match self {
            Self::MixedVendors => "it cannot mix GPUs of different makers".into(),
            Self::SeveralMachines => "it cannot spread a model over several machines".into(),
            Self::UnevenMachines => {
                format!("{gpus} do not divide among {}", counted(machine.nodes, "machine"))
            }
            Self::UnevenHeads => {
                let gpus = counted(machine.attention_ways(), "GPU");
                format!("the attention heads do not divide among {gpus}")
            }
            Self::Layout => "it has no stages of several GPUs (pp), data-parallel groups (dp) or \
                             expert parallelism (ep)"
                .into(),
            Self::UnevenExperts => {
                format!("whole experts (ep) do not divide among {}", counted(machine.ways(), "GPU"))
            }
            Self::MoreStagesThanLayers => "there are more stages (pp) than layers".into(),
            Self::TensorSplit => "it cannot split this architecture by tensor".into(),
            Self::CacheType => format!("it has no {} cache", model.kv_quant.0.to_ascii_uppercase()),
            Self::CacheNeedsFlashAttention => "a quantised cache needs flash attention".into(),
            Self::QuantisedWindow => {
                let stop = count(MLX_QUANTISES_FROM);
                format!("it cannot quantise the cache of window layers, and stops at token {stop}")
            }
            Self::TooManyChats => {
                format!(
                    "it serves at most {} chats at once",
                    software.spec().slots.unwrap_or_default()
                )
            }
            Self::ChunkUnderBatch => "the chunk is smaller than the number of chats".into(),
            Self::NoDraft if software.spec().runs_draft_heads => {
                "the model has no built-in draft head, so speculation needs a draft model".into()
            }
            Self::NoDraft => "it speculates only with a separate draft model".into(),
            Self::ContextTooShort => {
                let length = count(setup.work.last_turn().end());
                format!("the chat reaches {length} tokens, and only {ctx} are set aside")
            }
            Self::ContextPastLimit => format!("a context of {ctx} is past the model’s own limit"),
        }
    }

    /// A button's label, and the changes that lift this refusal. There may be another behind it.
    pub fn cure(&self, setup: &Setup) -> Option<(String, Changes)> {
        let (software, machine) = (&setup.software, setup.machine.as_ref()?);
        let without = |key| Changes::default().without(key);
        let context =
            |tokens| (format!("Set aside {} tokens", count(tokens)), Changes::of(Key::Ctx, tokens));
        Some(match self {
            Self::MixedVendors | Self::SeveralMachines => {
                ("Use llama.cpp".into(), Changes::of(Key::Runtime, "llama.cpp"))
            }
            Self::UnevenMachines => {
                let gpus =
                    (machine.count() / machine.nodes).ceil() * machine.nodes * setup.replicas();
                (counted(gpus, "GPU"), Changes::of(Key::Gpus, gpus))
            }
            Self::UnevenHeads | Self::TensorSplit => {
                let by_layer = Changes::of(Key::Split, Split::Layer.id());
                ("Split by layer".into(), by_layer.without(Key::Stages).without(Key::Groups))
            }
            Self::Layout | Self::MoreStagesThanLayers => (
                "The default layout".into(),
                without(Key::Stages).without(Key::Groups).without(Key::WholeExperts),
            ),
            Self::UnevenExperts => ("Expert parallel off".into(), without(Key::WholeExperts)),
            Self::CacheType if software.engine() == Engine::Server => {
                ("Cache in FP8".into(), Changes::of(Key::KvQuant, "fp8"))
            }
            Self::CacheType => ("Cache in Q8_0".into(), Changes::of(Key::KvQuant, "q8_0")),
            Self::CacheNeedsFlashAttention => {
                ("Flash attention on".into(), without(Key::FlashAttention))
            }
            Self::QuantisedWindow => ("Cache in FP16".into(), without(Key::KvQuant)),
            Self::TooManyChats => {
                let slots = software.spec().slots? * setup.replicas();
                (format!("{slots} chats at once"), Changes::of(Key::Batch, slots))
            }
            Self::ChunkUnderBatch => ("The default chunk".into(), without(Key::Chunk)),
            Self::NoDraft => match small_relative(setup.model.as_ref()?) {
                Some(draft) => (
                    format!("Draft with {}", draft.name),
                    Changes::of(Key::DraftModel, Value::Model(draft)),
                ),
                None => ("No speculation".into(), without(Key::Draft)),
            },
            Self::ContextTooShort => context(setup.work.last_turn().end()),
            Self::ContextPastLimit => context(setup.own_limit()?),
        })
    }
}

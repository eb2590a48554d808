//! Each runtime, said once: its defaults, its limits and what it does by itself.
//! `docs/runtimes.md` gives the version and the source of each rule.

use super::{Backend, Engine, Runtime};

/// Values that each hold from a size of memory in GiB, the smallest first.
type Tiers = &'static [(f64, f64)];

#[derive(Debug)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact of a runtime")]
pub struct Spec {
    pub engine: Engine,
    /// What it turns into when given an MLX file on a Mac.
    pub on_mlx_files: Option<&'static Spec>,
    /// Whether it is a front for another runtime's engine.
    pub is_wrapper: bool,
    /// Those that it is commonly run on.
    pub backends: &'static [Backend],
    pub launcher: Launcher,
    pub allocator: Allocator,
    pub spill: Spill,

    /// The default chunk, by the memory of one device.
    chunks: Tiers,
    /// The chats that it sizes its sampler for, by the same.
    sequences: Tiers,
    /// Devices that get the least of both whatever their memory, by how their ids begin.
    pub least_tier_on: &'static [&'static str],
    /// Whether it enlarges the chunk for a long context, while memory is plentiful.
    pub grows_chunk: bool,
    /// Whether a pass holds at most a chunk of tokens, so that it must cover every chat.
    pub chunk_caps_batch: bool,
    /// The context that it sets aside unasked, by the memory of all devices.
    contexts: Tiers,
    /// Whether it drops what passes the context, where others return an error.
    pub cuts_long_chats: bool,
    /// The chats that it serves at once unless told otherwise.
    pub default_chats: Option<f64>,
    /// Whether it leaves further cards idle while the model fits on one.
    pub prefers_one_card: bool,
    /// Whether it loads a model’s vision tower unasked.
    pub loads_vision: bool,

    /// The most chats that it can be told to serve at once.
    pub slots: Option<f64>,
    /// Architectures that it runs one chat at a time, whatever it is told.
    pub serial_families: &'static [&'static str],
    /// Precisions that it cannot keep a cache in.
    pub lacks_caches: &'static [&'static str],
    pub splits_tensors: bool,
    /// Whether it can be told how many layers’ experts to keep in RAM.
    pub places_experts: bool,
    pub joins_machines: bool,
    /// Whether it can speculate with a model's own multi-token prediction layers.
    pub runs_draft_heads: bool,
}

/// The program whose command line starts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Launcher {
    LlamaServer,
    Ollama,
    Lms,
    MlxServer,
    Vllm,
    Sglang,
    TrtllmServe,
}

/// How it comes by memory for the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allocator {
    /// What the architecture needs, and nothing more.
    Exact,
    /// A whole context for each slot, at the start.
    Slots,
    /// As the chat grows.
    Growing,
    /// Pages that all layers share, in whatever a trial pass leaves free.
    Profiled,
    /// A pool for each kind of layer, in a share of the card that a formula gives.
    Pooled,
    /// Pages in nine tenths of what is free.
    MostOfFree,
}

/// What it moves to RAM, unasked, when the model does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spill {
    Nothing,
    Layers,
    /// And whole layers only if that is not enough.
    ExpertsFirst,
}

const LLAMA_CPP: Spec = Spec {
    engine: Engine::Gguf,
    on_mlx_files: None,
    is_wrapper: false,
    backends: &Backend::ALL,
    launcher: Launcher::LlamaServer,
    allocator: Allocator::Slots,
    spill: Spill::ExpertsFirst,
    chunks: &[(0.0, 512.0)],
    sequences: &[],
    least_tier_on: &[],
    grows_chunk: false,
    chunk_caps_batch: false,
    contexts: &[],
    cuts_long_chats: false,
    default_chats: None,
    prefers_one_card: false,
    loads_vision: false,
    slots: Some(256.0),
    serial_families: &[],
    lacks_caches: &["fp8"],
    splits_tensors: true,
    places_experts: true,
    joins_machines: true,
    runs_draft_heads: true,
};

const OLLAMA: Spec = Spec {
    is_wrapper: true,
    launcher: Launcher::Ollama,
    grows_chunk: true,
    contexts: &[(0.0, 4096.0), (23.0, 32_768.0), (47.0, 262_144.0)],
    cuts_long_chats: true,
    default_chats: Some(1.0),
    prefers_one_card: true,
    loads_vision: true,
    serial_families: &[
        "qwen35",
        "qwen35moe",
        "qwen3next",
        "qwen3vl",
        "qwen3vlmoe",
        "nemotronh",
        "nemotronhmoe",
        "nemotronhomni",
        "lfm2",
        "lfm2moe",
        "mllama",
    ],
    splits_tensors: false,
    places_experts: false,
    joins_machines: false,
    ..LLAMA_CPP
};

const LM_STUDIO: Spec = Spec {
    on_mlx_files: Some(&Spec {
        is_wrapper: true,
        launcher: Launcher::Lms,
        default_chats: Some(4.0),
        joins_machines: false,
        ..MLX
    }),
    is_wrapper: true,
    launcher: Launcher::Lms,
    spill: Spill::Layers,
    default_chats: Some(4.0),
    joins_machines: false,
    ..LLAMA_CPP
};

const MLX: Spec = Spec {
    engine: Engine::Mlx,
    backends: &[Backend::Metal],
    launcher: Launcher::MlxServer,
    allocator: Allocator::Growing,
    spill: Spill::Nothing,
    chunks: &[(0.0, 2048.0)],
    default_chats: Some(32.0),
    slots: None,
    lacks_caches: &[],
    runs_draft_heads: false,
    ..LLAMA_CPP
};

const VLLM: Spec = Spec {
    engine: Engine::Server,
    backends: &[Backend::Cuda, Backend::Rocm, Backend::Sycl],
    launcher: Launcher::Vllm,
    allocator: Allocator::Profiled,
    spill: Spill::Nothing,
    chunks: &[(0.0, 2048.0), (70.0, 8192.0), (160.0, 16_384.0)],
    sequences: &[(0.0, 256.0), (70.0, 1024.0)],
    least_tier_on: &["a100", "dgx-spark"],
    loads_vision: true,
    chunk_caps_batch: true,
    slots: None,
    lacks_caches: &["q8_0", "q5_1", "q5_0", "q4_1", "q4_0", "iq4_nl"],
    ..LLAMA_CPP
};

const SGLANG: Spec = Spec {
    launcher: Launcher::Sglang,
    allocator: Allocator::Pooled,
    chunks: &[(0.0, 2048.0), (20.0, 4096.0), (60.0, 8192.0), (160.0, 16_384.0)],
    least_tier_on: &[],
    chunk_caps_batch: false,
    ..VLLM
};

const TENSORRT: Spec = Spec {
    backends: &[Backend::Cuda],
    launcher: Launcher::TrtllmServe,
    allocator: Allocator::MostOfFree,
    chunks: &[(0.0, 8192.0)],
    ..SGLANG
};

const RULE_OF_THUMB: Spec = Spec {
    engine: Engine::Simple,
    allocator: Allocator::Exact,
    spill: Spill::Nothing,
    slots: None,
    lacks_caches: &[],
    ..LLAMA_CPP
};

impl Runtime {
    pub fn spec(self) -> &'static Spec {
        match self {
            Self::LlamaCpp => &LLAMA_CPP,
            Self::Ollama => &OLLAMA,
            Self::LmStudio => &LM_STUDIO,
            Self::Mlx => &MLX,
            Self::Vllm => &VLLM,
            Self::Sglang => &SGLANG,
            Self::TensorRt => &TENSORRT,
            Self::Simple => &RULE_OF_THUMB,
        }
    }
}

impl Spec {
    pub(crate) fn chunk(&self, memory_gib: f64) -> f64 {
        tier(self.chunks, memory_gib).unwrap_or(self.chunks[0].1)
    }

    pub(crate) fn sequences(&self, memory_gib: f64) -> Option<f64> {
        tier(self.sequences, memory_gib)
    }

    /// `None` where it sizes the context to what fits, or to the chat.
    pub(crate) fn context(&self, memory_gib: f64) -> Option<f64> {
        tier(self.contexts, memory_gib)
    }
}

fn tier(tiers: Tiers, memory_gib: f64) -> Option<f64> {
    tiers.iter().rfind(|(from, _)| memory_gib >= *from).map(|(_, value)| *value)
}

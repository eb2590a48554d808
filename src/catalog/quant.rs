//! Ways of storing weights and caches in fewer bits.

use serde::{Deserialize, Serialize};

use super::{Engine, Source};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Quant {
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub format: Format,
    /// The one program that runs it, where that is none of the runtimes here.
    pub needs: Option<String>,
    pub kernel: Kernel,
    /// Bits a weight over a whole file, for a model whose make-up is unknown.
    pub typical_bits: f64,
    pub body_bits: f64,
    pub head_bits: f64,
    pub embedding_bits: f64,
    /// What it falls back to where rows do not divide into blocks of 256.
    pub odd_width_bits: Option<f64>,
    /// What a network's down matrix gets and falls back to, where it is favoured over the rest.
    pub down_bits: Option<[f64; 2]>,
    /// What a recent mixture of experts gets outside its experts, where publishers spare that part.
    pub shared_bits: Option<f64>,
    /// Whether its publisher picks a type for each tensor, so that only its files tell its size.
    #[serde(default)]
    pub is_dynamic: bool,
    /// What those files give in place of `body_bits`, for each group of models. The build sets it.
    #[serde(default)]
    pub learned_bits: Vec<f64>,
    /// Whether, in a mixture of experts, it applies to the experts alone.
    #[serde(default)]
    pub experts_only: bool,
    pub source: Source,
}

/// The kind of file that a quant comes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Any,
    Gguf,
    Mlx,
    Safetensors,
}

/// How the weights are multiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    Float,
    /// Unpacked from blocks that share a scale.
    Block,
    /// Unpacked from nested blocks or a codebook, which takes more work.
    KQuant,
    Fp8,
    Int8,
    Fp4,
}

impl Quant {
    /// Whether the engine has its own kernels for this quant.
    pub fn suits(&self, engine: Engine) -> bool {
        if self.needs.is_some() {
            return engine == Engine::Simple;
        }
        matches!(
            (self.format, engine),
            (Format::Any, _)
                | (_, Engine::Simple)
                | (Format::Gguf, Engine::Gguf)
                | (Format::Mlx, Engine::Mlx)
                | (Format::Safetensors, Engine::Server)
        )
    }
}

impl Kernel {
    pub fn id(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Block => "block",
            Self::KQuant => "k-quant",
            Self::Fp8 => "fp8",
            Self::Int8 => "int8",
            Self::Fp4 => "fp4",
        }
    }
}

/// A precision for the KV cache: its id, and the bits that a value takes.
pub type KvQuant = (&'static str, f64);

/// The sizes are those of ggml's blocks.
pub const KV_QUANTS: [KvQuant; 11] = [
    ("f16", 16.0),
    ("bf16", 16.0),
    ("f32", 32.0),
    ("fp8", 8.0),
    ("int8", 8.0),
    ("q8_0", 8.5),
    ("q5_1", 6.0),
    ("q5_0", 5.5),
    ("q4_1", 5.0),
    ("q4_0", 4.5),
    ("iq4_nl", 4.5),
];

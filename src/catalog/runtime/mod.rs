//! The programs that run models, and the hardware interfaces that they use.

mod spec;

pub use spec::{Allocator, Launcher, Spec, Spill};

use super::{Class, Device};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    LlamaCpp,
    Ollama,
    LmStudio,
    Mlx,
    Vllm,
    Sglang,
    TensorRt,
    /// The rule of thumb.
    Simple,
}

/// Runtimes that share their kernels or their design.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Gguf,
    Mlx,
    Server,
    Simple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Cuda,
    Metal,
    Rocm,
    Vulkan,
    Sycl,
    Cpu,
}

impl Runtime {
    /// Ids and names, in the order of `ALL`.
    pub const CHOICES: [(&str, &str); 8] = [
        ("llama.cpp", "llama.cpp"),
        ("ollama", "Ollama"),
        ("lm-studio", "LM Studio"),
        ("mlx", "MLX"),
        ("vllm", "vLLM"),
        ("sglang", "SGLang"),
        ("tensorrt-llm", "TensorRT-LLM"),
        ("simple", "Rule of thumb"),
    ];
    pub const ALL: [Self; 8] = [
        Self::LlamaCpp,
        Self::Ollama,
        Self::LmStudio,
        Self::Mlx,
        Self::Vllm,
        Self::Sglang,
        Self::TensorRt,
        Self::Simple,
    ];

    pub fn id(self) -> &'static str {
        Self::CHOICES[self as usize].0
    }

    pub fn name(self) -> &'static str {
        Self::CHOICES[self as usize].1
    }

    /// The engine for its usual files. `Software::engine` knows the file.
    pub fn engine(self) -> Engine {
        self.spec().engine
    }

    /// Whether it is commonly run on this backend.
    pub fn supports(self, backend: Backend) -> bool {
        self.spec().backends.contains(&backend)
    }

    /// Tokens of a prompt that it reads in one pass by default, on a card with this much memory.
    pub fn chunk(self, memory_gib: f64) -> f64 {
        self.spec().chunk(memory_gib)
    }
}

impl Engine {
    pub fn id(self) -> &'static str {
        match self {
            Self::Gguf => "gguf",
            Self::Mlx => "mlx",
            Self::Server => "server",
            Self::Simple => "simple",
        }
    }
}

impl Backend {
    /// Ids and names, in the order of `ALL`.
    pub const CHOICES: [(&str, &str); 6] = [
        ("cuda", "CUDA"),
        ("metal", "Metal"),
        ("rocm", "ROCm"),
        ("vulkan", "Vulkan"),
        ("sycl", "SYCL"),
        ("cpu", "CPU"),
    ];
    pub const ALL: [Self; 6] =
        [Self::Cuda, Self::Metal, Self::Rocm, Self::Vulkan, Self::Sycl, Self::Cpu];

    pub fn id(self) -> &'static str {
        Self::CHOICES[self as usize].0
    }

    pub fn name(self) -> &'static str {
        Self::CHOICES[self as usize].1
    }

    /// The maker's own interface to a device.
    pub fn usual_for(device: &Device) -> Self {
        match device.vendor.as_str() {
            _ if device.class == Class::Cpu => Self::Cpu,
            "NVIDIA" => Self::Cuda,
            "Apple" => Self::Metal,
            "AMD" => Self::Rocm,
            "Intel" => Self::Sycl,
            _ => Self::Vulkan,
        }
    }

    pub fn runs_on(self, device: &Device) -> bool {
        let usual = Self::usual_for(device);
        match self {
            Self::Cpu => true,
            Self::Vulkan => !matches!(usual, Self::Metal | Self::Cpu),
            _ => self == usual,
        }
    }
}

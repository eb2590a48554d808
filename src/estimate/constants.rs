//! The fitted constants, and which of them hold for a given runtime on given hardware.

use std::ops::{BitOr, Index};

use serde::{Deserialize, Serialize};

macro_rules! terms {
    ($($(#[$doc:meta])* $term:ident,)*) => {
        /// What a constant stands for. Times are in microseconds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Term { $($(#[$doc])* $term,)* }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$term),*];
        }
    };
}

terms! {
    /// The share of peak bandwidth at which weights stream.
    Bandwidth,
    /// The share of that at which the KV cache streams.
    CacheBandwidth,
    /// Scalar operations to unpack one weight and multiply one token by it.
    Unpack,
    /// Scalar operations for each weight and each further token, when a few go one by one.
    VectorOps,
    /// The share of the matrix units' peak that large products reach.
    Matrix,
    /// Scalar operations that go with each matrix operation: scaling, sums, addresses.
    MatrixScalar,
    /// The tokens that share one fetch of a weight, in a large product.
    MatrixTile,
    /// How evenly tokens spread over experts: the shape of a gamma distribution of popularity.
    Routing,
    /// Tokens' worth of work that a matrix product wastes on unpacking and part-filled tiles.
    Padding,
    /// The same, for an expert.
    ExpertPadding,
    /// Bytes that pass through memory between kernels, for each hidden value in each layer.
    Activations,
    /// Scalar operations for each value of recurrent state and each token.
    Scan,
    /// The share of the FP16 peak that attention reaches over a prompt.
    Attention,
    /// Scalar operations that go with each of its operations.
    AttentionScalar,
    /// The prompt tokens that share one read of the cache.
    AttentionTile,
    /// Scalar operations for each operation of attention, when writing.
    DecodeAttention,
    /// Bytes moved for each attention score, without flash attention.
    Scores,
    /// Launching and waiting for one layer's kernels.
    Layer,
    /// How many times that an expert layer adds.
    ExpertLayer,
    /// How many times that a recurrent layer adds.
    RecurrentLayer,
    /// The host's work for each pass.
    Step,
    /// The host's work for each chat in a pass: sampling and sending its token.
    Chat,
    /// The host's time to issue one layer of a prompt's pass, which no graph records.
    Launch,
    /// The wait before a request's first pass.
    Request,
    /// The latency of one exchange between two devices.
    Exchange,
    /// The share of a link's rating that exchanges reach.
    Link,
    /// How much of the ideal pipelining a layer split gains over a prompt.
    Overlap,
    /// The share of a newcomer's reading time that the other chats lose.
    Interruption,
    /// Passing one layer's experts to the CPU and back.
    Handoff,
    /// The share of a slot's rating at which weights are copied to a card.
    Upload,
    /// The host's work for one speculative guess, as a share of a plain step.
    Draft,
    /// A CPU's operations in the time that its cores need to fetch one byte.
    ByteOps,
    /// Scalar operations to unpack one value of a quantised cache.
    CacheUnpack,
    /// How many times a layer's fixed cost MLA's further projections add.
    LatentLayer,
    /// The same, for a layer with a norm after each block as well as before it.
    SandwichLayer,
    /// The host's work before a prefill's first pass, which the runtime counts as part of it.
    PrefillStart,
    /// What gathering an expert's tokens and scattering its results multiplies its product by.
    ExpertWork,
    /// The steps of a busy replica that pass before a newcomer's first token is sent.
    Admission,
    /// The chunks of other users' prompts that one who asks again at once finds ahead.
    Crowd,
    /// How far the slowest first tokens lie past the mean, queues aside, as a share of it.
    WaitTail,
    /// How far the slowest replies lie past the mean, as a share of what other chats cost them.
    SteadyTail,
    /// The same, where the number of chats itself varies.
    RandomTail,
    /// The power of the number of chats that gives the newcomers who share one prefill.
    Merging,
    /// The wait for the slowest GPU at each all-reduce, for each doubling of their number.
    Straggler,
    /// How much of the published L40S machine's collapse past two cards other PCIe 4 machines share.
    Collapse,
}

/// The words that a constant's scope is made of.
#[rustfmt::skip]
const TRAITS: &[&str] = &[
    "gguf", "mlx", "server", "ollama", "vllm", "sglang", "tensorrt-llm", "old", "dated", "offload", "tensor",
    "cuda", "metal", "rocm", "vulkan", "sycl", "cpu",
    "desktop", "laptop", "workstation", "hbm", "integrated", "two-die", "phone", "shared", "low-power",
    "nvidia", "amd", "intel", "apple", "arm",
    "pascal", "volta", "before-turing", "turing", "ampere", "ada", "hopper", "blackwell",
    "gcn5", "rdna2", "rdna3", "rdna3.5", "rdna4", "xe-hpg", "xe2", "before-m3", "apple-m5",
    "float", "block", "k-quant", "fp8", "int8", "fp4", "mxfp4", "pcie", "fabric", "network", "rdma", "groups",
    // The classes of machine, which ranges belong to.
    "nvidia-card", "amd-card", "intel-card", "mac", "apu", "cpu-only", "mobile",
    "part-in-ram", "several-cards", "cluster", "data-centre", "loaded",
];

/// A set of those words: what is true of a setup, or what must be for a constant to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Traits(u128);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Constant {
    pub term: Term,
    pub scope: Traits,
    pub value: f64,
}

/// How far real runs lie from the estimate: within these factors, four times in five.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Spread {
    pub scope: Traits,
    pub writing: f64,
    pub reading: f64,
}

/// The factors by which a figure was off, either way, on owners whom the fit did not see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Miss {
    pub median: f64,
    /// Four runs in five were within it.
    pub likely: f64,
}

/// How far off the figures are for a server under load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct UnderLoad {
    pub tpot: Miss,
    pub tpot_p99: Miss,
    pub ttft: Miss,
    pub ttft_p99: Miss,
    pub throughput: Miss,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Constants {
    /// For each term, the last whose scope fits a setup is the one that holds.
    pub constants: Vec<Constant>,
    /// Each whose scope fits multiplies its term, whichever constant holds.
    #[serde(default)]
    pub factors: Vec<Constant>,
    /// The last whose scope fits holds.
    pub spreads: Vec<Spread>,
    #[serde(default)]
    pub under_load: UnderLoad,
    /// The families of models that have a measured run.
    #[serde(default)]
    pub measured_families: Vec<String>,
    /// The runtimes and backends that have a measured run together.
    #[serde(default)]
    pub measured_pairings: Vec<Traits>,
}

/// The value of every term for one device.
#[derive(Clone, Copy)]
pub struct Profile([f64; Term::ALL.len()]);

impl Constants {
    pub fn profile(&self, traits: Traits) -> Profile {
        let mut profile = Profile([0.0; Term::ALL.len()]);
        for constant in self.constants.iter().filter(|constant| traits.has(constant.scope)) {
            profile.0[constant.term as usize] = constant.value;
        }
        for factor in self.factors.iter().filter(|factor| traits.has(factor.scope)) {
            let most = if factor.term.is_share() { 1.0 } else { f64::INFINITY };
            profile.0[factor.term as usize] = (profile[factor.term] * factor.value).min(most);
        }
        profile
    }

    pub fn spread(&self, traits: Traits) -> Spread {
        let exact = Spread { scope: Traits::default(), writing: 1.0, reading: 1.0 };
        self.spreads.iter().rfind(|spread| traits.has(spread.scope)).copied().unwrap_or(exact)
    }
}

impl Term {
    /// Whether it is a share of something, and so cannot pass 1.
    pub fn is_share(self) -> bool {
        use Term::{
            Attention, Bandwidth, CacheBandwidth, Collapse, Draft, Interruption, Link, Matrix,
            Merging, Overlap, Upload,
        };
        matches!(
            self,
            Bandwidth
                | CacheBandwidth
                | Collapse
                | Matrix
                | Attention
                | Link
                | Merging
                | Overlap
                | Interruption
                | Upload
                | Draft
        )
    }
}

impl Index<Term> for Profile {
    type Output = f64;

    fn index(&self, term: Term) -> &f64 {
        &self.0[term as usize]
    }
}

impl Traits {
    /// Words that no constant could depend on are passed over, so a new architecture needs no code.
    pub fn of(words: &[&str]) -> Self {
        let bit = |word: &&str| TRAITS.iter().position(|known| known.eq_ignore_ascii_case(word));
        let words = words.iter().filter(|word| !word.is_empty());
        Self(words.filter_map(bit).fold(0, |set, bit| set | 1 << bit))
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Traits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl TryFrom<String> for Traits {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        match words.iter().find(|word| !TRAITS.contains(word)) {
            Some(unknown) => Err(format!("no scope is called {unknown}")),
            None => Ok(Self::of(&words)),
        }
    }
}

impl From<Traits> for String {
    fn from(traits: Traits) -> Self {
        let words = TRAITS.iter().enumerate().filter(|(bit, _)| traits.0 >> bit & 1 == 1);
        words.map(|(_, word)| *word).collect::<Vec<_>>().join(" ")
    }
}

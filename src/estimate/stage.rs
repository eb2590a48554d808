//! The time that one device takes over its part of a forward pass.

use super::Spent;
use super::constants::{Constants, Profile, Term, Traits};
use super::placement::{self, Holding};
use super::working::{Params, Share, Working};
use crate::catalog::{Backend, Cache, CacheKind, Engine, Kernel, LinkKind};
use crate::setup::{Card, Model, Setup, Software};
use crate::units::{Bandwidth, Bytes, Compute, Ops, Seconds, TERA};

/// One forward pass. Writing takes one token from each chat, checking a draft a few, and reading
/// a whole chunk.
#[derive(Clone, Copy)]
pub struct Pass {
    pub tokens: f64,
    /// Chats whose caches are read.
    pub chats: f64,
    /// The pass stands for the mean of those made while a chat grows `from` one length `to` another.
    pub from: f64,
    pub to: f64,
    pub is_prompt: bool,
}

/// A device with its part of the model, and the constants that hold for it.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub holding: Holding<'a>,
    /// The devices that share each layer. `holding` is then what they hold together.
    pub ways: f64,
    pub profile: Profile,
    model: &'a Model,
    software: &'a Software,
}

const FETCH: &str = "{bytes} × {times read} ÷ ({bandwidth} × {share reached})";
pub const MICROSECOND: Seconds = Seconds(1e-6);

/// What is true of this device in this setup, as far as a constant may depend on it.
pub fn traits(setup: &Setup, card: &Card) -> Traits {
    let software = &setup.software;
    let device = card.preset.filter(|_| card.backend != Backend::Cpu);
    let link = setup.machine.as_ref().map(|machine| machine.link.kind);
    Traits::of(&[
        software.runtime.engine().id(),
        software.runtime.id(),
        if software.is_old { "old" } else { "" },
        if card.is_system_ram { "offload" } else { "" },
        card.backend.id(),
        card.class.id(),
        device.map_or("", |device| &device.vendor),
        match device.map_or("", |device| &device.architecture) {
            // The M3 brought registers that are allocated on demand, which unpacking gains from.
            "apple-m1" | "apple-m2" => "before-m3",
            architecture => architecture,
        },
        setup.model.as_ref().map_or("", |model| &model.quant.id),
        setup.model.as_ref().map_or("", |model| model.quant.kernel.id()),
        if link == Some(LinkKind::Fabric) { "fabric" } else { "pcie" },
    ])
}

impl<'a> Stage<'a> {
    pub fn new(
        setup: &'a Setup,
        model: &'a Model,
        holding: Holding<'a>,
        ways: f64,
        constants: &Constants,
    ) -> Self {
        let profile = constants.profile(traits(setup, holding.card));
        Self { holding, ways, profile, model, software: &setup.software }
    }

    pub fn time(&self, pass: Pass, working: &mut Working) -> Spent {
        let mut spent = self.dense(pass, working) + self.experts(pass, working);
        spent.attention = self.attention(pass, working);
        spent.compute += self.between_matrices(pass, working);
        spent.fixed = self.fixed(working);
        spent
    }

    /// All that the pass must fetch from this memory, over its peak bandwidth.
    pub fn bytes_read(&self, pass: Pass) -> Bytes {
        let caches = placement::caches(self.model, self.software);
        let kv: Bytes = caches.map(|cache| self.cache_read(&cache, pass)).sum();
        let state = self.model.state() * self.holding.layers;
        self.holding.dense_bytes(self.model) + self.touched_bytes(pass) + (kv + state) * pass.chats
    }

    pub fn peak_bandwidth(&self) -> Bandwidth {
        self.holding.card.bandwidth * self.ways
    }

    pub fn touched_bytes(&self, pass: Pass) -> Bytes {
        let touched = self
            .model
            .shape
            .experts
            .map_or(0.0, |experts| experts.touched_share(self.choices(pass)));
        self.holding.expert_bytes(self.model) * touched
    }

    /// The independent choices of experts that the pass's tokens amount to.
    fn choices(&self, pass: Pass) -> f64 {
        1.0 + (pass.tokens - 1.0) * self.profile[Term::Routing]
    }

    pub fn bandwidth_share(&self) -> f64 {
        let typed = self.software.efficiency.filter(|_| !self.holding.card.is_system_ram);
        typed.unwrap_or(self.profile[Term::Bandwidth])
    }

    /// The share of the matrix units' peak that a large product reaches.
    pub fn compute_share(&self) -> f64 {
        let scalar_cost =
            self.profile[Term::MatrixScalar] * (self.matrix_peak() / self.scalar_peak());
        let calibrated = (self.profile[Term::Matrix].recip() + scalar_cost).recip();
        self.software.compute_efficiency.unwrap_or(calibrated)
    }

    fn dense(&self, pass: Pass, working: &mut Working) -> Spent {
        // A prompt needs the output head for its last token alone.
        let holding =
            if pass.is_prompt { Holding { head: 0.0, ..self.holding } } else { self.holding };
        let shape = &self.model.shape;
        let params = shape.body() * holding.layers + shape.embedding * holding.head;
        let names = ["Fetching the weights", "Multiplying them", "Weights, both at once"];
        let product =
            Product { names, params, bytes: holding.dense_bytes(self.model), tokens: pass.tokens };
        self.product(&product, Term::Padding, working)
    }

    fn experts(&self, pass: Pass, working: &mut Working) -> Spent {
        let Some(experts) = self.model.shape.experts.filter(|_| self.holding.experts > 0.0) else {
            return Spent::default();
        };
        let touched = working.detail(
            "Experts touched",
            "1 − (1 − {used} ÷ {experts}) ^ {independent choices}",
            &[&experts.used, &experts.total, &self.choices(pass)],
            Share(experts.touched_share(self.choices(pass))),
        );
        let product = Product {
            names: ["Fetching the experts", "Multiplying them", "Experts, both at once"],
            params: experts.params * self.holding.experts * touched.0,
            bytes: self.touched_bytes(pass),
            tokens: pass.tokens * experts.used / experts.total / touched.0,
        };
        self.product(&product, Term::ExpertPadding, working)
    }

    fn product(&self, product: &Product, padding: Term, working: &mut Working) -> Spent {
        let &Product { names: [fetching, multiplying, both], params, bytes, tokens } = product;
        if params == 0.0 {
            return Spent::default();
        }
        let (peak, share) = (self.peak_bandwidth(), self.bandwidth_share());
        let reads = (tokens / self.profile[Term::MatrixTile]).max(1.0);
        let inputs = [&bytes as _, &reads as _, &peak as _, &Share(share) as _];
        let fetch = working.detail(fetching, FETCH, &inputs, bytes * reads / (peak * share));

        // A runtime has one kernel for a few tokens and one for many, and picks the faster.
        let (padding, unpack, each) =
            (self.profile[padding], self.profile[Term::Unpack], self.profile[Term::VectorOps]);
        let (matrix, scalar, share) =
            (self.matrix_peak(), self.scalar_peak(), self.compute_share());
        let in_tiles = Ops(2.0 * params * tokens.hypot(padding)) / (matrix * share);
        let one_by_one = Ops(params * (unpack + each * tokens)) / scalar;
        let multiply = if one_by_one < in_tiles && self.has_small_kernel() {
            let formula = "{weights} × ({unpacking} + {operations} × {tokens}) ÷ {scalar compute}";
            working.detail(
                multiplying,
                formula,
                &[&Params(params), &unpack, &each, &tokens, &scalar],
                one_by_one,
            )
        } else {
            let formula =
                "2 × {weights} × √({tokens}² + {padding}²) ÷ ({compute} × {share reached})";
            working.detail(
                multiplying,
                formula,
                &[&Params(params), &tokens, &padding, &matrix, &Share(share)],
                in_tiles,
            )
        };
        let time = working.detail(
            both,
            "√({fetching}² + {multiplying}²)",
            &[&fetch, &multiply],
            fetch.overlapped(multiply),
        );
        let weights = time * (fetch / time).powi(2);
        Spent { weights, compute: time * (multiply / time).powi(2), ..Spent::default() }
    }

    fn attention(&self, pass: Pass, working: &mut Working) -> Seconds {
        let (shape, profile) = (&self.model.shape, &self.profile);
        let (mut bytes, mut ops, mut scores) = (Bytes(0.0), Ops(0.0), 0.0);
        for cache in placement::caches(self.model, self.software) {
            let rows = cache.readers.unwrap_or(cache.layers)
                * self.holding.layers
                * cache.rows_read(pass.from, pass.to);
            let pairs = rows * cache.queries.unwrap_or(shape.heads) * pass.tokens;
            let products = if cache.kind == CacheKind::Index { 1.0 } else { 2.0 };
            bytes += self.cache_read(&cache, pass);
            ops += Ops(2.0 * products * cache.width * pairs);
            scores += pairs;
        }
        if scores == 0.0 {
            return Seconds(0.0);
        }
        let reads = pass.chats.max(pass.tokens / profile[Term::AttentionTile]);
        let peak = self.peak_bandwidth();
        let reached = (profile[Term::CacheBandwidth] * self.bandwidth_share()
            / profile[Term::Bandwidth])
            .min(1.0);
        let fetch = working.detail(
            "Fetching the KV cache",
            FETCH,
            &[&bytes, &reads, &peak, &Share(reached)],
            bytes * reads / (peak * reached),
        );
        let rate = self.attention_rate(pass);
        let attend = working.detail(
            "Attending",
            "{operations} ÷ {compute reached}",
            &[&ops, &rate],
            ops / rate,
        );
        let both = working.detail(
            "Attention, both at once",
            "√({fetching}² + {attending}²)",
            &[&fetch, &attend],
            fetch.overlapped(attend),
        );
        if self.software.flash_attention {
            return both;
        }
        let moved = Bytes(scores * profile[Term::Scores]);
        both + working.detail(
            "Scores, without flash attention",
            "{bytes} ÷ {bandwidth}",
            &[&moved, &peak],
            moved / peak,
        )
    }

    /// What one token reads of one chat's cache.
    fn cache_read(&self, cache: &Cache, pass: Pass) -> Bytes {
        let layers = cache.readers.unwrap_or(cache.layers) * self.holding.layers;
        self.model.row(cache)
            * layers
            * cache.rows_read(pass.from, pass.to)
            * placement::copies(cache, self.ways)
    }

    /// Norms, activations and recurrent layers.
    fn between_matrices(&self, pass: Pass, working: &mut Working) -> Seconds {
        let (shape, layers) = (&self.model.shape, self.holding.layers);
        if layers == 0.0 {
            return Seconds(0.0);
        }
        let state = self.model.state() * layers;
        let activations = Bytes(
            pass.tokens * shape.blocks() * layers * shape.hidden * self.profile[Term::Activations],
        );
        // Each chat's state is read and written back. Every device handles the activations whole.
        let moved = activations + state * (2.0 * pass.chats / self.ways);
        let scan = Ops(state.0 / 4.0 * pass.tokens * self.profile[Term::Scan]);
        let (bandwidth, scalar) = (self.holding.card.bandwidth, self.scalar_peak());
        working.detail(
            "Activations and state",
            "{bytes moved} ÷ {bandwidth} + {state updates} ÷ {scalar compute}",
            &[&moved, &bandwidth, &scan, &scalar],
            moved / bandwidth + scan / scalar,
        )
    }

    fn fixed(&self, working: &mut Working) -> Seconds {
        let (shape, profile) = (&self.model.shape, &self.profile);
        if self.holding.layers == 0.0 {
            return Seconds(0.0);
        }
        let layers = shape.blocks() * self.holding.layers;
        let routing =
            shape.experts.map_or(0.0, |experts| experts.layers) * profile[Term::ExpertLayer];
        let recurring = shape.recurrent.map_or(0.0, |recurrent| recurrent.layers)
            * profile[Term::RecurrentLayer];
        let (extra, each) =
            ((routing + recurring) * self.holding.layers, MICROSECOND * profile[Term::Layer]);
        let formula = "({layers} + {extra for experts and state}) × {time a layer}";
        working.detail(
            "Launching kernels",
            formula,
            &[&layers, &extra, &each],
            each * (layers + extra),
        )
    }

    /// Servers multiply in tiles however few the tokens, unless the weights must be unpacked.
    fn has_small_kernel(&self) -> bool {
        self.software.runtime.engine() != Engine::Server || self.model.quant.kernel == Kernel::Block
    }

    fn attention_rate(&self, pass: Pass) -> Compute {
        let matrix = self.rate(self.holding.card.fp16()) * self.profile[Term::Attention];
        let scalar_ops = self.profile
            [if pass.is_prompt { Term::AttentionScalar } else { Term::DecodeAttention }];
        Compute((matrix.0.recip() + scalar_ops / self.scalar_peak().0).recip())
    }

    /// The matrix units' rate in the format that this runtime multiplies this quant in.
    fn matrix_peak(&self) -> Compute {
        let card = self.holding.card;
        let (rates, kernel) = (card.tflops, self.model.quant.kernel);
        // GeForce cards are listed with FP32 sums, and are twice as fast with llama.cpp's FP16 ones.
        let with_half_sums = rates
            .int8
            .filter(|_| rates.fp16 > rates.fp32)
            .map(|int8| (int8 / 2.0).max(card.fp16()));
        let in_integers =
            matches!(card.backend, Backend::Cuda | Backend::Rocm) && !self.software.is_old;
        let rate = match (self.software.runtime.engine(), kernel) {
            (Engine::Server, Kernel::Fp8) => rates.fp8,
            (Engine::Server, Kernel::Fp4) => rates.fp4,
            (Engine::Server, Kernel::Int8) => rates.int8.map(|int8| int8.max(card.fp16())),
            (Engine::Gguf, Kernel::Float) => with_half_sums,
            (Engine::Gguf, _) if in_integers => rates.int8.map(|int8| int8.max(card.fp16())),
            (Engine::Gguf, _) => with_half_sums,
            _ => None,
        };
        self.rate(rate.unwrap_or(card.fp16()))
    }

    /// The rate of the ordinary cores, which unpack weights and feed the matrix units.
    fn scalar_peak(&self) -> Compute {
        let card = self.holding.card;
        self.rate(card.tflops.fp32.unwrap_or(card.fp16() / 4.0))
    }

    fn rate(&self, tflops: f64) -> Compute {
        Compute(tflops * TERA * self.ways)
    }
}

/// Some weights that are each multiplied by the same number of tokens.
struct Product {
    /// What the working calls fetching them, multiplying them, and both.
    names: [&'static str; 3],
    params: f64,
    bytes: Bytes,
    tokens: f64,
}

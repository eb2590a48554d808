//! Fetching weights and multiplying by them.

use super::{FETCH, Pass, Stage};
use crate::catalog::{Backend, Engine, Experts, Kernel};
use crate::estimate::Spent;
use crate::estimate::constants::Term;
use crate::estimate::placement::Holding;
use crate::estimate::working::{Params, Share, Working};
use crate::units::{Bytes, Ops, Seconds};

/// Some weights that are each multiplied by the same number of tokens.
struct Product {
    /// What the working calls fetching them, multiplying them, and both.
    names: [&'static str; 3],
    params: f64,
    bytes: Bytes,
    tokens: f64,
    padding: f64,
    /// What its work in tiles is, over that of a plain product.
    work: f64,
}

impl Stage<'_> {
    pub(super) fn dense(&self, pass: Pass, working: &mut impl Working) -> Spent {
        // A prompt needs the output head for its last token alone.
        let holding =
            if pass.is_prompt { Holding { head: 0.0, ..self.holding } } else { self.holding };
        let shape = &self.model.shape;
        let params = shape.body() * holding.layers + shape.embedding * holding.head;
        let names = ["Fetching the weights", "Multiplying them", "Weights, both at once"];
        let (bytes, padding) = (holding.dense_bytes(self.model), self.profile[Term::Padding]);
        self.product(
            &Product { names, params, bytes, tokens: pass.tokens, padding, work: 1.0 },
            working,
        )
    }

    pub(super) fn experts(&self, pass: Pass, working: &mut impl Working) -> Spent {
        let Some(experts) = self.model.shape.experts else { return Spent::default() };
        if self.holding.experts == 0.0 {
            return Spent::default();
        }
        let (used, evenness) = (Share(experts.used / experts.total), self.profile[Term::Routing]);
        let touched = working.detail(
            "Experts touched",
            "1 − (1 − {share used}) ÷ (1 + {further tokens} × {share used} ÷ {evenness}) ^ {evenness}",
            &[&used, &(pass.tokens - 1.0), &used, &evenness, &evenness],
            Share(self.touched_share(experts, pass)),
        );
        let product = Product {
            names: ["Fetching the experts", "Multiplying them", "Experts, both at once"],
            params: experts.params * self.holding.experts * touched.0,
            bytes: self.touched_bytes(pass),
            tokens: pass.tokens * experts.used / experts.total / touched.0,
            padding: self.profile[Term::ExpertPadding],
            work: self.profile[Term::ExpertWork],
        };
        let spent = self.product(&product, working);
        if !self.layout.is_some_and(|layout| layout.has_whole_experts) {
            return spent;
        }
        // The touched experts fall unevenly on the GPUs, and all wait for the busiest.
        let (even, others, count) = (spent.total(), self.ways - 1.0, experts.total * touched.0);
        let busiest = 1.0 + (1.0 - touched.0) * (others / count).sqrt();
        working.detail(
            "Whole experts, on the busiest GPU",
            "{spread evenly} × (1 + {share untouched} × √({other GPUs} ÷ {experts touched}))",
            &[&even, &Share(1.0 - touched.0), &others, &count],
            even * busiest,
        );
        spent.scaled(busiest)
    }

    fn product(&self, product: &Product, working: &mut impl Working) -> Spent {
        let &Product { names: [fetching, _, both], params, bytes, tokens, .. } = product;
        if params == 0.0 {
            return Spent::default();
        }
        let (peak, share) = (self.peak_bandwidth(), self.bandwidth_share());
        let reads = (tokens / self.profile[Term::MatrixTile]).max(1.0);
        let inputs = [&bytes as _, &reads as _, &peak as _, &Share(share) as _];
        let fetch = working.detail(fetching, FETCH, &inputs, bytes * reads / (peak * share));

        let multiply = self.multiplying(product, fetch / reads, working);
        let time = working.detail(
            both,
            "√({fetching}² + {multiplying}²)",
            &[&fetch, &multiply],
            fetch.overlapped(multiply),
        );
        let weights = time * (fetch / time).powi(2);
        Spent { weights, compute: time * (multiply / time).powi(2), ..Spent::default() }
    }

    fn multiplying(
        &self,
        product: &Product,
        fetch: Seconds,
        working: &mut impl Working,
    ) -> Seconds {
        let &Product { names: [_, name, _], params, tokens, padding, work, .. } = product;
        let (matrix, share) = (self.matrix_peak(), self.compute_share() / work);
        let has_small_kernel = self.has_small_kernel();
        let in_tiles = working.detail(
            if has_small_kernel { "In tiles" } else { name },
            "2 × {weights} × √({tokens}² + {padding}²) ÷ ({compute} × {share reached})",
            &[&Params(params), &tokens, &padding, &matrix, &Share(share)],
            Ops(2.0 * params * (tokens * tokens + padding * padding).sqrt()) / (matrix * share),
        ) + self.expanding(params, working);
        if !has_small_kernel {
            return in_tiles;
        }
        let (first, scalar) = (self.profile[Term::Unpack], self.scalar_peak());
        // At worst, a further token costs as much as a product of its own.
        let alone = (Ops(params * first) / scalar).overlapped(fetch) / (Ops(params) / scalar);
        let (each, further) = (self.profile[Term::VectorOps].min(alone), (tokens - 1.0).max(0.0));
        let one_by_one = working.detail(
            "Token by token",
            "{weights} × ({unpacking} + {operations} × {further tokens}) ÷ {scalar compute}",
            &[&Params(params), &first, &each, &further, &scalar],
            Ops(params * (first + each * further)) / scalar,
        );
        // A runtime picks the faster kernel, matrix by matrix, so the change is gradual.
        working.detail(
            name,
            "{in tiles} × {token by token} ÷ √({in tiles}² + {token by token}²)",
            &[&in_tiles, &one_by_one, &in_tiles, &one_by_one],
            in_tiles * (one_by_one / in_tiles.overlapped(one_by_one)),
        )
    }

    /// Before it had integer kernels, llama.cpp wrote a quantised matrix out as FP16 and read it back.
    fn expanding(&self, params: f64, working: &mut impl Working) -> Seconds {
        if !self.software.is_old || !self.has_integer_kernels() {
            return Seconds(0.0);
        }
        let (bytes, reached) =
            (Bytes(4.0 * params), self.peak_bandwidth() * self.bandwidth_share());
        let formula = "{bytes written and read} ÷ {bandwidth reached}";
        working.detail("Expanding to FP16", formula, &[&bytes, &reached], bytes / reached)
    }

    pub fn touched_bytes(&self, pass: Pass) -> Bytes {
        let experts = self.model.shape.experts;
        self.holding.expert_bytes(self.model)
            * experts.map_or(0.0, |experts| self.touched_share(experts, pass))
    }

    /// Some experts are far more popular than others, so even a whole chunk leaves many untouched.
    fn touched_share(&self, experts: Experts, pass: Pass) -> f64 {
        let (used, evenness) = (experts.used / experts.total, self.profile[Term::Routing]);
        if pass.tokens <= 1.0 {
            return used;
        }
        1.0 - (1.0 - used) / (1.0 + (pass.tokens - 1.0) * used / evenness).powf(evenness)
    }

    /// Servers multiply in tiles however few the tokens, unless the weights must be unpacked. A
    /// CPU's tiles are a few tokens wide anyway.
    fn has_small_kernel(&self) -> bool {
        if self.holding.card.backend == Backend::Cpu {
            return false;
        }
        let kernel = self.model.quant.kernel;
        let is_unpacked = kernel == Kernel::Block || self.holding.card.tflops.lacks(kernel);
        self.software.engine() != Engine::Server || is_unpacked
    }
}

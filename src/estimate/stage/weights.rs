//! Fetching weights and multiplying by them.

use super::{FETCH, Pass, Stage};
use crate::catalog::{Engine, Kernel};
use crate::estimate::Spent;
use crate::estimate::constants::Term;
use crate::estimate::placement::Holding;
use crate::estimate::working::{Params, Share, Working};
use crate::units::{Bytes, Ops};

/// Some weights that are each multiplied by the same number of tokens.
struct Product {
    /// What the working calls fetching them, multiplying them, and both.
    names: [&'static str; 3],
    params: f64,
    bytes: Bytes,
    tokens: f64,
}

impl Stage<'_> {
    pub(super) fn dense(&self, pass: Pass, working: &mut Working) -> Spent {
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

    pub(super) fn experts(&self, pass: Pass, working: &mut Working) -> Spent {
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

    /// Servers multiply in tiles however few the tokens, unless the weights must be unpacked.
    fn has_small_kernel(&self) -> bool {
        let kernel = self.model.quant.kernel;
        let is_unpacked = kernel == Kernel::Block || self.holding.card.tflops.lacks(kernel);
        self.software.engine() != Engine::Server || is_unpacked
    }
}

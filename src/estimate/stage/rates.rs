//! What a device can do at best, and the share of that which is reached.

use super::Stage;
use crate::catalog::{Backend, Engine, Kernel};
use crate::estimate::constants::Term;
use crate::units::{Bandwidth, Compute, TERA};

impl Stage<'_> {
    pub fn peak_bandwidth(&self) -> Bandwidth {
        self.holding.card.bandwidth * self.ways
    }

    pub fn bandwidth_share(&self) -> f64 {
        self.typed(self.software.efficiency).unwrap_or(self.profile[Term::Bandwidth])
    }

    /// The share of the matrix units' peak that a large product reaches.
    pub fn compute_share(&self) -> f64 {
        let scalar_cost =
            self.profile[Term::MatrixScalar] * (self.matrix_peak() / self.scalar_peak());
        let calibrated = (self.profile[Term::Matrix].recip() + scalar_cost).recip();
        self.typed(self.software.compute_efficiency).unwrap_or(calibrated)
    }

    fn typed(&self, share: Option<f64>) -> Option<f64> {
        if self.is_offloaded { None } else { share }
    }

    /// The matrix units' rate in the format that this runtime multiplies this quant in.
    pub(super) fn matrix_peak(&self) -> Compute {
        self.rate(self.matrix_format().0.unwrap_or(self.holding.card.fp16()))
    }

    /// One card's TFLOPS in that format, where it has a rate of its own, and the format's name.
    pub fn matrix_format(&self) -> (Option<f64>, &'static str) {
        let card = self.holding.card;
        let (rates, kernel) = (card.tflops, self.model.quant.kernel);
        // GeForce cards are listed with FP32 sums, and are twice as fast with llama.cpp's FP16 ones.
        let with_half_sums = rates
            .int8
            .filter(|_| rates.fp16 > rates.fp32)
            .map(|int8| (int8 / 2.0).max(card.fp16()));
        let in_integers =
            matches!(card.backend, Backend::Cuda | Backend::Rocm) && !self.software.is_old;
        let integers = (rates.int8.map(|int8| int8.max(card.fp16())), "INT8");
        match (self.software.engine(), kernel) {
            (Engine::Server, Kernel::Fp8) => (rates.fp8, "FP8"),
            (Engine::Server, Kernel::Fp4) => (rates.fp4, "FP4"),
            (Engine::Server, Kernel::Int8) => integers,
            (Engine::Gguf, _) if in_integers && kernel != Kernel::Float => integers,
            (Engine::Gguf, _) => (with_half_sums, "16-bit sums"),
            _ => (None, "FP16"),
        }
    }

    /// The rate of the ordinary cores, which unpack weights and feed the matrix units.
    pub(super) fn scalar_peak(&self) -> Compute {
        let card = self.holding.card;
        self.rate(card.tflops.fp32.unwrap_or(card.fp16() / 4.0))
    }

    pub(super) fn rate(&self, tflops: f64) -> Compute {
        Compute(tflops * TERA * self.ways)
    }
}

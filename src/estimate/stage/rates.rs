//! What a device can do at best, and the share of that which is reached.

use super::Stage;
use crate::catalog::{Backend, Engine, Kernel};
use crate::estimate::constants::Term;
use crate::estimate::traits;
use crate::setup::Card;
use crate::units::{Bandwidth, Compute, TERA};

/// CPUs from before VNNI and ARM's dot products. One that is known by its RAM alone counts as such.
const WITHOUT_DOT_PRODUCTS: [&str; 5] = ["cpu", "skylake", "zen2", "zen3", "cortex-a72"];

impl Stage<'_> {
    pub fn peak_bandwidth(&self) -> Bandwidth {
        self.holding.card.bandwidth * self.ways
    }

    pub fn bandwidth_share(&self) -> f64 {
        // A CPU's few cores can keep only so many loads in flight, however wide its bus is.
        let cores = self.profile[Term::ByteOps] * self.peak_bandwidth().0 / self.scalar_peak().0;
        let calibrated = (self.profile[Term::Bandwidth].powi(-2) + cores * cores).sqrt().recip();
        self.typed(self.software.efficiency).unwrap_or(calibrated)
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
        let integers = (rates.int8.map(|int8| int8.max(card.fp16())), "INT8");
        match (self.software.engine(), kernel) {
            (_, Kernel::Float) if card.backend == Backend::Cpu => (rates.fp32, "FP32"),
            _ if card.backend == Backend::Cpu => (cpu_int8_tflops(card), "INT8"),
            (Engine::Server, Kernel::Fp8) => (rates.fp8, "FP8"),
            (Engine::Server, Kernel::Fp4) => (rates.fp4, "FP4"),
            (Engine::Server, Kernel::Int8) => integers,
            _ if self.has_integer_kernels() && !self.software.is_old => integers,
            (Engine::Gguf, _) => (self.with_half_sums(), "16-bit sums"),
            _ => (None, "FP16"),
        }
    }

    /// Whether today's llama.cpp multiplies these weights as integers, on a GPU.
    pub(super) fn has_integer_kernels(&self) -> bool {
        self.software.engine() == Engine::Gguf
            && self.model.quant.kernel != Kernel::Float
            && matches!(self.holding.card.backend, Backend::Cuda | Backend::Rocm)
    }

    /// The rate at which attention multiplies its 16-bit values.
    pub(super) fn half_peak(&self) -> Compute {
        self.rate(self.with_half_sums().unwrap_or(self.holding.card.fp16()))
    }

    /// GeForce cards are listed with FP32 sums, and are twice as fast with llama.cpp's FP16 ones.
    fn with_half_sums(&self) -> Option<f64> {
        let card = self.holding.card;
        if self.software.engine() != Engine::Gguf || card.tflops.fp16 <= card.tflops.fp32 {
            return None;
        }
        Some(card.fp16().max(card.tflops.int8? / 2.0))
    }

    /// The rate of the ordinary cores, which unpack weights and feed the matrix units.
    pub(super) fn scalar_peak(&self) -> Compute {
        let card = self.holding.card;
        self.rate(card.tflops.fp32.unwrap_or(card.fp16() / 4.0))
    }

    fn rate(&self, tflops: f64) -> Compute {
        Compute(tflops * TERA * self.ways)
    }
}

/// One device's rate in its fastest format.
pub fn peak_tflops(card: &Card) -> f64 {
    card.tflops.peak().unwrap_or_default().max(cpu_int8_tflops(card).unwrap_or_default())
}

/// A CPU multiplies quantised weights as INT8, four in the lane of one float. Without a dot-product
/// instruction that takes two steps.
fn cpu_int8_tflops(card: &Card) -> Option<f64> {
    if card.backend != Backend::Cpu {
        return None;
    }
    let architecture = traits::processor(card).map_or("cpu", |device| &device.architecture);
    Some(card.tflops.fp32? * if WITHOUT_DOT_PRODUCTS.contains(&architecture) { 2.0 } else { 4.0 })
}

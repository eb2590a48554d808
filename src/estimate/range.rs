//! How wide the range around each speed is.

use super::constants::Constants;
use super::traits::family;
use crate::catalog::{Backend, Cache, Class, Engine, LinkKind, Runtime};
use crate::setup::{Basis, Setup};

/// Why a setup is less certain than the measured runs that its constants come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Ollama and LM Studio borrow llama.cpp's constants.
    Wrapper,
    /// The runtime has no measured run on this backend.
    Pairing,
    Phone,
    BorrowedCompute,
    CustomDevice,
    CustomModel,
    Network,
    Speculation,
    /// Sparse or compressed attention, which no run measures at depth.
    SparseAttention,
    /// llama.cpp's tensor split.
    TensorSplit,
    /// llama.cpp's quantised caches, which no run measures at depth.
    PackedCache,
}

/// From this depth, the cache is a large part of what a token reads.
const DEEP: f64 = 8192.0;

impl Doubt {
    pub fn all(setup: &Setup) -> impl Iterator<Item = Self> + use<> {
        let found = setup.hardware().map(|(model, machine)| {
            let (software, cards) = (&setup.software, || machine.cards.iter());
            let engine = software.engine();
            let is_measured = |backend| match engine {
                Engine::Mlx => backend == Backend::Metal,
                Engine::Server => {
                    backend == Backend::Cuda
                        || (backend, software.runtime) == (Backend::Rocm, Runtime::Vllm)
                }
                Engine::Gguf | Engine::Simple => true,
            };
            let is_sparse = |cache: &Cache| cache.top.is_some_and(|top| setup.work.end() > top);
            [
                (Self::Wrapper, matches!(software.runtime, Runtime::Ollama | Runtime::LmStudio)),
                (Self::Pairing, cards().any(|card| !is_measured(card.backend))),
                (Self::Phone, cards().any(|card| card.class == Class::Phone)),
                (Self::BorrowedCompute, cards().any(|card| card.compute == Basis::Borrowed)),
                (Self::CustomDevice, cards().any(|card| card.preset.is_none())),
                (Self::CustomModel, model.borrowed_from.is_some()),
                (Self::Network, machine.count() > 1.0 && machine.link.kind == LinkKind::Network),
                (Self::Speculation, software.draft > 0.0),
                (Self::SparseAttention, model.shape.caches.iter().any(is_sparse)),
                (Self::TensorSplit, engine != Engine::Server && machine.ways() > 1.0),
                (
                    Self::PackedCache,
                    engine == Engine::Gguf && model.kv_quant.1 < 16.0 && setup.work.end() > DEEP,
                ),
            ]
        });
        found.into_iter().flatten().filter_map(|(doubt, holds)| holds.then_some(doubt))
    }

    /// The further factor by which writing and reading may be off. These are judgements: there is
    /// nothing to fit them to.
    fn factors(self) -> [f64; 2] {
        match self {
            Self::Wrapper => [1.15, 1.2],
            Self::Pairing | Self::Phone | Self::Network => [1.6, 1.8],
            Self::BorrowedCompute => [1.1, 1.8],
            Self::CustomDevice => [1.2, 1.6],
            Self::CustomModel => [1.15, 1.15],
            Self::Speculation => [1.25, 1.0],
            Self::SparseAttention | Self::TensorSplit | Self::PackedCache => [1.3, 1.4],
        }
    }
}

/// Round factors that hold about four in five of the rule of thumb's misses. `docs/method.md` has
/// the shares.
const RULE_OF_THUMB: [f64; 2] = [2.0, 3.0];

/// The factors that writing and reading stay within, four times in five.
pub(super) fn factors(setup: &Setup, constants: &Constants) -> [f64; 2] {
    if setup.software.runtime == Runtime::Simple {
        return RULE_OF_THUMB;
    }
    let spread = constants.spread(family(setup));
    // Independent errors add as squares, on a logarithmic scale.
    let squared = |factors: [f64; 2]| factors.map(|factor| factor.ln().powi(2));
    let add = |sum: [f64; 2], more: [f64; 2]| [sum[0] + more[0], sum[1] + more[1]];
    let doubts = Doubt::all(setup).map(|doubt| squared(doubt.factors()));
    doubts.fold(squared([spread.writing, spread.reading]), add).map(|sum| sum.sqrt().exp())
}

//! How wide the range around each speed is.

use super::constants::{Constants, Traits};
use super::traits;
use crate::catalog::{Cache, CacheKind, Class, Engine, LinkKind, Shape};
use crate::scenario::Choice;
use crate::setup::{Basis, Setup};

/// Why a setup is less certain than the measured runs that its constants come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Ollama and LM Studio bundle builds of other runtimes, which may be months old.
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
    /// llama.cpp's quantised caches, whose cost at depth differs widely between builds.
    PackedCache,
    /// More than a plain transformer, of a family that no run measures. Such models start slow on
    /// every runtime.
    NewFamily,
    /// The runtime chose what went to RAM, and may choose otherwise on a real machine.
    Spill,
}

/// From this depth, the cache is a large part of what a token reads.
const DEEP: f64 = 8192.0;

impl Doubt {
    pub fn all(setup: &Setup) -> impl Iterator<Item = Self> + use<> {
        Self::given(setup, Constants::bundled())
    }

    fn given(setup: &Setup, constants: &Constants) -> impl Iterator<Item = Self> + use<> {
        let found = setup.hardware().map(|(model, machine)| {
            let (software, cards) = (&setup.software, || machine.cards.iter());
            let engine = software.engine();
            let is_measured = |backend| {
                engine == Engine::Simple
                    || constants.measured_pairings.contains(&traits::pairing(software, backend))
            };
            let is_sparse = |cache: &Cache| cache.top.is_some_and(|top| setup.work.end() > top);
            [
                (Self::Wrapper, software.spec().is_wrapper),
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
                    engine == Engine::Gguf
                        && model.has_quantised_cache()
                        && setup.work.end() > DEEP,
                ),
                (Self::NewFamily, is_new(&model.shape, constants)),
                (Self::Spill, software.is_spilled),
            ]
        });
        found.into_iter().flatten().filter_map(|(doubt, holds)| holds.then_some(doubt))
    }

    /// The further factor by which decode and prefill may be off. These are judgements: there is
    /// too little to fit them to.
    fn factors(self) -> [f64; 2] {
        match self {
            Self::Wrapper => [1.1, 1.15],
            Self::Pairing => [1.6, 1.8],
            Self::Phone | Self::Network | Self::SparseAttention | Self::TensorSplit => [1.3, 1.4],
            Self::BorrowedCompute => [1.1, 1.8],
            Self::CustomDevice => [1.2, 1.6],
            Self::CustomModel => [1.15, 1.15],
            Self::Speculation => [1.25, 1.0],
            Self::PackedCache => [1.25, 1.1],
            Self::NewFamily => [2.0, 2.0],
            Self::Spill => [1.2, 1.3],
        }
    }
}

fn is_new(shape: &Shape, constants: &Constants) -> bool {
    let is_plain = shape.experts.is_none()
        && shape.recurrent.is_none()
        && shape.caches.iter().all(|cache| cache.kind == CacheKind::Pairs);
    !is_plain
        && shape.design.is_known()
        && !constants.measured_families.contains(&shape.design.family)
}

/// The factors by which a real speed may lie under the estimate, and over it.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub below: f64,
    pub above: f64,
}

/// Round factors that hold about four in five of the rule of thumb's misses. `docs/accuracy.md` has
/// the shares.
const RULE_OF_THUMB: [f64; 2] = [2.0, 3.0];

/// What decode and prefill stay within, four times in five.
pub(super) fn widths(setup: &Setup, constants: &Constants) -> [Width; 2] {
    let (Some((model, machine)), Engine::Gguf | Engine::Mlx | Engine::Server) =
        (setup.hardware(), setup.software.engine())
    else {
        return RULE_OF_THUMB.map(|factor| Width { below: factor, above: factor });
    };
    let mut spread = constants.spread(Traits::of(&[traits::class(setup, model, machine).id()]));
    if let Some(load) = traits::load(setup) {
        spread.writing = constants.spread(load).writing.max(spread.writing);
    }
    // Independent errors add as squares, on a logarithmic scale.
    let square = |factor: f64| factor.ln().powi(2);
    let mut below = [spread.writing, spread.reading].map(square);
    let mut above = below;
    for doubt in Doubt::given(setup, constants) {
        for (phase, factor) in doubt.factors().into_iter().enumerate() {
            below[phase] += square(factor);
            // Nothing is faster for being new.
            above[phase] += if doubt == Doubt::NewFamily { 0.0 } else { square(factor) };
        }
    }
    [0, 1].map(|phase| Width { below: below[phase].sqrt().exp(), above: above[phase].sqrt().exp() })
}

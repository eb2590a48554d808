//! The time that one device takes over its part of a forward pass.

mod attention;
mod rates;
mod weights;

pub use rates::peak_tflops;

use super::constants::{Constants, Profile, Term};
use super::placement::{self, Holding};
use super::working::Working;
use super::{Spent, traits};
use crate::catalog::CacheKind;
use crate::setup::{Layout, Model, Setup, Software};
use crate::units::{Bytes, Ops, Seconds};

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
    layout: Option<Layout>,
    model: &'a Model,
    software: &'a Software,
    /// Whether it is the part in RAM beside the devices, which typed efficiencies leave alone.
    is_offloaded: bool,
}

const FETCH: &str = "{bytes} × {times read} ÷ ({bandwidth} × {share reached})";
pub const MICROSECOND: Seconds = Seconds(1e-6);

impl<'a> Stage<'a> {
    pub fn new(
        setup: &'a Setup,
        model: &'a Model,
        holding: Holding<'a>,
        ways: f64,
        constants: &Constants,
    ) -> Self {
        let profile = constants.profile(traits::of_card(setup, model, holding.card));
        let layout = match &setup.machine {
            Some(machine) if ways > 1.0 => Some(machine.layout),
            _ => None,
        };
        Self {
            holding,
            ways,
            profile,
            layout,
            model,
            software: &setup.software,
            is_offloaded: false,
        }
    }

    pub fn in_ram(
        setup: &'a Setup,
        model: &'a Model,
        holding: Holding<'a>,
        constants: &Constants,
    ) -> Self {
        Self { is_offloaded: true, ..Self::new(setup, model, holding, 1.0, constants) }
    }

    pub fn time(&self, pass: Pass, working: &mut impl Working) -> Spent {
        // Data-parallel groups each take some of the chats, and meet only at the experts.
        let groups = self.layout.map_or(1.0, |layout| layout.groups);
        let (group, at_work) = (Self { ways: self.ways / groups, ..*self }, groups.min(pass.chats));
        let own = Pass { tokens: pass.tokens / at_work, chats: pass.chats / at_work, ..pass };
        let mut spent = group.dense(own, working) + self.experts(pass, working);
        spent.attention = group.attention(own, working);
        spent.compute += group.between_matrices(own, working);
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

    /// Norms, activations and recurrent layers.
    fn between_matrices(&self, pass: Pass, working: &mut impl Working) -> Seconds {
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

    fn fixed(&self, working: &mut impl Working) -> Seconds {
        let (shape, profile) = (&self.model.shape, &self.profile);
        if self.holding.layers == 0.0 {
            return Seconds(0.0);
        }
        let layers = shape.blocks() * self.holding.layers;
        let blocks_if = |holds: bool| if holds { shape.blocks() } else { 0.0 };
        let is_latent = shape.caches.iter().any(|cache| cache.kind == CacheKind::Latent);
        // Each of these is a few more small kernels, whose time is mostly their launch.
        let kinds = [
            (Term::ExpertLayer, shape.experts.map_or(0.0, |experts| experts.layers)),
            (Term::RecurrentLayer, shape.recurrent.map_or(0.0, |recurrent| recurrent.layers)),
            (Term::LatentLayer, blocks_if(is_latent)),
            (Term::SandwichLayer, blocks_if(shape.design.family.starts_with("gemma"))),
        ];
        let extra: f64 = kinds.into_iter().map(|(term, layers)| profile[term] * layers).sum();
        let (extra, each) = (extra * self.holding.layers, MICROSECOND * profile[Term::Layer]);
        let formula = "({layers} + {extra for their kind}) × {time a layer}";
        working.detail(
            "Launching kernels",
            formula,
            &[&layers, &extra, &each],
            each * (layers + extra),
        )
    }
}

//! The running account of a model's weights, caches and state.

use super::keys::Keys;
use crate::catalog::{Design, Experts};
use crate::import::Result;
use crate::import::caches::Caches;

#[derive(Default)]
pub struct Tally {
    pub modules: Vec<Module>,
    pub caches: Caches,
    /// The experts' counts. Their parameters are in `modules`.
    pub routing: Option<Experts>,
    /// The facts that are met layer by layer.
    pub design: Design,
    pub bare_layers: f64,
    pub recurrent_layers: f64,
    pub state_values: f64,
}

pub struct Module {
    /// As checkpoints name it, such as `model.layers.3.self_attn.q_proj`.
    pub name: String,
    pub class: Class,
    pub params: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Linear,
    /// Norms, routers and convolutions, which quantisers leave alone.
    Unquantised,
    Experts,
    /// The output head, where it is not the input table.
    Head,
    Embedding,
    Lookup,
}

impl Tally {
    pub fn add(&mut self, name: impl Into<String>, class: Class, params: f64) {
        self.modules.push(Module { name: name.into(), class, params });
    }

    pub fn sum(&self, class: Class) -> f64 {
        let of_class = self.modules.iter().filter(|module| module.class == class);
        of_class.fold(0.0, |sum, module| sum + module.params)
    }
}

/// The layer that is being added to a tally.
pub struct Layer<'a> {
    pub keys: Keys<'a>,
    pub index: usize,
    /// Layers in the whole model.
    pub count: usize,
    pub hidden: f64,
    pub tally: &'a mut Tally,
}

impl<'a> Layer<'a> {
    pub fn new(keys: Keys<'a>, index: usize, count: usize, tally: &'a mut Tally) -> Result<Self> {
        let hidden = keys.need("hidden_size")?;
        Ok(Self { keys: keys.for_layer(index), index, count, hidden, tally })
    }

    pub fn linear(&mut self, name: &str, inputs: f64, outputs: f64) {
        self.add(name, Class::Linear, inputs * outputs);
    }

    pub fn unquantised(&mut self, name: &str, params: f64) {
        self.add(name, Class::Unquantised, params);
    }

    pub fn add(&mut self, name: &str, class: Class, params: f64) {
        let index = self.index;
        let name = match name.split_once('.') {
            // A layer with one part calls it "mixer", whatever it does.
            Some((_, matrix)) if self.keys.flag("one_part_layers") => {
                format!("model.layers.{index}.mixer.{matrix}")
            }
            _ => format!("model.layers.{index}.{name}"),
        };
        self.tally.add(name, class, params);
    }

    /// Whether this layer ends a period, as every sixth does in "five windows, then one full".
    pub fn ends_period(&self, period: f64) -> bool {
        (self.index + 1) as f64 % period == 0.0
    }

    /// Whether this layer reads an earlier one's cache, as Gemma's last layers do, and all but the
    /// first of each group in Hunyuan.
    pub fn shares_cache(&self) -> Result<bool> {
        if self.keys.flag("use_cla") {
            return Ok(self.index as f64 % self.keys.need("cla_share_factor")? != 0.0);
        }
        let sharing = self.keys.count("num_kv_shared_layers")?.unwrap_or(0.0);
        Ok((self.count - self.index) as f64 <= sharing)
    }
}

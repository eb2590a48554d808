//! What a model is made of, as far as speed and memory care.

use serde::{Deserialize, Serialize};

use super::Design;

/// A text model's architecture. Counts are `f64`, because a typed override scales them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// Every parameter, without vision towers or draft layers. A tied table counts once.
    pub params: f64,
    /// Vocabulary × hidden size: the input table, and also the size of the output head.
    pub embedding: f64,
    /// Whether the input table doubles as the output head.
    #[serde(default)]
    pub tied: bool,
    /// Parameters in tables that are read a few rows at a time, such as per-layer embeddings.
    #[serde(default)]
    pub lookup: f64,
    pub layers: f64,
    /// Layers that hold a feed-forward network and no mixer, as Nemotron's do.
    #[serde(default)]
    pub bare_ffn_layers: f64,
    pub hidden: f64,
    /// Query heads.
    pub heads: f64,
    pub max_context: Option<f64>,
    pub experts: Option<Experts>,
    pub recurrent: Option<Recurrent>,
    pub caches: Vec<Cache>,
    #[serde(default)]
    pub design: Design,
}

/// The routed experts. Routers and shared experts count as ordinary weights.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Experts {
    /// Parameters of all routed experts in all layers.
    pub params: f64,
    /// Experts in a layer.
    pub total: f64,
    /// Experts that one token is routed to.
    pub used: f64,
    pub layers: f64,
    /// The precision that the experts were published in, which no quant raises.
    pub native_bits: Option<f64>,
}

/// Linear-attention and Mamba layers, which keep a state of fixed size instead of a cache.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Recurrent {
    pub layers: f64,
    /// For one chat, over all such layers, in f32.
    pub state_bytes: f64,
}

/// Rows that a group of like layers keeps about earlier tokens. A layer may have several caches:
/// DeepSeek V4 has a window, compressed rows and indexer keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Cache {
    pub kind: CacheKind,
    /// Layers that store such rows.
    pub layers: f64,
    /// Layers that read them, where some borrow another's.
    pub readers: Option<f64>,
    /// KV heads.
    pub heads: f64,
    /// Values a head. Where keys and values differ in size, their mean.
    pub width: f64,
    /// The most rows kept, in a sliding or chunked window.
    pub window: Option<f64>,
    /// Tokens that are compressed into one row.
    pub stride: Option<f64>,
    /// The most rows read, where an indexer picks them.
    pub top: Option<f64>,
    /// Query heads, where they are not the model's.
    pub queries: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheKind {
    /// A key and a value for each head.
    #[default]
    Pairs,
    /// One row that serves as both key and value, as in MLA.
    Latent,
    /// The keys that a sparse indexer searches.
    Index,
}

/// Bits a weight in each class of tensor. Lookup tables are stored as the embedding is.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Bits {
    pub body: f64,
    pub experts: f64,
    /// The output head, and so a tied table.
    pub head: f64,
    pub embedding: f64,
}

/// How a particular file stores its weights.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    /// The id of the quant that the file is, or is nearest to.
    pub quant: String,
    pub bits: Bits,
}

impl Shape {
    /// Weights multiplied for one token.
    pub fn active(&self) -> f64 {
        let routed = self.experts.map_or(0.0, Experts::active);
        self.body() + self.embedding + routed
    }

    /// Weights that every token uses, the output head aside.
    pub fn body(&self) -> f64 {
        self.params - self.expert_params() - self.embedding - self.tables()
    }

    /// Weights that are looked up and never multiplied.
    pub fn tables(&self) -> f64 {
        self.lookup + if self.tied { 0.0 } else { self.embedding }
    }

    pub fn expert_params(&self) -> f64 {
        self.experts.map_or(0.0, |experts| experts.params)
    }

    /// Layers that mix tokens, each with its feed-forward network.
    pub fn blocks(&self) -> f64 {
        self.layers - self.bare_ffn_layers
    }

    /// The cache of most layers, whose shape the form shows.
    pub fn main_cache(&self) -> Option<&Cache> {
        let attended = self.caches.iter().filter(|cache| cache.kind != CacheKind::Index);
        attended.reduce(|most, cache| if cache.layers > most.layers { cache } else { most })
    }

    /// The bytes that the weights take at these precisions.
    pub fn stored_bytes(&self, bits: Bits) -> f64 {
        let multiplied = self.body() * bits.body + self.expert_params() * bits.experts;
        (multiplied + self.embedding * bits.head + self.tables() * bits.embedding) / 8.0
    }

    /// Refuses a shape that no model could have. Whatever comes from a link or a file passes
    /// through here, so the estimate need not doubt it.
    pub fn check(&self) -> Result<(), String> {
        let layers = self.layers;
        within("the parameter count", self.params, 1e3, 1e15)?;
        within("the layer count", layers, 1.0, 1e4)?;
        within("the hidden size", self.hidden, 1.0, 1e6)?;
        within("the head count", self.heads, 1.0, 1e5)?;
        within("the embedding", self.embedding, 0.0, self.params)?;
        within("the lookup tables", self.lookup, 0.0, self.params)?;
        within("the bare layers", self.bare_ffn_layers, 0.0, layers - 1.0)?;
        within("the context limit", self.max_context.unwrap_or(1.0), 1.0, 1e10)?;
        if let Some(experts) = self.experts {
            within("the experts' parameters", experts.params, 1.0, self.params)?;
            within("the expert count", experts.total, 1.0, 1e7)?;
            within("the experts a token", experts.used, 1.0, experts.total)?;
            within("the expert layers", experts.layers, 1.0, layers)?;
            within("the experts' bits", experts.native_bits.unwrap_or(1.0), 0.5, 64.0)?;
        }
        if let Some(recurrent) = self.recurrent {
            within("the recurrent layers", recurrent.layers, 1.0, layers)?;
            within("the recurrent state", recurrent.state_bytes, 0.0, 1e13)?;
        }
        self.design.check(layers)?;
        within("the kinds of cache", self.caches.len() as f64, 0.0, 64.0)?;
        self.caches.iter().try_for_each(|cache| cache.check(layers))?;
        within("the weights outside experts and tables", self.body(), 1.0, self.params)
    }
}

impl Experts {
    /// The routed parameters that one token uses.
    pub fn active(self) -> f64 {
        self.params * self.used / self.total
    }

    /// The share of a layer's experts that at least one of `tokens` is routed to.
    pub fn touched_share(self, tokens: f64) -> f64 {
        let missed_by_one_token = 1.0 - self.used / self.total;
        1.0 - missed_by_one_token.powf(tokens)
    }
}

impl Cache {
    /// Values in one layer's row.
    pub fn row_values(&self) -> f64 {
        let tensors = if self.kind == CacheKind::Pairs { 2.0 } else { 1.0 };
        tensors * self.heads * self.width
    }

    /// Rows that one layer keeps after `tokens`.
    pub fn rows_kept(&self, tokens: f64) -> f64 {
        (tokens / self.stride.unwrap_or(1.0)).min(self.window.unwrap_or(f64::INFINITY))
    }

    /// Rows that one layer reads for a token, on average while the chat grows `from` one length
    /// `to` another.
    pub fn rows_read(&self, from: f64, to: f64) -> f64 {
        let stride = self.stride.unwrap_or(1.0);
        let (from, to) = (from / stride, to / stride);
        let most = self.window.unwrap_or(f64::INFINITY).min(self.top.unwrap_or(f64::INFINITY));
        if from >= most {
            most
        } else if to <= most {
            from.midpoint(to)
        } else {
            most - (most - from).powi(2) / (2.0 * (to - from))
        }
    }

    fn check(&self, model_layers: f64) -> Result<(), String> {
        within("a cache's layers", self.layers, 1.0, model_layers)?;
        within("a cache's readers", self.readers.unwrap_or(1.0), 1.0, model_layers)?;
        within("the KV heads", self.heads, 1.0, 1e5)?;
        within("the head size", self.width, 1.0, 1e6)?;
        [self.window, self.stride, self.top, self.queries]
            .into_iter()
            .flatten()
            .try_for_each(|count| within("a cache's window, stride or limit", count, 1.0, 1e10))
    }
}

impl Bits {
    pub fn uniform(bits: f64) -> Self {
        Self { body: bits, experts: bits, head: bits, embedding: bits }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            body: self.body * factor,
            experts: self.experts * factor,
            head: self.head * factor,
            embedding: self.embedding * factor,
        }
    }

    pub fn check(self) -> Result<(), String> {
        [self.body, self.experts, self.head, self.embedding]
            .into_iter()
            .try_for_each(|bits| within("the bits a weight", bits, 0.5, 64.0))
    }
}

pub(super) fn within(what: &str, value: f64, low: f64, high: f64) -> Result<(), String> {
    if (low..=high).contains(&value) {
        Ok(())
    } else {
        Err(format!("{what} must be from {low} to {high}, not {value}"))
    }
}

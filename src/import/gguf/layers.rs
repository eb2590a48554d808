//! What each layer keeps about earlier tokens, from the metadata and the layer's tensors.

use super::header::{Metadata, Tensor, Value};
use crate::catalog::{Cache, Recurrent};
use crate::import::Result;
use crate::import::caches::{self, Access, Caches};

#[derive(Default)]
pub struct Mixers {
    pub caches: Caches,
    pub recurrent: Option<Recurrent>,
    pub bare_layers: f64,
}

pub fn read(metadata: &Metadata, tensors: &[&Tensor], count: usize) -> Result<Mixers> {
    let mut layers: Vec<Layer> =
        (0..count).map(|index| Layer { metadata, index, count, parts: Vec::new() }).collect();
    for (index, part) in tensors.iter().filter_map(|tensor| tensor.in_layer()) {
        if let Some(layer) = layers.get_mut(index) {
            layer.parts.push(part);
        }
    }
    let mut mixers = Mixers::default();
    for layer in layers {
        let (recurs, attends) = (layer.recurs(), layer.attends());
        if recurs {
            let sum = mixers.recurrent.get_or_insert(Recurrent { layers: 0.0, state_bytes: 0.0 });
            sum.layers += 1.0;
            sum.state_bytes += 4.0 * state_values(metadata)?;
        }
        if attends {
            layer.add_caches(&mut mixers.caches)?;
        } else if !recurs {
            mixers.bare_layers += 1.0;
        }
    }
    Ok(mixers)
}

/// Whether the file has a window that neither it nor its family assigns to any layers.
pub fn window_is_unexplained(metadata: &Metadata) -> bool {
    metadata.largest("attention.sliding_window").is_some()
        && metadata.get("attention.sliding_window_pattern").is_none()
        && metadata.get("attention.compress_ratios").is_none()
        && usual_period(metadata.architecture()).is_none()
}

/// llama.cpp knows these families' patterns by heart: one layer in each period is full.
fn usual_period(architecture: &str) -> Option<f64> {
    match architecture {
        "gemma2" | "gpt-oss" | "gptoss" => Some(2.0),
        "llama4" | "cohere2" | "olmo2" | "exaone4" | "exaone-moe" | "afmoe" | "cohere2moe"
        | "laguna" | "mellum" | "muse-glimmer" => Some(4.0),
        "gemma3n" => Some(5.0),
        "gemma3" | "gemma4" => Some(6.0),
        "plamo3" => Some(8.0),
        _ => None,
    }
}

/// The values in one recurrent layer's state.
fn state_values(metadata: &Metadata) -> Result<f64> {
    let history = metadata.largest("ssm.conv_kernel").unwrap_or(4.0) - 1.0;
    let hidden = metadata.need("embedding_length")?;
    Ok(if let Some(size) = metadata.largest("kda.head_dim") {
        metadata.need("attention.head_count")? * size * (size + 3.0 * history)
    } else if let Some(kernel) = metadata.largest("shortconv.l_cache") {
        hidden * (kernel - 1.0)
    } else if let Some(size) = metadata.largest("wkv.head_size") {
        hidden * (size + metadata.largest("token_shift_count").unwrap_or(2.0))
    } else {
        let (inner, state) = (metadata.need("ssm.inner_size")?, metadata.need("ssm.state_size")?);
        let groups = metadata.largest("ssm.group_count").unwrap_or(0.0);
        inner * state + history * (inner + 2.0 * groups * state)
    })
}

struct Layer<'a> {
    metadata: &'a Metadata,
    index: usize,
    count: usize,
    /// The names of its tensors, without the layer's number.
    parts: Vec<&'a str>,
}

impl Layer<'_> {
    fn has(&self, start: &str) -> bool {
        self.parts.iter().any(|part| part.starts_with(start))
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.metadata.at(key, self.index)
    }

    fn size(&self, key: &str) -> Option<f64> {
        self.number(key).filter(|&size| size > 0.0)
    }

    fn recurs(&self) -> bool {
        let uncached = self.number("attention.head_count_kv") == Some(0.0);
        let has_state = ["ssm.state_size", "kda.head_dim", "shortconv.l_cache"]
            .iter()
            .any(|key| self.metadata.get(key).is_some());
        // A Nemotron layer has one part, so a feed-forward network leaves no room for a mixer.
        let bare = self.metadata.architecture().starts_with("nemotron")
            && self.size("feed_forward_length").is_some();
        ["ssm_", "shortconv", "time_mix"].iter().any(|start| self.has(start))
            || self.size("attention.recurrent_layers").is_some()
            || self.size("full_attention_interval").is_some_and(|period| !self.ends(period))
            || (uncached && has_state && !bare)
    }

    fn attends(&self) -> bool {
        let side_by_side = self.metadata.architecture() == "falcon-h1";
        self.kv_heads().is_some() && (side_by_side || !self.recurs())
    }

    fn kv_heads(&self) -> Option<f64> {
        let heads = self.number("attention.head_count_kv").or(self.number("attention.head_count"));
        heads.filter(|&heads| heads > 0.0)
    }

    fn ends(&self, period: f64) -> bool {
        (self.index + 1) as f64 % period == 0.0
    }

    fn add_caches(&self, caches: &mut Caches) -> Result<()> {
        if self.metadata.architecture().starts_with("deepseek4") {
            return self.add_compressed(caches);
        }
        let sharing = self.size("attention.shared_kv_layers").unwrap_or(0.0);
        let shares = (self.count - self.index) as f64 <= sharing;
        let rows = Cache { top: self.size("attention.indexer.top_k"), ..self.rows()? };
        caches.add(rows, if shares { Access::Borrows } else { Access::Owns });
        let pooled =
            self.size("attention.indexer.kpool").or(self.size("attention.compress_ratios"));
        if let Some(index) = self.index_keys() {
            caches.add(Cache { stride: pooled.and_then(caches::stride), ..index }, Access::Owns);
        }
        Ok(())
    }

    fn rows(&self) -> Result<Cache> {
        let window = self.window();
        let length = |key: &str| {
            window.and_then(|_| self.size(&format!("{key}_swa"))).or_else(|| self.size(key))
        };
        let key = match (length("attention.key_length"), self.size("attention.head_count")) {
            (Some(key), _) => key,
            (None, Some(heads)) => (self.metadata.need("embedding_length")? / heads).floor(),
            (None, None) => self.metadata.need("attention.key_length")?,
        };
        // An MLA file states a value length too, but no values are allocated.
        let rows = if self.size("attention.key_length_mla").is_some() {
            caches::latent(key)
        } else {
            let value = length("attention.value_length").unwrap_or(key);
            caches::pairs(self.kv_heads().unwrap_or(1.0), key, value)
        };
        Ok(Cache { window, ..rows })
    }

    fn window(&self) -> Option<f64> {
        let architecture = self.metadata.architecture();
        let slides = match self.metadata.get("attention.sliding_window_pattern") {
            Some(Value::List(pattern)) => *pattern.get(self.index)? != 0.0,
            Some(Value::Number(period)) => !self.ends(*period),
            _ => !self.ends(usual_period(architecture)?),
        };
        let usual = match architecture {
            "llama4" => Some(8192.0),
            "gemma2" => Some(4096.0),
            _ => None,
        };
        self.number("attention.sliding_window").or(usual).filter(|&width| slides && width > 0.0)
    }

    fn index_keys(&self) -> Option<Cache> {
        let width = self.size("attention.indexer.key_length")?;
        let shared = self.number("attention.indexer.types") == Some(0.0);
        let queries = self.size("attention.indexer.head_count");
        (self.has("indexer") && !shared).then(|| caches::index(width, queries))
    }

    /// DeepSeek V4: a short window, and one compressed row for every few tokens.
    fn add_compressed(&self, caches: &mut Caches) -> Result<()> {
        let rows = caches::latent(self.metadata.need("attention.key_length")?);
        caches.add(Cache { window: self.size("attention.sliding_window"), ..rows }, Access::Owns);
        let Some(ratio) = self.size("attention.compress_ratios") else { return Ok(()) };
        let is_source = match self.metadata.get("attention.kv_source_layers") {
            Some(Value::List(sources)) => Some(sources.contains(&(self.index as f64))),
            _ => None,
        };
        let access = if is_source == Some(false) { Access::Borrows } else { Access::Owns };
        let (stride, index) = (caches::stride(ratio), self.index_keys());
        let sparse = is_source.is_some() || index.is_some();
        let top = if sparse { self.size("attention.indexer.top_k") } else { None };
        caches.add(Cache { stride, top, ..rows }, access);
        if let Some(index) = index {
            caches.add(Cache { stride, ..index }, access);
        }
        Ok(())
    }
}

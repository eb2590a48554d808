//! What a model's files say beyond its sizes: the facts that runtimes and quantisers act on.

use serde::{Deserialize, Serialize};

/// Each fact is zero or empty where the model lacks the part. With no `family`, nothing is known:
/// the model was typed as a size, or its link is older than these facts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Design {
    /// The config's `model_type` or the GGUF file's architecture, in lower-case letters and digits
    /// alone, so that the two mostly agree: `qwen35moe`, `gptoss`.
    pub family: String,
    /// Built-in draft (MTP) layers, which the parameter count leaves out.
    pub mtp_layers: f64,
    /// In a mixture of experts, the layers before the first one with experts.
    pub leading_dense_layers: f64,
    /// The width of a dense feed-forward network, and so the rows of its down matrix.
    pub ffn_width: f64,
    /// The same for one routed expert.
    pub expert_width: f64,
    /// Whether the networks have an up and a down matrix, and no gate.
    pub is_ungated: bool,
    /// Parameters of the vision tower, which the parameter count leaves out.
    pub vision_params: f64,
}

const MAX_FAMILY_CHARS: usize = 32;

impl Design {
    pub fn is_known(&self) -> bool {
        !self.family.is_empty()
    }

    /// A `model_type` or an architecture as `family` spells it.
    pub(crate) fn family_of(name: &str) -> String {
        super::fold(name).chars().take(MAX_FAMILY_CHARS).collect()
    }

    pub(super) fn check(&self, layers: f64) -> Result<(), String> {
        use super::shape::within;
        within("the draft layers", self.mtp_layers, 0.0, 1e4)?;
        within("the leading dense layers", self.leading_dense_layers, 0.0, layers)?;
        within("the feed-forward width", self.ffn_width, 0.0, 1e11)?;
        within("an expert's width", self.expert_width, 0.0, 1e11)?;
        within("the vision tower", self.vision_params, 0.0, 1e13)
    }
}

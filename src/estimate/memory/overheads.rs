//! What drivers and runtimes take beyond the model. `make calibrate` fits these to published logs.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Overheads {
    /// The share of what is sold that NVIDIA's firmware keeps, on a card with no reading of its own.
    pub hidden_on_nvidia: f64,
    pub hidden_on_other_cards: f64,
    /// The same for a chip with unified memory, other than a Mac.
    pub hidden_on_unified: f64,
    /// A driver's context on each card, under llama.cpp.
    pub cuda_driver_gib: f64,
    pub other_driver_gib: f64,
    /// The same under a server, which loads far more kernels into it.
    pub server_driver_gib: f64,
    /// What llama.cpp's kernels take from a pool as they run, after a reading at load.
    pub headroom_gib: f64,
    /// llama.cpp's working memory, for each hidden value of each token in a chunk.
    pub activation_bytes: f64,
    /// A sparse indexer's scores and their ranks, for each token of a chunk and each of the chat.
    pub indexer_bytes: f64,
    /// MLX frees each layer's temporaries as it goes, so they hardly follow the model.
    pub mlx_gib: f64,
    /// A server's kernels and workspaces on each GPU.
    pub server_gib: f64,
    /// A server's working memory, for each hidden value of each token in a chunk.
    pub server_activation_bytes: f64,
    /// Its logits and their sorted copies, for each word of the vocabulary and each chat.
    pub sampler_bytes: f64,
    /// The buffers of its all-reduces over NVLink, on each GPU.
    pub fabric_gib: f64,
}

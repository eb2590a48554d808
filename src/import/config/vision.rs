//! The size of a vision tower, which some runtimes load beside the text model.

use super::keys::{Keys, whole};

/// The towers whose networks have a gate, though their activation does not show it.
const GATED: [&str; 1] = ["gemma4_vision"];

/// The tower's layers and the mergers after them. Patch and position tables are small, and left
/// out. A tower that cannot be read counts as none, as it must not stop the text model's import.
pub fn params(keys: Keys) -> Option<f64> {
    let tower = keys.get("vision_config")?;
    let size = |names: &[&str]| {
        let count = names.iter().find_map(|name| whole(name, &tower[name]).ok());
        count.filter(|count| (1.0..=1e5).contains(count))
    };
    let hidden = size(&["embed_dim", "hidden_size", "vt_hidden_size"])?;
    let layers = size(&["num_hidden_layers", "depth", "vt_num_hidden_layers"])?
        + size(&["num_global_layers"]).unwrap_or(0.0);
    let outputs = size(&["out_hidden_size"]).unwrap_or(0.0);
    // GLM's blocks are as wide as its output, and its `intermediate_size` is the merger's.
    let is_glm = tower["model_type"] == "glm4v_vision";
    let stated = size(&["intermediate_size", "vt_intermediate_size"]).unwrap_or(4.0 * hidden);
    let width = if is_glm { outputs } else { stated };
    let is_gated =
        tower["hidden_act"] == "silu" || GATED.iter().any(|name| tower["model_type"] == *name);
    let layer = hidden * (4.0 * hidden + width * if is_gated { 3.0 } else { 2.0 });

    let patches = size(&["spatial_merge_size"]).map_or(0.0, |side| side * side * hidden);
    let mergers = 1 + tower["deepstack_visual_indexes"].as_array().map_or(0, Vec::len);
    let merger = if is_glm { 3.0 * outputs * stated } else { patches * (patches + outputs) };
    Some(layers * layer + mergers as f64 * merger).filter(|params| *params < 1e12)
}

//! Typed sizes scale a model's make-up rather than discarding it.

use crate::catalog::{CacheKind, Experts, Shape};
use crate::print;
use crate::scenario::{Key, Problem, Settings};

/// A model that leaves more than this share of its weights idle is taken to have experts.
pub const MOST_IDLE_WHEN_DENSE: f64 = 0.25;

/// Scales the make-up to the typed total, and then to the typed active count. Returns the weights
/// of a dense model that are left unread, which the shape counts among its tables.
pub fn resize(shape: &mut Shape, params: Option<f64>, active: Option<f64>) -> Result<f64, Problem> {
    if let Some(params) = params {
        let factor = params / shape.params;
        (shape.params, shape.embedding, shape.lookup) =
            (params, shape.embedding * factor, shape.lookup * factor);
        shape.experts =
            shape.experts.map(|experts| Experts { params: experts.params * factor, ..experts });
    }
    let Some(active) = active else { return Ok(0.0) };
    // The form shows four figures, and typing those back must not be an error.
    if active > shape.params + 1.0 && active > print::round_to(shape.params / 1e9, 4) * 1e9 {
        let (active, total) = (print::count(active / 1e9), print::count(shape.params / 1e9));
        return Err(Problem::new(
            Key::Active,
            format!("{active} B is more than the model’s {total} B in all"),
        ));
    }
    let tables = shape.tables();
    activate(shape, active.min(shape.params));
    Ok((shape.tables() - tables).max(0.0))
}

/// Scales every active part alike. What is left idle is tables first, and then unused experts.
fn activate(shape: &mut Shape, active: f64) {
    let factor = active / shape.active();
    let idle = shape.params - active;
    let mut tables = shape.tables().min(idle);
    // In a typical mixture about half of the active weights are routed, among 128 experts.
    let routed = shape.experts.map_or(shape.body() / 2.0, Experts::active) * factor;
    let whole_head = shape.embedding.min(active / 2.0);
    shape.embedding *= factor;
    if shape.experts.is_none() && idle - tables <= shape.params * MOST_IDLE_WHEN_DENSE {
        tables = idle;
        // The head is stored wider than the layers, so shrinking it would free memory.
        shape.embedding = shape.embedding.max(whole_head);
    } else {
        let params = idle - tables + routed;
        let typical =
            Experts { params, total: 128.0, used: 0.0, layers: shape.layers, native_bits: None };
        let experts = shape.experts.unwrap_or(typical);
        shape.experts = Some(Experts { params, used: experts.total * routed / params, ..experts });
    }
    shape.tied |= tables < shape.embedding;
    shape.lookup = tables - if shape.tied { 0.0 } else { shape.embedding };
}

/// Scales every group of layers to the typed depth and KV shape.
pub fn reshape(shape: &mut Shape, settings: &Settings) {
    let ratio = |key, own: Option<f64>| {
        settings.number(key).zip(own).map_or(1.0, |(typed, own)| typed / own)
    };
    let deeper = ratio(Key::Layers, Some(shape.layers));
    let more_heads = ratio(Key::KvHeads, shape.main_cache().map(|cache| cache.heads));
    let wider = ratio(Key::HeadDim, shape.main_cache().map(|cache| cache.width));
    shape.layers = settings.number(Key::Layers).unwrap_or(shape.layers);
    shape.bare_ffn_layers *= deeper;
    shape.design.leading_dense_layers *= deeper;
    if let Some(experts) = &mut shape.experts {
        experts.layers *= deeper;
    }
    if let Some(recurrent) = &mut shape.recurrent {
        recurrent.layers *= deeper;
        recurrent.state_bytes *= deeper;
    }
    for cache in &mut shape.caches {
        cache.layers *= deeper;
        cache.readers = cache.readers.map(|readers| readers * deeper);
        if cache.kind != CacheKind::Index {
            cache.heads *= more_heads;
            cache.width *= wider;
        }
    }
}

//! Files, logs and links in; models, runs and refusals out.

mod bad_input;
mod claims;
mod config;
mod gguf;
mod gguf_file;
mod hub;
mod log;
mod pipes;
mod quantisation;
mod saved;
mod servers;

use tokenpace::catalog::Shape;

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual / expected - 1.0).abs() < 0.002, "{actual} is not near {expected}");
}

/// The values that all layers keep after `tokens`.
fn cached_values(shape: &Shape, tokens: f64) -> f64 {
    shape.caches.iter().map(|it| it.layers * it.row_values() * it.rows_kept(tokens)).sum()
}

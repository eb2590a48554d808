//! An estimate in words, tables and JSON, which the page and the command line each lay out.

mod accuracy;
mod assumptions;
pub mod embed;
pub mod json;
pub mod timeline;
mod warnings;
pub mod words;

use crate::estimate::Estimate;
use crate::scenario::Settings;
use crate::setup::Setup;

pub use assumptions::assumptions;
pub use warnings::{Warning, warnings};

/// The warnings and then the assumptions, as plain sentences.
pub fn notices(settings: &Settings, setup: &Setup, estimate: &Estimate) -> Vec<String> {
    let warnings = warnings(settings, setup, estimate).into_iter().map(|warning| warning.text);
    warnings.chain(assumptions(settings, setup)).collect()
}

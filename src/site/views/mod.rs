//! The views beside the calculator.

mod accuracy;
mod check;
mod find;

use leptos::prelude::*;

use crate::browser::fetch;
use crate::lazy::once_loaded;
use crate::widgets::{IntoPart, Part};
pub use accuracy::{accuracy, nearby_runs};
pub use check::{check, pasted};
pub use find::{framed_hardware, framed_models, hardware, models, quants};

/// One of the site's own files, which hold nobody else's text.
pub fn article(file: &'static str) -> Part {
    once_loaded(Box::new(move || {
        Box::pin(async move {
            let html = fetch(file).await?;
            Some(
                Box::new(move || view! { <article inner_html=html.clone()></article> }.into_part())
                    as _,
            )
        })
    }))
}

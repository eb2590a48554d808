//! The views beside the calculator.

mod accuracy;
mod find;

use leptos::prelude::*;

use crate::browser::fetch;
use crate::lazy::once_loaded;
use crate::widgets::{IntoPart, Part};
pub use accuracy::{accuracy, nearby_runs};
pub use find::find;

pub fn guide() -> Part {
    once_loaded(Box::new(|| {
        Box::pin(async {
            // The Guide is the site's own file, and holds nobody else's text.
            let html = fetch("guide.html").await?;
            Some(
                Box::new(move || view! { <article inner_html=html.clone()></article> }.into_part())
                    as _,
            )
        })
    }))
}

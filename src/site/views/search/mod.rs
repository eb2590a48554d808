//! What the searches for models, for hardware and for a plan have in common.

pub mod price;
pub mod results;

use leptos::prelude::*;

use crate::browser;
use crate::widgets::{IntoPart, Part, details, group, several, span};

/// A search's page: its few inputs, then more of them in a fold, and what it finds.
pub fn page(inputs: Vec<Part>, (title, more): (&'static str, Vec<Part>), found: Vec<Part>) -> Part {
    let more = details(span("", title), several(more), RwSignal::new(!browser::is_narrow()));
    let panel = view! { <div id="inputs" class="panel">{several(inputs)}{group("folds", vec![more])}</div> };
    group("columns searching", vec![panel.into_part(), group("finder", found)])
}

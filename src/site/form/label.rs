//! A key's label, with the way to its entry in the Guide's glossary.

use leptos::html;
use leptos::prelude::*;
use tokenpace::answer::guide::TERMS;
use tokenpace::scenario::Key;

use crate::state::app;
use crate::widgets::{IntoPart, Part, several};

pub fn label(key: Key) -> Part {
    glossed(key.field().label, key)
}

/// The link is a mark that shows under the pointer or beside the focus, so the words still lead to
/// their field. It opens another tab, which leaves the form as it is. A keyboard gets the field's
/// hint, and no further stop.
pub fn glossed(text: &str, key: Key) -> Part {
    let text = text.to_owned().into_part();
    if app().is_embedded || !TERMS.contains(&key) {
        return text;
    }
    let link = html::a()
        .attr("href", format!("?view=guide#term-{}", key.name()))
        .attr("target", "_blank")
        .attr("title", "What is this?")
        .attr("tabindex", "-1")
        .attr("aria-hidden", "true");
    several(vec![text, link.into_part()])
}

//! Copying text, also where the browser refuses to.

use std::rc::Rc;
use std::time::Duration;

use leptos::html::{self, Textarea};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{IntoPart, Part, button, effect, group, several, span, status, when};
use crate::browser;

pub fn copy_button(
    class: &'static str,
    label: &'static str,
    text: impl Fn() -> String + 'static,
) -> Part {
    fn boxed(class: &'static str, label: &'static str, text: Rc<dyn Fn() -> String>) -> Part {
        let (is_copied, refused) = (RwSignal::new(false), RwSignal::new(String::new()));
        let copy = move || {
            let text = text();
            spawn_local(async move {
                if browser::copy(&text).await {
                    is_copied.try_set(true);
                    set_timeout(move || _ = is_copied.try_set(false), Duration::from_secs(2));
                } else {
                    refused.try_set(text);
                }
            });
        };
        let done = status(when(move || is_copied.get(), || span("copied", "Copied")));
        several(vec![group("copy", vec![button(class, label, copy), done]), selected_text(refused)])
    }
    boxed(class, label, Rc::new(text))
}

/// A line for a terminal, with a button that copies it.
pub fn command(text: &str) -> Part {
    // Each word is a box of its own, or a line would break between a flag's hyphens.
    let word = |word: &str| {
        let (letters, gap) = word.split_at(word.trim_end().len());
        several(vec![span("word", letters), span("", gap)])
    };
    let shown = group("code", text.split_inclusive(char::is_whitespace).map(word).collect());
    let text = text.to_owned();
    group("command", vec![shown, copy_button("", "Copy", move || text.clone())])
}

/// While there is any text, shows it selected, for the visitor to copy by hand.
pub fn selected_text(text: RwSignal<String>) -> Part {
    when(
        move || !text.read().is_empty(),
        move || {
            let area = NodeRef::<Textarea>::new();
            effect(move || {
                if let Some(area) = area.get() {
                    area.set_value(&text.get());
                    let _ = area.focus();
                    area.select();
                }
            });
            let area = html::textarea().node_ref(area).attr("readonly", "").attr("rows", "3");
            let shown = view! { <label>"The browser refused. Copy it from here:" {area}</label> };
            group(
                "refused",
                vec![shown.into_part(), button("quiet", "Done", move || text.set(String::new()))],
            )
        },
    )
}

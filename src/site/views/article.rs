//! The Guide and the Method: two of the site's own files, which hold nobody else's text.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use tokenpace::answer::guide;
use web_sys::Element;

use crate::browser::{self, fetch};
use crate::lazy::once_loaded;
use crate::state::app;
use crate::widgets::{IntoPart, Part, effect};

const SIZER: &str = "embed.js";

pub fn guide() -> Part {
    let _ = size_frames();
    article("guide", |text| guide::filled(&text, app().peek().first().settings().chosen()).ok())
}

pub fn method() -> Part {
    article("method", Some)
}

fn article(name: &'static str, finish: fn(String) -> Option<String>) -> Part {
    once_loaded(Box::new(move || {
        Box::pin(async move {
            let html = finish(fetch(&format!("{name}.html")).await?)?;
            Some(Box::new(move || shown(name, html.clone())) as _)
        })
    }))
}

fn shown(class: &'static str, html: String) -> Part {
    // The browser looked for the anchor before the text had come.
    effect(|| {
        if let Some(anchor) = location().hash().ok().filter(|anchor| !anchor.is_empty()) {
            let _ = location().replace(&anchor);
        }
    });
    view! { <article class=class inner_html=html on:click=|event| _ = stay(&event)></article> }
        .into_part()
}

/// A heading links to its own short address, for copying. Followed, that would load the page anew.
fn stay(event: &MouseEvent) -> Option<()> {
    let link = event_target::<Element>(event).closest("h3 > a").ok()??.get_attribute("href")?;
    if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
        event.prevent_default();
        location().set_hash(link.split_once('#')?.1).ok()?;
    }
    Some(())
}

/// Adds the script that any writer's page may have.
fn size_frames() -> Option<()> {
    if browser::element(SIZER).is_none() {
        let script = document().create_element("script").ok()?;
        script.set_id(SIZER);
        script.set_attribute("src", SIZER).ok()?;
        document().body()?.append_child(&script).ok()?;
    }
    Some(())
}

//! One part of the calculator, alone in somebody else's page.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use tokenpace::scenario::{Changes, Embed, Key, Value};

use crate::state::app;
use crate::widgets::{IntoPart, Part, group, live, paragraph, selected_text, several};
use crate::{address, answer, chart, form, headline, page};

pub fn embed() -> Part {
    let app = app();
    let first = app.peek().first().settings().clone();
    let inputs = match first.get(Key::Editable) {
        Some(Value::Keys(keys)) => Some(form::fields("fields offered", keys)),
        _ => None,
    };
    // A part without the verdict says what it is about, and what is in the way.
    let framed = |shown: Part| {
        let subject = live(move || paragraph("subject", &headline::subject(&app.now())));
        vec![subject, answer::obstacles(), shown]
    };
    let mut parts = match first.chosen() {
        Some(Embed::Full) if inputs.is_none() => {
            vec![group("columns", vec![answer::answer(), form::form(), answer::details()])]
        }
        Some(Embed::Full) => vec![answer::answer(), answer::details()],
        Some(Embed::Chart) => framed(chart::chart()),
        Some(Embed::Working) => framed(answer::working()),
        Some(Embed::Table) => framed(answer::bandwidths()),
        _ => vec![answer::answer()],
    };
    // The inputs follow what they move, but come before the long details.
    let place = if first.chosen() == Some(Embed::Full) { 1 } else { parts.len() };
    parts.splice(place..place, inputs);
    let title = first.text(Key::Title).map(String::from);
    view! {
        <main class="embed" aria-label="tokenpace">
            <h1 class=if title.is_some() { "" } else { "unseen" }>{title.clone().unwrap_or_else(|| "tokenpace".into())}</h1>
            {several(vec![page::messages(), several(parts), way_out()])}
        </main>
    }
    .into_part()
}

/// The link to the full page, with the reader's own values.
fn way_out() -> Part {
    let (app, refused) = (app(), RwSignal::new(String::new()));
    let link = move || {
        let keys = [Key::Embed, Key::Theme, Key::Editable, Key::Title];
        let unembedded = keys.into_iter().fold(Changes::default(), Changes::without);
        address::link(&app.now().scenario().changed(0, &unembedded))
    };
    // A sandbox swallows a link's new tab in silence, but `window.open` says when it was refused.
    let open = move |event: MouseEvent| {
        event.prevent_default();
        match window().open_with_url_and_target(&link(), "_blank") {
            Ok(Some(_)) => {}
            _ => refused.set(link()),
        }
    };
    let anchor = view! { <a href=link target="_blank" on:click=open>"Open in tokenpace"</a> };
    group("way-out", vec![anchor.into_part(), selected_text(refused)])
}

//! One part of the calculator, alone in somebody else's page.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use tokenpace::report::words;
use tokenpace::scenario::{Changes, Key, Value};

use crate::state::app;
use crate::widgets::{IntoPart, Part, group, live, paragraph, selected_text, several};
use crate::{address, answer, chart, form, page};

pub fn embed() -> Part {
    let app = app();
    let first = app.peek().scenario.first.clone();
    let part = first.choice(Key::Embed).unwrap_or_default();
    let inputs = match first.get(Key::Editable) {
        Some(Value::Keys(keys)) => Some(form::fields("fields offered", keys)),
        _ => None,
    };
    let subject = live(move || match &app.now().setups[..] {
        setups @ [_, _, ..] if ["answer", "chart"].contains(&part) => {
            paragraph("subject", &words::question(setups))
        }
        setups => paragraph("subject", &setups[0].describe_work()),
    });
    let parts = match (part, inputs) {
        ("full", None) => {
            vec![group("columns", vec![answer::answer(), form::form(), answer::details()])]
        }
        ("full", Some(inputs)) => vec![answer::answer(), inputs, answer::details()],
        (_, inputs) => {
            let shown = match part {
                "chart" => chart::charts(),
                "working" => answer::working(),
                "table" => answer::bandwidths(),
                _ => answer::answer(),
            };
            [Some(subject), (part != "answer").then(answer::misfits), Some(shown), inputs]
                .into_iter()
                .flatten()
                .collect()
        }
    };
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
        address::link(&app.now().scenario.changed(0, &unembedded))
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

//! Saving a setup under a name, and opening or removing the saved ones.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::close;
use crate::state::App;
use crate::storage;
use crate::widgets::{
    IntoPart, Part, button, group, heading, live, paragraph, several, span, status, text_box,
};

pub fn saving(app: App) -> Part {
    let (name, refusal, changed) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(0_usize));
    let refresh = move || changed.update(|count| *count += 1);
    let listener = window_event_listener(ev::storage, move |_| refresh());
    on_cleanup(move || listener.remove());
    let name_box = text_box("share-name", "Name", "It is kept as its link", name);
    let save = move |event: ev::SubmitEvent| {
        event.prevent_default();
        refusal
            .set(storage::save(name.get().trim(), app.peek().scenario()).err().unwrap_or_default());
        refresh();
    };
    let entry = move |(name, query): storage::Saved| {
        let opener = match query {
            Ok(query) => button("row-choice", &name, move || {
                spawn_local(app.open_link(query.clone()));
                close();
            }),
            Err(fault) => span("bad", &format!("“{name}” {fault}, and is left as it is.")),
        };
        group(
            "particular",
            vec![
                opener,
                button("quiet", "Remove", move || {
                    storage::remove(&name);
                    refusal.set(String::new());
                    refresh();
                }),
            ],
        )
    };
    let list = live(move || {
        changed.track();
        let forget = storage::last().is_err().then(|| {
            button("quiet", "Remove the unreadable last setup", move || {
                storage::forget_last();
                refresh();
            })
        });
        match storage::saved() {
            Ok(saved) => several(saved.into_iter().map(entry).chain(forget).collect()),
            Err(blocked) => paragraph("muted", &blocked),
        }
    });
    several(vec![
        heading("", "Save it in this browser"),
        view! { <form class="saving" on:submit=save>{name_box}<button>"Save"</button></form> }
            .into_part(),
        status(live(move || paragraph("bad", &refusal.read()))),
        list,
    ])
}

//! The Share dialog: the link, and under it one panel for each other way to pass the answer on.

mod embedding;
mod naming;
mod saving;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

use crate::state::app;
use crate::widgets::{
    IntoPart, Part, button, chip, code, copy_button, group, several, showing, when,
};
use crate::{address, browser, lazy};
use embedding::embedding;
use naming::naming;
use saving::saving;

type Panel = (&'static str, fn() -> Part);

const PANELS: [Panel; 4] = [
    ("Picture", lazy::picture),
    ("Markdown", lazy::markdown),
    ("Embed", || embedding(app())),
    ("Saved", || saving(app())),
];

pub fn share() -> Part {
    let is_open = RwSignal::new(false);
    let open = move || is_open.set(dialog().is_some_and(|dialog| dialog.show_modal().is_ok()));
    view! {
        {button("primary", "Share", open)}
        <dialog id="share" aria-labelledby="share-title" on:close=move |_: ev::Event| is_open.set(false)>
            <div class="title"><h2 id="share-title">"Share"</h2>{button("plain", "Close", close)}</div>
            {when(move || is_open.get(), lazy::sharing)}
        </dialog>
    }
    .into_part()
}

pub fn content() -> Part {
    let link = || address::link(app().now().scenario());
    several(vec![
        naming(app()),
        group("command link", vec![code(link), copy_button("", "Copy link", link)]),
        panels(),
    ])
}

/// A panel is built when it is first opened, and keeps what was chosen in it while another shows.
fn panels() -> Part {
    let opened = RwSignal::new(vec![PANELS[0].0]);
    let shown = move || opened.read().last().copied();
    let chips = showing(shown, move |shown| {
        let way = |(name, _): Panel| {
            chip(name, Some(name) == *shown, move || opened.update(|all| all.push(name)))
        };
        group("chips ways", PANELS.map(way).into())
    });
    let panel = |(name, build): Panel| {
        let content = when(move || opened.read().contains(&name), build);
        view! { <div class="way" hidden=move || shown() != Some(name)>{content}</div> }.into_part()
    };
    several(vec![chips, several(PANELS.map(panel).into())])
}

fn dialog() -> Option<HtmlDialogElement> {
    browser::element("share").map(JsCast::unchecked_into)
}

fn close() {
    if let Some(dialog) = dialog() {
        dialog.close();
    }
}

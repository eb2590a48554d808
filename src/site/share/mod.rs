//! The Share dialog: the link, and under it one panel for each other way to pass the answer on.

mod embedding;
mod naming;
mod saving;

use leptos::prelude::*;

use crate::state::app;
use crate::widgets::{
    Dialog, IntoPart, Part, button, chip, code, copy_button, group, several, showing, span, when,
};
use crate::{address, lazy};
pub use embedding::embedding;
use naming::naming;
use saving::saving;

type Panel = (&'static str, fn() -> Part);

const PANELS: [Panel; 4] = [
    ("Picture", lazy::picture),
    ("Markdown", lazy::markdown),
    ("Embed", lazy::embedding),
    ("Saved", || saving(app())),
];

const DIALOG: Dialog = Dialog("share");

pub fn share() -> Part {
    let is_open = RwSignal::new(false);
    let content = when(move || is_open.get(), lazy::share);
    several(vec![
        button("primary", "Share", move || is_open.set(DIALOG.open())),
        DIALOG.holding(span("", "Share"), content, Box::new(move || is_open.set(false))),
    ])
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

//! The Share dialog: the link, the embed code with its preview, and the saved setups.

mod embedding;
mod saving;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

use crate::state::app;
use crate::widgets::{IntoPart, Part, button, code, copy_button, heading, several, when};
use crate::{address, browser, lazy};
use embedding::embedding;
use saving::saving;

pub fn share() -> Part {
    let is_open = RwSignal::new(false);
    let open = move || is_open.set(dialog().is_some_and(|dialog| dialog.show_modal().is_ok()));
    view! {
        {button("primary", "Share", open)}
        <dialog id="share" aria-labelledby="share-title" on:close=move |_: ev::Event| is_open.set(false)>
            <div class="title"><h2 id="share-title">"Share, embed or save"</h2>{button("", "Close", close)}</div>
            {when(move || is_open.get(), lazy::sharing)}
        </dialog>
    }
    .into_part()
}

pub fn content() -> Part {
    let link = || address::link(app().now().scenario());
    several(vec![
        heading("", "Link"),
        code(link),
        copy_button("", "Copy link", link),
        saving(app()),
        embedding(app()),
    ])
}

fn dialog() -> Option<HtmlDialogElement> {
    browser::element("share").map(JsCast::unchecked_into)
}

fn close() {
    if let Some(dialog) = dialog() {
        dialog.close();
    }
}

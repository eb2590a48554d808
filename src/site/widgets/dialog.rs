//! A modal dialog under a title, with a button that closes it.

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

use super::{IntoPart, Part, button, group};
use crate::browser;

/// Its element's id.
#[derive(Clone, Copy)]
pub struct Dialog(pub &'static str);

impl Dialog {
    pub fn holding(self, title: Part, content: Part, closed: Box<dyn Fn()>) -> Part {
        let title_id = format!("{}-title", self.0);
        let title = html::h2().attr("id", title_id.clone()).child(title).into_part();
        let head = group("title", vec![title, button("plain", "Close", move || self.close())]);
        let dialog = html::dialog().attr("id", self.0).attr("aria-labelledby", title_id);
        dialog.on(ev::close, move |_| closed()).child(head).child(content).into_part()
    }

    /// Whether it opened.
    pub fn open(self) -> bool {
        self.element().is_some_and(|dialog| dialog.show_modal().is_ok())
    }

    pub fn close(self) {
        self.element().iter().for_each(HtmlDialogElement::close);
    }

    fn element(self) -> Option<HtmlDialogElement> {
        browser::element(self.0).map(JsCast::unchecked_into)
    }
}

//! A modal dialog under a title, with a button that closes it.

use leptos::ev;
use leptos::prelude::*;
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
        let title = view! { <h2 id=title_id.clone()>{title}</h2> }.into_part();
        let head = group("title", vec![title, button("plain", "Close", move || self.close())]);
        view! { <dialog id=self.0 aria-labelledby=title_id on:close=move |_: ev::Event| closed()>{head}{content}</dialog> }
            .into_part()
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

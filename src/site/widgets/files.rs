//! A button that chooses files.

use std::rc::Rc;

use leptos::ev::Event;
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use super::{IntoPart, Part};
use crate::browser::files_of;

/// `take` is never given an empty list.
pub fn file_button(
    id: &str,
    label: &'static str,
    takes_several: bool,
    take: Rc<dyn Fn(Vec<File>)>,
) -> Part {
    let choose = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let files = files_of(input.files());
        // Emptied, it fires again when the same file is chosen twice.
        input.set_value("");
        if !files.is_empty() {
            take(files);
        }
    };
    view! {
        <label class="button">
            {label}
            <input type="file" class="unseen" id=id.to_owned() multiple=takes_several on:change=choose />
        </label>
    }
    .into_part()
}

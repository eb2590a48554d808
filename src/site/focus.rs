//! Keeps the keyboard's place when the control that was pressed leaves the page.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement};

use crate::browser::after_paint;

/// Long enough for the details to have followed a choice.
const REDRAWN: Duration = Duration::from_millis(100);

pub fn keep() {
    window_event_listener(ev::keydown, |event| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            let around = Event::composed_path(&event);
            after_paint(REDRAWN, move || _ = recover(&around));
        }
    });
}

/// Gives a lost focus to the nearest of these elements that is still there.
fn recover(around: &js_sys::Array) -> Option<()> {
    document().active_element().filter(|active| active.tag_name() == "BODY")?;
    let mut elements = around.iter().filter_map(|target| target.dyn_into::<HtmlElement>().ok());
    let nearest = elements.find(|element| element.is_connected() && element.offset_height() > 0)?;
    nearest.set_tab_index(nearest.tab_index());
    nearest.focus().ok()
}

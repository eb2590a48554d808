//! A place to paste text, or to choose files. The page itself takes those that are dropped.

use std::rc::Rc;

use leptos::ev::{Event, KeyboardEvent};
use leptos::prelude::*;
use web_sys::File;

use crate::widgets::{IntoPart, Part, descriptions, file_button, labelled, nothing, several, span};

pub struct Intake {
    pub id: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub placeholder: &'static str,
    pub text: RwSignal<String>,
    pub on_input: Rc<dyn Fn()>,
    /// Without this, and with Shift, Enter starts a line.
    pub on_enter: Option<Rc<dyn Fn()>>,
    pub take_files: Rc<dyn Fn(Vec<File>)>,
    /// Buttons to show beside the one that chooses files.
    pub buttons: Vec<Part>,
}

impl Intake {
    pub fn view(self) -> Part {
        let Self { id, text, on_input, on_enter, take_files, .. } = self;
        let hint = if self.hint.is_empty() { nothing() } else { span("muted", self.hint) };
        let input = move |event: Event| {
            text.set(event_target_value(&event));
            on_input();
        };
        // A sandboxed frame fires no submit event, so the key itself is taken.
        let press = move |event: KeyboardEvent| {
            let is_enter = event.key() == "Enter" && !event.shift_key() && !event.is_composing();
            if let (true, Some(submit)) = (is_enter, &on_enter) {
                event.prevent_default();
                submit();
            }
        };
        let area = view! {
            <textarea id=id rows="3" spellcheck="false" placeholder=self.placeholder aria-describedby=descriptions(id)
                prop:value=move || text.get() on:input=input on:keydown=press></textarea>
        };
        view! {
            <div class="intake">
                {labelled(id, self.label, area.into_part(), [nothing(), hint])}
                <div class="buttons">
                    {several(self.buttons)}
                    {file_button(&format!("{id}-file"), "Choose a file", true, take_files)}
                </div>
            </div>
        }
        .into_part()
    }
}

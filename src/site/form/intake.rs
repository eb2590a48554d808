//! A place to paste text, or to drop or choose files.

use std::rc::Rc;

use leptos::ev::{DragEvent, Event};
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use crate::browser::files_of;
use crate::widgets::{IntoPart, Part, descriptions, labelled, nothing, several, span};

pub struct Intake {
    pub id: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub placeholder: &'static str,
    pub text: RwSignal<String>,
    pub take_files: Rc<dyn Fn(Vec<File>)>,
    /// Buttons to show beside the one that chooses files.
    pub buttons: Vec<Part>,
}

impl Intake {
    pub fn view(self) -> Part {
        let Self { id, text, take_files, .. } = self;
        let take_dropped = Rc::clone(&take_files);
        let drop = move |event: DragEvent| {
            let files = files_of(event.data_transfer().and_then(|transfer| transfer.files()));
            if !files.is_empty() {
                event.prevent_default();
                take_dropped(files);
            }
        };
        let choose = move |event: Event| {
            let input: HtmlInputElement = event_target(&event);
            let files = files_of(input.files());
            // Emptied, it fires again when the same file is chosen twice.
            input.set_value("");
            if !files.is_empty() {
                take_files(files);
            }
        };
        let area = view! {
            <textarea id=id rows="3" spellcheck="false" placeholder=self.placeholder aria-describedby=descriptions(id)
                prop:value=move || text.get() on:input=move |event| text.set(event_target_value(&event))></textarea>
        };
        view! {
            <div class="intake" on:dragover=|event| event.prevent_default() on:drop=drop>
                {labelled(id, self.label, area.into_part(), [nothing(), span("muted", self.hint)])}
                <div class="buttons">
                    {several(self.buttons)}
                    <label class="button">"Choose a file" <input type="file" class="unseen" id=format!("{id}-file") multiple on:change=choose /></label>
                </div>
            </div>
        }
        .into_part()
    }
}

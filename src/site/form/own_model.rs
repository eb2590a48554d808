//! Importing a model from its `config.json`, its GGUF file or the Hugging Face Hub.

use std::rc::Rc;

use leptos::prelude::*;
use tokenpace::import::Imported;
use wasm_bindgen_futures::spawn_local;
use web_sys::AbortController;

use super::intake::Intake;
use crate::browser;
use crate::reading::{self, Failure};
use crate::state::{App, app};
use crate::widgets::{Part, button, effect, live, paragraph, paragraphs, several, status, when};

#[derive(Clone, Copy)]
struct Panel {
    app: App,
    /// What is going on, or empty.
    progress: RwSignal<String>,
    refusal: RwSignal<String>,
    notes: RwSignal<Vec<String>>,
    /// Counts imports, so that one that was cancelled or overtaken changes nothing.
    attempt: RwSignal<usize>,
    /// Whether the last import was a fetch that failed, which another try may mend.
    can_retry: RwSignal<bool>,
    fetching: StoredValue<Option<AbortController>, LocalStorage>,
}

pub fn own_model() -> Part {
    let panel = Panel {
        app: app(),
        progress: RwSignal::default(),
        refusal: RwSignal::default(),
        notes: RwSignal::default(),
        attempt: RwSignal::new(0),
        can_retry: RwSignal::new(false),
        fetching: StoredValue::new_local(None),
    };
    let text = RwSignal::new(String::new());
    on_cleanup(move || _ = panel.stop_fetching());
    let report = move |message| {
        if panel.progress.try_read().is_some_and(|it| !it.is_empty()) {
            panel.progress.set(message);
        }
    };
    let from_text = move || {
        let Ok(controller) = AbortController::new() else { return };
        panel.import(reading::model_from_text(text.get(), controller.signal(), report));
        panel.fetching.set_value((!reading::is_pasted_file(&text.read())).then_some(controller));
    };
    effect(move || {
        let Some(name) = panel.app.to_import.get() else { return };
        panel.app.to_import.set(None);
        text.set(name);
        untrack(from_text);
        // What comes of it is said here, which may be far from the picker.
        if let Some(field) = browser::element("own-model") {
            let _ = field.focus();
        }
    });
    let intake = Intake {
        id: "own-model",
        label: "A Hugging Face id or link, or a config.json",
        hint: "Or drop a config.json or GGUF anywhere. Files never leave your machine; only an id or a link contacts huggingface.co.",
        placeholder: "Qwen/Qwen3-8B",
        text,
        on_input: Rc::new(|| {}),
        on_enter: Some(Rc::new(from_text)),
        take_files: Rc::new(move |files| panel.import(reading::model_from_files(files))),
        buttons: vec![
            button("primary", "Import", from_text),
            when(move || panel.can_retry.get(), move || button("", "Try again", from_text)),
            when(
                move || !panel.progress.read().is_empty(),
                move || button("", "Cancel", move || panel.cancel()),
            ),
        ],
    };
    let outcome = live(move || {
        several(vec![
            paragraph("muted", &panel.progress.read()),
            paragraph("bad", &panel.refusal.read()),
            paragraphs("note", &panel.notes.read()),
        ])
    });
    several(vec![intake.view(), status(outcome)])
}

impl Panel {
    fn import(self, reading: impl Future<Output = Result<Imported, Failure>> + 'static) {
        self.cancel();
        let attempt = self.attempt.get();
        self.progress.set("Reading…".into());
        spawn_local(async move {
            let outcome = reading.await;
            if self.attempt.try_get() != Some(attempt) {
                return;
            }
            self.progress.set(String::new());
            match outcome {
                Ok(imported) => self.adopt(imported),
                Err(Failure(refusal)) => {
                    // A request that timed out is still open.
                    self.can_retry.set(self.stop_fetching());
                    self.refusal.set(format!("{refusal} Your setup is unchanged."));
                }
            }
        });
    }

    fn adopt(self, imported: Imported) {
        self.app.choose(&imported.changes());
        self.notes.set(reading::report(imported));
    }

    /// Whether there was a fetch.
    fn stop_fetching(self) -> bool {
        let controller = self.fetching.try_update_value(Option::take).flatten();
        controller.as_ref().map(AbortController::abort).is_some()
    }

    fn cancel(self) {
        self.attempt.update(|attempt| *attempt += 1);
        self.stop_fetching();
        self.can_retry.set(false);
        self.progress.set(String::new());
        self.refusal.set(String::new());
        self.notes.set(Vec::new());
    }
}

//! Saving a setup under a name, and the saved ones: opened, renamed, removed, exported and imported.

use std::rc::Rc;

use leptos::ev;
use leptos::prelude::*;
use tokenpace::stored::{self, Saved};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, HtmlInputElement};

use super::DIALOG;
use super::naming::name_of;
use crate::state::App;
use crate::widgets::{
    IntoPart, Part, button, effect, file_button, group, heading, live, nothing, paragraph,
    paragraphs, several, showing, span, status, text_box, when,
};
use crate::{browser, lazy, storage};

const NEW_NAME: &str = "new-name";

#[derive(Clone, Copy)]
struct Shelf {
    app: App,
    /// What is stored, or why that cannot be told.
    saved: RwSignal<Result<Vec<Saved>, String>>,
    /// The name of the setup that is being renamed.
    renaming: RwSignal<Option<String>>,
    /// The name and the stored text of each setup that was removed, the latest last.
    removed: RwSignal<Vec<(String, String)>>,
    /// What became of the last export, import or removal.
    report: RwSignal<Vec<String>>,
}

pub fn saving(app: App) -> Part {
    let shelf = Shelf {
        app,
        saved: RwSignal::new(storage::saved()),
        renaming: RwSignal::default(),
        removed: RwSignal::default(),
        report: RwSignal::default(),
    };
    let listener =
        window_event_listener_untyped("storage", move |_| shelf.saved.set(storage::saved()));
    on_cleanup(move || listener.remove());
    let save = move |name: &str| {
        storage::save(name, app.peek().scenario().without_page_keys().query())?;
        shelf.changed(Vec::new());
        Ok(())
    };
    several(vec![
        heading("", "Save it in this browser"),
        name_form("share-name", "Name", name_of(app), Rc::new(save), nothing()),
        showing(move || shelf.saved.get(), move |saved| shelf.list(saved)),
        shelf.tools(),
        status(live(move || paragraphs("saved-report", &shelf.report.read()))),
    ])
}

type Take = Rc<dyn Fn(&str) -> Result<(), String>>;

/// A box for a name. A name that is refused stays in it, above the reason.
fn name_form(id: &'static str, label: &str, name: String, take: Take, beside: Part) -> Part {
    let (name, refusal) = (RwSignal::new(name), RwSignal::new(String::new()));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        refusal.set(take(name.get().trim()).err().unwrap_or_default());
    };
    let name_box = text_box(id, label, "It is kept as its link", name);
    let refused = status(live(move || paragraph("bad", &refusal.read())));
    view! { <form class="saving" on:submit=submit>{name_box}<button>"Save"</button>{beside}{refused}</form> }
        .into_part()
}

impl Shelf {
    fn changed(self, report: Vec<String>) {
        self.saved.set(storage::saved());
        self.report.set(report);
    }

    fn list(self, saved: &Result<Vec<Saved>, String>) -> Part {
        let entry = |entry: &Saved| {
            let (entry, name) = (entry.clone(), Some(entry.0.clone()));
            showing(
                move || *self.renaming.read() == name,
                move |is_open| if *is_open { self.renamer(&entry.0) } else { self.row(&entry) },
            )
        };
        match saved {
            Ok(saved) => group("saved-list", saved.iter().map(entry).collect()),
            Err(blocked) => paragraph("muted", blocked),
        }
    }

    fn row(self, (name, query): &Saved) -> Part {
        let (renamed, removed) = (name.clone(), name.clone());
        let mut parts = match query.clone() {
            Ok(query) => vec![
                button("row-choice", name, move || {
                    spawn_local(self.app.open_link(query.clone()));
                    DIALOG.close();
                }),
                button("quiet", "Rename", move || self.renaming.set(Some(renamed.clone()))),
            ],
            Err(fault) => vec![span("bad", &format!("“{name}” {fault}, and is left as it is."))],
        };
        parts.push(button("quiet", "Remove", move || self.remove(&removed)));
        group("saved", parts)
    }

    fn renamer(self, name: &str) -> Part {
        effect(|| {
            if let Some(input) = browser::element(NEW_NAME) {
                let _ = input.focus();
                input.unchecked_ref::<HtmlInputElement>().select();
            }
        });
        let [renamed, cancelled, escaped] = [name; 3].map(String::from);
        let rename = move |new: &str| {
            storage::rename(&renamed, new)?;
            self.changed(Vec::new());
            self.end_renaming(new);
            Ok(())
        };
        let cancel = button("plain", "Cancel", move || self.end_renaming(&cancelled));
        let escape = move |event: ev::KeyboardEvent| {
            if event.key() == "Escape" {
                // It would close the dialog too.
                event.prevent_default();
                self.end_renaming(&escaped);
            }
        };
        let form = name_form(NEW_NAME, "New name", name.into(), Rc::new(rename), cancel);
        view! { <div on:keydown=escape>{form}</div> }.into_part()
    }

    /// The focus goes to the setup's row, wherever its name has put that.
    fn end_renaming(self, name: &str) {
        self.renaming.set(None);
        let place = self.saved.read().iter().flatten().take_while(|it| it.0 != name).count();
        let row = format!(".saved:nth-child({}) button", place + 1);
        request_animation_frame(move || {
            if let Ok(Some(opener)) = document().query_selector(&row) {
                let _ = opener.unchecked_ref::<web_sys::HtmlElement>().focus();
            }
        });
    }

    fn remove(self, name: &str) {
        self.removed.write().extend(storage::remove(name).map(|text| (name.into(), text)));
        self.changed(vec![format!("Removed “{name}”.")]);
    }

    fn put_back(self) {
        let Some((name, text)) = self.removed.get().pop() else { return };
        let refusal = storage::put_text(&name, &text).err();
        if refusal.is_none() {
            self.removed.write().pop();
        }
        self.changed(refusal.into_iter().collect());
    }

    fn tools(self) -> Part {
        let has_any = move || self.saved.read().as_ref().is_ok_and(|saved| !saved.is_empty());
        let can_store = move || self.saved.read().is_ok();
        let has_removed = move || !self.removed.read().is_empty();
        let is_last_unreadable = move || {
            self.saved.track();
            storage::last().is_err()
        };
        let forget = move || {
            storage::forget_last();
            self.changed(Vec::new());
        };
        let parts = vec![
            when(has_any, move || button("", "Export all", move || self.export())),
            when(can_store, move || self.importer()),
            when(has_removed, move || button("quiet", "Undo the removal", move || self.put_back())),
            when(is_last_unreadable, move || {
                button("quiet", "Remove the unreadable last setup", forget)
            }),
        ];
        group("buttons", parts)
    }

    fn importer(self) -> Part {
        let import = move |mut files: Vec<File>| {
            let Some(file) = files.pop() else { return };
            spawn_local(async move { _ = self.report.try_set(lazy::import_saved(file).await) });
        };
        file_button("saved-file", "Import a file", false, Rc::new(import))
    }

    fn export(self) {
        let (text, report) = stored::export(&storage::saved().unwrap_or_default());
        browser::download("tokenpace-setups.json", &browser::data_url("application/json", &text));
        self.changed(report);
    }
}

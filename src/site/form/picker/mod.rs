//! A search box over presets, following the ARIA combobox pattern.

mod choices;
mod rows;

use leptos::ev::KeyboardEvent;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::{ev, html};
use tokenpace::advise::presets::Entry;
use tokenpace::scenario::Key;
use wasm_bindgen_futures::spawn_local;

use crate::browser;
use crate::names;
use crate::state::{App, app};
use crate::widgets::{
    Derived, IntoPart, Part, descriptions, effect, group, labelled_by, live, nothing, span,
};
pub use choices::Choices;

/// The picker for a model, a quant or a device.
pub fn preset(key: Key) -> Part {
    let field = key.field();
    Picker::new(Some(key), field.name).view(field.label, field.hint, "Search")
}

/// The picker that adds a setup to the comparison.
pub fn rival() -> Part {
    Picker::new(None, "compare").view(
        "Compare with",
        "Another machine, a copy, or an API",
        "+ Compare",
    )
}

#[derive(Clone, Copy)]
struct Picker {
    app: App,
    /// `None` for the picker of rivals.
    key: Option<Key>,
    name: &'static str,
    input: NodeRef<Input>,
    /// What has been typed since the last choice. `None` while the box shows the choice itself.
    typed: RwSignal<Option<String>>,
    is_open: RwSignal<bool>,
    /// The row that Enter and Tab take. Empty text suggests none.
    active: RwSignal<Option<usize>>,
    offers: Derived<Vec<Entry>>,
}

impl Picker {
    fn new(key: Option<Key>, name: &'static str) -> Self {
        let (app, typed, is_open) = (app(), RwSignal::new(None::<String>), RwSignal::new(false));
        let offers = Derived::new(move || match (is_open.get(), names::loaded()) {
            (true, Some(names)) => (names.choices.offers)(key, &typed.get().unwrap_or_default()),
            _ => Vec::new(),
        });
        Self {
            app,
            key,
            name,
            input: NodeRef::new(),
            typed,
            is_open,
            active: RwSignal::new(None),
            offers,
        }
    }

    fn view(self, label: &'static str, hint: &'static str, placeholder: &'static str) -> Part {
        let id = format!("field-{}", self.name);
        let is_listing = move || !self.offers.get().is_empty();
        effect(move || self.show_text());
        let active = move || Some(self.option_id(self.active.get()?));
        let input = html::input()
            .node_ref(self.input)
            .attr("type", "text")
            .attr("role", "combobox")
            .attr("id", id.clone())
            .attr("name", self.name)
            .attr("placeholder", placeholder)
            .attr("autocomplete", "off")
            .attr("spellcheck", "false")
            .attr("aria-autocomplete", "list")
            .attr("aria-controls", format!("{id}-list"))
            .attr("aria-describedby", descriptions(&id))
            .attr("aria-invalid", move || self.problem().map(|_| true.to_string()))
            .attr("aria-expanded", move || Some(is_listing().to_string()))
            .attr("aria-activedescendant", move || if is_listing() { active() } else { None })
            .on(ev::focus, move |_| self.enter())
            .on(ev::pointerenter, |_| spawn_local(async { _ = names::load().await }))
            .on(ev::click, move |_| self.open())
            .on(ev::input, move |event| self.search(event_target_value(&event)))
            .on(ev::keydown, move |event| self.press(&event))
            .on(ev::blur, move |_| self.settle());
        let options =
            live(move || names::loaded().map_or_else(nothing, |it| (it.choices.options)(self)));
        // A press in the list must not take the focus from the box, which would close the list.
        let list = html::ul()
            .attr("role", "listbox")
            .attr("id", format!("{id}-list"))
            .attr("aria-label", label)
            .attr("tabindex", "-1")
            .on(ev::mousedown, |event| event.prevent_default())
            .child(options);
        let note = live(move || match self.problem() {
            Some(problem) => span("bad", &problem),
            None if self.is_open.get() && names::loaded().is_none() => span("loading", "Loading…"),
            None if self.is_open.get() && !is_listing() => span("muted", "No preset matches."),
            None => nothing(),
        });
        let control = group("box picker", vec![input.into_part(), list.into_part()]);
        let named = self.key.map_or_else(|| label.to_owned().into_part(), super::label::label);
        labelled_by(&id, named, control, [span("", hint), note])
    }

    fn option_id(self, place: usize) -> String {
        format!("field-{}-{place}", self.name)
    }

    /// What the box shows while nothing is being typed: bad text that was left in it, or the choice.
    fn resting_text(self) -> Option<String> {
        let key = self.key?;
        let bad = self.app.draft(key).filter(|draft| draft.problem.is_some());
        bad.map(|draft| draft.text).or_else(|| self.app.with(|it| it.chosen(key)))
    }

    /// A choice is left selected, so that the next search replaces it.
    fn show_text(self) {
        let (Some(input), None) = (self.input.get(), self.typed.get()) else { return };
        input.set_value(&self.resting_text().unwrap_or_default());
        if document().active_element().is_some_and(|active| active == **input) {
            input.select();
        }
    }

    fn enter(self) {
        self.select_all();
        names::with(|_| {});
    }

    fn select_all(self) {
        if let Some(input) = self.input.get() {
            input.select();
        }
    }

    fn problem(self) -> Option<String> {
        if self.is_open.get() { None } else { self.app.draft(self.key?)?.problem }
    }

    fn open(self) {
        if self.is_open.get() {
            return;
        }
        self.is_open.set(true);
        self.select_all();
        // The list opens at its top, where one's own and the popular ones are.
        self.active.set(None);
        names::with(move |_| {
            if self.typed.try_get() == Some(None) {
                self.active.set(self.offers.get().iter().position(|offer| offer.is_chosen));
            }
        });
    }

    fn search(self, text: String) {
        let first = (!text.trim().is_empty()).then_some(0);
        self.typed.set(Some(text));
        self.is_open.set(true);
        self.go_to(first);
    }

    fn go_to(self, place: Option<usize>) {
        self.active.set(place);
        request_animation_frame(move || _ = self.scroll_to(place.unwrap_or(0)));
    }

    /// The list alone is scrolled, so that an embed never moves its host's page.
    fn scroll_to(self, place: usize) -> Option<()> {
        let option = browser::element(&self.option_id(place))?;
        let list = option.parent_element()?;
        let top = if place == 0 { 0 } else { option.offset_top() };
        let lowest = option.offset_top() + option.offset_height() - list.client_height();
        list.set_scroll_top(list.scroll_top().min(top).max(lowest));
        Some(())
    }

    fn press(self, event: &KeyboardEvent) {
        let count = self.offers.get().len();
        let active = if self.is_open.get() { self.active.get() } else { None };
        match (event.key().as_str(), active) {
            ("ArrowDown" | "ArrowUp", _) if count == 0 => self.open(),
            ("ArrowDown", _) => self.go_to(Some(active.map_or(0, |place| (place + 1) % count))),
            ("ArrowUp", _) => self.go_to(Some((active.unwrap_or(0) + count - 1) % count)),
            ("Enter", Some(place)) => self.take(place),
            ("Enter", None) => self.settle(),
            ("Tab", Some(place)) => return self.take(place),
            ("Escape", _) => self.cancel(),
            _ => return,
        }
        event.prevent_default();
    }

    /// Keys may outrun the list, so the choice is made from the text, once the names are there.
    fn take(self, place: usize) {
        let (key, text) = (self.key, self.typed.get().unwrap_or_default());
        self.close();
        names::with(move |names| (names.choices.take)(key, text, place));
    }

    fn settle(self) {
        let typed = self.typed.try_get().flatten();
        self.close();
        if let Some((key, text)) = self.key.zip(typed) {
            names::with(move |names| (names.choices.read)(key, text));
        }
    }

    fn cancel(self) {
        self.close();
        if let Some(key) = self.key {
            self.app.cancel(key);
        }
    }

    fn close(self) {
        self.typed.try_set(None);
        self.is_open.try_set(false);
    }
}

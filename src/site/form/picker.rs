//! A search box over presets, following the ARIA combobox pattern.

use leptos::ev::{FocusEvent, KeyboardEvent};
use leptos::prelude::*;
use tokenpace::advise::presets::{self, Offer};
use tokenpace::scenario::{Changes, Key, Settings, Value};
use tokenpace::setup::Setup;

use crate::browser;
use crate::state::{App, app};
use crate::widgets::{Derived, IntoPart, Part, group, labelled, live, several, span};

/// The picker for a model, a quant or a device.
pub fn preset(key: Key) -> Part {
    let field = key.field();
    Picker::new(Some(key), field.name).view(field.label, field.hint, "Search")
}

/// The picker that adds a setup to the comparison.
pub fn rival() -> Part {
    Picker::new(None, "compare").view("Compare with", "A machine, or an API", "+ Add")
}

#[derive(Clone, Copy)]
struct Picker {
    app: App,
    /// `None` for the picker of rivals.
    key: Option<Key>,
    name: &'static str,
    /// What has been typed since the last choice. Empty while the box shows the choice itself.
    typed: RwSignal<Option<String>>,
    is_open: RwSignal<bool>,
    active: RwSignal<usize>,
    offers: Derived<Vec<Offer>>,
}

impl Picker {
    fn new(key: Option<Key>, name: &'static str) -> Self {
        let (app, typed, is_open) = (app(), RwSignal::new(None::<String>), RwSignal::new(false));
        let offers = Derived::new(move || {
            let text = typed.get().unwrap_or_default();
            match key {
                _ if !is_open.get() => Vec::new(),
                Some(key) => app.with(|settings, _, _| presets::offers(key, text.trim(), settings)),
                None => presets::rivals(text.trim(), &app.now().scenario.first),
            }
        });
        Self { app, key, name, typed, is_open, active: RwSignal::new(0), offers }
    }

    fn view(self, label: &'static str, hint: &'static str, placeholder: &'static str) -> Part {
        let id = format!("field-{}", self.name);
        let is_listing = move || !self.offers.get().is_empty();
        let select_all =
            |event: FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
        let input = view! {
            <input
                type="text"
                role="combobox"
                id=id.clone()
                name=self.name
                placeholder=placeholder
                autocomplete="off"
                spellcheck="false"
                aria-autocomplete="list"
                aria-controls=format!("{id}-list")
                aria-describedby=format!("{id}-hint")
                aria-invalid=move || self.problem().map(|_| "true")
                aria-expanded=move || Some(if is_listing() { "true" } else { "false" })
                aria-activedescendant=move || is_listing().then(|| self.option_id(self.active.get()))
                prop:value=move || self.text()
                on:focus=select_all
                on:click=move |_| self.open()
                on:input=move |event| self.search(event_target_value(&event))
                on:keydown=move |event| self.press(&event)
                on:blur=move |_| self.settle()
            />
        };
        let options = live(move || {
            several(
                self.offers
                    .get()
                    .iter()
                    .enumerate()
                    .map(|(place, offer)| self.option(place, offer))
                    .collect(),
            )
        });
        // A press in the list must not take the focus from the box, which would close the list.
        let list = view! { <ul role="listbox" id=format!("{id}-list") aria-label=label tabindex="-1" on:mousedown=|event| event.prevent_default()>{options}</ul> };
        let hint = live(move || match self.problem() {
            Some(problem) => span("bad", &problem),
            None if self.is_open.get() && !is_listing() => span("", "No preset matches"),
            None => span("", hint),
        });
        labelled(&id, label, group("box picker", vec![input.into_part(), list.into_part()]), hint)
    }

    fn option(self, place: usize, offer: &Offer) -> Part {
        let parts = vec![span("", &offer.name), span("muted", &offer.detail)];
        let is_active = move || Some(if self.active.get() == place { "true" } else { "false" });
        view! { <li role="option" id=self.option_id(place) aria-selected=is_active on:click=move |_| self.take(place)>{several(parts)}</li> }.into_part()
    }

    fn option_id(self, place: usize) -> String {
        format!("field-{}-{place}", self.name)
    }

    fn text(self) -> String {
        let draft = || {
            self.app
                .draft(self.key?)
                .filter(|draft| draft.problem.is_some())
                .map(|draft| draft.text)
        };
        let chosen = || self.app.with(|_, setup, _| chosen(self.key?, setup));
        self.typed.get().or_else(draft).or_else(chosen).unwrap_or_default()
    }

    fn problem(self) -> Option<String> {
        self.app.draft(self.key?)?.problem.filter(|_| !self.is_open.get())
    }

    fn open(self) {
        if !self.is_open.get() {
            self.is_open.set(true);
            let text = self.text();
            self.go_to(self.offers.get().iter().position(|offer| offer.name == text).unwrap_or(0));
        }
    }

    fn search(self, text: String) {
        self.typed.set(Some(text));
        self.is_open.set(true);
        self.go_to(0);
    }

    fn go_to(self, place: usize) {
        self.active.set(place);
        request_animation_frame(move || {
            let option = browser::element(&self.option_id(place));
            // The list alone is scrolled, so that an embed never moves its host's page.
            if let Some((list, option)) =
                option.and_then(|option| Some((option.parent_element()?, option)))
            {
                let lowest = option.offset_top() + option.offset_height() - list.client_height();
                list.set_scroll_top(list.scroll_top().min(option.offset_top()).max(lowest));
            }
        });
    }

    fn press(self, event: &KeyboardEvent) {
        let (count, active) = (self.offers.get().len(), self.active.get());
        match event.key().as_str() {
            "ArrowDown" | "ArrowUp" if count == 0 => self.open(),
            "ArrowDown" => self.go_to((active + 1) % count),
            "ArrowUp" => self.go_to((active + count - 1) % count),
            "Enter" if count > 0 => self.take(active),
            "Enter" => self.settle(),
            "Escape" if self.is_open.get() => self.close(),
            _ => return,
        }
        event.prevent_default();
    }

    fn take(self, place: usize) {
        let Some(offer) = self.offers.get().get(place).cloned() else { return };
        self.close();
        if self.key.is_some() {
            self.app.choose(&offer.changes);
        } else {
            self.app.compare(&offer.changes);
        }
    }

    /// Reads text that was left in the box as a link's value would be, such as a list of mixed cards.
    fn settle(self) {
        let Some((key, text)) = self.key.zip(self.typed.try_get().flatten()) else {
            return self.close();
        };
        self.close();
        match Value::read(key, &text) {
            Ok(Some(value)) => self
                .app
                .choose(&self.app.with(|settings, _, _| presets::choosing(key, value, settings))),
            Ok(None) => self.app.choose(&self.app.with(|settings, _, _| keeping(key, settings))),
            Err(_) => self.app.type_in(key, text),
        }
    }

    fn close(self) {
        self.typed.try_set(None);
        self.is_open.try_set(false);
    }
}

/// A change that leaves the setup as it is, and drops any bad text from this key's box.
fn keeping(key: Key, settings: &Settings) -> Changes {
    let kept = settings.iter().filter(|(other, _)| key.governs(*other));
    kept.fold(
        Changes::default().and_maybe(key, settings.get(key).cloned()),
        |changes, (key, value)| changes.and(*key, value.clone()),
    )
}

fn chosen(key: Key, setup: &Setup) -> Option<String> {
    Some(match (key, setup.value(key)) {
        (_, Some(Value::Devices(devices))) => {
            devices.iter().map(|device| device.short_name()).collect::<Vec<_>>().join(", ")
        }
        (Key::Device, _) => {
            if setup.machine.is_some() { "Custom device" } else { "Known speeds" }.into()
        }
        (Key::Quant, _) => setup.model.as_ref()?.quant.name.clone(),
        _ => setup.model.as_ref()?.name.clone(),
    })
}

//! The few pieces that every part of the page is made of.
//!
//! Leptos compiles code for each distinct closure and view type. These take theirs boxed, so that
//! the browser loads each piece once however often it is used. `view!` also makes a type of each
//! attribute's name, so what every visitor loads sets its attributes with `attr`.

mod copy;
mod derived;
mod dialog;
mod files;
mod part;
mod table;

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::{ev, html};

pub use copy::{command, copy_button, selected_text};
pub use derived::Derived;
pub use dialog::Dialog;
pub use files::file_button;
pub use part::{IntoPart, Part};
pub use table::{Action, barred_table, list, table};

type Render = Arc<dyn Fn() -> Part + Send + Sync>;

/// A part of the page that follows the signals that it reads.
pub fn live(render: impl Fn() -> Part + Send + Sync + 'static) -> Part {
    fn boxed(render: Render) -> Part {
        (move || render().into_render()).into_part()
    }
    boxed(Arc::new(render))
}

/// Text that follows the signals that it reads.
pub fn live_text(text: impl Fn() -> String + Send + Sync + 'static) -> Part {
    live(move || text().into_part())
}

/// A part that is drawn again only when the value that it shows differs.
pub fn showing<T: PartialEq + Send + Sync + 'static>(
    value: impl Fn() -> T + Send + Sync + 'static,
    render: impl Fn(&T) -> Part + Send + Sync + 'static,
) -> Part {
    let value = Derived::new(value);
    live(move || render(&value.get()))
}

/// A part that is built when `is_shown` turns true, and keeps its state while that stays so.
pub fn when(
    is_shown: impl Fn() -> bool + Send + Sync + 'static,
    render: impl Fn() -> Part + Send + Sync + 'static,
) -> Part {
    fn boxed(is_shown: Box<dyn Fn() -> bool + Send + Sync>, render: Render) -> Part {
        let is_shown = Memo::new(move |_| is_shown());
        live(move || if is_shown.get() { untrack(|| render()) } else { nothing() })
    }
    boxed(Box::new(is_shown), Arc::new(render))
}

/// Plain elements from `markup`, which are made anew when a signal that they read changes.
pub fn painted(paint: impl Fn() -> web_sys::Node + 'static) -> Part {
    fn boxed(paint: Box<dyn Fn() -> web_sys::Node>) -> Part {
        let holder = NodeRef::<html::Div>::new();
        effect(move || {
            if let Some(holder) = holder.get() {
                holder.replace_children_with_node_1(&paint());
            }
        });
        view! { <div node_ref=holder></div> }.into_part()
    }
    boxed(Box::new(paint))
}

/// Runs once the page is built, and again when a signal that it read changes.
pub fn effect(run: impl Fn() + 'static) {
    fn boxed(run: Box<dyn Fn()>) {
        Effect::new(move |_| run());
    }
    boxed(Box::new(run));
}

pub fn nothing() -> Part {
    ().into_part()
}

pub fn several(parts: Vec<Part>) -> Part {
    parts.into_iter().map(Part::into_render).collect::<Vec<_>>().into_part()
}

pub fn group(class: &'static str, parts: Vec<Part>) -> Part {
    view! { <div class=class>{several(parts)}</div> }.into_part()
}

pub fn section(id: &'static str, title: &'static str, parts: Vec<Part>) -> Part {
    view! { <section id=id><h2>{title}</h2>{several(parts)}</section> }.into_part()
}

pub fn heading(class: &'static str, title: &str) -> Part {
    view! { <h3 class=class>{title.to_owned()}</h3> }.into_part()
}

pub fn paragraph(class: &'static str, text: &str) -> Part {
    view! { <p class=class>{text.to_owned()}</p> }.into_part()
}

pub fn paragraphs(class: &'static str, texts: &[String]) -> Part {
    several(texts.iter().map(|text| paragraph(class, text)).collect())
}

pub fn span(class: &'static str, text: &str) -> Part {
    view! { <span class=class>{text.to_owned()}</span> }.into_part()
}

/// Text to be copied as it is.
pub fn code(text: impl Fn() -> String + Send + Sync + 'static) -> Part {
    group("code", vec![live_text(text)])
}

/// A link to another site opens in a new tab, so that it also works from an embed.
pub fn link(text: &str, href: &str) -> Part {
    let target = href.starts_with("http").then_some("_blank");
    let link = html::a().attr("href", href.to_owned()).attr("target", target);
    link.attr("rel", "noreferrer").child(text.to_owned()).into_part()
}

/// What a screen reader says whenever it changes.
pub fn status(content: Part) -> Part {
    html::div().class("status").attr("role", "status").child(content).into_part()
}

pub fn button(class: &'static str, label: &str, act: impl Fn() + 'static) -> Part {
    any_button(class, label, None, Rc::new(act))
}

/// One of a row of buttons, of which the current one is pressed.
pub fn chip(label: &str, is_pressed: bool, act: impl Fn() + 'static) -> Part {
    any_button("chip", label, Some(if is_pressed { "true" } else { "false" }), Rc::new(act))
}

fn any_button(
    class: &'static str,
    label: &str,
    pressed: Option<&'static str>,
    act: Rc<dyn Fn()>,
) -> Part {
    let button = html::button().class(class).attr("type", "button").attr("aria-pressed", pressed);
    button.on(ev::click, move |_| act()).child(label.to_owned()).into_part()
}

/// A fold whose content is built, and kept up to date, only while it is open.
pub fn fold(title: &'static str, render: impl Fn() -> Part + Send + Sync + 'static) -> Part {
    let is_open = RwSignal::new(false);
    details(span("", title), when(move || is_open.get(), render), is_open)
}

pub fn details(summary: Part, content: Part, is_open: RwSignal<bool>) -> Part {
    let follow =
        move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! {
        <details prop:open=move || is_open.get() on:toggle=follow>
            <summary>{summary}</summary>
            <div class="folded">{content}</div>
        </details>
    }
    .into_part()
}

/// A control under its label. Its hint shows while it has the focus, and a note about it always.
pub fn labelled(id: &str, label: &str, control: Part, notes: [Part; 2]) -> Part {
    labelled_by(id, label.to_owned().into_part(), control, notes)
}

/// The same, where the label is more than text.
pub fn labelled_by(id: &str, label: Part, control: Part, [hint, note]: [Part; 2]) -> Part {
    let label = html::label().attr("for", id.to_owned()).child(label);
    let hint = html::div().class("hint").attr("id", format!("{id}-hint")).child(hint);
    let note = html::div().class("field-note").attr("id", format!("{id}-note")).child(note);
    several(vec![
        group("field", vec![label.into_part(), control, hint.into_part()]),
        note.attr("aria-live", "polite").into_part(),
    ])
}

/// The `aria-describedby` of a control that is `labelled`.
pub fn descriptions(id: &str) -> String {
    format!("{id}-note {id}-hint")
}

/// A box for text that is not part of the scenario.
pub fn text_box(id: &'static str, label: &str, hint: &str, text: RwSignal<String>) -> Part {
    let input = view! {
        <input id=id type="text" autocomplete="off" aria-describedby=descriptions(id) prop:value=move || text.get() on:input=move |event| text.set(event_target_value(&event)) />
    };
    labelled(id, label, input.into_part(), [span("", hint), nothing()])
}

pub fn tick_box(label: &str, is_ticked: bool, set: impl Fn(bool) + 'static) -> Part {
    fn boxed(label: &str, is_ticked: bool, set: Rc<dyn Fn(bool)>) -> Part {
        view! {
            <label class="tick">
                <input type="checkbox" prop:checked=is_ticked on:change=move |event| set(event_target_checked(&event)) />
                {label.to_owned()}
            </label>
        }
        .into_part()
    }
    boxed(label, is_ticked, Rc::new(set))
}

//! The few pieces that every part of the page is made of.
//!
//! Leptos compiles code for each distinct closure and view type. These take theirs boxed, so that
//! the browser loads each piece once however often it is used.

mod copy;
mod table;

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;

pub use copy::{copy_button, selected_text};
pub use table::{Action, table};

type Render = Arc<dyn Fn() -> AnyView + Send + Sync>;

/// A part of the page that follows the signals that it reads.
pub fn live(render: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn boxed(render: Render) -> AnyView {
        (move || render()).into_any()
    }
    boxed(Arc::new(render))
}

/// Text that follows the signals that it reads.
pub fn live_text(text: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    live(move || text().into_any())
}

/// A part that is built when `is_shown` turns true, and keeps its state while that stays so.
pub fn when(
    is_shown: impl Fn() -> bool + Send + Sync + 'static,
    render: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn boxed(is_shown: Box<dyn Fn() -> bool + Send + Sync>, render: Render) -> AnyView {
        let is_shown = Memo::new(move |_| is_shown());
        live(move || if is_shown.get() { untrack(|| render()) } else { nothing() })
    }
    boxed(Box::new(is_shown), Arc::new(render))
}

/// Runs once the page is built, and again when a signal that it read changes.
pub fn effect(run: impl Fn() + 'static) {
    fn boxed(run: Box<dyn Fn()>) {
        Effect::new(move |_| run());
    }
    boxed(Box::new(run));
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn several(parts: Vec<AnyView>) -> AnyView {
    parts.into_any()
}

pub fn group(class: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{parts}</div> }.into_any()
}

pub fn section(id: &'static str, title: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <section id=id><h2>{title}</h2>{parts}</section> }.into_any()
}

pub fn heading(class: &'static str, title: &str) -> AnyView {
    view! { <h3 class=class>{title.to_owned()}</h3> }.into_any()
}

pub fn paragraph(class: &'static str, text: &str) -> AnyView {
    view! { <p class=class>{text.to_owned()}</p> }.into_any()
}

pub fn paragraphs(class: &'static str, texts: &[String]) -> AnyView {
    several(texts.iter().map(|text| paragraph(class, text)).collect())
}

pub fn span(class: &'static str, text: &str) -> AnyView {
    view! { <span class=class>{text.to_owned()}</span> }.into_any()
}

/// A link to another site opens in a new tab, so that it also works from an embed.
pub fn link(text: &str, href: &str) -> AnyView {
    let target = href.starts_with("http").then_some("_blank");
    view! { <a href=href.to_owned() target=target rel="noreferrer">{text.to_owned()}</a> }
        .into_any()
}

/// What a screen reader says whenever it changes.
pub fn status(content: AnyView) -> AnyView {
    view! { <div class="status" role="status">{content}</div> }.into_any()
}

pub fn button(class: &'static str, label: &str, act: impl Fn() + 'static) -> AnyView {
    any_button(class, label, None, Rc::new(act))
}

/// One of a row of buttons, of which the current one is pressed.
pub fn chip(label: &str, is_pressed: bool, act: impl Fn() + 'static) -> AnyView {
    any_button("chip", label, Some(if is_pressed { "true" } else { "false" }), Rc::new(act))
}

fn any_button(
    class: &'static str,
    label: &str,
    pressed: Option<&'static str>,
    act: Rc<dyn Fn()>,
) -> AnyView {
    view! { <button type="button" class=class aria-pressed=pressed on:click=move |_| act()>{label.to_owned()}</button> }.into_any()
}

/// A fold whose content is built, and kept up to date, only while it is open.
pub fn fold(title: &'static str, render: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let is_open = RwSignal::new(false);
    details(span("", title), when(move || is_open.get(), render), is_open)
}

pub fn details(summary: AnyView, content: AnyView, is_open: RwSignal<bool>) -> AnyView {
    let follow =
        move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! {
        <details open=is_open.get_untracked() on:toggle=follow>
            <summary>{summary}</summary>
            <div class="folded">{content}</div>
        </details>
    }
    .into_any()
}

/// A bar of parts, each with its class and its share of the bar's length.
pub fn bar(parts: &[(&'static str, f64)]) -> AnyView {
    // Setting a property is allowed where a strict Content-Security-Policy forbids a style attribute.
    let part = |&(class, share): &(&'static str, f64)| {
        view! { <span class=class style:width=format!("{:.2}%", share * 100.0)></span> }.into_any()
    };
    group("bar", parts.iter().filter(|(_, share)| *share > 0.0).map(part).collect())
}

/// An entry in a bar's legend.
pub fn key(class: &'static str, text: &str) -> AnyView {
    group("key", vec![span(class, ""), span("", text)])
}

/// A control under its label, above its hint.
pub fn labelled(id: &str, label: &str, control: AnyView, hint: AnyView) -> AnyView {
    view! {
        <div class="field">
            <label for=id.to_owned()>{label.to_owned()}</label>
            {control}
            <div class="hint" id=format!("{id}-hint") aria-live="polite">{hint}</div>
        </div>
    }
    .into_any()
}

/// A box for text that is not part of the scenario.
pub fn text_box(id: &'static str, label: &str, hint: &str, text: RwSignal<String>) -> AnyView {
    let input = view! {
        <input id=id type="text" autocomplete="off" aria-describedby=format!("{id}-hint") prop:value=move || text.get() on:input=move |event| text.set(event_target_value(&event)) />
    };
    labelled(id, label, input.into_any(), span("", hint))
}

pub fn tick_box(label: &str, is_ticked: bool, set: impl Fn(bool) + 'static) -> AnyView {
    fn boxed(label: &str, is_ticked: bool, set: Rc<dyn Fn(bool)>) -> AnyView {
        view! {
            <label class="tick">
                <input type="checkbox" prop:checked=is_ticked on:change=move |event| set(event_target_checked(&event)) />
                {label.to_owned()}
            </label>
        }
        .into_any()
    }
    boxed(label, is_ticked, Rc::new(set))
}

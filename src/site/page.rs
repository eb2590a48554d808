//! The whole page: the header, whichever view is open, and the footer.

use leptos::ev::{self, MouseEvent};
use leptos::html;
use leptos::prelude::*;
use tokenpace::scenario::{Choice, View};

use crate::state::{app, to_view};
use crate::widgets::{
    IntoPart, Part, button, copy_button, effect, group, link, live, nothing, paragraphs, several,
    showing, span, status, when,
};
use crate::{address, answer, browser, form, lazy, names, share};

const TABS: [View; 5] = [View::Calculator, View::Models, View::Find, View::Serve, View::Guide];

pub fn page() -> Part {
    let app = app();
    let is = move |views: &'static [View]| move || views.contains(&app.view());
    let with_form = move || {
        let results = when(is(&[View::Calculator]), answer::answer);
        let below = when(is(&[View::Calculator]), answer::details);
        group(
            "columns",
            vec![results, form::form(), below, when(is(&[View::Quants]), lazy::quants)],
        )
    };
    let content = vec![
        messages(),
        when(is(&[View::Calculator, View::Quants]), with_form),
        when(is(&[View::Models]), lazy::models),
        when(is(&[View::Find]), lazy::hardware),
        when(is(&[View::Serve]), lazy::serve),
        when(is(&[View::Check]), lazy::check),
        when(is(&[View::Accuracy]), lazy::accuracy),
        when(is(&[View::Guide]), lazy::guide),
        when(is(&[View::Method]), lazy::method),
    ];
    effect(move || document().set_title(&app.settled().tab_title()));
    undo_by_keyboard();
    take_dropped_files();
    let copy = copy_button("plain", "Copy link", move || address::link(app.peek().scenario()));
    view! {
        <header>
            <h1><a href="./">"token" <span>"pace"</span></a></h1>
            {html::nav().attr("aria-label", "Views").child(links_to(&TABS))}
            {group("actions", vec![copy, share::share()])}
        </header>
        <main>{several(content)}</main>
        // It would jump when the details arrive above it.
        {when(move || app.has_painted(), footer)}
    }
    .into_part()
}

/// What was wrong with the link, or with the last choice.
pub fn messages() -> Part {
    let app = app();
    let choices = || names::loaded().map_or_else(nothing, |names| (names.choices.of_link)());
    status(live(move || match app.messages.get().as_slice() {
        [] => nothing(),
        messages => group(
            "messages",
            vec![
                group("", vec![paragraphs("", messages), live(choices)]),
                button("quiet", "Dismiss", move || app.messages.set(Vec::new())),
            ],
        ),
    }))
}

fn footer() -> Part {
    let source = option_env!("SOURCE_URL").map_or_else(nothing, |url| link("Source", url));
    let dated = span("", &format!("Data of {}", include_str!("../../data/date.txt").trim()));
    let parts = vec![links_to(&[View::Check, View::Accuracy, View::Method]), source, dated];
    view! { <footer>{several(parts)}</footer> }.into_part()
}

/// Dragged text is left to the browser, so that it can be dropped into a field.
fn take_dropped_files() {
    window_event_listener(ev::dragover, |event| {
        if event.data_transfer().is_some_and(|it| it.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, |event| {
        let files = browser::files_of(event.data_transfer().and_then(|it| it.files()));
        if !files.is_empty() {
            event.prevent_default();
            lazy::read_dropped(files);
        }
    });
}

/// A field has the browser's own undo.
fn undo_by_keyboard() {
    window_event_listener(ev::keydown, |event| {
        let is_typing = document()
            .active_element()
            .is_some_and(|it| it.matches("[type=text], textarea") == Ok(true));
        if event.key() == "z"
            && (event.ctrl_key() || event.meta_key())
            && !event.shift_key()
            && !is_typing
        {
            event.prevent_default();
            app().undo();
        }
    });
}

pub fn links_to(views: &'static [View]) -> Part {
    showing(
        || app().view(),
        |current| several(views.iter().map(|view| link_to(*view, *current)).collect()),
    )
}

fn link_to(view: View, current: View) -> Part {
    let app = app();
    let href =
        move || Some(format!("?{}", app.settled().scenario().changed(0, &to_view(view)).query()));
    let open = move |event: MouseEvent| {
        // With a modifier key, the browser opens the link in another tab.
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            app.switch_to(view);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    };
    let link =
        html::a().attr("href", href).attr("aria-current", (view == current).then_some("page"));
    link.on(ev::click, open).child(view.name()).into_part()
}

//! The whole page: the header, and whichever view is open.

use leptos::prelude::*;
use tokenpace::scenario::{Changes, Key};

use crate::state::{App, app};
use crate::widgets::{
    Derived, IntoPart, Part, button, copy_button, group, live, nothing, paragraphs, several,
    status, when,
};
use crate::{address, answer, form, lazy, share, views};

const TABS: [(&str, &[&str]); 4] = [
    ("Calculator", &["calculator"]),
    ("Find hardware", &["find", "models", "quants"]),
    ("Accuracy", &["accuracy"]),
    ("Guide", &["guide"]),
];

pub fn page() -> Part {
    let app = app();
    let is = move |views: &'static [&str]| move || views.contains(&current_view(app));
    let with_form = move || {
        let results = when(is(TABS[0].1), answer::answer);
        let below = when(is(TABS[0].1), answer::details);
        group("columns", vec![results, form::form(), below, when(is(TABS[1].1), lazy::find)])
    };
    let content = vec![
        messages(),
        when(is(&["calculator", "find", "models", "quants"]), with_form),
        when(is(TABS[2].1), lazy::accuracy),
        when(is(TABS[3].1), views::guide),
    ];
    let view = Derived::new(move || current_view(app));
    let tabs = live(move || {
        several(TABS.iter().map(|(name, views)| tab(app, name, views, *view.get())).collect())
    });
    let copy = copy_button("", "Copy link", move || address::link(&app.peek().scenario));
    view! {
        <header>
            <h1><a href="./">"token" <span>"pace"</span></a></h1>
            <nav aria-label="Views">{tabs}</nav>
            {group("actions", vec![copy, share::share()])}
        </header>
        <main>{several(content)}</main>
    }
    .into_part()
}

/// What was wrong with the link, or with the last choice.
pub fn messages() -> Part {
    let app = app();
    status(live(move || match app.messages.get().as_slice() {
        [] => nothing(),
        messages => group(
            "messages",
            vec![
                group("", vec![paragraphs("", messages)]),
                button("quiet", "Dismiss", move || app.messages.set(Vec::new())),
            ],
        ),
    }))
}

pub fn current_view(app: App) -> &'static str {
    app.choice(Key::View).unwrap_or(TABS[0].1[0])
}

fn tab(app: App, name: &'static str, views: &'static [&'static str], current: &str) -> Part {
    let changes =
        Changes::default().and_maybe(Key::View, (views != TABS[0].1).then(|| views[0].into()));
    let href = format!("?{}", app.settled().scenario.changed(0, &changes).query());
    let open = move |event: leptos::ev::MouseEvent| {
        // With a modifier key, the browser opens the link in another tab.
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            app.choose(&changes);
        }
    };
    view! { <a href=href aria-current=views.contains(&current).then_some("page") on:click=open>{name}</a> }.into_part()
}

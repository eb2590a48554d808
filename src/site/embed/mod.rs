//! One part of the site, alone in somebody else's page.

mod controls;
mod figure;
pub mod parts;

use std::sync::Arc;

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use tokenpace::answer::embed::{self, Explorable};
use tokenpace::scenario::{Embed, Key, View};

use crate::state::app;
use crate::widgets::{
    IntoPart, Part, button, group, live, nothing, paragraph, selected_text, several, showing, when,
};
use crate::{address, answer, lazy, page};

pub fn embed() -> Part {
    let written = app().peek();
    let (settings, controls) = (written.first().settings(), || controls::all(&explorable()));
    // Only what keeps its height stands above the controls, so that they stay under the pointer.
    let parts = match settings.chosen() {
        Some(Embed::Figure) => vec![lazy::framed_figure()],
        Some(Embed::Chart | Embed::Working | Embed::Table) => {
            vec![controls(), lazy::framed_detail(), remarks(), way_out()]
        }
        // Its foot is too far down to be found.
        Some(Embed::Full) => vec![way_out(), controls(), lazy::framed_calculator()],
        Some(Embed::View) => vec![controls(), showing(|| app().view(), |it| view(*it)), way_out()],
        _ => vec![controls(), answer::answer_alone(), way_out()],
    };
    let all = several(vec![title(settings.text(Key::Title)), page::messages(), several(parts)]);
    view! { <main class="embed" aria-label=embed::name(&written)>{all}</main> }.into_part()
}

/// Its controls come with its bars, which would otherwise push them down as they arrived.
pub fn figure() -> Part {
    let explorable = explorable();
    several(vec![figure::meters(&explorable), controls::all(&explorable), remarks(), way_out()])
}

fn explorable() -> Arc<Explorable> {
    Arc::new(Explorable::of(&app().opened_on))
}

/// In a frame, the headings are those of the page around it.
fn title(title: Option<&str>) -> Part {
    let is_framed = window().parent().is_ok_and(|parent| parent != Some(window()));
    let class = if title.is_some() { "heading" } else { "unseen" };
    match title {
        None if is_framed => nothing(),
        Some(title) if is_framed => paragraph(class, title),
        _ => view! { <h1 class=class>{title.unwrap_or("tokenpace").to_owned()}</h1> }.into_part(),
    }
}

/// A search gives way to the answer when one of its results is opened.
fn view(view: View) -> Part {
    match view {
        View::Models => lazy::framed_models(),
        View::Find => lazy::framed_hardware(),
        View::Serve => lazy::framed_plan(),
        View::Quants => several(vec![answer::obstacles(), lazy::quants()]),
        View::Calculator => answer::answer_alone(),
        _ => several(vec![paragraph("bad", &embed::refusal(view)), answer::answer_alone()]),
    }
}

/// A part without the verdict says what it is about, and what is in the way.
fn remarks() -> Part {
    let caption = live(|| paragraph("subject", &embed::caption(&app().now())));
    group("remarks", vec![caption, answer::obstacles()])
}

/// The way back to the writer's setup, and the link to the full page with the reader's own.
fn way_out() -> Part {
    let (app, refused) = (app(), RwSignal::new(String::new()));
    let link = move || address::link(&embed::unframed(app.now().scenario()));
    // A sandbox swallows a link's new tab in silence, but `window.open` says when it was refused.
    let open = move |event: MouseEvent| {
        event.prevent_default();
        match window().open_with_url_and_target(&link(), "_blank") {
            Ok(Some(_)) => {}
            _ => refused.set(link()),
        }
    };
    let has_moved =
        move || app.now().scenario() != app.opened_on.scenario() || app.bad_field().is_some();
    let reset = when(has_moved, move || button("quiet reset", "Reset", move || app.start_again()));
    let anchor = view! { <a href=link target="_blank" on:click=open>"Open in tokenpace"</a> };
    group("way-out", vec![reset, anchor.into_part(), selected_text(refused)])
}

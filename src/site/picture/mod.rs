//! An answer or a chart as a picture that explains itself, to save or to copy.

mod export;
mod layout;
mod sheet;

use leptos::prelude::*;
use tokenpace::answer::card::Card;
use tokenpace::scenario::{Choice, Theme};
use wasm_bindgen_futures::spawn_local;

use crate::chart::{Sketch, Sketching};
use crate::markup::with;
use crate::state::app;
use crate::widgets::{
    Derived, Part, button, chip, code, copy_button, group, live, painted, paragraph, several,
    showing, status,
};
use crate::{address, browser};
use export::Picture;

pub fn of_answer() -> Part {
    let card = answer_card();
    panel(Box::new(move || layout::answer(&card.get())))
}

pub fn of_chart(sketching: &Sketching) -> Part {
    let sketching = sketching.clone();
    panel(Box::new(move || {
        let Sketch { title, about, remark, draw } = sketching();
        let mut card = match about {
            Some((subject, footing)) => Card::about(&subject, footing),
            None => Card::of_chart(&app().settled()),
        };
        card.verdict.0 = title.into();
        card.notes.splice(0..0, (!remark.is_empty()).then_some(remark));
        layout::chart(&card, &draw)
    }))
}

/// The same answer for a forum.
pub fn as_markdown() -> Part {
    let card = answer_card();
    let text = move || card.get().markdown(&address::link(app().settled().scenario()));
    several(vec![
        group("buttons", vec![copy_button("primary", "Copy as Markdown", text)]),
        group("post", vec![code(text)]),
    ])
}

fn answer_card() -> Derived<Card> {
    Derived::new(|| Card::of(&app().settled()))
}

fn panel(draw: Box<dyn Fn() -> Picture>) -> Part {
    let theme = RwSignal::new(page_theme());
    let (shown, said) = (StoredValue::new_local(None::<Picture>), RwSignal::new(""));
    let preview = painted(move || {
        let picture = draw();
        said.set("");
        shown.set_value(Some(picture.clone()));
        with(with(picture.svg, "role", "img"), "class", theme.get().id())
    });
    let themes = showing(
        move || theme.get(),
        move |current| {
            let option = |it: &Theme| {
                let it = *it;
                chip(it.name(), it == *current, move || theme.set(it))
            };
            group("chips", Theme::ALL.iter().map(option).collect())
        },
    );
    let action = |class, label, way: Way| {
        button(class, label, move || {
            let Some(picture) = shown.get_value() else { return };
            spawn_local(async move { _ = said.try_set(way.take(&picture).await) });
        })
    };
    let buttons = vec![
        action("primary", "Copy picture", Way::Copy),
        action("", "Save as PNG", Way::Png),
        action("", "Save as SVG", Way::Svg),
        status(live(move || paragraph("aside-note", said.get()))),
        themes,
    ];
    group("picture", vec![group("buttons", buttons), preview])
}

fn page_theme() -> Theme {
    let usual =
        if browser::matches("(prefers-color-scheme: dark)") { Theme::Dark } else { Theme::Light };
    app().peek().first().settings().chosen().unwrap_or(usual)
}

#[derive(Clone, Copy)]
enum Way {
    Copy,
    Png,
    Svg,
}

impl Way {
    /// Says how it went.
    async fn take(self, picture: &Picture) -> &'static str {
        let (url, extension) = match self {
            Self::Copy if picture.copy().await.is_ok() => return "Copied",
            Self::Copy => return "The browser refused to copy it. Save it instead.",
            Self::Png => (picture.png_url().await, "png"),
            Self::Svg => (picture.svg_url(), "svg"),
        };
        let Ok(url) = url else { return "The browser refused to draw it." };
        browser::download(&browser::file_name(&picture.title, extension), &url);
        ""
    }
}

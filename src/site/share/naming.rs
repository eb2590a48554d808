//! The link's name, which becomes the tab's title.

use leptos::prelude::*;
use tokenpace::scenario::{Key, Value};

use crate::state::App;
use crate::widgets::{Part, effect, group, live, paragraph, status, text_box};

pub fn name_of(app: App) -> String {
    app.peek().first().settings().text(Key::Title).unwrap_or_default().into()
}

pub fn naming(app: App) -> Part {
    let name = RwSignal::new(name_of(app));
    effect(move || {
        let Ok(typed) = Value::read_unnamed(Key::Title, &name.get()) else { return };
        if typed.as_ref() != app.peek().first().settings().get(Key::Title) {
            untrack(|| app.name_link(typed));
        }
    });
    let problem = live(move || {
        let problem = Value::read_unnamed(Key::Title, &name.get()).err();
        paragraph("bad", &problem.map(|it| format!("A name {}.", it.cause)).unwrap_or_default())
    });
    let hint = "Optional. It titles the tab, a picture and an embed";
    group("naming", vec![text_box("link-name", "Name of the link", hint, name), status(problem)])
}

//! The embed code, with its options and a live preview.

use std::rc::Rc;

use leptos::html::Iframe;
use leptos::prelude::*;
use tokenpace::answer::embed;
use tokenpace::scenario::kind::{self, Choices};
use tokenpace::scenario::{Changes, Embed, Key, Scenario, Value};

use crate::state::App;
use crate::widgets::{
    IntoPart, Part, code, copy_button, effect, group, heading, live, nothing, paragraph, several,
    status, text_box, tick_box,
};
use crate::{address, form};

/// The inputs that the dialog offers to a reader. A link may name any others.
const OFFERED: [Key; 10] = [
    Key::Model,
    Key::Quant,
    Key::Params,
    Key::Device,
    Key::Gpus,
    Key::Bandwidth,
    Key::Prompt,
    Key::Output,
    Key::Context,
    Key::Batch,
];

pub fn embedding(app: App) -> Part {
    let options = RwSignal::new(Changes::of(Key::Embed, Embed::Answer).without(Key::View));
    let (title, is_sized) = (RwSignal::new(String::new()), RwSignal::new(false));
    let set =
        move |key: Key, value: Option<Value>| options.set(options.get().and_maybe(key, value));
    let titled = move || Value::read_unnamed(Key::Title, &title.get());
    let scenario = move || {
        app.now()
            .scenario()
            .changed(0, &options.get().and_maybe(Key::Title, titled().ok().flatten()))
    };
    let choice = move |key: Key, choices: Choices| {
        let current = move || scenario().first.choice(key).map(String::from);
        form::select(
            "share",
            key,
            choices,
            Box::new(current),
            Rc::new(move |value| set(key, value)),
        )
    };
    let tick = |key: Key| {
        tick_box(key.field().label, false, move |is_ticked| {
            let ticked = scenario().first.get(Key::Editable).cloned();
            let was_ticked =
                |other: &Key| matches!(&ticked, Some(Value::Keys(keys)) if keys.contains(other));
            let keys: Vec<Key> = OFFERED
                .into_iter()
                .filter(|other| if *other == key { is_ticked } else { was_ticked(other) })
                .collect();
            set(Key::Editable, (!keys.is_empty()).then_some(Value::Keys(keys)));
        })
    };
    let html = move || {
        let script = if is_sized.get() {
            format!("\n{}", embed::script(&address::site()))
        } else {
            String::new()
        };
        embed::iframe(&address::site(), &scenario()) + &script
    };
    let ticks: Vec<Part> = OFFERED.into_iter().map(tick).collect();
    several(vec![
        heading("", "Embed it in an article"),
        group(
            "fields offered",
            vec![
                choice(Key::Embed, kind::EMBEDS),
                choice(Key::Theme, kind::THEMES),
                text_box("share-heading", "Title", "Optional", title),
            ],
        ),
        status(live(move || {
            titled().err().map_or_else(nothing, |problem| {
                paragraph("bad", &format!("The title {}.", problem.cause))
            })
        })),
        view! { <fieldset><legend>"The reader may change"</legend>{several(ticks)}</fieldset> }
            .into_part(),
        group(
            "buttons",
            vec![
                copy_button("primary", "Copy embed code", html),
                tick_box("Add the script that sizes it to its content", false, move |is_ticked| {
                    is_sized.set(is_ticked);
                }),
            ],
        ),
        preview(Box::new(scenario)),
        code(html),
    ])
}

fn preview(scenario: Box<dyn Fn() -> Scenario + Send + Sync>) -> Part {
    let frame = NodeRef::<Iframe>::new();
    let show = move || {
        let (scenario, frame) = (scenario(), frame.get()?);
        frame.set_height(&embed::height(&scenario).min(520).to_string());
        // Setting `src` again would add to the visitor's history.
        frame.content_window()?.location().replace(&address::link(&scenario)).ok()
    };
    effect(move || _ = show());
    view! { <iframe node_ref=frame title="Preview of the embed"></iframe> }.into_part()
}

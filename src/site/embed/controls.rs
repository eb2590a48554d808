//! The inputs that the writer has opened to the reader.

use std::sync::Arc;

use leptos::prelude::*;
use tokenpace::answer::embed::{Control, Explorable, Form, name_in_list};
use tokenpace::scenario::{Key, Value};

use crate::form;
use crate::state::app;
use crate::widgets::{IntoPart, Part, group, nothing, several, span};

pub fn all(explorable: &Arc<Explorable>) -> Part {
    let control = |Control { key, form, .. }: &Control| match form {
        Form::Slider(stops) => form::slider(*key, stops.clone()),
        Form::List(values) => list(explorable, *key, values),
        _ => form::fields("fields", &[*key]),
    };
    match explorable.controls() {
        [] => nothing(),
        controls => group("controls", controls.iter().map(control).collect()),
    }
}

/// Radio buttons that look like chips, so that the arrow keys move along them.
fn list(explorable: &Arc<Explorable>, key: Key, values: &[Value]) -> Part {
    let chip = |value: &Value| {
        let (explorable, chosen, own) = (Arc::clone(explorable), value.clone(), value.clone());
        let choose = move |_| {
            app().choose(&explorable.choosing(key, &chosen, app().peek().first().settings()));
        };
        // A choice that is refused leaves a message, and the mark must then go back.
        let is_chosen = move || {
            app().messages.track();
            app().now().first().in_force(key).as_ref() == Some(&own)
        };
        view! {
            <label class="chip">
                <input type="radio" name=key.name() value=value.to_string() prop:checked=is_chosen on:change=choose />
                {name_in_list(key, value)}
            </label>
        }
        .into_part()
    };
    let label = key.field().label;
    let parts = vec![span("label", label), group("chips", values.iter().map(chip).collect())];
    view! { <div class="list" role="radiogroup" aria-label=label>{several(parts)}</div> }
        .into_part()
}

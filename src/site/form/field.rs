//! The control for one key, whatever its kind.

use std::rc::Rc;

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos::{ev, html};
use tokenpace::answer::SetupAnswer;
use tokenpace::print::count;
use tokenpace::scenario::kind::{Choices, Kind};
use tokenpace::scenario::{Changes, Key, Value};

use super::label::{glossed, label};
use super::picker;
use crate::state::{App, app};
use crate::widgets::{
    Derived, IntoPart, Part, descriptions, effect, group, labelled_by, live, nothing, several,
    showing, span,
};

pub fn fields(class: &'static str, keys: &[Key]) -> Part {
    fields_at("field", class, keys)
}

/// `place` keeps their ids apart from those of the same keys in the form.
pub fn fields_at(place: &'static str, class: &'static str, keys: &[Key]) -> Part {
    group(class, keys.iter().map(|key| field(place, *key)).collect())
}

pub fn field(place: &'static str, key: Key) -> Part {
    let app = app();
    match key.field().kind {
        Kind::Model | Kind::Quant | Kind::Devices => picker::preset(key),
        Kind::Choice(choices) => {
            let current = move || app.with(|it| it.in_force(key)).map(|value| value.to_string());
            let choose = move |value| app.choose(&Changes::default().and_maybe(key, value));
            select(place, key, choices, Box::new(current), Rc::new(choose))
        }
        _ => typed(app, place, key, [key.field().label, key.field().hint]),
    }
}

/// A typed field, for a view in which its key goes by another name.
pub fn reworded(key: Key, label: &'static str, hint: &'static str) -> Part {
    typed(app(), "field", key, [label, hint])
}

/// Why the key has no effect, where another overrules it.
fn overruled(answer: &SetupAnswer, key: Key) -> Option<String> {
    answer.settings().get(key)?;
    answer.overruled().into_iter().find(|(it, _)| *it == key).map(|(_, why)| why)
}

/// `place` keeps its id apart from that of the same key elsewhere on the page.
pub fn select(
    place: &str,
    key: Key,
    choices: Choices,
    current: Box<dyn Fn() -> Option<String> + Send + Sync>,
    choose: Rc<dyn Fn(Option<Value>)>,
) -> Part {
    let (field, id) = (key.field(), format!("{place}-{}", key.name()));
    let unset = match key {
        Key::Vendor | Key::Hardware => Some(("", "Any")),
        Key::Theme => Some(("", "Automatic")),
        _ => None,
    };
    let all = unset.into_iter().chain(choices.iter().copied());
    let first = unset.unwrap_or(choices[0]).0;
    let option = |(id, name): (&'static str, &'static str)| {
        html::option().attr("value", id).child(name.into_part()).into_part()
    };
    let element = NodeRef::<html::Select>::new();
    // A value can only be set once the options are there.
    effect(move || {
        if let Some(element) = element.get() {
            element.set_value(current().as_deref().unwrap_or(first));
        }
    });
    let control = html::select()
        .node_ref(element)
        .attr("id", id.clone())
        .attr("name", field.name)
        .attr("aria-describedby", descriptions(&id))
        .on(ev::change, move |event| {
            choose(Value::read_unnamed(key, &event_target_value(&event)).ok().flatten());
        })
        .child(several(all.map(option).collect()));
    let note = showing(
        move || app().with(|it| overruled(it, key)),
        |why| why.as_ref().map_or_else(nothing, |why| span("muted", why)),
    );
    labelled_by(&id, label(key), control.into_part(), [span("", field.hint), note])
}

/// What a typed field shows.
#[derive(Clone, PartialEq)]
struct Look {
    text: String,
    placeholder: String,
    problem: Option<String>,
    echo: Option<String>,
    overruled: Option<String>,
    /// The preset's own value, where another was typed over it.
    replaced: Option<String>,
}

fn typed(app: App, place: &str, key: Key, [name, meaning]: [&'static str; 2]) -> Part {
    let (field, id) = (key.field(), format!("{place}-{}", key.name()));
    let look = Derived::new(move || app.with(|it| Look::new(app, key, it)));
    let press = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => app.leave(key),
        "Escape" => app.cancel(key),
        _ => {}
    };
    // A field is as wide as its text where the style sheet lets it be, so that no value is cut off.
    let length =
        move || look.get().text.chars().count().max(look.get().placeholder.len()).to_string();
    let put_back = live(move || match &look.get().replaced {
        Some(own) => {
            let label = format!("Put {} back to {own}", field.label);
            let put_back = move |_| app.choose(&Changes::default().without(key));
            html::button()
                .class("put-back")
                .attr("title", label.clone())
                .attr("aria-label", label)
                .on(ev::click, put_back)
                .child("↺".into_part())
                .into_part()
        }
        None => nothing(),
    });
    let input = html::input()
        .attr("type", "text")
        .attr("id", id.clone())
        .attr("name", field.name)
        .attr("autocomplete", "off")
        .attr("spellcheck", "false")
        .attr("aria-describedby", descriptions(&id))
        .attr("aria-invalid", move || look.get().problem.as_ref().map(|_| true.to_string()))
        .attr("placeholder", move || Some(look.get().placeholder.clone()))
        .style(("--length", length))
        .prop("value", move || look.get().text.clone())
        .on(ev::input, move |event| app.type_in(key, event_target_value(&event)))
        .on(ev::keydown, press)
        .on(ev::blur, move |_| app.leave(key));
    let hint = live(move || span("", look.get().echo.as_deref().unwrap_or(meaning)));
    let note = live(move || match &*look.get() {
        Look { problem: Some(problem), .. } => span("bad", problem),
        Look { overruled: Some(why), .. } => span("muted", why),
        _ => nothing(),
    });
    let control = group("box", vec![input.into_part(), span("unit", unit(key)), put_back]);
    labelled_by(&id, glossed(name, key), control, [hint, note])
}

impl Look {
    fn new(app: App, key: Key, answer: &SetupAnswer) -> Self {
        let draft = app.draft(key);
        let in_force = answer.in_force(key).map(|value| shown(key, &value));
        let read =
            draft.as_ref().filter(|draft| draft.problem.is_none()).zip(answer.settings().get(key));
        Self {
            echo: read.and_then(|(draft, value)| value.echo(key, &draft.text)),
            replaced: answer.replaced(key).map(|own| shown(key, &own)),
            overruled: overruled(answer, key),
            problem: draft.as_ref().and_then(|draft| draft.problem.clone()),
            text: draft.map(|draft| draft.text).or_else(|| in_force.clone()).unwrap_or_default(),
            placeholder: in_force.unwrap_or_else(|| if_empty(key).into()),
        }
    }
}

/// The value in force, as a screen reader says it.
pub fn said(key: Key) -> String {
    let value = app().with(|it| it.in_force(key));
    value.map_or_else(|| if_empty(key).into(), |it| format!("{} {}", shown(key, &it), unit(key)))
}

pub fn shown(key: Key, value: &Value) -> String {
    match (key.field().kind, value) {
        (Kind::Tokens(..), Value::Number(tokens)) => count(*tokens),
        (Kind::Bandwidths, _) => value.to_string().replace(',', ", "),
        _ => value.to_string(),
    }
}

fn unit(key: Key) -> &'static str {
    key.field().kind.scale().map_or("", |(unit, ..)| unit.symbol)
}

fn if_empty(key: Key) -> &'static str {
    match key {
        Key::Tflops | Key::Vram | Key::Watts => "?",
        Key::Decode | Key::Prefill | Key::Latency | Key::Usable | Key::Scaling => "estimated",
        Key::GpuLayers => "all",
        Key::CpuMoe => "none",
        Key::Ctx => "as needed",
        Key::Batch => "no cap",
        Key::Bandwidths => "100, 400, 1000",
        Key::Build => "current",
        Key::MaxWait | Key::MaxMemory | Key::MinContext | Key::Like | Key::Budget => "any",
        Key::Pc => "not counted",
        _ => "",
    }
}

//! The control for one key, whatever its kind.

use std::rc::Rc;

use leptos::prelude::*;
use tokenpace::advise::{bandwidths, find};
use tokenpace::estimate;
use tokenpace::print::count;
use tokenpace::scenario::kind::{Choices, Kind};
use tokenpace::scenario::{Changes, Key, Settings, Value};
use tokenpace::setup::Setup;

use super::picker;
use crate::state::{App, app};
use crate::widgets::{
    Derived, IntoPart, Part, effect, group, labelled, live, nothing, several, span,
};

pub fn fields(class: &'static str, keys: &[Key]) -> Part {
    group(class, keys.iter().copied().map(field).collect())
}

pub fn field(key: Key) -> Part {
    let app = app();
    match key.field().kind {
        Kind::Model | Kind::Quant | Kind::Devices => picker::preset(key),
        Kind::Choice(choices) => {
            let current = move || {
                app.with(|settings, setup, _| in_force(settings, setup, key))
                    .map(|value| value.to_string())
            };
            select(
                "field",
                key,
                choices,
                Box::new(current),
                Rc::new(move |value| app.choose(&Changes::default().and_maybe(key, value))),
            )
        }
        _ => typed(app, key),
    }
}

/// "Turns 20", for a key that is not at its default, or whose text is bad.
pub fn departure(app: App, key: Key) -> Option<String> {
    let label = key.field().label;
    if app.draft(key).is_some_and(|draft| draft.problem.is_some()) {
        return Some(format!("{label} needs mending"));
    }
    app.with(|settings, _, _| {
        let value =
            settings.get(key).filter(|value| default(settings, key).as_ref() != Some(value))?;
        Some(value.describe(key))
    })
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
        Key::Vendor => Some(("", "Any")),
        Key::Theme => Some(("", "Automatic")),
        _ => None,
    };
    let all = unset.into_iter().chain(choices.iter().copied());
    let first = unset.unwrap_or(choices[0]).0;
    let options: Vec<Part> =
        all.map(|(id, name)| view! { <option value=id>{name}</option> }.into_part()).collect();
    let element = NodeRef::<leptos::html::Select>::new();
    // A value can only be set once the options are there.
    effect(move || {
        if let Some(element) = element.get() {
            element.set_value(current().as_deref().unwrap_or(first));
        }
    });
    let control = view! {
        <select
            node_ref=element
            id=id.clone()
            name=field.name
            aria-describedby=format!("{id}-hint")
            on:change=move |event| choose(Value::read(key, &event_target_value(&event)).ok().flatten())
        >
            {several(options)}
        </select>
    };
    labelled(&id, field.label, control.into_part(), span("", field.hint))
}

/// What a typed field shows.
#[derive(Clone, PartialEq)]
struct Look {
    text: String,
    placeholder: String,
    problem: Option<String>,
    echo: Option<String>,
    /// The preset's own value, where another was typed over it.
    replaced: Option<String>,
}

fn typed(app: App, key: Key) -> Part {
    let (field, id) = (key.field(), format!("field-{}", key.name()));
    let look =
        Derived::new(move || app.with(|settings, setup, _| Look::new(app, key, settings, setup)));
    let put_back = live(move || match &look.get().replaced {
        Some(own) => {
            let label = format!("Put {} back to {own}", field.label);
            view! { <button type="button" class="put-back" title=label.clone() aria-label=label on:click=move |_| app.choose(&Changes::default().without(key))>"↺"</button> }.into_part()
        }
        None => nothing(),
    });
    let input = view! {
        <input
            type="text"
            id=id.clone()
            name=field.name
            autocomplete="off"
            spellcheck="false"
            aria-describedby=format!("{id}-hint")
            aria-invalid=move || look.get().problem.as_ref().map(|_| "true")
            placeholder=move || look.get().placeholder.clone()
            prop:value=move || look.get().text.clone()
            on:input=move |event| app.type_in(key, event_target_value(&event))
            on:blur=move |_| app.leave(key)
        />
    };
    let hint = live(move || match &*look.get() {
        Look { problem: Some(problem), .. } => span("bad", problem),
        Look { echo: Some(echo), .. } => span("echo", echo),
        _ => span("", field.hint),
    });
    labelled(
        &id,
        field.label,
        group("box", vec![input.into_part(), span("unit", unit(key)), put_back]),
        hint,
    )
}

impl Look {
    fn new(app: App, key: Key, settings: &Settings, setup: &Setup) -> Self {
        let draft = app.draft(key);
        let in_force = in_force(settings, setup, key).map(|value| shown(key, &value));
        let typed = settings.get(key);
        let overrides_a_preset =
            key < Key::Context && key != Key::Gpus && !is_sold_so(setup, key, typed);
        let own = typed
            .filter(|_| overrides_a_preset)
            .and_then(|typed| default(settings, key).filter(|own| own != typed));
        Self {
            echo: draft.as_ref().zip(typed).and_then(|(draft, value)| value.echo(key, &draft.text)),
            replaced: own.map(|own| shown(key, &own)),
            problem: draft.as_ref().and_then(|draft| draft.problem.clone()),
            text: draft.map(|draft| draft.text).or_else(|| in_force.clone()).unwrap_or_default(),
            placeholder: in_force.unwrap_or_else(|| if_empty(key).into()),
        }
    }
}

fn is_sold_so(setup: &Setup, key: Key, value: Option<&Value>) -> bool {
    let device = setup.machine.as_ref().and_then(|machine| machine.cards[0].preset);
    key == Key::Vram
        && matches!((device, value), (Some(device), Some(Value::Number(gb))) if device.memory_gb.contains(gb))
}

fn in_force(settings: &Settings, setup: &Setup, key: Key) -> Option<Value> {
    settings.get(key).cloned().or_else(|| match key {
        Key::Efficiency | Key::ComputeEfficiency | Key::Scaling => {
            estimate::efficiency(setup, key).map(Value::from)
        }
        Key::MinDecode => Some(find::USUAL_MIN_DECODE.into()),
        Key::Bandwidths => Some(Value::Numbers(bandwidths::USUAL.into())),
        _ => setup.value(key),
    })
}

/// What would be in force without this key. A custom model or device has no preset to go back to.
fn default(settings: &Settings, key: Key) -> Option<Value> {
    let without = settings.only(|other| other != key);
    in_force(&without, &Setup::new(&without).ok().filter(|_| !settings.rests_on(key))?, key)
}

fn shown(key: Key, value: &Value) -> String {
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
        Key::Build => "current",
        Key::MaxWait | Key::MaxMemory => "any",
        _ => "",
    }
}

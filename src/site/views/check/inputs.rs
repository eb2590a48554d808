//! What the verdict rests on, to be corrected: the setup, and the figures as they were read.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use tokenpace::advise::named;
use tokenpace::import::Run;
use tokenpace::print::{count, round_to};
use tokenpace::scenario::{Changes, Key, Value};
use tokenpace::setup::Setup;

use super::state::{Case, pasted};
use crate::form::{field, memory_sizes};
use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, button, descriptions, group, labelled, live, nothing, paragraph,
    section, several, showing, span, when,
};

pub fn panel(case: Derived<Case>) -> Part {
    let presets =
        move |keys: [Key; 2]| group("fields choices", keys.map(|key| preset(case, key)).into());
    let sizes = when(move || from_text(case, Key::Device).is_none(), || memory_sizes(app()));
    let setup = vec![
        presets([Key::Model, Key::Quant]),
        presets([Key::Device, Key::Runtime]),
        sizes,
        live(move || offer(&case.get())),
    ];
    let figures = || {
        let each = paragraph("muted", "Speeds are totals over all the chats. Lengths are for one.");
        section(
            "read",
            "Read as",
            vec![group("fields numbers", Run::FIGURES.map(figure).into()), each],
        )
    };
    let parts =
        vec![section("setup", "Judged by", setup), when(|| pasted().choice().0 > 0, figures)];
    view! { <div id="inputs" class="panel">{several(parts)}</div> }.into_part()
}

/// What the text puts in the place of the form's value.
fn from_text(case: Derived<Case>, key: Key) -> Option<String> {
    let Case::Judged(judged) = &*case.get() else { return None };
    let [form, made] = [&judged.form, &judged.made].map(|settings| Setup::new(settings).ok());
    let (form, made) = (form?, made?);
    let title = |setup: &Setup| {
        let (model, machine) = setup.hardware()?;
        Some(match key {
            Key::Model => model.name.clone(),
            Key::Device => machine.title(),
            Key::Runtime => setup.software.runtime.name().into(),
            _ => setup.value(key).as_ref().map(Value::title)?,
        })
    };
    title(&made).filter(|made| Some(made) != title(&form).as_ref())
}

fn preset(case: Derived<Case>, key: Key) -> Part {
    showing(
        move || from_text(case, key),
        move |title| match title {
            Some(title) => group("field named", vec![span("", key.field().label), span("", title)]),
            None => untrack(|| field("field", key)),
        },
    )
}

fn offer(case: &Case) -> Part {
    let Case::Judged(judged) = case else { return nothing() };
    let Some(offer) = named::offer(&judged.run, &judged.form).filter(|it| it.changes.is_some())
    else {
        return nothing();
    };
    let changes = Changes::default().completed(&judged.form, &judged.made);
    let buttons = if changes == Changes::default() || pasted().insists() {
        vec![button("quiet", "Judge it by that", || pasted().insist(false))]
    } else {
        let take = if judged.run.is_claim() { "Use this setup" } else { "Use the log’s setup" };
        vec![
            button("", take, move || app().choose(&changes)),
            button("quiet", "Judge it by my setup", || pasted().insist(true)),
        ]
    };
    group("offer", vec![paragraph("", &offer.text), group("buttons", buttons)])
}

fn figure((key, label): (Key, &'static str)) -> Part {
    let id = format!("run-{}", key.name());
    let text = Derived::new(move || {
        let read = || Some(count(round_to(pasted().run()?.figure(key)?, 6)));
        pasted().correction(key).or_else(read).unwrap_or_default()
    });
    let problem = move || Run::default().correct(key, &pasted().correction(key)?).err();
    let press = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            pasted().correct(key, None);
        }
    };
    let input = view! {
        <input type="text" id=id.clone() autocomplete="off" placeholder="not given" aria-describedby=descriptions(&id)
            aria-invalid=move || problem().map(|_| "true") prop:value=move || String::clone(&text.get())
            on:input=move |event| pasted().correct(key, Some(event_target_value(&event))) on:keydown=press />
    };
    let unit = span("unit", if matches!(key, Key::Decode | Key::Prefill) { "tok/s" } else { "" });
    let note = live(move || {
        problem().map_or_else(nothing, |cause| span("bad", &format!("{label}: {cause}.")))
    });
    labelled(&id, label, group("box", vec![input.into_part(), unit]), [nothing(), note])
}

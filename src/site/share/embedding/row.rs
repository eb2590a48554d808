//! How one input is offered: as a slider between two ends, as the calculator has it, or as a list.

use leptos::prelude::*;
use tokenpace::answer::embed::{self, Control, Form, name_in_list};
use tokenpace::scenario::{Among, Key, Offered, Value};

use super::adder;
use crate::state::app;
use crate::widgets::{
    IntoPart, Part, chip, effect, group, live, nothing, paragraph, several, showing, span, status,
};

#[derive(Clone, Copy)]
struct Row {
    key: Key,
    is_list: RwSignal<bool>,
    /// The slider and the list are both kept, so that a switch between them loses nothing.
    unlisted: RwSignal<Among>,
    listed: RwSignal<Vec<Value>>,
    problem: RwSignal<String>,
}

pub fn row(key: Key, opening: Among, set: impl Fn(Among) + 'static) -> Part {
    let (is_list, unlisted, listed) = match opening {
        Among::List(values) => (true, Among::Any, values),
        among => (false, among, embed::first_list(key, app().peek().first())),
    };
    let row = Row {
        key,
        is_list: RwSignal::new(is_list),
        unlisted: RwSignal::new(unlisted),
        listed: RwSignal::new(listed),
        problem: RwSignal::default(),
    };
    effect(move || set(row.among()));
    let body = showing(
        move || row.is_list.get(),
        move |is_list| untrack(|| if *is_list { row.list() } else { row.ends() }),
    );
    let said = status(live(move || paragraph("bad", &row.problem.get())));
    let label = key.field().label;
    let parts = vec![span("label", label), row.switch(), group("chips how", vec![body]), said];
    view! { <div class="offer-row" role="group" aria-label=label>{several(parts)}</div> }
        .into_part()
}

impl Row {
    fn among(self) -> Among {
        match self.listed.get() {
            values if self.is_list.get() && !values.is_empty() => Among::List(values),
            _ => self.unlisted.get(),
        }
    }

    fn control(self) -> Control {
        Control::of(Offered::new(self.key, self.unlisted.get_untracked()), app().peek().first())
    }

    fn switch(self) -> Part {
        let unlisted = match self.control() {
            Control { form: Form::Slider(_), .. } => "Slider",
            control if control.values().is_empty() => return nothing(),
            _ => "Any",
        };
        let chips = move |&current: &bool| {
            let option = |label, is_list| {
                chip(label, is_list == current, move || {
                    self.problem.set(String::new());
                    self.is_list.set(is_list);
                })
            };
            group("chips", vec![option(unlisted, false), option("List", true)])
        };
        showing(move || self.is_list.get(), chips)
    }

    /// While either end is bad, the last good pair holds.
    fn ends(self) -> Part {
        let Form::Slider(stops) = self.control().form else { return nothing() };
        let texts = [stops[0], stops[stops.len() - 1]]
            .map(|end| RwSignal::new(name_in_list(self.key, &end.into())));
        let end = |word: &'static str, text: RwSignal<String>| {
            let typed = move |event| {
                text.set(event_target_value(&event));
                let range = embed::range(self.key, &texts[0].get(), &texts[1].get());
                self.keep(range, self.unlisted);
            };
            let input =
                view! { <input type="text" autocomplete="off" value=text.get() on:input=typed /> };
            view! { <label class="adder">{word}{group("box", vec![input.into_part()])}</label> }
                .into_part()
        };
        several(vec![end("from", texts[0]), end("to", texts[1])])
    }

    fn list(self) -> Part {
        let key = self.key;
        let own = app().peek().first().in_force(key);
        let chip = move |value: &Value| {
            let (name, gone) = (name_in_list(key, value), value.clone());
            if Some(value) == own.as_ref() {
                return span("chip own", &name);
            }
            let remove = move |_| self.listed.update(|values| values.retain(|it| *it != gone));
            let label = format!("Remove {name}");
            view! { <button type="button" class="chip" aria-label=label on:click=remove>{name + " ×"}</button> }.into_part()
        };
        let chips = live(move || several(self.listed.get().iter().map(&chip).collect()));
        let add = move |value: Result<Value, String>| {
            let longer = value.and_then(|value| embed::with_value(self.listed.get(), value));
            self.keep(longer, self.listed)
        };
        let (label, control) = ("A value to list", self.control());
        let adder = if let Form::Slider(_) = control.form {
            adder::typed(label, move |text| add(embed::number(key, text).map(Value::from)))
        } else {
            let values = control.values();
            let names = values.iter().map(|value| name_in_list(key, value)).collect();
            adder::menu(label, "Choose…", names, move |place| _ = add(Ok(values[place].clone())))
        };
        several(vec![chips, adder])
    }

    /// Keeps what is good, or says what is wrong with it. Tells which it was.
    fn keep<T: Send + Sync + 'static>(self, read: Result<T, String>, place: RwSignal<T>) -> bool {
        let problem = read.map(|good| place.set(good)).err();
        self.problem.set(problem.clone().unwrap_or_default());
        problem.is_none()
    }
}

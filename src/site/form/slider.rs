//! A length or a batch, as a logarithmic slider beside its field.

use leptos::prelude::*;
use tokenpace::print::count;
use tokenpace::scenario::{Key, Value};

use super::field;
use crate::state::app;
use crate::widgets::{Derived, IntoPart, Part, group};

pub fn slider(key: Key) -> Part {
    let (app, stops) = (app(), StoredValue::new(stops(key)));
    let value = Derived::new(move || match app.with(|it| it.in_force(key)) {
        Some(Value::Number(value)) => value,
        _ => 0.0,
    });
    let place = move || {
        stops
            .read_value()
            .windows(2)
            .take_while(|pair| pair[0].midpoint(pair[1]) < *value.get())
            .count()
    };
    let slide = move |event| {
        let stop = event_target_value(&event)
            .parse()
            .ok()
            .and_then(|place: usize| stops.read_value().get(place).copied());
        if let Some(stop) = stop {
            app.slide(key, count(stop));
        }
    };
    let range = view! {
        <input
            type="range"
            min="0"
            max=(stops.read_value().len() - 1).to_string()
            data-key=key.name()
            aria-label=format!("{} slider", key.field().label)
            aria-valuetext=move || count(*value.get())
            prop:value=move || place().to_string()
            on:input=slide
            on:change=move |_| app.leave(key)
        />
    };
    group("slider", vec![field::field("field", key), range.into_part()])
}

/// Four to a doubling, so that each is a number that people use: 32K, 40K, 48K, 56K, 64K.
fn stops(key: Key) -> Vec<f64> {
    let (least, powers) = match key {
        Key::Batch => (1.0, 1..=9),
        Key::Output => (0.0, 3..=16),
        _ => (0.0, 5..=20),
    };
    let most = 2_f64.powi(*powers.end());
    let ladder =
        powers.flat_map(|power| [1.0, 1.25, 1.5, 1.75].map(|step| step * 2_f64.powi(power)));
    std::iter::once(least)
        .chain(ladder.filter(|stop| stop.fract() == 0.0 && *stop <= most))
        .collect()
}

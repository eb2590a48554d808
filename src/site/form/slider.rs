//! A number, as a slider beside its field.

use leptos::prelude::*;
use leptos::{ev, html};
use tokenpace::scenario::{Key, Value};

use super::field;
use crate::state::app;
use crate::widgets::{Derived, IntoPart, Part, group};

/// Without a value, each of these holds nothing back, so its slider rests at the far end.
const LIMITS: [Key; 4] = [Key::GpuLayers, Key::Budget, Key::MaxWait, Key::MaxMemory];

pub fn slider(key: Key, stops: Vec<f64>) -> Part {
    let (app, stops) = (app(), StoredValue::new(stops));
    let value = Derived::new(move || match app.with(|it| it.in_force(key)) {
        Some(Value::Number(value)) => value,
        _ if LIMITS.contains(&key) => f64::INFINITY,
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
            app.slide(key, field::shown(key, &stop.into()));
        }
    };
    let range = html::input()
        .attr("type", "range")
        .attr("min", "0")
        .attr("max", (stops.read_value().len() - 1).to_string())
        .attr("data-key", key.name())
        .attr("aria-label", format!("{} slider", key.field().label))
        .attr("aria-valuetext", move || Some(field::said(key)))
        .prop("value", move || place().to_string())
        .on(ev::input, slide)
        .on(ev::change, move |_| app.leave(key));
    group("slider", vec![field::field("field", key), range.into_part()])
}

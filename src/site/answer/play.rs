//! Sample text at the predicted pace, after the predicted wait. It never starts by itself.

use std::cell::Cell;
use std::time::Duration;

use leptos::prelude::*;
use tokenpace::advise::compare;
use tokenpace::report::timeline::Timeline;
use tokenpace::units::Seconds;

use crate::state::{App, app};
use crate::widgets::{button, effect, group, live, nothing, paragraph, several, when};

const TICK: Duration = Duration::from_millis(40);

pub fn player() -> AnyView {
    let app = app();
    let (is_open, is_running, elapsed) =
        (RwSignal::new(false), RwSignal::new(false), RwSignal::new(Seconds(0.0)));
    let is_over = move || elapsed.get() >= Timeline::longest(&app.now().estimates);
    let stop = move || {
        is_open.set(false);
        is_running.set(false);
        elapsed.set(Seconds(0.0));
    };
    // A run that was started for one scenario says nothing about the next.
    effect(move || {
        app.now();
        stop();
    });
    effect(move || {
        if is_running.get() {
            run(elapsed, is_over, is_running);
        }
    });
    let toggle = move || {
        if is_over() {
            elapsed.set(Seconds(0.0));
        }
        is_open.set(true);
        is_running.set(!is_running.get());
    };
    let label = Memo::new(move |_| {
        String::from(if is_running.get() {
            "Pause"
        } else if is_open.get() && !is_over() {
            "Resume"
        } else {
            "▶ Play"
        })
    });
    let skip = move || elapsed.set(Timeline::next_event(&app.now().estimates, elapsed.get()));
    let more =
        move || several(vec![button("quiet", "Skip ahead", skip), button("quiet", "Close", stop)]);
    several(vec![
        group(
            "buttons play",
            vec![
                live(move || button("", &label.read(), toggle)),
                when(move || is_open.get(), more),
            ],
        ),
        when(move || is_open.get(), move || live(move || screens(app, elapsed.get()))),
    ])
}

/// Advances `elapsed` by the clock, until the effect that called this runs again.
fn run(
    elapsed: RwSignal<Seconds>,
    is_over: impl Fn() -> bool + 'static,
    is_running: RwSignal<bool>,
) {
    let before = Cell::new(js_sys::Date::now());
    let tick = move || {
        let now = js_sys::Date::now();
        elapsed.update(|elapsed| *elapsed += Seconds((now - before.replace(now)) / 1e3));
        if is_over() {
            is_running.set(false);
        }
    };
    if let Ok(timer) = set_interval_with_handle(tick, TICK) {
        on_cleanup(move || timer.clear());
    }
}

fn screens(app: App, elapsed: Seconds) -> AnyView {
    let now = app.now();
    let screen = |(index, name): (usize, String)| {
        let estimate = &now.estimates[index];
        let moment = Timeline::new(estimate).at(elapsed, &now.setups[index]);
        let doing = if estimate.reply.is_some() {
            moment.doing.as_str()
        } else {
            "Its writing speed is unknown"
        };
        let name = if now.setups.len() > 1 { paragraph("name", &name) } else { nothing() };
        group(
            "screen",
            vec![
                name,
                paragraph("doing", doing),
                group("stream", vec![paragraph("", &moment.text)]),
            ],
        )
    };
    group("screens", compare::names(&now.setups).into_iter().enumerate().map(screen).collect())
}

//! Sample text at the predicted pace, after the predicted wait. It never starts by itself.

use std::cell::Cell;
use std::time::Duration;

use leptos::prelude::*;
use tokenpace::answer::{SetupAnswer, words};
use tokenpace::units::Seconds;

use crate::state::{App, app};
use crate::widgets::{
    Part, button, effect, group, live, live_text, nothing, paragraph, several, when,
};
use wasm_bindgen::JsCast;

const TICK: Duration = Duration::from_millis(40);

/// The Play button, while there is something to play and it is not playing.
pub fn start() -> Part {
    let app = app();
    when(
        move || !app.is_playing.get() && app.now().longest().0 > 0.0,
        move || group("play", vec![button("start", "Play", move || app.is_playing.set(true))]),
    )
}

pub fn player() -> Part {
    let app = app();
    let (is_running, elapsed) = (RwSignal::new(true), RwSignal::new(Seconds(0.0)));
    let is_over = move || elapsed.get() >= app.now().longest();
    effect(move || {
        if is_running.get() {
            run(elapsed, is_over, is_running);
        }
    });
    let toggle = move || {
        if is_over() {
            elapsed.set(Seconds(0.0));
        }
        is_running.set(!is_running.get());
    };
    let label = move || {
        if is_running.get() {
            "Pause"
        } else if is_over() {
            "Play again"
        } else {
            "Resume"
        }
    };
    let skip = move || elapsed.set(app.now().next_event(elapsed.get()));
    let close = move || {
        app.is_playing.set(false);
        request_animation_frame(focus_first_button);
    };
    effect(focus_first_button);
    several(vec![
        group(
            "buttons play",
            vec![
                live(move || button("", label(), toggle)),
                button("quiet", "Skip ahead", skip),
                button("quiet", "Close", close),
                live_text(feel),
            ],
        ),
        live(move || screens(app, elapsed.get())),
    ])
}

/// The button that was pressed is gone, so the one in its place takes the keyboard's focus.
fn focus_first_button() {
    if let Ok(Some(button)) = document().query_selector(".play button") {
        let _ = button.unchecked_into::<web_sys::HtmlElement>().focus();
    }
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

fn feel() -> String {
    let now = app().now();
    let [only] = now.setups() else { return String::new() };
    let feel = only.estimate().writing.map(|phase| words::feel(phase.speed));
    feel.map(|feel| format!("Once it starts, it is {feel}.")).unwrap_or_default()
}

fn screens(app: App, elapsed: Seconds) -> Part {
    let now = app.now();
    let names = now.rivals();
    let screen = |(place, it): (usize, &SetupAnswer)| {
        let moment = it.moment(elapsed);
        group(
            "screen",
            vec![
                names.get(place).map_or_else(nothing, |name| paragraph("name", name)),
                paragraph("doing", &moment.doing),
                group("stream", vec![paragraph("", &moment.text)]),
            ],
        )
    };
    group("screens", now.setups().iter().enumerate().map(screen).collect())
}

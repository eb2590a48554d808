//! Sample text at the predicted pace, after the predicted wait. It never starts by itself.

use std::cell::Cell;
use std::time::Duration;

use leptos::prelude::*;
use tokenpace::advise::compare;
use tokenpace::report::timeline::Timeline;
use tokenpace::report::words;
use tokenpace::units::Seconds;

use crate::lazy;
use crate::state::{App, app};
use crate::widgets::{
    Part, button, effect, group, live, live_text, nothing, paragraph, several, when,
};
use wasm_bindgen::JsCast;

const TICK: Duration = Duration::from_millis(40);

/// The Play button, and the player in its place once it is pressed.
pub fn play() -> Part {
    let feel = || {
        let feel = app()
            .with(|_, setup, estimate| {
                let writes = setup.work.output > 0.0 && estimate.fits() != Some(false);
                Some(words::feel(estimate.writing.filter(|_| writes)?.speed))
            })
            .filter(|_| app().now().setups.len() == 1);
        feel.map_or_else(
            || "See how the wait feels.".into(),
            |feel| format!("Once it starts, it is {feel}."),
        )
    };
    let start = move || {
        group(
            "buttons play",
            vec![button("start", "Play", || app().is_playing.set(true)), live_text(feel)],
        )
    };
    several(vec![
        when(|| !app().is_playing.get(), start),
        when(|| app().is_playing.get(), lazy::player),
    ])
}

pub fn player() -> Part {
    let app = app();
    let (is_running, elapsed) = (RwSignal::new(true), RwSignal::new(Seconds(0.0)));
    let is_over = move || elapsed.get() >= Timeline::longest(&app.now().estimates);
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
    let skip = move || elapsed.set(Timeline::next_event(&app.now().estimates, elapsed.get()));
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

fn screens(app: App, elapsed: Seconds) -> Part {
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

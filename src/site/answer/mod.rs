//! The answer, and the details under it.

mod bandwidths;
mod details;
mod extras;
mod fixes;
mod memory;
mod play;
mod remarks;
mod steps;
mod terms;

use std::time::Duration;

use leptos::prelude::*;

use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, group, live, live_text, nothing, painted, paragraph, several, status,
    when,
};
use crate::{browser, headline};
pub use bandwidths::bandwidths;
pub use details::details;
pub use extras::{all_costs, command, costs, slowest, turns};
pub use memory::memory;
pub use play::player;
pub use remarks::obstacles;
pub use steps::working;
pub use terms::terms;

/// A screen reader hears the verdict once typing has paused for this long.
const PAUSE_BEFORE_SPEAKING: Duration = Duration::from_millis(900);

/// How far the answer's top may scroll away before the verdict is out of sight.
const VERDICT_DEPTH: f64 = 64.0;

pub fn answer() -> Part {
    several(vec![with(remarks::remarks()), if app().is_embedded { nothing() } else { one_line() }])
}

/// Without the buttons and fields that would change the setup, and so without their code.
pub fn answer_alone() -> Part {
    with(remarks::without_offers())
}

fn with(remarks: Part) -> Part {
    let app = app();
    let parts = vec![painted(move || headline::of(&app.now())), stale_note(), remarks, spoken()];
    let class = move || if app.bad_field().is_some() { "answer stale" } else { "answer" };
    view! { <section id="answer" class=class>{several(parts)}</section> }.into_part()
}

/// Points to the field with the bad value, while there is one.
pub fn stale_note() -> Part {
    let note = |label| format!("This is the last good answer. See the message under “{label}”.");
    live(move || app().bad_field().map_or_else(nothing, |it| paragraph("stale-note", &note(it))))
}

/// The answer in one line, which stays in view once the verdict has scrolled away.
fn one_line() -> Part {
    let is_past = RwSignal::new(false);
    let listener = window_event_listener(leptos::ev::scroll, move |_| {
        is_past.set(
            browser::element("answer")
                .is_some_and(|answer| answer.get_bounding_client_rect().top() < -VERDICT_DEPTH),
        );
    });
    on_cleanup(move || listener.remove());
    let text =
        || app().now().in_brief() + if app().bad_field().is_some() { " (stale)" } else { "" };
    when(move || is_past.get(), move || group("one-line", vec![live_text(text)]))
}

/// The verdict, for a screen reader.
pub fn spoken() -> Part {
    let (said, verdict) =
        (RwSignal::new(String::new()), Derived::new(|| app().settled().verdict().0));
    Effect::new(move |waiting: Option<Option<TimeoutHandle>>| {
        let text = String::clone(&verdict.get());
        // The first verdict is read with the page.
        waiting?.iter().for_each(TimeoutHandle::clear);
        set_timeout_with_handle(move || _ = said.try_set(text), PAUSE_BEFORE_SPEAKING).ok()
    });
    group("unseen", vec![status(live_text(move || said.get()))])
}

//! The answer, and the details under it.

mod details;
mod extras;
mod figures;
mod memory;
mod play;
mod race;
mod steps;
mod warnings;

use std::time::Duration;

use leptos::prelude::*;
use tokenpace::advise::{compare, job};
use tokenpace::report::words;
use tokenpace::scenario::Key;

use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, group, live, live_text, nothing, paragraph, several, status, when,
};
use crate::{browser, lazy};
pub use details::{bandwidths, details};
pub use extras::{command, costs, fixes, jobs, turns};
pub use play::player;
pub use steps::working;
pub use warnings::{misfits, warnings};

/// A screen reader hears the verdict once typing has paused for this long.
const PAUSE_BEFORE_SPEAKING: Duration = Duration::from_millis(900);

const VERDICT_HEIGHT: f64 = 24.0;

pub fn answer() -> Part {
    let app = app();
    let verdict = Derived::new(move || {
        let now = app.now();
        if now.setups.len() > 1 {
            compare::verdict(&now.setups)
        } else {
            job::verdict(&now.setups[0], &now.estimates[0])
        }
    });
    let is_race = move || app.now().setups.len() > 1;
    let headline = move || {
        let class = if is_race() { "verdict long" } else { "verdict" };
        view! { <h2 class=class>{verdict.get().0.clone()}</h2> }.into_part()
    };
    let is_too_big = move || app.with(|_, _, estimate| estimate.fits() == Some(false));
    let is_job = move || is_race() && app.now().setups.iter().any(|setup| setup.work.is_job());
    // The plain embed has a line of its own that names the setup.
    let asks = app.peek().scenario.first.choice(Key::Embed) != Some("answer");
    let question = move || paragraph("question", &words::question(&app.now().setups));
    let parts = vec![
        if asks { live(question) } else { nothing() },
        live(move || app.bad_field().map_or_else(nothing, stale_note)),
        live(headline),
        live(move || paragraph("because", &verdict.get().1)),
        when(move || app.allows_any_change() && is_too_big(), lazy::fixes),
        live(move || if is_race() { race::rows(app) } else { figures::figures(app) }),
        play::play(),
        when(is_job, lazy::jobs),
        warnings(),
        spoken(Box::new(move || verdict.get().0.clone())),
    ];
    let class = move || if app.bad_field().is_some() { "stale" } else { "" };
    let answer = view! { <section id="answer" class=class>{several(parts)}</section> };
    several(vec![answer.into_part(), if app.is_embedded { nothing() } else { one_line(verdict) }])
}

fn stale_note(label: &str) -> Part {
    let note = format!("This is the last good answer. See the message under “{label}”.");
    paragraph("stale-note", &note)
}

/// The answer in one line, which stays in view once the verdict has scrolled away.
fn one_line(verdict: Derived<words::Verdict>) -> Part {
    let is_past = RwSignal::new(false);
    let listener = window_event_listener(leptos::ev::scroll, move |_| {
        is_past.set(
            browser::element("answer")
                .is_some_and(|answer| answer.get_bounding_client_rect().top() < -VERDICT_HEIGHT),
        );
    });
    on_cleanup(move || listener.remove());
    let text = move || {
        let now = app().now();
        let stale = if app().bad_field().is_some() { " (stale)" } else { "" };
        match &now.setups[..] {
            [_] => verdict.get().0.clone() + stale,
            _ => compare::in_brief(&now.estimates) + stale,
        }
    };
    when(move || is_past.get(), move || group("one-line", vec![live_text(text)]))
}

fn spoken(text: Box<dyn Fn() -> String + Send + Sync>) -> Part {
    let said = RwSignal::new(String::new());
    Effect::new(move |waiting: Option<Option<TimeoutHandle>>| {
        let text = text();
        // The first verdict is read with the page.
        waiting?.iter().for_each(TimeoutHandle::clear);
        set_timeout_with_handle(move || _ = said.try_set(text), PAUSE_BEFORE_SPEAKING).ok()
    });
    group("unseen", vec![status(live_text(move || said.get()))])
}

//! The answer, and the details under it.

mod details;
mod extras;
mod figures;
mod memory;
mod play;
mod race;
mod steps;

use std::time::Duration;

use leptos::prelude::*;
use tokenpace::advise::compare;
use tokenpace::report::{self, Warning, words};
use tokenpace::scenario::Changes;

use crate::state::{App, app};
use crate::widgets::{
    IntoPart, Part, button, group, live, live_text, nothing, paragraph, several, span, status, when,
};
use crate::{browser, lazy};
pub use details::{bandwidths, details};
pub use extras::{command, costs, fixes, jobs, turns};
pub use play::player;
pub use steps::working;

/// A screen reader hears the verdict once typing has paused for this long.
const PAUSE_BEFORE_SPEAKING: Duration = Duration::from_millis(900);

const VERDICT_HEIGHT: f64 = 24.0;

pub fn answer() -> Part {
    let app = app();
    let verdict = Memo::new(move |_| {
        let now = app.now();
        if now.setups.len() > 1 {
            compare::verdict(&now.setups)
        } else {
            words::verdict(&now.setups[0], &now.estimates[0])
        }
    });
    let is_race = move || app.now().setups.len() > 1;
    let headline = move || {
        let class = if is_race() { "verdict long" } else { "verdict" };
        view! { <h2 class=class>{verdict.read().0.clone()}</h2> }.into_part()
    };
    let is_too_big = move || app.with(|_, _, estimate| estimate.fits() == Some(false));
    let is_job =
        move || app.with(|_, setup, _| setup.work.turns > 1.0 || setup.work.documents.is_some());
    let parts = vec![
        live(move || app.bad_field().map_or_else(nothing, stale_note)),
        live(headline),
        live(move || paragraph("because", &verdict.read().1)),
        when(move || app.allows_any_change() && is_too_big(), lazy::fixes),
        live(move || if is_race() { race::rows(app) } else { figures::figures(app) }),
        play::play(),
        when(is_job, lazy::jobs),
        live(move || warnings(app)),
        spoken(Box::new(move || verdict.read().0.clone())),
    ];
    let class = move || if app.bad_field().is_some() { "stale" } else { "" };
    let answer = view! { <section id="answer" class=class>{several(parts)}</section> };
    several(vec![answer.into_part(), if app.is_embedded { nothing() } else { one_line() }])
}

fn stale_note(label: &str) -> Part {
    let note = format!("This is the last good answer. See the message under “{label}”.");
    paragraph("stale-note", &note)
}

/// The selected setup's answer in one line, which stays in view once the verdict has scrolled away.
fn one_line() -> Part {
    let is_past = RwSignal::new(false);
    let listener = window_event_listener(leptos::ev::scroll, move |_| {
        is_past.set(
            browser::element("answer")
                .is_some_and(|answer| answer.get_bounding_client_rect().top() < -VERDICT_HEIGHT),
        );
    });
    on_cleanup(move || listener.remove());
    let text = || {
        let letter = app().selected_letter();
        let stale = if app().bad_field().is_some() { " (stale)" } else { "" };
        format!(
            "{letter}{}{stale}",
            app().with(|_, setup, estimate| words::verdict(setup, estimate).0)
        )
    };
    when(move || is_past.get(), move || group("one-line", vec![live_text(text)]))
}

fn warnings(app: App) -> Part {
    let offer = move |(label, changes): (String, Changes)| {
        button("quiet", &label, move || app.choose(&changes))
    };
    let warning = |Warning { text, fix }| {
        let fix = fix.filter(|_| app.allows_any_change()).map_or_else(nothing, offer);
        group("warning", vec![span("", &(app.selected_letter() + &text)), fix])
    };
    several(app.with(report::warnings).into_iter().map(warning).collect())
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

//! Finding models for a machine, hardware for a model, or the quant for both.

mod hardware;
mod machine;
mod models;

use tokenpace::advise::find;
use tokenpace::answer::SetupAnswer;
use tokenpace::answer::finding::Finding;
use tokenpace::print::count;
use tokenpace::scenario::{Changes, Choice, Key, View};

use super::search::{page, price, results};
use crate::state::app;
use crate::widgets::{Part, chip, group, live, paragraph, section, showing, span, table};
pub use hardware::hardware;
pub use models::models;

const RAM_SIZES: [f64; 5] = [16.0, 32.0, 64.0, 96.0, 128.0];

/// The picks alone, for an embed.
pub fn framed_models() -> Part {
    results::recommendation(results::search(View::Models, Finding::of_models), &[])
}

pub fn framed_hardware() -> Part {
    results::recommendation(results::search(View::Find, Finding::of_hardware), &[])
}

pub fn quants() -> Part {
    let app = app();
    let question = live(move || {
        app.later(|it| paragraph("because", &find::question(it.settings().view().id(), it.setup())))
    });
    let rows = table(results::ACTIONS, move || app.later(SetupAnswer::quants));
    group("finder", vec![section("quants", "Every quant", vec![question, rows])])
}

/// The calculator's field shows the size that it assumes. Here none is chosen until it is given.
fn system_ram() -> Part {
    showing(
        || app().with(|it| it.settings().number(Key::Ram)),
        |&given| {
            let option = move |gb: Option<f64>| {
                let label = gb.map_or_else(|| "Not given".into(), count);
                let changes = Changes::default().and_maybe(Key::Ram, gb.map(Into::into));
                chip(&label, given == gb, move || app().choose(&changes))
            };
            let other = given.filter(|gb| !RAM_SIZES.contains(gb));
            let sizes = RAM_SIZES.into_iter().chain(other).map(Some).chain([None]);
            let label = span("label", "System RAM, GB");
            group("chips asked", [label].into_iter().chain(sizes.map(option)).collect())
        },
    )
}

//! A scenario in somebody else's page: the code that puts it there, and what its frame offers.

mod building;
mod controls;
mod ends;
mod height;
mod meters;

pub use super::measure::{Amount, Measure};
pub use building::{first_list, framed, number, range, usual_inputs, with_value};
pub use controls::{Control, Explorable, Form, name_in_list};
pub use height::height;
pub use meters::{Bar, Meter, Meters};

use super::Answer;
use crate::scenario::{Changes, Choice, Embed, Key, Scenario, Settings, View};

/// `allow-same-origin` spares the site's host from sending a CORS header. The rest let links open
/// and charts be saved.
const SANDBOX: &str =
    "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-downloads";

/// The iframe for a scenario that has its `embed` key set. `site` is an address without a query.
pub fn iframe(site: &str, scenario: &Scenario) -> String {
    let name = Answer::of(scenario).map_or_else(|_| "tokenpace".into(), |answer| name(&answer));
    format!(
        r#"<iframe src="{}" title="{}" width="100%" height="{}" frameborder="0" loading="lazy" sandbox="{SANDBOX}" allow="clipboard-write" data-tokenpace></iframe>"#,
        escaped(&format!("{site}?{}", scenario.query())),
        escaped(&name),
        height(scenario),
    )
}

/// The optional script that sizes every such frame on a page to its content.
pub fn script(site: &str) -> String {
    let folder = &site[..site.rfind('/').map_or(site.len(), |slash| slash + 1)];
    format!(r#"<script src="{}embed.js" async></script>"#, escaped(folder))
}

/// What a screen reader calls the frame, so that several on one page can be told apart.
pub fn name(answer: &Answer) -> String {
    let settings = answer.first().settings();
    let name = match (settings.text(Key::Title), results_shown(settings)) {
        (Some(title), _) => return title.into(),
        (None, Some(view)) => format!("{} · tokenpace.", view.name()),
        (None, None) => caption(answer),
    };
    settings.offered().iter().fold(name, |name, input| name + " " + input.key.field().label + ".")
}

/// What a frame is about.
pub fn caption(answer: &Answer) -> String {
    let first = answer.first();
    // The working and the table are those of a comparison's first setup.
    let is_of_one = matches!(first.settings().chosen(), Some(Embed::Working | Embed::Table));
    if is_of_one { first.caption() } else { answer.caption() }
}

/// Whether `embed=view` has something to show for this view beside the answer.
pub fn has_results(view: View) -> bool {
    matches!(view, View::Models | View::Find | View::Quants | View::Serve)
}

/// The view whose results the frame holds, if it holds any.
fn results_shown(settings: &Settings) -> Option<View> {
    let view = settings.view();
    (settings.chosen() == Some(Embed::View) && has_results(view)).then_some(view)
}

/// What is said of a view without results.
pub fn refusal(view: View) -> String {
    format!("“{}” cannot be embedded, so this is the calculator’s answer.", view.name())
}

/// The same setups, for the full site.
pub fn unframed(scenario: &Scenario) -> Scenario {
    let keys = [Key::Embed, Key::Theme, Key::Editable, Key::Title];
    scenario.changed(0, &keys.into_iter().fold(Changes::default(), Changes::without))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

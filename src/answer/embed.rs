//! The code that puts a scenario in somebody else's page.

use crate::estimate::Estimate;
use crate::scenario::{Key, Scenario, Value};
use crate::setup::Setup;

/// `allow-same-origin` spares the site's host from sending a CORS header. The rest let links open
/// and charts be saved.
const SANDBOX: &str =
    "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-downloads";

/// The iframe for a scenario that has its `embed` key set. `site` is an address without a query.
pub fn iframe(site: &str, scenario: &Scenario) -> String {
    let title = scenario.first.text(Key::Title).unwrap_or("How fast the model runs, by tokenpace");
    format!(
        r#"<iframe src="{}" title="{}" width="100%" height="{}" frameborder="0" loading="lazy" sandbox="{SANDBOX}" allow="clipboard-write" data-tokenpace></iframe>"#,
        escaped(&format!("{site}?{}", scenario.query())),
        escaped(title),
        height(scenario),
    )
}

/// The optional script that sizes every such frame on a page to its content.
pub fn script(site: &str) -> String {
    let folder = &site[..site.rfind('/').map_or(site.len(), |slash| slash + 1)];
    format!(r#"<script src="{}embed.js" async></script>"#, escaped(folder))
}

/// A height in pixels for the view. That of the answer is usually enough for a phone too.
pub fn height(scenario: &Scenario) -> usize {
    let inputs = match scenario.first.get(Key::Editable) {
        Some(Value::Keys(keys)) => keys.len(),
        _ => 0,
    };
    let view = match scenario.first.choice(Key::Embed) {
        Some("chart") => 560,
        Some("working") => 860,
        Some("table") => 640,
        Some("full") => 900,
        _ if scenario.others.is_empty() => 460,
        _ => 320 + 85 * scenario.setup_count(),
    };
    let has_more_to_say =
        |setup: &&Setup| setup.work.is_job() || Estimate::of(setup).fits() == Some(false);
    let remarks = scenario.setups().unwrap_or_default().iter().filter(has_more_to_say).count();
    view + 60 * remarks
        + 70 * inputs.div_ceil(2)
        + if scenario.first.has(Key::Title) { 35 } else { 0 }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

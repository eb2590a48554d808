//! What the page opens on, and the first paint of its answer.

use leptos::prelude::document;
use tokenpace::answer::Answer;
use tokenpace::scenario::{Embed, Key, Reading, View};

use crate::markup::{tag, text};
use crate::{address, headline, storage};

/// The link that the page opens on: its own or, where that names no setup, with the visitor's last
/// or their own machine.
/// The error says why the last could not be read.
pub fn link(own: &Reading) -> Result<String, String> {
    let (scenario, query) = (&own.scenario, address::query());
    let names_no_setup = own.problems.is_empty()
        && scenario.others.is_empty()
        && scenario.first.iter().all(|(key, _)| key.is_of_the_page() && *key != Key::Embed);
    let last = match scenario.first.view() {
        _ if !names_no_setup => None,
        View::Models if let Ok(machine @ Some(_)) = storage::machine() => machine,
        _ => storage::last()?,
    };
    Ok(last.map_or_else(|| format!("?{query}"), |last| format!("?{last}&{query}")))
}

/// Paints the headline where the app will have it. `None` where that takes the app: for a name to
/// look up, for something to say about the link, and for any other view.
pub fn paint() -> Option<()> {
    let own = Reading::by_ids(&address::own_link())?;
    let reading = Reading::by_ids(&link(&own).ok()?)?;
    let first = &reading.scenario.first;
    if !reading.problems.is_empty()
        || !reading.notices.is_empty()
        || first.view() != View::Calculator
    {
        return None;
    }
    let answer = Answer::of(&reading.scenario).ok()?;
    let find = |selector| document().query_selector(selector).ok().flatten();
    match first.chosen() {
        None => find("#frame .headline")?.replace_with_with_node_1(&headline::of(&answer)).ok(),
        // Controls stand above the answer, which would move when they came.
        Some(Embed::Answer) if !first.has(Key::Editable) => {
            let title = first.text(Key::Title).map(|title| tag("h1", "heading", [text(title)]));
            let parts =
                title.into_iter().chain([tag("section", "answer", [headline::of(&answer)])]);
            find("#frame main")?.replace_with_with_node_1(&tag("main", "embed", parts)).ok()
        }
        Some(_) => None,
    }
}

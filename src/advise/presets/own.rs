//! The lines of a picker that lead to a model or a machine with no preset.

use super::choosing::Chooser;
use super::{Action, Entry};
use crate::advise::fixes::choosing_quant;
use crate::names;
use crate::print::count;
use crate::scenario::{Changes, Key, Value};

const OWN: &str = "Your own";
/// What is typed to find the entry for one's own.
const OWN_WORDS: [&str; 4] = ["custom", "own", "your own", "my own"];

pub(crate) fn from_the_hub(text: &str) -> Option<Entry> {
    let text = text.trim();
    let (owner, rest) = text.split_once('/')?;
    let is_repository =
        !owner.is_empty() && !rest.is_empty() && !text.contains(char::is_whitespace);
    is_repository.then(|| Entry {
        name: "Fetch it from Hugging Face".into(),
        detail: "Reads its config or GGUF header".into(),
        group: OWN,
        action: Action::Fetch(text.into()),
        ..Entry::default()
    })
}

pub(crate) fn from_its_size(text: &str, chooser: &Chooser) -> Option<Entry> {
    let size = names::size_in(text)?;
    let billions = |number: f64| Value::read(Key::Params, &number.to_string()).ok().flatten();
    billions(size.total)?;
    let name = Value::read(Key::Name, text.trim().rsplit('/').next()?).ok().flatten();
    let changes =
        chooser.own_model(size.total).and_maybe(Key::Active, size.active.and_then(billions));
    let changes = changes
        .and_maybe(Key::Name, name)
        .then(&size.quant.map(choosing_quant).unwrap_or_default());
    Some(Entry {
        name: format!("Your own {}B model", count(size.total)),
        detail: "From the size in its name".into(),
        changes,
        group: OWN,
        action: Action::Own,
        ..Entry::default()
    })
}

pub fn own_model(chooser: &Chooser) -> Entry {
    const USUAL_BILLIONS: f64 = 8.0;
    let is_chosen = chooser.settings.rests_on(Key::Params);
    let model = chooser.setup.as_ref().and_then(|setup| setup.model.as_ref());
    let billions = model.map_or(USUAL_BILLIONS, |model| model.shape.params / 1e9);
    let changes = if is_chosen { Changes::default() } else { chooser.own_model(billions) };
    own("Your own model", "Give its size", changes, is_chosen)
}

pub fn own_machine(chooser: &Chooser) -> Entry {
    const USUAL_GBS: f64 = 1000.0;
    let is_chosen = chooser.settings.rests_on(Key::Bandwidth);
    let blank = || Changes::default().without(Key::Device).and(Key::Bandwidth, USUAL_GBS);
    let changes =
        if is_chosen { Changes::default() } else { chooser.own_machine().unwrap_or_else(blank) };
    own("Your own machine", "Give its bandwidth, compute and memory", changes, is_chosen)
}

fn own(name: &str, detail: &str, changes: Changes, is_chosen: bool) -> Entry {
    let (name, detail) = (name.into(), detail.into());
    Entry { name, detail, changes, is_chosen, group: OWN, action: Action::Own, ..Entry::default() }
}

/// One's own is first unless a preset is being typed, and never missing from a dead end.
pub(crate) fn with_own(
    mut entries: Vec<Entry>,
    text: &str,
    own: Entry,
    is_dead_end: bool,
) -> Vec<Entry> {
    let typed = text.trim().to_ascii_lowercase();
    let is_begun = OWN_WORDS.iter().any(|word| word.starts_with(&typed));
    if typed.is_empty() || is_dead_end || (is_begun && typed.len() >= 3) {
        entries.insert(0, own);
    } else if is_begun || entries.is_empty() {
        entries.push(own);
    }
    entries
}

//! What a search box offers, and what choosing each offer changes.

mod choosing;
mod entries;
mod own;

use crate::catalog::{self, Backend, Catalog, Engine, Workload};
use crate::scenario::{Changes, Key, Reading, Settings, Value};
use crate::setup::{Software, Work};
use choosing::Chooser;

pub use entries::{Action, Entry};

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub name: String,
    pub detail: String,
    pub changes: Changes,
}

/// The lines of the picker for `key`, the best first.
pub fn entries(key: Key, text: &str, settings: &Settings) -> Vec<Entry> {
    let chooser = Chooser::new(settings);
    match key {
        Key::Model | Key::DraftModel => entries::of_models(key, text, &chooser),
        Key::Device => entries::of_machines(text, &chooser),
        Key::Only => entries::of_gpus(text, settings),
        _ => entries::of_quants(text, &chooser),
    }
}

/// The presets among those lines.
pub fn offers(key: Key, text: &str, settings: &Settings) -> Vec<Offer> {
    let presets = entries(key, text, settings).into_iter().filter(|it| it.action == Action::Preset);
    presets.map(Offer::from).collect()
}

/// Further setups to compare with `first`: other machines, known speeds, or a copy to edit.
pub fn rival_entries(text: &str, first: &Settings) -> Vec<Entry> {
    let runtime = Software::new(first).runtime;
    let machines = entries::machines(text, &Chooser::new(first), &|value| {
        let is_supported =
            matches!(&value, Value::Devices(it) if runtime.supports(Backend::usual_for(it[0])));
        let chosen = Changes::of(Key::Device, value);
        if is_supported {
            return chosen.and(Key::Runtime, runtime.id());
        }
        // The machine gets the usual runtime, and so needs a quant that suits that one.
        let suits =
            matches!(first.get(Key::Quant), Some(Value::Quant(it)) if it.suits(Engine::Gguf));
        if suits { chosen } else { chosen.without(Key::Quant) }
    });
    let other = |name: &str, detail: &str, changes| Entry {
        name: name.into(),
        detail: detail.into(),
        changes,
        group: "Other setups",
        ..Entry::default()
    };
    let named = [
        other("A copy", "for another model or runtime", Changes::default()),
        other("Known speeds", "a hosted API, a phone, a review", known_speeds()),
    ];
    let wanted = |it: &Entry| {
        catalog::fold(&format!("{} {}", it.name, it.detail)).contains(&catalog::fold(text))
    };
    if text.is_empty() {
        named.into_iter().chain(machines).collect()
    } else {
        machines.into_iter().chain(named.into_iter().filter(wanted)).collect()
    }
}

/// The same, as offers.
pub fn rivals(text: &str, first: &Settings) -> Vec<Offer> {
    rival_entries(text, first).into_iter().map(Offer::from).collect()
}

/// A new preset for `key`, which keeps the inputs that are not about the old one.
pub fn choosing(key: Key, value: Value, settings: &Settings) -> Changes {
    Chooser::new(settings).choosing(key, value)
}

impl From<Entry> for Offer {
    fn from(Entry { name, detail, changes, .. }: Entry) -> Self {
        Self { name, detail, changes }
    }
}

/// The lengths of a kind of work, with the rest of the work put back to its defaults.
pub fn workload(workload: &Workload) -> Changes {
    let settings = Reading::by_ids(&workload.query).unwrap_or_default().scenario.first;
    let keys = [
        Key::Context,
        Key::Prompt,
        Key::Reasoning,
        Key::Output,
        Key::Batch,
        Key::Turns,
        Key::Documents,
    ];
    keys.into_iter()
        .fold(Changes::default(), |changes, key| changes.and_maybe(key, settings.get(key).cloned()))
}

/// The kind of work that these settings are, if any.
pub fn workload_of(settings: &Settings) -> Option<&'static Workload> {
    let is_current =
        |kind: &&Workload| Work::new(&settings.changed(&workload(kind))) == Work::new(settings);
    Catalog::figures().workloads.iter().find(is_current)
}

fn known_speeds() -> Changes {
    // The label says that the speeds are a placeholder, until the user types the real ones.
    let changes =
        Changes::default().without(Key::Device).and(Key::Label, Value::Text("Example API".into()));
    changes.and(Key::Decode, 100.0).and(Key::Prefill, 5000.0).and(Key::Latency, 0.5)
}

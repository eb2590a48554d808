//! What a search box offers, and what choosing each offer changes.

use super::fixes::choosing_quant;
use crate::catalog::{self, Backend, Catalog, Device, Model, Workload};
use crate::print::{count, rough};
use crate::scenario::{Changes, Key, Reading, Settings, Value};
use crate::setup::Software;

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub name: String,
    pub detail: String,
    pub changes: Changes,
}

/// The keys that describe one device, and would be wrong for the next. The rest are left alone.
const OF_THE_DEVICE: [Key; 14] = [
    Key::Bandwidth,
    Key::Tflops,
    Key::Vram,
    Key::Usable,
    Key::Link,
    Key::Backend,
    Key::TuneDecode,
    Key::TunePrefill,
    Key::Price,
    Key::Watts,
    Key::Label,
    Key::Decode,
    Key::Prefill,
    Key::Latency,
];

/// The presets for `key` that match the text, the best first.
pub fn offers(key: Key, text: &str, settings: &Settings) -> Vec<Offer> {
    let catalog = Catalog::bundled();
    match key {
        Key::Model => catalog::search(&catalog.models, text)
            .into_iter()
            .map(|model| of_model(model, settings))
            .collect(),
        Key::Device => devices(text, &|device| choosing(Key::Device, device.into(), settings)),
        _ => {
            let engine = Software::new(settings).runtime.engine();
            let found = catalog::search(&catalog.quants, text)
                .into_iter()
                .filter(|quant| !text.is_empty() || quant.suits(engine));
            let offer = |quant: &'static catalog::Quant| Offer {
                name: quant.name.clone(),
                detail: format!("{} bits", count(quant.typical_bits)),
                changes: choosing_quant(quant),
            };
            found.map(offer).collect()
        }
    }
}

/// Further setups to compare with `first`: other machines, known speeds, or a copy to edit.
pub fn rivals(text: &str, first: &Settings) -> Vec<Offer> {
    let runtime = Software::new(first).runtime;
    let machines = devices(text, &|device| {
        let kept = Some(runtime).filter(|runtime| runtime.supports(Backend::usual_for(device)));
        Changes::of(Key::Device, device)
            .and_maybe(Key::Runtime, kept.map(|runtime| runtime.id().into()))
    });
    let copy = Offer {
        name: "A copy".into(),
        detail: "for another model or runtime".into(),
        changes: Changes::default(),
    };
    let named = [copy, known_speeds()].into_iter();
    let wanted = |offer: &Offer| {
        catalog::fold(&format!("{} {}", offer.name, offer.detail)).contains(&catalog::fold(text))
    };
    if text.is_empty() {
        named.chain(machines).collect()
    } else {
        machines.into_iter().chain(named.filter(wanted)).collect()
    }
}

/// A new preset for `key`, which keeps the inputs that are not about the old one.
pub fn choosing(key: Key, value: Value, settings: &Settings) -> Changes {
    let is_kept = |other: Key| match key {
        Key::Model => other == Key::Quant,
        _ => key.governs(other) && !OF_THE_DEVICE.contains(&other),
    };
    let is_mixed = matches!(&value, Value::Devices(devices) if devices.len() > 1);
    let kept =
        settings.iter().filter(|(other, _)| is_kept(*other) && !(is_mixed && *other == Key::Gpus));
    kept.fold(Changes::of(key, value), |changes, (key, value)| changes.and(*key, value.clone()))
}

/// The lengths of a kind of work, with the rest of the work put back to its defaults.
pub fn workload(workload: &Workload) -> Changes {
    let settings = Reading::of(&workload.query).scenario.first;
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

fn known_speeds() -> Offer {
    // The label says that the speeds are a placeholder, until the user types the real ones.
    let changes =
        Changes::default().without(Key::Device).and(Key::Label, Value::Text("Example API".into()));
    let changes = changes.and(Key::Decode, 100.0).and(Key::Prefill, 5000.0).and(Key::Latency, 0.5);
    Offer { name: "Known speeds".into(), detail: "a hosted API, a phone, a review".into(), changes }
}

fn of_model(model: &'static Model, settings: &Settings) -> Offer {
    let active =
        model.shape.experts.map(|_| format!(", {}B active", rough(model.shape.active() / 1e9)));
    Offer {
        name: model.name.clone(),
        detail: format!("{}B{}", rough(model.shape.params / 1e9), active.unwrap_or_default()),
        changes: choosing(Key::Model, Value::Model(model), settings),
    }
}

/// "64 GB Mac Studio" offers the Mac Studios that are sold with 64 GB, in that size.
fn devices(text: &str, choose: &dyn Fn(&'static Device) -> Changes) -> Vec<Offer> {
    let known = &Catalog::bundled().devices;
    let offer = |device: &'static Device, size: Option<f64>| {
        let sizes: Vec<String> = size
            .map_or_else(|| device.memory_gb.clone(), |gb| vec![gb])
            .into_iter()
            .map(count)
            .collect();
        let detail =
            format!("{} GB, {} GB/s", sizes.join("/"), count(device.bandwidth_gbs.round()));
        Offer {
            name: device.short_name().into(),
            detail,
            changes: choose(device).and_maybe(Key::Vram, size.map(Value::from)),
        }
    };
    let lower = text.to_ascii_lowercase();
    let words: Vec<&str> = lower.split(' ').filter(|word| *word != "gb").collect();
    let sized = words.iter().enumerate().flat_map(|(place, word)| {
        let size = word.trim_end_matches("gb").parse::<u16>().ok().map(f64::from);
        let rest = [&words[..place], &words[place + 1..]].concat().join(" ");
        let found = size.map(|_| catalog::search(known, &rest)).unwrap_or_default();
        found
            .into_iter()
            .filter(move |device| size.is_some_and(|gb| device.memory_gb.contains(&gb)))
            .map(move |device| offer(device, size))
    });
    let plain: Vec<Offer> =
        catalog::search(known, text).into_iter().map(|device| offer(device, None)).collect();
    // A bare number is likelier a part of a name, as in "Pi 5" or "M4 Max 32", where one has it.
    let sized: Vec<Offer> = sized.collect();
    let (first, second) = if lower.contains("gb") { (sized, plain) } else { (plain, sized) };
    let others: Vec<Offer> = second
        .into_iter()
        .filter(|offer| first.iter().all(|earlier| earlier.name != offer.name))
        .collect();
    [first, others].concat()
}

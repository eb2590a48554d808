//! What a search box offers, and what choosing each offer changes.

use super::fixes::choosing_quant;
use crate::catalog::{self, Backend, Catalog, Device, Engine, Model, Preset, Workload};
use crate::print::{count, rough};
use crate::scenario::{Changes, Key, Reading, Settings, Value};
use crate::setup::{Setup, Software, Work};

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
        let chosen = Changes::of(Key::Device, device);
        if runtime.supports(Backend::usual_for(device)) {
            return chosen.and(Key::Runtime, runtime.id());
        }
        // The machine gets the usual runtime, and so needs a quant that suits that one.
        let suits =
            matches!(first.get(Key::Quant), Some(Value::Quant(it)) if it.suits(Engine::Gguf));
        if suits { chosen } else { chosen.without(Key::Quant) }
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
        Key::Model => other == Key::Quant && has_chosen_quant(settings),
        _ => key.governs(other) && !OF_THE_DEVICE.contains(&other),
    };
    // A count carries over to another card, and not to a whole machine or a list of cards.
    let is_one_card = matches!(&value, Value::Devices(devices) if devices.len() == 1 && devices[0].class.is_card());
    let kept = settings.iter().filter(|(other, _)| {
        is_kept(*other) && (is_one_card || ![Key::Gpus, Key::Nodes].contains(other))
    });
    kept.fold(Changes::of(key, value), |changes, (key, value)| changes.and(*key, value.clone()))
}

/// Whether the quant is another than the model's usual one, which the next model would not share.
fn has_chosen_quant(settings: &Settings) -> bool {
    let usual = Setup::new(&settings.only(|key| key != Key::Quant)).ok();
    usual.and_then(|setup| setup.value(Key::Quant)).as_ref() != settings.get(Key::Quant)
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
    Catalog::bundled().workloads.iter().find(is_current)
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

/// "64 GB Mac Studio" offers the Mac Studios that are sold with 64 GB, in that size, and "2x3090"
/// offers two of that card.
fn devices(text: &str, choose: &dyn Fn(&'static Device) -> Changes) -> Vec<Offer> {
    let lower = text.to_ascii_lowercase();
    let (number, text) = with_count(&lower);
    let offer = |(device, size): (&'static Device, Option<f64>)| {
        let sizes = size.map_or_else(|| device.memory_gb.clone(), |gb| vec![gb]);
        let sizes: Vec<String> = sizes.into_iter().map(count).collect();
        let detail =
            format!("{} GB, {} GB/s", sizes.join("/"), count(device.bandwidth_gbs.round()));
        let changes = choose(device).and_maybe(Key::Vram, size.map(Value::from));
        let name = device.short_name();
        match number {
            Some(gpus) => {
                let changes = changes.and(Key::Gpus, f64::from(gpus));
                Offer { name: format!("{gpus} × {name}"), detail, changes }
            }
            None => Offer { name: name.into(), detail, changes },
        }
    };
    let plain = catalog::search(&Catalog::bundled().devices, text);
    // A bare number is likelier a part of a name, as in "Pi 5" or "M4 Max 32", where one has it so.
    let is_a_name = !text.contains("gb")
        && plain
            .iter()
            .flat_map(|device| device.names())
            .any(|name| catalog::fold(name).contains(&catalog::fold(text)));
    let plain = plain.into_iter().map(|device| (device, None)).collect();
    let (mut first, mut second) =
        if is_a_name { (plain, sized(text)) } else { (sized(text), plain) };
    second.retain(|(device, _)| first.iter().all(|(earlier, _)| earlier != device));
    first.append(&mut second);
    first.into_iter().map(offer).collect()
}

/// Parts "2x3090", "3090 x2" or "dual 3090" into the count and the rest.
fn with_count(text: &str) -> (Option<u8>, &str) {
    let dual = text.strip_prefix("dual ").map(|rest| ("2", rest));
    let after = text
        .rsplit_once(" x")
        .filter(|(_, number)| number.len() == 1)
        .map(|(rest, number)| (number, rest));
    let parts = dual.or(after).or_else(|| text.split_once(['x', '×']));
    let counted = parts.and_then(|(number, rest)| Some((number.trim().parse().ok()?, rest.trim())));
    counted
        .filter(|(number, _)| *number > 0)
        .map_or((None, text), |(number, rest)| (Some(number), rest))
}

/// The devices that match when one of the words is taken as their memory.
fn sized(text: &str) -> Vec<(&'static Device, Option<f64>)> {
    let words: Vec<&str> = text.split(' ').filter(|word| *word != "gb").collect();
    let mut found = Vec::new();
    for (place, word) in words.iter().enumerate() {
        let Ok(gb) = word.trim_end_matches("gb").parse::<u16>().map(f64::from) else { continue };
        let rest = [&words[..place], &words[place + 1..]].concat().join(" ");
        let named = catalog::search(&Catalog::bundled().devices, &rest).into_iter();
        found.extend(named.filter(|it| it.memory_gb.contains(&gb)).map(|it| (it, Some(gb))));
    }
    found
}

//! The lines of the model, machine and quant pickers.

use super::choosing::Chooser;
use super::own::{from_its_size, from_the_hub, own_machine, own_model, with_own};
use crate::advise::fixes::choosing_quant;
use crate::advise::serve::is_for_servers;
use crate::catalog::{self, Catalog, Device, Model, Preset, Quant};
use crate::estimate::Memory;
use crate::names::order::{self, Listed, POPULAR};
use crate::names::{self, Miss};
use crate::print::{count, rough};
use crate::ranking::ranked;
use crate::scenario::{Changes, Key, Named, Settings, Value};
use crate::setup::{Setup, Software};
use crate::units::GB;

/// One line of a picker.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    pub name: String,
    pub detail: String,
    /// What choosing it changes. Empty for `Action::Fetch`.
    pub changes: Changes,
    /// The heading that it stands under. Lines of one group are next to each other.
    pub group: &'static str,
    pub action: Action,
    pub is_chosen: bool,
    /// Whether its main figure has no source.
    pub is_unconfirmed: bool,
    /// For a quant, whether the model then fits on this machine's GPUs.
    pub fits: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    #[default]
    Preset,
    /// Starts one's own model or machine, whose fields the page should open.
    Own,
    /// The page should import this from the Hub.
    Fetch(String),
}

const NAMED: &str = "Best match";

pub fn of_models(key: Key, text: &str, chooser: &Chooser) -> Vec<Entry> {
    let entry = |(group, model): Listed<Model>| {
        let active =
            model.shape.experts.map(|_| format!(", {}B active", rough(model.shape.active() / 1e9)));
        Entry {
            name: model.name.clone(),
            detail: format!("{}B{}", rough(model.shape.params / 1e9), active.unwrap_or_default()),
            changes: chooser.choosing(key, Value::Model(model)),
            is_chosen: chooser.is_chosen(key, &Value::Model(model)),
            group,
            ..Entry::default()
        }
    };
    let found = names::model(text);
    let named = found.as_ref().ok();
    let all = &Catalog::named().models;
    let listed = listed(text, all, order::models(), names::models_like, named.map(|it| it.model));
    let mut entries: Vec<Entry> = listed.into_iter().map(entry).collect();
    if let (Some(named), Some(first)) = (named, entries.first_mut()) {
        if let Some(quant) = named.quant
            && key == Key::Model
        {
            first.name = format!("{} {}", first.name, quant.name);
            first.changes = first.changes.clone().then(&choosing_quant(quant));
        }
        first.detail.extend(named.remark.as_ref().map(|remark| format!(". This name {remark}")));
    }
    if key != Key::Model {
        return entries;
    }
    // A fine-tune's own files are surer than its name.
    let is_sure = named.is_some_and(|named| named.remark.is_none());
    let fetch = (!is_sure).then(|| from_the_hub(text)).flatten();
    let sized = named.is_none().then(|| from_its_size(text, chooser)).flatten();
    let is_unknown = is_unknown(&found, all, text);
    let own: Vec<Entry> = fetch.into_iter().chain(sized).collect();
    let is_dead_end = is_unknown && own.is_empty();
    let place = if is_unknown { 0 } else { entries.len() };
    entries.splice(place..place, own);
    with_own(entries, text, own_model(chooser), is_dead_end)
}

/// Whether the text is no preset's name, nor a part of one, nor a slip. All that is listed then is
/// a neighbour, which is another model or machine and so must not be what Enter takes.
fn is_unknown<T, P: Preset>(found: &Result<T, Miss<P>>, all: &[P], text: &str) -> bool {
    if !matches!(found, Err(Miss::Unknown { .. })) {
        return false;
    }
    let words = names::counts_in(text).words;
    (words.is_empty() || catalog::search(all, &words).is_empty())
        && catalog::search(all, text).is_empty()
        && catalog::nearest(all, text).is_empty()
}

pub(crate) fn of_machines(text: &str, chooser: &Chooser) -> Vec<Entry> {
    let entries = machines(text, chooser, &|value| chooser.choosing(Key::Device, value));
    let is_named = entries.first().is_some_and(|first| first.group == NAMED);
    let is_dead_end =
        !is_named && is_unknown(&names::machine(text), &Catalog::named().devices, text);
    with_own(entries, text, own_machine(chooser), is_dead_end)
}

/// "64 GB Mac Studio" offers the Mac Studios that are sold with 64 GB, in that size, and "2x 3090"
/// offers two of that card.
pub fn machines(text: &str, chooser: &Chooser, choose: &dyn Fn(Value) -> Changes) -> Vec<Entry> {
    let asked = names::counts_in(text);
    let entry = |group, devices: Vec<&'static Device>, vram: Option<f64>, gpus: Option<f64>| {
        let names: Vec<&str> = devices.iter().map(|device| device.short_name()).collect();
        let figures: Vec<String> = devices.iter().map(|device| figures(device, vram)).collect();
        let is_unconfirmed = devices.iter().any(|device| device.source.is_unconfirmed());
        let value = Value::Devices(devices);
        let is_chosen = chooser.is_chosen(Key::Device, &value);
        let said = [(Key::Vram, vram), (Key::Gpus, gpus)].into_iter();
        let said = said.filter_map(|(key, number)| Some((key, number?)));
        let changes = said.fold(choose(value), |changes, (key, number)| changes.and(key, number));
        let times = gpus.map(|gpus| format!("{} × ", count(gpus))).unwrap_or_default();
        let (name, detail) = (times + &names.join(" + "), figures.join(" + "));
        Entry { name, detail, changes, group, is_chosen, is_unconfirmed, ..Entry::default() }
    };
    let named = Named::read(Key::Device, text.trim()).ok();
    let all = &Catalog::named().devices;
    let others = listed(text, all, order::devices(), names::devices_like, None).into_iter();
    let is_named = |device| named.as_ref().is_some_and(|named| named.value == Value::from(device));
    let others = others.filter(|(_, device)| !is_named(*device)).map(|(group, device)| {
        let vram = asked.memory_gb.filter(|gb| device.memory_gb.contains(gb));
        entry(group, vec![device], vram, asked.gpus)
    });
    let first = named.clone().and_then(|Named { value, brought, .. }| {
        let Value::Devices(devices) = value else { return None };
        let said = Settings::default().changed(&brought);
        let entry = entry(NAMED, devices, said.number(Key::Vram), said.number(Key::Gpus));
        Some(Entry { changes: entry.changes.clone().then(&brought), ..entry })
    });
    first.into_iter().chain(others).collect()
}

/// The GPUs that a plan can be held to. One that is named outright need not be usual in servers.
pub(crate) fn of_gpus(text: &str, settings: &Settings) -> Vec<Entry> {
    let chosen = settings.get(Key::Only);
    let any = Entry {
        name: "Any GPU".into(),
        detail: "commas list several".into(),
        changes: Changes::default().without(Key::Only),
        is_chosen: chosen.is_none(),
        ..Entry::default()
    };
    let entry = |(group, value): (&'static str, Value)| Entry {
        name: value.title(),
        detail: match &value {
            Value::Devices(devices) if devices.len() == 1 => figures(devices[0], None),
            _ => String::new(),
        },
        is_chosen: chosen == Some(&value),
        changes: Changes::of(Key::Only, value),
        group,
        ..Entry::default()
    };
    let named = Named::read(Key::Only, text.trim()).ok().map(|named| named.value);
    let all = listed(text, &Catalog::named().devices, order::devices(), names::devices_like, None);
    let usual = all.into_iter().filter(|(_, device)| is_for_servers(device));
    let usual = usual.map(|(group, device)| (group, Value::from(device)));
    let others = usual.filter(|(_, value)| Some(value) != named.as_ref());
    let gpus = named.clone().map(|value| (NAMED, value)).into_iter().chain(others).map(entry);
    let offers_any = "any gpu".starts_with(&text.trim().to_ascii_lowercase());
    offers_any.then_some(any).into_iter().chain(gpus).collect()
}

fn figures(device: &Device, vram: Option<f64>) -> String {
    let sizes = vram.map_or_else(|| device.memory_gb.clone(), |gb| vec![gb]);
    let sizes: Vec<String> = sizes.into_iter().map(count).collect();
    format!("{} GB, {} GB/s", sizes.join("/"), count(device.bandwidth_gbs.round()))
}

pub(crate) fn of_quants(text: &str, chooser: &Chooser) -> Vec<Entry> {
    let runtime = Software::new(chooser.settings);
    let entry = |(group, quant): Listed<Quant>| {
        let is_chosen = chooser.is_chosen(Key::Quant, &Value::Quant(quant));
        let changes = if is_chosen {
            Changes::of(Key::Quant, Value::Quant(quant))
        } else {
            choosing_quant(quant)
        };
        let setup = Setup::new(&chooser.settings.changed(&changes)).ok();
        let engine = setup.as_ref().map_or(runtime.engine(), |setup| setup.software.engine());
        if text.is_empty() && !is_chosen && !quant.suits(engine) {
            return None;
        }
        let model = setup.as_ref().and_then(|setup| setup.model.as_ref());
        let detail = match model.map(|model| (model, model.file_in(Catalog::named(), engine))) {
            Some((_, Some(file))) => {
                format!(
                    "{} GB, from {}",
                    rough_gb(file.bytes),
                    file.publisher().unwrap_or("its publisher")
                )
            }
            Some((model, None)) => format!("about {} GB", rough_gb(model.weights().0)),
            None => format!("{} bits", count(quant.typical_bits)),
        };
        let fits = setup.as_ref().and_then(Memory::new).and_then(|memory| memory.fits());
        Some(Entry {
            name: quant.name.clone(),
            detail,
            changes,
            group,
            is_chosen,
            fits,
            ..Entry::default()
        })
    };
    let named = names::quant(text).ok();
    let listed = listed(text, &Catalog::named().quants, order::quants(), names::quants_like, named);
    listed.into_iter().filter_map(entry).collect()
}

fn rough_gb(bytes: f64) -> String {
    count(crate::print::round_to(bytes / GB, 3))
}

/// With no text, the popular presets and then all the rest. Otherwise those that are like it: the
/// one that it names, and then the families in the order of their best matches.
fn listed<P: Preset + PartialEq>(
    text: &str,
    all: &'static [P],
    order: &'static [Listed<P>],
    like: fn(&str) -> Vec<&'static P>,
    named: Option<&'static P>,
) -> Vec<Listed<P>> {
    let popular: Vec<&P> = order::popular(all).collect();
    if text.trim().is_empty() {
        let rest = order.iter().copied().filter(|(_, preset)| !popular.contains(preset));
        return popular.iter().map(|preset| (POPULAR, *preset)).chain(rest).collect();
    }
    let group_of = |preset| order.iter().find(|it| it.1 == preset).map_or("", |it| it.0);
    let others = like(text).into_iter().filter(|it| Some(*it) != named);
    let found =
        ranked(others.map(|it| (f64::from(!popular.contains(&it)), (group_of(it), it))).collect());
    let place = |group| found.iter().position(|it| it.0 == group).unwrap_or(0) as f64;
    let found = ranked(found.iter().map(|it| (place(it.0), *it)).collect());
    named.map(|named| (NAMED, named)).into_iter().chain(found).collect()
}

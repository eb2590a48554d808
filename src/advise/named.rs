//! From what a log says of its setup, to presets and values.

use super::presets::choosing;
use crate::catalog::{Backend, Catalog, Device, Model, fold};
use crate::evidence::Run;
use crate::names;
use crate::print::list;
use crate::scenario::{Changes, Key, Named, Settings, Unnamed, Value};
use crate::setup::Setup;
use crate::units::GB;

/// Two counts of one model's weights agree to within this share.
const SAME_SIZE: f64 = 0.004;
/// A file may also count its draft layers or its vision tower, which a name does not change.
const SAME_MODEL: f64 = 0.12;
/// A file is the one that its quant's name means if their sizes agree to within this share.
const SAME_FILE: f64 = 0.05;
/// A family's name has at least this many letters.
const FEWEST_LETTERS: usize = 3;

/// The changes that make a setup the one that the log describes.
pub fn setup_of(run: &Run) -> Changes {
    let said = |key: Key| run.says(key);
    let read = |key: Key| Value::read(key, said(key)?).ok().flatten();
    let params = if let Some(Value::Number(billions)) = read(Key::Params) {
        Some(billions * 1e9)
    } else {
        None
    };
    let named = [run.file.as_deref(), said(Key::Model)].into_iter().flatten().find_map(|name| {
        let is_its_size = |model: &Model| params.is_none_or(|it| is_near(model, it, SAME_MODEL));
        names::model(name).ok().filter(|named| is_its_size(named.model))
    });
    let texts = [said(Key::Model), run.file.as_deref()].map(Option::unwrap_or_default);
    let model =
        named.as_ref().map(|named| named.model).or_else(|| of_family(&texts.join(" "), params?));
    let machine = said(Key::Device).and_then(machine_named);

    let value = |key: Key| match key {
        Key::Model => model.map(Value::Model),
        Key::Params | Key::Active if model.is_some() => None,
        // A size means nothing without its model.
        Key::Size if model.is_none() && params.is_none() => None,
        Key::Quant => read(key).or_else(|| {
            // A bare name such as "qwen3" has its Ollama tag's quant only under Ollama.
            let named = named.as_ref()?;
            let is_a_tag = texts[0].contains(':') || said(Key::Runtime) == Some("ollama");
            let is_meant = !named.is_quant_implied || is_a_tag;
            if is_meant { named.quant.map(Value::Quant) } else { None }
        }),
        Key::Device => machine.as_ref().map(|machine| machine.value.clone()),
        _ => read(key).or_else(|| {
            machine.as_ref()?.brought.iter().find(|(brought, _)| *brought == key)?.1.clone()
        }),
    };
    let start = if model.is_none() && params.is_some() {
        Changes::default().without(Key::Model)
    } else {
        Changes::default()
    };
    let keys = crate::scenario::FIELDS.iter().map(|field| field.key);
    keys.filter_map(|key| Some((key, value(key)?)))
        .fold(start, |changes, (key, value)| changes.and(key, value))
}

/// The settings with whatever the run says of its setup, but for the keys that the user has typed.
///
/// A machine that the run names as the settings do keeps their bin and their memory, and nothing is
/// ever changed to make the model fit.
pub fn as_made(run: &Run, settings: &Settings, is_typed: &dyn Fn(Key) -> bool) -> Settings {
    let said = setup_of(run);
    let value = |key| said.iter().find(|(it, _)| *it == key).and_then(|(_, value)| value.clone());
    let any_typed = |keys: &[Key]| keys.iter().any(|key| is_typed(*key));
    let mut made = settings.clone();
    if !any_typed(&[Key::Model, Key::Params, Key::Shape]) && !has_its_model(&said, &made) {
        made = made.changed(&match value(Key::Model) {
            Some(model) => choosing(Key::Model, model, &made),
            None => said_of(&said, &[Key::Params, Key::Active]).without(Key::Model),
        });
    }
    if let Some(device) = value(Key::Device)
        && !any_typed(&[Key::Device, Key::Bandwidth])
    {
        if !has_its_machine(run, &said, &made) {
            made = made.changed(&choosing(Key::Device, device, &made));
        }
        made.set(Key::Gpus, None);
        made.set(Key::Nodes, None);
    }
    if run.speculation == Some(false) {
        made = made.only(|key| ![Key::Draft, Key::DraftModel].contains(&key));
    }
    if value(Key::Quant).is_some() && !is_typed(Key::Quant) {
        made = made.only(|key| ![Key::Bits, Key::Size].contains(&key));
    }
    for (key, value) in settings.iter().filter(|(key, _)| is_typed(*key)) {
        made.set(*key, Some(value.clone()));
    }

    let (is_its_model, is_its_machine) =
        (has_its_model(&said, &made), has_its_machine(run, &said, &made));
    for (key, value) in said.iter().filter(|(key, _)| !is_typed(*key)) {
        let applies = match key {
            Key::Model | Key::Params | Key::Active | Key::Device => false,
            Key::Size => is_its_model && !is_typed(Key::Bits) && is_odd_file(&said, &made),
            Key::Vram | Key::Gpus => is_its_machine,
            _ => true,
        };
        let mut tried = made.clone();
        tried.set(*key, value.clone());
        if applies && Setup::new(&tried).is_ok() {
            made = tried;
        }
    }
    // The runtime's usual file stands in for one that was meant for another runtime.
    if let (Ok(setup), Some(Value::Quant(quant))) = (Setup::new(&made), made.get(Key::Quant))
        && !quant.suits(setup.software.engine())
        && !is_typed(Key::Quant)
        && value(Key::Quant).is_none()
    {
        made.set(Key::Quant, None);
    }
    made
}

fn said_of(said: &Changes, keys: &[Key]) -> Changes {
    let kept = said.iter().filter(|(key, _)| keys.contains(key));
    kept.fold(Changes::default(), |all, (key, value)| all.and_maybe(*key, value.clone()))
}

/// Whether nothing that the run says of its model contradicts the settings.
fn has_its_model(said: &Changes, settings: &Settings) -> bool {
    let (said, own) =
        (Settings::default().changed(said), Setup::new(settings).ok().and_then(|it| it.model));
    match (said.get(Key::Model), said.number(Key::Params)) {
        (Some(Value::Model(model)), _) => {
            own.is_some_and(|own| own.preset.is_some_and(|it| it.id == model.id))
        }
        (_, Some(billions)) => {
            own.is_some_and(|own| (own.shape.params / 1e9 / billions - 1.0).abs() < SAME_MODEL)
        }
        _ => true,
    }
}

/// The same for its machine. A driver names a chip, and not its bin or its memory.
fn has_its_machine(run: &Run, said: &Changes, settings: &Settings) -> bool {
    let said = Settings::default().changed(said);
    let Some(Value::Devices(named)) = said.get(Key::Device) else { return true };
    let own = Setup::new(settings).ok().and_then(|setup| setup.value(Key::Device));
    let Some(Value::Devices(own)) = own else { return false };
    let text = run.says(Key::Device).unwrap_or_default().to_ascii_lowercase();
    let names_a_bin = text.contains("gb") || text.contains("core");
    let is_same = |(own, named): (&&Device, &&Device)| {
        own.id == named.id || (!names_a_bin && own.class == named.class && chip(own) == chip(named))
    };
    own.len() == named.len() && own.iter().zip(named).all(is_same)
}

/// "M4 Max" for "M4 Max (40-core GPU)", and "RTX 3060" for "RTX 3060 12 GB".
fn chip(device: &Device) -> &str {
    let name = device.short_name().split(" (").next().unwrap_or_default();
    name.strip_suffix(" GB").and_then(|name| name.rsplit_once(' ')).map_or(name, |(chip, _)| chip)
}

/// Whether the run's file has the settings' quant, and yet not the size that they would give it.
fn is_odd_file(said: &Changes, settings: &Settings) -> bool {
    let said = Settings::default().changed(said);
    let (Ok(setup), Some(size)) = (Setup::new(settings), said.number(Key::Size)) else {
        return false;
    };
    said.get(Key::Quant).is_none_or(|quant| setup.value(Key::Quant).as_ref() == Some(quant))
        && setup.model.is_some_and(|model| (model.weights().0 / GB / size - 1.0).abs() > SAME_FILE)
}

/// Says so where the run cannot have been made on this machine, and does not say on which it was.
pub(super) fn foreign_machine(run: &Run, setup: &Setup) -> Option<String> {
    let device = setup.machine.as_ref()?.main_card().preset?;
    let backend = Backend::ALL.into_iter().find(|it| run.says(Key::Backend) == Some(it.id()));
    let is_mlx = run.says(Key::Runtime) == Some("mlx") && setup.software.runtime.id() == "mlx";
    let backend = backend.or(is_mlx.then_some(Backend::Metal))?;
    (!backend.runs_on(device)).then(|| {
        let (backend, name) = (backend.name(), device.short_name());
        format!(
            "The run used {backend}, which the {name} lacks. Choose the machine that it ran on."
        )
    })
}

/// What the setup has in the place of something that the run names vaguely, or by an unknown name.
pub(super) fn stand_ins(run: &Run, setup: &Setup) -> Vec<String> {
    let (Some((model, machine)), said) = (setup.hardware(), setup_of(run)) else {
        return Vec::new();
    };
    let mut sentences = Vec::new();
    if let Some(name) = run.says(Key::Model)
        && !said.touches(Key::Model)
    {
        sentences.push(format!("The model “{name}” is not known, so {} stands in.", model.name));
    }
    if let Some(name) = run.says(Key::Device)
        && !said.touches(Key::Device)
    {
        sentences
            .push(format!("The machine “{name}” is not known, so {} stands in.", machine.title()));
    }
    let has_its_most = machine.preset().is_some_and(|device| {
        device.memory_gb.len() > 1
            && setup.value(Key::Vram) == Some(device.largest_memory_gb().into())
    });
    if has_its_most && said.touches(Key::Device) && !said.touches(Key::Vram) {
        sentences.push(format!(
            "The run does not give the machine’s memory. It is taken as {}.",
            machine.title()
        ));
    }
    sentences
}

/// What the log says of its setup that differs from these settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub text: String,
    /// `None` where the log ran on a kind of machine that this is not, and does not say which.
    pub changes: Option<Changes>,
    /// Whether it is another model or machine, so that a verdict by these settings would mislead.
    pub is_another: bool,
}

pub fn offer(run: &Run, settings: &Settings) -> Option<Offer> {
    let made = as_made(run, settings, &|_| false);
    let changes = Changes::default().completed(settings, &made);
    let (own, named) = (Setup::new(settings).ok()?, Setup::new(&made).ok()?);
    let differs = |key: Key| own.value(key) != named.value(key);
    if let Some(text) = foreign_machine(run, &named) {
        return Some(Offer { text, changes: None, is_another: true });
    }
    let said = |(key, value): &(Key, Option<Value>)| {
        let value = value.as_ref()?;
        let is_news = differs(*key) || (named.value(*key).is_none() && changes.touches(*key));
        is_news.then(|| match key {
            Key::Model | Key::Quant | Key::Device => value.title(),
            Key::Runtime => named.software.runtime.name().into(),
            _ => value.describe(*key),
        })
    };
    let said: Vec<String> = setup_of(run).iter().filter_map(said).collect();
    let is_another = [Key::Model, Key::Quant, Key::Device].into_iter().any(differs);
    (!said.is_empty()).then(|| Offer {
        text: format!("The text names {}.", list(&said)),
        changes: Some(changes),
        is_another,
    })
}

/// A driver names a chip and not its bin, so the one that the name usually means is taken.
fn machine_named(text: &str) -> Option<Named> {
    let is_usual =
        |value: &&Value| matches!(value, Value::Devices(it) if !it[0].aliases.is_empty());
    match Named::read(Key::Device, text) {
        Ok(named) => Some(named),
        Err(Unnamed { candidates, .. }) if candidates.len() > 1 => {
            Named::read(Key::Device, &candidates.iter().find(is_usual)?.to_string()).ok()
        }
        Err(_) => None,
    }
}

fn is_near(model: &Model, params: f64, share: f64) -> bool {
    (model.shape.params / params - 1.0).abs() < share
}

/// Fine-tunes have names of their own, so a count of weights and a family name also identify a model.
fn of_family(text: &str, params: f64) -> Option<&'static Model> {
    let folded = fold(text);
    let letters_shared = |model: &&Model| {
        let id = fold(&model.id);
        (FEWEST_LETTERS..=id.len()).take_while(|length| folded.contains(&id[..*length])).count()
    };
    let same_size =
        Catalog::bundled().models.iter().filter(|model| is_near(model, params, SAME_SIZE));
    // Of equals the earliest is taken, so that a new preset does not change what a log gives.
    same_size.rev().filter(|model| letters_shared(model) > 0).max_by_key(letters_shared)
}

//! From what a log says of its setup, to presets and values.

use crate::catalog::{self, Catalog, Model, Preset, fold};
use crate::evidence::Run;
use crate::print::list;
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::Setup;

/// Two counts of one model's weights agree to within this share.
const SAME_SIZE: f64 = 0.004;
/// A family's name has at least this many letters.
const FEWEST_LETTERS: usize = 3;

/// The changes that make a setup the one that the log describes.
pub fn setup_of(run: &Run) -> Changes {
    let catalog = Catalog::bundled();
    let said = |key: Key| {
        run.setup.iter().find(|(name, _)| name == key.name()).map(|(_, text)| text.as_str())
    };
    let read = |key: Key| Value::read(key, said(key)?).ok().flatten();
    let params = if let Some(Value::Number(billions)) = read(Key::Params) {
        Some(billions * 1e9)
    } else {
        None
    };
    let names = [said(Key::Model), run.file.as_deref()];
    let model = model_named(&names.into_iter().flatten().collect::<Vec<_>>().join(" "), params);

    let value = |key: Key| match key {
        Key::Model => model.map(Value::Model),
        Key::Params if model.is_some() => None,
        // A size means nothing without its model.
        Key::Size if model.is_none() && params.is_none() => None,
        Key::Device => {
            read(key).or_else(|| mentioned(catalog.devices.iter(), said(key)?).map(Value::from))
        }
        _ => read(key),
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
    let changes = setup_of(run);
    let (own, named) = (Setup::new(settings).ok()?, Setup::new(&settings.changed(&changes)).ok()?);
    let differs = |key: Key| own.value(key) != named.value(key);
    let backend =
        changes.iter().find(|(key, _)| *key == Key::Backend).and_then(|(_, value)| value.clone());
    if let Some(backend) =
        backend.filter(|backend| Some(backend) != named.value(Key::Backend).as_ref())
    {
        let text = format!(
            "The log is from a machine with the {backend} backend, which this one lacks. Choose that machine above."
        );
        return Some(Offer { text, changes: None, is_another: true });
    }
    let said = |(key, value): &(Key, Option<Value>)| {
        let value = value.as_ref().filter(|_| differs(*key))?;
        Some(match value {
            Value::Model(model) => model.name.clone(),
            Value::Quant(quant) => quant.name.clone(),
            Value::Devices(devices) => devices[0].short_name().into(),
            _ => value.describe(*key),
        })
    };
    let said: Vec<String> = changes.iter().filter_map(said).collect();
    let is_another = [Key::Model, Key::Quant, Key::Device].into_iter().any(differs);
    (!said.is_empty()).then(|| Offer {
        text: format!("The log names {}.", list(&said)),
        changes: Some(changes),
        is_another,
    })
}

/// Fine-tunes have names of their own, so a count of weights and a family name also identify a model.
fn model_named(text: &str, params: Option<f64>) -> Option<&'static Model> {
    let models = &Catalog::bundled().models;
    let same_size = || {
        models.iter().filter(|model| {
            params.is_none_or(|params| (model.shape.params / params - 1.0).abs() < SAME_SIZE)
        })
    };
    let folded = fold(text);
    let letters_shared = |model: &&Model| {
        let id = fold(&model.id);
        (FEWEST_LETTERS..=id.len()).take_while(|length| folded.contains(&id[..*length])).count()
    };
    let of_family = || {
        same_size()
            .filter(|model| params.is_some() && letters_shared(model) > 0)
            .max_by_key(letters_shared)
    };
    catalog::find(models, text).or_else(|| mentioned(same_size(), text)).or_else(of_family)
}

/// The preset with the longest name that is a run of whole words of `text`.
fn mentioned<P: Preset>(
    presets: impl Iterator<Item = &'static P>,
    text: &str,
) -> Option<&'static P> {
    let words: Vec<String> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).map(fold).take(64).collect();
    let is_mentioned = |name: &String| {
        (0..words.len()).any(|start| {
            let mut rest = Some(name.as_str());
            words[start..].iter().any(|word| {
                rest = rest.and_then(|rest| rest.strip_prefix(word.as_str()));
                rest == Some("")
            })
        })
    };
    let longest = |preset: &P| {
        preset.names().into_iter().map(fold).filter(is_mentioned).map(|name| name.len()).max()
    };
    presets
        .filter_map(|preset| Some((longest(preset)?, preset)))
        .max_by_key(|(length, _)| *length)
        .map(|(_, preset)| preset)
}

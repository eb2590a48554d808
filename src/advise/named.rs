//! From what a log says of its setup, to presets and values.

use crate::catalog::{Catalog, Model, fold};
use crate::evidence::Run;
use crate::names;
use crate::print::list;
use crate::scenario::{Changes, Key, Named, Settings, Unnamed, Value};
use crate::setup::Setup;

/// Two counts of one model's weights agree to within this share.
const SAME_SIZE: f64 = 0.004;
/// A file may also count its draft layers or its vision tower, which a name does not change.
const SAME_MODEL: f64 = 0.12;
/// A family's name has at least this many letters.
const FEWEST_LETTERS: usize = 3;

/// The changes that make a setup the one that the log describes.
pub fn setup_of(run: &Run) -> Changes {
    let said = |key: Key| {
        run.setup.iter().find(|(name, _)| name == key.name()).map(|(_, text)| text.as_str())
    };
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
        Key::Params if model.is_some() => None,
        // A size means nothing without its model.
        Key::Size if model.is_none() && params.is_none() => None,
        Key::Quant => read(key).or_else(|| named.as_ref()?.quant.map(Value::Quant)),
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

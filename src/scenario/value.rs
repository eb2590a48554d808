//! What a field holds, read from text and written back.

use std::fmt;
use std::sync::Arc;

use super::kind::{Choices, Kind, MAX_BANDWIDTHS, MAX_TEXT_CHARS};
use super::{Field, Key, Named, Offered, OwnModel, OwnPrice, number};
use crate::catalog::{self, Device, Model, Quant};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    /// The id of one of the field's choices.
    Choice(&'static str),
    Model(&'static Model),
    Quant(&'static Quant),
    Devices(Vec<&'static Device>),
    Shape(Arc<OwnModel>),
    Text(String),
    Numbers(Vec<f64>),
    Keys(Vec<Key>),
}

/// A value that cannot be used, and why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct Problem {
    /// The key as the link spelt it, such as `b.bw`.
    pub name: String,
    pub cause: String,
}

impl Problem {
    pub fn new(key: Key, cause: String) -> Self {
        Self { name: key.name().into(), cause }
    }
}

impl Value {
    /// Reads the text of a field. Empty text is `None`: it unsets the key.
    pub fn read(key: Key, text: &str) -> Result<Option<Self>, Problem> {
        if !key.field().kind.is_preset() || text.trim().is_empty() {
            return Self::read_unnamed(key, text);
        }
        let named = Named::read(key, text.trim());
        named.map(|named| Some(named.value)).map_err(|unnamed| Problem::new(key, unnamed.cause))
    }

    /// The same for any key but a preset's, without the resolver, which is large.
    pub fn read_unnamed(key: Key, text: &str) -> Result<Option<Self>, Problem> {
        let text = text.trim();
        if text.is_empty() {
            return Ok(None);
        }
        let value = Self::literal(key, text);
        value.map(Some).map_err(|cause| Problem::new(key, cause))
    }

    /// Reads a value that is no preset's name, and so does not reach the resolver.
    pub(crate) fn literal(key: Key, text: &str) -> Result<Self, String> {
        read(key.field().kind, text)
    }

    /// With its field's label and unit: "Prefill chunk 2,048 tokens".
    pub fn describe(&self, key: Key) -> String {
        let Field { label, kind, .. } = key.field();
        let text = match (self, kind) {
            (Self::Number(number), _) => kind.show(*number),
            (Self::Choice(id), Kind::Choice(choices)) => catalog::by_id(choices, id).1.into(),
            _ => self.to_string(),
        };
        let unit = kind.scale().map_or("", |(unit, ..)| unit.symbol);
        format!("{label} {text} {unit}").trim_end().into()
    }

    /// What a person calls it: a preset by its name, and anything else as a link has it.
    pub fn title(&self) -> String {
        match self {
            Self::Model(model) => model.name.clone(),
            Self::Quant(quant) => quant.name.clone(),
            Self::Devices(devices) => {
                devices.iter().map(|device| device.short_name()).collect::<Vec<_>>().join(", ")
            }
            _ => self.to_string(),
        }
    }

    /// Says how `text` was read, where a person could have meant something else.
    pub fn echo(&self, key: Key, text: &str) -> Option<String> {
        match self {
            Self::Number(value) => number::echo(text, *value, key.field().kind),
            _ => None,
        }
    }
}

fn read(kind: Kind, text: &str) -> Result<Value, String> {
    Ok(match kind {
        Kind::Number(..) | Kind::Count(..) | Kind::Tokens(..) => Value::Number(number(text, kind)?),
        Kind::Choice(choices) => Value::Choice(choice(choices, text)?),
        Kind::Model | Kind::Quant | Kind::Devices => return Err("takes a name".into()),
        Kind::Shape => Value::Shape(Arc::new(text.parse()?)),
        Kind::Text if text.chars().count() > MAX_TEXT_CHARS => {
            return Err(format!("may have at most {MAX_TEXT_CHARS} characters"));
        }
        Kind::Text if text.contains(char::is_control) => {
            return Err("must be one line of text".into());
        }
        Kind::Text => Value::Text(text.into()),
        Kind::Prices => OwnPrice::list(text).map(|_| Value::Text(text.into()))?,
        Kind::Bandwidths => Value::Numbers(bandwidths(text)?),
        Kind::Keys if text.eq_ignore_ascii_case("none") => Value::Keys(Vec::new()),
        Kind::Keys => Offered::value(text)?,
    })
}

fn number(text: &str, kind: Kind) -> Result<f64, String> {
    number::read(text, kind).map_err(|cause| format!("{} {cause}", quoted(text)))
}

fn choice(choices: Choices, text: &str) -> Result<&'static str, String> {
    // Punctuation does not matter in a name, but a sign or a point does in a number.
    let is_odd_number = number::decimal(text, 0).is_some() && text.len() > 1;
    let found = if is_odd_number { None } else { catalog::find(choices, text) };
    found.map(|choice| choice.0).ok_or_else(|| {
        let ids: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        format!("{} is not one of {}", quoted(text), ids.join(", "))
    })
}

fn bandwidths(text: &str) -> Result<Vec<f64>, String> {
    let mut texts: Vec<String> = Vec::new();
    for item in text.split([' ', ';']).flat_map(parted_at_commas) {
        match texts.last_mut() {
            Some(number) if item.to_ascii_lowercase().ends_with("b/s") && item.len() == 4 => {
                *number += item;
            }
            _ => texts.push(item.into()),
        }
    }
    if !(1..=MAX_BANDWIDTHS).contains(&texts.len()) {
        return Err(format!("must list from 1 to {MAX_BANDWIDTHS} bandwidths"));
    }
    texts.iter().map(|text| number(text, Key::Bandwidth.field().kind)).collect()
}

/// No memory is as slow as 9 GB/s, so a comma between one digit and three groups them.
fn parted_at_commas(word: &str) -> Vec<&str> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (mut items, mut start) = (Vec::new(), 0);
    for (at, _) in word.match_indices(',') {
        let groups = at == start + 1 && digits(&word[at + 1..]) == 3;
        if !groups {
            items.push(&word[start..at]);
            start = at + 1;
        }
    }
    items.into_iter().chain([&word[start..]]).filter(|item| !item.is_empty()).collect()
}

/// The user's text in a message: cut short, and with nothing that a terminal would obey.
pub(super) fn quoted(text: &str) -> String {
    let shown: String = text.chars().filter(|c| !c.is_control()).take(40).collect();
    format!("“{shown}{}”", if text.chars().count() > 40 { "…" } else { "" })
}

/// The text that reads back as this value.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let items: Vec<String> = match self {
            Self::Number(number) => return write!(out, "{number}"),
            Self::Choice(id) => return out.write_str(id),
            Self::Model(model) => return out.write_str(&model.id),
            Self::Quant(quant) => return out.write_str(&quant.id),
            Self::Shape(model) => return model.fmt(out),
            Self::Text(text) => return out.write_str(text),
            Self::Keys(keys) if keys.is_empty() => return out.write_str("none"),
            Self::Keys(keys) => keys.iter().map(|key| key.name().into()).collect(),
            Self::Devices(devices) => devices.iter().map(|device| device.id.clone()).collect(),
            // A lone digit and the next number could be read back as one.
            Self::Numbers(numbers) => numbers
                .iter()
                .map(|number| format!("{number}{}", if *number < 10.0 { " " } else { "" }))
                .collect(),
        };
        out.write_str(&items.join(","))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&'static str> for Value {
    fn from(id: &'static str) -> Self {
        Self::Choice(id)
    }
}

impl From<&'static Device> for Value {
    fn from(device: &'static Device) -> Self {
        Self::Devices(vec![device])
    }
}

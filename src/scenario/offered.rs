//! The inputs that an embed offers, as `edit` lists them: `batch,context:0..128k,quant:q8_0:f16`.

use std::fmt;

use super::link::spelt;
use super::value::quoted;
use super::{Key, Named, Settings, Value};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offered {
    pub key: Key,
    pub among: Among,
}

/// What the writer lets the reader choose among.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Among {
    Any,
    /// The ends of a slider.
    Range(f64, f64),
    List(Vec<Value>),
}

impl Offered {
    pub(crate) const MOST_LISTED: usize = 12;

    pub fn new(key: Key, among: Among) -> Self {
        Self { key, among }
    }

    /// Whether an embed can offer this key.
    pub fn can_be(key: Key) -> bool {
        !key.is_of_the_page() && key != Key::Shape
    }

    /// The value of `edit`. Bare keys are held as keys, and anything more as its checked text.
    pub(super) fn value(text: &str) -> Result<Value, String> {
        let all = Self::list(text)?;
        if text.contains(':') {
            return Ok(Value::Text(text.into()));
        }
        Ok(Value::Keys(all.iter().map(|offered| offered.key).collect()))
    }

    fn list(text: &str) -> Result<Vec<Self>, String> {
        let mut all: Vec<Self> = Vec::new();
        for item in text.split([',', ' ', ';']).filter(|item| !item.is_empty()) {
            let offered = Self::read(item)?;
            match all.iter().find(|earlier| earlier.key == offered.key) {
                None => all.push(offered),
                Some(earlier) if earlier.among == Among::Any && offered.among == Among::Any => {}
                Some(_) => return Err(format!("has {} twice", offered.key.name())),
            }
        }
        Ok(all)
    }

    fn read(item: &str) -> Result<Self, String> {
        let mut parts = item.split(':');
        let name = parts.next().unwrap_or_default();
        let Some(key) = Key::named(name).filter(|key| Self::can_be(*key)) else {
            return Err(format!("{} is not an input", quoted(name)));
        };
        let among = among(key, &parts.collect::<Vec<_>>());
        Ok(Self { key, among: among.map_err(|cause| format!("for {}, {cause}", key.name()))? })
    }
}

fn among(key: Key, texts: &[&str]) -> Result<Among, String> {
    let read = |text: &str| {
        if !key.field().kind.is_preset() {
            return Value::literal(key, text);
        }
        let named = Named::by_id(key, &text.to_ascii_lowercase());
        named.map(|it| it.value).ok_or_else(|| format!("{} is not a preset’s id", quoted(text)))
    };
    match texts {
        [] => Ok(Among::Any),
        _ if texts.contains(&"") => Err("a value is missing after a colon".into()),
        [only] if let Some((low, high)) = only.split_once("..") => {
            match (read(low)?, read(high)?) {
                (Value::Number(low), Value::Number(high)) if low < high => {
                    Ok(Among::Range(low, high))
                }
                _ => Err("a slider runs from a number to a greater one".into()),
            }
        }
        _ if texts.len() > Offered::MOST_LISTED => {
            Err(format!("list at most {} values", Offered::MOST_LISTED))
        }
        _ => {
            let mut values = Vec::new();
            for text in texts {
                let value = read(text)?;
                if values.contains(&value) {
                    return Err(format!("{} is listed twice", quoted(text)));
                }
                values.push(value);
            }
            Ok(Among::List(values))
        }
    }
}

/// The item that reads back as this.
impl fmt::Display for Offered {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = |value: &Value| spelt(self.key, value);
        out.write_str(self.key.name())?;
        match &self.among {
            Among::Any => Ok(()),
            Among::Range(low, high) => {
                write!(out, ":{}..{}", text(&(*low).into()), text(&(*high).into()))
            }
            Among::List(values) => values.iter().try_for_each(|it| write!(out, ":{}", text(it))),
        }
    }
}

impl Settings {
    /// What `edit` lists, in the writer's order.
    pub fn offered(&self) -> Vec<Offered> {
        match self.get(Key::Editable) {
            Some(Value::Keys(keys)) => {
                keys.iter().map(|key| Offered::new(*key, Among::Any)).collect()
            }
            Some(Value::Text(text)) => Offered::list(text).unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}

//! Finds a setting under any of its spellings, wherever the file or its family puts it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde_json::Value;

use super::spellings;
use crate::import::refusal::bad_value;
use crate::import::{MAX_LAYERS, Refusal, Result};

/// Where multimodal models keep their text model's settings.
const WRAPPERS: [&str; 4] =
    ["text_config", "llm_config", "language_config", "thinker_config.text_config"];

const MAX_COUNT: f64 = 1e10;
const MOST_UNREAD_NAMED: usize = 12;

/// What each `model_type` leaves unsaid: the defaults of its class in transformers, and traits of
/// its code, such as `ffn_matrices`, that no config has a key for.
pub fn families() -> Value {
    serde_json::from_str(include_str!("families.json")).unwrap_or_default()
}

/// A config's settings, as the whole model or one layer sees them.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    layer_overrides: Option<&'a Value>,
    text_model: Option<&'a Value>,
    file: &'a Value,
    defaults: Option<&'a Value>,
    layer: usize,
    asked: &'a Asked,
}

/// The keys that have been asked for, in the code's spelling.
pub type Asked = RefCell<BTreeSet<String>>;

impl<'a> Keys<'a> {
    pub fn new(file: &'a Value, families: &'a Value, asked: &'a Asked) -> Self {
        let text_model = WRAPPERS.iter().find_map(|wrapper| find(file, wrapper));
        let keys =
            Self { layer_overrides: None, text_model, file, defaults: None, layer: 0, asked };
        let family = keys.family();
        let mut known = families.as_object().into_iter().flatten();
        let entry = known.find(|(names, _)| names.split(' ').any(|name| name == family));
        Self { defaults: entry.map(|(_, defaults)| defaults), ..keys }
    }

    /// The settings of one layer: lists of numbers give its entry.
    pub fn for_layer(self, layer: usize) -> Self {
        let spellings = [format!("{layer}"), format!("{layer:02}"), format!("{layer:03}")];
        let layer_overrides = self
            .get("per_layer_config")
            .and_then(|layers| spellings.iter().find_map(|index| layers.get(index)))
            .or_else(|| self.list("block_configs")?.get(layer));
        Self { layer_overrides, layer, ..self }
    }

    pub fn family(self) -> &'a str {
        self.text("model_type")
            .unwrap_or_default()
            .trim_end_matches("_model")
            .trim_end_matches("_text")
    }

    pub fn is_familiar(self) -> bool {
        self.defaults.is_some()
    }

    pub fn get(self, key: &str) -> Option<&'a Value> {
        if !self.asked.borrow().contains(key) {
            self.asked.borrow_mut().insert(key.into());
        }
        let spellings = spellings::of(&key);
        let places = [self.layer_overrides, self.text_model, Some(self.file), self.defaults];
        places
            .into_iter()
            .flatten()
            .find_map(|place| spellings.iter().find_map(|spelling| find(place, spelling)))
    }

    /// The file's counts and lists that nothing has asked for, and that may describe weights. A
    /// familiar family has many harmless ones, so there the name must speak of a size.
    pub fn unread(self) -> Vec<&'a str> {
        let asked = self.asked.borrow();
        let is_read = |name: &str| {
            let is_it = |spelling: &&str| spelling.split('.').next() == Some(name);
            asked.iter().any(|key| spellings::of(&key.as_str()).iter().any(is_it))
                || spellings::is_understood(name)
        };
        let is_shaping = |name: &str, value: &Value| {
            let is_count = |value: &Value| value.as_u64() > Some(1) || value.get(0).is_some();
            let inside = value.as_object().into_iter().flatten();
            (is_count(value) && (!self.is_familiar() || spellings::bears_a_size(name)))
                || inside
                    .into_iter()
                    .any(|(name, it)| is_count(it) && spellings::bears_a_size(name))
        };
        let settings = self.text_model.unwrap_or(self.file).as_object().into_iter().flatten();
        let unread = settings.filter(|(name, value)| is_shaping(name, value) && !is_read(name));
        unread.map(|(name, _)| name.as_str()).take(MOST_UNREAD_NAMED).collect()
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_str()
    }

    pub fn switch(self, key: &str) -> Option<bool> {
        let value = self.get(key)?;
        let spelt = || value.as_str()?.to_ascii_lowercase().parse().ok();
        value.as_bool().or_else(spelt).or_else(|| Some(value.as_f64()? != 0.0))
    }

    pub fn flag(self, key: &str) -> bool {
        self.switch(key) == Some(true)
    }

    /// A list, unless it is empty: configs use an empty one to mean "the default".
    pub fn list(self, key: &str) -> Option<&'a [Value]> {
        self.get(key)?.as_array().map(Vec::as_slice).filter(|list| !list.is_empty())
    }

    /// This layer's entry in a list that has one for each layer.
    pub fn entry(self, key: &str) -> Result<Option<&'a Value>> {
        let too_short = || bad_value(key, "a list with an entry for each layer", &"shorter".into());
        self.list(key).map(|list| list.get(self.layer).ok_or_else(too_short)).transpose()
    }

    /// Whether a list of layer numbers names this layer; `None` without such a list.
    pub fn names_layer(self, key: &str) -> Option<bool> {
        let layers = self.get(key)?;
        Some(match layers.as_str() {
            Some(text) => {
                text.split(',').take(MAX_LAYERS).any(|it| it.trim().parse() == Ok(self.layer))
            }
            None => layers.as_array()?.iter().take(MAX_LAYERS).any(|it| *it == self.layer),
        })
    }

    pub fn count(self, key: &str) -> Result<Option<f64>> {
        let value = match self.get(key) {
            Some(Value::Array(_)) => self.entry(key)?,
            other => other,
        };
        value.map(|value| whole(key, value)).transpose()
    }

    /// A count for which zero means "absent".
    pub fn size(self, key: &str) -> Result<Option<f64>> {
        Ok(self.count(key)?.filter(|&count| count > 0.0))
    }

    pub fn need(self, key: &str) -> Result<f64> {
        match self.count(key)? {
            Some(0.0) => Err(bad_value(key, "at least 1", &0.into())),
            Some(count) => Ok(count),
            None => Err(Refusal::MissingKey(key.into())),
        }
    }
}

pub fn whole(key: &str, value: &Value) -> Result<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number
        .filter(|number| number.fract() == 0.0 && (0.0..=MAX_COUNT).contains(number))
        .ok_or_else(|| bad_value(key, "a whole number from 0 to ten billion", value))
}

fn find<'a>(object: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(object, |value, key| value.get(key)).filter(|value| !value.is_null())
}

//! The keys of one setup, and changes to them.

use super::{Key, Value};

/// The keys that are set, in the order of a link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(Vec<(Key, Value)>);

/// Keys to set or, with `None`, to unset.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes(Vec<(Key, Option<Value>)>);

impl Settings {
    pub fn get(&self, key: Key) -> Option<&Value> {
        self.0.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    pub fn number(&self, key: Key) -> Option<f64> {
        if let Value::Number(number) = self.get(key)? { Some(*number) } else { None }
    }

    /// A percentage as a fraction of 1.
    pub fn share(&self, key: Key) -> Option<f64> {
        self.number(key).map(|percent| percent / 100.0)
    }

    pub fn choice(&self, key: Key) -> Option<&'static str> {
        if let Value::Choice(id) = self.get(key)? { Some(id) } else { None }
    }

    pub fn text(&self, key: Key) -> Option<&str> {
        if let Value::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// Whether this key alone stands for the model or the machine, with no preset behind it.
    pub fn rests_on(&self, key: Key) -> bool {
        let alternatives: &[Key] = match key {
            Key::Params => &[Key::Model, Key::Shape],
            Key::Bandwidth => &[Key::Device],
            Key::Decode => &[Key::Device, Key::Bandwidth, Key::Prefill],
            Key::Prefill => &[Key::Device, Key::Bandwidth, Key::Decode],
            _ => return false,
        };
        self.has(key) && !alternatives.iter().any(|other| self.has(*other))
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Key, Value)> {
        self.0.iter()
    }

    pub fn set(&mut self, key: Key, value: Option<Value>) {
        self.0.retain(|entry| entry.0 != key);
        if let Some(value) = value {
            let at = self.0.partition_point(|entry| entry.0 < key);
            self.0.insert(at, (key, value));
        }
    }

    /// A copy with one key changed and nothing else.
    pub fn with(&self, key: Key, value: impl Into<Value>) -> Self {
        let mut changed = self.clone();
        changed.set(key, Some(value.into()));
        changed
    }

    /// A copy with the changes made. A new model or device takes the old one's keys with it.
    pub fn changed(&self, changes: &Changes) -> Self {
        let mut copy = self.clone();
        for (key, value) in &changes.0 {
            copy.0.retain(|entry| !key.governs(entry.0));
            copy.set(*key, value.clone());
        }
        copy
    }

    pub fn only(&self, keep: impl Fn(Key) -> bool) -> Self {
        Self(self.0.iter().filter(|entry| keep(entry.0)).cloned().collect())
    }
}

impl Changes {
    /// One change, to which more can be added.
    pub fn of(key: Key, value: impl Into<Value>) -> Self {
        Self::default().and(key, value)
    }

    pub fn and(self, key: Key, value: impl Into<Value>) -> Self {
        self.and_maybe(key, Some(value.into()))
    }

    pub fn without(self, key: Key) -> Self {
        self.and_maybe(key, None)
    }

    pub fn and_maybe(mut self, key: Key, value: Option<Value>) -> Self {
        self.forget(key);
        let at = self.0.partition_point(|entry| entry.0 < key);
        self.0.insert(at, (key, value));
        self
    }

    /// These changes followed by `later` ones.
    pub fn then(mut self, later: &Self) -> Self {
        for (key, value) in &later.0 {
            self.0.retain(|entry| !key.governs(entry.0));
            self = self.and_maybe(*key, value.clone());
        }
        self
    }

    /// These changes, and whatever more it takes to turn `from` into `to`.
    pub fn completed(mut self, from: &Settings, to: &Settings) -> Self {
        let mut so_far = from.changed(&self);
        for field in super::FIELDS {
            if so_far.get(field.key) != to.get(field.key) {
                self = self.and_maybe(field.key, to.get(field.key).cloned());
                so_far = from.changed(&self);
            }
        }
        self
    }

    pub fn forget(&mut self, key: Key) {
        self.0.retain(|entry| entry.0 != key);
    }

    pub fn touches(&self, key: Key) -> bool {
        self.0.iter().any(|entry| entry.0 == key)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Key, Option<Value>)> {
        self.0.iter()
    }
}

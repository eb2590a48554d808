//! What is kept of one file's header.

use std::collections::BTreeMap;

use super::types;
use crate::import::text::excerpt;
use crate::import::{Refusal, Result};

/// The metadata and tensor list of one GGUF file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub(super) metadata: Metadata,
    pub(super) tensors: Vec<Tensor>,
    file_size: Option<u64>,
    data_start: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tensor {
    pub name: String,
    pub params: f64,
    pub type_id: u32,
    /// From the start of the data.
    pub offset: f64,
    pub bytes: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata(BTreeMap<String, Value>);

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Text(String),
    List(Vec<f64>),
}

impl Header {
    pub(super) fn new(file_size: Option<u64>) -> Self {
        Self { file_size, ..Self::default() }
    }

    /// Sizes the tensors, now that the header is known to be `length` bytes long.
    pub(super) fn finish(mut self, length: u64) -> Result<Self> {
        let alignment = self.metadata.number("general.alignment").filter(|&bytes| bytes >= 1.0);
        let alignment = alignment.unwrap_or(32.0);
        self.data_start = (length as f64 / alignment).ceil() * alignment;
        self.tensors.sort_by(|a, b| a.offset.total_cmp(&b.offset));
        let mut end = self.file_size.map(|size| size as f64 - self.data_start);
        for tensor in self.tensors.iter_mut().rev() {
            // Forks of llama.cpp have types of their own. Such a tensor fills the room it is given.
            let room = end.map(|end| end - tensor.offset).filter(|&room| room > 0.0);
            let bytes = types::bytes(tensor.type_id, tensor.params).or(room);
            tensor.bytes = bytes.ok_or_else(|| {
                Refusal::Unsupported(format!("tensors of the unknown type {}", tensor.type_id))
            })?;
            end = Some(tensor.offset);
        }
        Ok(self)
    }

    /// How far the file falls short of its last tensor's end.
    pub(super) fn missing_bytes(&self) -> f64 {
        let (Some(size), Some(last)) = (self.file_size, self.tensors.last()) else { return 0.0 };
        (self.data_start + last.offset + last.bytes - size as f64).max(0.0)
    }
}

impl Tensor {
    /// Parts `blk.7.attn_q.weight` into 7 and `attn_q.weight`.
    pub fn in_layer(&self) -> Option<(usize, &str)> {
        let (layer, part) = self.name.strip_prefix("blk.")?.split_once('.')?;
        Some((layer.parse().ok()?, part))
    }
}

/// `text` and `number` take a whole key. The others take what follows the architecture's name.
impl Metadata {
    pub fn insert(&mut self, key: String, value: Value) {
        self.0.insert(key, value);
    }

    pub fn architecture(&self) -> &str {
        self.text("general.architecture").unwrap_or_default()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        match self.0.get(key)? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        match self.0.get(key)? {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(&format!("{}.{key}", self.architecture()))
    }

    /// One layer's value of a number that may be a list with an entry for each layer.
    pub fn at(&self, key: &str, layer: usize) -> Option<f64> {
        match self.get(key)? {
            Value::Number(number) => Some(*number),
            Value::List(list) => list.get(layer).copied(),
            Value::Text(_) => None,
        }
    }

    /// A number, or the largest in a list, unless it is zero.
    pub fn largest(&self, key: &str) -> Option<f64> {
        let largest = match self.get(key)? {
            Value::List(list) => list.iter().copied().reduce(f64::max),
            _ => self.at(key, 0),
        };
        largest.filter(|&number| number > 0.0)
    }

    pub fn need(&self, key: &str) -> Result<f64> {
        let missing = || Refusal::MissingKey(format!("{}.{key}", excerpt(self.architecture())));
        self.largest(key).ok_or_else(missing)
    }
}

//! The prices that a user sets in place of the listed ones: `rtx-3090:900,m4-max-40c:64:2100`.

use std::fmt;

use super::value::quoted;
use super::{Key, Settings, Value};
use crate::catalog::{Catalog, Device};

const MOST: usize = 100;

/// For one device, in one of its sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnPrice {
    pub device: &'static Device,
    pub memory_gb: f64,
    pub usd: f64,
}

impl OwnPrice {
    /// Those under `prices` or under `rents`.
    pub fn all(settings: &Settings, key: Key) -> Vec<Self> {
        settings.text(key).and_then(|text| Self::list(text).ok()).unwrap_or_default()
    }

    pub(super) fn list(text: &str) -> Result<Vec<Self>, String> {
        if text.split(',').count() > MOST {
            return Err(format!("may list at most {MOST} prices"));
        }
        let read = |item| {
            Self::read(item).ok_or_else(|| {
                format!("{} is not a device’s id, a size that it is sold in and a price, as in rtx-3090:24:900", quoted(item))
            })
        };
        text.split(',').map(read).collect()
    }

    /// Without a size it is the largest, as everywhere.
    fn read(item: &str) -> Option<Self> {
        let number = |text| match Value::literal(Key::Price, text) {
            Ok(Value::Number(number)) => Some(number),
            _ => None,
        };
        let (id, rest) = item.split_once(':')?;
        let device = Catalog::figures().devices.iter().find(|device| device.id == id.trim())?;
        let (memory_gb, usd) = match rest.split_once(':') {
            Some((size, usd)) => (number(size)?, number(usd)?),
            None => (device.largest_memory_gb(), number(rest)?),
        };
        let is_plain = !item.contains(char::is_control);
        (is_plain && device.memory_gb.contains(&memory_gb)).then_some(Self {
            device,
            memory_gb,
            usd,
        })
    }
}

impl fmt::Display for OwnPrice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.device.id, self.memory_gb, self.usd)
    }
}

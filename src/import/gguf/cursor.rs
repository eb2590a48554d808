//! Reads GGUF's little-endian values from the bytes that have arrived so far.

use crate::import::Refusal;

/// Why an item could not be read.
pub enum Stop {
    /// It runs past the bytes at hand, so it is read again when there are more.
    Starved,
    Refused(Refusal),
}

pub type Step<T> = Result<T, Stop>;

pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Step<&'a [u8]> {
        self.0.split_off(..length).ok_or(Stop::Starved)
    }

    pub fn u32(&mut self) -> Step<u32> {
        Ok(unsigned(self.take(4)?) as u32)
    }

    pub fn u64(&mut self) -> Step<u64> {
        Ok(unsigned(self.take(8)?))
    }

    /// A 64-bit count of `what`, refused before anything is done with it if it is over `limit`.
    pub fn count(&mut self, what: &'static str, limit: u64) -> Step<u64> {
        match self.u64()? {
            claimed if claimed > limit => {
                Err(Stop::Refused(Refusal::TooMany { what, claimed, limit }))
            }
            count => Ok(count),
        }
    }

    pub fn text(&mut self, length: u64) -> Step<String> {
        Ok(String::from_utf8_lossy(self.take(length as usize)?).into_owned())
    }
}

/// One of the value types that are numbers.
#[derive(Clone, Copy)]
pub struct Scalar {
    id: u32,
    pub bytes: usize,
}

impl Scalar {
    pub fn new(id: u32) -> Step<Self> {
        let bytes = match id {
            0 | 1 | 7 => 1,
            2 | 3 => 2,
            4..=6 => 4,
            10..=12 => 8,
            9 => return Err(damaged("it nests one list inside another")),
            _ => return Err(damaged(format!("it has a value of the unknown type {id}"))),
        };
        Ok(Self { id, bytes })
    }

    pub fn decode(self, bytes: &[u8]) -> f64 {
        let raw = unsigned(bytes);
        let spare_bits = 64 - 8 * self.bytes;
        match self.id {
            1 | 3 | 5 | 11 => ((raw << spare_bits).cast_signed() >> spare_bits) as f64,
            6 => f32::from_bits(raw as u32).into(),
            12 => f64::from_bits(raw),
            _ => raw as f64,
        }
    }
}

pub fn damaged(how: impl Into<String>) -> Stop {
    Stop::Refused(Refusal::GgufDamaged(how.into()))
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

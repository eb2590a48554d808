//! Walks a header as its slices arrive. The header does not state its length, and most of it is
//! the tokenizer, which is stepped over and never held.

use super::cursor::{Cursor, Scalar, Step, Stop, damaged};
use super::header::{Header, Tensor, Value};
use super::{WANTED, is_gguf};
use crate::import::{Refusal, Result, text};

const MAX_HEADER_BYTES: u64 = 128 << 20;
const MAX_PAIRS: u64 = 4096;
const MAX_TENSORS: u64 = 131_072;
const MAX_NAME_BYTES: u64 = 256;
const MAX_DIMENSIONS: u32 = 4;
/// Longer strings and lists belong to the tokenizer or the chat template.
const LONGEST_KEPT: u64 = 1024;
/// However large a slice is, only this much of it is copied at a time.
const PIECE_BYTES: usize = 64 << 10;

const STRING: u32 = 8;
const LIST: u32 = 9;

/// Reads a header from a file's consecutive slices.
pub struct Reader {
    /// The start of an item that the last slice cut through.
    pending: Vec<u8>,
    fed: u64,
    /// What is still to come, once the counts at the start have been read.
    left: Option<Left>,
    header: Header,
}

#[derive(Clone, Copy, Default)]
struct Left {
    bytes_to_skip: u64,
    strings_to_skip: u64,
    pairs: u64,
    tensors: u64,
}

impl Reader {
    /// With the file's size, an unfinished download is noticed.
    pub fn new(file_size: Option<u64>) -> Self {
        Self { pending: Vec::new(), fed: 0, left: None, header: Header::new(file_size) }
    }

    /// Takes the next slice, of any size, and returns the header once it is whole.
    pub fn feed(&mut self, slice: &[u8]) -> Result<Option<Header>> {
        for piece in slice.chunks(PIECE_BYTES) {
            self.pending.extend_from_slice(piece);
            self.fed += piece.len() as u64;
            match self.read_pending() {
                Ok(()) => {
                    let length = self.fed - self.pending.len() as u64;
                    return std::mem::take(&mut self.header).finish(length).map(Some);
                }
                Err(Stop::Refused(refusal)) => return Err(refusal),
                Err(Stop::Starved) if self.fed > MAX_HEADER_BYTES => {
                    let mebibytes = (MAX_HEADER_BYTES >> 20) as usize;
                    return Err(Refusal::TooLarge { what: "a GGUF header", mebibytes });
                }
                Err(Stop::Starved) => {}
            }
        }
        Ok(None)
    }

    /// The refusal for a file that ended before its header did.
    pub fn cut_short(&self) -> Refusal {
        match self.left {
            None if self.fed == 0 => Refusal::Empty,
            None if !is_gguf(&self.pending) => Refusal::NotGguf,
            _ => Refusal::GgufCutShort(self.fed),
        }
    }

    /// Reads whole items until the header ends, and keeps the bytes after the last of them.
    fn read_pending(&mut self) -> Step<()> {
        let mut pending = std::mem::take(&mut self.pending);
        let mut rest = pending.as_slice();
        let outcome = loop {
            let mut cursor = Cursor(rest);
            match self.read_item(&mut cursor) {
                Ok(Some(left)) => (self.left, rest) = (Some(left), cursor.0),
                Ok(None) => break Ok(()),
                Err(stop) => break Err(stop),
            }
        };
        pending.drain(..pending.len() - rest.len());
        self.pending = pending;
        outcome
    }

    /// Reads one item and returns what is left after it, or `None` at the header's end.
    fn read_item(&mut self, cursor: &mut Cursor) -> Step<Option<Left>> {
        let Some(mut left) = self.left else { return counts(cursor).map(Some) };
        if left.bytes_to_skip > 0 {
            let length = left.bytes_to_skip.min(cursor.0.len().max(1) as u64);
            cursor.take(length as usize)?;
            left.bytes_to_skip -= length;
        } else if left.strings_to_skip > 0 {
            left.bytes_to_skip = cursor.count("bytes in a string", MAX_HEADER_BYTES)?;
            left.strings_to_skip -= 1;
        } else if left.pairs > 0 {
            let key = name(cursor)?;
            if let Some(value) = value(cursor, &mut left)? {
                self.header.metadata.insert(key, value);
            }
            left.pairs -= 1;
        } else if left.tensors > 0 {
            self.header.tensors.push(tensor(cursor)?);
            left.tensors -= 1;
        } else {
            return Ok(None);
        }
        Ok(Some(left))
    }
}

fn counts(cursor: &mut Cursor) -> Step<Left> {
    let at_hand = cursor.0;
    let mut start = Cursor(cursor.take(24)?);
    if !is_gguf(start.take(4)?) {
        return Err(Stop::Refused(text::wrong_kind(at_hand, WANTED).unwrap_or(Refusal::NotGguf)));
    }
    match start.u32()? {
        2 | 3 => {}
        version if version.swap_bytes() <= 3 && version > 0 => {
            let found = "a big-endian GGUF file";
            return Err(Stop::Refused(Refusal::WrongKind { found, wanted: "a little-endian one" }));
        }
        version => return Err(Stop::Refused(Refusal::GgufVersion(version))),
    }
    let tensors = start.count("tensors", MAX_TENSORS)?;
    Ok(Left { tensors, pairs: start.count("metadata entries", MAX_PAIRS)?, ..Left::default() })
}

fn name(cursor: &mut Cursor) -> Step<String> {
    let length = cursor.count("bytes in a name", MAX_NAME_BYTES)?;
    cursor.text(length)
}

/// A value that is too long to keep is noted in `left`, to be skipped.
fn value(cursor: &mut Cursor, left: &mut Left) -> Step<Option<Value>> {
    match cursor.u32()? {
        STRING => match cursor.count("bytes in a string", MAX_HEADER_BYTES)? {
            length @ ..=LONGEST_KEPT => Ok(Some(Value::Text(cursor.text(length)?))),
            length => {
                left.bytes_to_skip = length;
                Ok(None)
            }
        },
        LIST => list(cursor, left),
        id => {
            let scalar = Scalar::new(id)?;
            Ok(Some(Value::Number(scalar.decode(cursor.take(scalar.bytes)?))))
        }
    }
}

fn list(cursor: &mut Cursor, left: &mut Left) -> Step<Option<Value>> {
    let id = cursor.u32()?;
    let length = cursor.count("entries in a list", MAX_HEADER_BYTES / 8)?;
    if id == STRING {
        left.strings_to_skip = length;
        return Ok(None);
    }
    let scalar = Scalar::new(id)?;
    if length > LONGEST_KEPT {
        left.bytes_to_skip = length * scalar.bytes as u64;
        return Ok(None);
    }
    let entries = cursor.take(length as usize * scalar.bytes)?.chunks(scalar.bytes);
    Ok(Some(Value::List(entries.map(|bytes| scalar.decode(bytes)).collect())))
}

fn tensor(cursor: &mut Cursor) -> Step<Tensor> {
    let name = name(cursor)?;
    let dimensions = cursor.u32()?;
    if dimensions > MAX_DIMENSIONS {
        return Err(damaged(format!("a tensor claims {dimensions} dimensions")));
    }
    let mut params = 1.0;
    for _ in 0..dimensions {
        params *= cursor.count("rows or columns in a tensor", 1 << 40)? as f64;
    }
    Ok(Tensor { name, params, type_id: cursor.u32()?, offset: cursor.u64()? as f64, bytes: 0.0 })
}

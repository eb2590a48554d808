//! Queries, one a line, as they arrive on a stream.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;
use tokenpace::scenario::MAX_LINK_BYTES;

use crate::Fallible;

/// The outer error is the stream's, and the inner one is that of one line.
pub fn of(stream: impl Read) -> impl Iterator<Item = io::Result<Fallible<String>>> {
    let mut text = BufReader::new(DecodeReaderBytes::new(stream));
    std::iter::from_fn(move || next(&mut text).transpose())
}

fn next(text: &mut impl BufRead) -> io::Result<Option<Fallible<String>>> {
    let mut line = Vec::new();
    // What is past a link's limit is refused for its length, so it need not be kept.
    if text.take(2 * MAX_LINK_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.contains(&0) {
        return Err(io::Error::other(
            "standard input is neither UTF-8 nor UTF-16 with a byte-order mark",
        ));
    }
    if !line.ends_with(b"\n") {
        text.skip_until(b'\n')?;
    }
    Ok(Some(match String::from_utf8(line) {
        Ok(line) => Ok(line.trim().into()),
        Err(_) => Err("the line is not UTF-8 text".into()),
    }))
}

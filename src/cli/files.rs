//! Reading the user's files from disk, never more of them than is needed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::{Value, json};
use tokenpace::import::{self, Imported, Refusal, Run, config, gguf, log};

use crate::Fallible;

pub fn model(path: &Path) -> Fallible<Imported> {
    let read = || -> Fallible<Imported> {
        let mut source = open(path)?;
        let start = at_most(&mut source, config::MAX_BYTES + 1)?;
        if !gguf::is_gguf(&start) {
            return Ok(config::read(&start)?);
        }
        // A pipe cannot be opened again, and has no other shards beside it.
        if !path.is_file() {
            return Ok(gguf::model(&[header(start.as_slice().chain(source), None)?])?);
        }
        let names = gguf::shard_names(&path.to_string_lossy());
        let shards = names.iter().map(Path::new).filter(|shard| shard.exists());
        let headers = shards.map(|shard| header(open(shard)?, Some(shard.metadata()?.len())));
        Ok(gguf::model(&headers.collect::<Fallible<Vec<_>>>()?)?)
    };
    read().map_err(|error| format!("{}: {error}", path.display()).into())
}

/// The runs in a file or, where there is no such file, in the argument itself.
pub fn runs(path: &Path) -> Fallible<Vec<Run>> {
    if path != "-" && !path.exists() {
        match import::runs(path.as_os_str().as_encoded_bytes()) {
            Err(Refusal::NoTimings | Refusal::Empty) => {}
            read => return Ok(read?),
        }
    }
    let read =
        || -> Fallible<_> { Ok(import::runs(&at_most(&mut open(path)?, log::MAX_BYTES + 1)?)?) };
    read().map_err(|error| format!("{}: {error}", path.display()).into())
}

/// The model as a line of `data/models.json`.
pub fn entry(path: &Path) -> Fallible<String> {
    let Imported { name, shape, stored, notes } = model(path)?;
    for note in notes {
        crate::complain(note);
    }
    let name = name.unwrap_or_else(|| "Name this model".into());
    let words: Vec<&str> = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .filter(|word| !word.is_empty())
        .collect();
    let native_quant = stored
        .map(|stored| stored.quant)
        .filter(|quant| ["fp8", "mxfp4"].contains(&quant.as_str()));
    let rest = tidied(
        json!({ "native_quant": native_quant, "shape": shape, "source": { "urls": [], "grade": "counted" } }),
    );
    // The id and the name lead, as in the other entries.
    Ok(format!(
        r#"{{"id":{},"name":{},{}"#,
        json!(words.join("-").to_lowercase()),
        json!(name),
        &rest.to_string()[1..]
    ))
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn header(mut file: impl Read, length: Option<u64>) -> Fallible<gguf::Header> {
    let mut reader = gguf::Reader::new(length);
    loop {
        let slice = at_most(&mut file, gguf::SLICE_BYTES)?;
        if slice.is_empty() {
            return Err(reader.cut_short().into());
        }
        if let Some(header) = reader.feed(&slice)? {
            return Ok(header);
        }
    }
}

fn at_most(source: &mut impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Without nulls, and with whole numbers written as such.
fn tidied(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, tidied(value)))
            .collect(),
        Value::Array(items) => items.into_iter().map(tidied).collect(),
        Value::Number(ref number) => number
            .as_f64()
            .filter(|number| number.fract() == 0.0)
            .map_or(value, |whole| json!(whole as u64)),
        other => other,
    }
}

//! The second program of the site: the parsers, with the browser's I/O around them. It is loaded
//! on demand. Each export gives JSON, or fails with a sentence for the user.

mod hub;

use serde::Serialize;
use tokenpace::import::{Imported, Refusal, claim, config, gguf, log};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, File};

fn main() {}

/// A sentence for the user.
struct Failure(String);

#[wasm_bindgen]
pub async fn model_from_files(files: Vec<File>) -> Result<String, String> {
    json(read_files(&files).await)
}

/// The text is a pasted `config.json`, or says where on the Hub to look.
#[wasm_bindgen]
pub async fn model_from_text(
    text: String,
    cancel: AbortSignal,
    progress: js_sys::Function,
) -> Result<String, String> {
    let is_pasted_file = text.contains(['{', '<']) || text.trim().contains('\n');
    json(if is_pasted_file {
        config::read(text.as_bytes()).map_err(Failure::from)
    } else {
        hub::model(&text, cancel, progress).await
    })
}

#[wasm_bindgen]
pub async fn runs_from_file(file: File) -> Result<String, String> {
    json(slice(&file, 0.0, log::MAX_BYTES + 1).await.and_then(|bytes| Ok(log::read(&bytes)?)))
}

#[wasm_bindgen]
pub fn runs_from_text(text: &str) -> js_sys::Promise {
    let runs = match claim::read(text) {
        Some(claim) => claim.map(|run| vec![run]).map_err(Failure),
        None => log::read(text.as_bytes()).map_err(Failure::from),
    };
    match json(runs) {
        Ok(runs) => js_sys::Promise::resolve(&JsValue::from(runs)).unchecked_into(),
        Err(refusal) => js_sys::Promise::reject(&refusal.into()),
    }
}

async fn read_files(files: &[File]) -> Result<Imported, Failure> {
    let mut headers = Vec::new();
    for file in files {
        if gguf::is_gguf(&slice(file, 0.0, 8).await?) {
            headers.push(header(file).await?);
        }
    }
    if !headers.is_empty() {
        return Ok(gguf::model(&headers)?);
    }
    // Of a model's whole folder, the config is what counts.
    let file = files.iter().find(|file| file.name() == "config.json").or(files.first());
    let file = file.ok_or_else(|| Failure("There is no file to read.".into()))?;
    Ok(config::read(&slice(file, 0.0, config::MAX_BYTES + 1).await?)?)
}

async fn header(file: &File) -> Result<gguf::Header, Failure> {
    let mut reader = gguf::Reader::new(Some(file.size() as u64));
    let mut start = 0.0;
    while start < file.size() {
        if let Some(header) = reader.feed(&slice(file, start, gguf::SLICE_BYTES).await?)? {
            return Ok(header);
        }
        start += gguf::SLICE_BYTES as f64;
    }
    Err(reader.cut_short().into())
}

async fn slice(file: &File, start: f64, length: usize) -> Result<Vec<u8>, Failure> {
    let unreadable = |_| Failure(format!("{} could not be read. Is it a folder?", file.name()));
    let blob = file.slice_with_f64_and_f64(start, start + length as f64).map_err(unreadable)?;
    Ok(js_sys::Uint8Array::new(&JsFuture::from(blob.array_buffer()).await.map_err(unreadable)?)
        .to_vec())
}

fn json(outcome: Result<impl Serialize, Failure>) -> Result<String, String> {
    serde_json::to_string(&outcome.map_err(|failure| failure.0)?).map_err(|error| error.to_string())
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.to_string())
    }
}

//! The browser's I/O around the importers. Files are read here, in slices, and never uploaded.

mod dropped;
mod hub;
mod saved;

use tokenpace::import::{self, Imported, Refusal, Run, config, gguf, log};
use tokenpace::print::count;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, File};

pub use dropped::dropped;
pub use saved::saved_from_file;

/// A sentence for the user.
pub struct Failure(pub String);

/// The text is a pasted `config.json`, or says where on the Hub to look.
pub async fn model_from_text(
    text: String,
    cancel: AbortSignal,
    progress: impl Fn(String) + 'static,
) -> Result<Imported, Failure> {
    if is_pasted_file(&text) {
        Ok(config::read(text.as_bytes())?)
    } else {
        hub::model(&text, cancel, Box::new(progress)).await
    }
}

pub fn is_pasted_file(text: &str) -> bool {
    text.contains('{') || text.trim().contains('\n')
}

/// What is said once a model has been imported.
pub fn report(imported: Imported) -> Vec<String> {
    let [total, active] =
        [imported.shape.params, imported.shape.active()].map(|weights| count(weights / 1e9));
    let done = format!(
        "Imported: {total}B parameters, {active}B active. It travels in the link, and can be saved under Share."
    );
    [vec![done], imported.notes].concat()
}

pub async fn model_from_files(files: Vec<File>) -> Result<Imported, Failure> {
    let mut headers = Vec::new();
    for file in &files {
        if gguf::is_gguf(&slice(file, 0.0, 8).await?) {
            headers.push(header(file).await?);
        }
    }
    if !headers.is_empty() {
        return Ok(gguf::model(&headers)?);
    }
    // Of a model's whole folder, the config is what counts.
    let file = files.iter().find(|file| file.name() == "config.json").unwrap_or(&files[0]);
    Ok(config::read(&slice(file, 0.0, config::MAX_BYTES + 1).await?)?)
}

pub async fn runs_from_files(files: &[File]) -> Result<Vec<Run>, Failure> {
    let mut runs = Vec::new();
    for file in files {
        runs.extend(import::runs(&slice(file, 0.0, log::MAX_BYTES + 1).await?)?);
    }
    Ok(runs)
}

async fn has_gguf(files: &[File]) -> bool {
    for file in files {
        if slice(file, 0.0, 8).await.is_ok_and(|start| gguf::is_gguf(&start)) {
            return true;
        }
    }
    false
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

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.to_string())
    }
}

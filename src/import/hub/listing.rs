//! Picks a GGUF file from a repository's list of files.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::import::text::excerpt;
use crate::import::{Refusal, Result, names};

/// What is taken when no quant is asked for: Ollama's and llama.cpp's choice, then its neighbours.
const USUAL_QUANTS: [&str; 7] = ["Q4_K_M", "Q4_K", "Q4_0", "IQ4_XS", "MXFP4", "Q5_K_M", "Q8_0"];

pub fn pick(pages: &[Vec<u8>], folder: &str, tag: Option<&str>) -> Result<String> {
    if tag.is_some_and(|tag| tag.to_lowercase().contains("mmproj")) {
        return Err(Refusal::Projector);
    }
    let mut models = listed_models(pages)?;
    models.retain(|path| path.starts_with(folder));
    // Of `Q4_K_M` and `UD-Q4_K_M`, the plain one is meant.
    models.sort_by(|a, b| (names::stem(a).len(), a).cmp(&(names::stem(b).len(), b)));
    let first = models.first().ok_or(Refusal::NoModelFile)?;
    let find = |tag: &str| models.iter().find(|path| has_tag(path, tag));
    let Some(tag) = tag else {
        return Ok(USUAL_QUANTS.into_iter().find_map(find).unwrap_or(first).clone());
    };
    let missing = || Refusal::NoSuchQuant { tag: excerpt(tag), available: quants(&models) };
    find(tag).cloned().ok_or_else(missing)
}

fn listed_models(pages: &[Vec<u8>]) -> Result<Vec<String>> {
    let mut models = Vec::new();
    for page in pages {
        let Ok(Value::Array(entries)) = serde_json::from_slice(page) else {
            return Err(Refusal::BadListing);
        };
        let files = entries.iter().filter(|entry| entry["type"] != "directory");
        let paths = files.filter_map(|entry| entry["path"].as_str());
        models.extend(paths.filter(|path| is_model(path)).map(String::from));
    }
    Ok(models)
}

/// Projectors, importance matrices and draft heads are GGUF files too.
fn is_model(path: &str) -> bool {
    let name = names::stem(path).to_lowercase();
    let is_companion = name.contains("mmproj")
        || name.ends_with("imatrix")
        || ["imatrix", "mtp-", "eagle3-"].iter().any(|start| name.starts_with(start));
    names::is_gguf(path) && !is_companion && !path.split('/').any(|step| step == "..")
}

/// A tag is a whole file name, or a quant between separators: `Q4_K` is not `Q4_K_M`.
fn has_tag(path: &str, tag: &str) -> bool {
    let (path, tag) = (path.to_lowercase(), tag.to_lowercase());
    if names::is_gguf(&tag) {
        return path.rsplit('/').next() == Some(&tag);
    }
    path.match_indices(&tag).any(|(at, _)| {
        let (before, after) = (&path[..at], &path[at + tag.len()..]);
        !before.ends_with(char::is_alphanumeric) && after.starts_with(['-', '.', '/'])
    })
}

fn quants(models: &[String]) -> String {
    let quant = |path: &String| {
        let stem = excerpt(names::stem(path));
        names::model_and_quant(&stem).1.unwrap_or(stem)
    };
    let quants: BTreeSet<String> = models.iter().map(quant).collect();
    quants.into_iter().take(30).collect::<Vec<_>>().join(", ")
}

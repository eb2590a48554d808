//! A file of saved setups, read into the browser's storage.

use leptos::prelude::window;
use tokenpace::import::saved::{self, MAX_BYTES};
use web_sys::{Event, File};

use super::{Failure, slice};
use crate::storage;

pub async fn holds_saved(file: &File) -> bool {
    slice(file, 0.0, MAX_BYTES).await.is_ok_and(|bytes| saved::is_marked(&bytes))
}

/// The sentences that say what was taken, and what was not.
pub async fn saved_from_file(file: File) -> Vec<String> {
    import(&file)
        .await
        .unwrap_or_else(|Failure(cause)| vec![format!("{} was not imported. {cause}", file.name())])
}

async fn import(file: &File) -> Result<Vec<String>, Failure> {
    let bytes = slice(file, 0.0, MAX_BYTES + 1).await?;
    let kept = storage::saved().map_err(Failure)?;
    let report = saved::import(&bytes, kept, |name, query| storage::put(name, query.into()))?;
    // A browser tells only the other tabs, and this one may be showing the list.
    let _ = Event::new("storage").and_then(|event| window().dispatch_event(&event));
    Ok(report)
}

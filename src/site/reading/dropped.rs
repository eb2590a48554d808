//! Files that are dropped anywhere on the page go to the reader for what they are.

use leptos::prelude::*;
use tokenpace::scenario::{Changes, Key, View};
use web_sys::File;

use super::saved::{holds_saved, saved_from_file};
use super::{Failure, has_gguf, model_from_files, report, runs_from_files};
use crate::state::app;
use crate::views::pasted;

const OF_LOGS: [&str; 6] = [".txt", ".log", ".out", ".md", ".csv", ".jsonl"];

pub async fn dropped(files: Vec<File>) {
    let app = app();
    app.messages.set(Vec::new());
    window().scroll_to_with_x_and_y(0.0, 0.0);
    if let [file] = &files[..]
        && holds_saved(file).await
    {
        return app.messages.set(saved_from_file(file.clone()).await);
    }
    // A model's folder has text files too, and a log may well be JSON.
    if !has_gguf(&files).await && files.iter().all(|file| file.name() != "config.json") {
        let runs = runs_from_files(&files).await;
        let is_text =
            |file: &File| OF_LOGS.iter().any(|it| file.name().to_ascii_lowercase().ends_with(it));
        if runs.is_ok() || files.iter().all(is_text) {
            pasted().show_files(&files, runs);
            return app.choose(&Changes::of(Key::View, View::Check));
        }
    }
    match model_from_files(files).await {
        Ok(imported) => {
            let is_for_reading = matches!(app.view(), View::Accuracy | View::Guide | View::Method);
            let changes = imported.changes();
            app.choose(&if is_for_reading { changes.without(Key::View) } else { changes });
            app.messages.set(report(imported));
        }
        Err(Failure(refusal)) => app.tell(format!("{refusal} Your setup is unchanged.")),
    }
}

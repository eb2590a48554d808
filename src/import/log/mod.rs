//! The runs in a pasted timing log.
//!
//! The text is cleaned once. Three scanners then cut it into records (labelled lines, `key: value`
//! objects and table rows), and each tool's module turns the records that it knows into runs.

mod banner;
mod bench;
mod clean;
mod intervals;
mod kobold;
mod llama;
mod lm_studio;
mod mlx;
mod number;
mod objects;
mod ollama;
mod record;
mod serving;
mod setup;
mod tabby;
mod table;

use super::{Refusal, Result, Run, text};
use record::Record;

pub const MAX_BYTES: usize = 4 << 20;

/// Of a server's log of many requests, only the last are kept.
const MAX_RUNS: usize = 500;

/// Finds every timed run in a log. The runs of one format keep their order.
pub fn read(bytes: &[u8]) -> Result<Vec<Run>> {
    in_text(&text::decode(bytes, "a timing log", MAX_BYTES)?)
}

pub(super) fn in_text(text: &str) -> Result<Vec<Run>> {
    let text = clean::clean(text);
    let objects = objects::scan(&text);
    let mut runs = find_runs(&text, &objects.records);
    runs.retain(|run| run.prefill_tok_s.is_some() || run.decode_tok_s.is_some());
    if runs.is_empty() {
        return Err(objects.fault().unwrap_or(Refusal::NoTimings));
    }
    let found = runs.len();
    runs.drain(..found.saturating_sub(MAX_RUNS));
    let banner = banner::read(&text, &runs);
    for run in &mut runs {
        run.fill_from(&banner);
        if found > MAX_RUNS {
            run.notes.push(format!("Only the log's last {MAX_RUNS} runs were read."));
        }
    }
    let cut_short = objects.fault().is_some() && !objects.records.is_empty();
    if cut_short && let Some(last) = runs.last_mut() {
        last.notes.push("The JSON is cut short, so some of its figures may be missing.".into());
    }
    Ok(runs)
}

fn find_runs(text: &str, objects: &[Record]) -> Vec<Run> {
    let rows = table::rows(text);
    let mut runs = bench::runs(rows.iter().chain(objects));
    runs.extend(rows.iter().chain(objects).filter_map(bench::batched));
    for in_text in [
        llama::in_text,
        ollama::in_text,
        mlx::in_text,
        serving::in_text,
        intervals::in_text,
        lm_studio::in_text,
        kobold::in_text,
        tabby::in_text,
    ] {
        runs.extend(in_text(text));
    }
    runs.extend(mlx::in_benchmark(text, objects));
    runs.extend(llama::in_objects(objects));
    for in_object in [ollama::in_object, serving::in_object, lm_studio::in_object] {
        runs.extend(objects.iter().filter_map(in_object));
    }
    runs
}

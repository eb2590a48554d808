//! Fits the overheads to published logs of memory, and scores them on owners left out of the fit.

use std::error::Error;
use std::fmt::Write;
use std::fs;

use serde::Deserialize;
use serde_json::{Map, Value};
use tokenpace::estimate::{Footprint, Memory, Overheads};
use tokenpace::print::round_to;
use tokenpace::scenario::Reading;
use tokenpace::setup::Setup;
use tokenpace::units::{Bytes, GIB, MIB};

use crate::publish::{File, with_figures};

/// How hard an overhead is pulled back to its prior, which was read from a device, is familiar
/// from many logs, or was reasoned out.
const READ: f64 = 1.0;
const FAMILIAR: f64 = 0.1;
const REASONED: f64 = 0.01;

/// Where each overhead starts, with the reason.
const PRIORS: [(&str, f64, f64); 14] = [
    // An RTX 3090 shows 23.6 of 24 GiB, an RX 9070 XT 15.9 of 16, and a DGX Spark about 121 of 128.
    ("hidden_on_nvidia", 0.016, READ),
    ("hidden_on_other_cards", 0.005, READ),
    ("hidden_on_unified", 0.05, READ),
    // A context, and the kernels that have been loaded into it.
    ("cuda_driver_gib", 0.3, FAMILIAR),
    ("other_driver_gib", 0.3, FAMILIAR),
    ("server_driver_gib", 0.5, FAMILIAR),
    // One owner saw 0.3 GiB over a long prompt, and others ran with 0.1 GiB free or less.
    ("headroom_gib", 0.15, FAMILIAR),
    // Three f32 rows of a feed-forward network that is four times the hidden size.
    ("activation_bytes", 48.0, REASONED),
    // A few arrays of f32 scores and i32 ranks.
    ("indexer_bytes", 16.0, REASONED),
    ("mlx_gib", 0.5, REASONED),
    ("server_gib", 0.3, REASONED),
    // The same rows in 16 bits.
    ("server_activation_bytes", 24.0, REASONED),
    // Logits in 16 and 32 bits, and their order in 64.
    ("sampler_bytes", 14.0, REASONED),
    ("fabric_gib", 1.0, REASONED),
];
const FOLDS: usize = 5;
/// Errors beyond about this size count linearly, so that no one odd log decides an overhead.
const ORDINARY_ERROR: f64 = 0.002;
/// A wrong verdict costs as much as a figure that is this far off.
const WRONG_VERDICT: f64 = 0.1;
/// How many times worse it is to promise a fit that fails than to deny one that works.
const WRONG_FIT: f64 = 3.0;

/// The logarithm of each overhead over its prior.
type Point = [f64; PRIORS.len()];

#[derive(Deserialize)]
struct Data {
    sources: Vec<Source>,
    runs: Vec<Row>,
}

#[derive(Deserialize)]
struct Source {
    id: String,
    measured_by: String,
}

#[derive(Deserialize)]
struct Row {
    source: String,
    query: String,
    #[serde(flatten)]
    logged: Logged,
    #[serde(flatten)]
    parts: Parts,
    /// Why it is neither fitted nor scored.
    flag: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "measure", content = "value", rename_all = "snake_case")]
enum Logged {
    GpuBytes(f64),
    GpuReadingBytes(f64),
    KvCapacityTokens(f64),
    Fits(bool),
}

/// Where a log gives the part that the overheads decide, that is fitted in place of the whole, so
/// that a file of unexpected size does not bend them.
#[derive(Clone, Copy, Deserialize)]
struct Parts {
    /// llama.cpp's compute buffers.
    compute_mib: Option<f64>,
    /// A build of early 2026, whose buffers are still those of 2025. A link cannot say so.
    #[serde(default)]
    keeps_logits: bool,
    /// A server's weights and cache, on one GPU.
    held_gib: Option<f64>,
}

struct Run {
    setup: Setup,
    logged: Logged,
    parts: Parts,
    weight: f64,
    fold: usize,
}

/// The overheads, and the page that states their error.
pub fn files() -> Result<[File; 2], Box<dyn Error>> {
    let runs = runs(serde_json::from_str(&fs::read_to_string("data/memory.json")?)?)?;
    let without = |fold| fit(&runs.iter().filter(|run| Some(run.fold) != fold).collect::<Vec<_>>());
    let (all, by_fold): (_, Vec<_>) =
        (without(None), (0..FOLDS).map(|fold| without(Some(fold))).collect());
    let mut table = String::from(
        "| Runs | `gpu_bytes` | `gpu_reading_bytes` | `kv_capacity_tokens` | `fits` |\n| --- | --- | --- | --- | --- |\n",
    );
    writeln!(table, "| On unseen owners | {} |", scores(&runs, &|run| by_fold[run.fold]))?;
    writeln!(table, "| On the fitted runs | {} |", scores(&runs, &|_| all))?;
    println!("{table}");
    Ok([
        File { path: "data/overheads.json", text: serde_json::to_string_pretty(&all)? + "\n" },
        with_figures("docs/memory.md", &table)?,
    ])
}

/// Owners are dealt into folds in their order. A source with n runs weighs as much as √n lone runs.
fn runs(data: Data) -> Result<Vec<Run>, Box<dyn Error>> {
    let rows: Vec<Row> = data.runs.into_iter().filter(|row| row.flag.is_none()).collect();
    let run = |row: &Row| {
        let credit = data.sources.iter().find(|source| source.id == row.source);
        let owner = &credit.ok_or_else(|| format!("{} has no credit", row.source))?.measured_by;
        let place = data.sources.iter().take_while(|source| source.measured_by != *owner).count();
        let peers = rows.iter().filter(|other| other.source == row.source).count();
        Ok(Run {
            setup: Reading::of(&row.query).strictly()?.setup(0)?,
            logged: row.logged,
            parts: row.parts,
            weight: (peers as f64).sqrt().recip(),
            fold: place % FOLDS,
        })
    };
    rows.iter().map(run).collect()
}

/// A compass search. The loss has kinks wherever one buffer overtakes another, so it uses no slope.
fn fit(runs: &[&Run]) -> Overheads {
    let loss = |point: &Point| {
        let overheads = overheads(point, 15);
        let of_runs: f64 = runs.iter().map(|run| run.weight * run.loss(&overheads)).sum();
        let pulls = PRIORS.iter().zip(point).map(|((.., pull), strain)| pull * strain * strain);
        of_runs + pulls.sum::<f64>()
    };
    let mut point = Point::default();
    let (mut best, mut step) = (loss(&point), 0.25);
    while step > 0.002 {
        let before = best;
        for index in 0..point.len() {
            for change in [step, -step] {
                let mut moved = point;
                moved[index] += change;
                let there = loss(&moved);
                if there < best {
                    (point, best) = (moved, there);
                }
            }
        }
        if best == before {
            step /= 2.0;
        }
    }
    overheads(&point, 3)
}

fn overheads(point: &Point, digits: i32) -> Overheads {
    let field = |((name, prior, _), strain): (&(&str, f64, f64), &f64)| {
        ((*name).to_string(), Value::from(round_to(prior * strain.exp(), digits)))
    };
    let fields: Map<_, _> = PRIORS.iter().zip(point).map(field).collect();
    serde_json::from_value(fields.into()).expect("there is a prior for every overhead")
}

impl Run {
    /// The estimate over the logged figure or, for a verdict, the memory used over what is offered.
    fn ratio(&self, overheads: &Overheads) -> f64 {
        let footprint = || Footprint::with(&self.setup, overheads);
        let ratio = match self.logged {
            Logged::GpuBytes(bytes) => footprint().map(|it| it.allocated.0 / bytes),
            Logged::GpuReadingBytes(bytes) => footprint().map(|it| it.reading.0 / bytes),
            Logged::KvCapacityTokens(tokens) => {
                footprint().and_then(|it| Some(it.kv_capacity? / tokens))
            }
            Logged::Fits(_) => Memory::with(&self.setup, overheads).and_then(|memory| {
                let pool = memory.tightest();
                Some(pool.used() / pool.offered?)
            }),
        };
        ratio.expect("a logged run has a model and a machine of known size")
    }

    /// As a share of the memory that is in use.
    fn error_of_a_part(&self, overheads: &Overheads) -> Option<f64> {
        let mut setup = self.setup.clone();
        if self.parts.keeps_logits {
            setup.software.build = Some(2025.0);
        }
        let memory = || Memory::with(&setup, overheads);
        if let Some(mib) = self.parts.compute_mib {
            let memory = memory()?;
            let buffers: Bytes = memory.pools.iter().map(|pool| pool.buffers).sum();
            return Some((buffers - Bytes(mib * MIB)) / memory.pools[0].used());
        }
        let (held, pool) = (Bytes(self.parts.held_gib? * GIB), memory()?.pools[0]);
        Some((pool.offered? - pool.buffers) / (held * pool.card.count) - 1.0)
    }

    fn loss(&self, overheads: &Overheads) -> f64 {
        let error = self.error_of_a_part(overheads);
        let error = error.unwrap_or_else(|| self.ratio(overheads).max(0.01).ln());
        // A verdict is right or wrong, however far off, so its loss is a softened step.
        let missed = |by: f64| WRONG_VERDICT / (1.0 + (-by / ORDINARY_ERROR).exp());
        match self.logged {
            Logged::Fits(true) => missed(error),
            Logged::Fits(false) => WRONG_FIT * missed(-error),
            _ => ORDINARY_ERROR.hypot(error),
        }
    }
}

/// A row of the table: the median and the 90th percentile of each error, and the verdicts.
fn scores(runs: &[Run], overheads: &dyn Fn(&Run) -> Overheads) -> String {
    let mut errors = [Vec::new(), Vec::new(), Vec::new()];
    let (mut verdicts, mut right, mut wrong_fits) = (0, 0, 0);
    for run in runs {
        let ratio = run.ratio(&overheads(run));
        let error = (ratio - 1.0).abs() * 100.0;
        match run.logged {
            Logged::GpuBytes(_) => errors[0].push(error),
            Logged::GpuReadingBytes(_) => errors[1].push(error),
            Logged::KvCapacityTokens(_) => errors[2].push(error),
            Logged::Fits(fitted) => {
                verdicts += 1;
                right += usize::from(fitted == (ratio <= 1.0));
                wrong_fits += usize::from(!fitted && ratio <= 1.0);
            }
        }
    }
    let cells = errors.map(|mut errors| {
        errors.sort_by(f64::total_cmp);
        let at = |share: f64| errors[((errors.len() - 1) as f64 * share).round() as usize];
        format!("{:.1}% / {:.1}% ({})", at(0.5), at(0.9), errors.len())
    });
    format!("{} | {right} of {verdicts} right; a wrong “fits” in {wrong_fits}", cells.join(" | "))
}

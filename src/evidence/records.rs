//! The files of evidence in `data/`, as types.

use serde::{Deserialize, Serialize};

/// All of it, as the build packs it. The runs' values stand apart, so that the rest gzips well.
#[derive(Deserialize, Serialize)]
pub struct Packed {
    pub runs: Vec<Measurement>,
    pub values: Vec<f32>,
    pub credits: Vec<Credit>,
    pub accuracy: Accuracy,
}

/// A row of `data/measurements.json`, `data/serving.json` or `data/speculation.json`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Measurement {
    /// An id in `data/sources.json`.
    pub source: String,
    pub query: String,
    pub measure: Measure,
    /// Published figures have few digits, and the browser loads these.
    pub value: f32,
    pub file_gb: Option<f32>,
    pub note: Option<String>,
    /// What is unusual about the run, such as a power cap. It is then neither fitted nor scored.
    pub flag: Option<String>,
    /// Whether it is a row of `data/serving.json`, whose errors are published apart.
    #[serde(default)]
    pub is_serving: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Measure {
    #[serde(rename = "decode_tok_s")]
    Decode,
    #[serde(rename = "prefill_tok_s")]
    Prefill,
    #[serde(rename = "ttft_s")]
    FirstToken,
    #[serde(rename = "total_s")]
    Total,
    /// Writing with speculation, over writing without it.
    #[serde(rename = "speedup")]
    Speedup,
    #[serde(rename = "decode_total_tok_s")]
    DecodeTotal,
    #[serde(rename = "throughput_tok_s")]
    Throughput,
    #[serde(rename = "ttft_p99_s")]
    FirstTokenP99,
    #[serde(rename = "tpot_p99_s")]
    TokenP99,
}

/// A row of `data/sources.json`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Credit {
    pub id: String,
    pub url: String,
    pub measured_by: String,
    pub caveat: String,
    /// Whose runs these are, where that owner has other sources too.
    pub owner: Option<String>,
    /// Whether they are somebody's own machines, rather than a benchmark suite or a scoreboard.
    #[serde(default)]
    pub at_home: bool,
}

/// `data/accuracy.json`. Every figure but `fitted` is for owners who were left out of the fit.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Accuracy {
    pub constants: usize,
    /// The headline: the runs of owners at home.
    pub home: Scores,
    /// The other runs.
    pub benchmarks: Scores,
    /// Both together.
    pub unseen: Scores,
    /// On the runs that the bundled constants were fitted to.
    pub fitted: Scores,
    /// On the home runs.
    pub rule_of_thumb: Scores,
    /// By class of machine.
    pub classes: Vec<Scores>,
    /// By runtime and backend.
    pub families: Vec<Scores>,
    /// The runs of servers under load, which no figure above includes.
    pub serving: Vec<ServingScore>,
    /// For each measurement, in order.
    pub predicted: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Scores {
    pub name: String,
    pub owners: usize,
    pub writing: Option<Score>,
    pub reading: Option<Score>,
    pub whole_request: Option<Score>,
    pub speculation: Option<Score>,
}

/// The error of a wait is the factor by which it is off, either way, less 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct ServingScore {
    pub measure: Measure,
    pub owners: usize,
    pub score: Score,
}

/// Errors are |predicted ÷ measured − 1|.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Score {
    pub runs: usize,
    pub median: f64,
    pub p90: f64,
    /// The share of runs inside the range.
    pub inside: Option<f64>,
}

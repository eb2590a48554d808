//! Published timings, and how far the estimate is from them. The site loads these only on demand.

use serde::{Deserialize, Serialize};

use crate::estimate::{Constants, Estimate};
use crate::scenario::{Problem, Reading};
use crate::setup::Setup;

/// A row of `data/measurements.json` or `data/speculation.json`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Measurement {
    /// An id in `data/sources.json`.
    pub source: String,
    pub query: String,
    pub measure: Measure,
    pub value: f64,
    pub build: Option<String>,
    pub file_gb: Option<f64>,
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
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
}

/// A row of `data/sources.json`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Credit {
    pub id: String,
    pub url: String,
    pub measured_by: String,
    pub caveat: String,
}

/// `data/accuracy.json`. Every figure but `fitted` is for devices that were left out of the fit.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Accuracy {
    pub constants: usize,
    pub unseen: Scores,
    /// On the runs that the bundled constants were fitted to.
    pub fitted: Scores,
    pub rule_of_thumb: Scores,
    pub families: Vec<Scores>,
    /// For each measurement, in order.
    pub predicted: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Scores {
    pub name: String,
    pub writing: Option<Score>,
    pub reading: Option<Score>,
    pub whole_request: Option<Score>,
    pub speculation: Option<Score>,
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

impl Measurement {
    pub fn setup(&self) -> Result<Setup, Problem> {
        Reading::of(&self.query).strictly()?.setup(0)
    }
}

impl Measure {
    pub fn predict(self, setup: &Setup, constants: &Constants) -> Option<f64> {
        let estimate = Estimate::with(setup, constants);
        Some(match self {
            Self::Decode => estimate.writing?.speed.0,
            Self::Prefill => estimate.reading?.speed.0,
            Self::FirstToken => estimate.first_token?.0,
            Self::Total => estimate.total?.0,
            Self::Speedup => {
                let mut plain = setup.clone();
                plain.software.draft = 0.0;
                estimate.writing?.speed.0 / Self::Decode.predict(&plain, constants)?
            }
        })
    }

    pub fn is_reading(self) -> bool {
        matches!(self, Self::Prefill | Self::FirstToken)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Decode => "Writing",
            Self::Prefill => "Reading",
            Self::FirstToken => "First token",
            Self::Total => "Whole request",
            Self::Speedup => "Speed-up",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Decode | Self::Prefill => "tok/s",
            Self::FirstToken | Self::Total => "s",
            Self::Speedup => "×",
        }
    }
}

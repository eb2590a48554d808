//! Published timings, and how far the estimate is from them. No estimate ever looks one up.

mod records;
mod run;

pub use records::{Accuracy, Credit, Measure, Measurement, Score, Scores, ServingScore};
pub(crate) use run::measured;
pub use run::{Run, Stream, Timing};

use crate::estimate::{Constants, Estimate, Service};
use crate::scenario::{Problem, Reading};
use crate::setup::Setup;
use records::Packed;

pub struct Evidence {
    pub runs: Vec<(Measurement, Setup)>,
    pub credits: Vec<Credit>,
    pub accuracy: Accuracy,
}

impl Evidence {
    pub(crate) fn new(Packed { runs, values, credits, accuracy }: Packed) -> Self {
        let unpacked = |(run, value): (Measurement, f32)| {
            let Ok(setup) = run.setup() else { unreachable!("the calibration has read every run") };
            (Measurement { value, ..run }, setup)
        };
        Self { runs: runs.into_iter().zip(values).map(unpacked).collect(), credits, accuracy }
    }
}

impl Scores {
    /// The runs that time one phase alone, which the headline errors are over.
    pub fn phase_runs(&self) -> usize {
        [self.writing, self.reading].into_iter().flatten().map(|score| score.runs).sum()
    }
}

impl ServingScore {
    /// The median and the 90th percentile: "12.5%", or "1.4×" for a wait.
    pub fn printed(&self) -> [String; 2] {
        [self.score.median, self.score.p90].map(|error| {
            if self.measure.is_wait() {
                format!("{:.2}×", 1.0 + error)
            } else {
                format!("{:.1}%", error * 100.0)
            }
        })
    }
}

impl Credit {
    /// The same for all the sources of one owner.
    pub fn owner(&self) -> &str {
        self.owner.as_ref().unwrap_or(&self.id)
    }
}

impl Measurement {
    pub fn measured(&self) -> f64 {
        self.value.into()
    }

    pub fn setup(&self) -> Result<Setup, Problem> {
        Reading::of(&self.query).strictly()?.setup(0)
    }
}

impl Measure {
    pub fn predict(self, setup: &Setup, constants: &Constants) -> Option<f64> {
        let estimate = Estimate::bare(setup, constants);
        let service = || Service::fitted(setup, &estimate, constants);
        Some(match self {
            Self::Decode => estimate.writing?.speed.0,
            Self::Prefill => estimate.reading?.speed.0,
            Self::FirstToken => estimate.first_token?.0,
            Self::Total => estimate.total?.0,
            Self::DecodeTotal => estimate.together(setup)?.0,
            Self::Throughput => service().throughput?.0,
            Self::FirstTokenP99 => service().ttft_p99?.0,
            Self::TokenP99 => service().tpot_p99?.0,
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

    pub fn is_wait(self) -> bool {
        self.unit() == "s"
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Decode => "Decode",
            Self::Prefill => "Prefill",
            Self::FirstToken => "First token",
            Self::Total => "Whole request",
            Self::Speedup => "Speed-up",
            Self::DecodeTotal => "Decode of all chats",
            Self::Throughput => "Throughput",
            Self::FirstTokenP99 => "First token, 99th percentile",
            Self::TokenP99 => "Time a token, 99th percentile",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Decode | Self::Prefill | Self::DecodeTotal | Self::Throughput => "tok/s",
            Self::FirstToken | Self::Total | Self::FirstTokenP99 | Self::TokenP99 => "s",
            Self::Speedup => "×",
        }
    }
}

//! From residuals to the published errors and to the width of the ranges.

use tokenpace::estimate::constants::{Spread, Traits};
use tokenpace::estimate::{Constants, Estimate};
use tokenpace::evidence::{Measure, Score, Scores};
use tokenpace::print::round_to;

use crate::runs::Run;

/// The families that have an error and a range of their own. A run belongs to the last that fits.
pub const FAMILIES: [(&str, &[&str]); 11] = [
    ("llama.cpp on CUDA", &["gguf", "cuda"]),
    ("llama.cpp on Metal", &["gguf", "metal"]),
    ("llama.cpp on ROCm", &["gguf", "rocm"]),
    ("llama.cpp on Vulkan", &["gguf", "vulkan"]),
    ("llama.cpp on SYCL", &["gguf", "sycl"]),
    ("llama.cpp on a CPU", &["gguf", "cpu"]),
    ("llama.cpp with offload", &["gguf", "offload"]),
    ("MLX", &["mlx"]),
    ("vLLM", &["vllm"]),
    ("SGLang", &["sglang"]),
    ("TensorRT-LLM", &["tensorrt-llm"]),
];

const COVERAGE: f64 = 0.8;
/// A family with few runs gets a range that is partly this many times the common one's width.
const THIN_EVIDENCE_WIDTH: f64 = 1.25;
/// The runs' worth of weight that the common width has in that mix.
const COMMON_WEIGHT: f64 = 10.0;

/// A run, with what was predicted for it.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub run: &'a Run,
    pub predicted: f64,
    pub is_inside: Option<bool>,
}

impl<'a> Outcome<'a> {
    pub fn new(run: &'a Run, constants: &Constants) -> Self {
        let (estimate, value) = (Estimate::with(&run.setup, constants), run.measurement.measured());
        let is_inside = match run.measurement.measure {
            Measure::Decode => {
                estimate.writing.map(|phase| (phase.low.0..=phase.high.0).contains(&value))
            }
            Measure::Prefill => {
                estimate.reading.map(|phase| (phase.low.0..=phase.high.0).contains(&value))
            }
            _ => None,
        };
        Self { run, predicted: run.predicted(constants), is_inside }
    }

    pub fn ratio(&self) -> f64 {
        self.predicted / self.run.measurement.measured()
    }

    pub fn family(&self) -> Option<usize> {
        FAMILIES.iter().rposition(|(_, words)| self.run.traits.has(Traits::of(words)))
    }
}

pub fn scores(name: &str, outcomes: &[Outcome]) -> Scores {
    let of = |wanted: fn(Measure) -> bool| {
        let chosen: Vec<_> =
            outcomes.iter().filter(|outcome| wanted(outcome.run.measurement.measure)).collect();
        let errors: Vec<f64> = chosen.iter().map(|outcome| (outcome.ratio() - 1.0).abs()).collect();
        let ranged: Vec<f64> =
            chosen.iter().filter_map(|outcome| outcome.is_inside).map(f64::from).collect();
        let inside = (!ranged.is_empty())
            .then(|| round_to(ranged.iter().sum::<f64>() / ranged.len() as f64, 3));
        let at = |share| quantile(errors.clone(), share).map(|error| round_to(error, 3));
        Some(Score { runs: errors.len(), median: at(0.5)?, p90: at(0.9)?, inside })
    };
    Scores {
        name: name.into(),
        writing: of(|measure| measure == Measure::Decode),
        reading: of(Measure::is_reading),
        whole_request: of(|measure| measure == Measure::Total),
        speculation: of(|measure| measure == Measure::Speedup),
    }
}

/// The ranges that would have held four in five of these outcomes: a common one, then each family's.
pub fn spreads(outcomes: &[Outcome]) -> Vec<Spread> {
    let factor = |wanted: fn(Measure) -> bool, family: Option<usize>| {
        let misses = |family: Option<usize>| -> Vec<f64> {
            let of_phase =
                outcomes.iter().filter(|outcome| wanted(outcome.run.measurement.measure));
            let of_family =
                of_phase.filter(|outcome| family.is_none() || outcome.family() == family);
            of_family.map(|outcome| outcome.ratio().ln().abs()).collect()
        };
        let common = quantile(misses(None), COVERAGE).unwrap_or_default() * THIN_EVIDENCE_WIDTH;
        let own = family.map(|_| misses(family)).unwrap_or_default();
        let runs = own.len() as f64;
        let width = quantile(own, COVERAGE).unwrap_or_default() * runs + common * COMMON_WEIGHT;
        round_to((width / (runs + COMMON_WEIGHT)).exp(), 3)
    };
    let spread = |family: Option<usize>| Spread {
        scope: Traits::of(family.map_or(&[], |family| FAMILIES[family].1)),
        writing: factor(|measure| measure == Measure::Decode, family),
        reading: factor(Measure::is_reading, family),
    };
    std::iter::once(None).chain((0..FAMILIES.len()).map(Some)).map(spread).collect()
}

fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let place = share * (values.len().checked_sub(1)? as f64);
    let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

//! From residuals to the published errors.

use std::collections::BTreeSet;
use std::error::Error;

use tokenpace::estimate::constants::Traits;
use tokenpace::estimate::{Constants, Estimate, Phase, traits};
use tokenpace::evidence::{Accuracy, Measure, Measurement, Score, Scores, ServingScore};
use tokenpace::print::round_to;
use tokenpace::scenario::{Choice, Hardware};

use crate::runs::Run;

/// The software that has an error of its own. A run belongs to the last that fits.
const FAMILIES: [(&str, &[&str]); 12] = [
    ("llama.cpp on CUDA", &["gguf", "cuda"]),
    ("llama.cpp on Metal", &["gguf", "metal"]),
    ("llama.cpp on ROCm", &["gguf", "rocm"]),
    ("llama.cpp on Vulkan", &["gguf", "vulkan"]),
    ("llama.cpp on SYCL", &["gguf", "sycl"]),
    ("llama.cpp on a CPU", &["gguf", "cpu"]),
    ("llama.cpp with offload", &["gguf", "offload"]),
    ("Ollama", &["ollama"]),
    ("MLX", &["mlx"]),
    ("vLLM", &["vllm"]),
    ("SGLang", &["sglang"]),
    ("TensorRT-LLM", &["tensorrt-llm"]),
];

const OF_SERVING: [Measure; 7] = [
    Measure::Decode,
    Measure::DecodeTotal,
    Measure::Throughput,
    Measure::FirstToken,
    Measure::FirstTokenP99,
    Measure::TokenP99,
    Measure::Total,
];

/// A run, with what was predicted for it.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub run: &'a Run,
    pub class: Option<Hardware>,
    pub predicted: f64,
    /// The estimate of the phase that the run times, with its range.
    pub phase: Option<Phase>,
}

impl<'a> Outcome<'a> {
    pub fn new(run: &'a Run, constants: &Constants) -> Self {
        let estimate = Estimate::with(&run.setup, constants);
        let phase = match run.measurement.measure {
            Measure::Decode => estimate.writing,
            Measure::Prefill => estimate.reading,
            _ => None,
        };
        Self { run, class: Hardware::of(&run.setup), predicted: run.predicted(constants), phase }
    }

    pub fn measure(&self) -> Measure {
        self.run.measurement.measure
    }

    pub fn ratio(&self) -> f64 {
        self.predicted / self.run.measurement.measured()
    }

    /// By which it is off, either way.
    pub fn factor(&self) -> f64 {
        self.ratio().max(self.ratio().recip())
    }

    pub fn is_inside(&self) -> Option<bool> {
        let Phase { low, high, .. } = self.phase?;
        Some((low.0..=high.0).contains(&self.run.measurement.measured()))
    }

    fn family(&self) -> Option<&'static str> {
        let traits = traits::family(&self.run.setup);
        FAMILIES.iter().rfind(|(_, words)| traits.has(Traits::of(words))).map(|(name, _)| *name)
    }
}

pub fn accuracy(
    constants: usize,
    unseen: &[Outcome],
    fitted: &[Outcome],
) -> Result<Accuracy, Box<dyn Error>> {
    let at_home = |outcome: &Outcome| outcome.run.at_home && !outcome.run.measurement.is_serving;
    let on_paper = unseen.iter().filter(|outcome| at_home(outcome)).map(by_rule_of_thumb);
    let on_paper = on_paper.collect::<Result<Vec<_>, _>>()?;
    let simple: Vec<_> =
        on_paper.iter().map(|run| Outcome::new(run, Constants::bundled())).collect();
    let timings = unseen.iter().filter(|outcome| outcome.measure() != Measure::Speedup);
    Ok(Accuracy {
        constants,
        home: scores("Home runs, on unseen owners", unseen, at_home),
        benchmarks: scores("Benchmarks, on unseen owners", unseen, |outcome| !at_home(outcome)),
        unseen: scores("All runs, on unseen owners", unseen, |_| true),
        fitted: scores("All runs, as fitted", fitted, |_| true),
        rule_of_thumb: scores("Home runs, by the rule of thumb", &simple, |outcome| {
            outcome.predicted.is_finite()
        }),
        classes: Hardware::ALL
            .iter()
            .map(|class| scores(class.name(), unseen, |outcome| outcome.class == Some(*class)))
            .collect(),
        families: FAMILIES
            .iter()
            .map(|(name, _)| scores(name, unseen, |outcome| outcome.family() == Some(name)))
            .collect(),
        serving: OF_SERVING.into_iter().filter_map(|measure| serving(measure, unseen)).collect(),
        predicted: timings.map(|outcome| round_to(outcome.predicted, 3) as f32).collect(),
    })
}

fn by_rule_of_thumb(&Outcome { run, .. }: &Outcome) -> Result<Run, Box<dyn Error>> {
    let query = format!("{}&runtime=simple", run.measurement.query);
    let setup = Measurement { query, ..run.measurement.clone() }.setup()?;
    Ok(Run { setup, ..run.clone() })
}

fn scores(name: &str, outcomes: &[Outcome], belongs: impl Fn(&Outcome) -> bool) -> Scores {
    let outcomes: Vec<&Outcome> =
        outcomes.iter().filter(|outcome| outcome.run.is_plain() && belongs(outcome)).collect();
    let of = |wanted: fn(Measure) -> bool| {
        let chosen = outcomes.iter().copied().filter(|outcome| wanted(outcome.measure()));
        score(&chosen.collect::<Vec<_>>(), |ratio| (ratio - 1.0).abs())
    };
    Scores {
        name: name.into(),
        owners: owners(outcomes.iter().copied()),
        writing: of(|measure| measure == Measure::Decode),
        reading: of(Measure::is_reading),
        whole_request: of(|measure| measure == Measure::Total),
        speculation: of(|measure| measure == Measure::Speedup),
    }
}

fn serving(measure: Measure, outcomes: &[Outcome]) -> Option<ServingScore> {
    let is_chosen = |it: &&Outcome| it.run.is_under_load() && it.measure() == measure;
    let chosen: Vec<&Outcome> = outcomes.iter().filter(is_chosen).collect();
    let error = |ratio: f64| {
        if measure.is_wait() { ratio.max(ratio.recip()) - 1.0 } else { (ratio - 1.0).abs() }
    };
    Some(ServingScore {
        measure,
        owners: owners(chosen.iter().copied()),
        score: score(&chosen, error)?,
    })
}

fn score(outcomes: &[&Outcome], error: impl Fn(f64) -> f64) -> Option<Score> {
    let mut errors: Vec<f64> = outcomes.iter().map(|outcome| error(outcome.ratio())).collect();
    errors.sort_by(f64::total_cmp);
    let ranged: Vec<f64> =
        outcomes.iter().filter_map(|outcome| outcome.is_inside()).map(f64::from).collect();
    let inside =
        (!ranged.is_empty()).then(|| round_to(ranged.iter().sum::<f64>() / ranged.len() as f64, 3));
    let at = |share| quantile(&errors, share).map(|error| round_to(error, 3));
    Some(Score { runs: errors.len(), median: at(0.5)?, p90: at(0.9)?, inside })
}

pub fn owners<'a>(outcomes: impl Iterator<Item = &'a Outcome<'a>>) -> usize {
    outcomes.map(|outcome| &outcome.run.owner).collect::<BTreeSet<_>>().len()
}

pub fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = share * (sorted.len().checked_sub(1)? as f64);
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

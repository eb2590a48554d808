//! The width of each class's range, from the errors on unseen owners.

use tokenpace::estimate::constants::{Miss, Spread, Traits, UnderLoad};
use tokenpace::estimate::traits::load;
use tokenpace::evidence::Measure;
use tokenpace::print::round_to;
use tokenpace::scenario::{Choice, Hardware};

use crate::runs::Run;
use crate::score::{Outcome, owners, quantile};

const COVERAGE: f64 = 0.8;
/// A class with few owners gets a range that is partly this many times the common one's width.
const THIN_EVIDENCE_WIDTH: f64 = 1.25;
/// The owners' worth of weight that the common width has in that mix.
const COMMON_OWNERS: f64 = 4.0;

/// Benchmarks are tidier than the machines that visitors have, so they count for less here.
const BENCHMARK_WEIGHT: f64 = 0.25;
const LOADS: [&[&str]; 2] = [&["loaded"], &["loaded", "dated"]];

/// The spreads that would have held four in five of these outcomes, whose own ranges must come from
/// their doubts alone.
pub fn spreads(outcomes: &[Outcome]) -> Vec<Spread> {
    let factor = |measure: Measure, class: Option<Hardware>| {
        let of_phase = || {
            outcomes.iter().filter(|outcome| outcome.run.is_plain() && outcome.measure() == measure)
        };
        let of_class = || of_phase().filter(|outcome| outcome.class == class);
        let (common, owners) = (width(of_phase()) * THIN_EVIDENCE_WIDTH, owners(of_class()) as f64);
        let mixed =
            (width(of_class()) * owners + common * COMMON_OWNERS) / (owners + COMMON_OWNERS);
        round_to(mixed.exp(), 3)
    };
    let spread = |class: Option<Hardware>| Spread {
        scope: Traits::of(&[class.map_or("", Hardware::id)]),
        writing: factor(Measure::Decode, class),
        reading: factor(Measure::Prefill, class),
    };
    let classes = std::iter::once(None).chain(Hardware::ALL.iter().copied().map(Some));
    let loads = LOADS.map(|words| of_load(outcomes, Traits::of(words)));
    classes.map(spread).chain(loads).collect()
}

/// Only decode has a range of its own under load.
fn of_load(outcomes: &[Outcome], scope: Traits) -> Spread {
    let is_chosen = |it: &&Outcome| {
        it.run.counts() && it.measure() == Measure::Decode && load(&it.run.setup) == Some(scope)
    };
    let writing = round_to(width(outcomes.iter().filter(is_chosen)).exp(), 3);
    Spread { scope, writing, reading: 1.0 }
}

pub fn under_load(outcomes: &[Outcome]) -> UnderLoad {
    let miss = |measure: Measure| {
        let is_chosen = |it: &&Outcome| it.run.is_under_load() && it.measure() == measure;
        let mut factors: Vec<f64> =
            outcomes.iter().filter(is_chosen).map(Outcome::factor).collect();
        factors.sort_by(f64::total_cmp);
        let at = |share| round_to(quantile(&factors, share).unwrap_or(1.0), 3);
        let mut miss = Miss::default();
        (miss.median, miss.likely) = (at(0.5), at(COVERAGE));
        miss
    };
    let mut all = UnderLoad::default();
    (all.tpot, all.tpot_p99) = (miss(Measure::Decode), miss(Measure::TokenP99));
    (all.ttft, all.ttft_p99) = (miss(Measure::FirstToken), miss(Measure::FirstTokenP99));
    all.throughput = miss(Measure::Throughput);
    all
}

/// The logarithmic width that holds four fifths of the outcomes, by weight.
fn width<'a>(outcomes: impl Iterator<Item = &'a Outcome<'a>>) -> f64 {
    let weight = |run: &Run| run.weight * if run.at_home { 1.0 } else { BENCHMARK_WEIGHT };
    let mut needs: Vec<_> = outcomes.map(|outcome| (need(outcome), weight(outcome.run))).collect();
    needs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = COVERAGE * needs.iter().map(|(_, weight)| weight).sum::<f64>();
    for (need, weight) in needs {
        left -= weight;
        if left <= 0.0 {
            return need;
        }
    }
    0.0
}

/// The width that would just hold a run, beside what its doubts give it already.
fn need(outcome: &Outcome) -> f64 {
    let miss = outcome.ratio().ln();
    let doubted = outcome.phase.map_or(1.0, |phase| {
        if miss > 0.0 { phase.speed / phase.low } else { phase.high / phase.speed }
    });
    (miss.powi(2) - doubted.ln().powi(2)).max(0.0).sqrt()
}

//! The latencies that a plan must keep to, and the room that it leaves for the estimate's error.

use super::Measures;
use crate::estimate::Constants;
use crate::estimate::constants::Miss;
use crate::scenario::{Changes, Key, Settings, Statistic};
use crate::units::Seconds;

/// The forms of the queues are checked up to 80% of capacity, and no plan with headroom goes past it.
const LEAST_LOAD_FACTOR: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Targets {
    pub ttft: Seconds,
    pub tpot: Seconds,
    pub statistic: Statistic,
}

/// The factors by which each figure may turn out worse than estimated, with the targets still met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Headroom {
    pub ttft: f64,
    pub tpot: f64,
    /// Of the capacity for a rate. Users slow down by themselves, and cannot overload a server.
    pub load: f64,
}

/// What a plan runs into as its load grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    FirstToken,
    TokenTime,
    Capacity,
}

impl Targets {
    pub fn new(settings: &Settings, ttft_s: f64, tpot_ms: f64) -> Self {
        let statistic = settings.chosen().unwrap_or(Statistic::Percentile);
        Self { ttft: Seconds(ttft_s), tpot: Seconds(tpot_ms / 1e3), statistic }
    }

    /// The keys that state them.
    pub fn changes(self) -> Changes {
        let tpot_ms = crate::print::round_to(self.tpot.0 * 1e3, 12);
        Changes::of(Key::MaxWait, self.ttft.0).and(Key::MaxTokenTime, tpot_ms)
    }

    /// The first token and the time a token that they apply to.
    pub fn figures(self, measures: &Measures) -> [Seconds; 2] {
        match self.statistic {
            Statistic::Percentile => [measures.ttft_p99, measures.tpot_p99],
            Statistic::Mean => [measures.ttft, measures.tpot],
        }
    }

    /// How far off those two figures were on published runs.
    pub fn misses(self) -> [Miss; 2] {
        let misses = &Constants::bundled().under_load;
        match self.statistic {
            Statistic::Percentile => [misses.ttft_p99, misses.tpot_p99],
            Statistic::Mean => [misses.ttft, misses.tpot],
        }
    }

    /// The limit that is nearest or furthest passed, and the share of it that is taken.
    pub fn strain(self, measures: &Measures, headroom: Headroom) -> (Limit, f64) {
        let [ttft, tpot] = self.figures(measures);
        let shares = [
            (Limit::TokenTime, tpot * headroom.tpot / self.tpot),
            (Limit::Capacity, measures.utilisation * headroom.load),
        ];
        let first = (Limit::FirstToken, ttft * headroom.ttft / self.ttft);
        shares.into_iter().fold(first, |most, other| if other.1 > most.1 { other } else { most })
    }

    pub(crate) fn are_met(self, measures: &Measures, headroom: Headroom) -> bool {
        self.strain(measures, headroom).1 <= 1.0
    }
}

impl Headroom {
    pub(crate) const NONE: Self = Self { ttft: 1.0, tpot: 1.0, load: 1.0 };

    /// Room for the median error.
    pub fn usual(targets: Targets) -> Self {
        Self::of(targets, |miss| miss.median)
    }

    /// Room for four errors in five.
    pub fn wide(targets: Targets) -> Self {
        Self::of(targets, |miss| miss.likely)
    }

    fn of(targets: Targets, factor: fn(Miss) -> f64) -> Self {
        let [ttft, tpot] = targets.misses().map(factor);
        let load = factor(Constants::bundled().under_load.throughput).max(LEAST_LOAD_FACTOR);
        Self { ttft, tpot, load }
    }
}

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Self::FirstToken => "first token",
            Self::TokenTime => "time a token",
            Self::Capacity => "capacity",
        }
    }

    /// As the JSON names it.
    pub fn id(self) -> &'static str {
        match self {
            Self::FirstToken => "ttft",
            Self::TokenTime => "tpot",
            Self::Capacity => "capacity",
        }
    }
}

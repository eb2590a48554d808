//! The bars of a figure. Which there are, and their scales, are settled once, so that a move of a
//! control changes their lengths and nothing else.

use super::{Amount, Explorable, Measure};
use crate::answer::{Answer, SetupAnswer};

/// How many of the reader's possible setups the scales are taken from.
const SAMPLES: usize = 16;
/// A scale ends at most this many times past the writer's own amount, whose bar must stay in sight.
const WIDEST_SCALE: f64 = 24.0;
/// Memory has a bar where the controls move it by this share of the room, or it is short.
const NOTABLE_MOVE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Meters(Vec<Scale>);

#[derive(Clone, Debug)]
struct Scale {
    measure: Measure,
    /// What a full bar stands for.
    end: f64,
    /// The writer's own value, for each setup.
    written: Vec<Option<f64>>,
}

/// One measure, with a bar for each setup.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meter {
    pub measure: Measure,
    pub name: String,
    pub gloss: String,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    pub amount: Amount,
    /// As a share of the scale, which it may pass.
    pub length: f64,
    /// The same for the writer's setup, once the reader has moved it.
    pub written: Option<f64>,
}

impl Meters {
    pub fn of(explorable: &Explorable) -> Self {
        let (written, reachable) = (explorable.written().setups(), explorable.reachable(SAMPLES));
        let setups = || reachable.iter().flat_map(Answer::setups);
        let has_rate = setups().any(|it| it.setup().work.rate.is_some());
        let scale = |measure: Measure| {
            let value = |it: &SetupAnswer| Some(measure.of(it)?.value);
            let values: Vec<f64> = setups().filter_map(value).collect();
            let least = values.iter().copied().fold(f64::INFINITY, f64::min);
            let most = values.iter().copied().fold(0.0, f64::max);
            let is_wanted = match measure {
                Measure::Prefill | Measure::Decode => true,
                _ if values.is_empty() => false,
                Measure::Throughput => setups().any(SetupAnswer::serves_several),
                Measure::FirstToken => has_rate,
                Measure::Whole => !has_rate,
                Measure::Memory if written.len() > 1 => false,
                Measure::Memory => {
                    most - least > NOTABLE_MOVE
                        || most > 1.0
                        || setups().any(|it| it.spill().is_some())
                }
            };
            let written: Vec<_> = written.iter().map(value).collect();
            let end = match written.iter().flatten().copied().fold(0.0, f64::max) {
                _ if measure == Measure::Memory => 1.0,
                0.0 => most.max(f64::MIN_POSITIVE),
                own => most.min(own * WIDEST_SCALE),
            };
            is_wanted.then_some(Scale { measure, end, written })
        };
        Self(Measure::ALL.into_iter().filter_map(scale).collect())
    }

    pub fn read(&self, now: &Answer) -> Vec<Meter> {
        self.0.iter().map(|scale| scale.read(now)).collect()
    }
}

impl Scale {
    fn read(&self, now: &Answer) -> Meter {
        let bar = |(setup, written): (&SetupAnswer, &Option<f64>)| {
            let amount = self.measure.or_missing(setup);
            let written = written.filter(|own| *own != amount.value).map(|own| own / self.end);
            Bar { length: amount.value / self.end, written, amount }
        };
        let (name, gloss) = self.measure.names(now.first());
        let bars = now.setups().iter().zip(&self.written).map(bar).collect();
        Meter { measure: self.measure, name, gloss, bars }
    }
}

//! The amounts that a figure shows as bars, and a card as tiles.

use crate::advise::charts::Hue;
use crate::answer::{SetupAnswer, words};
use crate::estimate::{Phase, Service};
use crate::print::{duration, gb};
use crate::units::{Bytes, Seconds, Speed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    Prefill,
    Decode,
    Throughput,
    FirstToken,
    Whole,
    Memory,
}

/// One setup's amount of a measure.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Amount {
    /// Unrounded. Of memory, it is the share of the room.
    pub value: f64,
    /// Its name in the JSON.
    pub field: Option<&'static str>,
    pub shown: String,
    pub unit: &'static str,
    pub note: String,
    /// Where the bar has two parts, the share of the first: prefill, or all but the KV cache.
    pub first_part: Option<f64>,
    pub is_bad: bool,
}

impl Measure {
    pub(super) const ALL: [Self; 6] = [
        Self::Prefill,
        Self::Decode,
        Self::Throughput,
        Self::FirstToken,
        Self::Whole,
        Self::Memory,
    ];

    /// The field's word for it, and the plain ones.
    pub(super) fn names(self, answer: &SetupAnswer) -> (String, String) {
        let job = answer.setup().work.job();
        let (name, gloss) = match self {
            Self::Prefill => ("Prefill", "reading the prompt"),
            Self::Decode => ("Decode", "writing a reply"),
            Self::Throughput => ("Throughput", "all chats together"),
            Self::FirstToken => ("First token", "the mean wait, with the queue"),
            Self::Whole => (job.as_deref().unwrap_or("Whole reply"), "prefill, then decode"),
            Self::Memory => {
                let name = answer.gauge().map_or("Memory", |gauge| gauge.name);
                let cache = gb(kv_cache(answer));
                return (name.into(), format!("the model, then {cache} GB of KV cache"));
            }
        };
        (name.into(), gloss.into())
    }

    pub fn hue(self) -> Hue {
        match self {
            Self::Prefill | Self::FirstToken => Hue::Reading,
            Self::Decode | Self::Throughput => Hue::Writing,
            Self::Whole | Self::Memory => Hue::Both,
        }
    }

    /// The amount, or a dash with the reason.
    pub(super) fn or_missing(self, answer: &SetupAnswer) -> Amount {
        self.of(answer).unwrap_or_else(|| {
            let why = answer.obstacle().and(answer.outcome().status());
            let note = why.map_or_else(|| "not known".into(), |why| why.to_ascii_lowercase());
            Amount { shown: words::UNKNOWN.into(), note, ..Amount::default() }
        })
    }

    /// `None` where it is not known, and where the setup would never start.
    pub(super) fn of(self, answer: &SetupAnswer) -> Option<Amount> {
        let (setup, seen) = (answer.setup(), answer.outcome().seen());
        let speed = |field, speed: Speed| Amount {
            unit: "tok/s",
            ..Amount::new(field, speed.0, answer.speed(speed))
        };
        let phase = |field, phase: Phase| Amount {
            shown: answer.rate(Some(phase)),
            note: if phase.is_given { "as given".into() } else { words::range(phase) },
            ..speed(field, phase.speed)
        };
        let time = |field, time: Seconds| Amount::new(field, time.0, duration(time));
        let noted = |words: &str, time: Option<Seconds>| {
            time.map(|time| format!("{words} {}", duration(time))).unwrap_or_default()
        };
        Some(match self {
            Self::Prefill => phase("prefill_tok_s", seen?.reading?),
            Self::Decode => phase("decode_tok_s", seen?.writing?),
            Self::Throughput if setup.work.rate.is_some() => {
                speed("throughput_tok_s", Service::of(setup, seen?).throughput?)
            }
            Self::Throughput => speed("decode_total_tok_s", seen?.together(setup)?),
            Self::FirstToken => Amount {
                note: noted("99% within", Service::of(setup, seen?).ttft_p99),
                ..time("ttft_s", seen?.first_token?)
            },
            Self::Whole => {
                let (total, timeline) = (answer.outcome().total()?, answer.timeline()?);
                Amount {
                    field: (!setup.work.is_job()).then_some("total_s"),
                    note: noted("first token", seen?.first_token),
                    first_part: Some(timeline.shares(total)[0].1),
                    ..time("total_s", total)
                }
            }
            Self::Memory => {
                let gauge = answer.gauge()?;
                Amount {
                    value: gauge.fullness?,
                    field: None,
                    shown: gb(gauge.used),
                    unit: "GB",
                    note: gauge.remark?,
                    first_part: Some(1.0 - kv_cache(answer) / gauge.used),
                    is_bad: gauge.is_over,
                }
            }
        })
    }
}

impl Amount {
    fn new(field: &'static str, value: f64, shown: String) -> Self {
        Self { value, field: Some(field), shown, ..Self::default() }
    }
}

fn kv_cache(answer: &SetupAnswer) -> Bytes {
    answer.gauge().map(|gauge| gauge.kv).unwrap_or_default()
}

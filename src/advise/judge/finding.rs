//! One phase of a run, beside what the setup usually gives when it is timed the same way.

use serde::Serialize;

use crate::estimate::{Estimate, reading_ceiling};
use crate::evidence::{Run, Timing, measured};
use crate::print::{count, rough, round_to};
use crate::setup::{Arrivals, Setup, Work};
use crate::units::Seconds;

/// A rate over fewer tokens than these is noise.
const FEWEST_DECODED: f64 = 24.0;
const FEWEST_PREFILLED: f64 = 64.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// "Writing" for decode, "Reading" for prefill.
    pub phase: &'static str,
    pub standing: Standing,
    pub text: String,
    /// The likeliest first.
    pub causes: Vec<&'static str>,
    /// One chat's decode, or the prefill of all the chats together.
    pub tok_s: f64,
    pub expected_tok_s: f64,
    pub usual_tok_s: [f64; 2],
    #[serde(skip)]
    chats: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Slow,
    Normal,
    /// Above the range, but within what the hardware allows.
    Fast,
    Impossible,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Decode,
    Prefill,
}

/// What the run's own clock would show on a setup.
#[derive(Clone, Copy)]
pub struct Expected {
    pub speed: f64,
    pub range: [f64; 2],
    /// What the hardware cannot pass.
    most: Option<f64>,
}

impl Phase {
    pub fn name(self) -> &'static str {
        if self == Self::Decode { "Decode" } else { "Prefill" }
    }

    pub fn measured(self, run: &Run) -> Option<f64> {
        if self == Self::Decode { run.decode_tok_s } else { run.prefill_tok_s }
    }

    pub(crate) fn too_few_tokens(self, run: &Run) -> Option<f64> {
        match self {
            Self::Decode => run.output_tokens.filter(|tokens| *tokens < FEWEST_DECODED),
            Self::Prefill => run.prompt_tokens.filter(|tokens| *tokens < FEWEST_PREFILLED),
        }
    }

    pub fn expected(self, run: &Run, setup: &Setup) -> Option<Expected> {
        if self == Self::Decode { decode(run, setup) } else { prefill(setup) }
    }
}

fn decode(run: &Run, setup: &Setup) -> Option<Expected> {
    let mut work = setup.work;
    if run.timing == Timing::Tests {
        work.prompt = 0.0;
    }
    let estimate = crate::advise::doing(setup, work);
    let phase = estimate.writing?;
    // Where the runtime queues some of the chats, they all share the speed of those that run.
    let share = setup.running() / setup.users();
    // A blended clock may have had the prompt from a cache, so the top of the range stays.
    let decoding = match (run.timing, estimate.reply.zip(estimate.total)) {
        (Timing::Blended, Some((reply, total))) if reply.0 > 0.0 => reply / total,
        _ => share,
    };
    Some(Expected {
        speed: phase.speed.0 * decoding,
        range: [phase.low.0 * decoding, phase.high.0 * share],
        most: estimate.ceiling.map(|ceiling| ceiling.0 * (1.0 + setup.software.draft)),
    })
}

/// Several prompts fill the runtime's chunks better than one, so their rate is that of the batch.
fn prefill(setup: &Setup) -> Option<Expected> {
    let work = Work {
        batch: setup.running() * setup.replicas(),
        arrivals: Arrivals::Together,
        ..setup.work
    };
    let mut batched = Setup { work, ..setup.clone() };
    batched.given.latency = Some(Seconds(0.0));
    let estimate = Estimate::of(&batched);
    let alone = estimate.reading?;
    let speed = match estimate.total.zip(estimate.reply) {
        Some((total, reply)) if work.batch > 1.0 && total > reply => {
            work.batch * work.to_read() / (total - reply).0
        }
        _ => alone.speed.0,
    };
    Some(Expected {
        speed,
        range: [alone.low, alone.high].map(|end| speed * (end / alone.speed)),
        most: reading_ceiling(setup).map(|ceiling| ceiling.0),
    })
}

impl Finding {
    /// `unspilled` gives the ceiling, since a model that should not fit may have fitted after all.
    pub(super) fn new(phase: Phase, run: &Run, setup: &Setup, unspilled: &Setup) -> Option<Self> {
        let Expected { speed: expected, range: [low, high], .. } = phase.expected(run, setup)?;
        let most = phase.expected(run, unspilled)?.most;
        let (total, chats) = (phase.measured(run)?, setup.work.batch);
        let claimed = match phase {
            Phase::Decode => run.decode_range.unwrap_or([total; 2]).map(|total| total / chats),
            Phase::Prefill => [total; 2],
        };
        // A range is judged by its kindest speed.
        let speed = expected.max(claimed[0]).min(claimed[1]);
        // A speed must not be called slow beside a range that, as printed, holds it.
        let as_shown = |speed: f64| round_to(speed, 2);
        let standing = match most {
            Some(most) if speed > most.max(high) => Standing::Impossible,
            _ if as_shown(speed) > as_shown(high) => Standing::Fast,
            _ if as_shown(speed) < as_shown(low) => Standing::Slow,
            _ => Standing::Normal,
        };

        let shown = if claimed[0] < claimed[1] {
            claimed.map(measured).join("–")
        } else {
            measured(speed)
        };
        let total = match (phase, chats) {
            (Phase::Decode, 2.0..) => format!(
                "{} tok/s across {} is about {} each. ",
                measured(total),
                count(chats),
                rough(total / chats)
            ),
            _ => String::new(),
        };
        let ceiling = match (standing, most) {
            (Standing::Impossible, Some(most)) => format!("its ceiling is {}, and ", rough(most)),
            _ => String::new(),
        };
        let (name, words, usual) =
            (phase.name(), standing.words(), [low, high].map(rough).join("–"));
        Some(Self {
            phase: if phase == Phase::Decode { "Writing" } else { "Reading" },
            standing,
            text: format!("{total}{name} at {shown} tok/s is {words}: {ceiling}{usual} is usual."),
            causes: Vec::new(),
            tok_s: speed,
            expected_tok_s: expected,
            usual_tok_s: [low, high],
            chats,
        })
    }

    pub fn is_decode(&self) -> bool {
        self.phase == "Writing"
    }

    pub(super) fn kind(&self) -> Phase {
        if self.is_decode() { Phase::Decode } else { Phase::Prefill }
    }

    /// "41.6 tok/s", or "Prefill at 900 tok/s".
    pub(super) fn subject(&self) -> String {
        let phase = if self.is_decode() { "" } else { "Prefill at " };
        format!("{phase}{} {}", measured(self.tok_s), self.unit())
    }

    /// "decode is usually 50–66 tok/s".
    pub(super) fn usual(&self) -> String {
        let (name, range) = (self.kind().name(), self.usual_tok_s.map(rough).join("–"));
        format!("{} is usually {range} {}", name.to_ascii_lowercase(), self.unit())
    }

    fn unit(&self) -> &'static str {
        if self.is_decode() && self.chats > 1.0 { "tok/s a chat" } else { "tok/s" }
    }
}

impl Standing {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Slow => "slow",
            Self::Normal => "normal",
            Self::Fast => "unusually fast",
            Self::Impossible => "faster than the hardware allows",
        }
    }
}

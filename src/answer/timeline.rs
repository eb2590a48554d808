//! The wait for one reply, from the request to the last word.

use crate::estimate::{Estimate, WORDS_A_TOKEN};
use crate::print::duration;
use crate::setup::Setup;
use crate::units::Seconds;

/// A part that is unknown takes no time here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    reading: Seconds,
    thinking: Seconds,
    writing: Seconds,
}

/// What a user would see some time after asking.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub doing: String,
    /// The end of the reply so far.
    pub text: String,
}

const SAMPLE: &str = "A model answers in two stages. First it reads your whole prompt, many tokens at a time, which \
    keeps the arithmetic units busy and shows you nothing. Then it writes, one token at a time, and for each \
    token it must fetch all of its active weights from memory again. That is why a card with fast memory writes \
    quickly, and why a long prompt on a small chip feels slow even when the words then come at a fair pace. \
    This text appears at the speed that was estimated for your setup.";
const MOST_WORDS_SHOWN: usize = 600;

impl Timeline {
    pub fn new(estimate: &Estimate) -> Self {
        let (reply, thinking) =
            (estimate.reply.unwrap_or_default(), estimate.thinking.unwrap_or_default());
        let reading = estimate.total.map(|total| total - reply).or(estimate.first_token);
        Self { reading: reading.unwrap_or_default(), thinking, writing: reply - thinking }
    }

    pub fn parts(&self) -> [(&'static str, Seconds); 3] {
        [("reading", self.reading), ("thinking", self.thinking), ("writing", self.writing)]
    }

    pub fn total(&self) -> Seconds {
        self.reading + self.thinking + self.writing
    }

    /// The longest of these, which an axis that they share must hold.
    pub fn longest(estimates: &[Estimate]) -> Seconds {
        estimates
            .iter()
            .map(|estimate| Self::new(estimate).total())
            .fold(Seconds(0.0), Seconds::max)
    }

    /// Each part as a share of an axis this long.
    pub fn shares(&self, axis: Seconds) -> [(&'static str, f64); 3] {
        self.parts().map(|(name, time)| (name, if axis.0 > 0.0 { time / axis } else { 0.0 }))
    }

    /// The next time after `now` at which any of these starts to write or finishes.
    pub fn next_event(estimates: &[Estimate], now: Seconds) -> Seconds {
        let events = estimates
            .iter()
            .map(Self::new)
            .flat_map(|timeline| [timeline.reading + timeline.thinking, timeline.total()]);
        events.filter(|event| *event > now).fold(Self::longest(estimates), Seconds::min)
    }

    pub fn at(&self, now: Seconds, setup: &Setup) -> Moment {
        let start = self.reading + self.thinking;
        let written = if now >= self.total() {
            1.0
        } else if now <= start {
            0.0
        } else {
            (now - start) / self.writing
        };
        let words = (written * setup.work.output * WORDS_A_TOKEN).ceil() as usize;
        let doing = match now {
            _ if now < self.reading => {
                format!("Reading the prompt, {} to go", duration(self.reading - now))
            }
            _ if now < start => format!("Thinking, {} to go", duration(start - now)),
            _ if now < self.total() => "Writing".into(),
            _ => format!("Done in {}", duration(self.total())),
        };
        let sample: Vec<&str> = SAMPLE.split(' ').collect();
        // Whole pages are dropped, so that the lines in view keep their breaks.
        let first = words.saturating_sub(1) / MOST_WORDS_SHOWN * MOST_WORDS_SHOWN;
        Moment {
            doing,
            text: (first..words)
                .map(|word| sample[word % sample.len()])
                .collect::<Vec<_>>()
                .join(" "),
        }
    }
}

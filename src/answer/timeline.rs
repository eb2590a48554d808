//! The wait, from the first request to the last word.

use super::{Answer, SetupAnswer};
use crate::advise::Outcome;
use crate::estimate::{Estimate, WORDS_A_TOKEN};
use crate::print::{count, duration};
use crate::setup::Setup;
use crate::units::Seconds;

/// A part that is unknown takes no time here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    reading: Seconds,
    thinking: Seconds,
    writing: Seconds,
    /// A job is played as this many equal requests, which share the times above.
    rounds: f64,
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
        Self {
            reading: reading.unwrap_or_default(),
            thinking,
            writing: reply - thinking,
            rounds: 1.0,
        }
    }

    /// Over the whole job. `None` where that cannot be done.
    pub(super) fn of(outcome: &Outcome) -> Option<Self> {
        if outcome.obstacle.is_some() {
            return None;
        }
        let (work, jobs) = (outcome.setup.work, outcome.jobs());
        let (rounds, decode_share) = match (&jobs.conversation, jobs.bulk) {
            (Some(chat), _) => (work.turns, chat.decode_share()),
            (_, Some(bulk)) => {
                ((bulk.documents / bulk.batch).ceil(), bulk.decode_share(&outcome.setup))
            }
            _ => return Some(Self::new(&outcome.estimate)),
        };
        let total = outcome.total()?;
        let reply = total * decode_share;
        let thinking = reply * (work.reasoning / work.to_write().max(1.0));
        Some(Self { reading: total - reply, thinking, writing: reply - thinking, rounds })
    }

    /// When the first word comes, and the last.
    pub(crate) fn events(&self) -> [Seconds; 2] {
        [(self.reading + self.thinking) / self.rounds, self.total()]
    }

    pub fn parts(&self) -> [(&'static str, Seconds); 3] {
        [("reading", self.reading), ("thinking", self.thinking), ("writing", self.writing)]
    }

    pub fn total(&self) -> Seconds {
        self.reading + self.thinking + self.writing
    }

    /// Each part as a share of an axis this long.
    pub fn shares(&self, axis: Seconds) -> [(&'static str, f64); 3] {
        self.parts().map(|(name, time)| (name, if axis.0 > 0.0 { time / axis } else { 0.0 }))
    }

    pub fn at(&self, now: Seconds, setup: &Setup) -> Moment {
        if self.rounds == 1.0 {
            return self.in_request(now, setup);
        }
        let [reading, thinking, writing] = self.parts().map(|(_, time)| time / self.rounds);
        let request = Self { reading, thinking, writing, rounds: 1.0 };
        if now >= self.total() {
            let doing = format!("Done in {}", duration(self.total()));
            return Moment { doing, ..request.in_request(request.total(), setup) };
        }
        let done = (now / request.total()).floor();
        let moment = request.in_request(now - request.total() * done, setup);
        let doing = format!("{} of {} · {}", count(done + 1.0), count(self.rounds), moment.doing);
        Moment { doing, ..moment }
    }

    fn in_request(&self, now: Seconds, setup: &Setup) -> Moment {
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

impl Answer {
    /// The time of the slowest setup that finishes, which an axis that they share must hold.
    pub fn longest(&self) -> Seconds {
        self.timelines().map(|timeline| timeline.total()).fold(Seconds(0.0), Seconds::max)
    }

    /// The next time after `now` at which any setup starts to write or finishes.
    pub fn next_event(&self, now: Seconds) -> Seconds {
        let events = self.timelines().flat_map(|timeline| timeline.events());
        events.filter(|event| *event > now).fold(self.longest(), Seconds::min)
    }

    fn timelines(&self) -> impl Iterator<Item = Timeline> {
        self.setups().iter().filter_map(SetupAnswer::timeline)
    }
}

impl SetupAnswer {
    /// What its user would see this long after asking. One that cannot finish writes nothing.
    pub fn moment(&self, now: Seconds) -> Moment {
        let silent = |doing: String| Moment { doing, text: String::new() };
        match (self.timeline(), self.estimate().reply) {
            (Some(timeline), Some(_)) => timeline.at(now, self.setup()),
            _ if self.obstacle().is_some() => silent(self.verdict().0),
            _ => silent("A speed is unknown.".into()),
        }
    }
}

//! Where the time of a pass goes.

use std::ops::Add;

use crate::units::Seconds;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spent {
    /// Fetching weights from memory.
    pub weights: Seconds,
    pub compute: Seconds,
    pub attention: Seconds,
    /// Launching kernels, and the host's work.
    pub fixed: Seconds,
    pub link: Seconds,
    /// All that is spent on the part of the model in system RAM.
    pub ram: Seconds,
    pub guessing: Seconds,
    /// Waiting while other chats' prompts are read.
    pub interrupted: Seconds,
}

/// What the verdict calls each part of `Spent::parts` where it is the limit.
const LIMITS: [&str; 8] = [
    "memory bandwidth",
    "compute",
    "the work of attending to the long chat",
    "the runtime’s fixed overhead",
    "the link between devices",
    "the part in system RAM",
    "guessing tokens",
    "reading the other chats’ prompts",
];

impl Spent {
    pub fn parts(&self) -> [(&'static str, Seconds); 8] {
        [
            ("fetching weights", self.weights),
            ("arithmetic", self.compute),
            ("attention", self.attention),
            ("fixed costs", self.fixed),
            ("links", self.link),
            ("system RAM", self.ram),
            ("guessing", self.guessing),
            ("other prompts", self.interrupted),
        ]
    }

    /// The parts that a reader can add up. Fetching and multiplying overlap, so they are one.
    pub(super) fn addends(&self) -> Vec<(&'static str, Seconds)> {
        let together = ("weights and arithmetic", self.weights + self.compute);
        std::iter::once(together).chain(self.parts().into_iter().skip(2)).collect()
    }

    pub fn total(&self) -> Seconds {
        self.parts().into_iter().map(|(_, time)| time).sum()
    }

    /// The parts that take at least half a percent of the whole, each with its share.
    pub fn shares(&self) -> Vec<(&'static str, f64)> {
        let total = self.total();
        self.parts()
            .into_iter()
            .map(|(name, time)| (name, time / total))
            .filter(|(_, share)| *share >= 0.005)
            .collect()
    }

    /// What takes the largest share. `None` for a speed that was given.
    pub fn limit(&self) -> Option<&'static str> {
        let times = self.parts().into_iter().map(|(_, time)| time.0).zip(LIMITS);
        times
            .filter(|(time, _)| *time > 0.0)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, limit)| limit)
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        self.zip(self, |time, _| time * factor)
    }

    fn zip(self, other: Self, join: impl Fn(Seconds, Seconds) -> Seconds) -> Self {
        Self {
            weights: join(self.weights, other.weights),
            compute: join(self.compute, other.compute),
            attention: join(self.attention, other.attention),
            fixed: join(self.fixed, other.fixed),
            link: join(self.link, other.link),
            ram: join(self.ram, other.ram),
            guessing: join(self.guessing, other.guessing),
            interrupted: join(self.interrupted, other.interrupted),
        }
    }
}

impl Add for Spent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Seconds::add)
    }
}

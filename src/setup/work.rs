//! What the model is asked to do.

use crate::print::{count, counted, tokens};
use crate::scenario::{Key, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Work {
    pub context: f64,
    /// The share of `context` that need not be read again.
    pub cached: f64,
    /// The share of `context` that all the chats have in common.
    pub shared: f64,
    pub prompt: f64,
    pub reasoning: f64,
    pub output: f64,
    pub batch: f64,
    /// Whether `batch` was given, and so limits the chats in flight under a rate.
    pub is_capped: bool,
    pub arrivals: Arrivals,
    /// Requests a second, arriving at random.
    pub rate: Option<f64>,
    /// The length of a benchmark of steady arrivals.
    pub requests: Option<f64>,
    pub turns: f64,
    pub documents: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrivals {
    Together,
    /// Each newcomer's prompt interrupts the others' writing.
    Steady,
}

impl Work {
    pub(crate) fn new(settings: &Settings) -> Self {
        let number = |key, default| settings.number(key).unwrap_or(default);
        let steady = settings.choice(Key::Arrivals) == Some(Arrivals::Steady.id());
        // A job sets its own pace.
        let is_job = number(Key::Turns, 1.0) > 1.0 || settings.has(Key::Documents);
        let rate = if is_job { None } else { settings.number(Key::Rate) };
        let is_benchmark = steady && !is_job && rate.is_none();
        let shared = settings.share(Key::Shared).unwrap_or(0.0);
        Self {
            context: number(Key::Context, 0.0),
            cached: settings.share(Key::Cached).unwrap_or(1.0).max(shared),
            shared,
            prompt: number(Key::Prompt, 1000.0),
            reasoning: number(Key::Reasoning, 0.0),
            output: number(Key::Output, 500.0),
            batch: number(Key::Batch, 1.0),
            is_capped: settings.has(Key::Batch),
            rate,
            requests: if is_benchmark { settings.number(Key::Requests) } else { None },
            arrivals: if steady || rate.is_some() { Arrivals::Steady } else { Arrivals::Together },
            turns: number(Key::Turns, 1.0),
            documents: settings.number(Key::Documents),
        }
    }

    /// "a prompt of 32K tokens and a reply of 500".
    pub fn describe(&self) -> String {
        let context = if self.context > 0.0 {
            format!(", after {} of chat", tokens(self.context))
        } else {
            String::new()
        };
        let chats = if let Some(rate) = self.rate {
            format!(", at a rate of {} a second", count(rate))
        } else if self.batch > 1.0 {
            format!(", with {} at once", counted(self.batch, "chat"))
        } else {
            String::new()
        };
        format!(
            "a prompt of {} token{} and a reply of {}{context}{chats}",
            tokens(self.prompt),
            if self.prompt == 1.0 { "" } else { "s" },
            tokens(self.output)
        )
    }

    /// "30 turns" or "1,000 documents", where it is a job.
    pub fn job(&self) -> Option<String> {
        let turns = (self.turns > 1.0).then(|| counted(self.turns, "turn"));
        turns.or_else(|| Some(counted(self.documents?, "document")))
    }

    pub fn to_read(&self) -> f64 {
        self.prompt + self.context * (1.0 - self.cached)
    }

    pub fn to_write(&self) -> f64 {
        self.reasoning + self.output
    }

    /// The chat's length when writing starts.
    pub fn start(&self) -> f64 {
        self.context + self.prompt
    }

    /// The chat's length when the reply ends.
    pub fn end(&self) -> f64 {
        self.start() + self.to_write()
    }

    /// The same work on a later turn, counting from 1. Earlier thinking is not kept in the chat.
    pub fn at_turn(self, turn: f64) -> Self {
        Self { context: self.context + (turn - 1.0) * (self.prompt + self.output), ..self }
    }

    /// The one request that a job makes at this turn.
    pub(crate) fn request_at(self, turn: f64) -> Self {
        Self { turns: 1.0, documents: None, ..self.at_turn(turn) }
    }

    /// Whether chats may overlap.
    pub(crate) fn serves_several(&self) -> bool {
        self.rate.is_some() || self.batch > 1.0
    }

    /// Whether it is more than one request.
    pub fn is_job(&self) -> bool {
        self.turns > 1.0 || self.documents.is_some()
    }

    pub fn last_turn(self) -> Self {
        self.at_turn(self.turns)
    }

    /// Whether it is a stream of requests, of which those that find no room wait for it.
    pub(crate) fn can_queue(&self) -> bool {
        self.rate.is_some() || self.requests.is_some()
    }

    /// The share of a benchmark's requests that arrive together at its start.
    pub(crate) fn first_wave(&self) -> f64 {
        self.requests.map_or(0.0, |requests| (self.batch / requests).min(1.0))
    }

    /// Other chats whose prompts are read while this one is writing.
    pub fn interruptions(&self) -> f64 {
        let interrupted =
            self.arrivals == Arrivals::Steady && self.to_read() * self.to_write() > 0.0;
        if interrupted { self.batch - 1.0 } else { 0.0 }
    }

    /// Prompts that are read before anybody's reply starts.
    pub fn queue(&self) -> f64 {
        if self.arrivals == Arrivals::Together { self.batch } else { 1.0 }
    }
}

impl Arrivals {
    pub fn id(self) -> &'static str {
        match self {
            Self::Together => "together",
            Self::Steady => "steady",
        }
    }
}

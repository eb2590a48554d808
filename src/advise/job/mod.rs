//! A whole job: a chat that grows turn by turn, or a pile of documents.

mod bulk;
mod conversation;

pub use crate::released::job_verdict as verdict;
pub use bulk::Bulk;
pub use conversation::{Conversation, Turn};

use crate::setup::Setup;
use crate::units::Seconds;

/// The jobs that a setup asks for. One that cannot be timed is `None`, and its summary says why.
#[derive(Clone, Debug, PartialEq)]
pub struct Jobs {
    pub conversation: Option<Conversation>,
    pub bulk: Option<Bulk>,
    pub summaries: Vec<String>,
}

impl Jobs {
    pub fn new(setup: &Setup) -> Self {
        const NO_TURNS: &str = "The turns cannot be timed without both speeds.";
        const NO_BULK: &str =
            "The documents can be timed only with both speeds, and room for at least one.";
        let (conversation, bulk) = (Conversation::new(setup), Bulk::new(setup));
        let of_turns = (setup.work.turns > 1.0)
            .then(|| conversation.as_ref().map_or(NO_TURNS.into(), Conversation::summary));
        let of_bulk =
            setup.work.documents.map(|_| bulk.as_ref().map_or(NO_BULK.into(), Bulk::summary));
        Self { conversation, bulk, summaries: of_turns.into_iter().chain(of_bulk).collect() }
    }

    /// The time for the chat or, where there is none, for the documents.
    pub fn total(&self) -> Option<Seconds> {
        self.conversation.as_ref().map(|job| job.total).or(self.bulk.map(|job| job.total))
    }
}

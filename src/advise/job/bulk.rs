//! A pile of documents, in the batch that gets through it soonest.

use crate::estimate::{Estimate, Room};
use crate::print::{count, counted, duration};
use crate::setup::{Arrivals, Setup, Work};
use crate::units::Seconds;

/// The most chats that llama.cpp and, by default, vLLM serve at once.
const LARGEST_BATCH: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bulk {
    pub documents: f64,
    pub batch: f64,
    pub total: Seconds,
    pub one_at_a_time: Seconds,
    /// Whether the batch was chosen here. A given speed holds at the given batch alone.
    pub is_best: bool,
}

impl Bulk {
    /// `None` without a number of documents, where a speed is unknown, or where not even one fits.
    pub fn new(setup: &Setup) -> Option<Self> {
        let documents = setup.work.documents?;
        let round = |batch: f64| round(setup, batch).total;
        let total_at = |batch: f64| {
            let rest =
                if documents % batch > 0.0 { round(documents % batch)? } else { Seconds(0.0) };
            Some(round(batch)? * (documents / batch).floor() + rest)
        };
        let given = setup.given.decode.map(|_| setup.work.batch);
        let room = || Room::new(setup).and_then(|room| room.chats).unwrap_or(LARGEST_BATCH);
        let most = given.unwrap_or_else(|| room().min(LARGEST_BATCH)).min(documents);
        let batches = (0..8)
            .map(|doublings| 2_f64.powi(doublings))
            .filter(|batch| *batch < most && given.is_none())
            .chain([most]);
        let timed = batches
            .filter(|batch| *batch >= 1.0)
            .filter_map(|batch| Some((batch, total_at(batch)?)));
        let (batch, total) = timed.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        Some(Self {
            documents,
            batch,
            total,
            one_at_a_time: total_at(1.0)?,
            is_best: given.is_none(),
        })
    }

    /// The setup on one round of this batch.
    pub(crate) fn one_round(&self, setup: &Setup) -> Setup {
        at_batch(setup, self.batch)
    }

    /// The share of its time that goes on decode.
    pub(crate) fn decode_share(&self, setup: &Setup) -> f64 {
        let round = round(setup, self.batch);
        round
            .reply
            .zip(round.total)
            .filter(|it| it.1.0 > 0.0)
            .map_or(0.0, |(reply, all)| reply / all)
    }

    pub(super) fn summary(&self) -> String {
        let (headline, rest) = self.verdict();
        format!("{headline} {rest}")
    }

    pub(crate) fn verdict(&self) -> (String, String) {
        let (total, alone) = (duration(self.total), duration(self.one_at_a_time));
        let batch = count(self.batch);
        let how = if self.is_best && self.batch == 1.0 {
            "That is one at a time, since no larger batch that fits is quicker.".into()
        } else if self.is_best {
            format!("That is at the best batch that fits, {batch} at once. One at a time, {alone}.")
        } else {
            format!("That is {batch} at once, as given. “Batch” changes it.")
        };
        (format!("{}: {total} in all.", counted(self.documents, "document")), how)
    }
}

fn round(setup: &Setup, batch: f64) -> Estimate {
    Estimate::of(&at_batch(setup, batch))
}

fn at_batch(setup: &Setup, batch: f64) -> Setup {
    Setup { work: Work { batch, arrivals: Arrivals::Together, ..setup.work }, ..setup.clone() }
}

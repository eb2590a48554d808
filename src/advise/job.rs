//! A whole job: a chat that grows turn by turn, or a pile of documents.

use super::doing;
use crate::advise::{Row, Table};
use crate::answer::words::{self, Verdict};
use crate::estimate::{Estimate, Room};
use crate::print::{count, counted, duration};
use crate::setup::{Arrivals, Setup, Work};
use crate::units::Seconds;

/// A longer job is worked out at this many turns, and the smooth curve between them is summed.
const MOST_TURNS_WORKED_OUT: f64 = 40.0;
/// The most chats that llama.cpp and, by default, vLLM serve at once.
const LARGEST_BATCH: f64 = 256.0;

/// The jobs that a setup asks for. One that cannot be timed is `None`, and its summary says why.
#[derive(Clone, Debug, PartialEq)]
pub struct Jobs {
    pub conversation: Option<Conversation>,
    pub bulk: Option<Bulk>,
    pub summaries: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conversation {
    pub turns: Vec<Turn>,
    pub total: Seconds,
    pub total_uncached: Seconds,
    /// The first turn that memory, or the model's own limit, has no room for.
    pub stops_at: Option<f64>,
    /// Whether the model's own limit comes before that of the memory.
    is_the_models_limit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub number: f64,
    /// The chat's length when the turn ends.
    pub length: f64,
    pub wait: Seconds,
    pub wait_uncached: Seconds,
    time: Seconds,
    time_uncached: Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bulk {
    pub documents: f64,
    pub batch: f64,
    pub total: Seconds,
    pub one_at_a_time: Seconds,
    /// Whether the batch was chosen here. A given speed holds at the given batch alone.
    pub is_best: bool,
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

/// The verdict on the whole job where there is one that can start, and otherwise on one request.
pub fn verdict(setup: &Setup, estimate: &Estimate) -> Verdict {
    let (jobs, (headline, rest)) = (Jobs::new(setup), words::verdict(setup, estimate));
    let can_start = estimate.fits() != Some(false);
    match (&jobs.conversation, jobs.bulk) {
        (Some(chat), _) if can_start => {
            let (headline, rest) = chat.verdict();
            let scope = "The figures below are for the first turn.".into();
            (headline, [&[rest], &jobs.summaries[1..], &[scope]].concat().join(" "))
        }
        (None, Some(bulk)) if can_start => {
            let ((headline, rest), round) = (bulk.verdict(), counted(setup.work.batch, "document"));
            (headline, format!("{rest} The figures below are for {round}."))
        }
        _ => (headline, [vec![rest], jobs.summaries].concat().join(" ")),
    }
}

impl Conversation {
    /// `None` for a single turn, or where a speed is unknown.
    pub fn new(setup: &Setup) -> Option<Self> {
        let work = setup.work;
        if work.turns == 1.0 {
            return None;
        }
        let turn = |number: f64| {
            let work = work.at_turn(number);
            let (cached, uncached) =
                (doing(setup, work), doing(setup, Work { cached: 0.0, ..work }));
            let (wait, wait_uncached) = (cached.first_token?, uncached.first_token?);
            Some(Turn {
                number,
                length: work.end(),
                wait,
                wait_uncached,
                time: cached.total?,
                time_uncached: uncached.total?,
            })
        };
        let worked_out = work.turns.min(MOST_TURNS_WORKED_OUT);
        let number =
            |place: u8| (1.0 + f64::from(place) * (work.turns - 1.0) / (worked_out - 1.0)).round();
        let turns: Vec<Turn> =
            (0..worked_out as u8).map(number).map(turn).collect::<Option<_>>()?;

        let own_limit = setup.own_limit();
        let limit = Room::new(setup).and_then(|room| room.context).or(own_limit);
        let outgrown =
            limit.filter(|limit| work.last_turn().end() > *limit && !setup.given.has_both_speeds());
        let stops_at = outgrown.map(|limit| {
            ((limit - work.end()) / (work.prompt + work.output)).floor().max(-1.0) + 2.0
        });
        Some(Self {
            total: sum(&turns, |turn| turn.time),
            total_uncached: sum(&turns, |turn| turn.time_uncached),
            stops_at,
            is_the_models_limit: limit == own_limit,
            turns,
        })
    }

    fn summary(&self) -> String {
        words::joined(self.verdict())
    }

    fn verdict(&self) -> Verdict {
        let turns = counted(self.length(), "turn");
        let (total, uncached) = (duration(self.total), duration(self.total_uncached));
        let cause = if self.is_the_models_limit { ", at the model’s own limit" } else { "" };
        match self.stops_at {
            Some(turn) => (
                format!("The chat stops fitting at turn {}{cause}.", count(turn)),
                format!(
                    "If they fitted, {turns} would take {total}, or {uncached} without the prompt cache."
                ),
            ),
            None => (
                format!("{turns} take {total}."),
                format!("Without the prompt cache they would take {uncached}."),
            ),
        }
    }

    fn length(&self) -> f64 {
        self.turns.last().map_or(0.0, |turn| turn.number)
    }

    /// Says so where the table leaves turns out.
    pub fn sampling(&self) -> Option<String> {
        let (shown, all) = (self.turns.len() as f64, self.length());
        (shown < all)
            .then(|| format!("These are {shown} of the {} turns, evenly spread.", count(all)))
    }

    pub fn table(&self) -> Table {
        let row = |turn: &Turn| {
            let fits = if self.stops_at.is_some_and(|stop| turn.number >= stop) {
                "Too big"
            } else {
                "Fits"
            };
            let times =
                [turn.wait, turn.wait_uncached, turn.time].map(|time| words::time(Some(time)));
            Row::new(
                [&[count(turn.number), count(turn.length)][..], &times, &[fits.into()]].concat(),
            )
        };
        let columns =
            ["Turn", "Tokens so far", "Wait", "Wait without the cache", "Whole turn", "Room"];
        Table::new("Turn by turn", &columns, self.turns.iter().map(row).collect())
    }
}

/// Adds up every turn, taking those that were skipped to lie on a line between their neighbours.
fn sum(turns: &[Turn], time: fn(&Turn) -> Seconds) -> Seconds {
    let after_the_first = turns.windows(2).map(|pair| {
        let steps = pair[1].number - pair[0].number;
        time(&pair[0]) * ((steps - 1.0) / 2.0) + time(&pair[1]) * steps.midpoint(1.0)
    });
    time(&turns[0]) + after_the_first.sum()
}

impl Bulk {
    /// `None` without a number of documents, where a speed is unknown, or where not even one fits.
    pub fn new(setup: &Setup) -> Option<Self> {
        let documents = setup.work.documents?;
        let round = |batch: f64| {
            doing(setup, Work { batch, arrivals: Arrivals::Together, ..setup.work }).total
        };
        let total_at = |batch: f64| {
            let rest =
                if documents % batch > 0.0 { round(documents % batch)? } else { Seconds(0.0) };
            Some(round(batch)? * (documents / batch).floor() + rest)
        };
        let given = setup.given.decode.map(|_| setup.work.batch);
        let room = Room::new(setup).and_then(|room| room.chats);
        let most = given.or(room).unwrap_or(LARGEST_BATCH).min(LARGEST_BATCH).min(documents);
        let batches = (0..8)
            .map(|doublings| 2_f64.powi(doublings))
            .filter(|batch| *batch < most)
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

    fn summary(&self) -> String {
        words::joined(self.verdict())
    }

    fn verdict(&self) -> Verdict {
        let (total, alone) = (duration(self.total), duration(self.one_at_a_time));
        let batch = count(self.batch);
        let how = if self.is_best {
            format!("That is at the best batch that fits, {batch} at once. One at a time, {alone}.")
        } else {
            format!("That is {batch} at once, as given. “Chats at once” changes it.")
        };
        (format!("{}: {total} in all.", counted(self.documents, "document")), how)
    }
}

//! A chat that grows turn by turn.

use crate::advise::obstacle::outgrown;
use crate::advise::{Obstacle, Row, Table, doing};
use crate::print::{count, counted, duration};
use crate::setup::{Setup, Work};
use crate::table::Cell;
use crate::units::Seconds;

/// A longer job is worked out at this many turns, and the smooth curve between them is summed.
const MOST_TURNS_WORKED_OUT: f64 = 40.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Conversation {
    pub turns: Vec<Turn>,
    pub total: Seconds,
    pub total_uncached: Seconds,
    /// The first turn that memory, or the model's own limit, has no room for.
    pub stops_at: Option<f64>,
    stop: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub number: f64,
    /// The chat's length when the turn ends.
    pub length: f64,
    pub wait: Seconds,
    pub wait_uncached: Seconds,
    reply: Seconds,
    time: Seconds,
    time_uncached: Seconds,
}

impl Conversation {
    /// `None` for a single turn, or where a speed is unknown.
    pub fn new(setup: &Setup) -> Option<Self> {
        let work = setup.work;
        if work.turns == 1.0 {
            return None;
        }
        let turn = |number: f64| {
            let work = work.request_at(number);
            let (cached, uncached) =
                (doing(setup, work), doing(setup, Work { cached: 0.0, ..work }));
            let (wait, wait_uncached) = (cached.first_token?, uncached.first_token?);
            Some(Turn {
                number,
                length: work.end(),
                wait,
                wait_uncached,
                reply: cached.reply?,
                time: cached.total?,
                time_uncached: uncached.total?,
            })
        };
        let worked_out = work.turns.min(MOST_TURNS_WORKED_OUT);
        let number =
            |place: u8| (1.0 + f64::from(place) * (work.turns - 1.0) / (worked_out - 1.0)).round();
        let turns: Vec<Turn> =
            (0..worked_out as u8).map(number).map(turn).collect::<Option<_>>()?;

        let stop = outgrown(setup);
        Some(Self {
            total: sum(&turns, |turn| turn.time),
            total_uncached: sum(&turns, |turn| turn.time_uncached),
            stops_at: stop.map(Obstacle::turn),
            stop,
            turns,
        })
    }

    pub(super) fn summary(&self) -> String {
        let (headline, rest) = self.verdict();
        format!("{headline} {rest}")
    }

    pub(crate) fn verdict(&self) -> (String, String) {
        let turns = counted(self.length(), "turn");
        let Some(stop) = self.stop else {
            let (total, uncached) = (duration(self.total), duration(self.total_uncached));
            let cache = if total == uncached {
                "The prefix cache saves nothing here.".into()
            } else {
                format!("Without the prefix cache they would take {uncached}.")
            };
            return (format!("{turns} take {total}."), cache);
        };
        let cause = match stop {
            Obstacle::Context { .. } => "The model’s own context limit",
            _ => "Memory",
        };
        (
            format!("The chat stops fitting at turn {}.", count(stop.turn())),
            format!("{cause} leaves room for {} of its {turns}.", count(stop.turn() - 1.0)),
        )
    }

    /// The share of its time that goes on decode.
    pub(crate) fn decode_share(&self) -> f64 {
        if self.total.0 > 0.0 { sum(&self.turns, |turn| turn.reply) / self.total } else { 0.0 }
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
            let mut cells = vec![Cell::count(turn.number, ""), Cell::count(turn.length, "tokens")];
            let stop = self.stop.filter(|stop| turn.number >= stop.turn());
            // A turn that never happens takes no time.
            let times = [turn.wait, turn.wait_uncached, turn.time];
            cells.extend(times.map(|time| Cell::from(stop.is_none().then_some(time))));
            cells.push(Cell::from(match stop {
                None => "Fits",
                Some(Obstacle::Context { .. }) => "Too long",
                Some(_) => "Too big",
            }));
            Row::of(cells)
        };
        let columns =
            ["Turn", "Tokens so far", "First token", "Without the cache", "Whole turn", "Room"];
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

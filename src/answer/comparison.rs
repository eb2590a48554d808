//! What is said of several setups together.

use super::words::{Verdict, work};
use crate::advise::compare::{self, Flip, LETTERS, is_one_job, leader};
use crate::advise::{Obstacle, Outcome, Row, Table, phase_cell, spill};
use crate::estimate::{Phase, Room};
use crate::print::{UNKNOWN, count, duration, list, rough};
use crate::setup::Setup;

/// A smaller edge than this is within the error of the estimates.
const WORTH_SAYING: f64 = 1.15;

pub struct Comparison<'a> {
    outcomes: Vec<&'a Outcome>,
    setups: Vec<Setup>,
    names: Vec<String>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn of(outcomes: impl Iterator<Item = &'a Outcome>) -> Self {
        let outcomes: Vec<&Outcome> = outcomes.collect();
        let setups: Vec<Setup> = outcomes.iter().map(|outcome| outcome.setup.clone()).collect();
        Self { names: compare::names(&setups), outcomes, setups }
    }

    /// Each setup, by what sets it apart.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn flip(&self) -> Option<Flip> {
        compare::flip(&self.setups)
    }

    /// Who wins the whole job, and then who is out of the race.
    pub fn verdict(&self) -> Verdict {
        let first = leader(&self.outcomes, None);
        let is_untimed = |it: &&Outcome| it.obstacle.is_none() && it.total().is_none();
        let able = if self.outcomes.iter().any(is_untimed) { "be timed" } else { "do the work" };
        let mut why = None;
        let (headline, caveat) = match (first, leader(&self.outcomes, first)) {
            (None, _) => (format!("None of these can {able} as it stands."), None),
            _ if !self.is_race() => {
                ("These setups do different work, so there is no race.".into(), Some(self.times()))
            }
            (Some(only), None) => {
                (format!("Only {} can {able}, in {}.", self.name(only), self.time(only)), None)
            }
            (Some(first), Some(second)) => {
                why = self.why([first, second]);
                self.duel(first, second)
            }
        };
        let fits = |it: &&Outcome| it.can_run() == Some(true) && !it.setup.software.is_spilled;
        let mut rest: Vec<String> = caveat.into_iter().chain(why).collect();
        rest.extend(self.outcomes.iter().all(fits).then(|| "Each fits in its memory.".into()));
        for (place, setup) in self.setups.iter().enumerate() {
            if setup.software.is_spilled {
                rest.push(format!("{} runs with {}.", self.name(place), spill::describe(setup)));
            }
        }
        rest.extend(self.dropouts());
        (headline, rest.join(" "))
    }

    /// "A: 15 s · B: too big".
    pub fn in_brief(&self) -> String {
        let result = |(place, outcome): (usize, &&Outcome)| match outcome.obstacle {
            Some(_) => outcome
                .status()
                .map(|it| format!("{}: {}", LETTERS[place], it.to_ascii_lowercase())),
            None => Some(format!("{}: {}", LETTERS[place], self.time(place))),
        };
        self.outcomes.iter().enumerate().filter_map(result).collect::<Vec<_>>().join(" · ")
    }

    pub fn table(&self) -> Table {
        let row = |(place, outcome): (usize, &&Outcome)| {
            let Outcome { setup, estimate, .. } = outcome;
            let seen = outcome.seen();
            Row::of(vec![
                LETTERS[place].into(),
                self.names[place].as_str().into(),
                seen.and_then(|estimate| estimate.first_token).into(),
                phase_cell(setup, seen.and_then(|estimate| estimate.writing)),
                outcome.total().into(),
                outcome.status().into(),
                if estimate.is_given() { "given" } else { "estimated" }.into(),
                work(setup).into(),
            ])
        };
        let columns =
            ["Setup", "Name", "First token", "Decode, tok/s", "In all", "Room", "Speeds", "Work"];
        Table::new("Comparison", &columns, self.outcomes.iter().enumerate().map(row).collect())
    }

    fn is_race(&self) -> bool {
        self.setups.iter().all(|setup| is_one_job(&setup.work, &self.setups[0].work))
    }

    /// A name of several parts would drown a sentence, and stands beside its letter elsewhere.
    fn name(&self, place: usize) -> &str {
        if self.names[place].contains(", ") { LETTERS[place] } else { &self.names[place] }
    }

    fn time(&self, place: usize) -> String {
        self.outcomes[place].total().map_or(UNKNOWN.into(), duration)
    }

    fn times(&self) -> String {
        let timed = (0..self.setups.len()).filter(|place| self.outcomes[*place].total().is_some());
        let said = timed.map(|place| {
            format!(
                "{} takes {} for {}",
                self.name(place),
                self.time(place),
                work(&self.setups[place])
            )
        });
        said.collect::<Vec<_>>().join("; ") + "."
    }

    /// The headline about the two leaders and, where it is too close to call, why.
    fn duel(&self, first: usize, second: usize) -> (String, Option<String>) {
        let [(a, a_time), (b, b_time)] = [first, second].map(|it| (self.name(it), self.time(it)));
        let [a_range, b_range] =
            [first, second].map(|place| self.outcomes[place].range().unwrap_or_default());
        let work = self.setups[0].work;
        let flip = if work.is_job() { None } else { self.flip() };
        let flip = flip.map(|Flip { prompt, to }| {
            let side = if prompt > work.prompt { "beyond" } else { "below" };
            (self.name(to), format!("{side} about {} prompt tokens", rough(prompt)))
        });
        if a_range.1 >= b_range.0 {
            let turn =
                flip.map(|(_, place)| format!("; the order flips {place}")).unwrap_or_default();
            let [a_range, b_range] =
                [a_range, b_range].map(|(low, high)| match [low, high].map(duration) {
                    [low, high] if low == high => low,
                    [low, high] => format!("{low} to {high}"),
                });
            return (
                format!("{a} and {b} are too close to call, at {a_time} and {b_time}{turn}."),
                Some(format!("Their likely ranges overlap: {a_range}, and {b_range}.")),
            );
        }
        let turn = match flip {
            Some((name, place)) => format!("; {name} leads {place}"),
            None if work.is_job() => String::new(),
            None => ", and leads at any prompt that fits".into(),
        };
        (format!("{a} finishes first, in {a_time} against {b_time} for {b}{turn}."), None)
    }

    /// What each of the two leaders is better at: "A prefills 4.1× as fast; B holds a longer chat".
    fn why(&self, pair: [usize; 2]) -> Option<String> {
        let measures = pair.map(|place| {
            let Outcome { setup, estimate, .. } = self.outcomes[place];
            // A runtime that spills makes room as the chat needs it.
            let room = if setup.software.is_spilled { None } else { Room::longest_chat(setup) };
            let speed = |phase: Option<Phase>| phase.map(|phase| phase.speed.0);
            [speed(estimate.reading), speed(estimate.writing), room]
        });
        let mut clauses = Vec::new();
        for (own, other) in [(0, 1), (1, 0)] {
            let mut edges = Vec::new();
            for (measure, verb) in ["prefills", "decodes", ""].into_iter().enumerate() {
                let both = measures[own][measure].zip(measures[other][measure]);
                let Some((has, against)) = both.filter(|it| it.0 > it.1 * WORTH_SAYING) else {
                    continue;
                };
                let times = rough(has / against);
                edges.push(match verb {
                    "" => format!("holds a chat {times}× as long"),
                    _ => format!("{verb} {times}× as fast"),
                });
            }
            if !edges.is_empty() {
                clauses.push(format!("{} {}", self.name(pair[own]), list(&edges)));
            }
        }
        (!clauses.is_empty()).then(|| clauses.join("; ") + ".")
    }

    /// A sentence for each reason that keeps some of the setups out.
    fn dropouts(&self) -> Vec<String> {
        let mut reasons: Vec<(String, Vec<String>)> = Vec::new();
        for (place, outcome) in self.outcomes.iter().enumerate() {
            let Some(reason) = reason(outcome) else { continue };
            let name = self.name(place).to_owned();
            match reasons.iter_mut().find(|(earlier, _)| *earlier == reason) {
                Some((_, names)) => names.push(name),
                None => reasons.push((reason, vec![name])),
            }
        }
        reasons.iter().map(|(reason, names)| format!("{} {reason}.", list(names))).collect()
    }
}

fn reason(outcome: &Outcome) -> Option<String> {
    let Some(obstacle) = outcome.obstacle else {
        return outcome.total().is_none().then(|| "cannot be timed, as a speed is missing".into());
    };
    let what = match obstacle {
        Obstacle::Runtime(refusal) => {
            let setup = &outcome.setup;
            format!("is out, as {}: {}", refusal.headline(setup), refusal.describe(setup))
        }
        Obstacle::Overload { .. } => "would not keep up with the requests".into(),
        Obstacle::Memory { .. } => "would run out of memory".into(),
        Obstacle::Context { .. } => "would pass the model’s own context limit".into(),
    };
    Some(if outcome.starts() { format!("{what} at turn {}", count(obstacle.turn())) } else { what })
}

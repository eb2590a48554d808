//! What a search recommends, and why. The full lists follow it.

mod buyer;
mod guess;
mod owner;

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::words::Verdict;
use crate::advise::find::Trial;
use crate::advise::{Table, phase_cell};
use crate::scenario::{Changes, Key, PREFIXES, Scenario, Scope, Settings};
use crate::table::{Cell, Quantity};

pub use buyer::Offer;
pub use guess::Guess;
pub use owner::Owned;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What the search holds fixed.
    pub subject: String,
    pub verdict: Verdict,
    /// What the verdict takes for granted, and the visitor can put right.
    pub caveat: Option<String>,
    /// The recommended one first.
    pub picks: Vec<Pick>,
    /// What the picks rest on.
    pub notes: Vec<String>,
    /// What meets the targets, for hardware what has no price, and then the near misses.
    pub tables: Vec<Table>,
    /// The priced machines that would do, the cheapest first.
    pub offers: Vec<Offer>,
    pub budget: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// What it is the best at.
    pub role: String,
    pub name: String,
    pub reason: String,
    pub figures: Vec<Figure>,
    pub command: Option<String>,
    /// What opens it in the calculator.
    pub changes: Changes,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Its name in the JSON.
    pub field: &'static str,
    pub label: &'static str,
    pub shown: String,
    /// What follows `shown`, where that has no unit of its own.
    pub unit: &'static str,
    value: Option<f64>,
}

impl Finding {
    /// The picks side by side in the calculator, in place of the scenario's own setups.
    pub fn comparison(&self, asked: &Scenario) -> Option<Scenario> {
        let [first, others @ ..] = &self.picks[..] else { return None };
        let others = others.iter().take(PREFIXES.len() - 1).map(|pick| pick.changes.clone());
        let first = asked.first.changed(&first.changes.clone().without(Key::View));
        (self.picks.len() > 1).then(|| Scenario { first, others: others.collect() })
    }
}

impl Figure {
    pub(super) fn new(field: &'static str, label: &'static str, cell: Cell) -> Self {
        let quantity = cell.quantity();
        let unit = match quantity {
            Some(Quantity { unit: unit @ ("tok/s" | "tokens"), .. }) => unit,
            _ => "",
        };
        Self { field, label, unit, value: quantity.map(|it| it.value), shown: cell.text() }
    }

    /// The decode speed and the first token of a trial's last request.
    fn speeds(trial: &Trial) -> [Self; 2] {
        let seen = trial.runs().then_some(&trial.estimate);
        [
            Self::new(
                "decode_tok_s",
                "Decode",
                phase_cell(&trial.setup, seen.and_then(|it| it.writing)),
            ),
            Self::new("ttft_s", "First token", seen.and_then(|it| it.first_token).into()),
        ]
    }
}

/// "Decode 41 tok/s".
impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(format!("{} {} {}", self.label, self.shown, self.unit).trim_end())
    }
}

impl Serialize for Pick {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        let keys = self.changes.query();
        for (field, text) in
            [("role", &self.role), ("name", &self.name), ("reason", &self.reason), ("keys", &keys)]
        {
            map.serialize_entry(field, text)?;
        }
        self.figures.iter().try_for_each(|it| map.serialize_entry(it.field, &it.value))?;
        map.serialize_entry("command", &self.command)?;
        map.end()
    }
}

/// Says which keys shape a search unseen: those that the rows keep, but for the `shown` ones.
pub(super) fn also_in_force(settings: &Settings, row: &Changes, shown: &[Key]) -> Option<String> {
    let kept = settings.changed(row);
    let is_unseen = |key: Key| {
        matches!(key.scope(), Scope::Model | Scope::Setup | Scope::Machine)
            && !shown.contains(&key)
            && !matches!(
                key,
                Key::Model | Key::Quant | Key::Device | Key::Vram | Key::Runtime | Key::Ram
            )
            && kept.has(key)
    };
    let unseen = settings.iter().filter(|(key, _)| is_unseen(*key));
    let said: Vec<String> = unseen.map(|(key, value)| value.describe(*key)).collect();
    (!said.is_empty()).then(|| format!("Also in force, from the calculator: {}.", said.join(", ")))
}

/// A job's speeds are those of its slowest request.
fn of_the_last_turn(trial: &Trial) -> Option<String> {
    let note = "Decode and first token are those of the last turn, which is the slowest.";
    (trial.setup.work.turns > 1.0).then(|| note.into())
}

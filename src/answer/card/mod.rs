//! An answer for somebody who has not seen the page: what a picture or a forum post holds.

mod markdown;

use super::finding::{Finding, Pick};
use super::measure::{Amount, Measure};
use super::words::Verdict;
use super::{Answer, SetupAnswer, Warning};
use crate::advise::charts::Hue;
use crate::advise::compare::LETTERS;
use crate::scenario::Key;
use crate::units::Seconds;

pub const OF_BANDS: &str = "Estimates. A band holds about four real runs in five.";
const OF_RANGES: &str = "Estimates. A range holds about four real runs in five.";

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Card {
    /// The link's name.
    pub name: Option<String>,
    /// The setup and its work, or the question.
    pub subject: String,
    pub verdict: Verdict,
    pub entries: Vec<Entry>,
    /// What is in the way, and what is taken for granted.
    pub notes: Vec<String>,
    /// How far to trust the figures.
    pub footing: &'static str,
}

/// One setup, or one of a search's picks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Empty where the subject has named it.
    pub name: String,
    pub tiles: Vec<Tile>,
    /// Prefill, reasoning and decode, as shares of the slowest setup's time.
    pub timeline: Option<[f64; 3]>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    pub label: String,
    pub shown: String,
    pub unit: &'static str,
    /// Its range, or what else qualifies it.
    pub note: String,
    pub hue: Hue,
}

impl Card {
    /// Of what the open view leads with.
    pub fn of(answer: &Answer) -> Self {
        let card = answer.finding().map_or_else(|| Self::of_setups(answer), Self::of_finding);
        Self { name: answer.first().settings().text(Key::Title).map(String::from), ..card }
    }

    /// The words around the calculator's chart.
    pub fn of_chart(answer: &Answer) -> Self {
        let mut card = Self::of_setups(answer);
        let names = card.entries.drain(..).map(|entry| entry.name);
        card.verdict = (String::new(), names.collect::<Vec<_>>().join(" · "));
        card.notes.splice(0..0, answer.obstacles());
        Self { footing: OF_BANDS, ..card }
    }

    /// The words around any other chart.
    pub fn about(subject: &str, footing: &'static str) -> Self {
        Self { subject: subject.into(), footing, ..Self::default() }
    }

    fn of_setups(answer: &Answer) -> Self {
        let names = answer.rivals();
        let has_throughput = answer.setups().iter().any(SetupAnswer::serves_several);
        let measures = [Measure::Prefill, Measure::Decode]
            .into_iter()
            .chain(has_throughput.then_some(Measure::Throughput))
            .chain([Measure::Whole, Measure::Memory]);
        let entry = |(place, setup): (usize, &SetupAnswer)| Entry {
            name: names
                .get(place)
                .map(|it| format!("{}: {it}", LETTERS[place]))
                .unwrap_or_default(),
            tiles: measures.clone().map(|measure| tile(measure, setup)).collect(),
            timeline: timeline(setup, answer.longest()),
        };
        let assumed = answer.gathered(|setup| {
            setup.assumptions().into_iter().map(|text| Warning { text, fix: None }).collect()
        });
        Self {
            name: None,
            subject: answer.caption(),
            verdict: answer.verdict(),
            entries: answer.setups().iter().enumerate().map(entry).collect(),
            notes: answer.warnings().into_iter().chain(assumed).map(|(_, it)| it.text).collect(),
            footing: OF_RANGES,
        }
    }

    fn of_finding(finding: Finding) -> Self {
        Self {
            name: None,
            subject: finding.subject,
            verdict: finding.verdict,
            entries: finding.picks.iter().map(picked).collect(),
            notes: finding.caveat.into_iter().chain(finding.notes).collect(),
            footing: "Estimates. The site shows their working and their error.",
        }
    }
}

fn tile(measure: Measure, answer: &SetupAnswer) -> Tile {
    let Amount { shown, unit, note, .. } = measure.or_missing(answer);
    Tile { label: measure.names(answer).0, shown, unit, note, hue: measure.hue() }
}

fn timeline(answer: &SetupAnswer, axis: Seconds) -> Option<[f64; 3]> {
    Some(answer.timeline()?.shares(axis).map(|(_, share)| share))
}

fn picked(pick: &Pick) -> Entry {
    let tiles = pick.figures.iter().map(|figure| Tile {
        label: figure.label.into(),
        shown: figure.shown.clone(),
        unit: figure.unit,
        note: String::new(),
        hue: if figure.field == "decode_tok_s" { Hue::Writing } else { Hue::Both },
    });
    Entry { name: format!("{}: {}", pick.role, pick.name), tiles: tiles.collect(), timeline: None }
}

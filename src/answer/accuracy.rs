//! The published runs and the error on them, as tables and sentences.

use super::words;
use crate::advise::{Row, Table};
use crate::catalog::fold;
use crate::evidence::{Accuracy, Credit, Evidence, Measure, Measurement, Score, Scores};
use crate::print::{count, counted, grouped, list, percent, precise, tokens};
use crate::setup::Setup;

/// The median errors that a family must keep under, for writing and reading, not to be called weak.
const WEAK_FROM: [f64; 2] = [0.12, 0.2];

impl Evidence {
    /// The headline, and how it was arrived at.
    pub fn summary(&self) -> (String, String) {
        let Accuracy { unseen, rule_of_thumb, .. } = &self.accuracy;
        let median =
            |score: Option<Score>| score.map(|score| error(score.median)).unwrap_or_default();
        let inside = |score: Option<Score>| {
            score.and_then(|score| score.inside).map(percent).unwrap_or_default()
        };
        let headline = format!(
            "The median error is {} for writing and {} for reading.",
            median(unseen.writing),
            median(unseen.reading)
        );
        let method = format!(
            "That is over {} published runs, each predicted with its device left out of the fit. {} of writing speeds and {} of reading speeds lay inside the likely range. The rule of thumb is off by {} and {}. Another {} runs time whole requests.",
            unseen.phase_runs(),
            inside(unseen.writing),
            inside(unseen.reading),
            median(rule_of_thumb.writing),
            median(rule_of_thumb.reading),
            self.runs.len() - unseen.phase_runs(),
        );
        (headline, method)
    }

    /// Measured and predicted speeds.
    pub fn writing_speeds(&self) -> Vec<(f64, f64)> {
        self.speeds(|measure, _, value| (measure == Measure::Decode).then_some(value))
    }

    /// The same for reading. A time to the first token counts as the prompt's length over it.
    pub fn reading_speeds(&self) -> Vec<(f64, f64)> {
        self.speeds(|measure, setup, value| match measure {
            Measure::Prefill => Some(value),
            Measure::FirstToken => Some(setup.work.prompt / value),
            _ => None,
        })
    }

    fn speeds(&self, as_speed: fn(Measure, &Setup, f64) -> Option<f64>) -> Vec<(f64, f64)> {
        let runs = self.runs.iter().zip(&self.accuracy.predicted);
        runs.filter_map(|((run, setup), predicted)| {
            as_speed(run.measure, setup, run.measured()).zip(as_speed(
                run.measure,
                setup,
                f64::from(*predicted),
            ))
        })
        .collect()
    }

    pub fn families(&self) -> Table {
        let Accuracy { unseen, fitted, rule_of_thumb, families, .. } = &self.accuracy;
        let cells = |score: Option<Score>| match score {
            Some(score) => [count(score.runs as f64), error(score.median), percent(score.p90)],
            None => ["0".into(), words::UNKNOWN.into(), words::UNKNOWN.into()],
        };
        let row = |scores: &Scores| {
            Row::new(
                [&[scores.name.clone()][..], &cells(scores.writing), &cells(scores.reading)]
                    .concat(),
            )
        };
        let rows = families.iter().chain([unseen, fitted, rule_of_thumb]).map(row).collect();
        Table::new(
            "Error by family",
            &[
                "Family",
                "Writing runs",
                "Median",
                "90th percentile",
                "Reading runs",
                "Median",
                "90th percentile",
            ],
            rows,
        )
    }

    pub fn weak_families(&self) -> String {
        let weak = |score: fn(&Scores) -> Option<Score>, from: f64| {
            let families = self
                .accuracy
                .families
                .iter()
                .filter(|family| score(family).is_some_and(|score| score.median > from));
            list(&families.map(|family| family.name.clone()).collect::<Vec<_>>())
        };
        let [writing, reading] = WEAK_FROM;
        format!(
            "Writing is off by more than {} for {}. Reading is off by more than {} for {}.",
            percent(writing),
            weak(|scores| scores.writing, writing),
            percent(reading),
            weak(|scores| scores.reading, reading),
        )
    }

    /// The places of the runs whose setup or source holds every word of `text`.
    pub fn matching(&self, text: &str) -> Vec<usize> {
        let wanted: Vec<String> = text.split(' ').map(fold).collect();
        let matches = |(run, setup): &(Measurement, Setup)| {
            let known = fold(&format!("{} {} {}", setup.describe(), run.query, run.source));
            wanted.iter().all(|word| known.contains(word))
        };
        (0..self.runs.len())
            .filter(|place| text.is_empty() || matches(&self.runs[*place]))
            .collect()
    }

    /// These runs, each beside what was predicted for it with its device left out of the fit.
    pub fn table(&self, title: &str, places: &[usize]) -> Table {
        let row = |&place: &usize| {
            let ((run, setup), predicted) =
                (&self.runs[place], f64::from(self.accuracy.predicted[place]));
            let credit = self.credits.iter().find(|credit| credit.id == run.source);
            let miss = predicted / run.measured() - 1.0;
            let cells = vec![
                setup.describe(),
                format!(
                    "{}, {}{}",
                    run.measure.name(),
                    conditions(setup),
                    run.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default()
                ),
                format!("{} {}", precise(run.measured()), run.measure.unit()),
                format!("{}{}", if miss < -0.005 { "−" } else { "+" }, percent(miss.abs())),
                credit.map_or(&run.source, |credit| &credit.measured_by).clone(),
            ];
            let links = [
                Some((0, format!("?{}", run.query))),
                credit.map(|credit| (4, credit.url.clone())),
            ];
            Row { links: links.into_iter().flatten().collect(), ..Row::new(cells) }
        };
        Table::new(
            title,
            &["Setup", "Timed", "Measured", "Our error", "Measured by"],
            places.iter().map(row).collect(),
        )
    }

    pub fn sources(&self) -> Table {
        let row = |credit: &Credit| {
            let runs = self.runs.iter().filter(|(run, _)| run.source == credit.id).count();
            let cells = vec![credit.measured_by.clone(), count(runs as f64), credit.caveat.clone()];
            Row { links: vec![(0, credit.url.clone())], ..Row::new(cells) }
        };
        Table::new(
            "Sources",
            &["Measured by", "Runs", "Bear in mind"],
            self.credits.iter().map(row).collect(),
        )
    }
}

fn error(share: f64) -> String {
    grouped(share * 100.0, 1) + "%"
}

fn conditions(setup: &Setup) -> String {
    let (work, software) = (&setup.work, &setup.software);
    let parts = [
        Some(format!("{} tokens", tokens(work.end()))),
        (work.batch > 1.0).then(|| counted(work.batch, "chat")),
        software.sets_offload().then(|| "part in RAM".into()),
        setup.machine.as_ref().map(|machine| machine.cards[0].backend.name().into()),
        software.is_old.then(|| "old build".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

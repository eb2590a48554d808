//! The published runs and the error on them, as tables and sentences.

use crate::advise::{Row, Table};
use crate::catalog::fold;
use crate::evidence::{
    Accuracy, Credit, Evidence, Measure, Measurement, Score, Scores, ServingScore,
};
use crate::print::{count, counted, grouped, list, percent, precise, tokens};
use crate::scenario::{Changes, Choice, Hardware, Key};
use crate::setup::Setup;
use crate::table::Cell;

/// The median errors, for decode and prefill, from which a group of runs is called weak.
const WEAK_FROM: [f64; 2] = [0.15, 0.25];

impl Evidence {
    /// The headline, and how it was arrived at.
    pub fn summary(&self) -> (String, String) {
        let Accuracy { home, benchmarks, rule_of_thumb, .. } = &self.accuracy;
        let ([decode, prefill], [on_paper, prefill_on_paper]) =
            (medians(home), medians(rule_of_thumb));
        let [lab_decode, lab_prefill] = medians(benchmarks);
        let [decode_inside, prefill_inside] =
            [home.writing, home.reading].map(|score| inside(score).text());
        let headline = format!(
            "For owners that it has not seen, the median error is {decode} for decode and \
             {prefill} for prefill."
        );
        let method = format!(
            "That is over {} runs by {} owners at home, each predicted with all its owner’s runs \
             left out of the fit. {decode_inside} of decode speeds and {prefill_inside} of prefill \
             speeds lay inside the likely range. The rule of thumb is off by {on_paper} and \
             {prefill_on_paper}. On {} more runs from benchmark suites and scoreboards, the error \
             is {lab_decode} and {lab_prefill}.",
            count(home.phase_runs() as f64),
            home.owners,
            count(benchmarks.phase_runs() as f64),
        );
        (headline, method)
    }

    /// Measured and predicted speeds of those of these runs that are scored, for decode and for
    /// prefill. A time to the first token counts as the prompt's length over it.
    pub fn speeds(&self, places: &[usize]) -> [Vec<(f64, f64)>; 2] {
        let (mut decode, mut prefill) = (Vec::new(), Vec::new());
        for &place in places {
            let (run, setup) = &self.runs[place];
            let (measured, predicted, prompt) =
                (run.measured(), self.predicted(place), setup.work.prompt);
            match run.measure {
                _ if run.flag.is_some() || run.is_serving => {}
                Measure::Decode => decode.push((measured, predicted)),
                Measure::Prefill => prefill.push((measured, predicted)),
                Measure::FirstToken => prefill.push((prompt / measured, prompt / predicted)),
                _ => {}
            }
        }
        [decode, prefill]
    }

    /// The error on unseen owners. Choosing a row narrows the runs to that class of machine.
    pub fn classes(&self, current: Option<Hardware>) -> Table {
        let mut table =
            errors("Error by class of machine", "Machine", self.accuracy.classes.iter());
        for (row, &class) in table.rows.iter_mut().zip(Hardware::ALL) {
            row.choice = Some(Changes::of(Key::Hardware, class));
            row.is_current = current == Some(class);
        }
        table
    }

    /// What to say over the runs that are nearest to a setup.
    pub fn introduce(&self, setup: &Setup, nearest: &[usize]) -> String {
        let runs = if nearest.is_empty() {
            "No published run has this machine or this model."
        } else {
            "These have the same machine or model. Each is estimated without its owner’s runs."
        };
        let Some(class) = Hardware::of(setup) else { return runs.into() };
        let scores = &self.accuracy.classes[class as usize];
        let [decode, prefill] = medians(scores);
        format!(
            "{runs} Over the {} owners in the class “{}”, the median error is {decode} for decode \
             and {prefill} for prefill.",
            scores.owners, scores.name
        )
    }

    /// How many these runs are, and how many of them are flagged.
    pub fn tally(&self, places: &[usize]) -> String {
        if places.is_empty() {
            return "No run matches.".into();
        }
        let runs = counted(places.len() as f64, "run");
        match places.iter().filter(|place| self.runs[**place].0.flag.is_some()).count() {
            0 => format!("{runs}. A setup opens in the calculator."),
            flagged => format!(
                "{runs}, with {flagged} flagged and not scored. A setup opens in the calculator."
            ),
        }
    }

    pub fn families(&self) -> Table {
        let Accuracy { home, benchmarks, fitted, rule_of_thumb, families, .. } = &self.accuracy;
        let rows = families.iter().chain([home, benchmarks, fitted, rule_of_thumb]);
        errors("Error by runtime", "Runs of", rows)
    }

    /// The error for servers under load, on unseen owners. A wait's is a factor, either way.
    pub fn serving(&self) -> Table {
        let row = |it: &ServingScore| {
            let [median, p90] = it.printed();
            let cell = |error: f64, text| {
                if it.measure.is_wait() {
                    Cell::number(1.0 + error, "×", text)
                } else {
                    Cell::number(error * 100.0, "%", text)
                }
            };
            Row::of(vec![
                it.measure.name().into(),
                Cell::count(it.owners as f64, ""),
                Cell::count(it.score.runs as f64, ""),
                cell(it.score.median, median),
                cell(it.score.p90, p90),
            ])
        };
        let columns = ["Timed", "Owners", "Runs", "Median error", "Nine in ten within"];
        Table::new("Error under load", &columns, self.accuracy.serving.iter().map(row).collect())
    }

    pub fn weak_classes(&self) -> String {
        weak(&self.accuracy.classes)
    }

    pub fn weak_families(&self) -> String {
        weak(&self.accuracy.families)
    }

    /// The places of the runs whose setup, source or flag holds every word of `text`.
    pub fn matching(&self, text: &str) -> Vec<usize> {
        self.filtered(text, None)
    }

    /// The same, within one class of machine if one is given.
    pub fn filtered(&self, text: &str, class: Option<Hardware>) -> Vec<usize> {
        let wanted: Vec<String> = text.split_whitespace().map(fold).collect();
        let matches = |(run, setup): &(Measurement, Setup)| {
            if class.is_some() && Hardware::of(setup) != class {
                return false;
            }
            if wanted.is_empty() {
                return true;
            }
            let known = [&setup.describe(), &timed(run, setup), &run.query, &run.source];
            let known = known.map(|text| fold(text));
            wanted.iter().all(|word| known.iter().any(|text| text.contains(word)))
        };
        (0..self.runs.len()).filter(|place| matches(&self.runs[*place])).collect()
    }

    /// These runs, each beside what was predicted for it with its owner left out of the fit.
    pub fn table(&self, title: &str, places: &[usize]) -> Table {
        let columns = ["Setup", "Timed", "Measured", "Our estimate", "Our error", "Measured by"];
        Table::new(title, &columns, places.iter().map(|place| self.row(*place)).collect())
    }

    fn row(&self, place: usize) -> Row {
        let ((run, setup), predicted) = (&self.runs[place], self.predicted(place));
        let credit = self.credits.iter().find(|credit| credit.id == run.source);
        let unit = run.measure.unit();
        let figure = |value| Cell::number(value, unit, format!("{} {unit}", precise(value)));
        let miss = predicted / run.measured() - 1.0;
        let sign = if miss < -0.005 { "−" } else { "+" };
        let error = match run.flag {
            Some(_) => "not scored".into(),
            None => Cell::number(miss * 100.0, "%", format!("{sign}{}", percent(miss.abs()))),
        };
        let mut row = Row::of(vec![
            setup.describe().into(),
            timed(run, setup).into(),
            figure(run.measured()),
            figure(predicted),
            error,
            credit.map_or(&run.source, |credit| &credit.measured_by).as_str().into(),
        ]);
        row.links.push((0, format!("?{}", run.query)));
        row.links.extend(credit.map(|credit| (5, credit.url.clone())));
        row
    }

    fn predicted(&self, place: usize) -> f64 {
        self.accuracy.predicted[place].into()
    }

    pub fn sources(&self) -> Table {
        let row = |credit: &Credit| {
            let runs = self.runs.iter().filter(|(run, _)| run.source == credit.id).count();
            let (name, caveat) = (credit.measured_by.as_str(), credit.caveat.as_str());
            let cells = vec![name.into(), Cell::count(runs as f64, ""), caveat.into()];
            Row { links: vec![(0, credit.url.clone())], ..Row::of(cells) }
        };
        let rows = self.credits.iter().map(row).collect();
        Table::new("Sources", &["Measured by", "Runs", "Bear in mind"], rows)
    }
}

fn errors<'a>(title: &str, of: &'static str, rows: impl Iterator<Item = &'a Scores>) -> Table {
    let row = |scores: &Scores| {
        Row::of(vec![
            scores.name.as_str().into(),
            Cell::count(scores.owners as f64, ""),
            Cell::count(scores.phase_runs() as f64, ""),
            scores.writing.map(median).into(),
            inside(scores.writing),
            scores.reading.map(median).into(),
            inside(scores.reading),
        ])
    };
    let columns = [of, "Owners", "Runs", "Decode error", "In range", "Prefill error", "In range"];
    Table::new(title, &columns, rows.map(row).collect())
}

/// For decode and for prefill.
fn medians(scores: &Scores) -> [String; 2] {
    [scores.writing, scores.reading].map(|score| Cell::from(score.map(median)).text())
}

fn median(score: Score) -> Cell {
    Cell::number(score.median * 100.0, "%", grouped(score.median * 100.0, 1) + "%")
}

fn inside(score: Option<Score>) -> Cell {
    let share = score.and_then(|score| score.inside);
    share.map(|share| Cell::number(share * 100.0, "%", percent(share))).into()
}

fn weak(groups: &[Scores]) -> String {
    let sentence = |phase: &str, score: fn(&Scores) -> Option<Score>, from: f64| {
        let is_weak = |group: &&Scores| score(group).is_some_and(|score| score.median > from);
        let quoted = |group: &Scores| format!("“{}”", group.name);
        let names: Vec<String> = groups.iter().filter(is_weak).map(quoted).collect();
        let whom = if names.is_empty() { "none".into() } else { list(&names) };
        format!("{phase} is off by more than {} for {whom}.", percent(from))
    };
    let decode = sentence("Decode", |scores| scores.writing, WEAK_FROM[0]);
    format!("{decode} {}", sentence("Prefill", |scores| scores.reading, WEAK_FROM[1]))
}

/// "Decode, 8K tokens, CUDA (one repetition). Flagged: power cap".
fn timed(run: &Measurement, setup: &Setup) -> String {
    let (work, software) = (&setup.work, &setup.software);
    let parts = [
        Some(run.measure.name().into()),
        Some(format!("{} tokens", tokens(work.end()))),
        (work.batch > 1.0).then(|| counted(work.batch, "chat")),
        work.rate.map(|rate| format!("{} a second", count(rate))),
        run.is_serving.then(|| "under load".into()),
        (Hardware::of(setup) == Some(Hardware::PartInRam)).then(|| "part in RAM".into()),
        setup.machine.as_ref().map(|machine| machine.main_card().backend.name().into()),
        software.is_old.then(|| "old build".into()),
    ];
    let conditions = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let note = run.note.as_ref().map(|note| format!(" ({note})"));
    let flag = run.flag.as_ref().map(|flag| format!(". Flagged: {flag}"));
    conditions + &note.unwrap_or_default() + &flag.unwrap_or_default()
}

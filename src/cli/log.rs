//! The runs in a timing log or a claim, each judged where its setup is known.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use tokenpace::advise::judge::{self, Judgement};
use tokenpace::advise::named;
use tokenpace::import::Run;
use tokenpace::scenario::{Key, Scenario, Settings};

use crate::text::aligned;

#[derive(Serialize)]
pub struct Report {
    runs: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    run: Run,
    /// The setup that the log names.
    query: String,
    judgement: Option<Judgement>,
    /// The keys that make the estimate reproduce the run.
    adjustment: Option<String>,
}

impl Report {
    pub fn new(runs: Vec<Run>, scenario: Option<&Scenario>) -> Self {
        let entry = |run: Run| {
            let said = named::setup_of(&run);
            let names_its_setup = said.touches(Key::Model) && said.touches(Key::Device);
            let typed = scenario.map(|scenario| scenario.first.clone());
            let judgement =
                typed.or_else(|| names_its_setup.then(Settings::default)).and_then(|typed| {
                    judge::judge(&named::as_made(&run, &typed, &|key| typed.has(key)), &run)
                });
            let adjustment = judgement
                .as_ref()
                .and_then(|judgement| Some(judgement.adjustment.as_ref()?.query()));
            Entry { query: said.query(), judgement, adjustment, run }
        };
        Self { runs: runs.into_iter().map(entry).collect() }
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.runs.iter().try_for_each(|entry| writeln!(out, "{entry}"))
    }
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let run = &self.run;
        let source = if run.is_claim() { "Read as" } else { &run.tool };
        writeln!(out, "{source}: {}", run.describe())?;
        if !self.query.is_empty() {
            writeln!(out, "  It names {}", self.query)?;
        }
        let Some(judgement) = &self.judgement else {
            run.notes.iter().try_for_each(|note| writeln!(out, "  {note}"))?;
            return writeln!(out, "  To have it judged, add its model=… and device=…");
        };
        writeln!(out, "  {} {}", judgement.verdict, judgement.reason)?;
        writeln!(out, "  {}", judgement.basis)?;
        judgement.plan.iter().try_for_each(|plan| write!(out, "{}", aligned(&plan.table)))?;
        judgement.findings.iter().try_for_each(|finding| writeln!(out, "  {}", finding.text))?;
        for (rank, cause) in (1..).zip(&judgement.causes) {
            writeln!(out, "    {rank}. {}", cause.text)?;
            cause.nearest.iter().try_for_each(|nearest| writeln!(out, "       {nearest}"))?;
            writeln!(out, "       {}", cause.check)?;
        }
        let warnings = judgement.warnings.iter().filter(|warning| **warning != judgement.reason);
        warnings
            .chain(&judgement.not_adopted)
            .try_for_each(|warning| writeln!(out, "  {warning}"))?;
        self.adjustment
            .iter()
            .try_for_each(|keys| writeln!(out, "  To use this measurement, add {keys}"))
    }
}

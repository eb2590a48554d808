//! The runs in a timing log, each judged where a setup is given.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use tokenpace::advise::judge::{self, Judgement};
use tokenpace::advise::named;
use tokenpace::import::Run;
use tokenpace::print::count;
use tokenpace::scenario::Scenario;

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
            let judgement = scenario.and_then(|scenario| judge::judge(&scenario.first, &run));
            let adjustment = judgement
                .as_ref()
                .and_then(|judgement| Some(judgement.adjustment.as_ref()?.query()));
            Entry { query: named::setup_of(&run).query(), judgement, adjustment, run }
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
        writeln!(out, "{}", run.tool)?;
        for (name, speed, tokens) in [
            ("Read", run.prefill_tok_s, run.prompt_tokens),
            ("Wrote", run.decode_tok_s, run.output_tokens),
        ] {
            let tokens =
                tokens.map_or_else(String::new, |tokens| format!(" {} tokens", count(tokens)));
            speed.iter().try_for_each(|speed| {
                writeln!(out, "  {name}{tokens} at {} tok/s", count(*speed))
            })?;
        }
        if !self.query.is_empty() {
            writeln!(out, "  The log names {}", self.query)?;
        }
        let Some(judgement) = &self.judgement else {
            return run.notes.iter().try_for_each(|note| writeln!(out, "  {note}"));
        };
        writeln!(out, "  {}", judgement.basis)?;
        for finding in &judgement.findings {
            writeln!(out, "  {}", finding.text)?;
            finding.causes.iter().try_for_each(|cause| writeln!(out, "    - {cause}"))?;
        }
        judgement.warnings.iter().try_for_each(|warning| writeln!(out, "  {warning}"))?;
        self.adjustment
            .iter()
            .try_for_each(|keys| writeln!(out, "  To use this measurement, add {keys}"))
    }
}

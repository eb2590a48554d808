//! The files that a calibration writes, and the check that they are current.

use std::error::Error;
use std::fmt::Write;
use std::fs;

use serde::Serialize;
use tokenpace::estimate::Constants;
use tokenpace::evidence::{Accuracy, Score, Scores, ServingScore};
use tokenpace::print::percent;

pub struct File {
    pub path: &'static str,
    pub text: String,
}

pub fn files(constants: &Constants, accuracy: &Accuracy) -> Result<Vec<File>, Box<dyn Error>> {
    Ok(vec![
        File { path: "data/constants.json", text: one_entry_a_line(constants)? },
        File { path: "data/accuracy.json", text: one_entry_a_line(accuracy)? },
        with_figures("README.md", &headline(accuracy))?,
        with_figures("docs/accuracy.md", &tables(accuracy))?,
    ])
}

impl File {
    pub fn write(&self) -> std::io::Result<()> {
        fs::write(self.path, &self.text)
    }

    pub fn check(&self) -> Result<(), String> {
        let is_current =
            fs::read_to_string(self.path).is_ok_and(|old| says_the_same(&old, &self.text));
        is_current
            .then_some(())
            .ok_or_else(|| format!("{} is stale: run `make calibrate`", self.path))
    }
}

/// Another platform's mathematics library may move a number's last digit, and nothing more.
fn says_the_same(old: &str, new: &str) -> bool {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '.');
    let is_same = |(old, new): (&str, &str)| match (old.parse::<f64>(), new.parse::<f64>()) {
        (Ok(old), Ok(new)) => (old - new).abs() <= 0.011 * new,
        _ => old == new,
    };
    words(old).count() == words(new).count() && words(old).zip(words(new)).all(is_same)
}

fn one_entry_a_line(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)?
        .replace("},", "},\n")
        .replace("[{", "[\n{")
        .replace("}],", "}\n],\n")
        + "\n")
}

/// The page at `path`, with new text between its two markers.
pub fn with_figures(path: &'static str, figures: &str) -> Result<File, Box<dyn Error>> {
    const MARKER: &str = "<!-- make calibrate -->\n";
    let page = fs::read_to_string(path)?;
    let [before, _, after] = page.split(MARKER).collect::<Vec<_>>()[..] else {
        return Err(format!("{path} must have two markers: {MARKER}").into());
    };
    Ok(File { path, text: [before, figures, after].join(MARKER) })
}

fn headline(Accuracy { home, rule_of_thumb, .. }: &Accuracy) -> String {
    let median = |score: Option<Score>| {
        score.map_or_else(String::new, |score| format!("{:.1}%", score.median * 100.0))
    };
    format!(
        "For owners left out of the fit, the median error is **{} for decode** and **{} for prefill**, over {}\nruns by {} people on their own machines. The rule of thumb is off by {} and {}.\n",
        median(home.writing),
        median(home.reading),
        home.phase_runs(),
        home.owners,
        median(rule_of_thumb.writing),
        median(rule_of_thumb.reading),
    )
}

pub fn tables(accuracy: &Accuracy) -> String {
    let Accuracy { constants, home, benchmarks, unseen, fitted, rule_of_thumb, .. } = accuracy;
    [
        format!("{constants} constants are fitted.\n"),
        table("Runs", [home, benchmarks, unseen, fitted, rule_of_thumb]),
        table("Machine", &accuracy.classes),
        table("Runtime", &accuracy.families),
        under_load(&accuracy.serving),
    ]
    .join("\n")
}

fn under_load(rows: &[ServingScore]) -> String {
    let mut text = String::from(
        "| Servers under load | Owners | Runs | Median | 90th percentile | Inside |\n",
    );
    text += "| --- | --- | --- | --- | --- | --- |\n";
    for row @ ServingScore { measure, owners, score } in rows {
        let (errors, inside) =
            (row.printed().join(" | "), score.inside.map_or("–".into(), percent));
        let _ = writeln!(
            text,
            "| {} | {owners} | {} | {errors} | {inside} |",
            measure.name(),
            score.runs
        );
    }
    text
}

fn table<'a>(heading: &str, rows: impl IntoIterator<Item = &'a Scores>) -> String {
    let cell = |score: Option<Score>| {
        let Some(Score { runs, median, p90, inside }) = score else { return "–".into() };
        let inside =
            inside.map_or_else(String::new, |share| format!(", {} inside", percent(share)));
        format!("{:.1}% / {} ({runs}{inside})", median * 100.0, percent(p90))
    };
    let mut text =
        format!("| {heading} | Owners | Decode | Prefill | Whole request | Speculation |\n");
    text += "| --- | --- | --- | --- | --- | --- |\n";
    for Scores { name, owners, writing, reading, whole_request, speculation } in rows {
        let cells = [*writing, *reading, *whole_request, *speculation].map(cell);
        let _ = writeln!(text, "| {name} | {owners} | {} |", cells.join(" | "));
    }
    text
}

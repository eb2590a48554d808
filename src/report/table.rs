//! A table of text, and its exports.

use serde::Serialize;

use crate::scenario::Changes;
use crate::scenario::number::decimal;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Table {
    pub title: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Row {
    pub cells: Vec<String>,
    /// What choosing the row does to the setup.
    #[serde(skip)]
    pub choice: Option<Changes>,
    /// Cells that are links: the column, and the address.
    #[serde(skip)]
    pub links: Vec<(usize, String)>,
    /// Whether it is the setup as it stands.
    #[serde(skip)]
    pub is_current: bool,
}

impl Row {
    pub fn new(cells: Vec<String>) -> Self {
        Self { cells, ..Self::default() }
    }

    pub fn choosing(self, changes: Changes) -> Self {
        Self { choice: Some(changes), ..self }
    }
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &[&'static str], rows: Vec<Row>) -> Self {
        Self { title: title.into(), columns: columns.to_vec(), rows }
    }

    pub fn markdown(&self) -> String {
        let line = |cells: &[&str]| {
            let cells: Vec<String> = cells.iter().map(|cell| markdown_text(cell)).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let mut lines = self.lines(line);
        lines.insert(1, format!("|{}\n", " --- |".repeat(self.columns.len())));
        lines.concat()
    }

    pub fn csv(&self) -> String {
        self.lines(|cells| {
            cells.iter().map(|cell| csv_text(cell)).collect::<Vec<_>>().join(",") + "\r\n"
        })
        .concat()
    }

    /// The heading and then each row, as `line` writes them.
    pub fn lines(&self, line: impl Fn(&[&str]) -> String) -> Vec<String> {
        let rows = self
            .rows
            .iter()
            .map(|row| line(&row.cells.iter().map(String::as_str).collect::<Vec<_>>()));
        std::iter::once(line(&self.columns)).chain(rows).collect()
    }
}

fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if "\\`*_[]<>|&~".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn csv_text(text: &str) -> String {
    let ungrouped = text.replace(',', "");
    if text.starts_with(|c: char| c.is_ascii_digit()) && decimal(&ungrouped, 0).is_some() {
        return ungrouped;
    }
    // A spreadsheet would run a cell that starts like a formula.
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

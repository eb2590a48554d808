//! A table of texts and quantities, and its exports.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::print;
use crate::units::{Bytes, GB, Seconds, Speed};

/// `C` is what choosing a row stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table<C> {
    pub title: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row<C>>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[serde(transparent, bound = "")]
pub struct Row<C> {
    /// As a person reads them, so rounded.
    pub cells: Vec<String>,
    /// Beside each cell that is a number, that number unrounded.
    #[serde(skip)]
    pub values: Vec<Option<Quantity>>,
    #[serde(skip)]
    pub choice: Option<C>,
    /// Cells that are links: the column, and the address.
    #[serde(skip)]
    pub links: Vec<(usize, String)>,
    /// Whether it is the setup as it stands.
    #[serde(skip)]
    pub is_current: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Quantity {
    pub value: f64,
    /// Empty for a plain count.
    pub unit: &'static str,
}

/// A text, or a quantity with the text that shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell(String, Option<Quantity>);

impl Cell {
    pub fn number(value: f64, unit: &'static str, shown: String) -> Self {
        Self(shown, Some(Quantity { value, unit }))
    }

    /// A number that is shown whole.
    pub fn count(value: f64, unit: &'static str) -> Self {
        Self::number(value, unit, print::count(value))
    }

    pub fn quantity(&self) -> Option<Quantity> {
        self.1
    }

    pub fn text(self) -> String {
        self.0
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self(text, None)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Seconds> for Cell {
    fn from(time: Seconds) -> Self {
        Self::number(time.0, "s", print::duration(time))
    }
}

impl From<Speed> for Cell {
    fn from(Speed(speed): Speed) -> Self {
        Self::number(speed, "tok/s", print::rough(speed))
    }
}

impl From<Bytes> for Cell {
    fn from(memory: Bytes) -> Self {
        Self::number(memory.0 / GB, "GB", print::gb(memory))
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(known: Option<T>) -> Self {
        known.map_or_else(|| print::UNKNOWN.into(), Into::into)
    }
}

impl<C> Row<C> {
    pub fn of(cells: Vec<Cell>) -> Self {
        let (cells, values) = cells.into_iter().map(|Cell(text, value)| (text, value)).unzip();
        Self { cells, values, choice: None, links: Vec::new(), is_current: false }
    }

    /// A row of texts alone.
    pub fn new(cells: Vec<String>) -> Self {
        Self::of(cells.into_iter().map(Cell::from).collect())
    }

    pub fn choosing(self, choice: C) -> Self {
        Self { choice: Some(choice), ..self }
    }

    pub fn value(&self, column: usize) -> Option<Quantity> {
        *self.values.get(column)?
    }
}

impl<C> Table<C> {
    pub fn new(title: impl Into<String>, columns: &[&'static str], rows: Vec<Row<C>>) -> Self {
        Self { title: title.into(), columns: columns.to_vec(), rows }
    }

    /// The units in a column, each once. A column of texts has none.
    pub fn units(&self, column: usize) -> Vec<&'static str> {
        let mut units = Vec::new();
        for Quantity { unit, .. } in self.rows.iter().filter_map(|row| row.value(column)) {
            if !units.contains(&unit) {
                units.push(unit);
            }
        }
        units
    }

    pub fn markdown(&self) -> String {
        let mut lines = vec![self.columns.iter().map(|name| (*name).to_owned()).collect()];
        lines.extend(self.rows.iter().map(|row| row.cells.clone()));
        markdown_table(&lines)
    }

    /// Numbers are plain and unrounded. Their unit is in the heading or, where a column has
    /// several, in a column after it.
    pub fn csv(&self) -> String {
        let mut lines = vec![Vec::new(); 1 + self.rows.len()];
        for (column, name) in self.columns.iter().enumerate() {
            let units = self.units(column);
            lines[0].push(match units[..] {
                [unit] if !names(name, unit) => csv_text(&format!("{name}, {unit}")),
                _ => csv_text(name),
            });
            if units.len() > 1 {
                lines[0].push(csv_text("Unit"));
            }
            for (line, row) in lines[1..].iter_mut().zip(&self.rows) {
                let quantity = row.value(column);
                line.push(match quantity {
                    Some(quantity) => quantity.value.to_string(),
                    None if row.cells[column] == print::UNKNOWN => String::new(),
                    None => csv_text(&row.cells[column]),
                });
                if units.len() > 1 {
                    line.push(csv_text(quantity.map_or("", |quantity| quantity.unit)));
                }
            }
        }
        lines.iter().map(|line| line.join(",") + "\r\n").collect()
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

impl<C> Serialize for Table<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values: Vec<_> = self.rows.iter().map(|row| &row.values).collect();
        let mut table = serializer.serialize_struct("Table", 4)?;
        table.serialize_field("title", &self.title)?;
        table.serialize_field("columns", &self.columns)?;
        table.serialize_field("rows", &self.rows)?;
        table.serialize_field("values", &values)?;
        table.end()
    }
}

/// Whether a heading says this unit already.
fn names(heading: &str, unit: &str) -> bool {
    unit.is_empty() || heading.split(' ').any(|word| word.eq_ignore_ascii_case(unit))
}

/// The first line is the heading.
pub(crate) fn markdown_table(lines: &[Vec<String>]) -> String {
    let mut table = String::new();
    for (place, cells) in lines.iter().enumerate() {
        for cell in cells {
            table = table + "| " + &markdown_text(cell) + " ";
        }
        table += "|\n";
        if place == 0 {
            table = table + "|" + &" --- |".repeat(cells.len()) + "\n";
        }
    }
    table
}

pub(crate) fn markdown_text(text: &str) -> String {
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
    // A spreadsheet would run a cell that starts like a formula.
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

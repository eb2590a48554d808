//! An answer as text for a terminal.

use std::fmt::{self, Display, Formatter};

use clap::ValueEnum;
use tokenpace::estimate::{Memory, Phase, Step};
use tokenpace::print::{count, rough};
use tokenpace::report::{Table, words};

use crate::answer::{Answer, OneSetup};

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Tables {
    /// Aligned, after the answer
    #[default]
    Text,
    /// As Markdown, and nothing else
    Markdown,
    /// As CSV, and nothing else
    Csv,
}

pub struct Page<'a> {
    pub answer: &'a Answer,
    pub tables: Tables,
    pub shows_detail: bool,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let answer = self.answer;
        if self.tables != Tables::Text {
            let export = if self.tables == Tables::Csv { Table::csv } else { Table::markdown };
            let tables = if answer.tables.is_empty() {
                std::slice::from_ref(&answer.summary)
            } else {
                &answer.tables
            };
            return write!(
                out,
                "{}",
                tables.iter().map(export).collect::<Vec<_>>().join("\n").trim_end()
            );
        }
        if let Some(comparison) = &answer.comparison {
            writeln!(out, "{}\n", comparison.verdict)?;
        }
        for setup in std::iter::once(&answer.first).chain(&answer.others) {
            writeln!(out, "{setup}")?;
        }
        for table in &answer.tables {
            writeln!(out, "{}\n{}", table.title, aligned(table))?;
        }
        writeln!(out, "How it is worked out")?;
        for step in &answer.working {
            for detail in step.detail.iter().filter(|_| self.shows_detail) {
                write_step(out, detail, "      ")?;
            }
            write_step(out, step, "  ")?;
        }
        write!(out, "\n?{}", answer.query)
    }
}

impl Display for OneSetup {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (estimate, figures) = (&self.estimate, &self.figures);
        let speed = |phase: Option<Phase>| {
            phase
                .map(|phase| format!("{} tok/s, {}", words::rate(Some(phase)), words::range(phase)))
        };
        let together =
            figures.decode_total_tok_s.filter(|total| Some(*total) != figures.decode_tok_s);
        let pools = estimate.memory.iter().flat_map(Memory::shown);
        let pools: Vec<String> = pools
            .map(|pool| format!("{} ({})", words::usage(pool), words::pool_name(pool)))
            .collect();
        let lines = [
            ("Reads", speed(estimate.reading)),
            ("Writes", speed(estimate.writing)),
            ("All chats", together.map(|total| rough(total) + " tok/s")),
            ("Feels", estimate.writing.map(|phase| words::feel(phase.speed).into())),
            ("First token", Some(words::time(estimate.first_token))),
            ("From cold", figures.cold_ttft_s.map(|seconds| rough(seconds) + " s")),
            ("In all", Some(words::time(estimate.total))),
            ("Memory", (!pools.is_empty()).then(|| pools.join(", "))),
            ("Longest chat", figures.max_context.map(|tokens| count(tokens) + " tokens")),
            ("Most chats", figures.max_batch.map(count)),
            ("Whole job", self.job.as_ref().map(|job| job.summary.clone())),
            ("Run it with", self.command.clone()),
        ];
        writeln!(out, "{}\n{}\n", self.setup, self.verdict)?;
        for (name, value) in lines.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            writeln!(out, "  {name:<13} {value}")?;
        }
        self.fixes.iter().try_for_each(|fix| writeln!(out, "  Would fit     {fix}"))?;
        self.notices.iter().try_for_each(|notice| writeln!(out, "  Note          {notice}"))
    }
}

fn write_step(out: &mut Formatter, step: &Step, indent: &str) -> fmt::Result {
    writeln!(
        out,
        "{indent}{} = {}\n{indent}  = {} = {}",
        step.name, step.formula, step.numbers, step.result
    )
}

fn aligned(table: &Table) -> String {
    let width = |column: usize| {
        let cells =
            table.rows.iter().map(|row| row.cells[column].as_str()).chain([table.columns[column]]);
        cells.map(|cell| cell.chars().count()).max().unwrap_or_default()
    };
    let widths: Vec<usize> = (0..table.columns.len()).map(width).collect();
    let line = |cells: &[&str]| {
        let padded: Vec<String> =
            cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:<width$}")).collect();
        format!("  {}\n", padded.join("  ").trim_end())
    };
    table.lines(line).concat()
}

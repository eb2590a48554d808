//! An answer as text for a terminal.

use std::fmt::{self, Display, Formatter};

use clap::ValueEnum;
use tokenpace::advise::Table;
use tokenpace::answer::finding::Finding;
use tokenpace::answer::serving::Planning;
use tokenpace::answer::{Answer, SetupAnswer, words};
use tokenpace::estimate::{Memory, Phase, Room, Service, Step};
use tokenpace::print::{count, duration};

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
    /// About reading the question.
    pub notices: &'a [String],
    pub tables: Tables,
    pub shows_detail: bool,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let answer = self.answer;
        let mut tables = answer.tables();
        if self.tables != Tables::Text {
            let export = if self.tables == Tables::Csv { Table::csv } else { Table::markdown };
            if tables.is_empty() {
                tables.push(answer.summary());
            }
            return out.write_str(&tables.iter().map(export).collect::<Vec<_>>().join("\n"));
        }
        self.notices.iter().try_for_each(|notice| writeln!(out, "Note: {notice}\n"))?;
        let finding = answer.finding();
        if let (Some(comparison), None) = (answer.comparison(), &finding) {
            writeln!(out, "{}\n", words::joined(comparison.verdict()))?;
        }
        match &finding {
            Some(finding) => write_finding(out, finding)?,
            None => answer.setups().iter().try_for_each(|setup| write_setup(out, setup))?,
        }
        answer.planning().iter().try_for_each(|planning| write_plan(out, planning))?;
        for table in &tables {
            writeln!(out, "{}\n{}", table.title, aligned(table))?;
        }
        if finding.is_none() || self.shows_detail {
            write_working(out, answer.first(), self.shows_detail)?;
        }
        write!(out, "\n?{}", answer.query())
    }
}

fn write_finding(out: &mut Formatter, finding: &Finding) -> fmt::Result {
    writeln!(out, "{}\n{}\n", finding.subject, words::joined(finding.verdict.clone()))?;
    for pick in &finding.picks {
        let figures: Vec<String> = pick.figures.iter().map(ToString::to_string).collect();
        writeln!(
            out,
            "{}: {}\n  {}\n  {}",
            pick.role,
            pick.name,
            figures.join(" · "),
            pick.reason
        )?;
        for line in pick.command.iter().flat_map(|command| command.lines()) {
            writeln!(out, "    {line}")?;
        }
        writeln!(out)?;
    }
    finding
        .caveat
        .iter()
        .chain(&finding.notes)
        .try_for_each(|note| writeln!(out, "Note: {note}"))?;
    writeln!(out)
}

fn write_plan(out: &mut Formatter, planning: &Planning) -> fmt::Result {
    let Some(commands) = planning.commands() else { return Ok(()) };
    for (title, command) in
        [("Start the server", commands.launch), ("Put it under the load", commands.benchmark)]
    {
        writeln!(out, "{title}\n    {}", command.replace('\n', "\n    "))?;
    }
    writeln!(out, "To judge its report against this plan, put `log REPORT` before these keys.\n")?;
    writeln!(out, "How sure is this?")?;
    planning.sureness().iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    planning.costs().iter().try_for_each(|costs| writeln!(out, "\n{}", costs.verdict))?;
    writeln!(out)
}

fn write_setup(out: &mut Formatter, answer: &SetupAnswer) -> fmt::Result {
    writeln!(out, "{}\n{}\n", answer.title(), words::joined(answer.verdict()))?;
    let mut lines = if answer.outcome().starts() { speeds(answer) } else { Vec::new() };
    let (room, memory) = (Room::new(answer.setup()), answer.outcome().memory());
    let pools = memory.iter().flat_map(Memory::shown);
    lines.extend(pools.map(|pool| {
        ("Memory", Some(format!("{} ({})", words::usage(pool), words::pool_name(pool))))
    }));
    lines.extend([
        ("Longest chat", room.and_then(|room| room.context).map(|most| count(most) + " tokens")),
        (
            "Largest batch",
            room.and_then(|room| room.chats).map(|most| {
                if answer.setup().is_serial() && most > 0.0 {
                    "1, and the rest queue".into()
                } else {
                    count(most)
                }
            }),
        ),
        ("Run it with", answer.command().map(|lines| lines.replace('\n', &format!("\n{:16}", "")))),
    ]);
    lines.extend(answer.fixes().iter().map(|fix| ("Would work", Some(fix.to_string()))));
    lines.extend(answer.notices().into_iter().map(|notice| ("Note", Some(notice))));
    for (name, value) in lines.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        writeln!(out, "  {name:<13} {value}")?;
    }
    writeln!(out)
}

fn speeds(answer: &SetupAnswer) -> Vec<(&'static str, Option<String>)> {
    let (setup, estimate) = (answer.setup(), answer.estimate());
    let speed =
        |phase: Phase| format!("{} tok/s, {}", answer.rate(Some(phase)), words::range(phase));
    let together = if setup.work.batch > 1.0 && setup.work.rate.is_none() {
        estimate.together(setup)
    } else {
        None
    };
    let service = Service::of(setup, estimate);
    let tails = service.ttft_p99.zip(service.tpot_p99).map(|(wait, token)| {
        format!("first token after {}, then {} tok/s", duration(wait), answer.speed(1.0 / token))
    });
    vec![
        ("Prefill", estimate.reading.map(speed)),
        ("Decode", estimate.writing.map(speed)),
        ("Whole batch", together.map(|total| answer.speed(total) + " tok/s")),
        ("Feels", estimate.writing.map(|phase| words::feel(phase.speed).into())),
        ("First token", estimate.first_token.map(duration)),
        ("Slowest 1%", tails),
        (
            "Throughput",
            service.tpot_p99.and(service.throughput).map(|all| answer.speed(all) + " tok/s"),
        ),
        ("From cold", estimate.cold_start(setup).map(duration)),
        ("In all", answer.outcome().total().map(duration)),
    ]
}

fn write_working(out: &mut Formatter, answer: &SetupAnswer, shows_detail: bool) -> fmt::Result {
    let lesson = answer.lesson();
    for (phase, steps) in [("Prefill", lesson.prefill.steps), ("Decode", lesson.decode.steps)] {
        if !steps.is_empty() && answer.has_lesson() {
            writeln!(out, "{phase}, step by step")?;
            for step in &steps {
                let sums = step.sums.iter().map(|sum| format!("{} = {}", sum.numbers, sum.result));
                writeln!(out, "  {:<19} {}", step.name, sums.collect::<Vec<_>>().join("; "))?;
            }
        }
    }
    if !shows_detail {
        return Ok(());
    }
    writeln!(out, "Every term")?;
    for step in &answer.working() {
        step.detail.iter().try_for_each(|detail| write_step(out, detail, "      "))?;
        write_step(out, step, "  ")?;
    }
    Ok(())
}

fn write_step(out: &mut Formatter, step: &Step, indent: &str) -> fmt::Result {
    let Step { name, formula, numbers, result, .. } = step;
    writeln!(out, "{indent}{name} = {formula}\n{indent}  = {numbers} = {result}")
}

pub fn aligned(table: &Table) -> String {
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

//! A serving benchmark, beside the plan that it was to check.

use serde::Serialize;

use super::lengths;
use crate::advise::serve::{Demand, Measures};
use crate::advise::{Row, Table};
use crate::evidence::{Run, Stream, measured};
use crate::print::{list, rough};
use crate::scenario::{Changes, Key, Settings, Statistic};
use crate::setup::{Arrivals, Setup, Work};
use crate::table::Cell;
use crate::units::Seconds;

/// A load or a length within this factor of the plan's is the plan's. Tokenizers differ a little.
const SAME: f64 = 1.15;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Against {
    /// `None` without a target that the run can be held to, or where it had other work to do.
    pub meets_targets: Option<bool>,
    /// Each figure as measured, as estimated, and its target.
    pub table: Table,
    /// A headline and its reason, where there are targets.
    #[serde(skip)]
    pub(super) verdict: Option<(String, String)>,
    /// What turns the plan's settings into those of the part that was measured.
    #[serde(skip)]
    pub(super) part: Changes,
    /// The plan's own lengths, where the run had them. A report does not tell a prefix apart.
    #[serde(skip)]
    pub(super) lengths: Changes,
}

struct Line {
    name: &'static str,
    statistic: Statistic,
    measured: Option<Seconds>,
    estimated: Seconds,
    target: Option<Seconds>,
}

impl Against {
    /// `None` unless the run is a benchmark, and the settings are a server under a stream of requests.
    pub(super) fn of(settings: &Settings, run: &Run) -> Option<Self> {
        let (stream, plan) = (run.stream.as_ref()?, Setup::new(settings).ok()?);
        if plan.work.arrivals != Arrivals::Steady {
            return None;
        }
        let (asked, had) = (Demand::of_work(&plan.work), demand(stream)?);
        let share = asked.at(asked.amount() / plan.replicas());
        let is_one_replica = distance(had, share) < distance(had, asked);
        let (asked, part) =
            if is_one_replica { (share, one_replica(&plan)?) } else { (asked, Changes::default()) };

        let has_its_lengths =
            [(run.prompt_tokens, plan.work.start()), (run.output_tokens, plan.work.to_write())]
                .into_iter()
                .all(|(had, asked)| had.is_some_and(|had| factor(had, asked) <= SAME));
        let own = [Key::Context, Key::Cached, Key::Prompt, Key::Reasoning, Key::Output].into_iter();
        let kept = own.filter(|_| has_its_lengths);
        let kept = kept
            .fold(Changes::default(), |all, key| all.and_maybe(key, settings.get(key).cloned()));
        let mut work = lengths(run).then(&kept).then(&had.changes());
        if let (Demand::Users(users), Some(requests)) = (had, stream.requests) {
            work = work.and(Key::Requests, requests.max(users));
        }
        let benched = Setup::new(&settings.changed(&part).changed(&work)).ok()?;
        let measures = Measures::of(&benched)?;
        let lines = lines(settings, stream, &measures);

        let is_like_the_plan =
            has_its_lengths && had.is_like(asked) && distance(had, asked) <= SAME;
        let held: Vec<&Line> = lines.iter().filter(|line| line.target.is_some()).collect();
        let (meets_targets, verdict) = match &held[..] {
            [] => (None, None),
            _ if !is_like_the_plan => {
                (None, Some(unlike((had, &benched.work), (asked, &plan.work))))
            }
            _ => (meets(&held), Some(verdict(&held))),
        };
        Some(Self { meets_targets, table: table(&lines), verdict, part, lengths: kept })
    }
}

/// Older reports give no rate, and a server that keeps up serves as many as come.
fn demand(stream: &Stream) -> Option<Demand> {
    let limited = stream.rate.map(Demand::Rate).or(stream.most_chats.map(Demand::Users));
    limited.or(stream.served_rate.map(Demand::Rate)).filter(|demand| demand.amount() > 0.0)
}

fn factor(a: f64, b: f64) -> f64 {
    (a / b).max(b / a)
}

fn distance(a: Demand, b: Demand) -> f64 {
    factor(a.amount(), b.amount())
}

fn one_replica(plan: &Setup) -> Option<Changes> {
    let machine = plan.machine.as_ref()?;
    Some(
        Changes::of(Key::Gpus, machine.count())
            .and(Key::Nodes, machine.nodes)
            .without(Key::Replicas),
    )
}

fn lines(settings: &Settings, stream: &Stream, estimate: &Measures) -> Vec<Line> {
    use Statistic::{Mean, Percentile};
    let ttft = settings.number(Key::MaxWait);
    let tpot = settings.number(Key::MaxTokenTime).map(|ms| ms / 1e3);
    let figures = [
        ("first token", Mean, stream.ttft_s, estimate.ttft, ttft),
        ("first token", Percentile, stream.ttft_p99_s, estimate.ttft_p99, ttft),
        ("time a token", Mean, stream.tpot_s, estimate.tpot, tpot),
        ("time a token", Percentile, stream.tpot_p99_s, estimate.tpot_p99, tpot),
    ];
    let held = settings.chosen().unwrap_or(Percentile);
    let line =
        |(name, statistic, measured, estimated, target): (_, _, Option<f64>, _, Option<f64>)| {
            Line {
                name,
                statistic,
                measured: measured.map(Seconds),
                estimated,
                target: if statistic == held { target.map(Seconds) } else { None },
            }
        };
    figures.map(line).into()
}

impl Line {
    fn is_met(&self) -> Option<bool> {
        Some(self.measured? <= self.target?)
    }

    fn title(&self) -> String {
        let statistic = if self.statistic == Statistic::Mean { "Mean" } else { "99th-percentile" };
        format!("{statistic} {}", self.name)
    }
}

/// One miss settles it. Otherwise every target needs its figure.
fn meets(held: &[&Line]) -> Option<bool> {
    if held.iter().any(|line| line.is_met() == Some(false)) {
        return Some(false);
    }
    held.iter().all(|line| line.is_met().is_some()).then_some(true)
}

fn verdict(held: &[&Line]) -> (String, String) {
    let names = |standing| {
        let those = held.iter().filter(|line| line.is_met() == standing);
        list(&those.map(|line| format!("the {}", line.name)).collect::<Vec<_>>())
    };
    let headline = match meets(held) {
        Some(true) => "The run meets the plan’s targets.".into(),
        Some(false) => format!("The run misses the plan’s target for {}.", names(Some(false))),
        None => format!("The report cannot settle the target for {}.", names(None)),
    };
    let said = |line: &&Line| {
        let Some((time, target)) = line.measured.zip(line.target) else {
            return format!("{} is not in it.", line.title());
        };
        let (shown, target, times) =
            (exact(time).text(), exact(target).text(), rough(time / line.estimated));
        format!("{}: {shown} against {target}, and {times}× the estimate.", line.title())
    };
    (headline, held.iter().map(said).collect::<Vec<_>>().join(" "))
}

fn unlike(run: (Demand, &Work), plan: (Demand, &Work)) -> (String, String) {
    let [run, plan] = [run, plan].map(|(demand, work)| {
        format!(
            "{}, each with {}",
            demand.describe(),
            Work { rate: None, batch: 1.0, ..*work }.describe()
        )
    });
    ("This run does not test the plan.".into(), format!("It had {run}. The plan is for {plan}."))
}

/// With the three figures that tell a near miss from its target.
fn exact(Seconds(time): Seconds) -> Cell {
    let shown = if time < 1.0 { measured(time * 1e3) + " ms" } else { measured(time) + " s" };
    Cell::number(time, "s", shown)
}

fn table(lines: &[Line]) -> Table {
    let row = |line: &Line| {
        Row::of(vec![
            line.title().into(),
            line.measured.map(exact).into(),
            line.estimated.into(),
            line.target.map(exact).into(),
            line.is_met().map(|is_met| if is_met { "Met" } else { "Missed" }).into(),
        ])
    };
    let columns = ["Figure", "Measured", "Estimated", "Target", "Verdict"];
    Table::new("Against the plan", &columns, lines.iter().map(row).collect())
}

//! A whole answer as the JSON that the command line prints.
//!
//! These names are a public interface: add to them, and never change one.

use serde::Serialize;

use super::finding::{Finding, Offer, Pick};
use super::json::Figures;
use super::serving::json::Serving;
use super::{Answer, SetupAnswer, words};
use crate::advise::cost::Cost;
use crate::advise::job::Jobs;
use crate::advise::{Obstacle, Outcome, Table, charts};
use crate::estimate::lesson::Lesson;
use crate::estimate::{Footprint, Service, Step, max_rate};
use crate::setup::Software;

#[derive(Serialize)]
struct Whole {
    #[serde(flatten)]
    first: Asked,
    query: String,
    /// The setups of `b.`, `c.` and `d.`.
    others: Vec<Asked>,
    comparison: Option<Comparison>,
    recommendation: Option<Recommendation>,
    serving: Option<Serving>,
    tables: Vec<Table>,
    lesson: Lesson,
    working: Vec<Step>,
}

/// The figures are those of the model where the keys put it. The sentences are about what happens.
#[derive(Serialize)]
struct Asked {
    #[serde(flatten)]
    run: OneSetup,
    fixes: Vec<String>,
    spilled: Option<Spilled>,
}

#[derive(Serialize)]
struct Spilled {
    #[serde(flatten)]
    run: OneSetup,
    keys: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    ngl: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cpumoe: Option<f64>,
}

#[derive(Serialize)]
struct OneSetup {
    setup: String,
    verdict: String,
    can_run: Option<bool>,
    obstacle: Option<&'static str>,
    #[serde(flatten)]
    figures: Figures,
    tight: bool,
    gpu_bytes: Option<f64>,
    gpu_reading_bytes: Option<f64>,
    kv_capacity_tokens: Option<f64>,
    ttft_p99_s: Option<f64>,
    tpot_p99_s: Option<f64>,
    throughput_tok_s: Option<f64>,
    max_rate: Option<f64>,
    crossover_prompt: Option<f64>,
    notices: Vec<String>,
    job: Option<Job>,
    cost: Option<Cost>,
    command: Option<String>,
}

#[derive(Serialize)]
struct Comparison {
    verdict: String,
    flip_prompt: Option<f64>,
}

#[derive(Serialize)]
struct Recommendation {
    verdict: String,
    picks: Vec<Pick>,
    best_buys: Vec<Offer>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Job {
    summary: String,
    turns_s: Option<f64>,
    turns_uncached_s: Option<f64>,
    stops_at_turn: Option<f64>,
    documents_s: Option<f64>,
    best_batch: Option<f64>,
}

impl Answer {
    /// All of it, for a serializer. `notices` are those about reading the question, and lead.
    pub fn json(&self, notices: &[String]) -> impl Serialize + use<> {
        let mut first = Asked::new(self.first());
        first.run.notices.splice(0..0, notices.iter().cloned());
        Whole {
            first,
            query: self.query(),
            others: self.setups[1..].iter().map(Asked::new).collect(),
            comparison: self.comparison().map(|all| Comparison {
                verdict: words::joined(all.verdict()),
                flip_prompt: all.flip().map(|flip| flip.prompt),
            }),
            recommendation: self.finding().map(Recommendation::new),
            serving: self.planning().map(|planning| planning.json()),
            tables: self.tables(),
            lesson: self.first().lesson(),
            working: self.first().working(),
        }
    }
}

impl Asked {
    fn new(answer: &SetupAnswer) -> Self {
        let spilled = answer.spilled().zip(answer.spill()).map(|(outcome, changes)| {
            let Software { gpu_layers, cpu_moe, .. } = outcome.setup.software;
            Spilled {
                run: OneSetup::new(answer, outcome),
                keys: changes.query(),
                ngl: gpu_layers,
                cpumoe: (cpu_moe > 0.0).then_some(cpu_moe),
            }
        });
        Self {
            run: OneSetup::new(answer, answer.as_asked()),
            fixes: answer.fixes().iter().map(ToString::to_string).collect(),
            spilled,
        }
    }
}

impl OneSetup {
    fn new(answer: &SetupAnswer, outcome: &Outcome) -> Self {
        let footprint = Footprint::new(&outcome.setup);
        let service = Service::of(&outcome.setup, &outcome.estimate);
        Self {
            setup: answer.title(),
            verdict: words::joined(answer.verdict()),
            can_run: outcome.can_run(),
            obstacle: outcome.obstacle.map(Obstacle::id),
            figures: Figures::new(&outcome.setup, &outcome.estimate),
            tight: outcome.is_tight(),
            gpu_bytes: footprint.map(|it| it.allocated.0.round()),
            gpu_reading_bytes: footprint.map(|it| it.reading.0.round()),
            kv_capacity_tokens: footprint.and_then(|it| it.kv_capacity),
            ttft_p99_s: service.ttft_p99.map(|time| time.0),
            tpot_p99_s: service.tpot_p99.map(|time| time.0),
            throughput_tok_s: service.throughput.map(|speed| speed.0),
            max_rate: max_rate(&outcome.setup),
            crossover_prompt: charts::crossover(&outcome.setup),
            notices: answer.notices(),
            job: Job::new(outcome.jobs()),
            cost: answer.cost_of(outcome),
            command: answer.command(),
        }
    }
}

impl Recommendation {
    fn new(Finding { verdict, caveat, picks, offers, notes, .. }: Finding) -> Self {
        let best_buys = offers.into_iter().filter(|offer| offer.is_best_buy).collect();
        let notes = caveat.into_iter().chain(notes).collect();
        Self { verdict: words::joined(verdict), picks, best_buys, notes }
    }
}

impl Job {
    fn new(Jobs { conversation, bulk, summaries }: &Jobs) -> Option<Self> {
        let turns = conversation.as_ref();
        (!summaries.is_empty()).then(|| Self {
            summary: summaries.join(" "),
            turns_s: turns.map(|job| job.total.0),
            turns_uncached_s: turns.map(|job| job.total_uncached.0),
            stops_at_turn: turns.and_then(|job| job.stops_at),
            documents_s: bulk.map(|job| job.total.0),
            best_batch: bulk.map(|job| job.batch),
        })
    }
}

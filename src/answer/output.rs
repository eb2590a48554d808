//! A whole answer as the JSON that the command line prints.
//!
//! These names are a public interface: add to them, and never change one.

use serde::Serialize;

use super::json::Figures;
use super::{Answer, SetupAnswer, words};
use crate::advise::cost::Cost;
use crate::advise::job::Jobs;
use crate::advise::{Obstacle, Table, charts};
use crate::estimate::Step;

#[derive(Serialize)]
struct Whole {
    #[serde(flatten)]
    first: OneSetup,
    query: String,
    /// The setups of `b.`, `c.` and `d.`.
    others: Vec<OneSetup>,
    comparison: Option<Comparison>,
    tables: Vec<Table>,
    working: Vec<Step>,
}

#[derive(Serialize)]
struct OneSetup {
    setup: String,
    verdict: String,
    can_run: Option<bool>,
    obstacle: Option<&'static str>,
    #[serde(flatten)]
    figures: Figures,
    crossover_prompt: Option<f64>,
    notices: Vec<String>,
    fixes: Vec<String>,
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
        let mut first = OneSetup::new(self.first());
        first.notices.splice(0..0, notices.iter().cloned());
        Whole {
            first,
            query: self.query(),
            others: self.setups[1..].iter().map(OneSetup::new).collect(),
            comparison: self.comparison().map(|all| Comparison {
                verdict: words::joined(all.verdict()),
                flip_prompt: all.flip().map(|flip| flip.prompt),
            }),
            tables: self.tables(),
            working: self.first().working(),
        }
    }
}

impl OneSetup {
    fn new(answer: &SetupAnswer) -> Self {
        Self {
            setup: answer.title(),
            verdict: words::joined(answer.verdict()),
            can_run: answer.outcome().can_run(),
            obstacle: answer.obstacle().map(Obstacle::id),
            figures: Figures::new(answer.setup(), answer.estimate()),
            crossover_prompt: charts::crossover(answer.setup()),
            notices: answer.notices(),
            fixes: answer.fixes().iter().map(ToString::to_string).collect(),
            job: Job::new(answer.outcome().jobs()),
            cost: answer.cost(),
            command: answer.command(),
        }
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

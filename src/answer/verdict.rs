//! The verdict on one setup's whole job.

use super::words::{self, Verdict};
use crate::advise::{Obstacle, Outcome};
use crate::print::{count, counted, tokens};

pub(crate) fn of(outcome: &Outcome) -> Verdict {
    let Outcome { setup, estimate, .. } = outcome;
    if let Some(obstacle) = outcome.obstacle.filter(|_| !outcome.starts()) {
        return cannot_start(outcome, obstacle);
    }
    let jobs = outcome.jobs();
    match (&jobs.conversation, jobs.bulk, outcome.obstacle) {
        (Some(chat), ..) => {
            let (headline, rest) = chat.verdict();
            let scope = "The speeds are those of the first turn.".into();
            (headline, [&[rest], &jobs.summaries[1..], &[scope]].concat().join(" "))
        }
        (None, Some(bulk), None) => {
            let ((headline, rest), round) = (bulk.verdict(), counted(setup.work.batch, "document"));
            (headline, format!("{rest} The speeds are for {round} at once."))
        }
        (.., Some(stop)) => (
            format!("The chat stops fitting at turn {}.", count(stop.turn())),
            jobs.summaries.join(" "),
        ),
        (.., None) => {
            let rest = [&[words::limit(setup, estimate)], &jobs.summaries[..]].concat();
            (words::pace(setup, estimate), rest.join(" "))
        }
    }
}

fn cannot_start(Outcome { setup, estimate, .. }: &Outcome, obstacle: Obstacle) -> Verdict {
    match obstacle {
        Obstacle::Runtime(refusal) => (
            format!("{} would refuse this.", setup.software.runtime.name()),
            words::sentence(&refusal.describe(setup)),
        ),
        Obstacle::Memory { .. } => (
            "It does not fit.".into(),
            estimate.memory.as_ref().map(words::shortfall).unwrap_or_default(),
        ),
        Obstacle::Context { .. } => (
            "The chat is too long for this model.".into(),
            format!(
                "It reaches {} tokens, and the model’s context ends at {}, on any machine.",
                count(setup.work.end()),
                tokens(setup.own_limit().unwrap_or_default()),
            ),
        ),
    }
}

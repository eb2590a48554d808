//! The verdict on one setup's whole job.

use super::words::{self, Verdict};
use crate::advise::{Obstacle, Outcome, phase_cell, spill};
use crate::print::{count, counted, duration, rough, tokens};

pub(crate) fn of(outcome: &Outcome) -> Verdict {
    let (headline, rest) = on_the_work(outcome);
    (headline, if outcome.is_tight() { rest + " The fit is tight." } else { rest })
}

/// Where the model does not fit as asked, and the runtime moves part of it to RAM.
pub(super) fn with_spill(as_asked: &Outcome, spilled: &Outcome) -> Verdict {
    let Outcome { setup, estimate, .. } = spilled;
    let (runtime, moved) = (setup.software.runtime.name(), spill::describe(setup));
    let shortfall = |run: &Outcome| run.memory().as_ref().map(words::shortfall).unwrap_or_default();
    if !spilled.outlasts(as_asked) {
        let (headline, rest) = of(as_asked);
        let even_so = match spilled.obstacle {
            Some(Obstacle::Memory { .. }) => {
                format!("Nor does it fit with {moved}. {}", shortfall(spilled))
            }
            _ => format!("It gets no further with {moved}. {}", of(spilled).1),
        };
        return (headline, format!("{rest} {even_so}"));
    }
    let shortfall = shortfall(as_asked);
    let is_one_request = !setup.work.is_job() && spilled.obstacle.is_none();
    let (true, Some(decode)) = (is_one_request, estimate.writing) else {
        let (headline, rest) = of(spilled);
        return (headline, format!("{rest} {shortfall} So {runtime} runs it with {moved}."));
    };
    let each = if setup.work.batch > 1.0 { " for each chat" } else { "" };
    let wait = estimate
        .first_token
        .map(|wait| format!(" The first token comes after {}.", duration(wait)));
    let rest = wait.unwrap_or_default() + &under_load(spilled);
    (
        format!("Runs with {moved}, at {} tok/s{each}.", phase_cell(setup, Some(decode)).text()),
        format!("{shortfall} So {runtime} moves that part by itself.{rest}"),
    )
}

fn on_the_work(outcome: &Outcome) -> Verdict {
    let Outcome { setup, estimate, .. } = outcome;
    if let Some(obstacle) = outcome.obstacle
        && !outcome.starts()
    {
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
            let rest =
                [&[words::limit(setup, estimate) + &under_load(outcome)], &jobs.summaries[..]]
                    .concat();
            (words::pace(setup, estimate), rest.join(" "))
        }
    }
}

/// How full a stream of requests keeps it, to follow another sentence.
fn under_load(Outcome { setup, estimate, .. }: &Outcome) -> String {
    let load = estimate.load;
    if let Some((rate, most)) = setup.work.rate.zip(load.max_rate) {
        return format!(
            " It can take {} requests a second, and is at {} of that.",
            rough(most),
            words::share_of_load(rate / most)
        );
    }
    if setup.work.can_queue() && load.slots < setup.users() {
        return format!(
            " It runs {} at once, and the rest queue.",
            counted(load.slots * setup.replicas(), "chat")
        );
    }
    String::new()
}

fn cannot_start(Outcome { setup, estimate, .. }: &Outcome, obstacle: Obstacle) -> Verdict {
    match obstacle {
        Obstacle::Runtime(refusal) => {
            (refusal.headline(setup) + ".", words::sentence(&refusal.describe(setup)))
        }
        Obstacle::Memory { .. } => (
            "It does not fit.".into(),
            estimate.memory.as_ref().map(words::shortfall).unwrap_or_default(),
        ),
        Obstacle::Overload { max_rate } => (
            "It cannot keep up.".into(),
            format!(
                "It can take {} requests a second, so at {} the queue grows without end.",
                rough(max_rate),
                count(setup.work.rate.unwrap_or_default()),
            ),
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

//! Whether a measured or claimed speed is normal for a setup, and if not, why.

mod causes;
mod finding;
mod particulars;
mod plan;
mod wording;

use serde::Serialize;

use super::{Obstacle, Outcome, named, spill};
use crate::catalog::Engine;
use crate::evidence::{Run, Timing};
use crate::print::{counted, round_to};
use crate::scenario::{Changes, Key, Settings};
use crate::setup::{Refusal, Setup};
pub use causes::{Cause, Suspect};
use finding::Phase;
pub use finding::{Finding, Standing};
pub use particulars::{lengths, particulars};
pub use plan::Against;

const IDLE: &str = "This is an average over an interval in which the server was partly idle, or \
    was also busy with prefill. Paste lines from the middle of a long reply, or a benchmark.";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    /// "41.6 tok/s is slow."
    pub verdict: String,
    pub reason: String,
    /// The setup and the lengths that the run was judged at.
    pub basis: String,
    /// Decode, then prefill. A phase that cannot be judged has a warning instead.
    pub findings: Vec<Finding>,
    /// Where the run is a benchmark of a server under the settings' load.
    pub plan: Option<Against>,
    /// Of a run that is not normal, the likeliest first.
    pub causes: Vec<Cause>,
    pub warnings: Vec<String>,
    /// What makes the estimate reproduce the run, for the phases that can be trusted.
    #[serde(skip)]
    pub adjustment: Option<Changes>,
    /// Why a run with findings has no adjustment.
    pub not_adopted: Option<String>,
}

/// Judges each phase at the run's own lengths. `None` where the setup has no hardware to judge by.
///
/// The settings are taken as they are: [`named::as_made`] gives them what the run says.
pub fn judge(settings: &Settings, run: &Run) -> Option<Judgement> {
    let unadjusted = [Key::TuneDecode, Key::TunePrefill, Key::Decode, Key::Prefill];
    Setup::new(settings).ok()?.hardware()?;
    let mut settings = settings.only(|key| !unadjusted.contains(&key));
    let plan = Against::of(&settings, run);
    settings = settings.changed(&lengths(run));
    if let Some(plan) = &plan {
        settings = settings.changed(&plan.part).changed(&plan.lengths);
    }
    let asked = Outcome::of(with_room(Setup::new(&settings).ok()?));
    let actual = asked.clone().actual();

    let (mut findings, mut gaps) = (Vec::new(), Vec::new());
    for phase in [Phase::Decode, Phase::Prefill] {
        if phase.measured(run).is_none() {
            continue;
        }
        let finding = match why_not(phase, run, &actual.setup) {
            Some(why) => Err(why),
            None => Finding::new(phase, run, &actual.setup, &asked.setup).ok_or_else(|| {
                format!("{} cannot be judged without the machine’s compute.", phase.name())
            }),
        };
        match finding {
            Ok(finding) => findings.push(finding),
            Err(why) => gaps.push(why),
        }
    }
    gaps.dedup();

    let causes = causes::explain(&mut findings, run, &settings, &actual);
    let adoption = adoption(&findings, &causes, run, &actual);
    let reason = match reason(&findings, &causes, &actual.setup) {
        Some(reason) => reason,
        None => gaps.first().map_or("It has no speed.", String::as_str).into(),
    };
    let remarks = named::stand_ins(run, &actual.setup).into_iter().chain(obstacle(&actual));
    let on_the_plan = plan.as_ref().and_then(|plan| plan.verdict.clone());
    let (verdict, reason) = on_the_plan.unwrap_or((verdict(&findings), reason));
    Some(Judgement {
        verdict,
        reason,
        plan,
        basis: format!("Judged as {}", actual.setup.describe_work()),
        findings,
        causes,
        warnings: gaps.into_iter().chain(remarks).chain(run.notes.clone()).collect(),
        adjustment: adoption.clone().ok().filter(|changes| *changes != Changes::default()),
        not_adopted: adoption.err().map(|why| format!("Estimates cannot follow this run: {why}.")),
    })
}

/// The place of the run that is most worth judging: the first with a sound decode speed.
pub fn clearest(runs: &[Run]) -> usize {
    let first = |phase: Phase| {
        runs.iter().position(|run| {
            run.timing != Timing::Interval
                && phase.measured(run).is_some()
                && phase.too_few_tokens(run).is_none()
        })
    };
    first(Phase::Decode).or_else(|| first(Phase::Prefill)).unwrap_or(0)
}

/// The run happened, so its chat had room, whatever the runtime sets aside by default.
fn with_room(setup: Setup) -> Setup {
    let mut roomy = setup.clone();
    roomy.software.ctx = Some(setup.work.end());
    if setup.is_refused() && !roomy.is_refused() { roomy } else { setup }
}

fn why_not(phase: Phase, run: &Run, setup: &Setup) -> Option<String> {
    if run.timing == Timing::Interval {
        return Some(IDLE.into());
    }
    named::foreign_machine(run, setup).or_else(|| {
        Some(format!(
            "{} was timed over {}, so its rate is mostly noise. Try a longer {}.",
            phase.name(),
            counted(phase.too_few_tokens(run)?, "token"),
            if phase == Phase::Decode { "reply" } else { "prompt" }
        ))
    })
}

fn verdict(findings: &[Finding]) -> String {
    match findings {
        [] => "This run cannot be judged.".into(),
        [only] => format!("{} is {}.", only.subject(), only.standing.words()),
        [decode, prefill, ..] if decode.standing == prefill.standing => {
            format!("Decode and prefill are both {}.", decode.standing.words())
        }
        [decode, prefill, ..] => {
            format!(
                "Decode is {}, but prefill is {}.",
                decode.standing.words(),
                prefill.standing.words()
            )
        }
    }
}

fn reason(findings: &[Finding], causes: &[Cause], setup: &Setup) -> Option<String> {
    let unusual = findings.iter().find(|finding| finding.standing != Standing::Normal);
    let usual = unusual.or(findings.first())?.usual();
    let usual = if setup.software.is_spilled {
        format!("The model does not fit, so it runs with {}, and {usual}.", spill::describe(setup))
    } else {
        format!("On this setup, {usual}.")
    };
    Some(match causes.first() {
        Some(cause) if cause.explains == Some(true) => {
            format!("{usual} The likeliest cause: {}", lower_first(cause.text))
        }
        Some(cause) if cause.explains == Some(false) => {
            format!("{usual} No one usual cause accounts for the gap, so check the setup too.")
        }
        _ => usual,
    })
}

fn lower_first(sentence: &str) -> String {
    sentence[..1].to_ascii_lowercase() + &sentence[1..]
}

/// What the estimate says cannot have happened, though the run did.
fn obstacle(outcome: &Outcome) -> Option<String> {
    let setup = &outcome.setup;
    Some(match outcome.obstacle? {
        Obstacle::Runtime(Refusal::NoDraft) => {
            "The draft model is not known, so it is judged as if it were a built-in head.".into()
        }
        Obstacle::Runtime(refusal) => {
            format!("The run may be of another setup, since {}.", refusal.describe(setup))
        }
        Obstacle::Memory { .. } => {
            "The model does not fit this machine’s memory. It is judged as if it did.".into()
        }
        Obstacle::Context { .. } => "The chat is longer than the model was made for.".into(),
        Obstacle::Overload { .. } => {
            "The rate is more than this setup is estimated to take.".into()
        }
    })
}

/// The keys that scale the estimate to the run. They outlive the model, so a run is refused where
/// its gap says nothing about the machine.
fn adoption(
    findings: &[Finding],
    causes: &[Cause],
    run: &Run,
    outcome: &Outcome,
) -> Result<Changes, &'static str> {
    let (setup, software) = (&outcome.setup, &outcome.setup.software);
    let likeliest = causes.first().map(|cause| cause.suspect);
    if findings.is_empty() {
        return Ok(Changes::default());
    }
    if software.engine() == Engine::Simple {
        return Err("the rule of thumb is a fixed sum. Choose the runtime that made the run");
    }
    if findings.iter().any(|finding| finding.standing == Standing::Impossible) {
        return Err("it was not made on this setup");
    }
    if setup.model.as_ref().is_some_and(|model| software.sends_any_to_ram(model))
        || matches!(outcome.obstacle, Some(Obstacle::Memory { .. }))
    {
        return Err(
            "part of the model was outside the GPU’s memory, which says nothing of models that fit",
        );
    }
    if matches!(likeliest, Some(Suspect::Spill | Suspect::Cpu)) {
        return Err("it looks as if it was not all on the GPU. Mend that, and measure again");
    }
    if run.decode_range.is_some() {
        return Err("a range is too noisy. Give one measured speed");
    }
    if run.timing == Timing::Blended {
        return Err("its clock does not part prefill from decode");
    }
    findings.iter().try_fold(Changes::default(), |changes, finding| {
        let key = if finding.is_decode() { Key::TuneDecode } else { Key::TunePrefill };
        let percent = round_to(finding.tok_s / finding.expected_tok_s * 100.0, 4);
        match key.field().kind.scale() {
            Some((_, low, high)) if (low..=high).contains(&percent) => {
                Ok(changes.and(key, percent))
            }
            _ => Err("it is too far from the estimate"),
        }
    })
}

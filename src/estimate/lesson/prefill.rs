//! Prefill: operations a token, top speed, real speed, and the first token.

use super::term::{OPERATIONS, SPEED, TFLOPS, TIME, Term};
use super::{Sheet, active, given, losses, typed_share};
use crate::estimate::{Phase, simple};
use crate::setup::{Card, Machine, Model};
use crate::units::TERA;

/// A fixed wait that is under this share of the whole goes unsaid.
const SLIGHT: f64 = 0.002;

/// Gives the real speed, as printed.
pub fn write(sheet: &mut Sheet) -> Option<Term> {
    let phase = sheet.estimate.reading;
    let speed = match sheet.setup.hardware() {
        Some((model, machine)) if !phase.is_some_and(|phase| phase.is_given) => {
            let operations =
                sheet.sum(Term::plain(2.0, "") * active(model), OPERATIONS, sheet.figures);
            sheet.end_step(
                "Operations a token",
                "A multiplication and an addition for every active weight.",
            );
            estimated(sheet, model, machine, operations, phase?)
        }
        _ => given(phase?),
    };
    first_token(sheet, speed.clone(), phase?)?;
    Some(speed)
}

fn estimated(
    sheet: &mut Sheet,
    model: &Model,
    machine: &Machine,
    operations: Term,
    phase: Phase,
) -> Term {
    let software = &sheet.setup.software;
    let Some(calibrated) = sheet.calibrated(model, machine) else {
        let tflops = simple::mean_rate(machine, Card::listed_tflops).unwrap_or_default();
        let compute =
            Term::input(tflops, " TFLOPS", TERA).times(Term::plain(machine.ways(), " GPUs"));
        let top = top_speed(sheet, compute, operations, ALL_AT_ONCE.into());
        let share = typed_share(software.compute_efficiency.unwrap_or(simple::COMPUTE_EFFICIENCY));
        return sheet.real_speed(
            top * share,
            "The rule of thumb takes a fixed share of the top speed.".into(),
        );
    };
    let card = machine.main_card();
    let mut compute = Term::input(card.fp16(), " TFLOPS", TERA);
    if card.listed_tflops().is_none() {
        compute = compute.called("assumed");
    }
    let (rate, format) = calibrated.devices[0].matrix_format();
    let gain = Term::rounded(rate.map_or(1.0, |rate| rate / card.fp16()), &[("", 1.0)], 3);
    let mut why = String::from(ALL_AT_ONCE);
    if gain.value != 1.0 {
        why = format!(
            "{} multiplies in {format}, {} than the listed FP16 rate.",
            software.runtime.name(),
            if gain.value > 1.0 { "faster" } else { "slower" }
        );
        compute = sheet.sum(
            compute * Term::plain(gain.value, "").called(&format!("for {format}")),
            TFLOPS,
            4,
        );
    }
    // Under a layer split too, several GPUs can each work on a chunk of their own.
    let top =
        top_speed(sheet, compute.times(Term::plain(machine.count(), " GPUs")), operations, why);
    let share = sheet.share_reached(&top, phase);
    let why = if machine.count() > machine.ways() {
        "Split by layer, the GPUs spend much of the time waiting for each other.".into()
    } else {
        sheet.done.time = losses::of_prefill(&phase.spent, share.value);
        format!("What {} reaches here, going by published runs.", software.runtime.name())
    };
    sheet.real_speed(top * share, why)
}

const ALL_AT_ONCE: &str = "The prompt’s tokens share each fetch, so arithmetic is the limit.";

fn top_speed(sheet: &mut Sheet, compute: Term, operations: Term, why: String) -> Term {
    let top = sheet.sum(compute / operations, SPEED, sheet.figures);
    sheet.end_step("Top speed", why);
    top
}

fn first_token(sheet: &mut Sheet, speed: Term, phase: Phase) -> Option<()> {
    let (work, wait) = (&sheet.setup.work, sheet.estimate.first_token?.0);
    let mut tokens = Term::tokens(work.prompt);
    if work.to_read() > work.prompt {
        tokens = Term::plain(work.context, "").times(typed_share(1.0 - work.cached)) + tokens;
    }
    let alone = (work.to_read() / phase.speed).0;
    let mut sum = tokens.bracketed() / speed;
    let mut why = "Nothing appears until the whole prompt has been read.";
    if alone > 0.0 && sheet.estimate.load.has_queue(sheet.setup) {
        sum = sum * Term::rounded(wait / alone, &[("", 1.0)], 3).called("for the queue");
        why = "The batch’s prompts wait for each other. This is the mean wait.";
    } else if wait - alone > wait * SLIGHT {
        sum = sum + Term::rounded(wait - alone, TIME, 3).called("start");
    }
    sheet.sum(sum, TIME, 3);
    sheet.end_step("First token", why);
    Some(())
}

//! Decode: bytes a token, top speed, real speed, and the reply.

use super::term::{BYTES, PERCENT, SPEED, TIME, Term};
use super::{Sheet, active, given, losses, typed_share};
use crate::estimate::{Fetch, Phase, simple};
use crate::setup::{Machine, Model};
use crate::units::{Bytes, GB};

/// The articles' sum stands where it is within this share of what is really fetched.
const CLOSE: f64 = 0.02;

/// Gives the real speed, as printed.
pub fn write(sheet: &mut Sheet) -> Option<Term> {
    let phase = sheet.estimate.writing?;
    let speed = match sheet.setup.hardware() {
        Some((model, machine)) if !phase.is_given => {
            let calibrated = sheet.calibrated(model, machine).map(|it| it.fetches());
            let is_calibrated = calibrated.is_some();
            let fetches =
                calibrated.unwrap_or_else(|| vec![simple::fetch(sheet.setup, model, machine)]);
            let bytes = bytes_a_token(sheet, model, &fetches);
            let top = top_speed(sheet, machine, &fetches, bytes);
            if is_calibrated {
                real_speed(sheet, top, phase)
            } else {
                by_rule_of_thumb(sheet, machine, top, phase)
            }
        }
        _ => given(phase),
    };
    let tokens = written(sheet, Term::tokens).bracketed();
    sheet.sum(tokens / speed.clone(), TIME, 3);
    let each = if sheet.setup.work.batch > 1.0 { ", in each chat" } else { "" };
    sheet.end_step("Your reply", format!("The tokens come one after another{each}."));
    Some(speed)
}

fn written(sheet: &Sheet, term: fn(f64) -> Term) -> Term {
    let work = &sheet.setup.work;
    let reply = term(work.output);
    if work.reasoning > 0.0 { Term::plain(work.reasoning, "") + reply } else { reply }
}

fn bytes_a_token(sheet: &mut Sheet, model: &Model, fetches: &[Fetch]) -> Term {
    let weights: Bytes = fetches.iter().map(|fetch| fetch.weights).sum();
    let mut sum = active(model) * Term::plain(model.mean_bits(), " bits") / Term::plain(8.0, "");
    let mut why = String::from("Each token fetches every active weight");
    let width = weights.0 / sum.value;
    if (width - 1.0).abs() > CLOSE {
        let factor = Term::rounded(width, &[("", 1.0)], sheet.figures);
        why = format!("{why}, which this file stores at {} times its mean bits,", factor.text);
        sum = sum * factor;
    }
    let cache: Bytes = fetches.iter().map(|fetch| fetch.cache).sum();
    if cache.0 > 0.0 {
        sum = sum + kv_cache(sheet, model, cache);
        why += " and the KV cache";
    }
    let bytes = sheet.sum(sum, BYTES, sheet.figures);
    sheet.end_step("Bytes a token", why.trim_end_matches(',').to_owned() + ".");
    bytes
}

/// The cache halfway through the reply. A window, an indexer or a state changes the plain product.
fn kv_cache(sheet: &mut Sheet, model: &Model, fetched: Bytes) -> Term {
    let work = &sheet.setup.work;
    let half = written(sheet, |count| Term::plain(count, "")).bracketed() / Term::plain(2.0, "");
    let earlier = [work.prompt, work.context].into_iter().filter(|tokens| *tokens > 0.0);
    let depth = earlier.fold(half, |sum, tokens| Term::plain(tokens, "") + sum);
    let mut sum = Term::rounded(model.kv_a_token().0, &[(" kB", 1e3)], 3) * depth.bracketed();
    let state = model.state();
    let rows = fetched - state;
    if sum.value == 0.0 || rows.0 <= 0.0 {
        return Term::rounded(fetched.0, BYTES, 3).called("state");
    }
    let share = rows.0 / sum.value;
    if (share - 1.0).abs() > CLOSE {
        let cause = if share < 1.0 { "really read" } else { "with windows and copies" };
        sum = sum * Term::rounded(share, PERCENT, 3).called(cause);
    }
    if state.0 > 0.0 {
        sum = sum + Term::rounded(state.0, BYTES, 3).called("state");
    }
    sheet.sum(sum, BYTES, sheet.figures).called("KV")
}

fn top_speed(sheet: &mut Sheet, machine: &Machine, fetches: &[Fetch], bytes: Term) -> Term {
    let bandwidth = |fetch: &Fetch| {
        Term::input(fetch.card.bandwidth.0 / GB, " GB/s", GB)
            .times(Term::plain(fetch.ways, " GPUs"))
    };
    let (sum, why) = match fetches {
        [only] if machine.count() > machine.ways() => (
            bandwidth(only) / bytes,
            "Split by layer, the GPUs take turns, so one bandwidth counts.",
        ),
        [only] => (bandwidth(only) / bytes, "No software can fetch those bytes faster than this."),
        pools => {
            let all: Bytes = pools.iter().map(|pool| pool.weights + pool.cache).sum();
            let times: Vec<Term> = pools
                .iter()
                .map(|pool| {
                    let place = if pool.card.is_system_ram { "in RAM" } else { "on GPU" };
                    let share =
                        Term::rounded((pool.weights + pool.cache) / all, PERCENT, sheet.figures);
                    let time = bytes.clone() * share.called(place) / bandwidth(pool).bracketed();
                    sheet.sum(time, TIME, sheet.figures)
                })
                .collect();
            let time = times.into_iter().reduce(|sum, time| sum + time).unwrap_or(bytes);
            (
                Term::tokens(1.0) / time.bracketed(),
                "Each pool of memory takes its turn, at its own bandwidth.",
            )
        }
    };
    let top = sheet.sum(sum, SPEED, sheet.figures);
    sheet.end_step("Top speed", why);
    top
}

fn real_speed(sheet: &mut Sheet, top: Term, phase: Phase) -> Term {
    let software = &sheet.setup.software;
    let mut ideal = top;
    if software.draft > 0.0 {
        let accepted = Term::plain(software.draft, " drafts") * typed_share(software.accept);
        ideal = ideal * (Term::plain(1.0, "") + accepted).bracketed();
    }
    let share = sheet.share_reached(&ideal, phase);
    sheet.done.time = losses::of_decode(&phase.spent, share.value);
    let why = if sheet.estimate.load.chats > 1.0 {
        "The batch shares the weights, but each chat brings its own cache and arithmetic.".into()
    } else {
        format!("What {} reaches here, going by published runs.", software.runtime.name())
    };
    sheet.real_speed(ideal * share, why)
}

fn by_rule_of_thumb(sheet: &mut Sheet, machine: &Machine, top: Term, phase: Phase) -> Term {
    let software = &sheet.setup.software;
    let mut sum = top * typed_share(software.efficiency.unwrap_or(simple::EFFICIENCY));
    let mut why = String::from("The rule of thumb takes a fixed share of the top speed");
    if machine.ways() > 1.0 {
        sum = sum * typed_share(software.scaling.unwrap_or(simple::SCALING));
        why += ", and less for several GPUs";
    }
    if sheet.estimate.load.chats > 1.0 {
        let share = sheet.share_reached(&sum, phase).called("in this batch");
        sum = sum.times(share);
    }
    sheet.real_speed(sum, why + ".")
}

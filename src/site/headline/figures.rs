//! The headline figures of one setup, and its timeline.

use tokenpace::answer::timeline::Timeline;
use tokenpace::answer::{SetupAnswer, words};
use tokenpace::estimate::Estimate;
use tokenpace::print::{count, duration, gb};
use tokenpace::units::Speed;
use web_sys::Node;

use super::{PHASES, figure, fit, phases, speed, time, total};
use crate::markup::{bar, div, key, span, text};

pub fn of(answer: &SetupAnswer) -> Node {
    let seen = answer.outcome().seen();
    let tiles =
        vec![prefill(answer, seen), decode(answer, seen), whole(answer, seen), memory(answer)];
    let tiles = div(if seen.is_some() { "figures" } else { "figures out" }, tiles);
    div("", [tiles].into_iter().chain(answer.timeline().map(timeline)).collect())
}

fn timeline(timeline: Timeline) -> Node {
    let parts = PHASES.into_iter().zip(timeline.parts()).filter(|(_, (_, time))| time.0 > 0.0);
    let keys = parts.map(|(name, (_, time))| key(name, &format!("{name} {}", duration(time))));
    div("timeline", vec![phases(timeline, timeline.total()), div("legend", keys.collect())])
}

fn tile(class: &str, name: Vec<Node>, value: Vec<Node>, lines: Vec<Node>) -> Node {
    let head = vec![div("name", name), div("value", value)];
    div(class, [head, lines].concat())
}

/// The field's word, and then the plain ones, of which a narrow screen keeps the first.
fn glossed(name: &str, verb: &str, object: &str) -> Vec<Node> {
    vec![
        text(name),
        span("gloss", &format!(" · {verb}")),
        span("gloss rest", &format!(" {object}")),
    ]
}

fn line(before: &str, figure: Node, after: &str) -> Node {
    div("line", vec![text(before), figure, text(after)])
}

fn plain(words: &str) -> Node {
    div("line", vec![text(words)])
}

fn prefill(answer: &SetupAnswer, seen: Option<&Estimate>) -> Node {
    let (setup, phase) = (answer.setup(), seen.and_then(|estimate| estimate.reading));
    let mut lines = Vec::new();
    if let Some(estimate) = seen {
        let missing = if setup.machine.is_some() { "needs TFLOPS" } else { "not given" };
        lines.push(plain(&phase.map_or_else(|| missing.into(), words::range)));
        let first = if setup.work.batch > 1.0 { "mean first token " } else { "first token " };
        lines.push(line(first, time("ttft_s", estimate.first_token), ""));
        if setup.work.reasoning > 0.0 {
            lines.push(line("first word ", time("first_answer_s", estimate.first_answer()), ""));
        }
        let cold = estimate.cold_start(setup);
        lines.extend(cold.map(|_| line("from cold ", time("cold_ttft_s", cold), "")));
    }
    let value = vec![speed("prefill_tok_s", answer, phase), span("unit", " tok/s")];
    tile("figure is-prefill", glossed("Prefill", "reading", "the prompt"), value, lines)
}

fn decode(answer: &SetupAnswer, seen: Option<&Estimate>) -> Node {
    let (setup, phase) = (answer.setup(), seen.and_then(|estimate| estimate.writing));
    let rate = |name, speed: Speed| figure(name, Some(speed.0.to_string()), &answer.speed(speed));
    let mut lines: Vec<Node> = phase.iter().map(|phase| plain(&words::range(*phase))).collect();
    let chats = setup.work.batch;
    let object = if chats > 1.0 {
        let all = seen.and_then(|estimate| estimate.together(setup));
        let after = format!(" for all {}", count(chats));
        lines.extend(all.map(|all| line("", rate("decode_total_tok_s", all), &after)));
        "each reply"
    } else {
        "the reply"
    };
    let unaided = if setup.software.draft > 0.0 { " undrafted" } else { "" };
    let top = seen.and_then(|estimate| estimate.ceiling);
    lines.extend(top.map(|top| line("top speed ", rate("ceiling_tok_s", top), unaided)));
    let value = vec![speed("decode_tok_s", answer, phase), span("unit", " tok/s")];
    tile("figure is-decode", glossed("Decode", "writing", object), value, lines)
}

fn whole(answer: &SetupAnswer, seen: Option<&Estimate>) -> Node {
    let job = answer.setup().work.job();
    let mut lines = Vec::new();
    if let (Some(estimate @ Estimate { total: None, reply: Some(_), .. }), None) = (seen, &job) {
        let value = vec![time("reply_s", estimate.reply)];
        return tile("figure", vec![text("Reply")], value, vec![plain("after the first token")]);
    }
    if let Some(estimate) = seen {
        if job.is_some() {
            lines.push(line("first request ", time("total_s", estimate.total), ""));
        }
        lines.push(line("", time("reply_s", estimate.reply), " of it decode"));
        if job.is_none() {
            lines.extend(
                words::in_words(answer.setup(), estimate).first().map(|words| plain(words)),
            );
        }
    }
    tile("figure", vec![text(job.as_deref().unwrap_or("Whole reply"))], vec![total(answer)], lines)
}

fn memory(answer: &SetupAnswer) -> Node {
    let Some(gauge) = answer.gauge() else {
        return tile(
            "figure",
            vec![text("Memory")],
            vec![fit(None, None)],
            vec![plain("not known")],
        );
    };
    let remark = gauge.remark.map(|remark| format!(", {remark}")).unwrap_or_default();
    let mut lines = vec![match gauge.fullness {
        Some(_) => line("", fit(gauge.fits, gauge.status), &remark),
        None => line("", figure("fits", None, ""), "needed"),
    }];
    lines.extend(gauge.fullness.map(|share| bar(&[("used", share.min(1.0))])));
    let value = vec![text(&gb(gauge.used)), span("unit", " GB")];
    tile(
        if gauge.is_over { "figure memory bad" } else { "figure memory" },
        vec![text(gauge.name)],
        value,
        lines,
    )
}

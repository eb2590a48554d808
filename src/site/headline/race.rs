//! Several setups, a row each, over timelines on one axis.

use tokenpace::advise::compare::LETTERS;
use tokenpace::answer::{Answer, SetupAnswer};
use tokenpace::print::duration;
use tokenpace::units::Seconds;
use web_sys::Node;

use super::{PHASES, fit, phases, speed, time, total};
use crate::markup::{div, key, span, text};

pub fn rows(answer: &Answer, names: &[String]) -> Node {
    let axis = answer.longest();
    let entrants = answer.setups().iter().zip(names).zip(LETTERS);
    let rows = entrants.map(|((setup, name), letter)| row(setup, letter, name, axis));
    let reasons = answer.setups().iter().any(|it| it.setup().work.reasoning > 0.0);
    let parts = PHASES.into_iter().filter(|part| reasons || *part != "reasoning");
    let mut legend: Vec<Node> = parts.map(|part| key(part, part)).collect();
    if answer.first().setup().work.is_job() {
        legend.push(span("aside", "The speeds are those of the first request."));
    }
    let legend = (axis.0 > 0.0).then(|| div("legend", legend));
    div("race", rows.chain(legend).collect())
}

fn row(answer: &SetupAnswer, letter: &str, name: &str, axis: Seconds) -> Node {
    let seen = answer.outcome().seen();
    let cell = |label, parts| div("cell", vec![span("name", label), div("", parts)]);
    let rate = |name, phase| vec![speed(name, answer, phase), span("unit", " tok/s")];
    let mut who = vec![span("letter", letter), text(name)];
    who.extend(answer.estimate().is_given().then(|| span("tag", "given")));
    let mut wait = vec![time("ttft_s", seen.and_then(|estimate| estimate.first_token))];
    let cold = seen.and_then(|estimate| estimate.cold_start(answer.setup()));
    wait.extend(cold.map(|cold| span("unit", &format!(" ({} cold)", duration(cold)))));
    let fits = answer.gauge().and_then(|gauge| gauge.fits);
    let mut parts = vec![
        div("who", who),
        cell("First token", wait),
        cell("Decode", rate("decode_tok_s", seen.and_then(|estimate| estimate.writing))),
        cell("In all", vec![total(answer)]),
        cell("Room", vec![fit(fits, answer.outcome().status().as_deref())]),
        div("unseen", vec![cell("Prefill", rate("prefill_tok_s", seen.and_then(|it| it.reading)))]),
    ];
    parts.extend(answer.timeline().map(|timeline| phases(timeline, axis)));
    div(if answer.obstacle().is_some() { "racer out" } else { "racer" }, parts)
}

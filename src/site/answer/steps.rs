//! The working: four steps for each phase, with every term folded under them.

use leptos::prelude::*;
use tokenpace::answer::SetupAnswer;
use tokenpace::estimate::lesson::{Lesson, Step, Steps};
use tokenpace::print::percent;
use web_sys::Node;

use crate::browser;
use crate::markup::{bar, div, key, span, tag, text};
use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, details, group, live_text, painted, paragraph, several, when,
};

const SHADES: [&str; 4] = ["shade-1", "shade-2", "shade-3", "shade-2"];

struct Side {
    class: &'static str,
    title: &'static str,
    steps: fn(&Lesson) -> &Steps,
    /// What is said where its steps end early.
    missing: &'static str,
}

static PREFILL: Side = Side {
    class: "phase is-prefill",
    title: "Prefill, step by step",
    steps: |lesson| &lesson.prefill,
    missing: "The rest needs the machine’s TFLOPS, or a known prefill speed.",
};
static DECODE: Side = Side {
    class: "phase is-decode",
    title: "Decode, step by step",
    steps: |lesson| &lesson.decode,
    missing: "This needs a machine, or a known decode speed.",
};

pub fn working() -> Part {
    let starts = || app().later(SetupAnswer::has_lesson);
    let sides = || {
        let lesson = Derived::new(|| app().later(SetupAnswer::lesson));
        group("phases", vec![side(&PREFILL, lesson), side(&DECODE, lesson)])
    };
    let shown = when(starts, sides);
    let section = view! { <section id="working">{shown}</section> };
    section.attr("aria-label", "How it is worked out").into_part()
}

fn side(side: &'static Side, lesson: Derived<Lesson>) -> Part {
    let steps = Derived::new(move || (side.steps)(&lesson.get()).clone());
    let is_cut = move || !steps.get().is_whole;
    let content = several(vec![
        painted(move || tag("ol", "steps", steps.get().steps.iter().map(step))),
        when(is_cut, move || paragraph("assumed", side.missing)),
        when(move || !steps.get().time.is_empty(), move || why(steps)),
    ]);
    let title = view! { <h2>{side.title}</h2> }.into_part();
    // A phone has room for one phase at a time, and decode is the one that articles teach.
    if browser::is_narrow() && !app().is_embedded {
        let is_open = RwSignal::new(std::ptr::eq(side, &raw const DECODE));
        return group(side.class, vec![details(title, content, is_open)]);
    }
    group(side.class, vec![title, content])
}

fn step(step: &Step) -> Node {
    let mut rows = vec![span("name", step.name)];
    for (place, sum) in step.sums.iter().enumerate() {
        let class = if place + 1 == step.sums.len() { "sum" } else { "sum earlier" };
        // A long sum breaks between its addends, and never between a number and its unit.
        let addends = sum.numbers.split_inclusive("+ ").map(|addend| span("addend", addend));
        let result = tag("span", "equals", [text(" = "), span("result", &sum.result)]);
        rows.push(div(class, vec![tag("span", "", addends), result]));
    }
    rows.push(span("why", &step.why));
    tag("li", "step", rows)
}

/// Where the rest of the top speed goes.
fn why(steps: Derived<Steps>) -> Part {
    let title = live_text(move || format!("Why {}?", steps.get().reached));
    let is_open = RwSignal::new(false);
    details(
        title,
        when(move || is_open.get(), move || painted(move || shares(&steps.get().time))),
        is_open,
    )
}

fn shares(time: &[(&'static str, f64)]) -> Node {
    let classes = || std::iter::once("shade-0").chain(SHADES.into_iter().cycle());
    let parts: Vec<_> = classes().zip(time).map(|(class, (_, share))| (class, *share)).collect();
    let keys = classes()
        .zip(time)
        .map(|(class, (name, share))| key(class, &format!("{} {name}", percent(*share))));
    div(
        "shares",
        vec![span("why", "Where a token’s time goes"), bar(&parts), div("legend", keys.collect())],
    )
}

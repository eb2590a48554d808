//! The verdict on a run, its speeds beside the usual ones, and what to do about it.

use leptos::prelude::*;
use tokenpace::advise::judge::{self, Cause, Finding};
use tokenpace::import::Run;
use tokenpace::print::percent;
use tokenpace::scenario::{Changes, Key};
use tokenpace::setup::Setup;

use super::state::{Case, Judged, pasted};
use crate::state::app;
use crate::widgets::{
    IntoPart, Part, button, fold, group, nothing, paragraph, paragraphs, section, several, span,
    table,
};

const EXAMPLES: [&str; 3] = [
    "Llama 3.1 8B on my RTX 3060: 20 t/s",
    "gpt-oss 20B on an M4 Pro, pp512 700, tg128 60",
    "Qwen3 8B, H100, vLLM: 90 tok/s each for 32 users",
];

const SOURCES: [(&str, &str); 5] = [
    ("Ollama", "`ollama run MODEL --verbose`, then all that it prints under the reply"),
    ("llama.cpp", "`llama-bench -m FILE`, or the server’s timing lines"),
    ("LM Studio", "The line under a reply"),
    ("vLLM, SGLang", "The benchmark’s report, or the server’s log"),
    (
        "Others",
        "The line that MLX, KoboldCpp, TabbyAPI or text-generation-webui prints after a reply",
    ),
];

pub fn headline(case: &Case) -> Part {
    let (subject, verdict, reason) = match case {
        Case::Empty => return nothing(),
        Case::Refused(why) => ("", "There is no verdict yet.".into(), why.clone()),
        Case::AdoptedFor(setup) => {
            let why = format!("It was made with {setup}, so it is not judged by this setup.");
            ("", "Estimates follow your run.".into(), why)
        }
        Case::Judged(it) if it.asks() => {
            let why = "The text does not say, so choose under “Judged by”. Until then the opening example stands in:";
            let question = format!("Which {} was it?", it.unchosen.join(" and "));
            (&*it.judgement.basis, question, format!("{why} {}", it.judgement.verdict))
        }
        Case::Judged(it) => {
            (&*it.judgement.basis, it.judgement.verdict.clone(), it.judgement.reason.clone())
        }
    };
    view! { <div class="headline">{paragraph("subject", subject)}<h2 class="verdict">{verdict}</h2>{paragraph("because", &reason)}</div> }.into_part()
}

pub fn figures(case: &Case) -> Part {
    match case {
        Case::Empty | Case::Refused(_) if pasted().choice().0 == 0 => sources(),
        Case::AdoptedFor(_) => group(
            "buttons",
            vec![button("", "Judge it by this setup", || pasted().adopt_for(None))],
        ),
        Case::Judged(judged) => {
            let judgement = &judged.judgement;
            let warnings: Vec<String> =
                judgement.warnings.iter().filter(|it| **it != judgement.reason).cloned().collect();
            let confirm =
                || group("buttons", vec![button("", "It was this setup", || pasted().confirm())]);
            several(vec![
                if judged.asks() { confirm() } else { nothing() },
                judgement
                    .plan
                    .clone()
                    .map_or_else(nothing, |it| table(&[], move || it.table.clone())),
                group("findings", judgement.findings.iter().map(finding).collect()),
                paragraphs("warning", &warnings),
            ])
        }
        _ => nothing(),
    }
}

pub fn details(case: &Case) -> Part {
    let Case::Judged(judged) = case else { return nothing() };
    let run = judged.run.clone();
    let known = fold("What is known about this run", move || particulars(&run));
    several(vec![causes(&judged.judgement.causes), adoption(judged), group("folds", vec![known])])
}

fn sources() -> Part {
    let source = |(tool, how): (&'static str, &str)| {
        view! { <dt>{tool}</dt><dd>{with_code(how)}</dd> }.into_part()
    };
    let example = |text: &'static str| {
        button("chip", text, move || {
            pasted().text.set(text.into());
            pasted().read_text();
        })
    };
    let sources = view! { <dl>{several(SOURCES.map(source).into())}</dl> }.into_part();
    several(vec![
        section("what-to-paste", "What to paste", vec![sources]),
        section("examples", "Or try a claim", vec![group("chips", EXAMPLES.map(example).into())]),
    ])
}

/// The run's speed as a mark on a scale, and the usual range as a band.
fn finding(finding: &Finding) -> Part {
    let [low, high] = finding.usual_tok_s;
    let top = high.max(finding.tok_s) * 1.22;
    let along = |speed: f64| percent(speed / top);
    let label = if (high - low) / top > 0.14 { "usual" } else { "" };
    let class = if finding.is_decode() { "finding is-decode" } else { "finding is-prefill" };
    view! {
        <div class=class>
            {paragraph("", &finding.text)}
            <div class="scale" aria-hidden="true">
                <span class="usual" style=("left", along(low)) style=("width", along(high - low))>{label}</span>
                <span class="yours" style=("left", along(finding.tok_s))>"this run"</span>
            </div>
        </div>
    }
    .into_part()
}

fn causes(causes: &[Cause]) -> Part {
    if causes.is_empty() {
        return nothing();
    }
    let cause = |cause: &Cause| {
        let class = if cause.explains == Some(false) { "cause muted" } else { "cause" };
        let nearest = paragraph("muted", cause.nearest.as_deref().unwrap_or_default());
        view! { <li class=class><h3>{cause.text}</h3>{nearest}<p>{with_code(cause.check)}</p></li> }
            .into_part()
    };
    let list = view! { <ol>{several(causes.iter().map(cause).collect())}</ol> };
    section("causes", "Likely causes, and how to check", vec![list.into_part()])
}

fn adoption(Judged { run, form, made, judgement, .. }: &Judged) -> Part {
    let as_made = Changes::default().completed(form, made);
    let lengths = as_made.clone().then(&judge::lengths(run)).without(Key::View);
    let open = button("", "Open this run in the calculator", move || {
        app().choose(&lengths);
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    let Some(adjustment) = &judgement.adjustment else {
        let why = paragraph("muted", judgement.not_adopted.as_deref().unwrap_or_default());
        return group("adoption", vec![why, group("buttons", vec![open])]);
    };
    let changes = as_made.then(adjustment).without(Key::Decode).without(Key::Prefill);
    if Setup::new(&form.changed(&changes)) == Setup::new(form) {
        let done =
            "Estimates for this machine follow your run. Try another model in the calculator.";
        let undo = button("quiet", "Undo", || app().undo());
        return group("adoption", vec![paragraph("", done), group("buttons", vec![open, undo])]);
    }
    let made = made.clone();
    let adopt = button("primary", "Use my measurement", move || {
        pasted().adopt_for(Some(&made));
        app().choose(&changes);
    });
    let why =
        paragraph("muted", "Estimates for other models on this machine can be scaled to your run.");
    group("adoption", vec![why, group("buttons", vec![adopt, open])])
}

fn particulars(run: &Run) -> Part {
    let entry = |(name, value): (&str, Option<String>)| {
        let value = value.map_or_else(|| span("muted", "Unknown"), |value| span("", &value));
        group("particular", vec![span("", name), value])
    };
    several(judge::particulars(run).into_iter().map(entry).collect())
}

/// Sets what stands between backticks as code.
fn with_code(text: &str) -> Part {
    let piece = |(place, piece): (usize, &str)| match place % 2 {
        0 => piece.to_owned().into_part(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_part(),
    };
    several(text.split('`').enumerate().map(piece).collect())
}

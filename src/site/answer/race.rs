//! Several setups, a row each, over timelines on one axis.

use tokenpace::advise::compare;
use tokenpace::print::duration;
use tokenpace::report::timeline::Timeline;
use tokenpace::report::words;

use super::figures::{fit, speed, time};
use crate::state::App;
use crate::widgets::{Part, bar, button, group, key, nothing, several, span};

pub fn rows(app: App) -> Part {
    let now = app.now();
    let axis = Timeline::longest(&now.estimates);
    let row = |(index, name): (usize, String)| {
        let estimate = &now.estimates[index];
        let cell = |label, parts| group("cell", vec![span("name", label), group("", parts)]);
        let cold = estimate
            .cold_start(&now.setups[index])
            .map_or_else(nothing, |cold| span("unit", &format!(" ({} cold)", duration(cold))));
        let title = vec![
            span(
                if index == app.selected() && !app.is_embedded {
                    "letter selected"
                } else {
                    "letter"
                },
                compare::LETTERS[index],
            ),
            button("row-choice", &name, move || app.select(index)),
            if estimate.is_given() { span("tag", "given") } else { nothing() },
        ];
        group(
            if estimate.fits() == Some(false) { "racer out" } else { "racer" },
            vec![
                group("who", title),
                cell("First token", vec![time("ttft_s", estimate.first_token), cold]),
                cell(
                    "Writes",
                    vec![speed("decode_tok_s", estimate.writing), span("unit", " tok/s")],
                ),
                cell("In all", vec![time("total_s", estimate.total)]),
                cell(
                    "Memory",
                    vec![fit(estimate), span("spare", &words::spare(estimate).unwrap_or_default())],
                ),
                group(
                    "unseen",
                    vec![
                        span("", "Reads "),
                        speed("prefill_tok_s", estimate.reading),
                        span("", " tok/s"),
                    ],
                ),
                bar(&Timeline::new(estimate).shares(axis)),
            ],
        )
    };
    let thinks = now.setups.iter().any(|setup| setup.work.reasoning > 0.0);
    let parts =
        ["reading", "thinking", "writing"].into_iter().filter(|part| thinks || *part != "thinking");
    let legend = parts
        .map(|part| key(part, part))
        .chain([span("feel", &format!("The longest bar is {}.", duration(axis)))]);
    several(vec![
        group("race", compare::names(&now.setups).into_iter().enumerate().map(row).collect()),
        group("legend", legend.collect()),
    ])
}

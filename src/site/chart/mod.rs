//! The charts: curves with a read-out, and the scatter of predicted against measured.

mod canvas;
mod plot;

use std::rc::Rc;

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use tokenpace::advise::charts::{self, Chart, Hue};
use tokenpace::advise::compare;

use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, fold, group, heading, live, live_text, paragraph, section, status,
    table, when,
};
use canvas::Surface;
use plot::{Axes, Ink, Plot};

/// The room for the labels at the ends of the lines.
const LABELS_WIDTH: f64 = 68.0;
const MOST_CHARTS: usize = 3;

pub fn charts() -> Part {
    let app = app();
    let charts = Derived::new(move || charts::all(&app.settled().setups));
    let one = |place: usize| {
        when(
            move || charts.get().len() > place,
            move || {
                // A chart that is about to be taken away keeps its first curves until then.
                let first = charts.get()[place].clone();
                curves(Derived::new(move || charts.get().get(place).unwrap_or(&first).clone()))
            },
        )
    };
    let who = live(move || {
        let names = compare::names(&app.settled().setups);
        let lettered =
            names.iter().zip(compare::LETTERS).map(|(name, letter)| format!("{letter}: {name}"));
        paragraph(
            "lead read-out",
            &lettered.filter(|_| names.len() > 1).collect::<Vec<_>>().join(" · "),
        )
    });
    section(
        "charts",
        "Reading against writing",
        vec![who, group("charts", (0..MOST_CHARTS).map(one).collect())],
    )
}

/// Predicted against measured speeds. A perfect estimate lies on the diagonal.
pub fn scatter(title: &'static str, hue: Hue, points: Vec<(f64, f64)>) -> Part {
    let span = plot::span_of(points.iter().flat_map(|point| [point.0, point.1]));
    let axes = Axes {
        x: span,
        y: span,
        x_label: "measured, tok/s",
        y_label: "predicted, tok/s",
        right_margin: 16.0,
    };
    let draw = move |plot: &mut Plot| {
        plot.axes(&axes);
        plot.line(&[(span.0, span.0), (span.1, span.1)], Ink::Faint, 0);
        for point in &points {
            plot.speck(*point, hue.into());
        }
    };
    let surface = Surface::new(title, Rc::new(draw));
    group(
        "chart",
        vec![heading("", title), surface.view(), group("tools", vec![surface.save_button()])],
    )
}

fn curves(chart: Derived<Chart>) -> Part {
    let cursor = RwSignal::new(None::<usize>);
    let pointed = move || cursor.get().filter(|place| *place < chart.get().xs.len());
    let place = move || pointed().or(chart.get().current);
    let description = "Chart. Arrow keys read out its values, and a table of them follows.";
    let surface = Surface::new(description, Rc::new(move |plot| draw(plot, &chart.get(), place())));
    let point = move |event: PointerEvent| {
        let x = surface.x_at(f64::from(event.offset_x()), &axes(&chart.get()));
        cursor.set(Some(chart.get().nearest(x)));
    };
    let press = move |event: KeyboardEvent| {
        let (here, last) = (place().unwrap_or(0), chart.get().xs.len() - 1);
        cursor.set(Some(match event.key().as_str() {
            "ArrowLeft" => here.saturating_sub(1),
            "ArrowRight" => last.min(here + 1),
            _ => return,
        }));
        event.prevent_default();
    };
    let canvas = view! {
        <div
            tabindex="0"
            role="group"
            aria-label=chart.get().title
            on:pointermove=point
            on:pointerleave=move |_| cursor.set(None)
            on:blur=move |_| cursor.set(None)
            on:keydown=press
        >
            {surface.view()}
        </div>
    };
    let read_out = move |place: Option<usize>| {
        place.map(|place| chart.get().read_out(place)).unwrap_or_default()
    };
    group(
        "chart",
        vec![
            live(move || heading("", chart.get().title)),
            canvas.into_part(),
            live(move || paragraph("read-out", &read_out(place()))),
            // Only what the visitor points at is spoken, and not every change of the setup.
            group("unseen", vec![status(live_text(move || read_out(pointed())))]),
            live(move || {
                paragraph(
                    "read-out",
                    chart.get().crossover.as_ref().map_or("", |(_, sentence)| sentence),
                )
            }),
            group(
                "tools",
                vec![
                    fold("As a table", move || table(&[], move || chart.get().table())),
                    surface.save_button(),
                ],
            ),
        ],
    )
}

fn axes(chart: &Chart) -> Axes {
    let y = plot::span_of(chart.lines.iter().flat_map(|line| line.ys.iter().copied()));
    let x = (chart.xs[0], chart.xs[chart.xs.len() - 1]);
    Axes { x, y, x_label: chart.x_label, y_label: chart.y_label, right_margin: LABELS_WIDTH }
}

fn draw(plot: &mut Plot, chart: &Chart, place: Option<usize>) {
    plot.axes(&axes(chart));
    if let Some((x, _)) = chart.crossover {
        plot.upright(x, "crossover", 1);
    }
    if let Some(place) = place {
        plot.upright(chart.xs[place], if Some(place) == chart.current { "now" } else { "" }, 0);
    }
    for line in &chart.lines {
        let points: Vec<(f64, f64)> =
            chart.xs.iter().copied().zip(line.ys.iter().copied()).collect();
        plot.line(&points, line.hue.into(), line.pattern);
        if let Some(place) = place {
            plot.dot(points[place], line.hue.into());
        }
    }
    let ends: Vec<_> = chart
        .lines
        .iter()
        .map(|line| (line.ys[line.ys.len() - 1], line.label.as_str(), line.hue.into()))
        .collect();
    plot.end_labels(&ends);
}

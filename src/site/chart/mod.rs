//! The charts: curves with a read-out, and the scatter of predicted against measured.

mod canvas;
mod plot;

use std::rc::Rc;

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use tokenpace::advise::charts::{Chart, Hue, Line};
use tokenpace::advise::compare::LETTERS;
use tokenpace::scenario::{Axis, Changes, Choice, Key};
use tokenpace::table::Cell;

use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, chip, fold, group, heading, live, live_text, paragraph, several,
    showing, status, table, when,
};
use canvas::Surface;
use plot::{Axes, Ink, Plot};

/// More bands than this would hide each other.
const MOST_BANDS: usize = 4;

pub fn chart() -> Part {
    let app = app();
    let chart = Derived::new(move || app.settled().chart());
    let axes = showing(
        move || app.now().axis(),
        move |current| {
            let option = |axis: &Axis| {
                let by = Changes::default()
                    .and_maybe(Key::Axis, (*axis != Axis::Context).then(|| (*axis).into()));
                chip(&format!("by {}", axis.id()), axis == current, move || app.choose(&by))
            };
            group("chips", Axis::ALL.iter().map(option).collect())
        },
    );
    let who = live(move || {
        let names = app.settled().comparison().map(|all| all.names().to_vec()).unwrap_or_default();
        let lettered = names.iter().zip(LETTERS).map(|(name, letter)| format!("{letter}: {name}"));
        paragraph("lead", &lettered.collect::<Vec<_>>().join(" · "))
    });
    let is_empty = move || chart.get().lines.is_empty();
    let drawn = several(vec![
        when(move || !is_empty(), move || curves(chart)),
        when(is_empty, || {
            paragraph("lead", "There is no curve, as this setup runs at no such value.")
        }),
    ]);
    view! {
        <section id="charts">
            <div class="chart-head"><h2>{live_text(move || chart.get().title.into())}</h2>{axes}</div>
            {who}
            {drawn}
        </section>
    }
    .into_part()
}

/// Predicted against measured speeds. A perfect estimate lies on the diagonal.
pub fn scatter(title: &'static str, hue: Hue, points: Vec<(f64, f64)>) -> Part {
    let span = plot::span_of(points.iter().flat_map(|point| [point.0, point.1]));
    let axes = Axes { x: span, y: span, x_label: "measured, tok/s", y_label: "predicted, tok/s" };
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
        vec![
            heading("", title),
            surface.view(),
            group("tools", vec![surface.save_button(move || title)]),
        ],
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
    // A finger leaves as soon as it lifts, and what it pointed at should stay to be read.
    let leave = move |event: PointerEvent| {
        if event.pointer_type() == "mouse" {
            cursor.set(None);
        }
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
            aria-label=move || chart.get().title
            on:pointerdown=point
            on:pointermove=point
            on:pointerleave=leave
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
                    surface.save_button(move || chart.get().title),
                ],
            ),
        ],
    )
}

fn axes(chart: &Chart) -> Axes {
    let ends = chart.lines.iter().flat_map(|line| &line.band).flat_map(|(low, high)| [*low, *high]);
    let x = (chart.xs[0], chart.xs[chart.xs.len() - 1]);
    Axes { x, y: plot::span_of(ends), x_label: chart.x_label, y_label: chart.y_label }
}

fn draw(plot: &mut Plot, chart: &Chart, place: Option<usize>) {
    if chart.lines.is_empty() {
        return;
    }
    plot.axes(&axes(chart));
    let last = chart.lines.iter().map(|line| chart.xs[line.ys.len() - 1]).fold(0.0, f64::max);
    plot.shade_from(last);
    for (row, (x, label)) in chart.ends.iter().enumerate() {
        plot.limit(*x, label, row);
    }
    if let Some(place) = place {
        plot.upright(chart.xs[place], if Some(place) == chart.current { "yours" } else { "" });
    }
    if chart.lines.len() <= MOST_BANDS {
        chart.lines.iter().for_each(|line| plot.band(&chart.xs, &line.band, line.hue.into()));
    }
    for line in &chart.lines {
        let points: Vec<(f64, f64)> =
            chart.xs.iter().copied().zip(line.ys.iter().copied()).collect();
        plot.line(&points, line.hue.into(), line.pattern);
    }
    // Each line is named where the reader is looking, or else at its end.
    let label = |line: &Line| {
        let at = place.unwrap_or(usize::MAX).min(line.ys.len() - 1);
        let value = chart.value(line, at).map(Cell::text).unwrap_or_default();
        ((chart.xs[at], line.ys[at]), format!("{} {value}", line.label), line.hue.into())
    };
    plot.labelled_dots(chart.lines.iter().map(label).collect());
}

//! The charts: curves with a read-out, and the scatter of predicted against measured.

mod offers;
mod plot;
mod serving;
mod surface;
mod svg;

use std::sync::Arc;

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use leptos::{ev, html};
use tokenpace::advise::Table;
use tokenpace::advise::charts::{self, Chart, Hue, Line};
use tokenpace::advise::compare::LETTERS;
use tokenpace::scenario::{Axis, Changes, Choice, Key};
use tokenpace::table::Cell;

use crate::lazy;
use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, chip, fold, group, heading, live, live_text, nothing, paragraph,
    several, showing, status, table, when,
};
pub use offers::offers;
use plot::Axes;
pub use plot::Plot;
pub use serving::under_load;
use surface::surface;
pub use svg::{Ink, Point, Svg};

/// More bands than this would hide each other.
const MOST_BANDS: usize = 4;

/// What a chart is about, and how far to trust it.
type About = (String, &'static str);

/// What a picture of a chart is made from.
pub struct Sketch {
    pub title: &'static str,
    /// `None` where it is about the calculator's answer.
    pub about: Option<About>,
    pub remark: String,
    pub draw: Box<dyn Fn(&mut Plot)>,
}

pub type Sketching = Arc<dyn Fn() -> Sketch + Send + Sync>;

/// What a chart must say of itself to get a read-out, a table and a picture to save.
trait Plotted: PartialEq + Send + Sync + 'static {
    fn title(&self) -> &'static str;
    fn about(&self) -> Option<About>;
    fn axes(&self) -> Axes;
    /// The places that can be pointed at, from left to right.
    fn xs(&self) -> Vec<f64>;
    /// The place that is read out while nothing is pointed at.
    fn resting(&self) -> Option<usize>;
    fn read_out(&self, place: usize) -> String;
    fn table(&self) -> Table;
    fn draw(&self, plot: &mut Plot, place: Option<usize>);
    /// A sentence to stand under it.
    fn remark(&self) -> &str {
        Default::default()
    }
}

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
        when(move || !is_empty(), move || explorable(chart)),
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

/// Predicted against measured speeds, of the runs that `subject` names.
pub fn scatter(title: &'static str, subject: String, hue: Hue, points: Vec<Point>) -> Part {
    let span = plot::span_of(points.iter().flat_map(|point| [point.0, point.1]));
    let axes = Axes { x: span, y: span, x_label: "measured, tok/s", y_label: "predicted, tok/s" };
    let draw = move |plot: &mut Plot| {
        plot.axes(&axes);
        plot.line(&[(span.0, span.0), (span.1, span.1)], Ink::Faint, 0);
        for point in &points {
            plot.speck(*point, hue.into());
        }
    };
    let drawn = surface(title, Box::new(draw.clone()));
    let sketch = move || Sketch {
        title,
        about: Some((subject.clone(), "A dot is a run. A perfect estimate lies on the line.")),
        remark: String::new(),
        draw: Box::new(draw.clone()),
    };
    group("chart", vec![heading("", title), drawn, group("tools", vec![picture(Arc::new(sketch))])])
}

fn picture(sketching: Sketching) -> Part {
    if app().is_embedded {
        return nothing();
    }
    fold("As a picture", move || lazy::chart_picture(sketching.clone()))
}

fn explorable<C: Plotted>(chart: Derived<C>) -> Part {
    let cursor = RwSignal::new(None::<usize>);
    let pointed = move || cursor.get().filter(|place| *place < chart.get().xs().len());
    let place = move || pointed().or(chart.get().resting());
    let description = "Chart. Arrow keys read out its values, and a table of them follows.";
    let surface = surface(description, Box::new(move |plot| chart.get().draw(plot, place())));
    let point = move |event: PointerEvent| {
        let width = event_target::<web_sys::Element>(&event).client_width();
        let x = chart.get().axes().x_at(event.offset_x().into(), width.into());
        cursor.set(Some(charts::nearest(&chart.get().xs(), x)));
    };
    // A finger leaves as soon as it lifts, and what it pointed at should stay to be read.
    let leave = move |event: PointerEvent| {
        if event.pointer_type() == "mouse" {
            cursor.set(None);
        }
    };
    let press = move |event: KeyboardEvent| {
        let (here, last) = (place().unwrap_or(0), chart.get().xs().len() - 1);
        cursor.set(Some(match event.key().as_str() {
            "ArrowLeft" => here.saturating_sub(1),
            "ArrowRight" => last.min(here + 1),
            _ => return,
        }));
        event.prevent_default();
    };
    let drawn = html::div()
        .attr("tabindex", "0")
        .attr("role", "group")
        .attr("aria-label", move || Some(chart.get().title().to_owned()))
        .on(ev::pointerdown, point)
        .on(ev::pointermove, point)
        .on(ev::pointerleave, leave)
        .on(ev::blur, move |_| cursor.set(None))
        .on(ev::keydown, press)
        .child(surface);
    let read_out = move |place: Option<usize>| {
        place.map(|place| chart.get().read_out(place)).unwrap_or_default()
    };
    let sketch = move || {
        let chart = chart.get();
        Sketch {
            title: chart.title(),
            about: chart.about(),
            remark: chart.remark().into(),
            draw: Box::new(move |plot| chart.draw(plot, chart.resting())),
        }
    };
    let as_table = fold("As a table", move || table(&[], move || chart.get().table()));
    group(
        "chart",
        vec![
            drawn.into_part(),
            live(move || paragraph("read-out", &read_out(place()))),
            // Only what the visitor points at is spoken, and not every change of the setup.
            group("unseen", vec![status(live_text(move || read_out(pointed())))]),
            live(move || paragraph("read-out", chart.get().remark())),
            group("tools", vec![as_table, picture(Arc::new(sketch))]),
        ],
    )
}

impl Plotted for Chart {
    fn title(&self) -> &'static str {
        self.title
    }

    fn about(&self) -> Option<About> {
        None
    }

    fn axes(&self) -> Axes {
        let ends =
            self.lines.iter().flat_map(|line| &line.band).flat_map(|(low, high)| [*low, *high]);
        let x = (self.xs[0], self.xs[self.xs.len() - 1]);
        Axes { x, y: plot::span_of(ends), x_label: self.x_label, y_label: self.y_label }
    }

    fn xs(&self) -> Vec<f64> {
        self.xs.clone()
    }

    fn resting(&self) -> Option<usize> {
        self.current
    }

    fn read_out(&self, place: usize) -> String {
        Self::read_out(self, place)
    }

    fn table(&self) -> Table {
        Self::table(self)
    }

    fn remark(&self) -> &str {
        self.crossover.as_ref().map_or("", |(_, sentence)| sentence)
    }

    fn draw(&self, plot: &mut Plot, place: Option<usize>) {
        if self.lines.is_empty() {
            return;
        }
        plot.axes(&self.axes());
        let last = self.lines.iter().map(|line| self.xs[line.ys.len() - 1]).fold(0.0, f64::max);
        plot.shade_from(last);
        for (row, (x, label)) in self.ends.iter().enumerate() {
            plot.limit(*x, label, row);
        }
        if let Some(place) = place {
            plot.upright(self.xs[place], if Some(place) == self.current { "yours" } else { "" });
        }
        if self.lines.len() <= MOST_BANDS {
            self.lines.iter().for_each(|line| plot.band(&self.xs, &line.band, line.hue.into()));
        }
        for line in &self.lines {
            let points: Vec<(f64, f64)> =
                self.xs.iter().copied().zip(line.ys.iter().copied()).collect();
            plot.line(&points, line.hue.into(), line.pattern);
        }
        // Each line is named where the reader is looking, or else at its end.
        let label = |line: &Line| {
            let at = place.unwrap_or(usize::MAX).min(line.ys.len() - 1);
            let value = self.value(line, at).map(Cell::text).unwrap_or_default();
            ((self.xs[at], line.ys[at]), format!("{} {value}", line.label), line.hue.into())
        };
        plot.labelled_dots(self.lines.iter().map(label).collect(), -14.0);
    }
}

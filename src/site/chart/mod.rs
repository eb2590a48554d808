//! What every chart has: a read-out under the pointer or the arrow keys, a table and a picture.

mod curves;
mod offers;
mod plot;
mod scatter;
mod serving;
mod surface;
mod svg;

use std::sync::Arc;

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use leptos::{ev, html};
use tokenpace::advise::{Table, charts};

use crate::lazy;
use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, fold, group, live, live_text, nothing, paragraph, status, table,
};
pub use curves::chart;
pub use offers::offers;
use plot::Axes;
pub use plot::Plot;
pub use scatter::scatter;
pub use serving::under_load;
use surface::surface;
pub use svg::{Ink, Point, Svg};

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

//! The estimates against the published runs.

use std::sync::Arc;

use tokenpace::advise::charts::Hue;

use super::plot::{self, Axes, Plot};
use super::{Ink, Point, Sketch, picture, surface};
use crate::widgets::{Part, group, heading};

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

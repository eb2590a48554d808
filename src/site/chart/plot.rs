//! Drawing on logarithmic axes.

use tokenpace::print;

pub use super::svg::Ink;
use super::svg::{Point, Svg};
use crate::markup::with;

// Lengths are in CSS pixels.
const LEFT: f64 = 46.0;
const RIGHT: f64 = 18.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 40.0;
const FONT_SIZE: f64 = 12.0;
const LINE_HEIGHT: f64 = 15.0;
/// The dashes and gaps of each pattern. The first is solid.
const DASHES: [&str; 4] = ["none", "7 4", "2 3", "14 4"];

#[derive(Clone, Copy, Default)]
pub struct Axes {
    pub x: (f64, f64),
    pub y: (f64, f64),
    pub x_label: &'static str,
    pub y_label: &'static str,
}

/// A point, its label and its colour.
type Dot = (Point, String, Ink);

pub struct Plot {
    pub svg: Svg,
    width: f64,
    height: f64,
    axes: Axes,
}

/// The least and the greatest of the values, with some air around them.
pub fn span_of(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) = values
        .fold((f64::INFINITY, 0.0_f64), |(low, high), value| (low.min(value), high.max(value)));
    (low / 1.9, high * 1.5)
}

impl Axes {
    pub fn x_at(&self, offset: f64, width: f64) -> f64 {
        self.x.0 * (self.x.1 / self.x.0).powf((offset - LEFT) / (width - LEFT - RIGHT))
    }
}

impl Plot {
    pub fn on(svg: Svg, (width, height): Point) -> Self {
        Self { svg, width, height, axes: Axes::default() }
    }

    pub fn axes(&mut self, axes: &Axes) {
        self.axes = *axes;
        let (right, bottom) = (self.width - RIGHT, self.height - BOTTOM);
        for value in ticks(axes.y, 10.0, 6.0) {
            let y = self.place((1.0, value)).1;
            self.rule((LEFT, y), (right, y), Ink::Grid, 0);
            self.text(&short(value), (LEFT - 6.0, y), "end", Ink::Muted);
        }
        let is_count = axes.x.0.log2().fract() == 0.0;
        for value in ticks(axes.x, if is_count { 2.0 } else { 10.0 }, (right - LEFT) / 44.0) {
            let label = if is_count { print::tokens(value) } else { short(value) };
            self.text(&label, (self.place((value, 1.0)).0, bottom + 12.0), "middle", Ink::Muted);
        }
        self.rule((LEFT, bottom), (right, bottom), Ink::Faint, 0);
        self.text(axes.x_label, (LEFT.midpoint(right), self.height - 9.0), "middle", Ink::Muted);
        self.text(axes.y_label, (0.0, 8.0), "start", Ink::Muted);
    }

    pub fn line(&self, points: &[Point], ink: Ink, pattern: usize) {
        let points: Vec<Point> = points.iter().map(|point| self.place(*point)).collect();
        self.svg.stroke(&points, ink, 2.0, DASHES[pattern]);
    }

    /// The likely range around a line.
    pub fn band(&self, xs: &[f64], ranges: &[(f64, f64)], ink: Ink) {
        let mut outline = Vec::new();
        for (x, (low, high)) in xs.iter().zip(ranges) {
            outline.insert(0, self.place((*x, *high)));
            outline.push(self.place((*x, *low)));
        }
        self.svg.fill(&outline, ink, 0.14);
    }

    /// Greys the part of the plot where nothing runs.
    pub fn shade_from(&self, x: f64) {
        let (left, right, bottom) =
            (self.place((x, 1.0)).0, self.width - RIGHT, self.height - BOTTOM);
        let corners = [(left, TOP), (right, TOP), (right, bottom), (left, bottom)];
        self.svg.fill(&corners, Ink::Faint, 0.12);
    }

    /// A dashed vertical line, labelled in one of the rows at the foot of the plot.
    pub fn limit(&self, x: f64, label: &str, row: usize) {
        self.limit_beside(x, label, row, true);
    }

    /// The same, with the label on either side.
    pub fn limit_beside(&self, x: f64, label: &str, row: usize, prefers_left: bool) {
        let (x, bottom) = (self.place((x, 1.0)).0, self.height - BOTTOM);
        self.rule((x, TOP), (x, bottom), Ink::Faint, 1);
        self.text_beside(
            label,
            (x, bottom - 10.0 - row as f64 * LINE_HEIGHT),
            prefers_left,
            Ink::Muted,
        );
    }

    /// A dashed horizontal line, such as a target, labelled above its left end.
    pub fn level(&self, y: f64, label: &str) {
        let y = self.place((1.0, y)).1;
        self.rule((LEFT, y), (self.width - RIGHT, y), Ink::Faint, 1);
        self.text_beside(label, (LEFT, y - 9.0), false, Ink::Muted);
    }

    /// A solid vertical line, labelled above the plot.
    pub fn upright(&self, x: f64, label: &str) {
        let x = self.place((x, 1.0)).0;
        self.rule((x, TOP), (x, self.height - BOTTOM), Ink::Faint, 0);
        self.text(label, (x.max(LEFT + 24.0), TOP - 9.0), "middle", Ink::Text);
    }

    /// Dots, each with its label this far below it, moved apart where they would overlap.
    pub fn labelled_dots(&self, unsorted: Vec<Dot>, drop: f64) {
        for (point, _, ink) in &unsorted {
            self.svg.circle(self.place(*point), 5.5, Ink::Paper, 1.0);
            self.svg.circle(self.place(*point), 4.0, *ink, 1.0);
        }
        let mut dots: Vec<Dot> = Vec::new();
        for dot in unsorted {
            dots.insert(dots.partition_point(|higher| higher.0.1 >= dot.0.1), dot);
        }
        let mut free_from = TOP + 4.0;
        for (point, label, ink) in &dots {
            let (x, y) = self.place(*point);
            // A label that must go left under a rising line drops further, to clear it.
            let is_under_line = drop > 0.0 && x + width_of(label) > self.width;
            let y = (y + drop * if is_under_line { 1.9 } else { 1.0 }).max(free_from);
            self.text_beside(label, (x, y), false, *ink);
            free_from = y + LINE_HEIGHT;
        }
    }

    /// Names a line in one of the rows at the plot's lower left, which falling lines leave free.
    pub fn legend(&self, label: &str, ink: Ink, pattern: usize, row: usize) {
        let y = self.height - BOTTOM - 12.0 - row as f64 * (LINE_HEIGHT + 2.0);
        self.svg.stroke(&[(LEFT + 8.0, y), (LEFT + 32.0, y)], ink, 2.0, DASHES[pattern]);
        self.text_beside(label, (LEFT + 30.0, y), false, ink);
    }

    /// Dots along a rising line, each named above its left where there is room. The first always is.
    pub fn peaks(&self, dots: &[Dot]) {
        for (point, _, ink) in dots.iter().rev() {
            self.svg.circle(self.place(*point), 4.5, *ink, 1.0);
        }
        let mut taken: Vec<(f64, f64, f64)> = Vec::new();
        for (point, label, ink) in dots {
            let (right, y) = self.place(*point);
            let left = right - width_of(label);
            let is_clear = |other: &(f64, f64, f64)| {
                right < other.0 || left > other.1 || (y - other.2).abs() >= LINE_HEIGHT
            };
            if taken.is_empty() || (left > LEFT && taken.iter().all(is_clear)) {
                self.text_beside(label, (right, y - 10.0), true, *ink);
                taken.push(if left > LEFT { (left, right, y) } else { (right, self.width, y) });
            }
        }
    }

    pub fn speck(&self, point: Point, ink: Ink) {
        self.svg.circle(self.place(point), 2.5, ink, 0.5);
    }

    /// Text on the side of a point that is asked for, unless it has no room there.
    fn text_beside(&self, text: &str, (x, y): Point, prefers_left: bool, ink: Ink) {
        let width = width_of(text);
        let is_left =
            (prefers_left && x - width > LEFT) || (x + width > self.width && 2.0 * x > self.width);
        let (x, anchor) = if is_left { (x - 8.0, "end") } else { (x + 8.0, "start") };
        // A rim of paper keeps it legible where a line runs through.
        let rim = self.svg.text(text, (x, y), FONT_SIZE, anchor, Ink::Paper);
        let rim = with(rim, "stroke", Ink::Paper.colour());
        with(with(rim, "stroke-width", "5"), "stroke-linejoin", "round");
        self.text(text, (x, y), anchor, ink);
    }

    fn place(&self, (x, y): Point) -> Point {
        let share = |value: f64, (low, high): (f64, f64)| (value / low).ln() / (high / low).ln();
        let (width, height) = (self.width - LEFT - RIGHT, self.height - TOP - BOTTOM);
        (LEFT + share(x, self.axes.x) * width, TOP + (1.0 - share(y, self.axes.y)) * height)
    }

    fn rule(&self, from: Point, to: Point, ink: Ink, pattern: usize) {
        self.svg.stroke(&[from, to], ink, 1.0, DASHES[pattern]);
    }

    fn text(&self, text: &str, at: Point, anchor: &str, ink: Ink) {
        self.svg.text(text, at, FONT_SIZE, anchor, ink);
    }
}

/// With its gap. Measuring would force a layout, and the usual fonts are no wider than this.
fn width_of(text: &str) -> f64 {
    text.chars().count() as f64 * FONT_SIZE * 0.58 + 8.0
}

/// Powers of `base` within the span, about `most` at most. A narrow decimal span gets more.
fn ticks((low, high): (f64, f64), base: f64, most: f64) -> Vec<f64> {
    let powers = (high / low).log(base);
    let multiples: &[f64] = match most / powers {
        3.0.. if base == 10.0 => &[1.0, 2.0, 5.0],
        2.0.. if base == 10.0 => &[1.0, 3.0],
        _ => &[1.0],
    };
    let exponents = (low.log(base).floor() as i32..=high.log(base).ceil() as i32)
        .step_by((powers / most.max(1.0)).ceil().max(1.0) as usize);
    let values = exponents
        .flat_map(|exponent| multiples.iter().map(move |multiple| multiple * base.powi(exponent)));
    values.filter(|value| (low..=high).contains(value)).collect()
}

fn short(value: f64) -> String {
    match value {
        1e6.. => print::count(value / 1e6) + "M",
        1e5.. => print::count(value / 1e3) + "k",
        _ => print::count(value),
    }
}

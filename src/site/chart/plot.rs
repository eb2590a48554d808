//! Drawing on logarithmic axes with plotters.
//!
//! Its mesh is not used: it measures each label by adding a styled element to the page, which forces
//! a layout and breaks a strict Content-Security-Policy.

use leptos::prelude::window;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_canvas::CanvasBackend;
use tokenpace::advise::charts::Hue;
use tokenpace::print;
use web_sys::HtmlCanvasElement;

// Lengths are in CSS pixels.
const LEFT: f64 = 46.0;
const RIGHT: f64 = 18.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 40.0;
const FONT_SIZE: f64 = 12.0;
const LINE_HEIGHT: f64 = 15.0;
/// The dash and the gap of each pattern after the solid one.
const DASHES: [(f64, f64); 3] = [(7.0, 4.0), (2.0, 3.0), (14.0, 4.0)];
/// The custom properties of the style sheet, in the order of `Ink`.
const COLOURS: [&str; 7] =
    ["--prefill", "--decode", "--ink", "--muted", "--edge", "--rule", "--paper"];

#[derive(Clone, Copy)]
pub enum Ink {
    Prefill,
    Decode,
    Text,
    Muted,
    Faint,
    Grid,
    Paper,
}

#[derive(Clone, Copy, Default)]
pub struct Axes {
    pub x: (f64, f64),
    pub y: (f64, f64),
    pub x_label: &'static str,
    pub y_label: &'static str,
}

/// A point, its label and its colour.
type Dot = ((f64, f64), String, Ink);

pub struct Plot {
    area: DrawingArea<CanvasBackend, Shift>,
    width: f64,
    height: f64,
    /// Canvas pixels to a CSS pixel.
    scale: f64,
    colours: Vec<RGBColor>,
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
    /// A blank plot at the canvas's size on screen.
    pub fn on(canvas: &HtmlCanvasElement) -> Option<Self> {
        let (width, height) = (f64::from(canvas.client_width()), f64::from(canvas.client_height()));
        // plotters draws at whole pixels, so even a plain screen gets two to each of its own.
        let scale = window().device_pixel_ratio().max(2.0);
        canvas.set_width((width * scale) as u32);
        canvas.set_height((height * scale) as u32);
        let style = window().get_computed_style(canvas).ok()??;
        let colours = COLOURS
            .iter()
            .map(|name| rgb(&style.get_property_value(name).unwrap_or_default()))
            .collect();
        let area = CanvasBackend::with_canvas_object(canvas.clone())?.into_drawing_area();
        let plot = Self { area, width, height, scale, colours, axes: Axes::default() };
        let paper = plot.colours[Ink::Paper as usize];
        plot.area.fill(&paper).ok()?;
        // Printing gives no time to draw again, so the style sheet inverts a dark chart.
        canvas.set_class_name(if paper.0 < 128 { "dark" } else { "" });
        Some(plot)
    }

    pub fn axes(&mut self, axes: &Axes) {
        self.axes = *axes;
        let (right, bottom) = (self.width - RIGHT, self.height - BOTTOM);
        for value in ticks(axes.y, 10.0, 6.0) {
            let y = self.place((1.0, value)).1;
            self.stroke(&[(LEFT, y), (right, y)], Ink::Grid, 1.0, 0);
            self.text(&short(value), (LEFT - 6.0, y), HPos::Right, Ink::Muted);
        }
        let is_count = axes.x.0.log2().fract() == 0.0;
        for value in ticks(axes.x, if is_count { 2.0 } else { 10.0 }, (right - LEFT) / 44.0) {
            let label = if is_count { print::tokens(value) } else { short(value) };
            self.text(
                &label,
                (self.place((value, 1.0)).0, bottom + 12.0),
                HPos::Center,
                Ink::Muted,
            );
        }
        self.stroke(&[(LEFT, bottom), (right, bottom)], Ink::Faint, 1.0, 0);
        self.text(
            axes.x_label,
            (LEFT.midpoint(right), self.height - 9.0),
            HPos::Center,
            Ink::Muted,
        );
        self.text(axes.y_label, (0.0, 8.0), HPos::Left, Ink::Muted);
    }

    pub fn line(&self, points: &[(f64, f64)], ink: Ink, pattern: usize) {
        self.stroke(
            &points.iter().map(|point| self.place(*point)).collect::<Vec<_>>(),
            ink,
            2.0,
            pattern,
        );
    }

    /// The likely range around a line.
    pub fn band(&self, xs: &[f64], ranges: &[(f64, f64)], ink: Ink) {
        let along = || xs.iter().zip(ranges);
        let outline = along()
            .map(|(x, range)| (*x, range.0))
            .chain(along().rev().map(|(x, range)| (*x, range.1)));
        let corners: Vec<_> = outline.map(|point| self.pixel(self.place(point))).collect();
        let _ = self.area.draw(&Polygon::new(corners, self.colours[ink as usize].mix(0.14)));
    }

    /// Greys the part of the plot where nothing runs.
    pub fn shade_from(&self, x: f64) {
        let corners = [(self.place((x, 1.0)).0, TOP), (self.width - RIGHT, self.height - BOTTOM)];
        let fill = self.colours[Ink::Faint as usize].mix(0.12).filled();
        let _ = self.area.draw(&Rectangle::new(corners.map(|corner| self.pixel(corner)), fill));
    }

    /// A dashed vertical line, labelled in one of the rows at the foot of the plot.
    pub fn limit(&self, x: f64, label: &str, row: usize) {
        let (x, bottom) = (self.place((x, 1.0)).0, self.height - BOTTOM);
        self.stroke(&[(x, TOP), (x, bottom)], Ink::Faint, 1.0, 1);
        self.text_beside(label, (x, bottom - 10.0 - row as f64 * LINE_HEIGHT), true, Ink::Muted);
    }

    /// A solid vertical line, labelled above the plot.
    pub fn upright(&self, x: f64, label: &str) {
        let x = self.place((x, 1.0)).0;
        self.stroke(&[(x, TOP), (x, self.height - BOTTOM)], Ink::Faint, 1.0, 0);
        self.text(label, (x.max(LEFT + 24.0), TOP - 9.0), HPos::Center, Ink::Text);
    }

    /// Dots, each with its label above it, moved apart where they would overlap.
    pub fn labelled_dots(&self, unsorted: Vec<Dot>) {
        let mut dots: Vec<Dot> = Vec::new();
        for dot in unsorted {
            dots.insert(dots.partition_point(|higher| higher.0.1 >= dot.0.1), dot);
        }
        let mut free_from = TOP + 4.0;
        for (point, _, ink) in &dots {
            self.circle(*point, 5.5, self.colours[Ink::Paper as usize].to_rgba());
            self.circle(*point, 4.0, self.colours[*ink as usize].to_rgba());
        }
        for (point, label, ink) in &dots {
            let (x, y) = self.place(*point);
            let y = (y - 14.0).max(free_from);
            self.text_beside(label, (x, y), false, *ink);
            free_from = y + LINE_HEIGHT;
        }
    }

    /// Dots along a rising line, each named above its left where there is room. The first always is.
    pub fn peaks(&self, dots: &[Dot]) {
        for (point, _, ink) in dots.iter().rev() {
            self.circle(*point, 4.5, self.colours[*ink as usize].to_rgba());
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

    pub fn speck(&self, point: (f64, f64), ink: Ink) {
        self.circle(point, 2.5, self.colours[ink as usize].mix(0.5));
    }

    /// Text on the side of a point that is asked for, unless it has no room there.
    fn text_beside(&self, text: &str, (x, y): (f64, f64), prefers_left: bool, ink: Ink) {
        let width = width_of(text);
        let is_left = if prefers_left { x - width > LEFT } else { x + width > self.width };
        let (x, align) = if is_left { (x - 8.0, HPos::Right) } else { (x + 8.0, HPos::Left) };
        // A rim of paper keeps it legible where a line runs through.
        for (right, down) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
            self.text(text, (x + right, y + down), align, Ink::Paper);
        }
        self.text(text, (x, y), align, ink);
    }

    fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let share = |value: f64, (low, high): (f64, f64)| (value / low).ln() / (high / low).ln();
        let (width, height) = (self.width - LEFT - RIGHT, self.height - TOP - BOTTOM);
        (LEFT + share(x, self.axes.x) * width, TOP + (1.0 - share(y, self.axes.y)) * height)
    }

    fn pixel(&self, (x, y): (f64, f64)) -> (i32, i32) {
        ((x * self.scale).round() as i32, (y * self.scale).round() as i32)
    }

    // A canvas that refuses to draw leaves a blank chart, beside a table of the same figures.
    fn stroke(&self, points: &[(f64, f64)], ink: Ink, width: f64, pattern: usize) {
        let points: Vec<(i32, i32)> = points.iter().map(|point| self.pixel(*point)).collect();
        let style = self.colours[ink as usize].stroke_width((width * self.scale) as u32);
        let _ = match pattern.checked_sub(1).map(|dashed| self.pixel(DASHES[dashed])) {
            Some((dash, gap)) => self.area.draw(&DashedPathElement::new(points, dash, gap, style)),
            None => self.area.draw(&PathElement::new(points, style)),
        };
    }

    fn circle(&self, point: (f64, f64), radius: f64, colour: RGBAColor) {
        let _ = self.area.draw(&Circle::new(
            self.pixel(self.place(point)),
            (radius * self.scale) as i32,
            colour.filled(),
        ));
    }

    fn text(&self, text: &str, at: (f64, f64), align: HPos, ink: Ink) {
        let font = FontDesc::new(
            FontFamily::Name("system-ui, sans-serif"),
            FONT_SIZE * self.scale,
            FontStyle::Normal,
        );
        let style = font.color(&self.colours[ink as usize]).pos(Pos::new(align, VPos::Center));
        let _ = self.area.draw_text(text, &style, self.pixel(at));
    }
}

impl From<Hue> for Ink {
    fn from(hue: Hue) -> Self {
        match hue {
            Hue::Reading => Self::Prefill,
            Hue::Writing => Self::Decode,
            Hue::Both => Self::Text,
        }
    }
}

/// With its gap. Measuring would force a layout, and the usual fonts are no wider than this.
fn width_of(text: &str) -> f64 {
    text.chars().count() as f64 * FONT_SIZE * 0.58 + 8.0
}

/// Powers of `base` within the span, about `most` at most. A narrow decimal span gets threes as well.
fn ticks((low, high): (f64, f64), base: f64, most: f64) -> Vec<f64> {
    let powers = (high / low).log(base);
    let multiples: &[f64] = if base == 10.0 && powers * 2.0 <= most { &[1.0, 3.0] } else { &[1.0] };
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

/// Reads "rgb(1, 2, 3)", which is how a browser gives a registered colour.
fn rgb(text: &str) -> RGBColor {
    let mut channels =
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let mut next = || channels.next().unwrap_or(128);
    RGBColor(next(), next(), next())
}

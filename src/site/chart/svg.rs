//! Shapes and text as SVG elements, for the page and for pictures alike.
//!
//! Every look is a presentation attribute, so a drawing needs no style sheet. Text is a text node.

use leptos::prelude::document;
use tokenpace::advise::charts::Hue;
use web_sys::Node;

use crate::markup::{self, granted, with};

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Prefill,
    Decode,
    Text,
    Muted,
    Faint,
    Grid,
    Paper,
}

pub type Point = (f64, f64);

pub struct Svg(pub Node);

impl Svg {
    pub fn new() -> Self {
        Self(element("svg"))
    }

    pub fn add(&self, name: &str, lengths: &[(&str, f64)], others: &[(&str, &str)]) -> Node {
        let mut node = element(name);
        for (attribute, value) in lengths {
            node = with(node, attribute, &number(*value));
        }
        for (attribute, value) in others {
            node = with(node, attribute, value);
        }
        granted(self.0.append_child(&node))
    }

    /// `dashes` is a list of dashes and gaps, or "none".
    pub fn stroke(&self, points: &[Point], ink: Ink, width: f64, dashes: &str) {
        self.add(
            "polyline",
            &[("stroke-width", width)],
            &[
                ("points", &listed(points)),
                ("fill", "none"),
                ("stroke", ink.colour()),
                ("stroke-dasharray", dashes),
                ("stroke-linejoin", "round"),
            ],
        );
    }

    pub fn fill(&self, corners: &[Point], ink: Ink, opacity: f64) {
        let looks = [("points", &*listed(corners)), ("fill", ink.colour())];
        self.add("polygon", &[("opacity", opacity)], &looks);
    }

    pub fn circle(&self, (x, y): Point, radius: f64, ink: Ink, opacity: f64) {
        let lengths = [("cx", x), ("cy", y), ("r", radius), ("opacity", opacity)];
        self.add("circle", &lengths, &[("fill", ink.colour())]);
    }

    /// A line of text whose middle is at this height. `anchor` is "start", "middle" or "end".
    pub fn text(&self, text: &str, (x, y): Point, size: f64, anchor: &str, ink: Ink) -> Node {
        // Few programs but browsers know `dominant-baseline`.
        let lengths = [("x", x), ("y", y + size * 0.35), ("font-size", size)];
        let node = self.add("text", &lengths, &[("text-anchor", anchor), ("fill", ink.colour())]);
        granted(node.append_child(&markup::text(text)));
        node
    }

    pub fn framed(self, (width, height): Point) -> Node {
        with(self.0, "viewBox", &format!("0 0{}", listed(&[(width, height)])))
    }

    /// The same, where no style sheet gives it a size.
    pub fn sized(self, size: Point) -> Node {
        with(with(self.framed(size), "width", &number(size.0)), "height", &number(size.1))
    }
}

impl Ink {
    /// One of the style sheet's, so that a drawing follows the theme and printing by itself.
    pub fn colour(self) -> &'static str {
        match self {
            Self::Prefill => "var(--prefill)",
            Self::Decode => "var(--decode)",
            Self::Text => "var(--ink)",
            Self::Muted => "var(--muted)",
            Self::Faint => "var(--edge)",
            Self::Grid => "var(--rule)",
            Self::Paper => "var(--paper)",
        }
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

fn element(name: &str) -> Node {
    granted(document().create_element_ns(Some("http://www.w3.org/2000/svg"), name)).into()
}

/// Each number has a space before it.
fn listed(points: &[Point]) -> String {
    let mut list = String::new();
    for (x, y) in points {
        list = list + " " + &number(*x) + " " + &number(*y);
    }
    list
}

fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

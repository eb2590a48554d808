//! A drawing that is written from the top down, with text that wraps.

use web_sys::CanvasRenderingContext2d;

use super::export::{Picture, canvas};
use crate::chart::{Ink, Point, Svg};
use crate::markup::{self, granted, with};

const WIDTH: f64 = 800.0;
pub const MARGIN: f64 = 40.0;
pub const ROOM: f64 = WIDTH - 2.0 * MARGIN;
const FONTS: &str = "system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif";
/// An SVG is read in the viewer's own typeface, which may be this much wider.
const LEEWAY: f64 = 1.05;

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub weight: &'static str,
    pub ink: Ink,
}

pub struct Sheet {
    pub svg: Svg,
    /// Where the next thing starts.
    pub y: f64,
    ruler: CanvasRenderingContext2d,
}

impl Sheet {
    /// `description` is what a screen reader says of it.
    pub fn new(description: &str) -> Self {
        let svg = Svg::new();
        granted(svg.add("title", &[], &[]).append_child(&markup::text(description)));
        svg.add(
            "rect",
            &[],
            &[("width", "100%"), ("height", "100%"), ("fill", Ink::Paper.colour())],
        );
        Self { svg, y: MARGIN - 6.0, ruler: granted(canvas()).1 }
    }

    pub fn width_of(&self, text: &str, of: Type) -> f64 {
        self.ruler.set_font(&format!("{} {}px {FONTS}", of.weight, of.size));
        granted(self.ruler.measure_text(text)).width() * LEEWAY
    }

    /// One line, in smaller type if that is what it takes to fit the room.
    pub fn line(&self, text: &str, at: Point, room: f64, of: Type) -> web_sys::Node {
        let size = of.size * (room / self.width_of(text, of)).min(1.0);
        with(self.svg.text(text, at, size, "start", of.ink), "font-weight", of.weight)
    }

    /// Text across the sheet, and a gap under it. Empty text takes no room.
    pub fn paragraph(&mut self, text: &str, of: Type, gap: f64) {
        let height = of.size * 1.15 + 3.0;
        for line in self.wrapped(text, of) {
            self.line(&line, (MARGIN, self.y + height / 2.0), ROOM, of);
            self.y += height;
        }
        if !text.is_empty() {
            self.y += gap;
        }
    }

    pub fn rule(&mut self, gap: f64) {
        self.svg.stroke(&[(MARGIN, self.y), (MARGIN + ROOM, self.y)], Ink::Grid, 1.0, "none");
        self.y += gap;
    }

    pub fn finished(self, title: &str) -> Picture {
        let size = (WIDTH, self.y.ceil());
        let svg = with(self.svg.sized(size), "font-family", FONTS);
        Picture { svg, size, title: title.into() }
    }

    /// It breaks at a space, and inside a word only where that is longer than a line.
    fn wrapped(&self, text: &str, of: Type) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for letter in text.chars() {
            let before = line.len();
            line.push(letter);
            if letter != ' ' && self.width_of(&line, of) > ROOM {
                let rest = line.split_off(line.rfind(' ').map_or(before, |space| space + 1));
                lines.push(std::mem::replace(&mut line, rest));
            }
        }
        lines.into_iter().chain((!line.is_empty()).then_some(line)).collect()
    }
}

//! The steps of an estimate, which the computing code records as it goes.

use serde::Serialize;

use crate::print;
use crate::units::{Bandwidth, Bytes, Compute, Ops, Seconds, Speed};

/// One line of the working.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    pub topic: Topic,
    pub name: String,
    /// In words: "bandwidth ÷ bytes a token".
    pub formula: String,
    /// With the numbers put in: "1,000 GB/s ÷ 4.80 GB".
    pub numbers: String,
    pub result: String,
    /// The steps that lead up to it.
    pub detail: Vec<Step>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    #[default]
    Writing,
    Reading,
    Waiting,
    Memory,
}

/// The inputs of a step, in the order of the `{names}` in its formula.
type Inputs<'a> = &'a [&'a dyn Printed];

/// Is handed each step as it is computed, and hands its result back.
pub trait Working {
    fn begin(&mut self, _: Topic) {}

    /// Names the device or the group of layers that the next details are about.
    fn at(&mut self, _place: impl FnOnce() -> String) {}

    /// A main step, with the details since the last one folded under it.
    fn step<T: Printed>(&mut self, _name: &str, _formula: &str, _: Inputs, result: T) -> T {
        result
    }

    fn detail<T: Printed>(&mut self, _name: &str, _formula: &str, _: Inputs, result: T) -> T {
        result
    }

    /// A main step that adds up the named times.
    fn total(&mut self, _name: &str, parts: &[(&str, Seconds)]) -> Seconds {
        parts.iter().map(|part| part.1).sum()
    }
}

/// Takes nothing down. It is a type of its own so that a plain estimate, which is all that the
/// browser loads at first, compiles to arithmetic with no text.
pub struct Silent;

impl Working for Silent {}

#[derive(Default)]
pub struct Recording {
    topic: Topic,
    place: String,
    pub steps: Vec<Step>,
    detail: Vec<Step>,
}

impl Working for Recording {
    fn begin(&mut self, topic: Topic) {
        self.topic = topic;
    }

    fn at(&mut self, place: impl FnOnce() -> String) {
        self.place = place();
    }

    fn step<T: Printed>(&mut self, name: &str, formula: &str, inputs: Inputs, result: T) -> T {
        self.place.clear();
        let step = self.line(name, formula, inputs, &result);
        self.steps.push(Step { detail: std::mem::take(&mut self.detail), ..step });
        result
    }

    fn detail<T: Printed>(&mut self, name: &str, formula: &str, inputs: Inputs, result: T) -> T {
        self.detail.push(self.line(name, formula, inputs, &result));
        result
    }

    /// Those that are zero are left out.
    fn total(&mut self, name: &str, parts: &[(&str, Seconds)]) -> Seconds {
        let mut shown: Vec<_> = parts.iter().filter(|part| part.1.0 > 0.0).collect();
        if shown.is_empty() {
            shown.push(&parts[0]);
        }
        let names: Vec<String> = shown.iter().map(|part| format!("{{{}}}", part.0)).collect();
        let inputs: Vec<&dyn Printed> = shown.iter().map(|part| &part.1 as &dyn Printed).collect();
        self.step(name, &names.join(" + "), &inputs, Silent.total(name, parts))
    }
}

impl Recording {
    fn line(&self, name: &str, formula: &str, inputs: Inputs, result: &dyn Printed) -> Step {
        // Splitting at the braces leaves operators at the even places and names at the odd ones.
        let pieces: Vec<&str> = formula.split(['{', '}']).collect();
        let input = |at: usize| match inputs[at / 2].print() {
            text if text.contains(' ') && pieces[at + 1].starts_with('²') => format!("({text})"),
            text => text,
        };
        let numbers =
            (0..pieces.len()).map(|at| if at % 2 == 0 { pieces[at].into() } else { input(at) });
        Step {
            topic: self.topic,
            name: if self.place.is_empty() {
                name.into()
            } else {
                format!("{name} ({})", self.place)
            },
            formula: formula.replace(['{', '}'], ""),
            numbers: numbers.collect(),
            result: result.print(),
            detail: Vec::new(),
        }
    }
}

/// A quantity with enough digits to be checked on a calculator.
pub trait Printed {
    fn print(&self) -> String;
}

/// A fraction of 1, printed as a percentage.
#[derive(Clone, Copy)]
pub struct Share(pub f64);

/// A number of weights.
#[derive(Clone, Copy)]
pub struct Params(pub f64);

fn scaled(value: f64, units: &[(f64, &str)]) -> String {
    let fitting = units.iter().find(|(size, _)| value >= size * 0.9995);
    let (size, unit) = fitting.unwrap_or(&units[units.len() - 1]);
    format!("{} {unit}", print::precise(value / size))
}

impl Printed for f64 {
    fn print(&self) -> String {
        print::count(*self)
    }
}

impl Printed for Share {
    fn print(&self) -> String {
        print::count(print::round_to(self.0 * 100.0, 3)) + "%"
    }
}

impl Printed for Params {
    fn print(&self) -> String {
        let (size, unit) = if self.0 >= 1e8 { (1e9, "billion") } else { (1e6, "million") };
        format!("{} {unit}", print::count(self.0 / size))
    }
}

impl Printed for Bytes {
    fn print(&self) -> String {
        if self.0 < 1e6 {
            return print::count(self.0) + " bytes";
        }
        scaled(self.0, &[(1e9, "GB"), (1e6, "MB")])
    }
}

impl Printed for Seconds {
    fn print(&self) -> String {
        let text = scaled(self.0, &[(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]);
        if self.0 == 0.0 { "0 s".into() } else { text.replace(".00 s", ".0 s") }
    }
}

impl Printed for Bandwidth {
    fn print(&self) -> String {
        print::count(self.0 / 1e9) + " GB/s"
    }
}

impl Printed for Ops {
    fn print(&self) -> String {
        scaled(self.0, &[(1e12, "TFLOP"), (1e9, "GFLOP"), (1e6, "MFLOP")])
    }
}

impl Printed for Compute {
    fn print(&self) -> String {
        print::count(self.0 / 1e12) + " TFLOPS"
    }
}

impl Printed for Speed {
    fn print(&self) -> String {
        print::precise(self.0) + " tok/s"
    }
}

//! Arithmetic on numbers as they are printed, so that a reader's calculator agrees with it.

use std::ops::{Add, Div, Mul};

use crate::print::{count, round_to, significant};

/// Some printed arithmetic, and exactly what it comes to.
#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub value: f64,
}

/// The units that a quantity may be printed in, the largest first, each with its size.
pub type Units = &'static [(&'static str, f64)];

pub const BYTES: Units = &[(" GB", 1e9), (" MB", 1e6), (" kB", 1e3)];
pub const OPERATIONS: Units = &[(" TFLOP", 1e12), (" GFLOP", 1e9), (" MFLOP", 1e6)];
pub const TFLOPS: Units = &[(" TFLOPS", 1e12)];
pub const SPEED: Units = &[(" tok/s", 1.0)];
pub const TIME: Units = &[(" s", 1.0), (" ms", 1e-3)];
pub const PERCENT: Units = &[("%", 0.01)];

impl Term {
    /// A number as the form shows it, in a unit of this size.
    pub fn input(number: f64, unit: &str, size: f64) -> Self {
        let shown = if number >= 1e3 { number.round() } else { round_to(number, 4) };
        Self { text: count(shown) + unit, value: shown * size }
    }

    pub fn plain(number: f64, unit: &str) -> Self {
        Self::input(number, unit, 1.0)
    }

    pub fn tokens(count: f64) -> Self {
        Self::plain(count, if count == 1.0 { " token" } else { " tokens" })
    }

    /// A quantity to this many figures, or with all of its whole digits.
    pub fn rounded(value: f64, units: Units, figures: i32) -> Self {
        let fitting = units.iter().find(|(_, size)| round_to(value, figures) >= *size);
        let &(unit, size) = fitting.unwrap_or(&units[units.len() - 1]);
        let number = value / size;
        let shown =
            if number >= 10_f64.powi(figures) { number.round() } else { round_to(number, figures) };
        // "4.00 s" claims more than anybody means by it.
        let text = (significant(shown, figures) + unit).replace(".00 s", ".0 s");
        Self { text, value: shown * size }
    }

    /// With words after it that say what it is.
    pub fn called(self, words: &str) -> Self {
        Self { text: format!("{} {words}", self.text), ..self }
    }

    pub fn bracketed(self) -> Self {
        let is_compound = self.text.contains(['+', '×', '÷']);
        if is_compound { Self { text: format!("({})", self.text), ..self } } else { self }
    }

    /// Times a factor, which goes unsaid where it is 1.
    pub fn times(self, factor: Self) -> Self {
        if factor.value == 1.0 { self } else { self * factor }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $sign:literal,)*) => {$(
        /// Nothing is bracketed unless the caller asks.
        impl $operator for Term {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let text = [self.text, other.text].join($sign);
                Self { text, value: self.value.$method(other.value) }
            }
        }
    )*};
}

operators! {
    Add add " + ",
    Mul mul " × ",
    Div div " ÷ ",
}

//! Quantities with their units in their types, so that a formula with a wrong unit does not compile.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

pub const GB: f64 = 1e9;
pub const GIB: f64 = 1_073_741_824.0;
pub const MIB: f64 = 1_048_576.0;
pub const TERA: f64 = 1e12;

macro_rules! units {
    ($($(#[$doc:meta])* $unit:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        pub struct $unit(pub f64);

        impl $unit {
            pub fn min(self, other: Self) -> Self { Self(self.0.min(other.0)) }
            pub fn max(self, other: Self) -> Self { Self(self.0.max(other.0)) }
        }
        impl Add for $unit {
            type Output = Self;
            fn add(self, other: Self) -> Self { Self(self.0 + other.0) }
        }
        impl AddAssign for $unit {
            fn add_assign(&mut self, other: Self) { self.0 += other.0; }
        }
        impl Sub for $unit {
            type Output = Self;
            fn sub(self, other: Self) -> Self { Self(self.0 - other.0) }
        }
        impl Mul<f64> for $unit {
            type Output = Self;
            fn mul(self, factor: f64) -> Self { Self(self.0 * factor) }
        }
        impl Div<f64> for $unit {
            type Output = Self;
            fn div(self, divisor: f64) -> Self { Self(self.0 / divisor) }
        }
        impl Div for $unit {
            type Output = f64;
            fn div(self, other: Self) -> f64 { self.0 / other.0 }
        }
        impl Sum for $unit {
            fn sum<I: Iterator<Item = Self>>(parts: I) -> Self { parts.fold(Self(0.0), Self::add) }
        }
    )*};
}

units! {
    Bytes,
    Seconds,
    /// Bytes a second.
    Bandwidth,
    /// Arithmetic operations.
    Ops,
    /// Operations a second.
    Compute,
    /// Tokens a second.
    Speed,
}

macro_rules! quotients {
    ($($dividend:ty [$($field:tt)?] / $divisor:ident = $quotient:ident;)*) => {$(
        impl Div<$divisor> for $dividend {
            type Output = $quotient;
            fn div(self, divisor: $divisor) -> $quotient { $quotient(self$(.$field)? / divisor.0) }
        }
    )*};
}

// A bare number stands for tokens, and bytes and operations are those of one token.
quotients! {
    Bytes[0] / Bandwidth = Seconds;
    Ops[0] / Compute = Seconds;
    Bandwidth[0] / Bytes = Speed;
    Compute[0] / Ops = Speed;
    f64[] / Seconds = Speed;
    f64[] / Speed = Seconds;
}

impl Seconds {
    /// The time for two things that mostly overlap: the longer one, and more when they are close.
    pub fn overlapped(self, other: Self) -> Self {
        Self((self.0 * self.0 + other.0 * other.0).sqrt())
    }
}

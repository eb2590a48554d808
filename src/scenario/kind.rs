//! The kinds of value that fields hold: their units and their choices.

use super::{Embed, Sort, Theme, Vendor, View};
use crate::print::count;

pub type Choices = &'static [(&'static str, &'static str)];

#[derive(Clone, Copy)]
pub enum Kind {
    /// A number in a unit, from a least to a greatest value.
    Number(&'static Unit, f64, f64),
    /// A whole number.
    Count(f64, f64),
    /// A whole number in which `k` is 1,024.
    Tokens(f64, f64),
    Choice(Choices),
    Model,
    Quant,
    Devices,
    Shape,
    Text,
    Bandwidths,
    Keys,
    Prices,
}

pub struct Unit {
    pub symbol: &'static str,
    /// What may follow a number, in lower case and without spaces, and what that multiplies it by.
    pub suffixes: &'static [(&'static str, f64)],
}

macro_rules! units {
    ($($name:ident $symbol:literal: $($suffix:literal $factor:expr),*;)*) => {$(
        pub static $name: Unit = Unit { symbol: $symbol, suffixes: &[$(($suffix, $factor)),*] };
    )*};
}

units! {
    BILLIONS "B": "b" 1.0, "bn" 1.0, "billion" 1.0, "m" 1e-3, "million" 1e-3, "t" 1e3, "trillion" 1e3;
    BITS "bits": "b" 1.0, "bit" 1.0, "bits" 1.0, "bpw" 1.0;
    BYTES "bytes": "b" 1.0, "bytes" 1.0, "kb" 1e3, "k" 1024.0, "kib" 1024.0, "mb" 1e6, "mib" 1_048_576.0;
    GIGABYTES "GB": "g" 1.0, "gb" 1.0, "gib" 1.073_741_824, "mb" 1e-3, "mib" 0.001_048_576, "tb" 1e3;
    MEMORY "GB": "g" 1.0, "gb" 1.0, "gib" 1.0, "mb" 1.0 / 1024.0, "mib" 1.0 / 1024.0, "tb" 1024.0, "tib" 1024.0;
    GB_PER_S "GB/s": "gb/s" 1.0, "gbs" 1.0, "gb" 1.0, "tb/s" 1e3, "tb" 1e3, "mb/s" 1e-3, "gbit/s" 0.125, "gbe" 0.125;
    TFLOPS "TFLOPS": "tflops" 1.0, "tflop/s" 1.0, "tf" 1.0, "t" 1.0, "pflops" 1e3, "gflops" 1e-3;
    PERCENT "%": "%" 1.0, "percent" 1.0;
    SPEED "tok/s": "tok/s" 1.0, "t/s" 1.0, "tokens/s" 1.0, "tok/sec" 1.0, "tps" 1.0, "k" 1e3;
    SECONDS "s": "s" 1.0, "sec" 1.0, "seconds" 1.0, "ms" 1e-3, "min" 60.0;
    MILLISECONDS "ms": "ms" 1.0, "s" 1e3;
    RATE "a second": "/s" 1.0, "req/s" 1.0, "rps" 1.0, "qps" 1.0, "asecond" 1.0, "/min" 1.0 / 60.0, "rpm" 1.0 / 60.0, "k" 1e3;
    DOLLARS "$": "$" 1.0, "usd" 1.0, "k" 1e3;
    WATTS "W": "w" 1.0, "watts" 1.0, "kw" 1e3;
    TOKENS "tokens": "k" 1024.0, "m" 1_048_576.0, "tokens" 1.0, "tok" 1.0, "ktokens" 1024.0, "mtokens" 1_048_576.0;
    THINGS "": "x" 1.0, "×" 1.0, "k" 1e3, "m" 1e6;
}

pub const MAX_TEXT_CHARS: usize = 120;
pub const MAX_BANDWIDTHS: usize = 12;
pub const MAX_MIXED_CARDS: usize = 16;

/// In the order of `catalog::KV_QUANTS`.
pub const KV_QUANTS: Choices = &[
    ("f16", "FP16"),
    ("bf16", "BF16"),
    ("f32", "FP32"),
    ("fp8", "FP8"),
    ("int8", "INT8"),
    ("q8_0", "Q8_0"),
    ("q5_1", "Q5_1"),
    ("q5_0", "Q5_0"),
    ("q4_1", "Q4_1"),
    ("q4_0", "Q4_0"),
    ("iq4_nl", "IQ4_NL"),
];
pub const SPLITS: Choices = &[("layer", "By layer"), ("tensor", "By tensor")];
pub const ON_OFF: Choices = &[("1", "On"), ("0", "Off")];
pub const ARRIVALS: Choices = &[("together", "Together"), ("steady", "Steadily")];
pub const VENDORS: Choices = Vendor::CHOICES;
pub const SORTS: Choices = Sort::CHOICES;
pub const VIEWS: Choices = View::CHOICES;
pub const EMBEDS: Choices = Embed::CHOICES;
pub const THEMES: Choices = Theme::CHOICES;

impl Kind {
    /// The unit and the limits of a kind that is a number.
    pub fn scale(self) -> Option<(&'static Unit, f64, f64)> {
        match self {
            Self::Number(unit, low, high) => Some((unit, low, high)),
            Self::Count(low, high) => Some((&THINGS, low, high)),
            Self::Tokens(low, high) => Some((&TOKENS, low, high)),
            _ => None,
        }
    }

    /// A number with its digits grouped, unless it is a year, which no other count starts near.
    pub fn show(self, number: f64) -> String {
        let text = count(number);
        if matches!(self, Self::Count(2000.0.., _)) { text.replace(',', "") } else { text }
    }
}

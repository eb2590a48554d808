//! Numbers as people read them.

use crate::units::{Bytes, GB, GIB, Seconds};

/// What stands where a figure cannot be had.
pub const UNKNOWN: &str = "–";

/// Two significant figures, which is all that an estimate can claim: 2,700 or 0.19.
pub fn rough(value: f64) -> String {
    let value = round_to(value, 2);
    grouped(value, decimals_for(value, 2))
}

/// At least three significant figures, and every whole digit: 5,156 or 4.80.
pub fn precise(value: f64) -> String {
    significant(value, 3)
}

pub(crate) fn significant(value: f64, figures: i32) -> String {
    grouped(value, decimals_for(round_to(value, figures), figures))
}

/// A count or a typed number, without trailing zeros: 32,768 or 4.8.
pub fn count(value: f64) -> String {
    let text = grouped(value, decimals_for(value, 4));
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A count with its noun: 1 chat, 8 chats.
pub fn counted(value: f64, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1.0 { "" } else { "s" })
}

/// A token count as short as it goes: 500 or 32K.
pub fn tokens(value: f64) -> String {
    match value / 1024.0 {
        k if k >= 1024.0 && k % 1024.0 == 0.0 => count(k / 1024.0) + "M",
        k if k >= 1.0 && k.fract() == 0.0 => count(k) + "K",
        _ => count(value),
    }
}

/// A rough time in the unit that suits it.
pub fn duration(Seconds(seconds): Seconds) -> String {
    let (value, unit) = match seconds {
        0.0 => (0.0, "s"),
        ..0.0995 => (seconds * 1e3, "ms"),
        ..99.5 => (seconds, "s"),
        ..5970.0 => (seconds / 60.0, "min"),
        ..172_800.0 => (seconds / 3600.0, "h"),
        _ => (seconds / 86_400.0, "days"),
    };
    format!("{} {unit}", rough(value))
}

/// Memory in gigabytes of 10⁹ bytes, as files and bandwidths are counted: 404, 17.1 or 0.05.
pub fn gb(Bytes(bytes): Bytes) -> String {
    memory(bytes / GB)
}

/// Memory in the unit that it is sold in, where "24 GB" is 24 GiB.
pub fn gib(Bytes(bytes): Bytes) -> String {
    memory(bytes / GIB)
}

fn memory(value: f64) -> String {
    let decimals = match value {
        100.0.. => 0,
        0.1.. => 1,
        _ => 2,
    };
    grouped(value, decimals)
}

/// Whole dollars: $1,700.
pub fn dollars(usd: f64) -> String {
    format!("${}", grouped(usd, 0))
}

/// Dollars to the cent, or to two figures under a dollar: $9.18 or $0.041.
pub(crate) fn cents(usd: f64) -> String {
    format!("${}", if usd >= 1.0 { grouped(usd, 2) } else { rough(usd) })
}

pub fn percent(share: f64) -> String {
    grouped(share * 100.0, 0) + "%"
}

/// The number with this many significant figures that is nearest to `value`.
pub fn round_to(value: f64, figures: i32) -> f64 {
    if value == 0.0 {
        return 0.0;
    }
    // Powers of ten are exact and their reciprocals are not, hence the two branches.
    let shift = figures - 1 - magnitude(value);
    let scale = 10_f64.powi(shift.abs());
    if shift < 0 { (value / scale).round() * scale } else { (value * scale).round() / scale }
}

pub fn grouped(value: f64, decimals: usize) -> String {
    // A whole number prints without the code for a float's exact digits, which the browser would load.
    let digits =
        (value.abs() * 10_f64.powi(decimals.try_into().unwrap_or(i32::MAX))).round().to_string();
    let mut text =
        format!("{}{digits:0>width$}", if value < 0.0 { "-" } else { "" }, width = decimals + 1);
    let mut end = text.len() - decimals;
    if decimals > 0 {
        text.insert(end, '.');
    }
    while end > 3 + usize::from(value < 0.0) {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// "a", "a and b", "a, b and c".
pub fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

fn magnitude(value: f64) -> i32 {
    value.abs().log10().floor() as i32
}

fn decimals_for(value: f64, figures: i32) -> usize {
    if value == 0.0 { 0 } else { (figures - 1 - magnitude(value)).max(0) as usize }
}

/// Tokens, rounded down to a number that prints as whole Ks.
pub(crate) fn whole_k(tokens: f64) -> f64 {
    (tokens / 1024.0).floor() * 1024.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_to_a_power_of_ten_gains_no_digit() {
        assert_eq!([rough(9.96), rough(0.0996), precise(99.97)], ["10", "0.10", "100"]);
    }

    #[test]
    fn each_style_keeps_its_digits() {
        assert_eq!([rough(2749.0), precise(5156.25), precise(4.8)], ["2,700", "5,156", "4.80"]);
        assert_eq!([count(4.8), count(1e6), tokens(32768.0)], ["4.8", "1,000,000", "32K"]);
    }

    #[test]
    fn a_duration_takes_the_unit_that_suits_it() {
        let printed = [0.0, 0.012, 4.0, 150.0, 7200.0].map(|seconds| duration(Seconds(seconds)));
        assert_eq!(printed, ["0 s", "12 ms", "4.0 s", "2.5 min", "2.0 h"]);
    }
}

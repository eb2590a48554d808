//! Reading numbers as people in different places type them.

use super::kind::{Kind, Unit};
use crate::print;

/// Reads a number of this kind, in the kind's own unit. The error is the cause.
pub fn read(text: &str, kind: Kind) -> Result<f64, String> {
    let Some((unit, low, high)) = kind.scale() else { return Err("is not a number".into()) };
    let whole = !matches!(kind, Kind::Number(..));
    let text = text.trim().to_ascii_lowercase().replace('−', "-");
    let text = if unit.symbol == "$" { text.trim_start_matches('$') } else { &text }.trim();
    let (digits, exponent, suffix) = split(text);
    if digits.is_empty() {
        return Err("is not a number".into());
    }
    let factor = factor(unit, suffix)?;
    let style =
        if whole && factor == 1.0 && exponent.is_empty() { Point::Groups } else { Point::Decimal };
    let plain = ungrouped(digits, style).ok_or("has separators that do not group its digits")?;
    let power =
        exponent.get(1..).map_or(Ok(0), str::parse).map_err(|_| "has too large an exponent")?;
    let number = decimal(&plain, power).ok_or("is not a number")?;

    let value = match factor {
        // Adding zero turns a typed "-0" into 0.
        1.0 => number + 0.0,
        _ if whole => (number * factor).round() + 0.0,
        _ => print::round_to(number * factor, 12),
    };
    if !(low..=high).contains(&value) {
        let (low, high) = (kind.show(low), kind.show(high));
        return Err(format!("must be from {low} to {high} {}", unit.symbol).trim_end().into());
    }
    if whole && value.fract() != 0.0 {
        return Err("must be a whole number".into());
    }
    Ok(value)
}

/// Says how `text` was read, where a person could have meant something else.
pub fn echo(text: &str, value: f64, kind: Kind) -> Option<String> {
    let (unit, ..) = kind.scale()?;
    let text = text.trim();
    let could_be_grouped = text.split_once('.').is_some_and(|(whole, rest)| {
        whole != "0" && rest.bytes().take_while(u8::is_ascii_digit).count() == 3
    });
    let could_be_a_fraction = unit.symbol == "%" && value > 0.0 && value <= 1.0;
    let is_plain = decimal(text, 0) == Some(value) && !could_be_grouped && !could_be_a_fraction;
    (!is_plain).then(|| format!("Read as {value} {}", unit.symbol).trim_end().into())
}

/// The value of plain digits, such as "-4.8", times a power of ten.
///
/// Fifteen figures and a power up to 22 are exact in an `f64`, so one operation rounds correctly.
/// Further figures are dropped. The standard parser handles those too, with a table that would be
/// a twentieth of what the browser loads.
pub fn decimal(text: &str, power: i16) -> Option<f64> {
    let (sign, digits) = text
        .strip_prefix('-')
        .map_or((1.0, text.strip_prefix('+').unwrap_or(text)), |digits| (-1.0, digits));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let (mut figures, mut power) = (0.0, f64::from(power) - fraction.len() as f64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = f64::from(digit.to_digit(10)?);
        if figures < 1e14 { figures = figures * 10.0 + digit } else { power += 1.0 }
    }
    let scale = 10_f64.powi(power.abs().min(300.0) as i32);
    Some(sign * if power < 0.0 { figures / scale } else { figures * scale })
}

/// What a lone point before three digits does.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    Decimal,
    Groups,
}

const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '_'];

/// Parts `text` into its digits, its exponent and what follows.
fn split(text: &str) -> (&str, &str, &str) {
    let in_number = |c: char| c.is_ascii_digit() || ".,+-".contains(c) || GAPS.contains(&c);
    let (digits, rest) = text.split_at(text.find(|c| !in_number(c)).unwrap_or(text.len()));
    let power = rest.strip_prefix('e').map_or("", |power| power.trim_start_matches(['+', '-']));
    let after = power.trim_start_matches(|c: char| c.is_ascii_digit());
    let exponent_len = if after.len() < power.len() { rest.len() - after.len() } else { 0 };
    let (exponent, suffix) = rest.split_at(exponent_len);
    (digits.trim_end_matches(GAPS), exponent, suffix)
}

fn factor(unit: &Unit, suffix: &str) -> Result<f64, String> {
    let suffix = suffix.replace(GAPS, "");
    match unit.suffixes.iter().find(|(known, _)| *known == suffix) {
        Some((_, factor)) => Ok(*factor),
        None if suffix.is_empty() => Ok(1.0),
        None if unit.symbol.is_empty() => Err("must be a whole number".into()),
        None => Err(format!("is not a number in {}", unit.symbol)),
    }
}

/// The digits with no grouping and with a point for a decimal mark.
fn ungrouped(digits: &str, style: Point) -> Option<String> {
    let (whole, fraction) = match decimal_mark(digits, style) {
        Some(at) => (&digits[..at], &digits[at + 1..]),
        None => (digits, ""),
    };
    let mut groups = whole.split(|c| c == '.' || c == ',' || GAPS.contains(&c));
    let first = groups.next()?;
    let rest: Vec<&str> = groups.collect();
    let one_separator = !(whole.contains('.') && whole.contains(','));
    let in_threes =
        rest.iter().all(|group| group.len() == 3) && (rest.is_empty() || !first.is_empty());
    (one_separator && in_threes).then(|| format!("{first}{}.{fraction}", rest.concat()))
}

fn decimal_mark(digits: &str, style: Point) -> Option<usize> {
    let at = digits.rfind(['.', ','])?;
    let (before, mark, after) = (&digits[..at], &digits[at..=at], &digits[at + 1..]);
    let follows_other_grouping = before.contains(['.', ',']) || before.contains(GAPS);
    let could_group =
        after.len() == 3 && !matches!(before.trim_start_matches(['+', '-']), "" | "0");
    let groups = before.contains(mark)
        || (could_group && !follows_other_grouping && (mark == "," || style == Point::Groups));
    (!groups).then_some(at)
}

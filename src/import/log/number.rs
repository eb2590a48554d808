//! Numbers as programs print them in any locale, and as spreadsheets save them again.

/// No machine reads or writes this many tokens a second, and no run has this many tokens.
const ABSURD: f64 = 1e9;

/// The measurement that opens `text`. Programs do not group digits, so a lone comma is a decimal
/// mark; where there are both marks, the last is.
pub fn decimal(text: &str) -> Option<f64> {
    let digits = without_spaces(text);
    let plain = match (digits.rfind(','), digits.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => digits.replace(',', ""),
        (Some(_), _) => digits.replace('.', "").replace(',', "."),
        (None, _) => digits,
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The whole number that opens `text`. Marks before groups of three digits are grouping.
pub fn whole(text: &str) -> Option<f64> {
    let digits = without_spaces(text);
    let grouped = digits.split([',', '.']).skip(1).all(|group| group.len() == 3);
    let number = if grouped { digits.replace([',', '.'], "").parse().ok() } else { decimal(text) };
    number.filter(|number| number.is_finite() && number.fract() == 0.0)
}

pub fn count(text: &str) -> Option<f64> {
    whole(text).filter(|&count| count < ABSURD)
}

pub fn rate(text: &str) -> Option<f64> {
    decimal(text).and_then(possible)
}

pub fn per_second(tokens: Option<f64>, seconds: Option<f64>) -> Option<f64> {
    possible(tokens? / seconds?)
}

fn possible(rate: f64) -> Option<f64> {
    (rate > 0.0 && rate < ABSURD).then_some(rate)
}

/// The digits just before the first `unit` that has any, or an empty text.
pub fn before<'a>(text: &'a str, unit: &str) -> &'a str {
    let digits_before = |(at, _)| {
        let start: &str = text[..at].trim_end();
        let other = start.trim_end_matches(is_numeric);
        let digits = start[other.len()..].trim_start_matches([',', '.']);
        (!digits.is_empty() && !other.ends_with('-')).then_some(digits)
    };
    text.match_indices(unit).find_map(digits_before).unwrap_or_default()
}

/// The seconds in a duration as Go prints it, such as `2m7.682s` or `559.66ms`.
pub fn go_duration(text: &str) -> Option<f64> {
    // Go always ends with some kind of second, so `250m` is `250ms` cut short.
    let mut rest = text.split([' ', '\t', '"', '\'']).next().filter(|word| word.ends_with('s'))?;
    let mut seconds = 0.0;
    while !rest.is_empty() {
        let (amount, after) = rest.split_at(rest.find(|it| !is_numeric(it))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let scale = match unit {
            "h" => 3600.0,
            "m" => 60.0,
            "s" => 1.0,
            "ms" => 1e-3,
            "µs" | "μs" | "us" => 1e-6,
            "ns" => 1e-9,
            _ => return None,
        };
        seconds += decimal(amount)? * scale;
        rest = after;
    }
    Some(seconds)
}

/// The number that opens `text`, joined up again if spaces group its digits, as in `7 285,68`.
fn without_spaces(text: &str) -> String {
    let mut number = String::new();
    for word in text.trim_start().split(' ') {
        let digits = leading(word);
        let integer = digits.find(|it: char| !it.is_ascii_digit()).unwrap_or(digits.len());
        if !number.is_empty() && integer != 3 {
            break;
        }
        number.push_str(digits);
        if integer != word.len() || integer > 3 {
            break;
        }
    }
    number
}

/// The digits, marks and exponent that open `text`.
pub fn leading(text: &str) -> &str {
    let text = text.trim_start();
    let mut rest = text.trim_start_matches(is_numeric);
    if rest.len() < text.len()
        && let Some(exponent) = rest.strip_prefix(['e', 'E'])
    {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let after = digits.trim_start_matches(|it: char| it.is_ascii_digit());
        if after.len() < digits.len() {
            rest = after;
        }
    }
    text[..text.len() - rest.len()].trim_end_matches([',', '.'])
}

fn is_numeric(character: char) -> bool {
    matches!(character, '0'..='9' | '.' | ',')
}

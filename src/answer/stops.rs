//! The values that a slider stops at. Each is a number that people use.

use crate::print::round_to;
use crate::scenario::Key;
use crate::scenario::kind::Kind;

/// Ends that are further apart than this factor get a logarithmic slider.
const WIDEST_LINEAR: f64 = 16.0;

/// Of the calculator's own sliders: the three lengths and the batch.
pub fn of_work(key: Key) -> Vec<f64> {
    match key {
        Key::Batch => doublings(1.0, 2.0, 512.0),
        Key::Output => doublings(0.0, 8.0, 65_536.0),
        _ => doublings(0.0, 32.0, 1_048_576.0),
    }
}

/// From `low` to `high`, both of which are among them.
pub fn between(key: Key, low: f64, high: f64) -> Vec<f64> {
    let is_wide = high > low * WIDEST_LINEAR;
    let inner = match key.field().kind {
        Kind::Tokens(..) if is_wide => doublings(low, (high / 512.0).min(512.0), high),
        Kind::Count(..) if is_wide && high > 128.0 => doublings(low, 1.0, high),
        Kind::Number(..) if is_wide && low > 0.0 => decades(low, high),
        Kind::Tokens(..) => {
            multiples(((high - low) / 64.0).log2().ceil().exp2().max(1.0), low, high)
        }
        Kind::Count(..) => multiples(round_step((high - low) / 128.0).max(1.0), low, high),
        _ => multiples(round_step((high - low) / 100.0), low, high),
    };
    let inner = inner.into_iter().filter(|stop| low < *stop && *stop < high);
    [low].into_iter().chain(inner).chain([high]).collect()
}

/// `first`, and then four to a doubling: 32K, 40K, 48K, 56K, 64K.
fn doublings(first: f64, from: f64, to: f64) -> Vec<f64> {
    let (mut stops, mut power) = (vec![first], 1.0);
    while power <= to {
        let four = [1.0, 1.25, 1.5, 1.75].map(|step: f64| step * power);
        stops.extend(four.into_iter().filter(|it| it.fract() == 0.0 && (from..=to).contains(it)));
        power *= 2.0;
    }
    stops
}

fn decades(low: f64, high: f64) -> Vec<f64> {
    #[rustfmt::skip]
    const STEPS: [f64; 20] = [
        1.0, 1.1, 1.2, 1.4, 1.6, 1.8, 2.0, 2.2, 2.5, 2.8, 3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 7.0, 8.0, 9.0,
    ];
    let powers = low.log10().floor() as i32..=high.log10().floor() as i32;
    powers.flat_map(|power| STEPS.map(|step| round_to(step * 10_f64.powi(power), 2))).collect()
}

fn multiples(step: f64, low: f64, high: f64) -> Vec<f64> {
    let first = (low / step).ceil();
    let places = 0..=((high - low) / step) as u32;
    places.map(|place| round_to((first + f64::from(place)) * step, 12)).collect()
}

/// The first of 1, 2, 5, 10 and so on that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powi(least.log10().floor() as i32);
    [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= least).unwrap_or(10.0) * power
}

//! The ends of a slider for which the writer gave none.

use crate::answer::SetupAnswer;
use crate::print::round_to;
use crate::scenario::kind::Kind;
use crate::scenario::{Key, Value};

/// They take in the writer's own value. `None` for a key that is no number.
pub(super) fn usual(key: Key, written: &SetupAnswer) -> Option<(f64, f64)> {
    let (unit, least, most) = key.field().kind.scale()?;
    let number = |key| match written.in_force(key) {
        Some(Value::Number(number)) => Some(number),
        _ => None,
    };
    let (own, setup) = (number(key), written.setup());
    let layers = setup.model.as_ref().map_or(80.0, |model| model.shape.layers);
    let longest = setup.own_limit().unwrap_or(131_072.0);
    let (low, high) = match (key, unit.symbol) {
        (Key::Context | Key::Prompt | Key::Ctx | Key::MinContext, _) => {
            // It stops short of the model's limit, to leave room for the rest of the chat.
            (if key == Key::Context { 0.0 } else { 32.0 }, (longest * 0.875).floor())
        }
        (Key::Output | Key::Reasoning, _) => (0.0, 16_384.0),
        (Key::Chunk, _) => (32.0, 8192.0),
        (Key::Batch, _) => (1.0, 256.0),
        (Key::Params, _) => (0.5, 1000.0),
        (Key::Active, _) => {
            number(Key::Params).map_or((0.5, 100.0), |all| (round_to(all / 50.0, 1), all))
        }
        (Key::Bits, _) => (1.5, 16.0),
        (Key::Bandwidth, _) => (50.0, 8000.0),
        (Key::RamBandwidth, _) => (20.0, 600.0),
        (Key::Tflops, _) => (2.0, 2500.0),
        (Key::Gpus | Key::Nodes | Key::Replicas | Key::Stages | Key::Groups, _) => (1.0, 8.0),
        // The output layer counts as one more.
        (Key::GpuLayers, _) => (0.0, layers + 1.0),
        (Key::CpuMoe, _) => (0.0, layers),
        (Key::Draft, _) => (0.0, 10.0),
        (Key::Build, _) => (2023.0, 2026.0),
        (Key::Rate, _) => (0.1, 100.0),
        (Key::Turns, _) => (1.0, 100.0),
        (Key::Documents | Key::Requests, _) => (1.0, 1e5),
        (Key::Budget | Key::Price, _) => (200.0, 20_000.0),
        (Key::Prefill, _) => (10.0, 50_000.0),
        (Key::TuneDecode | Key::TunePrefill, _) => (10.0, 200.0),
        (_, "%") => (least.ceil(), most),
        (_, "GB") => (4.0, 512.0),
        (_, "tok/s") => (1.0, 500.0),
        _ => own
            .filter(|own| *own > 0.0)
            .map_or((0.1, 1000.0), |own| (round_to(own / 10.0, 1), round_to(own * 10.0, 1))),
    };
    let low = if matches!(key.field().kind, Kind::Number(..)) { low } else { low.ceil() };
    let (low, high) =
        (low.min(own.unwrap_or(low)).max(least), high.max(own.unwrap_or(high)).min(most));
    (low < high).then_some((low, high))
}

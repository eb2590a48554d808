//! Where a setup's figures come from. This needs the catalogue's sources, which a browser loads last.

use crate::catalog::{Engine, File};
use crate::print::{count, round_to};
use crate::scenario::{Key, Settings};
use crate::setup::{Card, Model, Setup};
use crate::units::GB;

const BY_PUBLISHER: &str = "Publishers leave different parts of this family at 16 bits, so a file \
    may be up to half as large again. Give its size, or import its config.";

pub fn origins(settings: &Settings, setup: &Setup) -> Vec<String> {
    let Some((model, machine)) = setup.hardware() else { return Vec::new() };
    let size = origin_of_size(settings, model, setup.software.engine());
    size.into_iter().chain(machine.cards.iter().filter_map(unconfirmed)).collect()
}

/// Whose file the weights' size is, and where another publisher's would differ.
fn origin_of_size(settings: &Settings, model: &Model, engine: Engine) -> Option<String> {
    /// Files of one quant that differ by more than this were packed in different ways.
    const ALIKE: f64 = 0.05;
    let is_typed = settings.has(Key::Size) || settings.has(Key::Bits);
    let Some(file) = model.file(engine) else {
        let varies =
            !is_typed && model.preset.is_some() && model.quant.varies_by_publisher(&model.shape);
        return varies.then(|| BY_PUBLISHER.into());
    };
    let gb = |file: &File| count(round_to(file.bytes / GB, 3));
    let is_whole = (file.bytes / model.weights().0 - 1.0).abs() < 0.01;
    let part = if is_whole { "" } else { ", less its vision tower or draft layers" };
    let differs = |other: &&File| {
        other.quant == file.quant && (other.text_bits / file.text_bits - 1.0).abs() > ALIKE
    };
    let others = model.preset?.complete().files.iter().filter(differs);
    let others = others.map(|other| format!(" {} has {} GB.", other.repository, gb(other)));
    let said = format!("The weights are those of {} ({} GB){part}.", file.repository, gb(file));
    Some([said].into_iter().chain(others).collect())
}

fn unconfirmed(card: &Card) -> Option<String> {
    let device = card.preset?.complete();
    let is_used = card.bandwidth.0 == device.bandwidth_gbs * GB;
    (is_used && device.source.is_unconfirmed())
        .then(|| format!("The bandwidth of the {} is unconfirmed.", device.short_name()))
}

//! The same setup at other memory speeds.

use super::attempt;
use crate::advise::{Row, Table};
use crate::answer::words;
use crate::catalog::{Catalog, Class, Device, Grade};
use crate::print::{count, rough};
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::Setup;

pub const USUAL: [f64; 8] = [90.0, 256.0, 360.0, 546.0, 936.0, 1792.0, 3350.0, 8000.0];
/// A device has "about" a bandwidth when it is within this factor of it.
const ABOUT: f64 = 1.2;

pub fn table(settings: &Settings, setup: &Setup) -> Table {
    let bandwidths = match settings.get(Key::Bandwidths) {
        Some(Value::Numbers(typed)) => typed.as_slice(),
        _ => &USUAL,
    };
    let row = |&gbs: &f64| {
        // Naming the device keeps a bare bandwidth from turning the opening example into a custom one.
        let (_, estimate) = attempt(&setup.pin(settings).with(Key::Bandwidth, gbs))?;
        let cells = vec![
            count(gbs),
            device_near(gbs).map_or(words::UNKNOWN, Device::short_name).into(),
            rough(estimate.ceiling?.0),
            words::rate(estimate.writing),
            words::time(estimate.reply),
        ];
        let is_current = matches!(setup.value(Key::Bandwidth), Some(Value::Number(own)) if (own / gbs - 1.0).abs() < 0.005);
        Some(Row { is_current, ..Row::new(cells).choosing(Changes::of(Key::Bandwidth, gbs)) })
    };
    let rows = bandwidths.iter().filter(|_| setup.machine.is_some()).filter_map(row).collect();
    Table::new(
        "Same setup, other memory speeds",
        &["GB/s", "A device with about that", "Ceiling, tok/s", "Writes, tok/s", "Reply"],
        rows,
    )
}

fn device_near(gbs: f64) -> Option<&'static Device> {
    let distance = |device: &Device| (device.bandwidth_gbs / gbs).ln().abs();
    // Among near equals, name the one that a reader is likelier to know.
    let obscurity = |device: &Device| {
        let is_niche = matches!(device.class, Class::Laptop | Class::Workstation | Class::Phone);
        f64::from(
            u8::from(is_niche)
                + u8::from(device.source.grade != Grade::TwoSources)
                + u8::from(device.aliases.len() < 2),
        )
    };
    let cost = |device: &Device| distance(device) + 0.02 * obscurity(device);
    let near = Catalog::bundled().devices.iter().filter(|device| distance(device) <= ABOUT.ln());
    near.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

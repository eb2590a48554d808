//! The same model at other memory speeds: on other machines, or at bandwidths that the user lists.

use super::{Outcome, Row, Table, phase_cell, speed_cell};
use crate::catalog::{self, Backend, Catalog, Device, Engine};
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::Setup;
use crate::table::Cell;
use crate::units::GB;

pub const USUAL: [f64; 8] = [90.0, 256.0, 360.0, 546.0, 936.0, 1792.0, 3350.0, 8000.0];
/// Well-known machines of about those bandwidths, in the same order.
const LANDMARKS: [&str; 8] = [
    "ddr5-5600-2ch",
    "strix-halo-395",
    "rtx-3060-12gb",
    "m4-max-40c",
    "rtx-3090",
    "rtx-5090",
    "h100-sxm",
    "b200",
];
/// Others that a reader may know, between those.
const EXAMPLES: [&str; 10] = [
    "ddr4-3200-2ch",
    "m4-10c",
    "m2-pro-19c",
    "rtx-5060-ti",
    "rtx-5070",
    "m3-ultra-80c",
    "rtx-4090",
    "a100-40gb-sxm",
    "a100-80gb-sxm",
    "h200",
];
/// A device has "about" a bandwidth when it is within this factor of it.
const ABOUT: f64 = 1.2;
/// The column that holds the decode speed.
pub const DECODE: usize = 3;

pub fn table(settings: &Settings, setup: &Setup) -> Table {
    // Naming the device keeps a bare bandwidth from turning the opening example into a custom one.
    let settings = setup.pin(settings);
    let (title, heading, rows) = match settings.get(Key::Bandwidths) {
        Some(Value::Numbers(listed)) => (
            "Your machine, with only its bandwidth changed",
            "Example of such memory, not its speed",
            listed.iter().filter_map(|gbs| at_bandwidth(&settings, setup, *gbs)).collect(),
        ),
        _ => ("Same model, other memory speeds", "Machine", on_landmarks(&settings, setup)),
    };
    Table::new(title, &["GB/s", heading, "Top speed, tok/s", "Decode, tok/s", "Reply"], rows)
}

fn at_bandwidth(settings: &Settings, own: &Setup, gbs: f64) -> Option<Row> {
    own.machine.as_ref()?;
    let changes = Changes::of(Key::Bandwidth, gbs);
    let tried = Outcome::of(Setup::new(&settings.changed(&changes)).ok()?).actual();
    let is_own = |own: Value| matches!(own, Value::Number(own) if (own / gbs - 1.0).abs() < 0.005);
    let row = row(gbs, device_near(gbs).map(Device::short_name).into(), &tried).choosing(changes);
    Some(Row { is_current: own.value(Key::Bandwidth).is_some_and(is_own), ..row })
}

/// Each machine with its own estimate, and the user's among them.
fn on_landmarks(settings: &Settings, own: &Setup) -> Vec<Row> {
    let Some(own_machine) = &own.machine else { return Vec::new() };
    let runtime = own.software.runtime;
    let named = |setup: Setup| {
        let machine = setup.machine.as_ref()?;
        let (gbs, name) = (machine.main_card().bandwidth.0 / GB, machine.title());
        let tried = Outcome::of(setup).actual();
        let place = if tried.setup.software.is_spilled { ", part in RAM" } else { "" };
        Some((gbs, row(gbs, (name + place).into(), &tried)))
    };
    let landmark = |id: &&str| {
        let device = catalog::by_id(&Catalog::figures().devices, id);
        let mut changes = Changes::of(Key::Device, device).and(Key::Runtime, runtime.id());
        if own.software.engine() == Engine::Simple {
            // The shares that were typed are part of the sum that the reader is checking.
            for key in [Key::Efficiency, Key::ComputeEfficiency] {
                changes = changes.and_maybe(key, settings.get(key).cloned());
            }
        }
        let setup = Setup::new(&settings.changed(&changes)).ok()?;
        let is_own = setup.machine.as_ref()?.title() == own_machine.title();
        if is_own || !runtime.supports(Backend::usual_for(device)) {
            return None;
        }
        named(setup).map(|(gbs, row)| (gbs, row.choosing(changes)))
    };
    let (speeds, mut rows): (Vec<f64>, Vec<Row>) = LANDMARKS.iter().filter_map(landmark).unzip();
    if let Some((gbs, row)) = named(own.clone()) {
        rows.insert(speeds.partition_point(|it| *it <= gbs), Row { is_current: true, ..row });
    }
    rows
}

fn row(gbs: f64, name: Cell, tried: &Outcome) -> Row {
    let Outcome { setup, estimate, .. } = tried;
    let figures = if tried.starts() {
        [
            speed_cell(setup, estimate.ceiling),
            phase_cell(setup, estimate.writing),
            estimate.reply.into(),
        ]
    } else {
        [None::<Cell>.into(), tried.status().into(), None::<Cell>.into()]
    };
    Row::of([vec![Cell::count(gbs, "GB/s"), name], figures.into()].concat())
}

fn device_near(gbs: f64) -> Option<&'static Device> {
    let distance = |device: &Device| (device.bandwidth_gbs / gbs).ln().abs();
    let known =
        LANDMARKS.iter().chain(&EXAMPLES).map(|id| catalog::by_id(&Catalog::figures().devices, id));
    known
        .filter(|device| distance(device) <= ABOUT.ln())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

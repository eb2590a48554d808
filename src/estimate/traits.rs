//! What is true of a setup, as far as a constant may depend on it.

use super::constants::Traits;
use super::placement::Placement;
use crate::catalog::{Backend, LinkKind};
use crate::setup::{Card, Model, Setup};

/// The traits that decide which family of measured runs a setup belongs to.
pub fn family(setup: &Setup) -> Traits {
    let Some((model, machine)) = setup.hardware() else { return Traits::default() };
    let offloads = Placement::new(model, machine, &setup.software).ram.is_some();
    of_card(setup, model, machine.main_card())
        | Traits::of(&[if offloads { "offload" } else { "" }])
}

pub(super) fn of_card(setup: &Setup, model: &Model, card: &Card) -> Traits {
    let software = &setup.software;
    let device = card.preset.filter(|_| card.backend != Backend::Cpu);
    let link = setup.machine.as_ref().map(|machine| machine.link.kind);
    Traits::of(&[
        software.engine().id(),
        software.runtime.id(),
        if software.is_old { "old" } else { "" },
        if card.is_system_ram { "offload" } else { "" },
        card.backend.id(),
        card.class.id(),
        device.map_or("", |device| &device.vendor),
        match device.map_or("", |device| &device.architecture) {
            // The M3 brought registers that are allocated on demand, which unpacking gains from.
            "apple-m1" | "apple-m2" => "before-m3",
            architecture => architecture,
        },
        &model.quant.id,
        model.quant.kernel.id(),
        if link == Some(LinkKind::Fabric) { "fabric" } else { "pcie" },
    ])
}

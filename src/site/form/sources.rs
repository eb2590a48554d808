//! Where the chosen presets' figures come from, and which of them are weak.

use tokenpace::catalog::Source;
use tokenpace::setup::Setup;

use crate::widgets::{Part, group, link, paragraph, several, span};

pub fn sources(setup: &Setup) -> Part {
    let mut entries = Vec::new();
    if let Some(model) = &setup.model {
        entries.extend(model.preset.map(|preset| doubted(&preset.name, &preset.source)));
        let quant = model.quant;
        entries.push(entry(&quant.name, &quant.source, quant.source.caveat.as_slice()));
    }
    let cards = setup.machine.iter().flat_map(|machine| &machine.cards);
    let devices = cards.filter_map(|card| card.preset);
    entries.extend(devices.map(|device| doubted(device.short_name(), &device.source)));

    if entries.is_empty() {
        return paragraph("sources", "These speeds are used as you give them.");
    }
    group("sources", vec![span("", "Sources: "), several(entries)])
}

fn doubted(name: &str, source: &Source) -> Part {
    entry(name, source, &source.doubts())
}

fn entry(name: &str, source: &Source, remarks: &[String]) -> Part {
    let name = source.urls.first().map_or_else(|| span("", name), |url| link(name, url));
    several(vec![name, span("", &format!(". {} ", remarks.join(" ")))])
}

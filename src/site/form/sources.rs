//! Where the chosen presets' figures come from, and which of them are weak.

use tokenpace::answer::SetupAnswer;
use tokenpace::catalog::{Model, Source};
use tokenpace::setup::Setup;

use crate::state::app;
use crate::widgets::{Part, group, link, live, paragraph, paragraphs, several, showing, span};

#[derive(PartialEq)]
struct Entry {
    name: &'static str,
    url: Option<&'static String>,
    remarks: String,
}

pub fn sources() -> Part {
    let presets = showing(
        || app().with(|it| entries(it.setup())),
        |entries| match &entries[..] {
            [] => paragraph("sources", "These speeds are used as you give them."),
            _ => several(entries.iter().map(Entry::view).collect()),
        },
    );
    several(vec![presets, live(|| paragraphs("sources", &app().later(SetupAnswer::origins)))])
}

fn entries(setup: &Setup) -> Vec<Entry> {
    let mut entries = Vec::new();
    if let Some(model) = &setup.model {
        entries.extend(
            model
                .preset
                .map(Model::complete)
                .map(|preset| Entry::new(&preset.name, &preset.source)),
        );
        let quant = model.quant.complete();
        let remarks = quant.source.caveat.clone().unwrap_or_default();
        entries.push(Entry { remarks, ..Entry::new(&quant.name, &quant.source) });
    }
    let cards = setup.machine.iter().flat_map(|machine| &machine.cards);
    let devices = cards.filter_map(|card| Some(card.preset?.complete()));
    entries.extend(devices.map(|device| Entry::new(device.short_name(), &device.source)));
    entries
}

impl Entry {
    fn new(name: &'static str, source: &'static Source) -> Self {
        Self { name, url: source.urls.first(), remarks: source.doubts().join(" ") }
    }

    fn view(&self) -> Part {
        let name = self.url.map_or_else(|| span("", self.name), |url| link(self.name, url));
        let mark = if self.remarks.is_empty() { '.' } else { ':' };
        group("sources", vec![name, span("", &format!("{mark} {}", self.remarks))])
    }
}

//! What a machine was seen to cost.

use serde::{Deserialize, Serialize};

/// A line of `data/prices.json` or `data/rents.json`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Quote {
    /// The id of a device.
    pub device: String,
    pub memory_gb: f64,
    /// What the money buys and then, after a comma, on what terms: "card, used". Of a rent, its host.
    pub what: String,
    pub usd: f64,
    pub kind: QuoteKind,
    /// "2026-10", or "2026-10-20".
    pub date: String,
    /// An address, or words where there is none.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum QuoteKind {
    Launch,
    /// What sellers asked on that date.
    Street,
    /// A cloud's list price, for one GPU and one hour.
    Cloud,
    /// The same from a marketplace's cheapest host or tier.
    Marketplace,
}

impl Quote {
    /// "Oct 2026".
    pub fn month(&self) -> String {
        const NAMES: [&str; 12] =
            ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
        let months = self.months().saturating_sub(1);
        format!("{} {}", NAMES[months % 12], months / 12)
    }

    /// The year times twelve, and the month.
    pub(crate) fn months(&self) -> usize {
        let parts = self.date.split('-').take(2).filter_map(|part| part.parse::<usize>().ok());
        parts.fold(0, |months, part| months * 12 + part)
    }
}

impl QuoteKind {
    pub fn id(self) -> &'static str {
        match self {
            Self::Launch => "launch",
            Self::Street => "street",
            Self::Cloud => "cloud",
            Self::Marketplace => "marketplace",
        }
    }
}

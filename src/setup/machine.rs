//! The devices that a model runs on, what joins them, and the RAM beside them.

use super::Card;
use crate::catalog::{self, Backend, Catalog, Engine, Link, LinkKind};
use crate::scenario::{Key, Problem, Settings, Value};
use crate::units::Bytes;

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    /// One entry for each device that the link lists. Never empty.
    pub cards: Vec<Card>,
    pub split: Split,
    /// Separate machines that the devices are spread over.
    pub nodes: f64,
    pub link: Link,
    /// System RAM and its CPU.
    pub ram: Card,
    /// The typed share of each device's memory that may be used.
    pub usable: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Layer,
    Tensor,
}

const OPENING_EXAMPLE: &str = "rtx-3090";

// These assumptions are labelled wherever they decide an answer.
const USUAL_SLOT: Link = Link { kind: LinkKind::Pcie, gbs: 32.0 };
/// 10 Gbit/s Ethernet.
const USUAL_NETWORK: Link = Link { kind: LinkKind::Network, gbs: 1.25 };
/// No PCIe slot is faster, so a faster link between cards is a bridge.
const FASTEST_SLOT_GBS: f64 = 64.0;

impl Machine {
    pub(super) fn new(settings: &Settings, engine: Engine) -> Result<Self, Problem> {
        let ram = Card::system_ram(settings);
        let mut cards: Vec<Card> = match settings.get(Key::Device) {
            Some(Value::Devices(devices)) => {
                devices.iter().map(|device| Card::preset(device, settings)).collect()
            }
            _ if settings.has(Key::Bandwidth) => vec![Card::custom(settings, engine)],
            _ => vec![Card::preset(
                catalog::by_id(&Catalog::bundled().devices, OPENING_EXAMPLE),
                settings,
            )],
        };
        let listed = cards.len() as f64;
        let count = settings.number(Key::Gpus).unwrap_or(listed);
        if count % listed != 0.0 {
            return Err(Problem::new(
                Key::Gpus,
                format!("must be a multiple of the {listed} devices listed"),
            ));
        }
        for card in &mut cards {
            card.count = count / listed;
        }

        let own_machines =
            cards.iter().filter(|card| !card.class.is_card()).map(|card| card.count).sum::<f64>();
        let nodes = settings.number(Key::Nodes).unwrap_or(1.0).max(own_machines);
        if nodes > count {
            return Err(Problem::new(
                Key::Nodes,
                format!("is more than the number of GPUs in all, which is {count}"),
            ));
        }
        if cards[0].class.is_card() && cards[0].backend == Backend::Cpu && engine != Engine::Simple
        {
            cards = vec![Card { preset: cards[0].preset, ..ram }];
        }
        let split = match (settings.choice(Key::Split), engine) {
            (Some("tensor"), _) | (None, Engine::Server | Engine::Simple) => Split::Tensor,
            _ => Split::Layer,
        };
        let link = link(&cards, nodes, settings.number(Key::Link));
        Ok(Self { cards, split, nodes, link, ram, usable: settings.share(Key::Usable) })
    }

    pub fn count(&self) -> f64 {
        self.cards.iter().map(|card| card.count).sum()
    }

    /// The devices that work on each layer at the same time.
    pub fn ways(&self) -> f64 {
        if self.split == Split::Tensor { self.count() } else { 1.0 }
    }

    /// The memory of all its devices, as sold.
    pub fn memory(&self) -> Option<Bytes> {
        self.cards.iter().map(|card| Some(card.memory? * card.count)).sum()
    }

    pub fn rated_watts(&self) -> Option<f64> {
        self.cards.iter().map(|card| Some(card.preset?.watts? * card.count)).sum()
    }

    /// The slot through which the first card reaches system RAM.
    pub fn slot(&self) -> Link {
        let own = self.cards[0].preset.and_then(|device| device.link);
        [Some(self.link), own]
            .into_iter()
            .flatten()
            .find(|link| link.kind == LinkKind::Pcie)
            .unwrap_or(USUAL_SLOT)
    }

    /// "2 × RTX 3090", or "M4 Max (40-core GPU) 64 GB".
    pub fn title(&self) -> String {
        self.cards.iter().map(Card::title).collect::<Vec<_>>().join(" + ")
    }
}

fn link(cards: &[Card], nodes: f64, typed_gbs: Option<f64>) -> Link {
    let over_network = nodes > 1.0 || !cards[0].class.is_card();
    let usual = if over_network { USUAL_NETWORK } else { USUAL_SLOT };
    let own = |card: &Card| {
        let link = card.preset.and_then(|device| device.link);
        link.filter(|link| (link.kind == LinkKind::Network) == over_network).unwrap_or(usual)
    };
    let slowest = cards.iter().map(own).min_by(|a, b| a.gbs.total_cmp(&b.gbs)).unwrap_or(usual);
    match typed_gbs {
        None => slowest,
        Some(gbs) if over_network => Link { kind: LinkKind::Network, gbs },
        Some(gbs) if gbs > FASTEST_SLOT_GBS => Link { kind: LinkKind::Fabric, gbs },
        Some(gbs) => Link { kind: LinkKind::Pcie, gbs },
    }
}

impl Split {
    pub fn id(self) -> &'static str {
        match self {
            Self::Layer => "layer",
            Self::Tensor => "tensor",
        }
    }
}

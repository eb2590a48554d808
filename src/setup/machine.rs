//! The devices that a model runs on, what joins them, and the RAM beside them.

use super::{Basis, Card, Layout};
use crate::catalog::{self, Backend, Catalog, Class, Device, Engine, Link, LinkKind, Spec};
use crate::scenario::{Key, Problem, Settings, Value};
use crate::units::Bytes;

/// One replica of a deployment, which is mostly all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    /// One entry for each kind of device, those with memory of their own first. Never empty.
    pub cards: Vec<Card>,
    pub split: Split,
    /// Separate machines that the devices are spread over.
    pub nodes: f64,
    /// The machines of all the replicas.
    pub all_nodes: f64,
    pub layout: Layout,
    pub link: Link,
    /// System RAM and its CPU. On a chip with unified memory, that memory and the chip’s CPU.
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
/// One port of 400 Gbit/s, as data-centre machines have.
const INFINIBAND: Link = Link { kind: LinkKind::Network, gbs: 50.0 };
/// 40 Gbit/s, which every Mac with Apple silicon has at least.
const THUNDERBOLT: Link = Link { kind: LinkKind::Network, gbs: 5.0 };
/// No PCIe slot is faster, so a faster link between cards is a bridge.
const FASTEST_SLOT_GBS: f64 = 64.0;

/// As many as a server's board has slots for.
const MOST_CARDS_A_BOX: f64 = 8.0;
/// As many Macs or Sparks as can be cabled each to each, or through one small switch.
const MOST_IN_A_CLUSTER: f64 = 4.0;

impl Machine {
    pub(super) fn new(settings: &Settings, spec: &Spec) -> Result<Self, Problem> {
        let mut layout = Layout::new(settings);
        let mut cards = cards(settings, spec.engine, &layout)?;
        let mut all_nodes = nodes(&cards, settings)?;
        let mut nodes = one_replica(&mut cards, all_nodes, layout.replicas)?;
        let main = cards[0];
        let ram = if main.is_unified() { main.own_cpu() } else { Card::system_ram(settings) };
        if main.class.is_card() && main.backend == Backend::Cpu && spec.engine != Engine::Simple {
            (cards, nodes, all_nodes) = (vec![Card { preset: main.preset, ..ram }], 1.0, 1.0);
            layout = Layout::new(&Settings::default());
        }
        let count: f64 = cards.iter().map(|card| card.count).sum();
        let split = match (settings.choice(Key::Split), spec.engine) {
            _ if layout.stages > 1.0 && layout.stages == count => Split::Layer,
            _ if layout.stages * layout.groups > 1.0 => Split::Tensor,
            _ if !spec.splits_tensors => Split::Layer,
            (Some("tensor"), _) | (None, Engine::Server | Engine::Simple) => Split::Tensor,
            _ => Split::Layer,
        };
        let link = link(&cards, nodes, settings.number(Key::Link));
        Ok(Self {
            cards,
            split,
            nodes,
            all_nodes,
            layout,
            link,
            ram,
            usable: settings.share(Key::Usable),
        })
    }

    /// The device that the runtime starts on, which also works on whatever is in system RAM.
    pub fn main_card(&self) -> &Card {
        &self.cards[0]
    }

    pub(crate) fn is_mixed(&self) -> bool {
        self.cards.len() > 1
    }

    /// The kind of device that it is made of, if it has only one.
    pub fn only_card(&self) -> Option<&Card> {
        if self.is_mixed() { None } else { self.cards.first() }
    }

    /// The preset that all its devices are.
    pub fn preset(&self) -> Option<&'static Device> {
        self.only_card()?.preset
    }

    /// Whether its devices are all cards, with system RAM beside them as a second pool.
    pub fn has_system_ram(&self) -> bool {
        self.cards.iter().all(|card| card.class.is_card())
    }

    /// Whether it is one chip whose GPU and CPU share their memory.
    pub(crate) fn is_unified(&self) -> bool {
        self.count() == 1.0 && self.main_card().is_unified()
    }

    /// Whether enough is known of every device's compute to give a prefill speed.
    pub(crate) fn has_compute(&self) -> bool {
        self.cards.iter().all(|card| card.compute != Basis::Unknown)
    }

    /// The most devices of its kind that can be put together: cards in the boxes that it has, or
    /// whole machines in a cluster.
    pub fn most_gpus(&self) -> f64 {
        let most = |card: &Card| match card.class {
            Class::Laptop | Class::Phone | Class::Cpu => 1.0,
            Class::Integrated | Class::TwoDie => MOST_IN_A_CLUSTER,
            Class::Desktop | Class::Workstation | Class::Hbm => MOST_CARDS_A_BOX * self.nodes,
        };
        self.cards.iter().map(most).fold(f64::INFINITY, f64::min)
    }

    pub fn count(&self) -> f64 {
        self.cards.iter().map(|card| card.count).sum()
    }

    /// The devices that work on each layer at the same time.
    pub fn ways(&self) -> f64 {
        if self.split == Split::Tensor { self.count() / self.layout.stages } else { 1.0 }
    }

    /// Those of them that work on one chat's attention.
    pub(crate) fn attention_ways(&self) -> f64 {
        self.ways() / self.layout.groups
    }

    /// The parts of the model that a token passes in turn, each on devices of its own.
    pub fn stages(&self) -> f64 {
        self.count() / self.ways()
    }

    /// What joins the devices that share a layer. Stages keep that off the network where they can.
    pub(crate) fn tensor_link(&self) -> Link {
        let is_inside = self.nodes > 1.0 && self.ways() * self.nodes <= self.count();
        if is_inside { link(&self.cards, 1.0, None) } else { self.link }
    }

    /// The memory of all its devices, as sold.
    pub fn memory(&self) -> Option<Bytes> {
        self.cards.iter().map(|card| Some(card.memory? * card.count)).sum()
    }

    /// The memory that all its devices report to a runtime.
    pub(crate) fn reported(&self) -> Option<Bytes> {
        self.cards.iter().map(|card| Some(card.reported()? * card.count)).sum()
    }

    /// Its presets as a link lists them: each as often as it takes to keep their proportions.
    pub(super) fn listed(&self) -> Option<Vec<&'static Device>> {
        let divides_all = |part: &f64| self.cards.iter().all(|card| card.count % part == 0.0);
        let mut parts = (1..=self.main_card().count as u32).rev().map(f64::from);
        let part = parts.find(divides_all).unwrap_or(1.0);
        let mut listed = Vec::new();
        for card in &self.cards {
            listed.resize(listed.len() + (card.count / part) as usize, card.preset?);
        }
        Some(listed)
    }

    pub fn rated_watts(&self) -> Option<f64> {
        self.cards
            .iter()
            .map(|card| Some(card.preset?.watts? * card.count * self.layout.replicas))
            .sum()
    }

    /// The slot through which the main card reaches system RAM.
    pub fn slot(&self) -> Link {
        let own = self.main_card().preset.and_then(|device| device.link);
        [Some(self.link), own]
            .into_iter()
            .flatten()
            .find(|link| link.kind == LinkKind::Pcie)
            .unwrap_or(USUAL_SLOT)
    }

    /// "2 × RTX 3090", or "M4 Max (40-core GPU) 64 GB".
    pub fn title(&self) -> String {
        let one = self.cards.iter().map(Card::title).collect::<Vec<_>>().join(" + ");
        let replicas = self.layout.replicas;
        if replicas > 1.0 { format!("{replicas} replicas of {one}") } else { one }
    }
}

/// Each kind of device once, with its count.
fn cards(settings: &Settings, engine: Engine, layout: &Layout) -> Result<Vec<Card>, Problem> {
    let mut cards: Vec<Card> = Vec::new();
    match settings.get(Key::Device) {
        Some(Value::Devices(devices)) => {
            for device in devices {
                if let Some(same) = cards.iter_mut().find(|card| card.preset == Some(device)) {
                    same.count += 1.0;
                    continue;
                }
                let cards_end = cards.partition_point(|card| card.class.is_card());
                let place = if device.class.is_card() { cards_end } else { cards.len() };
                cards.insert(place, Card::preset(device, settings, engine));
            }
        }
        _ if settings.has(Key::Bandwidth) => cards.push(Card::custom(settings, engine)),
        _ => {
            let device = catalog::by_id(&Catalog::figures().devices, OPENING_EXAMPLE);
            cards.push(Card::preset(device, settings, engine));
        }
    }
    let listed: f64 = cards.iter().map(|card| card.count).sum();
    // One device stands for as many as the layout takes. A list is one replica, whole.
    let unit = if listed == 1.0 { layout.fewest_gpus() } else { listed * layout.replicas };
    let one_each = (settings.number(Key::Nodes).unwrap_or(1.0) / unit).ceil() * unit;
    let count = settings.number(Key::Gpus).unwrap_or(one_each);
    for card in &mut cards {
        card.count = card.count * count / listed;
        if card.count.fract() != 0.0 {
            let cause = format!("must be a multiple of the {listed} devices listed");
            return Err(Problem::new(Key::Gpus, cause));
        }
    }
    layout.check(count)?;
    Ok(cards)
}

/// Leaves the devices of one replica, and gives the machines that they are spread over.
fn one_replica(cards: &mut [Card], nodes: f64, replicas: f64) -> Result<f64, Problem> {
    for card in cards {
        card.count /= replicas;
        if card.count.fract() != 0.0 {
            return Err(Problem::new(
                Key::Replicas,
                "must divide the number of each kind of device".into(),
            ));
        }
    }
    if nodes % replicas != 0.0 && replicas % nodes != 0.0 {
        let cause = format!("must divide the {nodes} machines, or be a multiple of them");
        return Err(Problem::new(Key::Replicas, cause));
    }
    Ok((nodes / replicas).ceil())
}

/// A chip with unified memory is a machine of its own, and any cards need one more.
fn nodes(cards: &[Card], settings: &Settings) -> Result<f64, Problem> {
    let count: f64 = cards.iter().map(|card| card.count).sum();
    let chips: f64 = cards.iter().filter(|card| !card.class.is_card()).map(|card| card.count).sum();
    let fewest = if chips < count { chips + 1.0 } else { chips };
    let nodes = settings.number(Key::Nodes).unwrap_or(1.0).max(fewest);
    if nodes > count {
        let cause = format!("is more than the number of GPUs in all, which is {count}");
        return Err(Problem::new(Key::Nodes, cause));
    }
    Ok(nodes)
}

fn link(cards: &[Card], nodes: f64, typed_gbs: Option<f64>) -> Link {
    let over_network = nodes > 1.0 || !cards[0].class.is_card();
    let usual = |card: &Card| match card.class {
        _ if !over_network => USUAL_SLOT,
        _ if card.is_mac() => THUNDERBOLT,
        Class::Hbm => INFINIBAND,
        _ => USUAL_NETWORK,
    };
    let own = |card: &Card| {
        let link = card.preset.and_then(|device| device.link);
        link.filter(|link| (link.kind == LinkKind::Network) == over_network).unwrap_or(usual(card))
    };
    let slowest =
        cards.iter().map(own).min_by(|a, b| a.gbs.total_cmp(&b.gbs)).unwrap_or(USUAL_SLOT);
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

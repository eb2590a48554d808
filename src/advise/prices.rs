//! What a machine costs to buy or to rent: the user's own price, or the one that was last seen.

use std::sync::OnceLock;

use super::{Row, Table};
use crate::catalog::{Device, Quote, QuoteKind};
use crate::print::{cents, count, counted, dollars};
use crate::ranking::ranked;
use crate::scenario::{Changes, Hosts, Key, OwnPrice, Settings, Value, View};
use crate::setup::{Card, Machine, Setup};
use crate::table::Cell;
use crate::units::GIB;

/// A launch price stands for today's only while it is at most this many months older than the
/// newest quote. Of the machines launched before that, many have since been repriced.
const LAUNCH_LASTS: usize = 3;

/// Of a whole setup.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Price {
    pub usd: f64,
    /// False where it rests on an old launch price.
    pub is_current: bool,
    /// Whether it is for cards, and nothing was said of the computer around them.
    pub lacks_pc: bool,
    counted: String,
    /// The quote behind it, or the least current of several. The user's own price has none.
    quote: Option<&'static Quote>,
}

/// One device in one of its sizes, which is what has a price.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Product {
    device: &'static Device,
    memory_gb: f64,
    terms: Terms,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Terms {
    Sale,
    /// By the hour.
    Rent(Hosts),
}

impl Price {
    /// `None` unless each of its devices has a price.
    pub fn of(settings: &Settings, machine: &Machine) -> Option<Self> {
        let (mut usd, mut quote) = (0.0, None::<&Quote>);
        for card in &machine.cards {
            let (each, own_quote) = Product::of_card(card)?.price(settings)?;
            usd += each * card.count * machine.layout.replicas;
            if quote.is_none_or(is_current) {
                quote = own_quote.or(quote);
            }
        }
        let (devices, pc) = (
            machine.count() * machine.layout.replicas,
            settings.number(Key::Pc).filter(|usd| *usd > 0.0),
        );
        let whole = quote.and_then(|quote| quote.what.split(',').next()).unwrap_or("computer");
        let cards = if devices > 1.0 { counted(devices, "card") } else { "card".into() };
        // A workstation may be listed by its GPU, and sold only whole.
        let is_cards =
            machine.has_system_ram() && !Product::of_card(machine.main_card())?.is_sold_whole();
        let counted = match (is_cards, pc) {
            (true, None) => format!("{cards} alone"),
            (true, Some(pc)) => {
                usd += pc * machine.all_nodes;
                format!("{cards} and a {} PC", dollars(pc))
            }
            (false, _) if machine.is_mixed() => "its devices alone".into(),
            (false, _) if devices > 1.0 => format!("{} × {whole}", count(devices)),
            (false, _) => whole.into(),
        };
        let lacks_pc = is_cards && !settings.has(Key::Pc);
        Some(Self { usd, is_current: quote.is_none_or(is_current), lacks_pc, counted, quote })
    }

    /// The value of `price`, which is for all of a machine.
    pub fn typed(usd: f64) -> Self {
        Self { usd, is_current: true, lacks_pc: false, counted: "all of it".into(), quote: None }
    }

    pub fn cell(&self) -> Cell {
        Cell::number(self.usd, "$", dollars(self.usd))
    }

    /// "card alone, street price of Oct 2026".
    pub fn describe(&self) -> String {
        let Some(quote) = self.quote else { return format!("{}, your price", self.counted) };
        let doubt = if quote.source == "recalled" { " (recalled)" } else { "" };
        format!("{}, {} price of {}{doubt}", self.counted, quote.kind.id(), quote.month())
    }
}

impl Product {
    /// What the machine of a search's row is made of.
    pub fn of_row(settings: &Settings, row: &Changes) -> Option<Self> {
        let product =
            Self::of_card(Setup::new(&settings.changed(row)).ok()?.machine?.only_card()?)?;
        Some(if settings.view() == View::Serve { product.rented(settings) } else { product })
    }

    pub(super) fn new(device: &'static Device, memory_gb: f64) -> Self {
        Self { device, memory_gb, terms: Terms::Sale }
    }

    pub(super) fn rented(self, settings: &Settings) -> Self {
        Self { terms: Terms::Rent(settings.chosen().unwrap_or(Hosts::Clouds)), ..self }
    }

    /// What the user's own price is for.
    pub fn label(self) -> &'static str {
        match self.terms {
            Terms::Sale => "Your price for one, in dollars",
            Terms::Rent(_) => "Your price for one GPU and one hour, in dollars",
        }
    }

    /// Which of its quotes stands in for the user's price.
    pub fn rule(self) -> &'static str {
        match self.terms {
            _ if self.seen().next().is_none() => "No price is known for it.",
            _ if self.listed().is_none() => "No cloud’s price is known for it, only these.",
            Terms::Sale => {
                "Without yours, the marked one is used: the middle of the latest month’s."
            }
            Terms::Rent(Hosts::Clouds) => {
                "Without yours, the marked one is used: the middle of the clouds’ prices."
            }
            Terms::Rent(Hosts::Cheapest) => "Without yours, the marked one is used: the lowest.",
        }
    }

    fn of_card(card: &Card) -> Option<Self> {
        Some(Self::new(card.preset?, card.memory?.0 / GIB))
    }

    /// "RTX 3090 24 GB".
    pub fn name(self) -> String {
        let (name, size) = (self.device.short_name(), format!(" {} GB", count(self.memory_gb)));
        format!("{}{size}", name.trim_end_matches(&size))
    }

    /// The price that the user has set. Of two, the later counts.
    pub fn own_price(self, settings: &Settings) -> Option<f64> {
        OwnPrice::all(settings, self.key()).iter().rfind(|own| self.is(own)).map(|own| own.usd)
    }

    /// Sets the user's price or, with `None`, goes back to the listed one.
    pub fn pricing(self, settings: &Settings, usd: Option<f64>) -> Changes {
        let Self { device, memory_gb, .. } = self;
        let others = OwnPrice::all(settings, self.key()).into_iter().filter(|own| !self.is(own));
        let all = others.chain(usd.map(|usd| OwnPrice { device, memory_gb, usd }));
        let list = all.map(|own| own.to_string()).collect::<Vec<_>>().join(",");
        Changes::default().and_maybe(self.key(), (!list.is_empty()).then_some(Value::Text(list)))
    }

    /// Every price that was seen, with the one that is used marked.
    pub fn quotes(self) -> Table {
        let listed = self.listed();
        let shown = if self.terms == Terms::Sale { dollars } else { cents };
        let row = |quote: &'static Quote| {
            let address = quote.source.split(' ').find(|word| word.starts_with("https://"));
            let host = address.and_then(|address| address.split('/').nth(2));
            let cells = vec![
                Cell::number(quote.usd, "$", shown(quote.usd)),
                quote.what.as_str().into(),
                quote.kind.id().into(),
                quote.date.as_str().into(),
                host.unwrap_or(&quote.source).into(),
            ];
            let links = address.map(|address| (4, address.into())).into_iter().collect();
            Row { links, is_current: listed == Some(quote), ..Row::of(cells) }
        };
        let columns = ["Price", "For", "Kind", "Date", "Source"];
        Table::new(format!("Prices of {}", self.name()), &columns, self.seen().map(row).collect())
    }

    /// Whether its price is the user's, a street price or a recent launch price.
    pub(super) fn is_priced_today(self, settings: &Settings) -> bool {
        self.price(settings).is_some_and(|(_, quote)| quote.is_none_or(is_current))
    }

    pub(super) fn price(self, settings: &Settings) -> Option<(f64, Option<&'static Quote>)> {
        let listed = || self.listed().map(|quote| (quote.usd, Some(quote)));
        self.own_price(settings).map(|usd| (usd, None)).or_else(listed)
    }

    fn key(self) -> Key {
        if self.terms == Terms::Sale { Key::Prices } else { Key::Rents }
    }

    /// The middle one of those that count, since single listings stray far both ways. Rents count
    /// only beside their like, or a GPU would win for being on a marketplace.
    fn listed(self) -> Option<&'static Quote> {
        let rank = |quote: &Quote| (quote.kind == QuoteKind::Street, quote.months());
        let best = self.seen().map(rank).max()?;
        let counted = self.seen().filter(|quote| match self.terms {
            Terms::Sale => rank(quote) == best,
            Terms::Rent(hosts) => hosts == Hosts::Cheapest || quote.kind == QuoteKind::Cloud,
        });
        let by_price = ranked(counted.map(|quote| (quote.usd, quote)).collect());
        let middle = by_price.len().checked_sub(1)? / 2;
        Some(by_price[if self.terms == Terms::Rent(Hosts::Cheapest) { 0 } else { middle }])
    }

    /// The quotes are in the order of their devices' ids, so a search need not read them all.
    fn seen(self) -> impl Iterator<Item = &'static Quote> {
        let all = if self.terms == Terms::Sale { Quote::bundled() } else { Quote::rents() };
        let id = &self.device.id;
        let onwards = all[all.partition_point(|quote| quote.device < *id)..].iter();
        let of_device = onwards.take_while(move |quote| quote.device == *id);
        of_device.filter(move |quote| quote.memory_gb == self.memory_gb)
    }

    fn is_sold_whole(self) -> bool {
        self.seen().any(|quote| !quote.what.starts_with("card"))
    }

    fn is(self, own: &OwnPrice) -> bool {
        (self.device, self.memory_gb) == (own.device, own.memory_gb)
    }
}

fn is_current(quote: &Quote) -> bool {
    static NEWEST: OnceLock<usize> = OnceLock::new();
    let newest =
        NEWEST.get_or_init(|| Quote::bundled().iter().map(Quote::months).max().unwrap_or(0));
    quote.kind == QuoteKind::Street || quote.months() + LAUNCH_LASTS >= *newest
}

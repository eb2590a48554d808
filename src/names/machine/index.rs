//! The devices by the words of their ids, and which of them a name's words match.

use std::sync::OnceLock;

use super::said::Said;
use crate::catalog::{Catalog, Class, Device};
use crate::names::{cheapest, is_in, number_in, pattern};

/// Words that say who made it.
const BRANDS: [(&str, &str); 4] = [
    ("NVIDIA", "nvidia geforce rtx gtx tesla"),
    ("AMD", "amd radeon rx instinct"),
    ("Intel", "intel arc"),
    ("Apple", "apple mac macbook imac mbp mba ipad"),
];

/// Words that make another device. A name without one of these never means the device with it.
const VARIANTS: &str = "ti super xt xtx gre sff maxq max ultra plus oled d s g x m t v e sp";
/// The same, but people leave them out where only one device is left.
const FORMS: &str = "laptop pro ada quadro sxm pcie nvl server cpu air fe";
/// Words that come with names, and change nothing.
const FILLERS: &str = "gpu gpus graphics card with w generation edition blackwell workstation hbm
    tensor core ram memory vram unified mini studio chip developer kit dev ai oam hgx of gb model b
    raspberry mesa qualcomm mediatek valve founders processor mhz design";

struct Entry {
    device: &'static Device,
    /// The words of its id that a name must have.
    keys: Vec<String>,
    /// Those of its id and its name.
    words: Vec<String>,
    marks: Vec<String>,
    width: Option<f64>,
    /// Whether its id tells it from a plainer card by its memory.
    is_sized: bool,
}

/// `rtx4070s` is rtx, 4070 and super. `mi300x` is mi300 and x.
pub fn words(name: &str) -> Vec<String> {
    let rewrites = [
        (pattern!(r"\b0x[\da-f]+"), ""),
        (pattern!(r"\bmax ?q\b"), "maxq"),
        (pattern!(r"\b(macbook|mac|ipad) ?(pro|air)\b"), "$1"),
        (pattern!(r"\b(sxm|hbm|pcie|gddr) ?\d[ex]?\b"), "$1"),
        (pattern!(r"\b(mobile|notebook)\b"), "laptop"),
        (pattern!(r"(\d{4})m\b"), "$1 laptop"),
        (pattern!(r"(\d{4})( ?ti)? ?s\b"), "$1$2 super"),
        (pattern!(r"tisuper"), "ti super"),
        (pattern!(r"\brpi"), "pi"),
    ];
    let name = rewrites.iter().fold(name.to_owned(), |name, (from, to)| from.replace(&name, to));
    let word = pattern!(r"\b(?:gb|gh|mi|ddr|[a-z])\d+|[a-z]+|\d+");
    word.words(&name)
}

fn entries() -> &'static [Entry] {
    static ENTRIES: OnceLock<Vec<Entry>> = OnceLock::new();
    ENTRIES.get_or_init(|| Catalog::named().devices.iter().map(Entry::new).collect())
}

fn is_mark(word: &str) -> bool {
    is_in(VARIANTS, word) || is_in(FORMS, word)
}

fn maker(word: &str) -> Option<&'static str> {
    BRANDS.iter().find(|(_, brands)| is_in(brands, word)).map(|(maker, _)| *maker)
}

fn is_model_number(word: &str) -> bool {
    let is_year = word.parse().is_ok_and(|year: u32| (2015..2030).contains(&year));
    word.bytes().filter(u8::is_ascii_digit).count() >= 3 && !is_year
}

impl Entry {
    fn new(device: &'static Device) -> Self {
        let id = Said::new(&device.id);
        let own = words(&id.name);
        let is_key =
            |word: &&String| !is_mark(word) && maker(word).is_none() && *word != "raspberry";
        let keys = own.iter().filter(is_key).cloned().collect();
        let marks = own.iter().filter(|word| is_mark(word)).cloned().collect();
        let words = [own, words(&Said::new(&device.name.to_ascii_lowercase()).name)].concat();
        Self {
            device,
            keys,
            words,
            marks,
            width: id.width,
            is_sized: id.memory_gb.is_some() && device.class.is_card(),
        }
    }

    fn is_named_in(&self, words: &[String]) -> bool {
        let is_maker = |maker: &str| maker == self.device.vendor || self.device.vendor == "Generic";
        self.keys.iter().all(|key| words.contains(key))
            && words.iter().filter_map(|word| maker(word)).all(is_maker)
    }

    /// The words that the name leaves out; `None` where it means another device.
    fn omissions(&self, words: &[String]) -> Option<usize> {
        // "A10" and "M4" are phones too, so a name without a long number must stand alone.
        let is_short = !self.keys.iter().any(|key| is_model_number(key));
        let is_foreign = |word: &String| {
            let is_number = word.starts_with(|c: char| c.is_ascii_digit());
            let is_memory = number_in(word).is_some_and(|gb| self.device.memory_gb.contains(&gb));
            let is_plain = is_in(FILLERS, word) || maker(word).is_some() || is_memory;
            let is_chip = pattern!(r"^[a-z]\d+$").is_match(word);
            !self.words.contains(word)
                && !is_plain
                && (is_mark(word) || is_model_number(word) || (is_short && (is_chip || !is_number)))
        };
        let is_apple = self.device.vendor == "Apple";
        let is_tolerated = |word: &&String| match word.as_str() {
            "fe" => true,
            "pcie" => {
                self.device.class.is_card()
                    && !self.marks.iter().any(|mark| mark == "sxm")
                    && self.device.class != Class::Hbm
            }
            "sxm" => self.device.class == Class::Hbm && self.marks.is_empty(),
            "laptop" | "air" => is_apple && self.device.class != Class::Phone,
            _ => false,
        };
        let missing: Vec<&String> =
            self.marks.iter().filter(|mark| !words.contains(mark)).collect();
        let is_needed = |mark: &&String| is_in(VARIANTS, mark) || (is_apple && *mark == "pro");
        let is_another = words.iter().filter(|word| !is_tolerated(word)).any(is_foreign);
        (!is_another && !missing.iter().any(is_needed))
            .then_some(missing.len() + usize::from(self.is_sized))
    }
}

/// The devices that the name could mean, each with the number of words that it leaves out.
pub fn matches(said: &Said) -> Vec<(usize, &'static Device)> {
    let words = words(&said.name);
    let named = entries().iter().filter(|entry| entry.is_named_in(&words));
    let found: Vec<(usize, &Entry)> =
        named.filter_map(|entry| Some((entry.omissions(&words)?, entry))).collect();
    // "Jetson Orin Nano" has all the words of "Jetson Nano", and more.
    let most_keys = found.iter().map(|(_, entry)| entry.keys.len()).max();
    let has_number = |number: f64| {
        said.width == Some(number) || words.iter().any(|it| number_in(it) == Some(number))
    };
    let is_its_width = |entry: &Entry| entry.width.is_some_and(has_number);
    let knows_width = found.iter().any(|(_, entry)| is_its_width(entry));
    let is_left = |entry: &Entry| {
        // A Mac's cores may be its CPU's, but RAM's channels are what they are.
        let must_agree = knows_width || (said.width.is_some() && entry.device.vendor == "Generic");
        Some(entry.keys.len()) == most_keys && (!must_agree || is_its_width(entry))
    };
    found
        .into_iter()
        .filter(|(_, entry)| is_left(entry))
        .map(|(cost, it)| (cost, it.device))
        .collect()
}

/// Whether these words have the model number of a card that is none of `devices`.
pub fn names_another_card(name: &str, devices: &[&'static Device]) -> bool {
    let words = words(name);
    let is_card = |entry: &&Entry| {
        entry.device.class.is_card() && entry.keys.iter().any(|key| is_model_number(key))
    };
    let mut named = entries()
        .iter()
        .filter(is_card)
        .filter(|entry| entry.keys.iter().all(|key| words.contains(key)))
        .peekable();
    named.peek().is_some() && named.all(|entry| !devices.contains(&entry.device))
}

/// A device with the name's model number or, failing that, the nearest number of its series.
pub fn neighbour(said: &Said) -> Option<&'static Device> {
    let words = words(&said.name);
    let series = |word: &str| {
        if !is_model_number(word) {
            return None;
        }
        let digits = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let number: usize = digits.parse().ok()?;
        Some((word.get(..=word.len() - digits.len())?.to_owned(), digits.len(), number))
    };
    let distance = |entry: &'static Entry| {
        let makers: Vec<&str> = words.iter().filter_map(|word| maker(word)).collect();
        let unshared =
            entry.words.iter().filter(|word| is_mark(word) && !words.contains(word)).count();
        if entry.is_named_in(&words)
            && (!makers.is_empty() || entry.keys.iter().any(|key| key.len() > 3))
        {
            return Some((unshared, entry.device));
        }
        let (own, named) = (
            entry.keys.iter().find_map(|key| series(key))?,
            words.iter().find_map(|word| series(word))?,
        );
        let has_letter = own.0.len() > 1;
        let is_kin = (&own.0, own.1) == (&named.0, named.1)
            && (makers.contains(&entry.device.vendor.as_str())
                || (makers.is_empty() && has_letter));
        is_kin.then(|| (10 * own.2.abs_diff(named.2) + unshared, entry.device))
    };
    cheapest(entries().iter().filter_map(distance)).first().copied()
}

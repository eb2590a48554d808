//! What the user asks: the fields, reading their values, and the link.

mod choice;
mod field;
pub mod kind;
mod link;
mod named;
pub(crate) mod number;
mod offered;
mod own_model;
mod own_price;
mod pairs;
mod settings;
mod value;

pub use choice::{
    Axis, Choice, Embed, Hardware, Hosts, Precision, Sort, Statistic, Theme, Vendor, View,
};
pub(crate) use field::MOST_GPUS;
pub use field::{FIELDS, Field, Key, Scope};
pub use link::{MAX_LINK_BYTES, Reading, Unresolved};
pub use named::{Named, Unnamed};
pub use offered::{Among, Offered};
pub use own_model::OwnModel;
pub(crate) use own_price::OwnPrice;
pub use settings::{Changes, Settings};
pub use value::{Problem, Value};

/// One setup, and up to three more that are compared with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub first: Settings,
    /// Each is the first with some keys changed, so it follows the first in all the rest.
    pub others: Vec<Changes>,
}

/// What a link puts before the keys of each setup.
pub const PREFIXES: [&str; 4] = ["", "b.", "c.", "d."];

impl Scenario {
    pub fn setup_count(&self) -> usize {
        1 + self.others.len()
    }

    /// All the keys of the setup at `index`, where 0 is the first.
    pub fn settings(&self, index: usize) -> Settings {
        match index.checked_sub(1).and_then(|other| self.others.get(other)) {
            Some(changes) => self.first.changed(changes),
            None => self.first.clone(),
        }
    }

    /// A copy with changes made to the setup at `index`. Keys of the whole page go to the first.
    pub fn changed(&self, index: usize, changes: &Changes) -> Self {
        let mut copy = self.clone();
        for (key, value) in changes.iter() {
            let change = Changes::default().and_maybe(*key, value.clone());
            match index.checked_sub(1).and_then(|other| copy.others.get_mut(other)) {
                Some(other) if !key.is_shared() => *other = other.clone().then(&change),
                _ => copy.first = copy.first.changed(&change),
            }
        }
        copy
    }

    /// A copy without the setup at `index`. The others keep their answers.
    pub fn without(&self, index: usize) -> Self {
        let mut kept = (0..self.setup_count()).filter(|kept| *kept != index);
        let first = self.settings(kept.next().unwrap_or(0));
        let restate =
            |other: usize| self.others[other - 1].clone().completed(&first, &self.settings(other));
        Self { others: kept.map(restate).collect(), first }
    }

    pub fn without_page_keys(&self) -> Self {
        Self { first: self.first.only(|key| !key.is_of_the_page()), others: self.others.clone() }
    }
}

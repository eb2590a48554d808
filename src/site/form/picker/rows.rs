//! The rows of a picker's list.

use leptos::prelude::*;
use tokenpace::advise::presets::Entry;

use super::Picker;
use crate::widgets::{IntoPart, Part, group, nothing, several, span};

impl Picker {
    pub(super) fn options(self) -> Part {
        let (offers, mut rows) = (self.offers.get(), Vec::new());
        for (place, offer) in offers.iter().enumerate() {
            let starts_group = place == 0 || offers[place - 1].group != offer.group;
            if starts_group && !offer.group.is_empty() {
                rows.push(
                    view! { <li role="presentation" class="family">{offer.group}</li> }.into_part(),
                );
            }
            rows.push(self.option(place, offer));
        }
        several(rows)
    }

    fn option(self, place: usize, offer: &Entry) -> Part {
        let fit = match offer.fits {
            Some(true) => span("", " · fits"),
            Some(false) => span("bad", " · too big"),
            None => nothing(),
        };
        let doubt = if offer.is_unconfirmed { " · unconfirmed" } else { "" };
        let parts = vec![
            span("", &offer.name),
            group("muted", vec![span("", &format!("{}{doubt}", offer.detail)), fit]),
        ];
        let is_active =
            move || Some(if self.active.get() == Some(place) { "true" } else { "false" });
        view! { <li role="option" id=self.option_id(place) aria-selected=is_active on:click=move |_| self.take(place)>{several(parts)}</li> }.into_part()
    }
}

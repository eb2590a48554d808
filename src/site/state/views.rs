//! Going from one view to another by the site's own links.

use leptos::prelude::*;
use tokenpace::scenario::{Changes, Key, View};

use super::State;

const LOAD: [Key; 3] = [Key::Rate, Key::Batch, Key::Arrivals];

impl State {
    /// A load that was typed on Serve would swamp the visitor's own machine on the other pages. So
    /// each side keeps its own. Serve takes the other's only at first, or where that is a stream.
    pub fn switch_to(&self, view: View) {
        let (settings, is_leaving) =
            (self.peek().first().settings().clone(), self.view() == View::Serve);
        let mut changes = to_view(view);
        if is_leaving != (view == View::Serve) {
            let load = LOAD.into_iter().fold(Changes::default(), |load, key| {
                load.and_maybe(key, settings.get(key).cloned())
            });
            let other = self.other_load.try_update(|other| other.replace(load)).flatten();
            if is_leaving {
                changes = LOAD.into_iter().fold(changes, Changes::without);
            }
            if is_leaving || !(settings.has(Key::Rate) || settings.has(Key::Arrivals)) {
                changes = changes.then(&other.unwrap_or_default());
            }
        }
        self.choose(&changes);
    }
}

pub fn to_view(view: View) -> Changes {
    Changes::default().and_maybe(Key::View, (view != View::Calculator).then(|| view.into()))
}

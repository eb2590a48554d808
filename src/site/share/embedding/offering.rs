//! Choosing the inputs that an embed offers.

use leptos::prelude::*;
use tokenpace::answer::embed;
use tokenpace::scenario::{Among, FIELDS, Key, Offered};

use super::adder;
use super::row::row;
use crate::state::app;
use crate::widgets::{IntoPart, Part, group, live, several, showing, tick_box};

pub fn offering(all: RwSignal<Vec<Offered>>) -> Part {
    let keys = move || all.read().iter().map(|offered| offered.key).collect::<Vec<_>>();
    let in_view = RwSignal::new(embed::usual_inputs(app().peek().first().settings()));
    let offer = move |key: Key, is_offered: bool| {
        all.update(|all| {
            all.retain(|offered| offered.key != key);
            all.extend(is_offered.then(|| Offered::new(key, Among::Any)));
        });
    };
    let tick = move |key: Key| {
        tick_box(key.field().label, untrack(keys).contains(&key), move |it| offer(key, it))
    };
    let ticks = live(move || several(in_view.get().into_iter().map(tick).collect()));
    let mut others: Vec<Key> = FIELDS.iter().map(|field| field.key).collect();
    others.retain(|key| Offered::can_be(*key) && !in_view.read_untracked().contains(key));
    let names = others.iter().map(|key| key.field().label.into()).collect();
    let another = adder::menu("Another input", "Another input…", names, move |place| {
        let key = others[place];
        if !untrack(keys).contains(&key) {
            offer(key, true);
        }
        in_view.update(|keys| {
            keys.retain(|other| *other != key);
            keys.push(key);
        });
    });
    let row_of = move |Offered { key, among, .. }: Offered| {
        row(key, among, move |among| {
            all.maybe_update(|all| {
                let changed = all.iter_mut().find(|it| it.key == key && it.among != among);
                changed.map(|it| it.among = among).is_some()
            });
        })
    };
    let rows =
        showing(keys, move |_| untrack(|| several(all.get().into_iter().map(row_of).collect())));
    let choice =
        view! { <fieldset><legend>"The reader may change"</legend>{ticks}{another}</fieldset> };
    group("offering", vec![choice.into_part(), rows])
}

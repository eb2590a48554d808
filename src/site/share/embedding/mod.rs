//! The embed builder: what to show and to offer, a live preview, and the code and the address.

mod adder;
mod offering;
mod row;

use std::rc::Rc;
use std::time::Duration;

use leptos::html::Iframe;
use leptos::prelude::*;
use tokenpace::answer::embed;
use tokenpace::scenario::kind::Kind;
use tokenpace::scenario::{Changes, Embed, Key, Scenario, View};

use crate::state::app;
use crate::widgets::{
    Derived, IntoPart, Part, chip, code, copy_button, effect, group, nothing, paragraph, several,
    showing, tick_box, when,
};
use crate::{address, form};

/// The preview loads anew for each change, so it waits for a pause in typing.
const PAUSE: Duration = Duration::from_millis(300);

pub fn embedding() -> Part {
    let app = app();
    let opened = app.peek().first().settings().clone();
    let view = opened.view();
    let shown = if embed::has_results(view) { Embed::View } else { Embed::Answer };
    let options = RwSignal::new(Changes::of(Key::Embed, shown));
    let offered = RwSignal::new(opened.offered());
    let scenario =
        Derived::new(move || embed::framed(app.now().scenario(), &options.get(), &offered.get()));
    let choice = move |key: Key| {
        let Kind::Choice(choices) = key.field().kind else { return nothing() };
        // `view` is the last of the choices. The calculator has no results of its own, and the
        // other choices would show the calculator's setup in place of a search's.
        let choices = match (key, view) {
            (Key::Embed, View::Models | View::Find | View::Serve) => &choices[choices.len() - 1..],
            (Key::Embed, _) if shown != Embed::View => &choices[..choices.len() - 1],
            _ => choices,
        };
        let current = move || scenario.get().first.choice(key).map(String::from);
        let set = move |value| options.set(options.get().and_maybe(key, value));
        form::select("share", key, choices, Box::new(current), Rc::new(set))
    };
    let is_chart = move || scenario.get().first.chosen() == Some(Embed::Chart);
    let fields =
        vec![choice(Key::Embed), when(is_chart, move || choice(Key::Axis)), choice(Key::Theme)];
    several(vec![
        group("fields offered", fields),
        offering::offering(offered),
        results(scenario, preview(scenario)),
    ])
}

fn preview(scenario: Derived<Scenario>) -> Part {
    let (frame, is_phone) = (NodeRef::<Iframe>::new(), RwSignal::new(false));
    let show = move || {
        let (scenario, frame) = (scenario.get(), frame.get_untracked()?);
        frame.set_height(&embed::height(&scenario).to_string());
        // Setting `src` again would add to the visitor's history.
        frame.content_window()?.location().replace(&address::link(&scenario)).ok()
    };
    effect(move || {
        scenario.get();
        if let Ok(timer) = set_timeout_with_handle(move || _ = show(), PAUSE) {
            on_cleanup(move || timer.clear());
        }
    });
    let widths = move |&current: &bool| {
        let width = |label, phone| chip(label, phone == current, move || is_phone.set(phone));
        group("chips", vec![width("In an article", false), width("On a phone", true)])
    };
    let class = move || if is_phone.get() { "phone" } else { "" };
    let frame = view! { <iframe node_ref=frame class=class title="Preview of the embed"></iframe> };
    group("preview", vec![showing(move || is_phone.get(), widths), frame.into_part()])
}

/// The main button stands above the preview, which may be taller than the screen.
fn results(scenario: Derived<Scenario>, preview: Part) -> Part {
    let is_sized = RwSignal::new(false);
    let frame = Derived::new(move || embed::iframe(&address::site(), &scenario.get()));
    let html = move || {
        let script = is_sized.get().then(|| format!("\n{}", embed::script(&address::site())));
        format!("{}{}", frame.get(), script.unwrap_or_default())
    };
    let bare = move || address::link(&scenario.get());
    let sized = move |is_ticked| is_sized.set(is_ticked);
    let for_code = vec![
        copy_button("primary", "Copy embed code", html),
        tick_box("Add the script that sizes it to its content", false, sized),
    ];
    let for_address = vec![
        copy_button("", "Copy embed address", bare),
        paragraph("aside-note", "For platforms that take only a URL."),
    ];
    let texts = vec![code(html), code(bare), group("buttons", for_address)];
    several(vec![group("buttons", for_code), preview, group("embed-code", texts)])
}

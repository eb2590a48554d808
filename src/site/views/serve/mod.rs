//! Serve: the GPUs that a load takes, and what they cost.

mod commands;
mod inputs;

use tokenpace::answer::serving::{LoadChart, Planning};
use tokenpace::scenario::{Key, View};

use super::search::results::{OPEN, listing, recommendation, search};
use super::search::{page, price};
use crate::chart;
use crate::form::fields;
use crate::widgets::{
    Action, Derived, Part, fold, group, live, nothing, paragraph, paragraphs, section, several,
    showing, table, when,
};

const ROW_ACTIONS: &[Action] = &[OPEN, commands::SHOW, price::EDIT];
const PLANS: &str = "The cheapest first. Choose one to open it in the calculator.";
const UNPRICED: &str =
    "These meet your targets too. Give one a price, and it joins the list above.";
const API: &str = "Give an API’s prices for a million tokens, to see the same requests from there.";

pub fn serve() -> Part {
    let planning = search(View::Serve, Planning::of);
    let found = Derived::new(move || planning.get().finding());
    let has_plan = move || !found.get().picks.is_empty();
    let sureness = move || live(move || paragraphs("lead", &planning.get().sureness()));
    let has_price = move || !found.get().tables[0].rows.is_empty();
    let others = move || {
        let unpriced = listing(found, ("unpriced", 1), ROW_ACTIONS, || paragraph("lead", UNPRICED));
        group("finder", vec![unpriced, listing(found, ("misses", 2), &[], nothing)])
    };
    let results = vec![
        recommendation(found, &[commands::SHOW, price::EDIT]),
        when(has_plan, move || commands::section(planning)),
        charted("latency", move || planning.get().latency_chart()),
        charted("throughput", move || planning.get().throughput_chart()),
        listing(found, ("matches", 0), ROW_ACTIONS, || paragraph("lead", PLANS)),
        when(has_plan, move || api(planning)),
        when(has_plan, move || section("sureness", "How sure is this?", vec![sureness()])),
        when(has_price, move || group("folds", vec![fold("Other GPUs", others)])),
        when(move || !has_price(), others),
        commands::dialog(),
        price::dialog(),
    ];
    page(inputs::main(), ("More choices", inputs::more()), results)
}

/// The picks alone, for an embed.
pub fn framed_plan() -> Part {
    recommendation(search(View::Serve, |settings| Planning::of(settings).finding()), &[])
}

fn charted(id: &'static str, plot: impl Fn() -> Option<LoadChart> + Send + Sync + 'static) -> Part {
    let made = Derived::new(move || plot().unwrap_or_default());
    when(
        move || !made.get().traces.is_empty(),
        move || section(id, made.get().title, vec![chart::under_load(made)]),
    )
}

fn api(planning: Derived<Planning>) -> Part {
    let costs = showing(
        move || planning.get().costs(),
        |costs| {
            let Some(costs) = costs.clone() else { return paragraph("lead", API) };
            several(vec![paragraph("", &costs.verdict), table(&[], move || costs.table.clone())])
        },
    );
    let prices = fields("fields offered", &[Key::ApiInput, Key::ApiOutput, Key::ApiCached]);
    section("api", "Against an API", vec![group("stack", vec![prices, group("", vec![costs])])])
}

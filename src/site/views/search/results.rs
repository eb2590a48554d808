//! What a search finds: the verdict, the picks, the lists, and the way back.

use std::cell::RefCell;
use std::sync::LazyLock;
use std::time::Duration;

use leptos::prelude::*;
use tokenpace::answer::finding::{Figure, Finding, Pick};
use tokenpace::scenario::{Changes, Key, Settings, View};

use crate::answer::stale_note;
use crate::state::{App, app};
use crate::widgets::{
    Action, Derived, IntoPart, Part, button, command, group, heading, list, live, live_text,
    nothing, paragraph, paragraphs, several, showing, span, status, when,
};
use crate::{address, browser};

pub const OPEN: Action = ("Open", open);
pub const COMPARE: Action = ("Compare", compare);
pub const ACTIONS: &[Action] = &[OPEN, COMPARE];

/// Of each of a search's lists.
const ROWS_AT_FIRST: [usize; 3] = [10, 5, 5];

/// How many rows each list shows. It outlives the page, for Back to find it as it was.
static SHOWN: LazyLock<[ArcRwSignal<usize>; 3]> =
    LazyLock::new(|| ROWS_AT_FIRST.map(ArcRwSignal::new));

thread_local! {
    /// The search that a row was last opened from, and how far down it was scrolled.
    static LEFT_AT: RefCell<(String, f64)> = RefCell::default();
}

/// Runs the search again whenever its question has changed and typing has paused.
pub fn search<T: PartialEq + Send + Sync + 'static>(
    view: View,
    find: fn(&Settings) -> T,
) -> Derived<T> {
    return_to_place();
    let asked = Derived::new(move || {
        let settled = app().settled();
        // On arrival, the settled answer is still that of the page before.
        let answer = if settled.first().settings().view() == view { settled } else { app().peek() };
        answer.first().settings().clone()
    });
    Derived::new(move || find(&asked.get()))
}

fn return_to_place() {
    let (query, scroll) = LEFT_AT.with_borrow(Clone::clone);
    if query == address::query() {
        browser::after_paint(Duration::ZERO, move || window().scroll_to_with_x_and_y(0.0, scroll));
    } else {
        SHOWN.iter().zip(ROWS_AT_FIRST).for_each(|(shown, rows)| shown.set(rows));
    }
}

/// Goes to another view, whose answer is at the top.
pub fn leave(go: impl FnOnce()) {
    address::flush();
    LEFT_AT.set((address::query(), window().scroll_y().unwrap_or_default()));
    let from = app().view();
    go();
    if app().view() != from {
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }
}

fn open(app: App, changes: &Changes) {
    leave(|| app.choose(&changes.clone().without(Key::View)));
}

fn compare(app: App, changes: &Changes) {
    leave(|| app.compare(changes));
}

/// The verdict and the picks, each with these actions beside opening it.
pub fn recommendation(found: Derived<Finding>, actions: &'static [Action]) -> Part {
    let headline = showing(
        move || (found.get().subject.clone(), found.get().verdict.clone()),
        |(subject, (verdict, because))| {
            let verdict = view! { <h2 class="verdict">{verdict.clone()}</h2> }.into_part();
            several(vec![paragraph("subject", subject), verdict, paragraph("because", because)])
        },
    );
    let picks = showing(
        move || found.get().picks.clone(),
        move |picks| group("picks", picks.iter().map(|it| pick(it, actions)).collect()),
    );
    let compare_all = move || {
        let scenario = found.get().comparison(app().peek().scenario());
        leave(|| scenario.iter().for_each(|scenario| app().open(scenario)));
    };
    let parts = vec![
        group("", vec![headline, stale_note()]),
        group("unseen", vec![status(live_text(move || found.get().verdict.0.clone()))]),
        live(move || paragraph("warning", found.get().caveat.as_deref().unwrap_or_default())),
        picks,
        when(
            // The calculator's race knows nothing of rents, and the list of plans has them.
            move || found.get().picks.len() > 1 && app().view() != View::Serve,
            move || group("buttons", vec![button("", "Compare these side by side", compare_all)]),
        ),
        live(move || group("", vec![paragraphs("assumed", &found.get().notes)])),
    ];
    view! { <section id="picks" class="answer">{several(parts)}</section> }.into_part()
}

fn pick(pick: &Pick, actions: &'static [Action]) -> Part {
    let act = |class, label: &str, action: fn(App, &Changes)| {
        let changes = pick.changes.clone();
        button(class, label, move || action(app(), &changes))
    };
    let offers = actions.iter().map(|(label, action)| act("quiet", label, *action));
    let reason = vec![span("", &pick.reason), group("offers", offers.collect())];
    let about = vec![heading("role", &pick.role), act("row-choice", &pick.name, open)];
    let command = pick.command.as_deref().map_or_else(nothing, command);
    let figures = group("cells", pick.figures.iter().map(figure).collect());
    group("pick", vec![group("about", about), figures, group("reason", reason), command])
}

fn figure(figure: &Figure) -> Part {
    let value =
        group("", vec![span("", &figure.shown), span("unit", &format!(" {}", figure.unit))]);
    let class = if figure.field == "decode_tok_s" { "cell is-decode" } else { "cell" };
    group(class, vec![span("name", figure.label), value])
}

/// One of the finding's tables under its title. It is left out while it is empty.
pub fn listing(
    found: Derived<Finding>,
    (id, place): (&'static str, usize),
    actions: &'static [Action],
    lead: fn() -> Part,
) -> Part {
    let title = move || {
        let table = &found.get().tables[place];
        format!("{} ({})", table.title, table.rows.len())
    };
    when(
        move || !found.get().tables[place].rows.is_empty(),
        move || {
            let rows = list(actions, SHOWN[place].clone().into(), move || {
                found.get().tables[place].clone()
            });
            view! { <section id=id><h2>{live_text(title)}</h2>{lead()}{rows}</section> }.into_part()
        },
    )
}

//! Any of the engine's tables, with its exports.

use leptos::html;
use leptos::prelude::*;
use tokenpace::advise::{Row, Table};
use tokenpace::print::UNKNOWN;
use tokenpace::scenario::Changes;

use super::{
    Derived, IntoPart, Part, button, copy_button, group, link, live, nothing, several, span, when,
};
use crate::lazy;
use crate::state::{App, app};

/// What can be done with a row. The first action is the row's own, and the rest get a button each.
pub type Action = (&'static str, fn(App, &Changes));

const ROWS_AT_FIRST: usize = 16;
const ROWS_MORE: usize = 100;

pub fn table(
    actions: &'static [Action],
    source: impl Fn() -> Table + Send + Sync + 'static,
) -> Part {
    list(actions, RwSignal::new(ROWS_AT_FIRST), source)
}

/// The same, for a caller that keeps the number of rows that are shown.
pub fn list(
    actions: &'static [Action],
    shown: RwSignal<usize>,
    source: impl Fn() -> Table + Send + Sync + 'static,
) -> Part {
    boxed(actions, None, shown, Box::new(source))
}

/// The same, with the numbers of one column as bars too.
pub fn barred_table(
    actions: &'static [Action],
    column: usize,
    source: impl Fn() -> Table + Send + Sync + 'static,
) -> Part {
    boxed(actions, Some(column), RwSignal::new(ROWS_AT_FIRST), Box::new(source))
}

/// How the rows of one table are laid out.
struct Layout {
    actions: &'static [Action],
    /// One for each column.
    classes: Vec<&'static str>,
    /// The column that has bars, and the number that a full bar stands for.
    bars: Option<(usize, f64)>,
}

fn boxed(
    actions: &'static [Action],
    barred: Option<usize>,
    shown: RwSignal<usize>,
    source: Box<dyn Fn() -> Table + Send + Sync>,
) -> Part {
    let table = Derived::new(source);
    let hidden = move || table.get().rows.len().saturating_sub(shown.get());
    let grid = live(move || grid(&table.get(), shown.get(), actions, barred));
    let more = live(move || match hidden() {
        0 => nothing(),
        hidden => button("quiet more", &format!("Show more ({hidden} left)"), move || {
            shown.update(|shown| *shown += ROWS_MORE);
        }),
    });
    let exports = move || {
        several(vec![
            copy_button("quiet", "Copy as Markdown", move || table.get().markdown()),
            button("quiet", "Save as CSV", move || lazy::save_as_csv(table.get())),
        ])
    };
    several(vec![
        grid,
        group("tools", vec![more, when(move || !table.get().rows.is_empty(), exports)]),
    ])
}

fn grid(table: &Table, shown: usize, actions: &'static [Action], barred: Option<usize>) -> Part {
    if table.rows.is_empty() {
        return super::paragraph("muted", "None.");
    }
    let class = |column: usize| match column {
        _ if Some(column) == barred => "barred",
        1.. if !table.units(column).is_empty() => "number",
        _ => "",
    };
    let largest = |column| {
        table
            .rows
            .iter()
            .filter_map(|row| row.value(column))
            .fold(0.0, |most, it| it.value.max(most))
    };
    let layout = Layout {
        actions,
        classes: (0..table.columns.len()).map(class).collect(),
        bars: barred.map(|column| (column, largest(column))),
    };
    let heading = |(name, class): (&&'static str, &&'static str)| {
        html::th().class(*class).attr("scope", "col").child(*name).into_part()
    };
    let mut headings: Vec<Part> = table.columns.iter().zip(&layout.classes).map(heading).collect();
    headings.extend(actions.iter().skip(1).map(|_| cell("", nothing())));
    let rows: Vec<Part> = table.rows.iter().take(shown).map(|it| row(it, &layout)).collect();
    let grid = view! { <table><thead><tr>{several(headings)}</tr></thead><tbody>{several(rows)}</tbody></table> };
    let scroller = html::div().class("scroller").attr("tabindex", "0").attr("role", "group");
    scroller.attr("aria-label", table.title.clone()).child(grid).into_part()
}

fn row(row: &Row, Layout { actions, classes, bars }: &Layout) -> Part {
    let act = |class, label: &str, action: fn(App, &Changes)| {
        let Some(changes) = row.choice.clone() else { return span("", label) };
        button(class, label, move || action(app(), &changes))
    };
    let content = |column: usize, text: &str| {
        if let Some((_, href)) = row.links.iter().find(|link| link.0 == column) {
            return link(text, href);
        }
        match (actions.first(), *bars, row.value(column)) {
            (Some((_, action)), ..) if column == 0 => act("row-choice", text, *action),
            (_, Some((barred, most)), Some(number)) if column == barred => {
                let width = format!("{}%", number.value / most * 100.0);
                view! { <span class="speed">{text.to_owned()}</span><span class="track"><span style:width=width></span></span> }.into_part()
            }
            (_, _, None) if text == UNKNOWN || !classes[column].is_empty() => span("muted", text),
            _ => span("", text),
        }
    };
    let texts = row.cells.iter().enumerate();
    let mut cells: Vec<Part> =
        texts.map(|(column, text)| cell(classes[column], content(column, text))).collect();
    cells.extend(
        actions.iter().skip(1).map(|(label, action)| cell("action", act("quiet", label, *action))),
    );
    let current = row.is_current.then_some("true");
    html::tr().attr("aria-current", current).child(several(cells)).into_part()
}

fn cell(class: &'static str, content: Part) -> Part {
    view! { <td class=class>{content}</td> }.into_part()
}

//! Any of the engine's tables, with its exports.

use leptos::prelude::*;
use tokenpace::report::{Row, Table};
use tokenpace::scenario::Changes;

use super::{
    Derived, IntoPart, Part, button, copy_button, group, link, live, nothing, several, span, when,
};
use crate::browser;
use crate::state::{App, app};

/// What can be done with a row. The first action is the row's own, and the rest get a button each.
pub type Action = (&'static str, fn(App, &Changes));

const ROWS_AT_FIRST: usize = 16;
const ROWS_MORE: usize = 100;

pub fn table(
    actions: &'static [Action],
    source: impl Fn() -> Table + Send + Sync + 'static,
) -> Part {
    boxed(actions, Box::new(source))
}

fn boxed(actions: &'static [Action], source: Box<dyn Fn() -> Table + Send + Sync>) -> Part {
    let app = app();
    let table = Derived::new(source);
    let shown = RwSignal::new(ROWS_AT_FIRST);
    let hidden = move || table.get().rows.len().saturating_sub(shown.get());
    let grid = live(move || grid(app, &table.get(), shown.get(), actions));
    let more = live(move || match hidden() {
        0 => nothing(),
        hidden => button("quiet more", &format!("Show more ({hidden} left)"), move || {
            shown.update(|shown| *shown += ROWS_MORE);
        }),
    });
    let save = move || {
        // The byte-order mark tells a spreadsheet that this is UTF-8.
        let csv = js_sys::encode_uri_component(&format!("\u{feff}{}", table.get().csv()));
        browser::download(
            "tokenpace.csv",
            &format!("data:text/csv;charset=utf-8,{}", String::from(csv)),
        );
    };
    let exports = move || {
        several(vec![
            copy_button("quiet", "Copy as Markdown", move || table.get().markdown()),
            button("quiet", "Save as CSV", save),
        ])
    };
    several(vec![
        grid,
        group("tools", vec![more, when(move || !table.get().rows.is_empty(), exports)]),
    ])
}

fn grid(app: App, table: &Table, shown: usize, actions: &'static [Action]) -> Part {
    if table.rows.is_empty() {
        return super::paragraph("muted", "None.");
    }
    let is_figure = |text: &str| {
        text.len() < 20 && text.starts_with(|c: char| c.is_ascii_digit() || "–−+$".contains(c))
    };
    let classes: Vec<&'static str> = (0..table.columns.len())
        .map(|column| {
            if column > 0 && table.rows.iter().take(shown).all(|row| is_figure(&row.cells[column]))
            {
                "number"
            } else {
                ""
            }
        })
        .collect();
    let heading = |(name, class): (&&'static str, &&'static str)| {
        view! { <th scope="col" class=*class>{*name}</th> }.into_part()
    };
    let mut headings: Vec<Part> = table.columns.iter().zip(&classes).map(heading).collect();
    headings.extend(actions.iter().skip(1).map(|_| cell("", nothing())));
    let rows: Vec<Part> =
        table.rows.iter().take(shown).map(|row| self::row(app, row, &classes, actions)).collect();
    view! {
        <div class="scroller" tabindex="0" role="group" aria-label=table.title.clone()>
            <table>
                <thead><tr>{several(headings)}</tr></thead>
                <tbody>{several(rows)}</tbody>
            </table>
        </div>
    }
    .into_part()
}

fn row(app: App, row: &Row, classes: &[&'static str], actions: &'static [Action]) -> Part {
    let act = |class, label: &str, action: fn(App, &Changes)| {
        let changes = row.choice.clone().unwrap_or_default();
        button(class, label, move || action(app, &changes))
    };
    let content = |column: usize, text: &str| match (
        row.links.iter().find(|link| link.0 == column),
        actions.first(),
    ) {
        (Some((_, href)), _) => link(text, href),
        (None, Some((_, action))) if column == 0 => act("row-choice", text, *action),
        _ => span(if text == "Too big" { "bad" } else { "" }, text),
    };
    let mut cells: Vec<Part> = row
        .cells
        .iter()
        .enumerate()
        .map(|(column, text)| cell(classes[column], content(column, text)))
        .collect();
    cells.extend(
        actions.iter().skip(1).map(|(label, action)| cell("action", act("quiet", label, *action))),
    );
    view! { <tr aria-current=row.is_current.then_some("true")>{several(cells)}</tr> }.into_part()
}

fn cell(class: &'static str, content: Part) -> Part {
    view! { <td class=class>{content}</td> }.into_part()
}

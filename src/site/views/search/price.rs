//! Where a machine's price comes from, and a box for the visitor's own.

use std::sync::LazyLock;

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use tokenpace::advise::prices::Product;
use tokenpace::scenario::{Changes, Key, Value};

use crate::browser;
use crate::state::{App, app};
use crate::widgets::{
    Action, Dialog, IntoPart, Part, button, effect, live, live_text, nothing, paragraph, several,
    status, table, text_box,
};

pub const EDIT: Action = ("Set price", edit);
const DIALOG: Dialog = Dialog("price");

static EDITED: LazyLock<ArcRwSignal<Option<Product>>> = LazyLock::new(ArcRwSignal::default);

fn edit(app: App, row: &Changes) {
    EDITED.set(Product::of_row(app.peek().first().settings(), row));
}

pub fn dialog() -> Part {
    on_cleanup(|| EDITED.set(None));
    let content = live(|| EDITED.get().map_or_else(nothing, |product| untrack(|| editor(product))));
    let title = || EDITED.get().map(|it| format!("Price of {}", it.name())).unwrap_or_default();
    DIALOG.holding(live_text(title), content, Box::new(|| EDITED.set(None)))
}

fn editor(product: Product) -> Part {
    let settings = || app().peek().first().settings().clone();
    let own = product.own_price(&settings());
    let text = RwSignal::new(own.map(|usd| usd.to_string()).unwrap_or_default());
    let problem = RwSignal::new(String::new());
    let set = move |usd| {
        DIALOG.close();
        app().choose(&product.pricing(&settings(), usd));
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match Value::read_unnamed(Key::Price, &text.get()) {
            Ok(Some(Value::Number(usd))) => set(Some(usd)),
            Ok(_) => set(None),
            Err(bad) => problem.set(format!("{}.", bad.cause)),
        }
    };
    effect(|| {
        DIALOG.open();
        let _ = browser::element("own-price").map(|field| field.focus());
    });
    let field = text_box("own-price", product.label(), "It travels in the link", text);
    let form = view! {
        <form class="fields" on:submit=submit>
            {field}
            <button class="primary">"Use this price"</button>
            {own.map_or_else(nothing, |_| button("", "Forget it", move || set(None)))}
        </form>
    };
    let quotes = product.quotes();
    let seen = if quotes.rows.is_empty() { nothing() } else { table(&[], move || quotes.clone()) };
    several(vec![
        form.into_part(),
        status(live(move || paragraph("bad", &problem.get()))),
        paragraph("lead", product.rule()),
        seen,
    ])
}

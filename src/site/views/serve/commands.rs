//! How to start a plan, and how to check it.

use std::sync::LazyLock;

use leptos::ev;
use leptos::prelude::*;
use tokenpace::answer::serving::{Commands, Planning};
use tokenpace::scenario::Changes;
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

use crate::browser;
use crate::state::{App, app};
use crate::views::find::results::leave;
use crate::widgets::{
    self, Action, Derived, IntoPart, Part, button, copy_button, effect, group, heading, live,
    nothing, several, showing, span,
};

pub const SHOW: Action = ("Commands", show);

static SHOWN: LazyLock<ArcRwSignal<Option<Commands>>> = LazyLock::new(ArcRwSignal::default);

fn show(app: App, plan: &Changes) {
    SHOWN.set(Commands::of(app.peek().first().settings(), plan));
}

/// Those of the recommended plan.
pub fn section(planning: Derived<Planning>) -> Part {
    let shown =
        showing(move || planning.get().commands(), |it| it.as_ref().map_or_else(nothing, steps));
    widgets::section("commands", "Run it, and check it", vec![shown])
}

/// Those of any other.
pub fn dialog() -> Part {
    on_cleanup(|| SHOWN.set(None));
    let content = live(|| {
        let Some(commands) = SHOWN.get() else { return nothing() };
        effect(|| _ = element().map(|dialog| dialog.show_modal()));
        let title = view! { <h2 id="plan-title">{commands.name.clone()}</h2> }.into_part();
        let close = button("", "Close", || element().iter().for_each(HtmlDialogElement::close));
        several(vec![group("title", vec![title, close]), steps(&commands)])
    });
    view! { <dialog id="plan" aria-labelledby="plan-title" on:close=|_: ev::Event| SHOWN.set(None)>{content}</dialog> }
        .into_part()
}

fn element() -> Option<HtmlDialogElement> {
    browser::element("plan").map(JsCast::unchecked_into)
}

fn steps(Commands { launch, benchmark, check, .. }: &Commands) -> Part {
    let step = |title, command: &String| {
        let command = command.clone();
        let shown = group("code", vec![span("", &command)]);
        let copy = copy_button("", "Copy", move || command.clone());
        group("", vec![heading("", title), group("command", vec![shown, copy])])
    };
    let check = check.clone();
    let judge = vec![
        button("", "Check its report", move || leave(|| app().choose(&check))),
        span("aside-note", "Paste what the benchmark prints, and it is judged against this plan."),
    ];
    group(
        "stack",
        vec![
            step("Start the server", launch),
            step("Put it under the load", benchmark),
            group("buttons", judge),
        ],
    )
}

//! How to start a plan, and how to check it.

use std::sync::LazyLock;

use leptos::prelude::*;
use tokenpace::answer::serving::{Commands, Planning};
use tokenpace::scenario::Changes;

use crate::state::{App, app};
use crate::views::search::results::leave;
use crate::widgets::{
    self, Action, Derived, Dialog, Part, button, command, effect, group, heading, live, live_text,
    nothing, showing, span,
};

pub const SHOW: Action = ("Commands", show);
const DIALOG: Dialog = Dialog("plan");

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
        effect(|| _ = DIALOG.open());
        steps(&commands)
    });
    let title = live_text(|| SHOWN.get().map(|commands| commands.name).unwrap_or_default());
    DIALOG.holding(title, content, Box::new(|| SHOWN.set(None)))
}

fn steps(Commands { launch, benchmark, check, .. }: &Commands) -> Part {
    let step = |title, text| group("", vec![heading("", title), command(text)]);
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

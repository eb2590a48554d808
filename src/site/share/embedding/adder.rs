//! A menu or a box, with a button that adds what it holds to a list.

use std::rc::Rc;

use leptos::ev::KeyboardEvent;
use leptos::html::Select;
use leptos::prelude::*;

use crate::widgets::{IntoPart, Part, button, group, several};

/// `add` takes a place among the names. A menu without the button would act on each arrow key.
pub fn menu(
    label: &'static str,
    prompt: &str,
    names: Vec<String>,
    add: impl Fn(usize) + 'static,
) -> Part {
    let menu = NodeRef::<Select>::new();
    let option = |name: String| view! { <option>{name}</option> }.into_part();
    let options = several([prompt.into()].into_iter().chain(names).map(option).collect());
    let take = move || {
        let Some(menu) = menu.get_untracked() else { return };
        match usize::try_from(menu.selected_index() - 1) {
            Ok(place) => add(place),
            Err(_) => _ = menu.focus(),
        }
        menu.set_selected_index(0);
    };
    let select = view! { <select node_ref=menu aria-label=label>{options}</select> };
    group("adder", vec![select.into_part(), button("", "Add", take)])
}

/// `add` says whether it took the text, which otherwise stays to be mended.
pub fn typed(label: &'static str, add: impl Fn(&str) -> bool + 'static) -> Part {
    let text = RwSignal::new(String::new());
    let take = Rc::new(move || {
        if add(&text.get_untracked()) {
            text.set(String::new());
        }
    });
    let by_key = Rc::clone(&take);
    let press = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            by_key();
        }
    };
    let input = view! {
        <input type="text" autocomplete="off" aria-label=label prop:value=move || text.get() on:input=move |event| text.set(event_target_value(&event)) on:keydown=press />
    };
    group("adder", vec![group("box", vec![input.into_part()]), button("", "Add", move || take())])
}

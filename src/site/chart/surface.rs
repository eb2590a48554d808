//! The place of a chart on the page. It is drawn to that place's size, so its text keeps its own.

use leptos::html::{self, Div};
use leptos::prelude::*;
use web_sys::ResizeObserver;

use super::plot::Plot;
use super::svg::Svg;
use crate::browser;
use crate::widgets::{IntoPart, Part, effect};

/// `draw` runs again when a signal that it read changes, and when the size does.
pub fn surface(description: &'static str, draw: Box<dyn Fn(&mut Plot)>) -> Part {
    let (holder, size) = (NodeRef::<Div>::new(), RwSignal::new(None));
    effect(move || {
        let Some((holder, size)) = holder.get().zip(size.get()) else { return };
        let mut plot = Plot::on(Svg::new(), size);
        draw(&mut plot);
        holder.replace_children_with_node_1(&plot.svg.framed(size));
    });
    // An observer is told once the page is laid out, which measuring at any other time would force.
    let measure = browser::callback(move |_| {
        let holder = holder.try_get_untracked().flatten();
        size.try_set(holder.map(|it| (it.client_width().into(), it.client_height().into())));
    });
    effect(move || {
        let (Some(holder), Ok(observer)) = (holder.get(), ResizeObserver::new(&measure)) else {
            return;
        };
        observer.observe(&holder);
        let observer = StoredValue::new_local(observer);
        on_cleanup(move || _ = observer.try_with_value(ResizeObserver::disconnect));
    });
    let plot = html::div().class("plot").node_ref(holder);
    plot.attr("role", "img").attr("aria-label", description).into_part()
}

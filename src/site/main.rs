//! The page. It holds one scenario, and asks the engine for everything that follows from it.

mod address;
mod answer;
mod browser;
mod chart;
mod embed;
mod form;
mod lazy;
mod page;
mod reading;
mod share;
mod state;
mod storage;
mod views;
mod widgets;

use leptos::prelude::*;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        address::flush();
        browser::fail(&panic.to_string());
    }));
    leptos::mount::mount_to_body(|| {
        let app = state::app();
        if app.is_embedded { embed::embed() } else { page::page() }.into_render()
    });
    if let Some(frame) = document().get_element_by_id("frame") {
        frame.remove();
    }
}

//! The page. It holds one scenario, and asks the engine for everything that follows from it.

mod address;
mod answer;
mod browser;
mod chart;
mod embed;
mod focus;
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

/// It is smaller and quicker than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        address::flush();
        browser::fail(&panic.to_string());
    }));
    leptos::mount::mount_to_body(|| {
        let app = state::app();
        if app.is_embedded { embed::embed() } else { page::page() }.into_render()
    });
    focus::keep();
    if let Some(frame) = document().get_element_by_id("frame") {
        frame.remove();
    }
}

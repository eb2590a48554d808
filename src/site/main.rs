//! The page. It holds one scenario, and lays out the engine's answer to it.
//!
//! The first stage has the engine and paints the headline, with nothing of Leptos but its helpers
//! for the browser. Then the app or an embed takes the page over. `lazy` lists the stages.

mod address;
mod answer;
mod browser;
mod chart;
mod embed;
mod focus;
mod form;
mod headline;
mod lazy;
mod markup;
mod names;
mod opening;
mod page;
mod picture;
mod reading;
mod share;
mod state;
mod storage;
mod views;
mod widgets;

use std::time::Duration;

use leptos::prelude::*;
use tokenpace::scenario::Reading;
use wasm_bindgen_futures::spawn_local;

/// It is smaller and quicker than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        address::flush();
        browser::fail(&panic.to_string());
    }));
    let start = || {
        spawn_local(async {
            let is_embed = Reading::is_embed(&address::own_link());
            let loaded = if is_embed { lazy::embed().await } else { lazy::app().await };
            if loaded.is_err() {
                browser::fail("Part of it failed to load.");
            }
        });
    };
    // The app's bytes must not compete with the answer's paint.
    match opening::paint() {
        Some(()) => browser::after_paint(Duration::ZERO, start),
        None => start(),
    }
}

/// Replaces the first stage's frame with the app.
async fn mount(root: fn() -> widgets::Part) {
    if state::open().await.is_none() {
        return browser::fail("Part of it failed to load.");
    }
    leptos::mount::mount_to_body(move || root().into_render());
    focus::keep();
    if let Some(frame) = browser::element("frame") {
        frame.remove();
    }
}

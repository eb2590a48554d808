//! The visitor's own machine: guessed from the browser, and remembered in it.

use std::cell::RefCell;

use leptos::prelude::*;
use tokenpace::advise::presets;
use tokenpace::answer::finding::{Guess, Owned};
use tokenpace::scenario::{Key, Reading, Value, View};
use wasm_bindgen::prelude::*;

use crate::state::app;
use crate::widgets::{Part, button, effect, group, live, nothing, paragraph, several, status};
use crate::{names, storage};

const RENDERER: u32 = 0x1F01;
const UNMASKED_RENDERER: u32 = 0x9246;

#[wasm_bindgen]
extern "C" {
    type Canvas;
    type WebGl;

    #[wasm_bindgen(method, js_name = getContext)]
    fn context(this: &Canvas, kind: &str, options: &JsValue) -> Option<WebGl>;

    #[wasm_bindgen(method, js_name = getExtension)]
    fn extension(this: &WebGl, name: &str) -> JsValue;

    #[wasm_bindgen(method, js_name = getParameter)]
    fn parameter(this: &WebGl, name: u32) -> JsValue;
}

pub fn detect() -> Part {
    let guess = RwSignal::new(None::<Guess>);
    let ask = move || {
        names::with(move |names| {
            guess.try_set(Some(Guess::of(renderer().as_deref(), names.name)));
        });
    };
    let offer = move |value: &Value| {
        let device = value.clone();
        button("", &format!("Use {}", value.title()), move || {
            app().choose(
                &app().with(|it| presets::choosing(Key::Device, device.clone(), it.settings())),
            );
            guess.set(None);
        })
    };
    let shown = live(move || {
        let Some(Guess { sentence, candidates, .. }) = guess.get() else { return nothing() };
        group(
            "guess",
            vec![
                paragraph("", &sentence),
                group("buttons", candidates.iter().map(offer).collect()),
            ],
        )
    });
    let line = vec![
        button("quiet", "Detect my machine", ask),
        paragraph("aside-note", "Nothing is sent."),
    ];
    several(vec![group("buttons", line), status(shown)])
}

fn renderer() -> Option<String> {
    let canvas: Canvas = document().create_element("canvas").ok()?.unchecked_into();
    // A laptop with two GPUs otherwise answers with the weaker.
    let options = js_sys::Object::new();
    js_sys::Reflect::set(&options, &"powerPreference".into(), &"high-performance".into()).ok()?;
    let gl = canvas.context("webgl", &options)?;
    let is_unmasked = gl.extension("WEBGL_debug_renderer_info").is_truthy();
    gl.parameter(if is_unmasked { UNMASKED_RENDERER } else { RENDERER }).as_string()
}

/// Keeps each machine that is chosen on this page, and offers the kept one beside any other.
pub fn remembered() -> Part {
    let kept = RwSignal::new(storage::machine());
    let current = || app().with(|it| Owned::new(it.settings()));
    // A machine that merely came with a link may be somebody else's.
    let before = RefCell::new(untrack(current));
    effect(move || {
        let now = current();
        if let Some(owned) = &now
            && before.replace(now.clone()) != now
            && app().view() == View::Models
        {
            storage::remember_machine(owned.changes().query());
            kept.set(storage::machine());
        }
    });
    let forget = move || {
        storage::forget_machine();
        kept.set(storage::machine());
    };
    live(move || {
        let read = |query: String| Reading::by_ids(&format!("?{query}"))?.strictly().ok();
        let owned =
            |query| read(query).and_then(|it| Owned::new(&it.first)).ok_or("is not known here");
        let said = match kept.get().and_then(|query| query.map(owned).transpose()) {
            Ok(None) => return nothing(),
            Ok(Some(owned)) if Some(&owned) == current().as_ref() => {
                paragraph("aside-note", "Remembered in this browser.")
            }
            Ok(Some(owned)) => button("chip", &format!("Use my {}", owned.title()), move || {
                app().choose(&owned.changes());
            }),
            Err(fault) => {
                paragraph("bad", &format!("Your remembered machine {fault}. It is left as it is."))
            }
        };
        group("buttons", vec![said, button("quiet", "Forget it", forget)])
    })
}

//! The parts of the page whose code is fetched only when they are opened.
//!
//! `scripts/bundle` moves whatever only these parts reach into WebAssembly files of their own.

#![allow(unsafe_code, reason = "the splitter's macro declares the loader as a foreign function")]

use std::pin::Pin;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use crate::widgets::{Part, button, live, paragraph, several};
use crate::{answer, form, share, views};

type Render = Box<dyn Fn() -> Part + Send + Sync>;
pub type Loading = Pin<Box<dyn Future<Output = Option<Render>>>>;

macro_rules! on_demand {
    ($($file:ident: $name:ident = $part:path, by $load:ident;)*) => {$(
        pub fn $name() -> Part {
            #[wasm_split($file, fallible)]
            fn $load() -> Result<Render, SplitLoaderError> {
                Ok(Box::new($part))
            }
            once_loaded(Box::new(|| Box::pin(async { $load().await.ok() })))
        }
    )*};
}

on_demand! {
    search: find = views::find, by load_find;
    evidence: accuracy = views::accuracy, by load_accuracy;
    evidence: nearby_runs = views::nearby_runs, by load_nearby_runs;
    models: own_model = form::own_model, by load_own_model;
    runs: check = form::check, by load_check;
    sharing: sharing = share::content, by load_sharing;
    extras: fixes = answer::fixes, by load_fixes;
    extras: jobs = answer::jobs, by load_jobs;
    extras: turns = answer::turns, by load_turns;
    extras: costs = answer::costs, by load_costs;
    extras: command = answer::command, by load_command;
    extras: player = answer::player, by load_player;
}

/// Shows what `load` gives. Until then it says so, and after a failure it offers another try.
pub fn once_loaded(load: Box<dyn Fn() -> Loading + Send + Sync>) -> Part {
    let (has_failed, loaded) = (RwSignal::new(false), StoredValue::new(None::<Render>));
    live(move || match (has_failed.get(), &*loaded.read_value()) {
        (_, Some(render)) => untrack(render),
        (true, None) => several(vec![
            paragraph("bad", "This could not be loaded. Check the connection, or reload the page."),
            button("", "Try again", move || has_failed.set(false)),
        ]),
        (false, None) => {
            let loading = load();
            spawn_local(async move {
                let render = loading.await;
                has_failed.try_set(render.is_none());
                loaded.try_set_value(render);
            });
            paragraph("loading", "Loading…")
        }
    })
}

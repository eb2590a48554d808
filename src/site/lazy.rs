//! The parts of the page whose code is fetched later: the app, and what only some visitors open.
//!
//! `scripts/bundle` moves whatever only these parts reach into WebAssembly files of their own.

#![allow(unsafe_code, reason = "the splitter's macro declares the loader as a foreign function")]
#![allow(clippy::unnecessary_wraps, reason = "the same macro adds the failure to load")]

use std::pin::Pin;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use web_sys::File;

use crate::chart::Sketching;
use crate::embed::parts;
use crate::names::Names;
use crate::widgets::{Part, button, live, paragraph, several};
use crate::{answer, form, page, picture, reading, share, state, views};

type Render = Box<dyn Fn() -> Part + Send + Sync>;
pub type Loading = Pin<Box<dyn Future<Output = Option<Render>>>>;

#[wasm_split(app, fallible)]
pub fn app() -> Result<(), SplitLoaderError> {
    spawn_local(crate::mount(page::page));
    Ok(())
}

#[wasm_split(embed, fallible)]
pub fn embed() -> Result<(), SplitLoaderError> {
    spawn_local(crate::mount(crate::embed::embed));
    Ok(())
}

#[wasm_split(names, fallible)]
pub fn names() -> Result<Names, SplitLoaderError> {
    after_the_app();
    Ok(Names::new())
}

pub fn read_dropped(files: Vec<File>) {
    #[wasm_split(imports, fallible)]
    fn read(files: Vec<File>) -> Result<(), SplitLoaderError> {
        after_the_app();
        spawn_local(reading::dropped(files));
        Ok(())
    }
    spawn_local(async {
        if read(files).await.is_err() {
            state::app().tell(
                "The readers could not be loaded. Check the connection, and drop it again.".into(),
            );
        }
    });
}

/// Adds a file's setups to the saved ones, and says how that went.
pub async fn import_saved(file: File) -> Vec<String> {
    #[wasm_split(imports, fallible)]
    fn start(file: File) -> Result<Pin<Box<dyn Future<Output = Vec<String>>>>, SplitLoaderError> {
        after_the_app();
        Ok(Box::pin(reading::saved_from_file(file)))
    }
    match start(file).await {
        Ok(importing) => importing.await,
        Err(_) => {
            vec!["The reader could not be loaded. Check the connection, and try again.".into()]
        }
    }
}

/// The splitter gives each set of parts a file for the code that just they share. A part that names
/// the whole app shares all of it, so the app stays three files and not a dozen: what every embed
/// needs, what the larger embeds need too, and the rest.
fn after_the_app() {
    std::hint::black_box((|| spawn_local(crate::mount(page::page))) as fn());
}

fn after_the_embed() {
    std::hint::black_box((|| spawn_local(crate::mount(crate::embed::embed))) as fn());
}

/// The chart, the working or the table, without the form and the rest of the page.
pub fn framed_detail() -> Part {
    #[wasm_split(detail, fallible)]
    fn load() -> Result<Render, SplitLoaderError> {
        after_the_embed();
        Ok(Box::new(parts::detail))
    }
    once_loaded(Box::new(|| Box::pin(async { load().await.ok() })))
}

pub fn chart_picture(sketching: Sketching) -> Part {
    #[wasm_split(sharing, fallible)]
    fn draw(sketching: Sketching) -> Result<Render, SplitLoaderError> {
        after_the_app();
        Ok(Box::new(move || picture::of_chart(&sketching)))
    }
    once_loaded(Box::new(move || {
        let sketching = sketching.clone();
        Box::pin(async { draw(sketching).await.ok() })
    }))
}

macro_rules! on_demand {
    ($($file:ident: $name:ident = $part:path, by $load:ident;)*) => {$(
        pub fn $name() -> Part {
            #[wasm_split($file, fallible)]
            fn $load() -> Result<Render, SplitLoaderError> {
                after_the_app();
                Ok(Box::new($part))
            }
            once_loaded(Box::new(|| Box::pin(async { $load().await.ok() })))
        }
    )*};
}

on_demand! {
    evidence: accuracy = views::accuracy, by load_accuracy;
    evidence: nearby_runs = views::nearby_runs, by load_nearby_runs;
    articles: guide = views::guide, by load_guide;
    articles: method = views::method, by load_method;
    imports: own_model = form::own_model, by load_own_model;
    imports: check = views::check, by load_check;
    finder: models = views::models, by load_models;
    finder: hardware = views::hardware, by load_hardware;
    finder: quants = views::quants, by load_quants;
    finder: framed_models = views::framed_models, by load_framed_models;
    finder: framed_hardware = views::framed_hardware, by load_framed_hardware;
    app: framed_calculator = parts::calculator, by load_framed_calculator;
    serve: serve = views::serve, by load_serve;
    serve: framed_plan = views::framed_plan, by load_framed_plan;
    sharing: picture = picture::of_answer, by load_picture;
    sharing: markdown = picture::as_markdown, by load_markdown;
    sharing: embedding = share::embedding, by load_embedding;
    extras: share = share::content, by load_share;
    sources: sources = form::sources, by load_sources;
    sources: command = answer::command, by load_command;
    extras: memory = answer::memory, by load_memory;
    extras: terms = answer::terms, by load_terms;
    extras: turns = answer::turns, by load_turns;
    extras: costs = answer::costs, by load_costs;
    extras: all_costs = answer::all_costs, by load_all_costs;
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

//! The parts of the page whose code is fetched later: the app, and what only some visitors open.
//!
//! `scripts/bundle` moves whatever only these parts reach into WebAssembly files of their own.

#![allow(unsafe_code, reason = "the splitter's macro declares the loader as a foreign function")]
#![allow(clippy::unnecessary_wraps, reason = "the same macro adds the failure to load")]

use std::pin::Pin;
use std::sync::Arc;

use leptos::prelude::*;
use tokenpace::advise::Table;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use web_sys::File;

use crate::chart::Sketching;
use crate::embed::parts;
use crate::names::Names;
use crate::widgets::{Part, button, live, paragraph, several};
use crate::{answer, browser, form, page, picture, reading, share, state, views};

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

pub fn save_as_csv(table: Arc<Table>) {
    #[wasm_split(extras, fallible)]
    fn save(table: Arc<Table>) -> Result<(), SplitLoaderError> {
        after_the_app();
        // The byte-order mark tells a spreadsheet that this is UTF-8.
        let url = browser::data_url("text/csv", &format!("\u{feff}{}", table.csv()));
        browser::download(&browser::file_name(&table.title, "csv"), &url);
        Ok(())
    }
    spawn_local(async {
        if save(table).await.is_err() {
            state::app().tell("It could not be saved. Check the connection, and try again.".into());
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

/// A stage's parts by their names. `None` where it failed to load.
type Stage = Pin<Box<dyn Future<Output = Option<&'static [(&'static str, fn() -> Part)]>>>>;

/// Each stage, what it comes after, and the function that stands in for each of its parts.
macro_rules! on_demand {
    ($($stage:ident $after:ident { $($name:ident = $part:path,)+ })*) => {$(
        mod $stage {
            #[allow(clippy::wildcard_imports, reason = "the parts are named as they are outside")]
            use super::*;

            #[wasm_split($stage, fallible)]
            fn parts() -> Result<&'static [(&'static str, fn() -> Part)], SplitLoaderError> {
                $after();
                Ok(&[$((stringify!($name), $part)),+])
            }

            pub fn load() -> Stage {
                Box::pin(async { parts().await.ok() })
            }
        }
        $(pub fn $name() -> Part {
            part_of($stage::load, stringify!($name))
        })+
    )*};
}

on_demand! {
    figure after_the_embed {
        framed_figure = crate::embed::figure,
    }
    detail after_the_embed {
        framed_detail = parts::detail,
    }
    app after_the_app {
        framed_calculator = parts::calculator,
    }
    extras after_the_app {
        share = share::content,
        memory = answer::memory,
        terms = answer::terms,
        turns = answer::turns,
        costs = answer::costs,
        all_costs = answer::all_costs,
        player = answer::player,
        slowest = answer::slowest,
        guide = views::guide,
        method = views::method,
    }
    sources after_the_app {
        sources = form::sources,
        command = answer::command,
    }
    finder after_the_app {
        models = views::models,
        hardware = views::hardware,
        quants = views::quants,
        framed_models = views::framed_models,
        framed_hardware = views::framed_hardware,
    }
    serve after_the_app {
        serve = views::serve,
        framed_plan = views::framed_plan,
    }
    sharing after_the_app {
        picture = picture::of_answer,
        markdown = picture::as_markdown,
        embedding = share::embedding,
    }
    imports after_the_app {
        own_model = form::own_model,
        check = views::check,
    }
    evidence after_the_app {
        accuracy = views::accuracy,
        nearby_runs = views::nearby_runs,
    }
}

fn part_of(stage: fn() -> Stage, name: &'static str) -> Part {
    once_loaded(Box::new(move || {
        Box::pin(async move {
            let (_, part) = stage().await?.iter().find(|part| part.0 == name)?;
            Some(Box::new(part) as Render)
        })
    }))
}

/// Shows what `load` gives. Until then it says so, and after a failure it offers another try.
pub fn once_loaded(load: Box<dyn Fn() -> Loading + Send + Sync>) -> Part {
    // The sheet is far smaller than any stage, so it is there first.
    if let Some(style) = browser::element("later-style") {
        let _ = style.remove_attribute("disabled");
    }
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

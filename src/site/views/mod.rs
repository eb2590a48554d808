//! The views beside the calculator. What they need is fetched when they are opened.

mod accuracy;
mod find;

use std::pin::Pin;
use std::sync::OnceLock;

use leptos::prelude::*;
use tokenpace::report::accuracy::Evidence;
use wasm_bindgen_futures::spawn_local;

use crate::browser::fetch;
use crate::widgets::{button, live, paragraph, several};
pub use accuracy::accuracy;
pub use find::find;

static EVIDENCE: OnceLock<Evidence> = OnceLock::new();
static GUIDE: OnceLock<String> = OnceLock::new();

type Loading = Pin<Box<dyn Future<Output = Option<()>>>>;

pub fn guide() -> AnyView {
    let load = || -> Loading {
        Box::pin(async {
            let html = fetch("guide.html").await?;
            GUIDE.get_or_init(|| html);
            Some(())
        })
    };
    // The Guide is the site's own file, and holds nobody else's text.
    once_loaded(
        load,
        Box::new(|| {
            GUIDE
                .get()
                .map(|html| view! { <article inner_html=html.as_str()></article> }.into_any())
        }),
    )
}

pub fn with_evidence(render: Box<dyn Fn(&'static Evidence) -> AnyView + Send + Sync>) -> AnyView {
    let load = || -> Loading {
        Box::pin(async {
            let [measurements, credits, accuracy] = Evidence::FILES;
            let evidence = Evidence::read([
                &fetch(measurements).await?,
                &fetch(credits).await?,
                &fetch(accuracy).await?,
            ])?;
            EVIDENCE.get_or_init(|| evidence);
            Some(())
        })
    };
    once_loaded(load, Box::new(move || EVIDENCE.get().map(&render)))
}

/// Shows what `render` gives, which is `None` until `load` has succeeded.
fn once_loaded(
    load: fn() -> Loading,
    render: Box<dyn Fn() -> Option<AnyView> + Send + Sync>,
) -> AnyView {
    let has_failed = RwSignal::new(false);
    live(move || match (has_failed.get(), untrack(&render)) {
        (_, Some(loaded)) => loaded,
        (true, None) => several(vec![
            paragraph("bad", "This could not be loaded."),
            button("", "Try again", move || has_failed.set(false)),
        ]),
        (false, None) => {
            spawn_local(async move { _ = has_failed.try_set(load().await.is_none()) });
            paragraph("muted", "Loading…")
        }
    })
}

//! What the page asks of the browser, and of `assets/boot.js`.

use std::time::Duration;

use js_sys::{Function, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlElement, Response};

#[wasm_bindgen]
extern "C" {
    /// Replaces the page with a message that keeps the link.
    #[wasm_bindgen(js_name = tokenpaceFailed)]
    pub fn fail(cause: &str);

    /// The bundle's own, which ends a request that hangs: see `scripts/fetch.js`.
    #[wasm_bindgen(js_name = fetch)]
    fn fetch_in_time(path: &str) -> Promise;

    /// Throws where the page is not secure, and so has no clipboard.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_clipboard(text: &str) -> Result<Promise, JsValue>;
}

/// One of the site's own files.
pub async fn fetch(path: &str) -> Option<String> {
    let response: Response = JsFuture::from(fetch_in_time(path)).await.ok()?.unchecked_into();
    if !response.ok() {
        return None;
    }
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

/// Whether the browser allowed it.
pub async fn copy(text: &str) -> bool {
    let Ok(written) = write_clipboard(text) else { return false };
    JsFuture::from(written).await.is_ok()
}

pub fn after_paint(delay: Duration, run: impl FnOnce() + 'static) {
    // A hidden page never paints, and its content should be there all the same.
    let soon = move || set_timeout(run, delay);
    if document().hidden() { soon() } else { request_animation_frame(soon) }
}

/// Whether the page is laid out in one column, as on a phone.
pub fn is_narrow() -> bool {
    matches("(width < 880px)")
}

pub fn matches(media: &str) -> bool {
    window().match_media(media).ok().flatten().is_some_and(|query| query.matches())
}

/// "tokenpace-turn-by-turn.csv".
pub fn file_name(title: &str, extension: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("tokenpace-{}.{extension}", words.collect::<Vec<_>>().join("-").to_ascii_lowercase())
}

pub fn data_url(kind: &str, text: &str) -> String {
    format!("data:{kind};charset=utf-8,{}", String::from(js_sys::encode_uri_component(text)))
}

pub fn download(name: &str, url: &str) {
    if let Ok(link) = document().create_element("a") {
        let _ = link.set_attribute("href", url).and(link.set_attribute("download", name));
        link.unchecked_ref::<HtmlElement>().click();
    }
}

pub fn files_of(list: Option<web_sys::FileList>) -> Vec<File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect())
        .unwrap_or_default()
}

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

/// A callback for JavaScript that lives as long as the component that makes it.
pub fn callback(run: impl Fn(JsValue) + 'static) -> Function {
    let closure = Closure::<dyn Fn(JsValue)>::new(run);
    let function = closure.as_ref().unchecked_ref::<Function>().clone();
    StoredValue::new_local(closure);
    function
}

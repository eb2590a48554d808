//! Fetching a config or a GGUF header from the Hugging Face Hub, and never a whole model.

use std::time::Duration;

use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::set_timeout;
use tokenpace::import::hub::{self, Location, Target};
use tokenpace::import::{Imported, Refusal, config, gguf};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult,
    RequestCredentials, RequestInit, Response,
};

use super::Failure;

const MOST_LISTING_PAGES: usize = 10;
const MOST_LISTING_BYTES: usize = 4 << 20;
/// The longest silence, so that a slow download that keeps coming is never cut off.
const PATIENCE: Duration = Duration::from_secs(20);

pub async fn model(
    text: &str,
    cancel: AbortSignal,
    progress: Box<dyn Fn(String)>,
) -> Result<Imported, Failure> {
    let hub = Hub { location: Location::parse(text)?, cancel, progress };
    let mut imported = match hub.location.target() {
        Target::Config(path) => hub.config(&path).await?,
        Target::Gguf(path) => hub.gguf(&path).await?,
        Target::Listing => hub.any_gguf().await?,
    };
    imported.name = Some(hub.location.name());
    Ok(imported)
}

struct Hub {
    location: Location,
    cancel: AbortSignal,
    progress: Box<dyn Fn(String)>,
}

impl Hub {
    async fn config(&self, path: &str) -> Result<Imported, Failure> {
        (self.progress)(format!("Fetching {path}…"));
        let response = self.get(&self.location.file_url(path), None).await?;
        // A repository of GGUF files often has no config.
        if header(&response, "x-error-code").as_deref() == Some("EntryNotFound") {
            return self.any_gguf().await;
        }
        Ok(config::read(&body(&accepted(response)?, config::MAX_BYTES + 1).await?)?)
    }

    async fn any_gguf(&self) -> Result<Imported, Failure> {
        (self.progress)("Listing its files…".into());
        let (mut pages, mut next) = (Vec::new(), Some(self.location.listing_url()));
        while let Some(url) = next
            && pages.len() < MOST_LISTING_PAGES
        {
            let response = accepted(self.get(&url, None).await?)?;
            next = header(&response, "link").and_then(|link| hub::next_page(&link));
            pages.push(body(&response, MOST_LISTING_BYTES).await?);
        }
        self.gguf(&self.location.pick_gguf(&pages)?).await
    }

    async fn gguf(&self, path: &str) -> Result<Imported, Failure> {
        let mut headers = Vec::new();
        for shard in gguf::shard_names(path) {
            headers.push(self.header(&shard).await?);
        }
        Ok(gguf::model(&headers)?)
    }

    async fn header(&self, path: &str) -> Result<gguf::Header, Failure> {
        let (url, mut reader, mut start) = (self.location.file_url(path), None, 0);
        loop {
            (self.progress)(format!(
                "Reading the header of {path}: {} MB so far…",
                start / 1_000_000
            ));
            let response = self
                .get(&url, Some(format!("bytes={start}-{}", start + gguf::SLICE_BYTES - 1)))
                .await?;
            let size = header(&response, "content-range")
                .and_then(|range| range.rsplit('/').next()?.parse().ok());
            let reader = reader.get_or_insert_with(|| gguf::Reader::new(size));
            let slice = match response.status() {
                // The whole file is on its way.
                200 => {
                    return Err(body(&response, 0)
                        .await
                        .map_or_else(|failure| failure, |_| hub::range_ignored().into()));
                }
                // The range starts past the file's end.
                416 => Vec::new(),
                _ => body(&accepted(response)?, gguf::SLICE_BYTES).await?,
            };
            if slice.is_empty() {
                return Err(reader.cut_short().into());
            }
            if let Some(header) = reader.feed(&slice)? {
                return Ok(header);
            }
            start += slice.len();
        }
    }

    async fn get(&self, url: &str, range: Option<String>) -> Result<Response, Failure> {
        let (options, headers) = (RequestInit::new(), Headers::new().map_err(offline)?);
        if let Some(range) = range {
            headers.set("Range", &range).map_err(offline)?;
        }
        options.set_headers(&headers);
        options.set_signal(Some(&self.cancel));
        options.set_credentials(RequestCredentials::Omit);
        let window = web_sys::window().ok_or_else(hub::offline)?;
        Ok(in_time(&window.fetch_with_str_and_init(url, &options)).await?.unchecked_into())
    }
}

/// What the promise gives, which must not be `undefined`: that is the timer's.
async fn in_time(promise: &Promise) -> Result<JsValue, Failure> {
    let timer =
        Promise::new(&mut |ring, _| set_timeout(move || _ = ring.call0(&JsValue::NULL), PATIENCE));
    let first =
        JsFuture::from(Promise::race(&Array::of2(promise, &timer))).await.map_err(offline)?;
    if first.is_undefined() {
        return Err(Refusal::TimedOut(PATIENCE.as_secs()).into());
    }
    Ok(first)
}

fn accepted(response: Response) -> Result<Response, Failure> {
    if response.ok() {
        Ok(response)
    } else {
        Err(hub::refusal(response.status(), header(&response, "x-error-code").as_deref()).into())
    }
}

/// The body up to `limit`. The download stops there.
async fn body(response: &Response, limit: usize) -> Result<Vec<u8>, Failure> {
    let Some(stream) = response.body() else { return Ok(Vec::new()) };
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let mut bytes = Vec::new();
    while bytes.len() < limit {
        let piece: ReadableStreamReadResult = in_time(&reader.read()).await?.unchecked_into();
        if piece.get_done() == Some(true) {
            break;
        }
        bytes.extend(Uint8Array::new(&piece.get_value()).to_vec());
    }
    let _ = JsFuture::from(reader.cancel()).await;
    bytes.truncate(limit);
    Ok(bytes)
}

fn header(response: &Response, name: &str) -> Option<String> {
    response.headers().get(name).ok()?
}

fn offline(_: JsValue) -> Failure {
    hub::offline().into()
}

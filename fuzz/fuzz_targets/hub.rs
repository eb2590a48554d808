//! Whatever is pasted or listed, every request goes to the Hub.
#![no_main]

use tokenpace::import::gguf;
use tokenpace::import::hub::{self, Location, Target};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (link, listing) = text.split_once('\n').unwrap_or((text, "[]"));
    let mut urls = Vec::from_iter(hub::next_page(link));
    if let Ok(location) = Location::parse(link) {
        let path = match location.target() {
            Target::Config(path) | Target::Gguf(path) => path,
            Target::Listing => location.pick_gguf(&[listing.into()]).unwrap_or_default(),
        };
        urls.push(location.listing_url());
        urls.extend(gguf::shard_names(&path).iter().map(|shard| location.file_url(shard)));
    }
    assert!(urls.iter().all(|url| url.starts_with("https://huggingface.co/")));
});

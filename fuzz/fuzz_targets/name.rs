//! Any text is a name or is refused, and what a name or a picker gives is a good link of ids.
#![no_main]

use tokenpace::advise::presets;
use tokenpace::scenario::{Key, Named, Reading, Settings};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for key in [Key::Model, Key::Quant, Key::Device] {
        let named = Named::read(key, text).ok().map(|named| named.changes(key));
        let entries = presets::entries(key, text, &Settings::default());
        for changes in entries.into_iter().take(3).map(|entry| entry.changes).chain(named) {
            let link = changes.query();
            let reading = Reading::by_ids(&link).expect("a written link has only ids");
            assert_eq!(reading.problems, [], "{link}");
        }
    }
});

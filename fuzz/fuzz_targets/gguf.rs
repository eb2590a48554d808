//! Any bytes are refused, or give a sound model, however they are sliced.
#![no_main]

use tokenpace::import::gguf::{self, Header, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let model = |slice_bytes| gguf::model(&[header(bytes, slice_bytes)?]).ok();
    let whole = model(gguf::SLICE_BYTES);
    assert_eq!(whole, model(13));
    if let Some(model) = whole {
        assert_eq!(model.shape.check(), Ok(()));
        assert!(model.stored.is_some_and(|stored| stored.bits.check().is_ok()));
    }
});

fn header(bytes: &[u8], slice_bytes: usize) -> Option<Header> {
    let mut reader = Reader::new(Some(bytes.len() as u64));
    bytes.chunks(slice_bytes).find_map(|slice| reader.feed(slice).transpose())?.ok()
}

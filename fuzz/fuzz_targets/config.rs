//! Any bytes are refused, or give a model that the estimate can trust.
#![no_main]

use tokenpace::import::config;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = config::read(bytes) {
        assert_eq!(model.shape.check(), Ok(()));
        assert!(model.stored.is_none_or(|stored| stored.bits.check().is_ok()));
        assert!(model.name.is_none_or(|name| name.chars().count() <= 80));
    }
});

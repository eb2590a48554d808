//! Any bytes are refused, or give runs whose figures can be divided by.
#![no_main]

use tokenpace::import::{claim, log};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sentence = claim::in_sentence(&String::from_utf8_lossy(bytes));
    for run in log::read(bytes).unwrap_or_default().into_iter().chain(sentence) {
        let rates = [run.prefill_tok_s, run.decode_tok_s];
        let counts = [run.prompt_tokens, run.output_tokens, run.context_tokens];
        assert!(rates.iter().any(Option::is_some));
        assert!(rates.into_iter().flatten().all(|rate| rate > 0.0 && rate.is_finite()));
        assert!(counts.into_iter().flatten().all(|count| count >= 0.0 && count.fract() == 0.0));
        assert!(run.chats.is_none_or(|chats| chats >= 1.0 && chats.is_finite()));
    }
});

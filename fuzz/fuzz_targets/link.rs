//! Any link opens, has an answer in plain numbers, and survives being written back.
#![no_main]

use tokenpace::advise::{charts, compare, fixes, job};
use tokenpace::estimate::Estimate;
use tokenpace::report::json::Figures;
use tokenpace::report::{notices, words};
use tokenpace::scenario::Reading;

libfuzzer_sys::fuzz_target!(|link: &str| {
    let scenario = Reading::of(link).scenario;
    let setups = scenario.setups().expect("what contradicts the rest is dropped");
    let again = Reading::of(&scenario.query()).strictly().expect("a written link is good");
    assert_eq!(again.setups().as_ref(), Ok(&setups));

    let (setup, settings) = (&setups[0], scenario.pinned().first);
    let (estimate, _) = Estimate::explained(setup);
    let figures = format!("{:?}", Figures::new(setup, &estimate));
    assert!(!["NaN", "inf", "(-", "[-"].iter().any(|fault| figures.contains(fault)), "{figures}");
    let _ = (words::verdict(setup, &estimate), notices(&settings, setup, &estimate));
    let _ = (compare::verdict(&setups), charts::all(&setups));
    let _ = (fixes::all(&settings, setup), job::verdict(setup, &estimate));
});

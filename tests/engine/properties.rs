//! What must hold for any setup that the catalogue allows.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tokenpace::advise::{charts, fixes};
use tokenpace::catalog::{Catalog, Runtime};
use tokenpace::estimate::reading_ceiling;
use tokenpace::scenario::{FIELDS, Key, Reading};

use crate::{decode, estimate, figures, scenario, settings, setup};

/// Rounding may move a figure by this factor.
const SLACK: f64 = 1.0 + 1e-9;

fn one_of(key: &'static str, values: &'static [&'static str]) -> impl Strategy<Value = String> {
    select(values).prop_map(move |value| format!("{key}={value}"))
}

/// A query without speculation.
pub fn any_query() -> impl Strategy<Value = String> {
    let catalog = Catalog::bundled();
    let presets = (
        select(&catalog.models[..]),
        select(&catalog.quants[..]),
        select(&catalog.devices[..]),
        select(&Runtime::ALL[..]),
    );
    let options = vec![
        one_of("gpus", &["", "", "2", "3", "8"]),
        one_of("split", &["", "layer", "tensor"]),
        one_of("kvquant", &["", "q4_0", "fp8"]),
        one_of("fa", &["", "", "0"]),
        one_of("build", &["", "", "2023"]),
        one_of("backend", &["", "", "", "vulkan", "cpu"]),
        one_of("ngl", &["", "", "", "0", "10"]),
        one_of("cpumoe", &["", "", "", "12"]),
        one_of("context", &["0", "0", "700", "30k", "1m"]),
        one_of("cached", &["", "", "40"]),
        one_of("prompt", &["0", "1", "20", "1000", "100k"]),
        one_of("reasoning", &["0", "2000"]),
        one_of("output", &["0", "1", "500"]),
        one_of("batch", &["1", "1", "4", "256"]),
        one_of("arrivals", &["", "steady"]),
    ];
    (presets, options).prop_map(|((model, quant, device, runtime), options)| {
        format!(
            "model={}&quant={}&device={}&runtime={}&{}",
            model.id,
            quant.id,
            device.id,
            runtime.id(),
            options.join("&")
        )
    })
}

/// Any keys at all, each at one end of its range.
fn extreme_query() -> impl Strategy<Value = String> {
    let ends = FIELDS.iter().filter_map(|field| {
        field
            .kind
            .scale()
            .map(|(_, low, high)| [low, high].map(|end| format!("{}={end}", field.name)))
    });
    (any_query(), prop::collection::vec(select(ends.flatten().collect::<Vec<_>>()), 1..8))
        .prop_map(|(query, ends)| format!("{query}&{}", ends.join("&")))
}

fn assert_is_sound(query: &str) {
    let (figures, estimate) = (figures(query), estimate(query));
    let text = format!("{figures:?} {estimate:?} {:?}", charts::all(&[setup(query)]));
    assert!(
        !text.contains("NaN")
            && !text.contains("(inf")
            && !text.contains(" inf")
            && !text.contains("(-"),
        "{query}: {text}"
    );
    let ([low, high], speed) = (figures.decode_range.unwrap(), figures.decode_tok_s.unwrap());
    assert!(0.0 < low && low <= speed && speed <= high, "{query}");
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[test]
fn every_model_runs_on_every_device_within_its_limits() {
    let catalog = Catalog::bundled();
    for model in &catalog.models {
        let of_model = scenario(&format!("model={}&prompt=4k", model.id)).first;
        for device in &catalog.devices {
            let setup = tokenpace::setup::Setup::new(&of_model.with(Key::Device, device)).unwrap();
            let estimate = tokenpace::estimate::Estimate::of(&setup);
            let (writing, reading) =
                (estimate.writing.unwrap().speed, estimate.reading.unwrap().speed);
            assert!(
                writing.0 > 0.0 && writing < estimate.ceiling.unwrap(),
                "{} on {}",
                model.id,
                device.id
            );
            assert!(
                reading.0 > 0.0 && reading_ceiling(&setup).is_none_or(|most| reading <= most),
                "{} on {}",
                model.id,
                device.id
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_figure_is_nan_infinite_or_negative(query in any_query()) {
        assert_is_sound(&query);
    }

    #[test]
    fn nor_is_one_at_the_limits(query in extreme_query()) {
        assert_is_sound(&Reading::of(&query).scenario.query());
    }

    #[test]
    fn nothing_beats_its_bandwidth_or_its_compute(query in any_query()) {
        let figures = figures(&query);
        prop_assert!(figures.decode_range.unwrap()[1] <= figures.ceiling_tok_s.unwrap() * SLACK);
        if let Some(most) = reading_ceiling(&setup(&query)) {
            prop_assert!(figures.prefill_tok_s.unwrap() <= most.0 * SLACK);
            prop_assert!(figures.decode_total_tok_s.unwrap() <= most.0 * SLACK);
        }
    }

    #[test]
    fn more_context_or_more_chats_never_speed_writing(query in any_query(), more in 1..5000_u32) {
        let (work, more) = (setup(&query).work, f64::from(more));
        for change in [format!("context={}", work.context + more), format!("batch={}", work.batch + more), format!("batch={}", work.batch + 1.0)] {
            prop_assert!(decode(&format!("{query}&{change}")) <= decode(&query) * SLACK, "{}", change);
        }
    }

    #[test]
    fn one_more_chat_keeps_the_total(query in any_query(), batch in 1..40_u32) {
        let total = |batch| figures(&format!("{query}&batch={batch}")).decode_total_tok_s.unwrap();
        prop_assert!(total(batch + 1) > 0.95 * total(batch));
    }

    #[test]
    fn more_offload_to_slower_ram_never_speeds_writing(query in any_query(), fewer in 0..60_u32, more in 1..20_u32) {
        // An entry card is hardly faster than the usual RAM.
        let machine = setup(&query).machine.unwrap();
        let card_gbs = machine.main_card().bandwidth.0 / 1e9;
        // A chip's CPU reads the same memory as its GPU, and no slower.
        prop_assume!(machine.has_system_ram());
        let query = format!("{query}&ngl=&cpumoe=&rambw={:.2}", (card_gbs / 3.0).min(89.6));
        let at = |key, layers| decode(&format!("{query}&{key}={layers}"));
        prop_assert!(at("ngl", fewer) <= at("ngl", fewer + more) * SLACK);
        prop_assert!(at("cpumoe", fewer + more) <= at("cpumoe", fewer) * SLACK);
    }

    #[test]
    fn more_bandwidth_never_slows_writing(query in any_query(), gbs in 20.0..5000.0, factor in 1.0..3.0) {
        let at = |gbs: f64| decode(&format!("{query}&bw={gbs:.2}"));
        prop_assert!(at(gbs) <= at(gbs * factor) * SLACK);
    }

    #[test]
    fn every_fix_fits(query in any_query()) {
        let before = settings(&query);
        for fix in fixes::all(&before, &setup(&query)) {
            prop_assert_eq!(estimate(&scenario(&query).pinned().changed(0, &fix.changes).query()).fits(), Some(true));
        }
    }

    #[test]
    fn a_comparison_survives_its_link(first in any_query(), second in any_query(), kept in any::<u32>()) {
        let changes = second.split('&').enumerate().filter(|(place, _)| kept >> place & 1 == 1);
        let query = changes.fold(first + "&b.label=B", |query, (_, change)| format!("{query}&b.{change}"));
        prop_assert_eq!(scenario(&query).setup_count(), 2);
    }
}

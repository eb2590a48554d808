//! The measurements, and what is published about them. `calibrate --check` repeats the whole fit.

use tokenpace::advise::nearby;
use tokenpace::estimate::{Constants, Estimate};
use tokenpace::evidence::{Evidence, Measure, Measurement};

use crate::{assert_near, setup};

fn median_error(runs: impl Iterator<Item = Measurement>) -> f64 {
    let error = |run: Measurement| {
        (run.measure.predict(&run.setup().unwrap(), Constants::bundled()).unwrap() / run.measured()
            - 1.0)
            .abs()
    };
    let mut errors: Vec<f64> = runs.map(error).collect();
    errors.sort_by(f64::total_cmp);
    errors[(errors.len() - 1) / 2].midpoint(errors[errors.len() / 2])
}

#[test]
fn the_published_error_is_that_of_the_bundled_constants() {
    let evidence = Evidence::bundled();
    let of = |wanted: fn(Measure) -> bool| {
        median_error(
            evidence.runs.iter().map(|run| run.0.clone()).filter(|run| wanted(run.measure)),
        )
    };
    assert_near(
        of(|measure| measure == Measure::Decode),
        evidence.accuracy.fitted.writing.unwrap().median,
        0.01,
    );
    assert_near(of(Measure::is_reading), evidence.accuracy.fitted.reading.unwrap().median, 0.01);
}

#[test]
fn the_error_on_unseen_devices_meets_its_targets() {
    let accuracy = &Evidence::bundled().accuracy;
    for (score, most) in
        [(accuracy.unseen.writing.unwrap(), 0.08), (accuracy.unseen.reading.unwrap(), 0.18)]
    {
        assert!(score.median <= most && (0.75..=0.9).contains(&score.inside.unwrap()), "{score:?}");
    }
    assert!(accuracy.constants <= 120);
}

#[test]
fn speculation_matches_the_measured_speed_ups() {
    let runs: Vec<Measurement> =
        serde_json::from_str(include_str!("../../data/speculation.json")).unwrap();
    assert!(median_error(runs.into_iter()) < 0.15);
}

#[test]
fn every_constant_is_physical() {
    for constant in &Constants::bundled().constants {
        assert!(
            constant.value > 0.0 && (constant.value <= 1.0 || !constant.term.is_share()),
            "{constant:?}"
        );
    }
}

#[test]
fn every_run_is_credited() {
    let evidence = Evidence::bundled();
    assert!(
        evidence
            .runs
            .iter()
            .all(|(run, _)| evidence.credits.iter().any(|credit| credit.id == run.source))
    );
}

#[test]
fn weights_are_within_five_percent_of_nine_real_files_in_ten() {
    let runs: Vec<Measurement> =
        serde_json::from_str(include_str!("../../data/measurements.json")).unwrap();
    let sized = runs.iter().filter_map(|run| {
        Some(run.setup().unwrap().model?.weights().0 / (f64::from(run.file_gb?) * 1e9))
    });
    let (near, far): (Vec<f64>, Vec<f64>) = sized.partition(|ratio| (ratio - 1.0).abs() <= 0.05);
    assert!(near.len() > 400 && far.len() * 9 <= near.len(), "{far:?}");
}

#[test]
fn what_somebody_has_run_is_nearly_always_said_to_fit() {
    let runs = &Evidence::bundled().runs;
    let refused: Vec<_> = runs
        .iter()
        .filter(|(_, setup)| Estimate::of(setup).fits() != Some(true))
        .map(|run| &run.0.query)
        .collect();
    assert!(refused.len() * 50 <= runs.len(), "{refused:#?}");
}

#[test]
fn the_nearest_runs_share_the_device_and_the_model() {
    let runs = &Evidence::bundled().runs;
    let nearest = nearby::nearest(&setup("model=gpt-oss-120b&device=dgx-spark"), runs, 4);
    assert_eq!(nearest.len(), 4);
    assert!(nearest.iter().all(|place| {
        runs[*place].0.query.starts_with("model=gpt-oss-120b&quant=mxfp4&device=dgx-spark")
    }));
}

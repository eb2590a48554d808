//! The measurements, and what is published about them. `calibrate --check` repeats the whole fit.

use tokenpace::advise::nearby;
use tokenpace::estimate::{Constants, Estimate};
use tokenpace::evidence::{Accuracy, Evidence, Measure, Measurement};
use tokenpace::scenario::{Choice, Hardware};

use crate::{assert_near, scenario, setup};

fn scored() -> impl Iterator<Item = Measurement> {
    let runs = Evidence::bundled().runs.iter().map(|run| run.0.clone());
    runs.filter(|run| run.flag.is_none() && !run.is_serving)
}

fn median_error(runs: impl Iterator<Item = Measurement>) -> f64 {
    let error = |run: Measurement| {
        (run.measure.predict(&run.setup().unwrap(), Constants::bundled()).unwrap() / run.measured()
            - 1.0)
            .abs()
    };
    median(runs.map(error).collect())
}

fn median(mut errors: Vec<f64>) -> f64 {
    errors.sort_by(f64::total_cmp);
    errors[(errors.len() - 1) / 2].midpoint(errors[errors.len() / 2])
}

#[test]
fn the_published_error_is_that_of_the_bundled_constants() {
    let evidence = Evidence::bundled();
    let of = |wanted: fn(Measure) -> bool| median_error(scored().filter(|run| wanted(run.measure)));
    assert_near(
        of(|measure| measure == Measure::Decode),
        evidence.accuracy.fitted.writing.unwrap().median,
        0.01,
    );
    assert_near(of(Measure::is_reading), evidence.accuracy.fitted.reading.unwrap().median, 0.01);
}

#[test]
fn the_error_on_unseen_owners_meets_its_targets() {
    let Accuracy { home, benchmarks, constants, .. } = &Evidence::bundled().accuracy;
    let scores = [home.writing, home.reading, benchmarks.writing, benchmarks.reading];
    for (score, most) in scores.map(Option::unwrap).into_iter().zip([0.11, 0.2, 0.08, 0.18]) {
        assert!(score.median <= most && (0.75..=0.9).contains(&score.inside.unwrap()), "{score:?}");
    }
    assert!(*constants <= 120);
}

#[test]
fn the_error_under_load_is_published_apart_and_holds() {
    let evidence = Evidence::bundled();
    let most = [
        (Measure::Decode, 0.16),
        (Measure::Throughput, 0.18),
        (Measure::FirstToken, 0.5),
        (Measure::FirstTokenP99, 1.0),
    ];
    for (measure, most) in most {
        let row = evidence.accuracy.serving.iter().find(|row| row.measure == measure).unwrap();
        assert!(row.score.median <= most, "{row:?}");
    }
    let of_ttft = evidence.accuracy.serving.iter().find(|row| row.measure == Measure::FirstToken);
    let miss = Constants::bundled().under_load.ttft;
    assert_near(miss.median, 1.0 + of_ttft.unwrap().score.median, 0.01);
    assert!(miss.likely > miss.median);
    let scored = evidence.runs.iter().filter(|(run, _)| run.is_serving && run.flag.is_none());
    let published = evidence.serving().rows.into_iter().map(|row| row.value(2).unwrap().value);
    assert_eq!(published.sum::<f64>() as usize, scored.count());
}

#[test]
fn flagged_runs_are_listed_and_not_scored() {
    let evidence = Evidence::bundled();
    let capped = evidence.table("", &evidence.matching("flagged power cap"));
    assert!(capped.rows.len() >= 10 && capped.rows.iter().all(|row| row.cells[4] == "not scored"));
    assert_eq!(evidence.speeds(&evidence.matching("flagged")), [vec![], vec![]]);
    let timed = scored().filter(|run| run.measure != Measure::Total).count();
    assert_eq!(evidence.accuracy.unseen.phase_runs(), timed);
}

#[test]
fn each_class_has_the_error_of_the_runs_that_it_lists() {
    let evidence = Evidence::bundled();
    let mut listed = 0;
    for (class, scores) in Hardware::ALL.iter().zip(&evidence.accuracy.classes) {
        let places = evidence.filtered("", Some(*class));
        let [decode, _] = evidence.speeds(&places);
        let errors = decode.iter().map(|(measured, ours)| (ours / measured - 1.0).abs());
        assert_eq!(scores.name, class.name());
        assert_near(median(errors.collect()), scores.writing.unwrap().median, 0.05);
        listed += places.len();
    }
    assert_eq!(listed, evidence.runs.len());
}

#[test]
fn a_filter_needs_every_word_and_the_class() {
    let evidence = Evidence::bundled();
    let found = evidence.filtered(" GPT-OSS  mlx ", Some(Hardware::Mac));
    let queries = || found.iter().map(|place| &evidence.runs[*place].0.query);
    assert!(!found.is_empty());
    assert!(queries().all(|query| query.contains("gpt-oss") && query.contains("runtime=mlx")));
    assert_eq!(evidence.filtered("gpt-oss mlx", Some(Hardware::Cpu)), [0; 0]);
}

#[test]
fn the_sources_of_one_person_are_one_owner() {
    let credits = &Evidence::bundled().credits;
    // Each thread of the community has its own crowd.
    for credit in credits.iter().filter(|credit| !credit.measured_by.contains("community")) {
        let mut same = credits.iter().filter(|other| other.measured_by == credit.measured_by);
        assert!(same.all(|other| other.owner() == credit.owner()), "{}", credit.id);
    }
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
    for factor in &Constants::bundled().factors {
        assert!((0.2..5.0).contains(&factor.value), "{factor:?}");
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

#[test]
fn a_run_is_near_only_on_the_same_device_or_with_the_same_model() {
    let evidence = Evidence::bundled();
    let near = |query| nearby::nearest(&setup(query), &evidence.runs, 8);
    assert_eq!(near("params=9&bw=500"), [0; 0]);
    // Most of this model's runs are on a machine with a power cap, which is flagged.
    let places = near("model=gemma-4-12b&device=rtx-3090&runtime=vllm&quant=awq");
    assert_eq!(places.len(), 8);
    for (place, row) in places.iter().zip(evidence.table("", &places).rows) {
        let Measurement { query, flag, .. } = &evidence.runs[*place].0;
        assert!(query.contains("model=gemma-4-12b&") || query.contains("device=rtx-3090"));
        assert_eq!(*flag, None);
        let [measured, ours, error] = [2, 3, 4].map(|column| row.value(column).unwrap().value);
        assert_near(ours, measured * (1.0 + error / 100.0), 1e-6);
        assert!(row.links.iter().any(|(_, address)| address.starts_with("https://")));
    }
}

#[test]
fn a_row_of_the_classes_chooses_its_class_in_the_link() {
    let evidence = Evidence::bundled();
    let table = evidence.classes(Some(Hardware::Mac));
    let current: Vec<_> = table.rows.iter().filter(|row| row.is_current).collect();
    assert_eq!((current.len(), current[0].cells[0].as_str()), (1, "Macs"));
    let link = scenario("view=accuracy&runs=m4").changed(0, current[0].choice.as_ref().unwrap());
    assert!(link.query().ends_with("view=accuracy&hardware=mac&runs=m4"), "{}", link.query());

    let said = evidence.introduce(&setup("device=m4-10c"), &[]);
    assert!(said.starts_with("No published run") && said.contains(&current[0].cells[3]), "{said}");
}

//! Fits the constants to the measurements, scores them on unseen devices, and publishes both.

mod fit;
mod memory;
mod priors;
mod publish;
mod runs;
mod score;

use std::error::Error;
use std::{fs, thread};

use clap::Parser;
use tokenpace::estimate::Constants;
use tokenpace::evidence::{Accuracy, Measure, Measurement};
use tokenpace::print::round_to;

use priors::Priors;
use runs::{FOLDS, Run};
use score::{FAMILIES, Outcome, scores, spreads};

/// Run it from the repository's root.
#[derive(Parser)]
struct Options {
    /// Write nothing, and fail if what is published is stale
    #[arg(long)]
    check: bool,
    /// Fit the overheads of memory, and leave the speeds as they are
    #[arg(long)]
    memory: bool,
    /// Write nothing, and list each run's error when unseen and when fitted
    #[arg(long)]
    residuals: bool,
    /// Write nothing, and score with the devices dealt into other folds
    #[arg(long, value_name = "SEED")]
    deal: Option<u64>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    if !options.residuals && options.deal.is_none() {
        for file in memory::files()? {
            if options.check { file.check()? } else { file.write()? }
        }
    }
    if options.memory {
        return Ok(());
    }
    let priors = Priors::read(&fs::read_to_string("data/priors.json")?)?;
    let timings = measurements("data/measurements.json")?;
    let runs =
        runs::prepare([timings, measurements("data/speculation.json")?].concat(), options.deal)?;

    let (mut constants, by_fold) = fit_all(&priors, &runs);
    let unseen = cross_validated(&runs, &by_fold);
    constants.spreads = spreads(&unseen);
    let fitted: Vec<Outcome> = runs.iter().map(|run| Outcome::new(run, &constants)).collect();
    let accuracy = accuracy(&priors, &unseen, &fitted)?;

    print!("{}", publish::tables(&accuracy));
    let files = publish::files(&constants, &accuracy)?;
    if options.residuals {
        for (unseen, fitted) in unseen.iter().zip(&fitted) {
            let Measurement { source, query, measure, .. } = &unseen.run.measurement;
            println!(
                "{:.3}\t{:.3}\t{}\t{source}\t{query}",
                unseen.ratio(),
                fitted.ratio(),
                measure.name()
            );
        }
    } else if options.check {
        files.iter().try_for_each(publish::File::check)?;
    } else if options.deal.is_none() {
        files.iter().try_for_each(publish::File::write)?;
    }
    Ok(())
}

fn measurements(path: &str) -> Result<Vec<Measurement>, Box<dyn Error>> {
    Ok(serde_json::from_str(&fs::read_to_string(path)?)?)
}

/// The constants that are fitted to every run, and those that are fitted without each fold.
fn fit_all(priors: &Priors, runs: &[Run]) -> (Constants, Vec<Constants>) {
    let without = |fold: Option<usize>| {
        let seen: Vec<&Run> = runs.iter().filter(|run| Some(run.fold) != fold).collect();
        priors.rounded(&fit::fit(priors, &seen))
    };
    thread::scope(|scope| {
        let fits: Vec<_> =
            (0..FOLDS).map(|fold| scope.spawn(move || without(Some(fold)))).collect();
        (
            without(None),
            fits.into_iter().map(|fit| fit.join().expect("a fit does not panic")).collect(),
        )
    })
}

/// Each run as it is predicted without its device. Its range, too, comes from the other folds alone.
fn cross_validated<'a>(runs: &'a [Run], by_fold: &[Constants]) -> Vec<Outcome<'a>> {
    let outcomes = |by_fold: &[Constants]| {
        runs.iter().map(|run| Outcome::new(run, &by_fold[run.fold])).collect()
    };
    let unranged: Vec<Outcome> = outcomes(by_fold);
    let with_ranges = |(fold, constants): (usize, &Constants)| {
        let others: Vec<Outcome> =
            unranged.iter().copied().filter(|outcome| outcome.run.fold != fold).collect();
        Constants { spreads: spreads(&others), ..constants.clone() }
    };
    outcomes(&by_fold.iter().enumerate().map(with_ranges).collect::<Vec<_>>())
}

fn accuracy(
    priors: &Priors,
    unseen: &[Outcome],
    fitted: &[Outcome],
) -> Result<Accuracy, Box<dyn Error>> {
    let timings =
        || unseen.iter().filter(|outcome| outcome.run.measurement.measure != Measure::Speedup);
    let as_rule_of_thumb = |outcome: &Outcome| {
        let Measurement { query, .. } = &outcome.run.measurement;
        Measurement { query: format!("{query}&runtime=simple"), ..outcome.run.measurement.clone() }
    };
    let simple_runs = runs::prepare(timings().map(as_rule_of_thumb).collect(), None)?;
    let simple = simple_runs.iter().map(|run| Outcome::new(run, Constants::bundled()));
    let family = |(index, (name, _)): (usize, &(&str, _))| {
        scores(
            name,
            &unseen
                .iter()
                .copied()
                .filter(|outcome| outcome.family() == Some(index))
                .collect::<Vec<_>>(),
        )
    };
    Ok(Accuracy {
        constants: priors.unknowns.len(),
        unseen: scores("On unseen devices", unseen),
        fitted: scores("On the fitted runs", fitted),
        rule_of_thumb: scores(
            "The rule of thumb",
            &simple.filter(|outcome| outcome.predicted.is_finite()).collect::<Vec<_>>(),
        ),
        families: FAMILIES.iter().enumerate().map(family).collect(),
        predicted: timings().map(|outcome| round_to(outcome.predicted, 3) as f32).collect(),
    })
}

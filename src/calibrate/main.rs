//! Fits the constants to the measurements, scores them on unseen owners, and publishes both.

mod fit;
mod memory;
mod priors;
mod publish;
mod runs;
mod score;
mod spreads;

use std::error::Error;
use std::{fs, thread};

use clap::Parser;
use serde::de::DeserializeOwned;
use tokenpace::estimate::{Constants, traits};
use tokenpace::evidence::{Credit, Measurement};
use tokenpace::setup::Setup;

use priors::Priors;
use runs::{FOLDS, Run};
use score::Outcome;
use spreads::spreads;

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
    /// Write nothing, and score with the owners dealt into other folds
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
    let serving = rows("serving")?.into_iter().map(|run| Measurement { is_serving: true, ..run });
    let measurements = [rows("measurements")?, serving.collect(), rows("speculation")?].concat();
    let runs = runs::prepare(measurements, &rows::<Credit>("sources")?, options.deal)?;

    let start = priors.constants(&priors.starts());
    if let Some(run) = runs.iter().find(|run| run.counts() && !run.residual(&start).is_finite()) {
        let Measurement { query, measure, .. } = &run.measurement;
        return Err(format!("{query} has no estimate of “{}”", measure.name()).into());
    }

    let (mut constants, mut by_fold) = fit_all(&priors, &runs);
    let unranged = cross_validated(&runs, &by_fold);
    constants.spreads = spreads(&unranged);
    constants.under_load = spreads::under_load(&unranged);
    // A run's range, too, comes from the other folds alone.
    for (fold, constants) in by_fold.iter_mut().enumerate() {
        let others = unranged.iter().filter(|outcome| outcome.run.fold != fold);
        constants.spreads = spreads(&others.copied().collect::<Vec<_>>());
    }
    let unseen = cross_validated(&runs, &by_fold);
    let fitted: Vec<Outcome> = runs.iter().map(|run| Outcome::new(run, &constants)).collect();
    let accuracy = score::accuracy(priors.unknowns.len(), &unseen, &fitted)?;

    print!("{}", publish::tables(&accuracy));
    let files = publish::files(&constants, &accuracy)?;
    if options.residuals {
        for (unseen, fitted) in unseen.iter().zip(&fitted).filter(|pair| pair.0.run.counts()) {
            let Measurement { source, query, measure, .. } = &unseen.run.measurement;
            let (unseen, fitted) = (unseen.ratio(), fitted.ratio());
            println!("{unseen:.3}\t{fitted:.3}\t{}\t{source}\t{query}", measure.name());
        }
    } else if options.check {
        files.iter().try_for_each(publish::File::check)?;
    } else if options.deal.is_none() {
        files.iter().try_for_each(publish::File::write)?;
    }
    Ok(())
}

fn rows<T: DeserializeOwned>(name: &str) -> Result<Vec<T>, Box<dyn Error>> {
    Ok(serde_json::from_str(&fs::read_to_string(format!("data/{name}.json"))?)?)
}

/// The constants that are fitted to every run, and those that are fitted without each fold.
fn fit_all(priors: &Priors, runs: &[Run]) -> (Constants, Vec<Constants>) {
    let without = |fold: Option<usize>| {
        let seen: Vec<&Run> =
            runs.iter().filter(|run| run.counts() && Some(run.fold) != fold).collect();
        let mut constants = priors.rounded(&fit::fit(priors, &seen));
        for run in seen {
            note_as_measured(&run.setup, &mut constants);
        }
        constants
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

fn note_as_measured(setup: &Setup, constants: &mut Constants) {
    let Some((model, machine)) = setup.hardware() else { return };
    let pairing = traits::pairing(&setup.software, machine.main_card().backend);
    if !constants.measured_pairings.contains(&pairing) {
        constants.measured_pairings.push(pairing);
    }
    let design = &model.shape.design;
    if design.is_known() && !constants.measured_families.contains(&design.family) {
        constants.measured_families.push(design.family.clone());
    }
}

/// Each run as it is predicted without its owner.
fn cross_validated<'a>(runs: &'a [Run], by_fold: &[Constants]) -> Vec<Outcome<'a>> {
    runs.iter().map(|run| Outcome::new(run, &by_fold[run.fold])).collect()
}

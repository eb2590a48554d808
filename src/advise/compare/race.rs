//! Which of several setups wins, and where the lead changes.

use super::{LETTERS, estimate, names};
use crate::advise::job::Jobs;
use crate::advise::{crossing, ranked};
use crate::estimate::Estimate;
use crate::print::{duration, list, rough};
use crate::report::words::{self, Verdict};
use crate::setup::{Setup, Work};
use crate::units::Seconds;

/// Where another setup takes the lead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flip {
    pub prompt: f64,
    pub to: usize,
}

/// Who wins the whole job, and then who is out of the race.
pub fn verdict(setups: &[Setup]) -> Verdict {
    let racers = Racer::all(setups);
    let (headline, caveat) = match finishers(&racers)[..] {
        [] => ("None of these can do the work as it stands.".into(), None),
        [(total, only)] => {
            (format!("Only {} can do the work, in {}.", racers[only].name, duration(total)), None)
        }
        [(_, first), (_, second), ..] => duel(&racers[first], &racers[second], &racers, setups),
    };
    let those = |holds: fn(&Racer) -> bool| {
        let names = racers.iter().filter(|racer| holds(racer)).map(|racer| racer.name.clone());
        Some(list(&names.collect::<Vec<_>>())).filter(|names| !names.is_empty())
    };
    let all_fit = racers.iter().all(|racer| racer.fits == Some(true));
    let rest = [
        caveat,
        those(|racer| racer.fits == Some(false))
            .map(|names| format!("{names} would run out of room.")),
        all_fit.then(|| "Each fits in its memory.".into()),
        those(|racer| racer.total.is_none())
            .map(|names| format!("A speed is missing for {names}.")),
        setups[0].work.is_job().then(|| "The rows are for the job’s first request.".into()),
    ];
    (headline, rest.into_iter().flatten().collect::<Vec<String>>().join(" "))
}

/// The headline about the two leaders and, where it is too close to call, why.
fn duel(
    first: &Racer,
    second: &Racer,
    all: &[Racer],
    setups: &[Setup],
) -> (String, Option<String>) {
    let [(a, a_time), (b, b_time)] = [first, second].map(|it| (&it.name, words::time(it.total)));
    let is_job = setups[0].work.is_job();
    let flip = flip(setups).filter(|_| !is_job).map(|Flip { prompt, to }| {
        let side = if prompt > setups[0].work.prompt { "beyond" } else { "below" };
        (&all[to].name, format!("{side} about {} prompt tokens", rough(prompt)))
    });
    if first.range.1 >= second.range.0 {
        let turn = flip.map(|(_, place)| format!("; the order flips {place}")).unwrap_or_default();
        let [a_range, b_range] = [first, second]
            .map(|it| format!("{} to {}", duration(it.range.0), duration(it.range.1)));
        return (
            format!("{a} and {b} are too close to call, at {a_time} and {b_time}{turn}."),
            Some(format!("Their likely ranges overlap: {a_range}, and {b_range}.")),
        );
    }
    let turn = match flip {
        Some((name, place)) => format!("; {name} leads {place}"),
        None if is_job => String::new(),
        None => ", and leads at any prompt that fits".into(),
    };
    (format!("{a} finishes first, in {a_time} against {b_time} for {b}{turn}."), None)
}

/// The nearest prompt length at which another of the setups that fit now would win.
pub fn flip(setups: &[Setup]) -> Option<Flip> {
    let at_once = |setup: &Setup| Racer::of_request(String::new(), &estimate(setup));
    let order = finishers(&setups.iter().map(at_once).collect::<Vec<_>>());
    let (&(_, leader), rivals) = order.split_first()?;
    let total = |index: usize, prompt| {
        let (setup, work) = (&setups[index], Work { prompt, ..setups[index].work });
        let limit =
            setup.model.as_ref().and_then(|model| model.shape.max_context).unwrap_or(f64::INFINITY);
        let estimate = estimate(&Setup { work, ..setup.clone() });
        estimate
            .total
            .filter(|_| estimate.fits() != Some(false) && work.end() <= limit.max(setup.work.end()))
    };
    let here = setups[0].work.prompt.max(1.0);
    let flips = rivals.iter().filter_map(|&(_, to)| {
        let prompt = crossing(here, &|prompt| Some(total(leader, prompt)? <= total(to, prompt)?))?;
        Some(((prompt / here).ln().abs(), Flip { prompt, to }))
    });
    ranked(flips.collect()).into_iter().next()
}

/// How a setup does over all of its work.
struct Racer {
    /// What a sentence calls it.
    name: String,
    total: Option<Seconds>,
    /// The soonest and the latest that it is likely to finish.
    range: (Seconds, Seconds),
    fits: Option<bool>,
}

impl Racer {
    fn all(setups: &[Setup]) -> Vec<Self> {
        let racer = |((setup, name), letter): ((&Setup, String), &str)| {
            // A name of several parts would drown the sentence, and stands beside its letter below.
            let name = if name.contains(", ") { letter.into() } else { name };
            let request = Self::of_request(name, &estimate(setup));
            if setup.work.is_job() { request.over(&Jobs::new(setup)) } else { request }
        };
        setups.iter().zip(names(setups)).zip(LETTERS).map(racer).collect()
    }

    fn of_request(name: String, estimate: &Estimate) -> Self {
        let range = estimate.total_range().unwrap_or_default();
        Self { name, total: estimate.total, range, fits: estimate.fits() }
    }

    /// A job is taken to be as uncertain as its first request.
    fn over(self, jobs: &Jobs) -> Self {
        let (total, (soonest, latest)) = (jobs.total(), self.range);
        let stretch =
            total.zip(self.total.filter(|one| one.0 > 0.0)).map_or(1.0, |(all, one)| all / one);
        let fits = self.fits.map(|fits| fits && jobs.stops_at().is_none());
        Self { total, range: (soonest * stretch, latest * stretch), fits, ..self }
    }
}

/// The totals and places of the setups that can finish, the soonest first.
fn finishers(racers: &[Racer]) -> Vec<(Seconds, usize)> {
    let able = racers.iter().enumerate().filter(|(_, racer)| racer.fits != Some(false));
    ranked(able.filter_map(|(place, racer)| racer.total.map(|it| (it.0, (it, place)))).collect())
}

//! Which of several setups wins, and where the lead changes.

use super::{LETTERS, estimate, names};
use crate::advise::job::Jobs;
use crate::advise::{crossing, ranked};
use crate::answer::words::Verdict;
use crate::print::{duration, list, rough};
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
    let those = |obstacle: Obstacle| {
        let stopped = racers.iter().filter(|racer| racer.obstacle == Some(obstacle));
        let names: Vec<String> = stopped.map(|racer| racer.name.clone()).collect();
        (!names.is_empty()).then(|| list(&names))
    };
    let able = if those(Obstacle::Untimed).is_some() { "be timed" } else { "do the work" };
    let (headline, caveat) = match finishers(&racers)[..] {
        [] => (format!("None of these can {able} as it stands."), None),
        [only] => {
            let Racer { name, total, .. } = &racers[only];
            (format!("Only {name} can {able}, in {}.", duration(*total)), None)
        }
        [first, second, ..] => duel(&racers[first], &racers[second], &racers, setups),
    };
    let rest = [
        caveat,
        racers
            .iter()
            .all(|racer| racer.has_room == Some(true))
            .then(|| "Each fits in its memory.".into()),
        those(Obstacle::Memory).map(|names| format!("{names} would run out of memory.")),
        those(Obstacle::Refused).map(|names| format!("The runtime would refuse {names}.")),
        those(Obstacle::Untimed).map(|names| format!("A speed is missing for {names}.")),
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
    let [(a, a_time), (b, b_time)] = [first, second].map(|it| (&it.name, duration(it.total)));
    let is_job = setups[0].work.is_job();
    let flip = if is_job { None } else { flip(setups) };
    let flip = flip.map(|Flip { prompt, to }| {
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
    let at_once = |setup: &Setup| Racer::new(String::new(), setup, None);
    let order = finishers(&setups.iter().map(at_once).collect::<Vec<_>>());
    let (&leader, rivals) = order.split_first()?;
    let total = |index: usize, prompt| {
        let (setup, work) = (&setups[index], Work { prompt, ..setups[index].work });
        let limit = setup.own_limit().unwrap_or(f64::INFINITY);
        let estimate = estimate(&Setup { work, ..setup.clone() });
        estimate
            .total
            .filter(|_| estimate.fits() != Some(false) && work.end() <= limit.max(setup.work.end()))
    };
    let here = setups[0].work.prompt.max(1.0);
    let flips = rivals.iter().filter_map(|&to| {
        let prompt = crossing(here, &|prompt| Some(total(leader, prompt)? <= total(to, prompt)?))?;
        Some(((prompt / here).ln().abs(), Flip { prompt, to }))
    });
    ranked(flips.collect()).into_iter().next()
}

/// How a setup does over all of its work.
struct Racer {
    /// What a sentence calls it.
    name: String,
    total: Seconds,
    /// The soonest and the latest that it is likely to finish.
    range: (Seconds, Seconds),
    has_room: Option<bool>,
    obstacle: Option<Obstacle>,
}

/// Why a setup is out of the race. A model's own limit is none: it gets a warning, and can be raised.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    Memory,
    Refused,
    Untimed,
}

impl Racer {
    fn all(setups: &[Setup]) -> Vec<Self> {
        let racer = |((setup, name), letter): ((&Setup, String), &str)| {
            // A name of several parts would drown the sentence, and stands beside its letter below.
            let name = if name.contains(", ") { letter.into() } else { name };
            Self::new(name, setup, setup.work.is_job().then(|| Jobs::new(setup)))
        };
        setups.iter().zip(names(setups)).zip(LETTERS).map(racer).collect()
    }

    /// Over the jobs or, without any, over one request.
    fn new(name: String, setup: &Setup, jobs: Option<Jobs>) -> Self {
        let request = estimate(setup);
        let (total, has_room) = match jobs {
            Some(jobs) => (
                jobs.total(),
                estimate(&Setup { work: fullest(setup.work), ..setup.clone() }).fits(),
            ),
            None => (request.total, request.fits()),
        };
        let obstacles = [
            (has_room == Some(false), Obstacle::Memory),
            (setup.is_refused(), Obstacle::Refused),
            (total.is_none(), Obstacle::Untimed),
        ];
        let obstacle =
            obstacles.into_iter().find_map(|(holds, obstacle)| holds.then_some(obstacle));
        let total = total.unwrap_or_default();
        // A job is taken to be as uncertain as its first request.
        let stretch = request.total.filter(|one| one.0 > 0.0).map_or(1.0, |one| total / one);
        let (soonest, latest) = request.total_range().unwrap_or_default();
        Self { name, total, range: (soonest * stretch, latest * stretch), has_room, obstacle }
    }
}

/// The request that a job must have room for. Documents can go one at a time.
fn fullest(work: Work) -> Work {
    if work.turns > 1.0 { work.last_turn() } else { Work { batch: 1.0, ..work } }
}

/// The places of the setups that can finish, the soonest first.
fn finishers(racers: &[Racer]) -> Vec<usize> {
    let able = racers.iter().enumerate().filter(|(_, racer)| racer.obstacle.is_none());
    ranked(able.map(|(place, racer)| (racer.total.0, place)).collect())
}

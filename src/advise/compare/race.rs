//! Which of several setups wins, and where the lead changes.

use super::outcomes;
use crate::advise::cost::requests;
use crate::advise::{Outcome, crossing};
use crate::setup::{Setup, Work};

/// Where another setup takes the lead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flip {
    pub prompt: f64,
    pub to: usize,
}

/// Whether two setups deliver the same, however each goes about it. Otherwise there is no race.
pub(crate) fn is_one_job(a: &Work, b: &Work) -> bool {
    let asked = |work: &Work| {
        // Under a rate, a batch is only a cap.
        let load = work.rate.map_or([0.0, requests(work)], |rate| [rate, 0.0]);
        ([work.context, work.prompt, work.output, work.turns], load)
    };
    asked(a) == asked(b)
}

/// The place of the setup that finishes first, leaving one aside.
pub(crate) fn leader(outcomes: &[&Outcome], aside: Option<usize>) -> Option<usize> {
    let places = (0..outcomes.len()).filter(|place| Some(*place) != aside);
    let totals = places.filter_map(|place| Some((place, outcomes[place].total()?.0)));
    totals.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
}

/// The nearest prompt length at which another setup would finish one request first.
pub fn flip(setups: &[Setup]) -> Option<Flip> {
    let one_request = |setup: &Setup, prompt| Setup {
        work: Work { prompt, ..setup.work.request_at(1.0) },
        ..setup.clone()
    };
    let requests: Vec<Setup> = setups.iter().map(|it| one_request(it, it.work.prompt)).collect();
    if !requests.iter().all(|request| is_one_job(&request.work, &requests[0].work)) {
        return None;
    }
    let now = outcomes(&requests);
    let first = leader(&now.iter().collect::<Vec<_>>(), None)?;
    let total = |place: usize, prompt| Outcome::of(one_request(&now[place].setup, prompt)).total();
    let rivals = || (0..now.len()).filter(|place| *place != first && now[*place].total().is_some());
    // One search for all rivals, since it runs at every keystroke.
    let prompt = crossing(setups[0].work.prompt, &|prompt| {
        let own = total(first, prompt)?;
        Some(rivals().filter_map(|rival| total(rival, prompt)).all(|time| own <= time))
    })?;
    let times = rivals().filter_map(|rival| Some((rival, total(rival, prompt)?.0)));
    times.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(to, _)| Flip { prompt, to })
}

//! The answer in plain sentences.

use crate::advise::phase_cell;
use crate::estimate::{Estimate, Memory, Phase, Pool, Room, Spent, WORDS_A_TOKEN};
use crate::print::{self, duration, gb, percent, rough};
use crate::scenario::Statistic;
use crate::setup::Setup;
use crate::units::{Bytes, Seconds, Speed};

pub use crate::print::UNKNOWN;
pub use crate::released::words::{fit, rate, spare, verdict};

const NO_READING_SPEED: &str =
    "The time to first token needs the machine’s TFLOPS, or a prefill speed.";

/// A headline, and what follows it.
pub type Verdict = (String, String);

pub fn joined((headline, rest): Verdict) -> String {
    format!("{headline} {rest}").trim_end().into()
}

/// What the verdict answers.
pub fn question(setups: &[Setup]) -> String {
    let model = |setup: &Setup| setup.model.as_ref().map(|model| model.name.clone());
    let shared =
        model(&setups[0]).filter(|name| setups.iter().filter_map(model).all(|it| it == *name));
    match (setups, shared, work(&setups[0])) {
        ([only], ..) => format!("How fast is {}?", only.describe()),
        (_, Some(model), work) => format!("Which runs {model} fastest, for {work}?"),
        (_, None, work) => format!("Which is fastest, for {work}?"),
    }
}

/// "First token after 12 s, then 96 tok/s."
pub fn pace(setup: &Setup, estimate: &Estimate) -> String {
    let each = if setup.work.batch > 1.0 { " for each chat" } else { "" };
    let speed = estimate
        .writing
        .map(|phase| format!("{} tok/s{each}", phase_cell(setup, Some(phase)).text()));
    let (first, wait) = match estimate.first_answer() {
        Some(wait) if setup.work.reasoning > 0.0 => ("First word", Some(wait)),
        _ => ("First token", estimate.first_token),
    };
    let wait =
        wait.filter(|wait| wait.0 > 0.0).map(|wait| format!("{first} after {}", duration(wait)));
    match (wait, speed) {
        (Some(wait), Some(speed)) if setup.work.output > 0.0 => format!("{wait}, then {speed}."),
        (Some(wait), _) => format!("{wait}."),
        (None, Some(speed)) => format!("It decodes at {speed}."),
        (None, None) => "No speed is known that this work needs.".into(),
    }
}

/// The first token and the time a token of a stream of requests. Nothing is written in no time.
pub(super) fn pace_under_load(statistic: Statistic, [ttft, tpot]: [Seconds; 2]) -> String {
    let then = match tpot {
        Seconds(0.0) => String::new(),
        _ => format!(", and then one every {}", duration(tpot)),
    };
    let ttft = duration(ttft);
    match statistic {
        Statistic::Percentile => {
            format!("99% of requests get their first token within {ttft}{then}.")
        }
        Statistic::Mean => format!("On average a request gets its first token after {ttft}{then}."),
    }
}

/// What is needed and what is missing, over all the cards together where they are what is short.
pub(super) fn shortfall(memory: &Memory) -> String {
    let tightest = memory.tightest();
    let is_ram = tightest.card.is_system_ram;
    let alike = || memory.pools.iter().filter(|pool| pool.card.is_system_ram == is_ram);
    let needed: Bytes = alike().map(Pool::used).sum();
    let offered: Bytes = alike().filter_map(|pool| pool.offered).sum();
    if needed <= offered {
        let excess = gb(tightest.used() - tightest.offered.unwrap_or_default());
        return format!(
            "The share of the {} is {excess}\u{a0}GB too large for it.",
            pool_name(tightest)
        );
    }
    let (place, missing) = (if is_ram { " of system RAM" } else { "" }, gb(needed - offered));
    format!(
        "It needs {}\u{a0}GB{place}, which is {missing}\u{a0}GB more than there is room for.",
        gb(needed)
    )
}

/// Names the phase that takes longest, and what limits it.
pub(super) fn limit(setup: &Setup, estimate: &Estimate) -> String {
    let Some(reply) = estimate.reply else {
        return "Give a decode speed to see the whole wait.".into();
    };
    let work = &setup.work;
    if work.to_read() + work.to_write() == 0.0 {
        return "There is nothing to read or write.".into();
    }
    let Some(total) = estimate.total else { return NO_READING_SPEED.into() };
    let (name, spent) = if total - reply > reply {
        ("Prefill is most of the wait", estimate.reading.map(|phase| phase.spent))
    } else if work.reasoning > work.output {
        ("Reasoning takes most of the time", spent_writing(setup, estimate))
    } else {
        ("Decode takes most of the time", spent_writing(setup, estimate))
    };
    match spent.and_then(|spent| spent.limit()) {
        Some(limit) => format!("{name}, and {limit} limits it."),
        None => format!("{name}, going by the figures given."),
    }
}

/// Compute that was only guessed from the bandwidth is no limit of its own for one chat.
fn spent_writing(setup: &Setup, estimate: &Estimate) -> Option<Spent> {
    let mut spent = estimate.writing?.spent;
    if setup.machine.as_ref()?.main_card().listed_tflops().is_none() && setup.work.batch == 1.0 {
        spent.weights += std::mem::take(&mut spent.compute);
    }
    Some(spent)
}

/// How a writing speed feels to somebody who is reading along.
pub fn feel(Speed(speed): Speed) -> &'static str {
    match speed {
        ..5.0 => "a chore to read along with",
        ..=10.0 => "slow, but you can read along",
        ..=20.0 => "live, and stays ahead of your eyes",
        _ => "effortless to read along with",
    }
}

/// A percentage that does not call a load nothing.
pub(super) fn share_of_load(share: f64) -> String {
    if share < 0.005 { "under 1%".into() } else { percent(share) }
}

pub fn range(phase: Phase) -> String {
    if phase.is_given {
        "given, not estimated".into()
    } else {
        format!("likely {}–{}", rough(phase.low.0), rough(phase.high.0))
    }
}

pub fn time(time: Option<Seconds>) -> String {
    time.map_or(UNKNOWN.into(), duration)
}

/// "18.1 of 23.6 GB".
pub fn usage(pool: &Pool) -> String {
    match pool.offered {
        Some(offered) => format!("{} of {} GB", gb(pool.used()), gb(offered)),
        None => format!("{} GB needed", gb(pool.used())),
    }
}

/// The reply's length in words, and their pace.
pub fn in_words(setup: &Setup, estimate: &Estimate) -> Vec<String> {
    let length = print::counted((setup.work.output * WORDS_A_TOKEN).round(), "word");
    let pace = estimate
        .writing
        .map(|phase| format!("{} words a minute", rough(phase.speed.0 * WORDS_A_TOKEN * 60.0)));
    std::iter::once(length).chain(pace).collect()
}

pub fn room(setup: &Setup, room: Room) -> String {
    let own_limit = setup.own_limit();
    let longest = match room.context {
        Some(0.0) => return "No chat fits, however short.".into(),
        Some(tokens) if Some(tokens) == own_limit => {
            format!("A chat fits up to the model’s own limit of {} tokens.", print::tokens(tokens))
        }
        Some(tokens) => format!("A chat fits up to {} tokens.", print::count(tokens)),
        None => "Memory does not limit a chat’s length.".into(),
    };
    if setup.is_serial() {
        return longest + " Chats run one at a time.";
    }
    let most = room.chats.map(|chats| {
        format!(" At this length there is room for {} at once.", print::counted(chats, "chat"))
    });
    longest + &most.unwrap_or_default()
}

pub fn pool_name(pool: &Pool) -> String {
    if pool.card.is_system_ram { "System RAM".into() } else { pool.card.title() }
}

/// A clause with its capital and its full stop. A name such as vLLM keeps its case.
pub(super) fn sentence(clause: &str) -> String {
    let is_plain_word =
        clause.split(' ').next().is_some_and(|word| word.bytes().all(|it| it.is_ascii_lowercase()));
    let (first, rest) = clause.split_at(usize::from(is_plain_word && !clause.is_empty()));
    format!("{}{rest}.", first.to_ascii_uppercase())
}

/// "10 turns, each with a prompt of 4K tokens and a reply of 500".
pub fn work(setup: &Setup) -> String {
    setup.work.job().map(|job| job + ", each with ").unwrap_or_default() + &setup.work.describe()
}

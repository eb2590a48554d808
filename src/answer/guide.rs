//! Fills in the Guide, whose text holds no number of its own, so that none can go stale.
//!
//! A blank is in braces. `KEYS` are part of a query, laid over the example, and may be left out.
//! A last key `rate=80%` stands for that share of the most that the setup can keep up.
//!
//! | Blank | Becomes |
//! | --- | --- |
//! | `{example QUERY}` | Nothing. The blanks that follow are about this setup |
//! | `{decode KEYS}` | That figure with its unit. `FIGURES` lists them |
//! | `{decode KEYS / KEYS}` | How many times the second figure the first is |
//! | `{bw}`, `{quant=q8_0}` | That input's value |
//! | `{link KEYS}` | The address that opens it in the calculator |
//! | `{figure KEYS}` | The address of its embed |

use super::embed::name_in_list;
use super::{Answer, SetupAnswer};
use crate::estimate::{Service, max_rate};
use crate::print::{duration, gb, rough, round_to};
use crate::scenario::{Choice, Key, Reading, Theme};
use crate::units::{Bytes, Seconds};

/// The inputs whose labels link to the glossary. Each one's entry has the id `term-KEY`.
#[rustfmt::skip]
pub const TERMS: &[Key] = &[
    Key::Params, Key::Active, Key::Quant, Key::Bits, Key::KvQuant, Key::Bandwidth, Key::Tflops, Key::Vram,
    Key::Runtime, Key::Split, Key::GpuLayers, Key::CpuMoe, Key::FlashAttention, Key::Ctx, Key::Draft, Key::Accept,
    Key::Context, Key::Cached, Key::Prompt, Key::Reasoning, Key::Output, Key::Batch, Key::Rate,
];

/// A name, how to measure it, and how to print it.
type Figure = (&'static str, fn(&SetupAnswer) -> Option<f64>, fn(f64) -> String);

const FIGURES: &[Figure] = &[
    ("prefill", |it| Some(it.estimate().reading?.speed.0), speed),
    ("decode", |it| Some(it.estimate().writing?.speed.0), speed),
    ("top-speed", |it| Some(it.estimate().ceiling?.0), speed),
    ("together", |it| Some(it.estimate().together(it.setup())?.0), speed),
    ("wait", |it| Some(it.estimate().first_token?.0), time),
    ("slowest-wait", |it| Some(Service::of(it.setup(), it.estimate()).ttft_p99?.0), time),
    ("first-word", |it| Some(it.estimate().first_answer()?.0), time),
    ("reply", |it| Some(it.estimate().reply?.0), time),
    ("whole", |it| Some(it.outcome().total()?.0), time),
    ("weights", |it| Some(it.setup().model.as_ref()?.weights().0), size),
    ("cache", |it| Some(it.setup().model.as_ref()?.kv(it.setup().work.end()).0), size),
    ("on-gpu", |it| Some(it.gauge()?.used.0), size),
    ("capacity", |it| max_rate(it.setup()), rough),
];

/// The article's HTML. Its figures take `theme`. The error is a blank that cannot be filled.
pub fn filled(template: &str, theme: Option<Theme>) -> Result<String, String> {
    let (mut html, mut example, mut rest) = (String::new(), "", template);
    while let Some((text, opened)) = rest.split_once('{') {
        let (blank, after) = opened.split_once('}').ok_or(opened)?;
        html += text;
        match blank.strip_prefix("example ") {
            Some(query) => example = query,
            None => html += &fill(blank, example, theme).ok_or(blank)?,
        }
        rest = after;
    }
    Ok(html + rest)
}

fn fill(blank: &str, example: &str, theme: Option<Theme>) -> Option<String> {
    let (name, keys) = match blank.split_once(' ') {
        Some(parts) => parts,
        None => blank.split_once('=').map_or((blank, ""), |(name, _)| (name, blank)),
    };
    let asked = |keys: &str| answer(&format!("{example}&{keys}"));
    if let Some((_, measure, print)) = FIGURES.iter().find(|figure| figure.0 == name) {
        let measured = |keys: &str| measure(asked(keys.trim())?.first());
        return Some(match keys.split_once('/') {
            Some((over, under)) => rough(measured(over)? / measured(under)?),
            None => unbroken(&print(measured(keys)?)),
        });
    }
    let address = |keys: &str| Some(format!("?{}", asked(keys)?.query().replace('&', "&amp;")));
    match name {
        "link" => address(keys),
        "figure" => address(&format!("embed=figure&theme={}&{keys}", theme.map_or("", Theme::id))),
        _ => {
            let key = Key::named(name)?;
            Some(unbroken(&name_in_list(key, &asked(keys)?.first().in_force(key)?)))
        }
    }
}

/// `None` where the page would have anything to say about the link, or a setup cannot run.
fn answer(query: &str) -> Option<Answer> {
    if let Some((rest, share)) = query.strip_suffix('%').and_then(|it| it.rsplit_once("&rate=")) {
        let most = max_rate(answer(rest)?.first().setup())?;
        let rate = round_to(most * f64::from(share.parse::<u8>().ok()?) / 100.0, 3);
        return answer(&format!("{rest}&rate={rate}"));
    }
    let reading = Reading::by_ids(query)?;
    let answer = Answer::of(&reading.scenario).ok()?;
    let can_run = answer.setups().iter().all(|setup| setup.obstacle().is_none());
    (can_run && reading.problems.is_empty() && reading.notices.is_empty()).then_some(answer)
}

fn speed(tokens_a_second: f64) -> String {
    format!("{} tok/s", rough(tokens_a_second))
}

fn time(seconds: f64) -> String {
    duration(Seconds(seconds))
}

fn size(bytes: f64) -> String {
    format!("{} GB", gb(Bytes(bytes)))
}

/// Keeps a number on the line of its unit.
fn unbroken(quantity: &str) -> String {
    quantity.replacen(' ', "\u{a0}", 1)
}

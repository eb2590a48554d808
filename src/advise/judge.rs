//! Whether a measured or claimed speed is normal for a setup, and if not, why.

use serde::Serialize;

use super::attempt;
use crate::catalog::Class;
use crate::estimate::{Estimate, Phase, reading_ceiling};
use crate::evidence::Run;
use crate::print::{count, counted, rough, round_to};
use crate::scenario::{Changes, Key, Settings};
use crate::setup::Setup;
use crate::units::Speed;

/// A rate over fewer tokens than these is noise.
const FEWEST_WRITTEN: f64 = 24.0;
const FEWEST_READ: f64 = 64.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    /// The setup and the lengths that the run was judged at.
    pub basis: String,
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
    /// What makes the estimate reproduce the run, for the phases that can be trusted.
    #[serde(skip)]
    pub adjustment: Option<Changes>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub phase: &'static str,
    pub standing: Standing,
    pub text: String,
    /// The likeliest first.
    pub causes: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Slow,
    Normal,
    /// Above the range, but within what the hardware allows.
    Fast,
    Impossible,
}

/// Judges each phase at the run's own lengths. `None` where the setup has no hardware to judge by.
pub fn judge(settings: &Settings, run: &Run) -> Option<Judgement> {
    let unadjusted = [Key::TuneDecode, Key::TunePrefill, Key::Decode, Key::Prefill];
    Setup::new(settings).ok()?.hardware()?;
    let plain = settings.only(|key| !unadjusted.contains(&key));
    let (setup, estimate) = attempt(&plain.changed(&lengths(run)))?;
    let work = &setup.work;
    let basis = format!("Judged as {}", setup.describe_work());
    let mut judgement =
        Judgement { basis, findings: Vec::new(), warnings: run.notes.clone(), adjustment: None };

    if let (Some(total), Some(expected)) = (run.decode_tok_s, estimate.writing) {
        let each = Speed(total / work.batch);
        let most = estimate.ceiling.map(|ceiling| ceiling * (1.0 + setup.software.draft));
        let mut finding = Finding::new("Writing", each, expected, most);
        if work.batch > 1.0 {
            finding.text = format!(
                "{} tok/s across {} is about {} each. {}",
                measured(total),
                count(work.batch),
                rough(each.0),
                finding.text
            );
        }
        finding.causes =
            causes(finding.standing, each / expected.speed, &setup, &estimate, &FAST_WRITING);
        let noise = run.output_tokens.filter(|tokens| *tokens < FEWEST_WRITTEN);
        judgement.add(finding, noise, Key::TuneDecode, each / expected.speed);
    }
    if let (Some(speed), Some(expected)) = (run.prefill_tok_s.map(Speed), estimate.reading) {
        let mut finding = Finding::new("Reading", speed, expected, reading_ceiling(&setup));
        finding.causes =
            causes(finding.standing, speed / expected.speed, &setup, &estimate, &FAST_READING);
        let noise = run.prompt_tokens.filter(|tokens| *tokens < FEWEST_READ);
        judgement.add(finding, noise, Key::TunePrefill, speed / expected.speed);
    } else if run.prefill_tok_s.is_some() {
        judgement.warnings.push("Reading cannot be judged without the machine’s compute.".into());
    }
    // A run that is impossible in one phase was not made on this setup.
    if judgement.findings.iter().any(|finding| finding.standing == Standing::Impossible) {
        judgement.adjustment = None;
    }
    Some(judgement)
}

/// Sets the work to the run's, as far as the run says.
pub fn lengths(run: &Run) -> Changes {
    let from_a_log = !run.tool.is_empty();
    let said = [
        (Key::Prompt, run.prompt_tokens),
        (Key::Output, run.output_tokens),
        (Key::Context, run.context_tokens.or(from_a_log.then_some(0.0))),
        (Key::Batch, run.chats.or(Some(1.0))),
    ];
    let start =
        Changes::default().without(Key::Cached).without(Key::Reasoning).without(Key::Arrivals);
    let within = |key: Key, value: &f64| {
        key.field().kind.scale().is_some_and(|(_, low, high)| (low..=high).contains(value))
    };
    said.into_iter().fold(start, |changes, (key, value)| {
        match value.map(f64::round).filter(|value| within(key, value)) {
            Some(value) => changes.and(key, value),
            None => changes,
        }
    })
}

/// What is known about how the run was made. The rest is unknown, and could explain a gap.
pub fn particulars(run: &Run) -> Vec<(&'static str, Option<String>)> {
    let tokens = |tokens: Option<f64>| tokens.map(|tokens| counted(tokens, "token"));
    let either = |answer: Option<bool>, yes: &str, no: &str| {
        answer.map(|answer| if answer { yes } else { no }.to_owned())
    };
    let version = run.version.as_deref().unwrap_or("version unknown");
    vec![
        ("Exact file", run.file.clone()),
        ("Runtime and version", (!run.tool.is_empty()).then(|| format!("{}, {version}", run.tool))),
        ("Prompt length", tokens(run.prompt_tokens)),
        ("Reply length", tokens(run.output_tokens)),
        ("Context", tokens(run.context_tokens)),
        ("Concurrency", run.chats.map(|chats| counted(chats, "chat"))),
        ("Speculation", either(run.speculation, "On", "Off")),
        ("What the clock covered", run.clock.clone()),
        ("Caching", either(run.cached, "Some of the prompt was cached", "Nothing was cached")),
        ("Power mode", None),
        ("Date", run.date.clone()),
    ]
}

impl Judgement {
    fn add(&mut self, mut finding: Finding, too_few_tokens: Option<f64>, key: Key, ratio: f64) {
        let percent = round_to(ratio * 100.0, 4);
        let is_storable =
            key.field().kind.scale().is_some_and(|(_, low, high)| (low..=high).contains(&percent));
        if let Some(tokens) = too_few_tokens {
            finding.causes.clear();
            self.warnings.push(format!(
                "{} was timed over {}, so its rate is mostly noise. Try a longer run.",
                finding.phase,
                counted(tokens, "token")
            ));
        } else if is_storable {
            self.adjustment = Some(self.adjustment.take().unwrap_or_default().and(key, percent));
        }
        self.findings.push(finding);
    }
}

impl Finding {
    fn new(phase: &'static str, speed: Speed, expected: Phase, most: Option<Speed>) -> Self {
        let usual = format!("{}–{} is usual", rough(expected.low.0), rough(expected.high.0));
        // A speed must not be called slow beside a range that, as printed, holds it.
        let as_shown = |speed: Speed| round_to(speed.0, 2);
        let (standing, verdict) = match most {
            Some(most) if speed > most => (
                Standing::Impossible,
                format!(
                    "faster than the hardware allows: its ceiling is {}, and {usual}",
                    rough(most.0)
                ),
            ),
            _ if as_shown(speed) > as_shown(expected.high) => {
                (Standing::Fast, format!("fast, but possible: {usual}"))
            }
            _ if as_shown(speed) < as_shown(expected.low) => {
                (Standing::Slow, format!("slow: {usual}"))
            }
            _ => (Standing::Normal, format!("normal: {usual}")),
        };
        Self {
            phase,
            standing,
            text: format!("{phase} at {} tok/s is {verdict}.", measured(speed.0)),
            causes: Vec::new(),
        }
    }
}

fn measured(speed: f64) -> String {
    count(round_to(speed, 3))
}

/// A real spill or a CPU-only build leaves less than this share of the speed.
const MILDLY_SLOW: f64 = 0.65;
const HEAT: &str = "Heat, a battery or a power limit held the clocks down.";
const FAST_WRITING: [&str; 4] = [
    "The figure is a total over several users.",
    "Speculative decoding was on.",
    "The stream was buffered, so the clock started late.",
    "It was a smaller model or quant than this one.",
];
const FAST_READING: [&str; 3] = [
    "Much of the prompt was cached, and was counted without being read.",
    "The figure is a total over several users.",
    "It was a smaller model than this one.",
];

fn causes(
    standing: Standing,
    ratio: f64,
    setup: &Setup,
    estimate: &Estimate,
    of_speed: &[&'static str],
) -> Vec<&'static str> {
    match standing {
        Standing::Normal => Vec::new(),
        Standing::Fast | Standing::Impossible => of_speed.to_vec(),
        Standing::Slow if ratio > MILDLY_SLOW && estimate.fits() != Some(false) => vec![
            HEAT,
            "The build is old, or something else was using the device.",
            "A little of the model or its cache spilled out of its memory.",
        ],
        Standing::Slow => {
            let class = setup.machine.as_ref().map(|machine| machine.main_card().class);
            let spill = match (class.is_some_and(Class::is_card), estimate.fits()) {
                (true, Some(false)) => {
                    "It does not fit on the card, so part of it spilled into system RAM."
                }
                (true, _) => {
                    "Part of the model spilled into system RAM. Check how many layers the log puts on the GPU."
                }
                (false, _) => "Memory ran short, and the system is swapping.",
            };
            let has_gpu = class != Some(Class::Cpu);
            let cpu_only = has_gpu.then_some("The build is CPU-only, or did not find the GPU.");
            [Some(spill), cpu_only, Some(HEAT)].into_iter().flatten().collect()
        }
    }
}

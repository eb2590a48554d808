//! Why a run is not normal. For a slow one, each usual fault is estimated at every degree, and the
//! faults are ranked by how likely each is to give those very speeds.

use serde::Serialize;

use super::finding::{Finding, Standing};
use crate::advise::{Obstacle, Outcome, obstacle, ranked, spill};
use crate::catalog::{Backend, Class, Engine, Spill};
use crate::estimate::{Memory, placement};
use crate::evidence::Run;
use crate::print::{count, counted, list, percent, rough, tokens, whole_k};
use crate::scenario::{Key, Settings};
use crate::setup::Setup;

/// The degrees at which a fault is tried.
const DEGREES: u8 = 32;
/// A trial gives a speed if it comes within this share of it. It is about the estimate's own error.
const NEAR: f64 = 0.2;
/// The contexts that are tried run from the first of these to the second, or the model's limit.
const CONTEXTS: [f64; 2] = [1024.0, 131_072.0];
/// Two channels of DDR4-3200, and of DDR5-5600.
const USUAL_RAM_GBS: [f64; 2] = [51.2, 89.6];
const MOST_OTHER_CHATS: f64 = 64.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    pub suspect: Suspect,
    pub text: &'static str,
    /// Whether it alone would give the run's speeds, where that was estimated.
    pub explains: Option<bool>,
    /// The degree of it that comes nearest, with its speeds.
    pub nearest: Option<String>,
    /// How to find out.
    pub check: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Suspect {
    Spill,
    Cpu,
    Power,
    Context,
    OtherChats,
    Swap,
    Fitted,
    Total,
    Drafts,
    Buffered,
    Cache,
    Smaller,
}

/// The run's causes. Each finding gets those that bear on it.
pub fn explain(
    findings: &mut [Finding],
    run: &Run,
    settings: &Settings,
    outcome: &Outcome,
) -> Vec<Cause> {
    let is_slow = findings.iter().any(|finding| finding.standing == Standing::Slow);
    let of_slowness =
        if is_slow { of_slowness(findings, run, settings, outcome) } else { Vec::new() };
    let mut all = of_slowness.clone();
    for finding in findings {
        let causes = match finding.standing {
            Standing::Normal => continue,
            Standing::Slow => of_slowness.clone(),
            Standing::Fast | Standing::Impossible => of_speed(finding, run, &outcome.setup),
        };
        finding.causes = causes.iter().map(|cause| cause.text).collect();
        for cause in causes {
            if !all.contains(&cause) {
                all.push(cause);
            }
        }
    }
    all
}

fn of_speed(finding: &Finding, run: &Run, setup: &Setup) -> Vec<Cause> {
    let (is_decode, names_its_model) = (finding.is_decode(), run.says(Key::Model).is_some());
    let suspects = [
        (Suspect::Smaller, !names_its_model),
        (Suspect::Fitted, setup.software.is_spilled),
        (Suspect::Cache, !is_decode && run.cached.is_none()),
        (Suspect::Total, run.is_claim() && run.chats.is_none()),
        (Suspect::Drafts, is_decode && run.speculation.is_none() && setup.software.draft == 0.0),
        (Suspect::Smaller, names_its_model),
        (Suspect::Buffered, is_decode && run.is_claim()),
    ];
    suspects.into_iter().filter(|(_, may)| *may).map(|(suspect, _)| suspect.cause(setup)).collect()
}

fn of_slowness(
    findings: &[Finding],
    run: &Run,
    settings: &Settings,
    outcome: &Outcome,
) -> Vec<Cause> {
    let setup = &outcome.setup;
    let memory = outcome.estimate.memory.as_ref().map(Memory::tightest);
    let is_crowded =
        memory.is_some_and(|pool| pool.offered.is_some_and(|it| pool.used() / it > 0.7));
    // How common each fault is beside the others. These are judgements, not measurements.
    let suspects = [
        (Suspect::Spill, if is_crowded { 3.0 } else { 0.7 }, spills(setup)),
        (Suspect::Cpu, 0.5, on_the_cpu(settings, setup)),
        (Suspect::Power, 1.0, slower_clocks(setup)),
        (Suspect::Context, 1.0, deeper_chats(run, setup)),
        (Suspect::OtherChats, 0.5, other_chats(run, setup)),
    ];
    let weighed = suspects.into_iter().filter_map(|(suspect, prior, trials)| {
        let (likelihood, cause) = weigh(&suspect.cause(setup), &trials, findings, run)?;
        // Whatever would give the speeds comes before whatever would not.
        let lead = if cause.explains == Some(true) { 10.0 } else { 0.0 };
        Some((-(lead + prior * likelihood), cause))
    });
    let mut causes = ranked(weighed.collect());
    // Swapping has no estimate, and can be as slow as anything.
    if is_crowded
        && setup.machine.as_ref().is_some_and(|machine| !machine.main_card().class.is_card())
    {
        let explaining = causes.iter().take_while(|cause| cause.explains == Some(true)).count();
        let place = if outcome.estimate.fits() == Some(false) { 0 } else { explaining };
        causes.insert(place, Suspect::Swap.cause(setup));
    }
    causes
}

/// The setup with a fault, and the words for that degree of it.
type Trial = (Setup, String);

/// The mean likelihood over a fault's degrees, so one that could give any speed counts for less than
/// one that gives just this speed.
fn weigh(cause: &Cause, trials: &[Trial], findings: &[Finding], run: &Run) -> Option<(f64, Cause)> {
    let mut tried = Vec::new();
    for (setup, degree) in trials {
        let speeds = findings.iter().map(|it| Some(it.kind().expected(run, setup)?.speed));
        let speeds: Vec<f64> = speeds.collect::<Option<_>>()?;
        let misses = findings.iter().zip(&speeds).map(|(finding, speed)| {
            // Prefill is estimated about half as well as decode.
            let near = if finding.is_decode() { NEAR } else { 2.0 * NEAR };
            ((speed / finding.tok_s).ln() / near).powi(2)
        });
        tried.push((misses.sum::<f64>(), (speeds, degree)));
    }
    // A heavy tail, since estimates of faulty setups are now and then far off.
    let likelihood =
        tried.iter().map(|(miss, _)| (1.0 + miss).powi(-2)).sum::<f64>() / tried.len() as f64;
    let (miss, (speeds, degree)) = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let speeds = findings.iter().zip(speeds).map(|(finding, speed)| {
        format!("{} at {} tok/s", finding.kind().name().to_ascii_lowercase(), rough(speed))
    });
    let (speeds, explains) = (list(&speeds.collect::<Vec<_>>()), miss <= findings.len() as f64);
    let nearest = if explains {
        format!("{degree}, it would {speeds}.")
    } else {
        format!("{degree}, it would {speeds}, so this is not the whole cause.")
    };
    Some((likelihood, Cause { explains: Some(explains), nearest: Some(nearest), ..*cause }))
}

/// Shares from a little to all.
fn degrees() -> impl Iterator<Item = f64> {
    (1..=DEGREES).map(|degree| f64::from(degree) / f64::from(DEGREES))
}

fn spills(setup: &Setup) -> Vec<Trial> {
    let Some((model, machine)) = setup.hardware() else { return Vec::new() };
    let software = &setup.software;
    let is_placed = software.sets_offload() && !software.is_spilled;
    if is_placed
        || !placement::can_offload(machine, software)
        || machine.main_card().backend == Backend::Cpu
    {
        return Vec::new();
    }
    let depth = model.shape.layers.ceil();
    let moves_experts = software.spec().spill == Spill::ExpertsFirst
        && model.shape.experts.is_some()
        && software.gpu_layers.is_none();
    let trial = |share: f64| {
        let mut trial = setup.clone();
        if moves_experts {
            trial.software.cpu_moe += ((depth - software.cpu_moe) * share).ceil();
        } else {
            let on_gpu = software.gpu_layers.unwrap_or(depth + 1.0);
            trial.software.gpu_layers = Some((on_gpu * (1.0 - share)).floor().max(on_gpu.min(2.0)));
        }
        let degree = format!("With {}", spill::describe(&trial));
        (trial, degree)
    };
    degrees().map(trial).collect()
}

fn on_the_cpu(settings: &Settings, setup: &Setup) -> Vec<Trial> {
    let has_gpu = setup.value(Key::Backend) != Some(Backend::Cpu.id().into());
    if !has_gpu || setup.software.engine() != Engine::Gguf {
        return Vec::new();
    }
    let unplaced = settings.only(|key| ![Key::GpuLayers, Key::CpuMoe].contains(&key));
    let trial = |usual: f64| {
        let gbs = settings.number(Key::RamBandwidth).unwrap_or(usual);
        let on_cpu = unplaced.with(Key::Backend, Backend::Cpu.id()).with(Key::RamBandwidth, gbs);
        let trial = Setup::new(&on_cpu).ok()?;
        let degree = if trial.machine.as_ref()?.main_card().is_system_ram {
            format!("On a CPU with RAM of {} GB/s", count(gbs.round()))
        } else {
            "On the CPU alone".into()
        };
        Some((trial, degree))
    };
    USUAL_RAM_GBS.into_iter().filter_map(trial).collect()
}

fn slower_clocks(setup: &Setup) -> Vec<Trial> {
    let class = setup.machine.as_ref().map(|machine| machine.main_card().class);
    // A battery or a thin case can take far more than a card's lowest power limit does.
    let deepest_cut = if matches!(class, Some(Class::Laptop | Class::Integrated | Class::Phone)) {
        0.8
    } else {
        0.65
    };
    let trial = |share: f64| {
        let (mut trial, clocks) = (setup.clone(), 1.0 - deepest_cut * share);
        for card in trial.machine.iter_mut().flat_map(|machine| &mut machine.cards) {
            card.tflops = card.tflops.scaled(clocks);
            // The memory keeps its own clock, but slower cores draw less from it.
            card.bandwidth = card.bandwidth * clocks.sqrt();
        }
        (trial, format!("At {} of its clock speed", percent(clocks)))
    };
    degrees().map(trial).collect()
}

fn deeper_chats(run: &Run, setup: &Setup) -> Vec<Trial> {
    let (work, [least, most]) = (setup.work, CONTEXTS);
    let most = setup.own_limit().map_or(most, |limit| most.min(limit - work.end()));
    if run.context_tokens.is_some() || run.stream.is_some() || most <= least {
        return Vec::new();
    }
    let trial = |share: f64| {
        let mut trial = setup.clone();
        let added = whole_k(least * (most / least).powf(share));
        trial.work.context += added;
        trial.software.ctx = Some(trial.work.end());
        let degree = format!("After {} tokens of chat", tokens(trial.work.context));
        (trial, degree)
    };
    degrees().map(trial).filter(|(trial, _)| has_memory(trial)).collect()
}

fn other_chats(run: &Run, setup: &Setup) -> Vec<Trial> {
    if run.chats.is_some() || setup.software.engine() != Engine::Server {
        return Vec::new();
    }
    let trial = |share: f64| {
        let (mut trial, others) = (setup.clone(), MOST_OTHER_CHATS.powf(share).round());
        trial.work.batch += others;
        (trial, format!("Beside {}", counted(others, "other chat")))
    };
    degrees().map(trial).filter(|(trial, _)| has_memory(trial)).collect()
}

fn has_memory(setup: &Setup) -> bool {
    !matches!(obstacle(setup), Some(Obstacle::Memory { .. }))
}

impl Suspect {
    fn cause(self, setup: &Setup) -> Cause {
        let (text, check) = super::wording::of(self, setup);
        Cause { suspect: self, text, explains: None, nearest: None, check }
    }
}

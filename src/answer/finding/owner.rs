//! What can I run?

use super::{Figure, Finding, Pick, also_in_force, of_the_last_turn};
use crate::advise::find::shortlist::{self, Role, Shortlist};
use crate::advise::find::{self, COMFORTABLE_CONTEXT, Trial, USUAL_MIN_DECODE, context_cell};
use crate::advise::{Table, flags, phase_cell, spill};
use crate::answer::words::{self, Verdict};
use crate::catalog::{Catalog, Spill};
use crate::estimate::Room;
use crate::print::{count, gb, rough, tokens, whole_k};
use crate::scenario::{Changes, Key, Scope, Settings};
use crate::setup::{Machine, Setup, Work};

const RANKING: &str = "There are no quality scores here, and no release dates. The picks go by size, context and speed, at 4 bits or more. They favour models with a known download and, among near equals, popular ones, and pass over any that is two generations behind its family.";

/// The visitor's machine, with its runtime.
#[derive(Clone, Debug, PartialEq)]
pub struct Owned(Setup, Settings);

impl Owned {
    /// Known speeds are those of one model, so they are left out.
    pub fn new(settings: &Settings) -> Option<Self> {
        #[rustfmt::skip]
        const KEYS: [Key; 12] = [
            Key::Device, Key::Bandwidth, Key::Tflops, Key::Vram, Key::Usable, Key::Gpus, Key::Nodes,
            Key::Link, Key::Ram, Key::RamBandwidth, Key::Runtime, Key::Backend,
        ];
        let own = settings.only(|key| KEYS.contains(&key));
        Some(Self(Setup::new(&own).ok()?, own))
    }

    /// "M2 16 GB with Ollama".
    pub fn title(&self) -> String {
        let machine = self.0.machine.as_ref().map(Machine::title).unwrap_or_default();
        format!("{machine} with {}", self.0.software.runtime.name())
    }

    /// What puts it in place of any other machine.
    pub fn changes(&self) -> Changes {
        let cleared = Changes::default().without(Key::Device);
        self.1.iter().fold(cleared, |all, (key, value)| all.and(*key, value.clone()))
    }

    /// Whether the size of its system RAM would let larger models run.
    pub fn could_spill(&self) -> bool {
        let has_ram = self.0.machine.as_ref().is_some_and(Machine::has_system_ram);
        has_ram && self.0.software.spec().spill != Spill::Nothing
    }

    fn has_known_memory(&self) -> bool {
        self.0.machine.as_ref().and_then(Machine::memory).is_some()
    }

    /// What was taken for granted, and the visitor should correct.
    fn caveat(&self) -> Option<String> {
        let machine = self.0.machine.as_ref()?;
        let (runtime, backend) = (self.0.software.runtime, machine.main_card().backend);
        if !runtime.supports(backend) {
            return Some(format!(
                "{} is not usually run on this machine. Choose another runtime.",
                runtime.name()
            ));
        }
        let sizes = machine.preset().map_or(&[][..], |device| &device.memory_gb);
        if let [_, .., largest] = sizes
            && self.1.number(Key::Vram).is_none_or(|gb| gb == *largest)
        {
            let gb = count(*largest);
            return Some(format!(
                "This is for the {gb} GB version, the largest. Check that it is yours."
            ));
        }
        let asks = "Only what fits in VRAM is listed. Give the system RAM to add larger models that run partly in it.";
        (self.could_spill() && !self.1.has(Key::Ram)).then(|| asks.into())
    }
}

impl Finding {
    /// The models to try first on this machine, and all the rest.
    pub fn of_models(settings: &Settings) -> Self {
        let models = &Catalog::figures().models;
        let (found, shortlist) = (find::models(settings, models), Shortlist::new(settings, models));
        let owned = Owned::new(settings);
        let is_sized = owned.as_ref().is_some_and(Owned::has_known_memory);
        let picks = if is_sized { shortlist.picks() } else { Vec::new() };
        let largest = picks.first().map(|(trial, _)| *trial);
        let verdict = match largest {
            Some(trial) => recommended(settings, trial),
            None if !is_sized => (
                "Give this machine’s VRAM.".into(),
                "Without it, the list can go only by speed, and not by what fits.".into(),
            ),
            None => nothing_comfortable(settings, &found),
        };
        let unseen = largest.and_then(|trial| {
            let of_machine = settings.only(|key| key.scope() != Scope::Model);
            also_in_force(&of_machine, &trial.changes, &[Key::Gpus, Key::Bandwidth])
        });
        let notes = [unseen, largest.and_then(of_the_last_turn), Some(RANKING.into())];
        let work = Work::new(settings);
        let job = work.job().map(|job| job + ", each with ").unwrap_or_default();
        let titled = |title: &str, table| Table { title: title.into(), ..table };
        Self {
            caveat: owned.as_ref().and_then(Owned::caveat),
            subject: format!(
                "{}, for {job}{}",
                owned.map(|it| it.title()).unwrap_or_default(),
                work.describe()
            ),
            verdict,
            picks: picks
                .iter()
                .map(|(trial, roles)| pick(&shortlist, trial, roles, picks[0].0))
                .collect(),
            notes: notes.into_iter().flatten().collect(),
            tables: vec![
                titled("Models that meet your targets", found.matches),
                titled("Models that nearly do", found.near_misses),
            ],
            ..Self::default()
        }
    }
}

fn recommended(settings: &Settings, trial: &Trial) -> Verdict {
    let name = trial.setup.model.as_ref().map_or("", |model| &model.name);
    let speed = phase_cell(&trial.setup, trial.estimate.writing).text();
    (
        format!("Start with {name}, at about {speed} tok/s."),
        format!("It is among the largest that run here {}.", comfort(settings)),
    )
}

fn nothing_comfortable(settings: &Settings, found: &find::Found) -> Verdict {
    let (matches, misses) = (&found.matches.rows, &found.near_misses.rows);
    match (matches.first(), misses.first()) {
        (Some(row), _) => (
            format!("{} runs, with little room to spare.", row.cells[0]),
            format!("No model runs here {}.", comfort(settings)),
        ),
        (None, Some(row)) => (
            "No model meets your targets here.".into(),
            format!("The nearest is {}, which lacks {}.", row.cells[0], row.cells[1]),
        ),
        (None, None) => match settings.text(Key::Like) {
            Some(words) => (format!("No model’s name has “{words}”."), "Try fewer words.".into()),
            None => ("No model can be timed on this machine.".into(), String::new()),
        },
    }
}

/// What comfortable means: "at 20 tok/s or more, with room for …".
fn comfort(settings: &Settings) -> String {
    let decode = settings.number(Key::MinDecode).unwrap_or(USUAL_MIN_DECODE);
    let asked = settings.number(Key::MinContext).unwrap_or_default().max(COMFORTABLE_CONTEXT);
    let context = context_cell(asked.max(Work::new(settings).last_turn().end())).text();
    let wait = settings
        .number(Key::MaxWait)
        .map(|wait| format!(" a first token within {} s and", count(wait)));
    format!(
        "at {} tok/s or more, with{} room for a chat of {context} tokens",
        count(decode),
        wait.unwrap_or_default()
    )
}

fn pick(shortlist: &Shortlist, trial: &Trial, roles: &[Role], largest: &Trial) -> Pick {
    let (mut setup, mut changes) = (trial.setup.clone(), trial.changes.clone());
    let mut reasons = vec![size(trial)];
    if roles.contains(&Role::Longest)
        && let Some(context) = at_ease(&setup, shortlist.long_context(trial))
    {
        // The command must ask for the long context, or the runtime would not set it aside.
        setup.software.ctx = Some(context);
        changes = changes.and(Key::Ctx, context);
        let speed = rough(trial.decode_at(context));
        reasons.push(format!("With {} in the chat it decodes at {speed} tok/s.", tokens(context)));
    }
    if roles[0] == Role::Longest
        && let Some(more) = largest.context()
        && Some(more) > trial.context()
        && shortlist.long_context(largest) < shortlist.long_context(trial)
    {
        let speed = rough(largest.decode_at(more));
        reasons.push(format!("The first pick holds more, but slows to {speed} tok/s."));
    }
    if roles[0] == Role::Quickest {
        let floor = shortlist::useful_params(largest.params());
        reasons.push(format!("Models under {} B are passed over.", rough(floor / 1e9)));
    }
    let titles: Vec<&str> = roles.iter().map(|role| title(*role)).collect();
    let context =
        Figure::new("max_context", "Longest context", trial.context().map(context_cell).into());
    Pick {
        role: words::sentence(&titles.join(" · ")).trim_end_matches('.').into(),
        name: trial.model_name(),
        reason: reasons.join(" "),
        figures: Figure::speeds(trial).into_iter().chain([context]).collect(),
        command: flags::command(&setup),
        changes,
    }
}

fn title(role: Role) -> &'static str {
    match role {
        Role::Largest => "largest that is comfortable",
        Role::Longest => "best for long context",
        Role::Quickest => "quickest that is still useful",
    }
}

/// "35 B parameters, 3.0 B active, in 21.2 GB."
fn size(trial: &Trial) -> String {
    let Some(model) = &trial.setup.model else { return String::new() };
    let billions = |params: f64| rough(params / 1e9);
    let active =
        model.shape.experts.map(|_| format!(", {} B active,", billions(model.shape.active())));
    let spilled = trial.offloads().then(|| format!(", with {}", spill::describe(&trial.setup)));
    format!(
        "{} B parameters{} in {} GB{}.",
        billions(model.shape.params),
        active.unwrap_or_default(),
        gb(model.weights()),
        spilled.unwrap_or_default()
    )
}

/// As much of `wanted` as moves nothing off the devices, where that is more than the work needs.
fn at_ease(setup: &Setup, wanted: f64) -> Option<f64> {
    let room = Room::context_leaving(setup, spill::KEPT_FREE)?.min(wanted);
    let context = whole_k(room);
    (context > setup.work.last_turn().end().max(COMFORTABLE_CONTEXT)).then_some(context)
}

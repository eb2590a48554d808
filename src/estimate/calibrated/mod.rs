//! The calibrated estimate: the speed of each phase, from the time of its passes.

mod links;
mod pass;

pub use pass::UPLOAD_FROM_TOKENS;

use super::constants::{Constants, Profile, Term};
use super::placement::{Holding, Placement};
use super::stage::{MICROSECOND, Pass, Stage, peak_tflops};
use super::working::{Share, Silent, Topic, Working};
use super::{Fetch, Phase, Speeds};
use crate::catalog::Engine;
use crate::setup::{Card, Machine, Model, Setup, Split, Work};
use crate::units::{Bandwidth, Bytes, Compute, Ops, Seconds, Speed, TERA};

/// llama.cpp hands the cards this many chunks at a time, and waits for them all.
const CHUNKS_IN_FLIGHT: f64 = 4.0;

pub(super) struct Calibrated<'a> {
    setup: &'a Setup,
    model: &'a Model,
    machine: &'a Machine,
    /// Under a tensor split, each is the whole model as if all the devices were of its kind.
    pub devices: Vec<Stage<'a>>,
    ram: Option<Stage<'a>>,
    /// A separate draft model, all of it on the main card.
    draft: Option<Stage<'a>>,
    work: Work,
}

impl<'a> Calibrated<'a> {
    pub fn new(
        setup: &'a Setup,
        model: &'a Model,
        machine: &'a Machine,
        constants: &Constants,
    ) -> Self {
        let placement = Placement::new(model, machine, &setup.software);
        let device = |holding: &Holding<'a>| {
            let whole = if machine.split == Split::Tensor {
                machine.count() / holding.card.count
            } else {
                1.0
            };
            // A typed scaling stands for all that a split costs, so it starts from one device.
            let ways = if setup.software.scaling.is_some() { 1.0 } else { machine.ways() };
            Stage::new(setup, model, holding.scaled(whole), ways, constants)
        };
        let ram = placement.ram.map(|holding| Stage::in_ram(setup, model, holding, constants));
        let whole = Holding { card: machine.main_card(), layers: 1.0, experts: 1.0, head: 1.0 };
        let draft =
            setup.draft_model.as_ref().map(|draft| Stage::new(setup, draft, whole, 1.0, constants));
        let devices = placement.devices.iter().map(device).collect();
        Self { setup, model, machine, devices, ram, draft, work: setup.work }
    }

    pub fn speeds(&self, chats: f64, working: &mut impl Working) -> Speeds {
        let reading = self.prefill(1.0, working);
        let ceiling = Some(self.ceiling(working));
        Speeds { writing: Some(self.writing(chats, working)), reading, ceiling }
    }

    /// Of this many prompts, where the compute is known.
    pub fn prefill(&self, prompts: f64, working: &mut impl Working) -> Option<Phase> {
        self.machine.has_compute().then(|| self.reading(prompts, working))
    }

    /// The fastest that any software could read: every active weight once, in the fastest format.
    pub fn compute_ceiling(&self) -> Speed {
        let peak = |card: &Card| peak_tflops(card) * card.count;
        Compute(self.machine.cards.iter().map(peak).sum::<f64>() * TERA)
            / Ops(2.0 * self.model.shape.active())
    }

    pub fn profile(&self) -> &Profile {
        &self.devices[0].profile
    }

    /// A pass that takes this many tokens from each of these chats, halfway through the reply.
    fn writing_pass(&self, chats: f64, tokens_each: f64) -> Pass {
        let work = &self.work;
        Pass {
            tokens: chats * tokens_each,
            chats,
            from: work.start(),
            to: work.end(),
            is_prompt: false,
        }
    }

    /// What one token of one chat fetches, from each pool that it waits for.
    pub fn fetches(&self) -> Vec<Fetch> {
        let pass = self.writing_pass(1.0, 1.0);
        let fetch = |stage: &Stage, ways: f64| {
            let weights = stage.bytes_read(Pass { chats: 0.0, ..pass });
            Fetch {
                card: *stage.holding.card,
                ways,
                weights,
                cache: stage.bytes_read(pass) - weights,
            }
        };
        let mut all: Vec<Fetch> =
            self.devices.iter().map(|it| fetch(it, self.machine.ways())).collect();
        if self.machine.split == Split::Tensor {
            let slowest =
                all.into_iter().min_by(|a, b| a.card.bandwidth.0.total_cmp(&b.card.bandwidth.0));
            all = slowest.into_iter().collect();
        }
        all.extend(self.ram.map(|ram| fetch(&ram, 1.0)));
        all
    }

    fn ceiling(&self, working: &mut impl Working) -> Speed {
        working.begin(Topic::Writing);
        let part = |it: Fetch| (it.weights + it.cache, it.card.bandwidth * it.ways);
        let parts: Vec<(Bytes, Bandwidth)> = self.fetches().into_iter().map(part).collect();
        if let [(bytes, bandwidth)] = parts[..] {
            return working.step(
                "Top speed",
                "{bandwidth} ÷ {bytes read for a token}",
                &[&bandwidth, &bytes],
                bandwidth / bytes,
            );
        }
        let formula = "{bytes read there} ÷ {its bandwidth}";
        let fetch = |(bytes, bandwidth): (Bytes, Bandwidth)| {
            working.detail("One pool", formula, &[&bytes, &bandwidth], bytes / bandwidth)
        };
        let time: Seconds = parts.into_iter().map(fetch).sum();
        working.step("Top speed", "1 ÷ {time to fetch from every pool}", &[&time], 1.0 / time)
    }

    pub fn writing(&self, mut chats: f64, working: &mut impl Working) -> Phase {
        let (software, stages) = (&self.setup.software, self.machine.stages());
        // A server keeps every stage busy, each with its own part of the batch.
        if software.engine() == Engine::Server && stages.min(chats) > 1.0 {
            let (formula, parts) = ("{chats} ÷ {stages at work}", stages.min(chats));
            chats = working.detail("Chats in a pass", formula, &[&chats, &parts], chats / parts);
        }
        let mut spent = self.pass(self.writing_pass(chats, 1.0 + software.draft), working);
        let mut yielded = 1.0;
        if software.draft > 0.0 {
            spent.guessing = self.guessing(chats, working);
            let inputs = [&software.draft as _, &Share(software.accept) as _];
            yielded = working.detail(
                "Tokens a step",
                "1 + {guesses} × {accepted}",
                &inputs,
                1.0 + software.draft * software.accept,
            );
        }
        let time = working.total("Time for a step", &spent.addends());
        let speed = working.step(
            "Decode speed",
            "{tokens a step} ÷ {time for a step}",
            &[&yielded, &time],
            yielded / time,
        );
        if software.tune_decode.is_none() {
            return Phase::exact(speed, spent);
        }
        let most = self.ceiling(&mut Silent) * yielded;
        Phase::exact(tuned(speed, software.tune_decode, most, working), spent)
    }

    /// A guess is a pass of the draft, and the host's work to sample from it and to switch graphs.
    fn guessing(&self, chats: f64, working: &mut impl Working) -> Seconds {
        let (guesses, pass) = (self.setup.software.draft, self.writing_pass(chats, 1.0));
        let draft = self.draft.unwrap_or_else(|| self.built_in_head());
        let own = draft.time(pass, &mut Silent).total();
        let plain = self.pass(pass, &mut Silent).total();
        let share = self.profile()[Term::Draft];
        working.detail(
            "Guessing",
            "{guesses} × ({a pass of the draft} + {share of a plain step} × {plain step})",
            &[&guesses, &own, &Share(share), &plain],
            (own + plain * share) * guesses,
        )
    }

    /// One more layer like the others, and the whole output head again.
    fn built_in_head(&self) -> Stage<'a> {
        let (mut stage, layer) = (self.devices[0], self.model.shape.blocks().recip());
        stage.holding = Holding { layers: layer, experts: layer, head: 1.0, ..stage.holding };
        stage
    }

    /// Reads this many prompts. A last, part-filled chunk takes its share of a full one's time.
    fn reading(&self, prompts: f64, working: &mut impl Working) -> Phase {
        working.begin(Topic::Reading);
        let work = &self.work;
        let each = work.to_read().max(1.0);
        let chunks = (each * prompts / self.setup.chunk()).max(1.0);
        let tokens = each * prompts / chunks;
        let (from, to) = (work.start() - work.to_read(), work.start());
        let pass = Pass { tokens, chats: (tokens / each).max(1.0), from, to, is_prompt: true };
        let mut spent = self.pass(pass, working);
        if let Some(draft) = &self.draft {
            // The draft model must know the prompt too.
            spent.guessing = draft.time(pass, &mut Silent).total();
        }
        let start = MICROSECOND * self.profile()[Term::PrefillStart];
        let formula = "{the host’s start} ÷ {chunks}";
        spent.fixed += working.detail("Starting", formula, &[&start, &chunks], start / chunks);
        let time = working.total("Time for a chunk", &spent.addends());
        let mut speed = working.step(
            "Prefill speed",
            "{tokens a chunk} ÷ {time for a chunk}",
            &[&tokens, &time],
            tokens / time,
        );

        let stages = self.machine.stages();
        if stages > 1.0 && chunks > 1.0 && self.ram.is_none() {
            let chunks = chunks.min(CHUNKS_IN_FLIGHT);
            let ideal = 1.0 - (chunks + stages - 1.0) / (chunks * stages);
            let kept = 1.0 - ideal * self.profile()[Term::Overlap];
            speed = working.step(
                "With chunks overlapping",
                "{prefill speed} ÷ {share of the time left}",
                &[&speed, &Share(kept)],
                speed / kept,
            );
        }
        let most = self.compute_ceiling();
        if speed > most {
            speed = working.step(
                "Within the compute",
                "min({prefill speed}, {what compute allows})",
                &[&speed, &most],
                most,
            );
        }
        Phase::exact(tuned(speed, self.setup.software.tune_prefill, most, working), spent)
    }
}

/// Applies the user's own measurement, which can never lift a speed past what the hardware allows.
fn tuned(speed: Speed, factor: Option<f64>, most: Speed, working: &mut impl Working) -> Speed {
    let Some(factor) = factor else { return speed };
    let formula = "min({estimate} × {adjustment}, {top speed})";
    working.step(
        "Adjusted to your run",
        formula,
        &[&speed, &Share(factor), &most],
        (speed * factor).min(most),
    )
}

//! The calibrated estimate: forward passes through every stage, and what joins the stages.

use super::constants::{Constants, Profile, Term};
use super::placement::{Holding, Placement};
use super::stage::{MICROSECOND, Pass, Stage};
use super::working::{Share, Topic, Working};
use super::{Fetch, Phase, Speeds, Spent};
use crate::catalog::LinkKind;
use crate::setup::{Card, Machine, Model, Setup, Split, Work};
use crate::units::{Bandwidth, Bytes, Compute, GB, Ops, Seconds, Speed, TERA};

/// From this many tokens a pass, llama.cpp copies weights in RAM to the card instead of using the CPU.
pub const UPLOAD_FROM_TOKENS: f64 = 32.0;
/// What PCIe's packet headers leave of its rating.
const SLOT_SHARE: f64 = 0.85;
// No published run crosses a network, so these are assumptions, and the page calls them so.
const RDMA_EXCHANGE: Seconds = Seconds(50e-6);
const TCP_EXCHANGE: Seconds = Seconds(250e-6);
/// A network of 40 Gbit/s or more is taken to have RDMA.
const RDMA_FROM_GBS: f64 = 5.0;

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
        Self { setup, model, machine, devices, ram, draft, work: super::running(setup) }
    }

    pub fn speeds(&self, working: &mut Working) -> Speeds {
        let work = &self.work;
        let can_read = self.machine.has_compute();
        let reading = can_read.then(|| self.reading(1.0, working));
        // Prompts that arrive together share their chunks.
        let queue = (can_read && work.queue() > 1.0)
            .then(|| self.reading(work.queue(), &mut Working::silent()).speed);
        let ceiling = self.ceiling(working);
        Speeds {
            writing: Some(self.writing(ceiling, working)),
            reading,
            ceiling: Some(ceiling),
            queue,
            request: MICROSECOND * self.profile()[Term::Request],
            interruption: self.profile()[Term::Interruption],
        }
    }

    /// The fastest that any software could read: every active weight once, in the fastest format.
    pub fn compute_ceiling(&self) -> Speed {
        let peak = |card: &Card| card.tflops.peak().unwrap_or_default() * card.count;
        Compute(self.machine.cards.iter().map(peak).sum::<f64>() * TERA)
            / Ops(2.0 * self.model.shape.active())
    }

    fn profile(&self) -> &Profile {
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

    fn ceiling(&self, working: &mut Working) -> Speed {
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

    fn writing(&self, ceiling: Speed, working: &mut Working) -> Phase {
        let (software, chats) = (&self.setup.software, self.work.batch);
        let mut spent = self.pass(self.writing_pass(chats, 1.0 + software.draft), working);
        let mut yielded = 1.0;
        if software.draft > 0.0 {
            spent.guessing = self.guessing(working);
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
        Phase::exact(tuned(speed, software.tune_decode, ceiling * yielded, working), spent)
    }

    /// A guess is a step of the draft model, or a fitted share of a plain step for a built-in head.
    fn guessing(&self, working: &mut Working) -> Seconds {
        let (guesses, pass) = (self.setup.software.draft, self.writing_pass(self.work.batch, 1.0));
        if let Some(draft) = &self.draft {
            let host = MICROSECOND * self.profile()[Term::Step];
            let step = draft.time(pass, &mut Working::silent()).total() + host;
            let formula = "{guesses} × {a step of the draft model}";
            return working.detail("Guessing", formula, &[&guesses, &step], step * guesses);
        }
        let plain = self.pass(pass, &mut Working::silent()).total();
        let share = self.profile()[Term::Draft];
        working.detail(
            "Guessing",
            "{guesses} × {share of a plain step} × {plain step}",
            &[&guesses, &Share(share), &plain],
            plain * (guesses * share),
        )
    }

    /// Reads this many prompts. A last, part-filled chunk takes its share of a full one's time.
    fn reading(&self, prompts: f64, working: &mut Working) -> Phase {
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
            spent.guessing = draft.time(pass, &mut Working::silent()).total();
        }
        let time = working.total("Time for a chunk", &spent.addends());
        let mut speed = working.step(
            "Prefill speed",
            "{tokens a chunk} ÷ {time for a chunk}",
            &[&tokens, &time],
            tokens / time,
        );

        let stages = self.machine.count() / self.machine.ways();
        if stages > 1.0 && chunks > 1.0 && self.ram.is_none() {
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

    fn pass(&self, pass: Pass, working: &mut Working) -> Spent {
        let uploads = pass.is_prompt && pass.tokens >= UPLOAD_FROM_TOKENS;
        let mut spent = self.on_devices(pass, working);
        if let Some(ram) = self.ram {
            working.at(|| "system RAM".into());
            spent.ram = if uploads {
                self.uploaded(&ram, pass, working)
            } else {
                self.on_cpu(&ram, pass, working)
            };
        }
        working.at(String::new);
        spent.link = self.exchanges(pass, working);

        let profile = self.profile();
        if pass.is_prompt {
            let (issuing, running) =
                (MICROSECOND * profile[Term::Launch] * self.model.shape.blocks(), spent.total());
            let both = running.overlapped(issuing);
            spent.fixed += both - running;
            working.detail(
                "With the host issuing layers",
                "√({device}² + {host}²)",
                &[&running, &issuing],
                both,
            );
        } else {
            let (step, each) =
                (MICROSECOND * profile[Term::Step], MICROSECOND * profile[Term::Chat]);
            let formula = "{a step} + {chats} × {each chat}";
            spent.fixed += working.detail(
                "The host’s work",
                formula,
                &[&step, &pass.chats, &each],
                step + each * pass.chats,
            );
        }
        spent
    }

    fn on_devices(&self, pass: Pass, working: &mut Working) -> Spent {
        let is_named = self.devices.len() > 1 || self.ram.is_some();
        let times = self.devices.iter().map(|stage| {
            working.at(|| if is_named { stage.holding.card.title() } else { String::new() });
            stage.time(pass, working)
        });
        if self.machine.ways() == 1.0 {
            return times.fold(Spent::default(), |sum, time| sum + time);
        }
        let slowest = times.max_by(|a, b| a.total().0.total_cmp(&b.total().0)).unwrap_or_default();
        let Some(scaling) = self.setup.software.scaling else { return slowest };
        let (alone, ways) = (slowest.total(), self.machine.ways());
        let formula = "{time on one} ÷ ({GPUs} × {scaling})";
        working.detail(
            "Split",
            formula,
            &[&alone, &ways, &Share(scaling)],
            alone / (ways * scaling),
        );
        slowest.scaled((ways * scaling).recip())
    }

    /// The offloaded part, worked by the CPU.
    fn on_cpu(&self, ram: &Stage, pass: Pass, working: &mut Working) -> Seconds {
        let layers = self.model.shape.experts.map_or(0.0, |experts| experts.layers)
            * (ram.holding.experts - ram.holding.layers);
        let each = MICROSECOND * ram.profile[Term::Handoff];
        let worked = ram.time(pass, working).total();
        worked
            + working.detail(
                "Handing experts over",
                "{layers} × {time a layer}",
                &[&layers, &each],
                each * layers,
            )
    }

    /// The offloaded part, copied to the first card and worked there.
    fn uploaded(&self, ram: &Stage, pass: Pass, working: &mut Working) -> Seconds {
        let mut card = self.devices[0];
        (card.holding, card.ways) = (Holding { card: card.holding.card, ..ram.holding }, 1.0);
        let worked = card.time(pass, working).total();
        if self.machine.is_unified() {
            return worked;
        }
        let bytes = ram.holding.dense_bytes(self.model) + ram.touched_bytes(pass);
        let slot = Bandwidth(self.machine.slot().gbs * GB) * SLOT_SHARE;
        let source = ram.peak_bandwidth() * ram.profile[Term::Upload];
        let formula = "{bytes} ÷ min({PCIe reached}, {RAM reached})";
        worked
            + working.detail(
                "Copying to the card",
                formula,
                &[&bytes, &slot, &source],
                bytes / slot.min(source),
            )
    }

    /// Two all-reduces a layer under a tensor split, or a hand-over between stages.
    fn exchanges(&self, pass: Pass, working: &mut Working) -> Seconds {
        let (machine, shape, profile) = (self.machine, &self.model.shape, self.profile());
        let (devices, link) = (machine.count(), machine.link);
        if devices == 1.0 || (machine.ways() > 1.0 && self.setup.software.scaling.is_some()) {
            return Seconds(0.0);
        }
        let latency = match link.kind {
            LinkKind::Network if link.gbs >= RDMA_FROM_GBS => RDMA_EXCHANGE,
            LinkKind::Network => TCP_EXCHANGE,
            _ => MICROSECOND * profile[Term::Exchange],
        };
        let activations = Bytes(pass.tokens * shape.hidden * 2.0);
        let (count, latency, bytes) = match machine.split {
            Split::Tensor => (
                2.0 * shape.blocks(),
                latency * devices.log2(),
                activations * (2.0 - 2.0 / devices),
            ),
            Split::Layer => (devices - 1.0, latency, activations),
        };
        let rate = Bandwidth(link.gbs * GB) * profile[Term::Link];
        working.detail(
            "Between devices",
            "{exchanges} × ({latency} + {bytes} ÷ {link reached})",
            &[&count, &latency, &bytes, &rate],
            (latency + bytes / rate) * count,
        )
    }
}

/// Applies the user's own measurement, which can never lift a speed past what the hardware allows.
fn tuned(speed: Speed, factor: Option<f64>, most: Speed, working: &mut Working) -> Speed {
    let Some(factor) = factor else { return speed };
    let formula = "min({estimate} × {adjustment}, {top speed})";
    working.step(
        "Adjusted to your run",
        formula,
        &[&speed, &Share(factor), &most],
        (speed * factor).min(most),
    )
}

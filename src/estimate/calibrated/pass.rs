//! One forward pass through every stage, and what joins the stages.

use super::Calibrated;
use crate::estimate::Spent;
use crate::estimate::constants::Term;
use crate::estimate::placement::Holding;
use crate::estimate::stage::{MICROSECOND, Pass, Stage};
use crate::estimate::working::{Share, Working};
use crate::units::{Bandwidth, GB, Seconds};

/// From this many tokens a pass, llama.cpp copies weights in RAM to the card instead of using the CPU.
pub const UPLOAD_FROM_TOKENS: f64 = 32.0;

impl Calibrated<'_> {
    pub(super) fn pass(&self, pass: Pass, working: &mut impl Working) -> Spent {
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

    fn on_devices(&self, pass: Pass, working: &mut impl Working) -> Spent {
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
    fn on_cpu(&self, ram: &Stage, pass: Pass, working: &mut impl Working) -> Seconds {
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
    fn uploaded(&self, ram: &Stage, pass: Pass, working: &mut impl Working) -> Seconds {
        let mut card = self.devices[0];
        (card.holding, card.ways) = (Holding { card: card.holding.card, ..ram.holding }, 1.0);
        let worked = card.time(pass, working).total();
        if self.machine.is_unified() {
            return worked;
        }
        let bytes = ram.holding.dense_bytes(self.model) + ram.touched_bytes(pass);
        let slot = Bandwidth(self.machine.slot().gbs * GB) * ram.profile[Term::Upload];
        let source = ram.peak_bandwidth() * ram.bandwidth_share();
        let copying = working.detail(
            "Copying to the card",
            "√(({bytes} ÷ {PCIe reached})² + ({bytes} ÷ {RAM reached})²)",
            &[&bytes, &slot, &bytes, &source],
            (bytes / slot).overlapped(bytes / source),
        );
        worked + copying
    }
}

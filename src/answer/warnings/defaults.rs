//! Where a runtime, left to itself, would not do what the figures suppose.

use super::Check;
use crate::advise::flags;
use crate::advise::spill::{self, Spilled};
use crate::catalog::Launcher;
use crate::estimate::{Estimate, Memory, Room};
use crate::print::{count, counted, rough};
use crate::scenario::{Changes, Key};

impl Check<'_> {
    pub(super) fn defaults(&mut self) {
        self.context();
        self.chats();
        self.one_card();
        self.fixed_pools();
    }

    fn context(&mut self) {
        let (setup, runtime) = (self.setup, self.setup.software.runtime.name());
        let (None, Some(default)) = (setup.software.ctx, setup.default_context()) else { return };
        let harm = if setup.work.last_turn().end() > default && Some(default) != setup.own_limit() {
            let cut = if setup.work.prompt > default {
                "cuts the prompt to about half of that"
            } else {
                "drops the chat’s oldest messages"
            };
            format!("{cut}, with no error")
        } else if let Some(harm) = self.overflow_at(default) {
            harm
        } else {
            return;
        };
        let cure = flags::context(setup);
        self.offer(
            format!(
                "By default {runtime} sets aside {} tokens here, and {harm}. The figures suppose \
                 OLLAMA_CONTEXT_LENGTH={cure}.",
                count(default)
            ),
            format!("Set aside {} tokens", count(cure)),
            Changes::of(Key::Ctx, cure),
        );
    }

    /// What happens to a model that fits, when this context is set aside.
    fn overflow_at(&self, context: f64) -> Option<String> {
        let mut by_default = self.setup.clone();
        by_default.software.ctx = Some(context);
        if Memory::new(&by_default)?.fits()? || !Memory::new(self.setup)?.fits()? {
            return None;
        }
        if by_default.software.is_spilled {
            (by_default.software.gpu_layers, by_default.software.cpu_moe) = (None, 0.0);
        }
        let slowed = Spilled::of(&by_default).and_then(|spilled| {
            let estimate = Estimate::of(&spilled.setup);
            let speed = rough(estimate.writing?.speed.0);
            estimate
                .fits()?
                .then(|| format!("runs with {}, at {speed} tok/s", spill::describe(&spilled.setup)))
        });
        Some(slowed.unwrap_or_else(|| "runs out of memory".into()))
    }

    fn chats(&mut self) {
        let (setup, spec) = (self.setup, self.setup.software.spec());
        let (runtime, batch) = (setup.software.runtime.name(), setup.users());
        if setup.is_serial() && batch > 1.0 {
            let cause = if spec.serial_families.is_empty() {
                "with a quantised cache or a draft model"
            } else {
                "of this architecture"
            };
            self.warn(format!("{runtime} takes one chat at a time {cause}, so the others queue."));
            return;
        }
        let Some(default) = spec.default_chats.filter(|default| batch > *default) else { return };
        let setting = match spec.launcher {
            Launcher::Ollama => "OLLAMA_NUM_PARALLEL=",
            Launcher::Lms => "--parallel ",
            _ => "--decode-concurrency ",
        };
        self.warn(format!(
            "By default {runtime} serves {} at a time, and queues the rest. The figures suppose {setting}{batch}.",
            counted(default, "chat")
        ));
    }

    fn one_card(&mut self) {
        if !self.setup.would_use_one_card() {
            return;
        }
        let text = format!(
            "By default {} puts a model of this size on one card. The figures suppose OLLAMA_SCHED_SPREAD=1.",
            self.setup.software.runtime.name()
        );
        match self.machine.preset() {
            Some(device) => self.offer(text, "Use one card", self.only(device)),
            None => self.warn(text),
        }
    }

    /// One of this device, with every other key as it is.
    fn only(&self, device: &'static crate::catalog::Device) -> Changes {
        let mut one = self.settings.with(Key::Device, device);
        one.set(Key::Gpus, None);
        Changes::default().completed(self.settings, &one)
    }

    fn fixed_pools(&mut self) {
        if !self.setup.has_fixed_pools() {
            return;
        }
        let mut sized = self.setup.clone();
        sized.work.cached = 0.0;
        let most = |setup| Room::new(setup)?.chats;
        let (Some(fixed), Some(sized)) = (most(self.setup), most(&sized)) else { return };
        if sized > 1.25 * fixed {
            self.offer(
                format!(
                    "{}’s prefix cache gives each kind of layer a fixed pool, with room for {}. \
                     Without it there is room for {}.",
                    self.setup.software.runtime.name(),
                    counted(fixed, "chat"),
                    count(sized)
                ),
                "No prefix cache",
                Changes::of(Key::Cached, 0.0),
            );
        }
    }
}

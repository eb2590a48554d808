//! The wait for the first token and for the end: a turn to prefill, and a turn to run.

use super::Load;
use crate::estimate::Speeds;
use crate::estimate::constants::Term;
use crate::estimate::timer::Timer;
use crate::estimate::working::{Share, Working};
use crate::setup::{Arrivals, Setup};
use crate::units::Seconds;

impl Load {
    /// The mean wait for the first token, and the last chat's, among those that have a slot.
    pub(in crate::estimate) fn waits(
        &self,
        timer: &Timer,
        speeds: &Speeds,
        working: &mut impl Working,
    ) -> Option<[Seconds; 2]> {
        let (work, request) = (&timer.setup.work, timer.request());
        let tokens = work.to_read();
        if tokens == 0.0 {
            return Some([request + self.for_a_slot; 2]);
        }
        let speed = speeds.reading?.speed;
        if tokens > work.prompt {
            let inputs = [&work.prompt as _, &work.context as _, &Share(1.0 - work.cached) as _];
            let formula = "{prompt} + {context} × {share not cached}";
            working.detail("Tokens to read", formula, &inputs, tokens);
        }
        if let (Arrivals::Together, Some(speed)) = (work.arrivals, self.prefill) {
            let place = 1.0 + self.ahead;
            let mean = working.step(
                "First token",
                "{fixed wait} + {tokens to read} ÷ {speed over all prompts} × {mean place in the queue}",
                &[&request, &tokens, &speed, &place],
                request + tokens / speed * place,
            );
            return Some([mean, request + tokens / speed * self.chats]);
        }
        let alone = working.step(
            "First token",
            "{fixed wait} + {tokens to read} ÷ {prefill speed}",
            &[&request, &tokens, &speed],
            request + tokens / speed,
        );
        // A newcomer joins between two steps, which are under way unless it is alone.
        let steps = timer.of_waiting(Term::Admission) * (1.0 - 1.0 / self.chats);
        let step = speeds.writing.map_or(Seconds(0.0), |phase| {
            if phase.is_given {
                1.0 / phase.speed
            } else {
                phase.spent.total() - phase.spent.interrupted
            }
        });
        let prompt = self.prompt(timer.setup);
        let others = prompt * self.ahead + step * steps + self.for_a_slot;
        if others.0 == 0.0 {
            return Some([alone; 2]);
        }
        let mean = working.step(
            "First token, among the others",
            "{first token} + {prompts ahead} × {time to read one} + {steps waited} × {a step} + {wait for a slot}",
            &[&alone, &self.ahead, &prompt, &steps, &step, &self.for_a_slot],
            alone + others,
        );
        Some([mean; 2])
    }

    /// The first token and the finish, where the rest of the users wait for whole requests to end.
    pub(in crate::estimate) fn queued(
        &mut self,
        setup: &Setup,
        (first_token, request): (Seconds, Seconds),
        working: &mut impl Working,
    ) -> (Seconds, Seconds) {
        let (work, rounds) = (&setup.work, setup.users() / self.slots);
        let (waves, first) = match work.arrivals {
            Arrivals::Together => (rounds.ceil(), 1.0),
            Arrivals::Steady => (rounds, work.first_wave()),
        };
        self.for_a_slot = request * (waves - 1.0);
        // Chats that come together wait for half the others on average, and a newcomer for them all.
        let ahead = (waves - 1.0) * (1.0 - first / 2.0);
        let first_token = working.step(
            "First token, with the queue",
            "{first token} + {requests ahead} × {a request}",
            &[&first_token, &ahead, &request],
            first_token + request * ahead,
        );
        let formula = "{requests in turn} × {a request}";
        let total =
            working.step("In all, with the queue", formula, &[&waves, &request], request * waves);
        (first_token, total)
    }
}

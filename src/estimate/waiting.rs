//! What chats lose to each other: their turn to prefill, their turn to run, and newcomers' prompts.

use super::Speeds;
use super::working::{Share, Topic, Working};
use crate::setup::{Arrivals, Setup, Work};
use crate::units::{Seconds, Speed};

/// The first token and the finish, where the rest of the batch waits for whole requests to end.
pub(super) fn queued(
    setup: &Setup,
    (first_token, request): (Seconds, Seconds),
    working: &mut impl Working,
) -> (Seconds, Seconds) {
    let waves = (setup.work.batch / setup.running()).ceil();
    // Chats that come together wait for half the others on average, and a newcomer for them all.
    let ahead =
        if setup.work.arrivals == Arrivals::Steady { waves - 1.0 } else { (waves - 1.0) / 2.0 };
    let first_token = working.step(
        "First token, with the queue",
        "{first token} + {requests ahead} × {a request}",
        &[&first_token, &ahead, &request],
        first_token + request * ahead,
    );
    let formula = "{requests in turn} × {a request}";
    (
        first_token,
        working.step("In all, with the queue", formula, &[&waves, &request], request * waves),
    )
}

/// The mean wait for the first token, and the last chat's. Prompts are read in turn.
pub(super) fn waits(
    work: &Work,
    request: Seconds,
    speed: Option<Speed>,
    working: &mut impl Working,
) -> Option<[Seconds; 2]> {
    let (tokens, queue) = (work.to_read(), work.queue());
    if tokens == 0.0 {
        return Some([request; 2]);
    }
    let speed = speed?;
    if tokens > work.prompt {
        let inputs = [&work.prompt as _, &work.context as _, &Share(1.0 - work.cached) as _];
        working.detail(
            "Tokens to read",
            "{prompt} + {context} × {share not cached}",
            &inputs,
            tokens,
        );
    }
    let place = queue.midpoint(1.0);
    let mean = request + tokens / speed * place;
    if queue > 1.0 {
        let formula = "{fixed wait} + {tokens to read} ÷ {speed over all prompts} × {mean place in the queue}";
        working.step("First token", formula, &[&request, &tokens, &speed, &place], mean);
    } else {
        working.step(
            "First token",
            "{fixed wait} + {tokens to read} ÷ {prefill speed}",
            &[&request, &tokens, &speed],
            mean,
        );
    }
    Some([mean, request + tokens / speed * queue])
}

impl Speeds {
    /// Slows writing by the prompts of the chats that arrive during a reply.
    pub(super) fn interrupt(&mut self, work: &Work, working: &mut impl Working) {
        let (Some(writing), Some(reading)) = (&mut self.writing, self.reading) else { return };
        let (others, written) = (work.interruptions(), work.to_write());
        if others == 0.0 {
            return;
        }
        working.begin(Topic::Writing);
        let (each, share) = (work.to_read() / reading.speed, self.interruption);
        let lost = working.detail(
            "Lost for each token",
            "{other chats} × {time to read a prompt} × {share lost} ÷ {tokens to write}",
            &[&others, &each, &Share(share), &written],
            each * (others * share / written),
        );
        let alone = 1.0 / writing.speed;
        writing.spent.interrupted = writing.spent.total() * (lost / alone);
        let formula = "1 ÷ ({time for a token} + {time lost})";
        writing.speed = working.step(
            "With newcomers’ prompts",
            formula,
            &[&alone, &lost],
            1.0 / (alone + lost),
        );
    }
}

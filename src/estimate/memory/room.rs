//! The most that fits.

use super::planner::{Held, Planner};
use super::{Memory, Overheads};
use crate::setup::Setup;
use crate::units::Bytes;

/// The most that fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// The longest chat, up to the model's own limit. `None` where nothing limits it.
    pub context: Option<f64>,
    /// Where the runtime takes one chat at a time, any number can queue: as many as a link can ask.
    pub chats: Option<f64>,
}

const ENDLESS: f64 = 1e12;
const LONGEST_QUEUE: f64 = 1e6;

impl Room {
    /// `None` where the memory is unknown.
    pub fn new(setup: &Setup) -> Option<Self> {
        let planner = known_planner(setup)?;
        let fits = |chats| planner.memory(Held { chats, ..planner.held() }).fits() == Some(true);
        let chats = if setup.is_serial() {
            largest(1.0, fits) * LONGEST_QUEUE
        } else {
            (largest(ENDLESS, fits) * setup.replicas()).min(ENDLESS)
        };
        let context = longest(&planner, &has_bytes);
        let bounded = |most: f64| (most < ENDLESS).then_some(most);
        Some(Self { context: bounded(context), chats: bounded(chats) })
    }

    /// `context` alone, without the search for `chats`.
    pub(crate) fn longest_chat(setup: &Setup) -> Option<f64> {
        let context = longest(&known_planner(setup)?, &has_bytes);
        (context < ENDLESS).then_some(context)
    }

    /// The chats that one replica has room for, up to `most`. Unknown memory is no limit.
    pub(crate) fn chats_up_to(setup: &Setup, most: f64) -> f64 {
        let Some(planner) = known_planner(setup) else { return most };
        largest(most, |chats| planner.memory(Held { chats, ..planner.held() }).fits() == Some(true))
    }

    /// The longest chat that leaves this much free on each device, and is not tight.
    pub(crate) fn context_leaving(setup: &Setup, spare: Bytes) -> Option<f64> {
        let holds = |memory: &Memory| {
            memory.fits() == Some(true) && memory.devices_leave(spare) && !memory.is_tight()
        };
        Some(longest(&known_planner(setup)?, &holds))
    }
}

/// A lack of slots limits the chats, and not their length.
fn has_bytes(memory: &Memory) -> bool {
    memory.pools.iter().all(|pool| pool.fits() == Some(true))
}

fn known_planner(setup: &Setup) -> Option<Planner<'_>> {
    setup.machine.as_ref()?.memory()?;
    Planner::new(setup, Overheads::bundled())
}

/// Whatever `ctx` says, since this is the most that it could say.
fn longest(planner: &Planner, holds: &dyn Fn(&Memory) -> bool) -> f64 {
    let limit = planner.model.shape.max_context.unwrap_or(ENDLESS);
    let chats = planner.held().chats;
    largest(limit, |tokens| holds(&planner.memory(Held { tokens, ctx: tokens, chats })))
}

/// The largest whole number up to `limit` that `holds`, or 0.
pub fn largest(limit: f64, holds: impl Fn(f64) -> bool) -> f64 {
    if holds(limit) {
        return limit;
    }
    let (mut low, mut high) = (0.0_f64, limit);
    while high - low > 1.0 {
        // The geometric middle finds a small answer in a large range in fewer steps.
        let middle = (low.max(1.0) * high).sqrt().floor().max(low + 1.0);
        if holds(middle) { low = middle } else { high = middle }
    }
    low
}

//! Why the real speed is short of the top speed.

use crate::estimate::Spent;
use crate::units::Seconds;

/// The share of a token's time that it would take at top speed, and what takes the rest.
pub fn of_decode(spent: &Spent, reached: f64) -> Vec<(&'static str, f64)> {
    let limiting = [
        ("memory below its peak", spent.weights),
        ("system RAM", spent.ram),
        ("attention", spent.attention),
        ("arithmetic", spent.compute),
    ];
    apportioned(spent, limiting, reached)
}

pub fn of_prefill(spent: &Spent, reached: f64) -> Vec<(&'static str, f64)> {
    let limiting = [
        ("compute below its peak", spent.compute),
        ("waiting for memory", spent.weights),
        ("system RAM", spent.ram),
        ("attention", spent.attention),
    ];
    apportioned(spent, limiting, reached)
}

/// The time at top speed comes out of the parts in `limiting`, in their order.
fn apportioned(
    spent: &Spent,
    limiting: [(&'static str, Seconds); 4],
    reached: f64,
) -> Vec<(&'static str, f64)> {
    if reached >= 1.0 {
        return Vec::new();
    }
    let others = [
        ("fixed costs", spent.fixed),
        ("links between devices", spent.link),
        ("drafting", spent.guessing),
        ("other chats’ prompts", spent.interrupted),
    ];
    let (mut shares, mut ideal) = (vec![("at top speed", reached)], reached);
    for (name, time) in limiting.into_iter().chain(others) {
        let share = time / spent.total();
        let lost = (share - ideal).max(0.0);
        ideal -= share - lost;
        if lost >= 0.005 {
            shares.push((name, lost));
        }
    }
    shares
}

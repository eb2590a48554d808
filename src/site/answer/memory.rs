//! Each pool of memory as a bar, and the most that would fit.

use tokenpace::estimate::{Memory, Pool, Room};
use tokenpace::print::gib;
use tokenpace::report::words;

use crate::state::app;
use crate::widgets::{Part, bar, group, key, live, paragraph, section, several, span};

pub fn memory() -> Part {
    let app = app();
    let pools = live(move || {
        app.later(|_, setup, estimate| {
            let pools = estimate.memory.iter().flat_map(Memory::shown).map(pool);
            several(
                pools
                    .chain(
                        Room::new(setup).map(|room| paragraph("room", &words::room(setup, room))),
                    )
                    .collect(),
            )
        })
    });
    section("memory", "Memory", vec![pools])
}

fn pool(pool: &Pool) -> Part {
    let parts = [
        ("weights", "shade-0", pool.weights),
        ("KV cache", "shade-1", pool.kv),
        ("state", "shade-2", pool.state),
        ("buffers", "shade-3", pool.buffers),
    ];
    let whole = pool.offered.unwrap_or_default().max(pool.used());
    let keys = parts
        .iter()
        .filter(|part| part.2.0 > 0.0)
        .map(|(name, class, bytes)| key(class, &format!("{name} {} GiB", gib(*bytes))));
    let is_over = pool.fits() == Some(false);
    let excess = pool
        .offered
        .filter(|_| is_over)
        .map(|offered| bar(&[("within", offered / whole), ("excess", 1.0 - offered / whole)]));
    group(
        "pool",
        vec![
            group(
                "particular",
                vec![
                    span("", &words::pool_name(pool)),
                    span(if is_over { "bad" } else { "" }, &words::usage(pool)),
                ],
            ),
            bar(&parts.map(|(_, class, bytes)| (class, bytes / whole))),
            group("limit", excess.into_iter().collect()),
            group("legend", keys.collect()),
        ],
    )
}

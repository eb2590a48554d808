//! Each pool of memory as a bar, and the most that would fit.

use tokenpace::answer::words;
use tokenpace::estimate::{Memory, Pool};
use tokenpace::print::gb;
use tokenpace::units::Bytes;
use web_sys::Node;

use crate::markup::{bar, div, key, span};
use crate::state::app;
use crate::widgets::{Part, live, painted, paragraph, several};

const AS_SOLD: &str = "A GB is 10⁹ bytes here, as for files and bandwidths. Makers count 2³⁰, so a \
    “24 GB” card holds 25.8, of which its driver keeps some.";

pub fn memory() -> Part {
    let pools = || {
        app().later(|it| {
            div("stack", it.outcome().memory().iter().flat_map(Memory::shown).map(pool).collect())
        })
    };
    let room = || app().later(|it| it.room().map(|room| words::room(it.setup(), room)));
    several(vec![
        painted(pools),
        live(move || paragraph("", &room().unwrap_or_default())),
        paragraph("assumed", AS_SOLD),
    ])
}

fn pool(pool: &Pool) -> Node {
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
        .map(|(name, class, bytes)| key(class, &format!("{name} {} GB", gb(*bytes))));
    let passed = pool.offered.filter(|offered| *offered < whole);
    let usage = span(if passed.is_some() { "bad" } else { "" }, &words::usage(pool));
    let mut rows = vec![
        div("particular", vec![span("", &words::pool_name(pool)), usage]),
        bar(&parts.map(|(_, class, bytes)| (class, bytes / whole))),
    ];
    let limit = |offered: Bytes| {
        div("limit", vec![bar(&[("", offered / whole), ("excess", 1.0 - offered / whole)])])
    };
    rows.extend(passed.map(limit));
    rows.push(div("legend", keys.collect()));
    div("pool", rows)
}

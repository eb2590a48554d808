//! The rule of thumb that articles teach, and that can be checked on paper.

use super::working::{Params, Share, Silent, Topic, Working};
use super::{Fetch, Phase, Speeds, Spent};
use crate::catalog::{Cache, CacheKind};
use crate::setup::{Card, Machine, Model, Setup};
use crate::units::{Bandwidth, Bytes, Compute, Ops, Seconds, Speed, TERA};

pub const EFFICIENCY: f64 = 0.6;
pub const COMPUTE_EFFICIENCY: f64 = 0.5;
pub const SCALING: f64 = 0.85;

pub(super) fn speeds(
    setup: &Setup,
    model: &Model,
    machine: &Machine,
    chats: f64,
    working: &mut impl Working,
) -> Speeds {
    let software = &setup.software;
    let (active, bits, gpus) = (model.shape.active(), model.mean_bits(), machine.ways());

    working.begin(Topic::Reading);
    let reading = mean_rate(machine, Card::listed_tflops).map(|tflops| {
        let compute = Compute(tflops * TERA);
        let share = software.compute_efficiency.unwrap_or(COMPUTE_EFFICIENCY);
        working.step(
            "Prefill speed",
            "{compute} × {GPUs} × {share reached} ÷ (2 × {active parameters})",
            &[&compute, &gpus, &Share(share), &Params(active)],
            compute * gpus * share / Ops(2.0 * active),
        )
    });

    working.begin(Topic::Writing);
    let formula = "{active parameters} × {bits} ÷ 8";
    let weights = working.step(
        "Weights read",
        formula,
        &[&Params(active), &bits],
        Bytes(active * bits / 8.0),
    );
    let kv = kv_read(setup, model, working);
    let bandwidth =
        Bandwidth(mean_rate(machine, |card| Some(card.bandwidth.0)).unwrap_or_default());
    let ceiling = working.step(
        "Top speed",
        "{bandwidth} × {GPUs} ÷ ({weights read} + {KV read})",
        &[&bandwidth, &gpus, &weights, &kv],
        bandwidth * gpus / (weights + kv),
    );
    let mut share = software.efficiency.unwrap_or(EFFICIENCY);
    if gpus > 1.0 {
        let scaling = software.scaling.unwrap_or(SCALING);
        let inputs = [&Share(share) as _, &Share(scaling) as _];
        share = working
            .step("Share reached", "{efficiency} × {scaling}", &inputs, Share(share * scaling))
            .0;
    }
    let mut writing = working.step(
        "Decode speed",
        "{top speed} × {share reached}",
        &[&ceiling, &Share(share)],
        ceiling * share,
    );
    let mut spent =
        Spent { weights: 1.0 / writing * (weights / (weights + kv)), ..Spent::default() };
    spent.attention = 1.0 / writing - spent.weights;
    if chats > 1.0 {
        let unlimited = working.step(
            "All chats together",
            "{chats} × {bandwidth} × {GPUs} × {share reached} ÷ ({weights read} + {chats} × {KV read})",
            &[&chats, &bandwidth, &gpus, &Share(share), &weights, &chats, &kv],
            bandwidth * (chats * gpus * share) / (weights + kv * chats),
        );
        let cap = reading.unwrap_or(unlimited);
        let formula = "min({all together}, {what compute allows}) ÷ {chats}";
        writing = working.step(
            "Each chat",
            formula,
            &[&unlimited, &cap, &chats],
            unlimited.min(cap) / chats,
        );
        spent.attention = spent.attention * chats;
        spent.compute = (1.0 / writing - chats / unlimited).max(Seconds(0.0));
    }
    let phase =
        |speed: Speed| Phase::exact(speed, Spent { compute: 1.0 / speed, ..Spent::default() });
    Speeds {
        writing: Some(Phase::exact(writing, spent)),
        reading: reading.map(phase),
        ceiling: Some(ceiling),
    }
}

pub(super) fn fetch(setup: &Setup, model: &Model, machine: &Machine) -> Fetch {
    let mean = mean_rate(machine, |card| Some(card.bandwidth.0)).unwrap_or_default();
    Fetch {
        card: Card { bandwidth: Bandwidth(mean), ..*machine.main_card() },
        ways: machine.ways(),
        weights: Bytes(model.shape.active() * model.mean_bits() / 8.0),
        cache: kv_read(setup, model, &mut Silent),
    }
}

/// The cache that one token reads, halfway through the reply.
fn kv_read(setup: &Setup, model: &Model, working: &mut impl Working) -> Bytes {
    let work = &setup.work;
    if model.shape.caches.is_empty() {
        return Bytes(0.0);
    }
    let depth = working.detail(
        "Depth",
        "{context} + {prompt} + ({reasoning} + {reply}) ÷ 2",
        &[&work.context, &work.prompt, &work.reasoning, &work.output],
        work.start().midpoint(work.end()),
    );
    let kv = model.kv(depth);
    let a_token =
        if let [Cache { kind: CacheKind::Pairs, window: None, layers, heads, width, .. }] =
            model.shape.caches[..]
        {
            let formula = "2 × {layers} × {KV heads} × {head size} × {bytes a value}";
            working.detail(
                "KV a token",
                formula,
                &[&layers, &heads, &width, &(model.kv_bits() / 8.0)],
                model.kv(1.0),
            )
        } else {
            kv / depth.max(0.5)
        };
    working.step("KV read", "{KV a token} × {depth}", &[&a_token, &depth], kv)
}

/// One device's rate. Mixed cards that share each layer wait for the slowest; taking turns, their
/// times add.
pub(super) fn mean_rate(machine: &Machine, rate: impl Fn(&Card) -> Option<f64>) -> Option<f64> {
    let rates: Vec<f64> = machine.cards.iter().map(rate).collect::<Option<_>>()?;
    Some(match rates[..] {
        [only] => only,
        _ if machine.ways() > 1.0 => rates.into_iter().fold(f64::INFINITY, f64::min),
        _ => rates.len() as f64 / rates.iter().map(|rate| rate.recip()).sum::<f64>(),
    })
}

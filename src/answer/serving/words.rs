//! What is said of a plan, and of the lack of one.

use crate::advise::Obstacle;
use crate::advise::serve::{Brief, Demand, Headroom, Limit, Miss, Plan, Plans, Shortfall, Targets};
use crate::answer::finding::also_in_force;
use crate::answer::words::{Verdict, pace_under_load, sentence, share_of_load};
use crate::answer::{assumptions, origins};
use crate::print::{cents, count, duration, list, percent, precise, rough, round_to, tokens};
use crate::scenario::{Hosts, Key};
use crate::setup::{Card, Setup, Work};
use crate::units::Seconds;

const LEFT_OUT: &str = "Not counted: bursts, lengths that vary much, a spare replica for failures, and hosts that rent GPUs only by the eight.";

/// "2 replicas of 2 × H100 SXM5 80 GB, FP8", and any layout but a split by tensor.
pub fn name(setup: &Setup) -> String {
    setup.machine.as_ref().map(|machine| with_options(machine.title(), setup)).unwrap_or_default()
}

/// The same for one of its replicas.
pub fn replica(setup: &Setup) -> String {
    let cards = setup.machine.as_ref().map(|machine| Card::title(machine.main_card()));
    with_options(cards.unwrap_or_default(), setup)
}

fn with_options(gpus: String, setup: &Setup) -> String {
    let Some((model, machine)) = setup.hardware() else { return gpus };
    let layout = machine.layout;
    let spread = match layout {
        _ if layout.stages > 1.0 => format!(", {} pipeline stages", count(layout.stages)),
        _ if layout.groups > 1.0 => ", data and expert parallel".into(),
        _ if layout.has_whole_experts => ", expert parallel".into(),
        _ => String::new(),
    };
    format!("{gpus}, {}{spread}", model.precision())
}

pub fn subject(brief: &Brief) -> String {
    let model = Setup::new(&brief.settings).ok().and_then(|setup| setup.model);
    let request = Work { rate: None, batch: 1.0, ..brief.work() };
    let parts = [
        Some(request.describe()),
        (request.shared * request.context > 0.0)
            .then(|| format!("{} of it shared", percent(request.shared))),
        (request.reasoning > 0.0)
            .then(|| format!("and {} of reasoning", tokens(request.reasoning))),
    ];
    let work = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!(
        "{} with {}, for {}, each with {work}",
        model.map_or_else(|| "The opening example".into(), |model| model.name),
        brief.runtime.name(),
        brief.demand.describe(),
    )
}

pub fn verdict(plans: &Plans) -> Verdict {
    let brief = &plans.brief;
    let Some(plan) = plans.choice() else { return no_plan(plans.misses.first(), brief) };
    let mut facts = Vec::new();
    facts.extend(plan.usd_an_hour().map(|usd| format!("{} an hour", cents(usd))));
    facts.extend(plan.usd_a_million().map(|usd| format!("{} a million tokens", cents(usd))));
    let joint = if facts.is_empty() { ',' } else { ':' };
    facts.push(format!("at {} of capacity", share_of_load(plan.utilisation(brief))));
    let Targets { ttft, tpot, statistic } = brief.targets;
    let pace = pace_under_load(statistic, brief.targets.figures(&plan.measures));
    let [ttft, tpot] = [ttft, tpot].map(target);
    (
        format!("{}{joint} {}.", name(&plan.setup), facts.join(", ")),
        format!("{pace} The targets are {ttft} and {tpot}. {}", first_limit(plan, brief)),
    )
}

/// A target is no estimate, so it keeps a third figure.
fn target(Seconds(time): Seconds) -> String {
    if time < 0.1 {
        count(round_to(time * 1e3, 3)) + " ms"
    } else {
        count(round_to(time, 3)) + " s"
    }
}

/// A load that was worked out, to the two figures that it deserves.
pub fn roughly(demand: Demand) -> String {
    match demand {
        Demand::Rate(rate) => demand.at(round_to(rate, 2)).describe(),
        Demand::Users(_) => demand.describe(),
    }
}

pub fn reason(plan: &Plan, brief: &Brief) -> String {
    let (most, rent) = (roughly(plan.most_load(brief).0), rent(plan));
    let bare = if brief.headroom == Headroom::NONE { "" } else { " with no headroom" };
    format!("Takes up to {most}{bare}. {rent}")
}

/// What a plan runs into first as its load grows.
fn first_limit(plan: &Plan, brief: &Brief) -> String {
    match plan.most_load(brief) {
        (Demand::Users(_), Limit::Capacity) => "With more users, memory runs out first.".into(),
        (Demand::Rate(_), Limit::Capacity) => "With more load, capacity runs out first.".into(),
        (_, limit) => format!("The tighter one is for the {}.", limit.name()),
    }
}

/// "$4.59 a GPU at Lambda, Nov 2026."
pub fn rent(plan: &Plan) -> String {
    match (plan.gpu.usd.map(cents), plan.gpu.quote) {
        (Some(usd), Some(quote)) => {
            let host = quote.what.split(',').next().unwrap_or_default();
            format!("{usd} a GPU at {host}, {}.", quote.month())
        }
        (Some(usd), None) => format!("{usd} a GPU, your price."),
        (None, _) => "These hosts list no price for it.".into(),
    }
}

pub fn headroom(brief: &Brief) -> String {
    let Headroom { ttft, tpot, load } = brief.headroom;
    if brief.headroom == Headroom::NONE {
        return "No headroom is kept for the estimate’s error, so a real server may well miss the targets.".into();
    }
    let capacity = match brief.demand {
        Demand::Rate(_) => format!(" None runs past {} of capacity.", percent(1.0 / load)),
        Demand::Users(_) => String::new(),
    };
    format!(
        "Headroom for our usual error: each plan still meets the targets if the first token takes {}× as long as estimated, and a token {}×.{capacity}",
        precise(ttft),
        precise(tpot),
    )
}

pub fn notes(plans: &Plans) -> Vec<String> {
    let settings = &plans.brief.settings;
    let Some(plan) = plans.choice() else { return Vec::new() };
    let is_dropped = |key: &Key| match key {
        Key::Batch => settings.has(Key::Batch) && settings.has(Key::Rate),
        _ => settings.has(*key),
    };
    let dropped = [Key::Batch, Key::Turns, Key::Documents].into_iter().filter(is_dropped);
    let dropped: Vec<String> = dropped.map(|key| format!("“{}”", key.field().label)).collect();
    let prices = match settings.chosen() {
        Some(Hosts::Cheapest) => "the lowest seen, mostly on marketplaces",
        _ => "the middle of the clouds’ list prices",
    };
    let ours = [Key::Gpus, Key::Nodes, Key::Replicas, Key::Stages, Key::Groups, Key::WholeExperts];
    let notes = [
        (!dropped.is_empty()).then(|| {
            format!("A plan is for a stream of like requests, and leaves out {}.", list(&dropped))
        }),
        also_in_force(&settings.changed(&plan.changes), &plan.changes, &ours),
        is_tied(plans).then(|| "At the same price, the plan with more bits comes first.".into()),
        plans
            .ranked
            .iter()
            .any(is_packed_to_four)
            .then(|| "Four bits may cost quality, which no plan weighs.".into()),
        Some(format!("Rents are {prices}, and move fast. Tokens count both prompt and reply.")),
    ];
    notes.into_iter().flatten().collect()
}

/// Whether the recommended plan has a rival in another quant on the very same GPUs.
fn is_tied(plans: &Plans) -> bool {
    let [first, others @ ..] = &plans.ranked[..] else { return false };
    let quant = |plan: &Plan| plan.setup.model.as_ref().map(|model| model.quant);
    others
        .iter()
        .any(|it| (it.gpu, it.gpus()) == (first.gpu, first.gpus()) && quant(it) != quant(first))
}

fn is_packed_to_four(plan: &Plan) -> bool {
    plan.setup.model.as_ref().is_some_and(|model| {
        let native = model.preset.and_then(|preset| preset.native_quant.as_ref());
        model.quant.typical_bits < 8.0 && native != Some(&model.quant.id)
    })
}

pub fn sureness(plan: &Plan, brief: &Brief) -> Vec<String> {
    let ([ttft, tpot], [first, each]) =
        (brief.targets.figures(&plan.measures), brief.targets.misses());
    let range = |time: Seconds, factor: f64| {
        format!("{} to {}", duration(time / factor), duration(time * factor))
    };
    let error = format!(
        "On published runs of servers under load, half of our estimates of the first token were within {}× of the measured one, and four in five within {}×. For the time a token it was {}× and {}×. So expect {} for the first token, and {} a token. Run the benchmark before you commit to a plan.",
        rough(first.median),
        rough(first.likely),
        rough(each.median),
        rough(each.likely),
        range(ttft, first.likely),
        range(tpot, each.likely),
    );
    let settings = brief.settings.changed(&plan.changes);
    let assumed = [assumptions(&settings, &plan.setup), origins::origins(&settings, &plan.setup)];
    [vec![error, LEFT_OUT.into()], assumed.concat()].concat()
}

fn no_plan(nearest: Option<&Miss>, brief: &Brief) -> Verdict {
    let Some(miss) = nearest else {
        let why = format!(
            "{} runs on none of those that are asked for. Choose another GPU, vendor or runtime.",
            brief.runtime.name()
        );
        return ("No GPU is left to try.".into(), why);
    };
    match &miss.shortfall {
        Shortfall::Slow(plan, limit, _) => {
            let headline = match limit {
                Limit::Capacity => "No plan keeps up with this load.".into(),
                _ => format!("No plan meets the target for the {}.", limit.name()),
            };
            let nearest =
                format!("The nearest is {}: {}.", replica(&plan.setup), lack(miss, brief));
            (headline, format!("{nearest} {}", way_out(plan, *limit, brief)))
        }
        Shortfall::Stopped(setup, Obstacle::Context { .. }) => (
            "The chat is too long for this model.".into(),
            format!(
                "Its context ends at {} tokens, on any GPU.",
                tokens(setup.own_limit().unwrap_or_default())
            ),
        ),
        Shortfall::Stopped(_, Obstacle::Memory { .. }) => (
            "No layout has the memory for this.".into(),
            "Allow fewer bits or other GPUs, or shorten the chat.".into(),
        ),
        _ => ("No plan can be made.".into(), sentence(&lack(miss, brief))),
    }
}

/// A clause on how a GPU falls short.
pub fn lack(miss: &Miss, brief: &Brief) -> String {
    match &miss.shortfall {
        Shortfall::Slow(plan, Limit::Capacity, _) => {
            let most =
                Demand::Rate(plan.measures.max_rate.unwrap_or_default() / brief.headroom.load);
            format!("{} GPUs take {}", count(plan.gpus()), roughly(most))
        }
        Shortfall::Slow(plan, limit, _) => {
            let (time, factor) = limited(plan, *limit, brief);
            let padded = format!(", or {} with headroom", duration(time * factor));
            let padded = if factor > 1.0 { &padded } else { "" };
            format!("its {} is {} at best{padded}", limit.name(), duration(time))
        }
        Shortfall::Stopped(setup, Obstacle::Runtime(refusal)) => refusal.describe(setup),
        Shortfall::Stopped(_, Obstacle::Context { .. }) => {
            "the chat is too long for the model".into()
        }
        Shortfall::Stopped(..) => "no layout has the memory".into(),
        Shortfall::Untimed => "it cannot be timed with these inputs".into(),
    }
}

/// The figure that a target applies to, and its headroom.
fn limited(plan: &Plan, limit: Limit, brief: &Brief) -> (Seconds, f64) {
    let [ttft, tpot] = brief.targets.figures(&plan.measures);
    if limit == Limit::FirstToken {
        (ttft, brief.headroom.ttft)
    } else {
        (tpot, brief.headroom.tpot)
    }
}

fn way_out(plan: &Plan, limit: Limit, brief: &Brief) -> &'static str {
    match limit {
        _ if brief.targets.are_met(&plan.measures, Headroom::NONE) => {
            "Ease the target, or turn the headroom off."
        }
        Limit::FirstToken => {
            "More replicas would not help. Ease the target, or shorten the prompt."
        }
        Limit::TokenTime => {
            "More replicas would not help. Ease the target, or take a smaller model or quant."
        }
        Limit::Capacity => "Plan a part of the load, and multiply.",
    }
}

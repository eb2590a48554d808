//! The plans as lists.

use super::words;
use crate::advise::cost::dollars;
use crate::advise::serve::{Brief, Miss, Plan, Plans, Shortfall};
use crate::advise::{Row, Table};
use crate::answer::words::{sentence, share_of_load};
use crate::table::Cell;

/// Those with a price, those without, and the GPUs that have none.
pub fn all(Plans { brief, ranked: plans, misses }: &Plans) -> Vec<Table> {
    let (priced, unpriced): (Vec<&Plan>, Vec<&Plan>) =
        plans.iter().partition(|it| it.gpu.usd.is_some());
    let with_price = |plan: &Plan| {
        let [hour, million] = prices(plan);
        row(plan, brief, hour, Some(million))
    };
    let without = |plan: &Plan| row(plan, brief, Cell::count(plan.gpus(), ""), None);
    vec![
        Table::new(
            "Plans that meet your targets",
            &["Plan", "An hour", "First token", "Time a token", "Of capacity", "1M tokens"],
            priced.into_iter().map(with_price).collect(),
        ),
        Table::new(
            "Plans with no known price",
            &["Plan", "GPUs", "First token", "Time a token", "Of capacity"],
            unpriced.into_iter().map(without).collect(),
        ),
        Table::new(
            "GPUs that fall short",
            &["Nearest layout", "What it lacks"],
            misses.iter().map(|miss| missed(miss, brief)).collect(),
        ),
    ]
}

/// For an hour, and for a million tokens.
pub fn prices(plan: &Plan) -> [Cell; 2] {
    [plan.usd_an_hour(), plan.usd_a_million()].map(|usd| usd.map(dollars).into())
}

fn row(plan: &Plan, brief: &Brief, size: Cell, last: Option<Cell>) -> Row {
    let ([ttft, tpot], share) = (brief.targets.figures(&plan.measures), plan.utilisation(brief));
    let share = Cell::number(share * 100.0, "%", share_of_load(share));
    let cells = [words::name(&plan.setup).into(), size, ttft.into(), tpot.into(), share];
    Row::of(cells.into_iter().chain(last).collect()).choosing(plan.changes.clone())
}

fn missed(miss: &Miss, brief: &Brief) -> Row {
    let name = match &miss.shortfall {
        Shortfall::Slow(plan, ..) => words::replica(&plan.setup),
        _ => miss.gpu.device.short_name().into(),
    };
    Row::new(vec![name, sentence(&words::lack(miss, brief))])
}

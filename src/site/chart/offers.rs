//! Speed against price, with the best buys marked.

use tokenpace::advise::Table;
use tokenpace::answer::finding::{Finding, Offer};

use super::plot::{self, Axes, Ink, Plot};
use super::{Plotted, explorable};
use crate::widgets::{Derived, Part};

pub fn offers(found: Derived<Finding>) -> Part {
    explorable(found)
}

fn best_buys(found: &Finding) -> Vec<&Offer> {
    found.offers.iter().filter(|offer| offer.is_best_buy).collect()
}

fn point(offer: &Offer) -> (f64, f64) {
    (offer.price_usd, offer.job_tok_s)
}

/// Its places are the best buys.
impl Plotted for Finding {
    fn title(&self) -> &'static str {
        "Speed against price"
    }

    fn axes(&self) -> Axes {
        let span = |of: fn(&Offer) -> f64| plot::span_of(self.offers.iter().map(of));
        let (x, y) = (span(|it| it.price_usd), span(|it| it.job_tok_s));
        Axes { x, y, x_label: "price, $", y_label: "tok/s over the whole job, prefill included" }
    }

    fn xs(&self) -> Vec<f64> {
        best_buys(self).iter().map(|offer| offer.price_usd).collect()
    }

    fn resting(&self) -> Option<usize> {
        let recommended = &self.picks.first()?.name;
        best_buys(self).iter().position(|offer| offer.name == *recommended)
    }

    fn read_out(&self, place: usize) -> String {
        best_buys(self)[place].read_out()
    }

    fn table(&self) -> Table {
        self.offers_table()
    }

    fn draw(&self, plot: &mut Plot, place: Option<usize>) {
        let (axes, best) = (self.axes(), best_buys(self));
        if best.is_empty() {
            return;
        }
        plot.axes(&axes);
        if let Some(budget) = self.budget.filter(|budget| (axes.x.0..axes.x.1).contains(budget)) {
            plot.shade_from(budget);
            plot.limit(budget, "your budget", 0);
        }
        self.offers.iter().for_each(|offer| plot.speck(point(offer), Ink::Muted));
        plot.line(&best.iter().map(|offer| point(offer)).collect::<Vec<_>>(), Ink::Faint, 0);
        let dot = |offer: &Offer, ink| (point(offer), offer.name.clone(), ink);
        let pointed = place.map(|place| dot(best[place], Ink::Decode));
        plot.peaks(
            &pointed
                .into_iter()
                .chain(best.iter().map(|it| dot(it, Ink::Text)))
                .collect::<Vec<_>>(),
        );
    }
}

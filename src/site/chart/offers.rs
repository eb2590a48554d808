//! Speed against price, with the best buys marked.

use tokenpace::advise::Table;
use tokenpace::answer::finding::{Finding, Offer};

use super::plot::{self, Axes, Ink, Plot};
use super::{About, Plotted, explorable};
use crate::widgets::{Derived, Part};

pub fn offers(found: Derived<Finding>) -> Part {
    explorable(found)
}

/// The best buys, and the recommended machine where it is not one.
fn marked(found: &Finding) -> Vec<&Offer> {
    found.offers.iter().filter(|offer| offer.is_best_buy || is_recommended(found, offer)).collect()
}

fn is_recommended(found: &Finding, offer: &Offer) -> bool {
    found.picks.first().is_some_and(|pick| pick.name == offer.name)
}

fn point(offer: &Offer) -> (f64, f64) {
    (offer.price_usd, offer.job_tok_s)
}

impl Plotted for Finding {
    fn title(&self) -> &'static str {
        "Speed against price"
    }

    fn about(&self) -> Option<About> {
        Some((self.subject.clone(), "Estimates, against dated prices. A line joins the best buys."))
    }

    fn axes(&self) -> Axes {
        let span = |of: fn(&Offer) -> f64| plot::span_of(self.offers.iter().map(of));
        let (x, y) = (span(|it| it.price_usd), span(|it| it.job_tok_s));
        // The cheapest needs room on its left for its name.
        Axes {
            x: (x.0 / 1.6, x.1),
            y,
            x_label: "price, $",
            y_label: "tok/s over the whole job, prefill included",
        }
    }

    fn xs(&self) -> Vec<f64> {
        marked(self).iter().map(|offer| offer.price_usd).collect()
    }

    fn resting(&self) -> Option<usize> {
        marked(self).iter().position(|offer| is_recommended(self, offer))
    }

    fn read_out(&self, place: usize) -> String {
        marked(self)[place].read_out()
    }

    fn table(&self) -> Table {
        self.offers_table()
    }

    fn draw(&self, plot: &mut Plot, place: Option<usize>) {
        let (axes, best) = (self.axes(), marked(self));
        if best.is_empty() {
            return;
        }
        plot.axes(&axes);
        if let Some(budget) = self.budget.filter(|budget| (axes.x.0..axes.x.1).contains(budget)) {
            plot.shade_from(budget);
            plot.limit(budget, "your budget", 0);
        }
        self.offers.iter().for_each(|offer| plot.speck(point(offer), Ink::Muted));
        let line = self.offers.iter().filter(|offer| offer.is_best_buy).map(point);
        plot.line(&line.collect::<Vec<_>>(), Ink::Faint, 0);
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

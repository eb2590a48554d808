//! What is wrong with any of the setups, each with the button that mends it.

use tokenpace::advise::compare::LETTERS;
use tokenpace::report::{self, Warning, words};

use crate::state::app;
use crate::widgets::{Part, button, group, live, nothing, paragraphs, several, span};

/// A warning that several setups share is given once.
pub fn warnings() -> Part {
    live(|| {
        let now = app().now();
        let mut all: Vec<(Vec<usize>, Warning)> = Vec::new();
        for place in 0..now.setups.len() {
            for warning in
                report::warnings(&now.settings[place], &now.setups[place], &now.estimates[place])
            {
                match all.iter_mut().find(|(_, earlier)| *earlier == warning) {
                    Some((places, _)) => places.push(place),
                    None => all.push((vec![place], warning)),
                }
            }
        }
        several(all.into_iter().map(|(places, warning)| shown(&places, warning)).collect())
    })
}

/// For the embeds that have no verdict to say that a setup does not fit.
pub fn misfits() -> Part {
    live(|| {
        let now = app().now();
        let too_big =
            (0..now.setups.len()).filter(|place| now.estimates[*place].fits() == Some(false));
        let said = |place| {
            app().letter(place) + &words::verdict(&now.setups[place], &now.estimates[place]).0
        };
        paragraphs("bad", &too_big.map(said).collect::<Vec<_>>())
    })
}

fn shown(places: &[usize], Warning { text, fix }: Warning) -> Part {
    let (app, first) = (app(), places[0]);
    let letters: Vec<&str> = places.iter().map(|place| LETTERS[*place]).collect();
    let is_of_all = places.len() == app.now().setups.len();
    let text = if is_of_all { text } else { format!("{}: {text}", letters.join(", ")) };
    let fix = fix.filter(|_| app.allows_any_change()).map_or_else(nothing, |(label, changes)| {
        button("quiet", &label, move || {
            app.select(first);
            app.choose(&changes);
        })
    });
    group("warning", vec![span("", &text), fix])
}

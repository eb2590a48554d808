//! What must be said beside any of a scenario's figures, for all its setups together.

use super::{Answer, SetupAnswer, Warning, words};
use crate::advise::compare::LETTERS;

impl Answer {
    /// The subject, with the lengths, for a place that has no form to show them.
    pub fn caption(&self) -> String {
        match self.setups() {
            [only] => only.caption(),
            _ => self.subject(),
        }
    }

    /// The verdict of each setup that stops or spills, for a place that shows no verdict.
    pub fn obstacles(&self) -> Vec<String> {
        let said = self.gathered(|setup| {
            let text = setup.is_remarkable().then(|| words::joined(setup.verdict()));
            text.into_iter().map(|text| Warning { text, fix: None }).collect()
        });
        said.into_iter().map(|(_, it)| it.text).collect()
    }

    /// Each with the place of the first setup that it is about.
    pub fn warnings(&self) -> Vec<(usize, Warning)> {
        self.gathered(SetupAnswer::warnings)
    }

    /// What several setups share is given once, and what some lack names the others.
    pub(super) fn gathered(&self, of: fn(&SetupAnswer) -> Vec<Warning>) -> Vec<(usize, Warning)> {
        let mut all: Vec<(Vec<usize>, Warning)> = Vec::new();
        for (place, setup) in self.setups().iter().enumerate() {
            for warning in of(setup) {
                match all.iter_mut().find(|(_, earlier)| *earlier == warning) {
                    Some((places, _)) => places.push(place),
                    None => all.push((vec![place], warning)),
                }
            }
        }
        let lettered = |(places, mut warning): (Vec<usize>, Warning)| {
            if places.len() < self.setups().len() {
                let letters: Vec<&str> = places.iter().map(|place| LETTERS[*place]).collect();
                warning.text = format!("{}: {}", letters.join(", "), warning.text);
            }
            (places[0], warning)
        };
        all.into_iter().map(lettered).collect()
    }
}

//! A height that holds an embed on the narrowest phone, wherever the reader moves its controls.
//!
//! The lengths are those of `style/embed.css` at 320 px, in a wide typeface. The browser tests
//! hold them against the page.

use super::{Control, Explorable, Form, Meters, caption, name_in_list};
use crate::answer::finding::Finding;
use crate::answer::{Answer, SetupAnswer};
use crate::scenario::{Embed, Key, Scenario, View};

/// 320 px, less the frame's padding.
const WIDTH: f64 = 296.0;
/// The padding, and the line with the link.
const FRAME: f64 = 52.0;
const GAP: f64 = 8.0;
/// For what is typed, and for whatever lies between the values that were tried.
const SPARE: f64 = 40.0;

/// A style of text: the width of a character and the height of a line.
#[derive(Clone, Copy)]
struct Type(f64, f64);

const TITLE: Type = Type(11.0, 22.0);
const VERDICT: Type = Type(11.0, 22.0);
const BECAUSE: Type = Type(8.0, 22.0);
const BODY: Type = Type(7.3, 20.0);
const SMALL: Type = Type(7.0, 19.0);

/// In pixels.
pub fn height(scenario: &Scenario) -> usize {
    let Ok(written) = Answer::of(scenario) else { return 600 };
    let explorable = Explorable::of(&written);
    let controls = explorable.controls();
    let tallest = |part: &dyn Fn(&Answer) -> f64| {
        explorable.reachable(36).iter().map(part).fold(0.0, f64::max)
    };
    let first = &scenario.first;
    let view = match (first.chosen(), first.view()) {
        (Some(Embed::Figure), _) => meters(&explorable) + tallest(&remarks),
        (Some(Embed::Chart), _) => tallest(&|it| chart(it) + remarks(it)),
        (Some(Embed::Working), _) => tallest(&|it| working(it.first()) + remarks(it)),
        (Some(Embed::Table), _) => {
            tallest(&|it| table(it.first().bandwidths().rows.len()) + remarks(it))
        }
        (Some(Embed::Full), _) => {
            let form = if first.has(Key::Editable) { 0.0 } else { 1400.0 };
            tallest(&|it| answer(it) + 2.0 * working(it.first()) + chart(it)) + 400.0 + form
        }
        (Some(Embed::View), View::Models | View::Find | View::Serve) => search(&explorable),
        (Some(Embed::View), View::Quants) => 900.0 + tallest(&remarks),
        _ => tallest(&answer),
    };
    let title = first.text(Key::Title).map_or(0.0, |title| TITLE.height(title) + GAP);
    let spare = if controls.is_empty() { 0.0 } else { SPARE };
    let all = FRAME + title + controls.iter().map(control).sum::<f64>() + view + spare;
    (all / 10.0).ceil() as usize * 10
}

fn control(Control { key, form }: &Control) -> f64 {
    let Form::List(values) = form else { return if *form == Form::Field { 66.0 } else { 54.0 } };
    let chips = values.iter().map(|value| SMALL.width(&name_in_list(*key, value)) + 30.0);
    26.0 + 32.0 * rows(chips)
}

fn meters(explorable: &Explorable) -> f64 {
    let each = match explorable.written().setups().len() {
        1 => 46.0,
        setups => 28.0 + 27.0 * setups as f64,
    };
    each * Meters::of(explorable).read(explorable.written()).len() as f64
}

fn answer(answer: &Answer) -> f64 {
    let (verdict, because) = answer.verdict();
    let figures = match answer.comparison() {
        Some(all) => 60.0 + all.names().iter().map(|name| 76.0 + TITLE.height(name)).sum::<f64>(),
        None => 290.0,
    };
    let words = SMALL.height(&caption(answer)) + VERDICT.height(&verdict) + BODY.height(&because);
    words + figures + warnings(answer)
}

/// A search takes too long to be tried at many values. So where the reader can change it, it gets
/// room for more than was seen.
fn search(explorable: &Explorable) -> f64 {
    let found = explorable.reachable(3).into_iter().filter_map(|answer| answer.finding());
    let unseen = if explorable.controls().is_empty() { 0.0 } else { 260.0 };
    found.map(|it| finding(&it)).fold(0.0, f64::max) + unseen
}

fn finding(Finding { subject, verdict, caveat, picks, notes, .. }: &Finding) -> f64 {
    let words = SMALL.height(subject) + VERDICT.height(&verdict.0) + BECAUSE.height(&verdict.1);
    let picks = picks.iter().map(|it| 96.0 + TITLE.height(&it.name) + SMALL.height(&it.reason));
    let notes = caveat.iter().chain(notes).map(|note| remark(note));
    80.0 + words + picks.sum::<f64>() + notes.sum::<f64>()
}

fn chart(answer: &Answer) -> f64 {
    let chart = answer.chart();
    let read_outs = (0..chart.xs.len()).map(|place| SMALL.height(&chart.read_out(place)));
    let names = answer.rivals().join(" · A: ");
    let remark = chart.crossover.as_ref().map_or("", |(_, sentence)| sentence);
    350.0 + read_outs.fold(0.0, f64::max) + SMALL.height(&names) + SMALL.height(remark)
}

/// One phase is shown at a time.
fn working(answer: &SetupAnswer) -> f64 {
    if !answer.has_lesson() {
        return 0.0;
    }
    let lesson = answer.lesson();
    let phases = [&lesson.prefill, &lesson.decode].map(|phase| {
        let steps = phase.steps.iter().map(|step| {
            let sums = step.sums.iter().map(|sum| {
                let room = WIDTH - 70.0 - BODY.width(&sum.result);
                SMALL.within(room).height(&sum.numbers)
            });
            28.0 + sums.sum::<f64>() + Type(6.2, 16.0).within(WIDTH - 28.0).height(&step.why)
        });
        steps.sum::<f64>()
    });
    120.0 + phases[0].max(phases[1])
}

fn table(rows: usize) -> f64 {
    200.0 + 45.0 * rows as f64
}

/// The caption, what is in the way, and the warnings.
fn remarks(answer: &Answer) -> f64 {
    let obstacles: f64 = answer.obstacles().iter().map(|text| remark(text)).sum();
    SMALL.height(&caption(answer)) + GAP + obstacles + warnings(answer)
}

fn warnings(answer: &Answer) -> f64 {
    answer.warnings().iter().map(|(_, warning)| remark(&warning.text)).sum()
}

fn remark(text: &str) -> f64 {
    SMALL.within(WIDTH - 12.0).height(text) + GAP
}

impl Type {
    fn width(self, text: &str) -> f64 {
        // Beyond the Latin, Greek and Cyrillic alphabets and punctuation, a character may be square.
        text.chars().map(|it| if it > '\u{2500}' { 2.0 } else { 1.0 }).sum::<f64>() * self.0
    }

    fn height(self, text: &str) -> f64 {
        rows(text.split_inclusive(' ').map(|word| self.width(word))) * self.1
    }

    /// The same type in a narrower column.
    fn within(self, width: f64) -> Self {
        Self(self.0 * WIDTH / width.max(60.0), self.1)
    }
}

/// How many rows things of these widths wrap to.
fn rows(widths: impl Iterator<Item = f64>) -> f64 {
    let (mut rows, mut left) = (0.0, 0.0);
    for width in widths {
        if width > left {
            let more = (width / WIDTH).ceil();
            (rows, left) = (rows + more, more * WIDTH);
        }
        left -= width;
    }
    rows
}

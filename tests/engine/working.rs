//! Every printed step can be checked on a calculator.

use proptest::prelude::*;
use tokenpace::catalog::Catalog;
use tokenpace::estimate::lesson::Lesson;
use tokenpace::estimate::{Estimate, Step};
use tokenpace::units::Seconds;

use crate::properties::{any_query, seeded};
use crate::{estimate, setup};

/// Three printed figures are each up to half a percent off, and a step has several.
const TOLERANCE: f64 = 0.015;

#[rustfmt::skip]
const UNITS: [(&str, f64); 18] = [
    ("billion", 1e9), ("million", 1e6), ("bytes", 1.0), ("GB/s", 1e9), ("GB", 1e9), 
    ("MB", 1e6), ("TFLOPS", 1e12), ("TFLOP", 1e12), ("GFLOP", 1e9), ("MFLOP", 1e6), ("tok/s", 1.0),
    ("ms", 1e-3), ("µs", 1e-6), ("s", 1.0), ("%", 0.01), ("kB", 1e3), ("bits", 1.0), ("B", 1e9),
];

/// Works out printed arithmetic, knowing nothing of the engine.
struct Calculator<'a>(&'a str);

impl Calculator<'_> {
    fn value(text: &str) -> f64 {
        let mut calculator = Calculator(text);
        let value = calculator.sum();
        assert_eq!(calculator.0, "", "in {text}");
        value
    }

    fn takes(&mut self, token: &str) -> bool {
        self.0.trim_start().strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn sum(&mut self) -> f64 {
        let mut value = self.product();
        loop {
            match () {
                () if self.takes("+") => value += self.product(),
                () if self.takes("−") => value -= self.product(),
                () => return value,
            }
        }
    }

    fn product(&mut self) -> f64 {
        let mut value = self.power();
        loop {
            match () {
                () if self.takes("×") => value *= self.power(),
                () if self.takes("÷") => value /= self.power(),
                () => return value,
            }
        }
    }

    fn power(&mut self) -> f64 {
        let base = self.atom();
        match () {
            () if self.takes("²") => base * base,
            () if self.takes("^") => base.powf(self.atom()),
            () => base,
        }
    }

    fn atom(&mut self) -> f64 {
        if self.takes("√") {
            return self.atom().sqrt();
        }
        if self.takes("(") || self.takes("min(") {
            let first = self.sum();
            let value = if self.takes(", ") { first.min(self.sum()) } else { first };
            assert!(self.takes(")"), "at {}", self.0);
            return value;
        }
        let text = self.0.trim_start();
        let length =
            text.find(|c: char| !c.is_ascii_digit() && !".,".contains(c)).unwrap_or(text.len());
        let digits = text[..length].trim_end_matches(',');
        self.0 = &text[digits.len()..];
        let unit = UNITS.iter().find(|(unit, _)| self.takes(unit)).map_or(1.0, |unit| unit.1);
        // Words may say what a number is.
        self.0 = &self.0
            [self.0.find(['+', '−', '×', '÷', '²', '^', ',', ')']).unwrap_or(self.0.len())..];
        digits.replace(',', "").parse::<f64>().unwrap_or_else(|_| panic!("no number at {text}"))
            * unit
    }
}

fn steps(query: &str) -> Vec<Step> {
    Estimate::explained(&setup(query)).1
}

fn assert_adds_up(query: &str) {
    let steps = steps(query);
    assert!(steps.len() >= 3);
    for step in steps.iter().flat_map(|step| step.detail.iter().chain([step])) {
        let (computed, printed) =
            (Calculator::value(&step.numbers), Calculator::value(&step.result));
        assert!(
            (computed - printed).abs() <= TOLERANCE * printed,
            "{query}: {} = {} = {}, not {computed}",
            step.name,
            step.numbers,
            step.result
        );
    }
    assert_eq!(Estimate::explained(&setup(query)).0, Estimate::of(&setup(query)));
    assert_can_be_checked(query);
}

fn lesson(query: &str) -> Lesson {
    Lesson::of(&setup(query), &estimate(query))
}

/// Each sum of the lesson gives its result to the last printed digit, and they end at the answer.
fn assert_can_be_checked(query: &str) {
    let (Lesson { prefill, decode, .. }, estimate) = (lesson(query), estimate(query));
    for sum in prefill.steps.iter().chain(&decode.steps).flat_map(|step| &step.sums) {
        let (computed, printed) = (Calculator::value(&sum.numbers), Calculator::value(&sum.result));
        let (digits, unit) = sum.result.split_once(' ').unwrap();
        let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let half_a_digit = Calculator::value(&format!("0.{}5 {unit}", "0".repeat(decimals)));
        assert!(
            (computed - printed).abs() <= half_a_digit * 1.000_001,
            "{query}: {sum:?} is {computed}"
        );
    }
    let first_token = estimate.reading.and(estimate.first_token);
    for (steps, time) in [(prefill, first_token), (decode, estimate.reply)] {
        let Some(Seconds(time)) = time else { continue };
        let last = &steps.steps.last().unwrap().sums[0];
        let printed = Calculator::value(&last.result);
        assert!((printed - time).abs() <= TOLERANCE * time, "{query}: {last:?} is not {time}");
        let shares: f64 = steps.time.iter().map(|(_, share)| share).sum();
        assert!(steps.time.is_empty() || (shares - 1.0).abs() < 0.04, "{query}: {:?}", steps.time);
    }
}

#[test]
fn the_lesson_is_the_articles_own_sum() {
    let steps = lesson("runtime=simple&params=8&bits=4.8&bw=1000").decode.steps;
    let lines = steps
        .iter()
        .flat_map(|step| &step.sums)
        .map(|it| format!("{} = {}", it.numbers, it.result));
    let wanted = [
        "8 B × 4.8 bits ÷ 8 = 4.80 GB",
        "1,000 GB/s ÷ 4.80 GB = 208 tok/s",
        "208 tok/s × 60% = 125 tok/s",
        "500 tokens ÷ 125 tok/s = 4.0 s",
    ];
    assert_eq!(lines.collect::<Vec<_>>(), wanted);
}

#[test]
fn the_lesson_starts_from_the_tflops_that_the_form_shows() {
    let top = &lesson("device=rtx-3090").prefill.steps[1];
    assert_eq!(top.sums[0].numbers, "71.2 TFLOPS × 4 for INT8");
    assert!(top.sums[1].numbers.starts_with(&top.sums[0].result));
}

#[test]
fn the_classic_example_reads_as_articles_print_it() {
    let results: Vec<String> = steps("runtime=simple&params=8&bits=4.8&bw=1000&prompt=0")
        .into_iter()
        .map(|step| step.result)
        .collect();
    assert_eq!(results[..4], ["4.80 GB", "208 tok/s", "125 tok/s", "4.0 s"]);
}

#[test]
fn the_steps_add_up_for_every_preset() {
    let catalog = Catalog::bundled();
    let models = catalog.models.iter().map(|model| format!("model={}", model.id));
    for preset in models.chain(catalog.devices.iter().map(|device| format!("device={}", device.id)))
    {
        for runtime in ["simple", "llama.cpp", "vllm"] {
            assert_adds_up(&format!("{preset}&runtime={runtime}&context=5000"));
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_steps_add_up_with_any_options(
        query in any_query(),
        extra in prop::sample::select(&["", "draft=3", "scaling=70&eff=50&ceff=20", "tunedecode=80&tuneprefill=120", "device=p40,rtx-4090&gpus=4", "decode=30&prefill=900&latency=1", "model=&params=40&active=4", "rate=0.02", "rate=3&batch=", "rate=900", "arrivals=steady&requests=1000", "gpus=8&replicas=2&pp=2&dp=2&ep=1&rate=1"][..]),
    ) {
        assert_adds_up(&format!("{query}&{extra}"));
    }
}

#[test]
fn the_sentence_on_the_rule_of_thumb_has_the_third_steps_share() {
    let opening = crate::answer("");
    let reached = opening.first().lesson().decode.reached;
    let share: f64 = reached.trim_end_matches('%').parse().unwrap();
    let said = opening.first().other_way().unwrap().text;
    assert!(said.ends_with(&format!("reaches {share:.0}%.")), "{said} against {reached}");
}

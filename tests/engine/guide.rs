//! The Guide: its numbers come from the engine, and what it claims in words holds for its examples.

use regex_lite::Regex;
use tokenpace::answer::guide::{TERMS, filled};
use tokenpace::estimate::WORDS_A_TOKEN;
use tokenpace::print::rough;
use tokenpace::scenario::Theme;

use crate::{decode, scenario};

const ANY: f64 = f64::INFINITY;

/// The words, a quantity or a quotient of two, and its bounds. It is of the example where they stand.
#[rustfmt::skip]
const CLAIMS: &[(&str, &str, f64, f64)] = &[
    ("so it is far faster", "prefill ÷ decode", 10.0, ANY),
    ("watch the wait take over", "wait prompt=112k ÷ reply prompt=112k", 2.0, ANY),
    ("you have about the top speed", "bw ÷ weights ÷ top-speed", 0.9, 1.1),
    ("Halve the bandwidth", "bw=504 ÷ bw", 0.49, 0.51),
    ("decode falls to", "decode bw=504 /", 0.5, 0.65),
    ("prefill loses little", "prefill bw=504 /", 0.8, 1.0),
    ("Halve the compute", "tflops=82.5 ÷ tflops", 0.49, 0.51),
    ("prefill falls to", "prefill tflops=82.5 /", 0.5, 0.7),
    ("decode hardly moves", "decode tflops=82.5 /", 0.93, 1.0),
    ("decode at much the same speed", "decode device=rtx-4070&prompt=200 / device=m4-max-40c&prompt=200", 0.85, 1.15),
    ("good at one and poor at the other", "wait device=m4-max-40c&prompt=32k / device=rtx-4070&prompt=32k", 3.0, ANY),
    ("gains less than the file shrinks", "decode / quant=f16 ÷ weights quant=f16 /", 0.5, 0.95),
    ("much the same from one quant to the next", "prefill / quant=q8_0", 0.87, 1.15),
    ("much the same from one quant to the next", "prefill / quant=q3_k_m", 0.87, 1.15),
    ("only the quants as integers", "prefill / quant=f16", 1.05, ANY),
    ("take about the same memory", "weights / model=qwen3-32b", 0.9, 1.1),
    ("still trails a small dense model", "decode / model=qwen3-4b", 0.0, 0.9),
    ("nearly as much as its weights", "cache ÷ weights", 0.8, 1.0),
    ("Prefill falls further still", "prefill context=100k / context=0 ÷ decode context=100k / context=0", 0.0, 0.9),
    ("sliding windows", "decode model=gemma-3-12b&context=100k / model=gemma-3-12b&context=0 ÷ decode context=100k / context=0", 1.3, ANY),
    ("linear attention suffer less", "decode model=qwen3.5-9b&context=100k / model=qwen3.5-9b&context=0 ÷ decode context=100k / context=0", 1.3, ANY),
    ("about half the memory", "cache kvquant=q8_0 /", 0.45, 0.55),
    ("do not count on it for speed", "decode kvquant=q8_0 /", 0.0, 1.15),
    ("with all of it on", "on-gpu ÷ weights", 1.0, ANY),
    ("a tenth of its layers in RAM", "ngl=58 ÷ layers", 0.89, 0.91),
    ("loses about half its speed", "decode ngl=58 /", 0.4, 0.6),
    ("With half of them there", "ngl=32 ÷ layers", 0.5, 0.5),
    ("with every expert in RAM", "cpumoe=48 ÷ layers", 1.0, 1.0),
    ("A mixture bears it better", "decode cpumoe=48 / ÷ decode model=qwen3-32b&ngl=0 / model=qwen3-32b", 2.0, ANY),
    ("move experts", "decode cpumoe=26 / ngl=24", 1.2, ANY),
    ("move experts", "on-gpu cpumoe=26 / ngl=24", 0.9, 1.05),
    ("no faster on two", "decode split=layer / gpus=1", 0.9, 1.01),
    ("their bandwidths add up", "decode / gpus=1", 1.4, 2.0),
    ("each added card gains less", "decode gpus=4 / ÷ decode / gpus=1", 0.6, 0.95),
    ("over PCIe it gains less still", "prefill gpus=4 / ÷ decode gpus=4 /", 0.0, 0.9),
    ("passes that limit", "decode ÷ top-speed draft=0&draftmodel=&accept=", 1.1, ANY),
    ("slower than with no draft at all", "decode accept=10 / draft=0&draftmodel=&accept=", 0.0, 0.95),
    ("serve the next token of many chats", "together / batch=1", 10.0, 32.0),
    ("The gain tails off", "together batch=256 /", 1.2, 4.0),
    ("The prompts wait for each other", "wait / batch=1", 3.0, ANY),
    ("there is hardly a queue", "slowest-wait rate=50% / rate=1", 1.0, 2.5),
    ("a newcomer waits", "slowest-wait rate=95% / rate=50%", 5.0, ANY),
    ("The mean hides most of it", "wait rate=95% ÷ slowest-wait rate=95%", 0.0, 0.4),
    ("Allow a larger batch", "capacity batch=32 /", 1.2, ANY),
];

/// On one line, so that a phrase is found wherever the source wraps it.
fn template() -> String {
    include_str!("../../assets/guide.html").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn found(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_owned()).collect()
}

/// A blank as the reader sees it, with times in seconds.
fn quantity(example: &str, blank: &str) -> f64 {
    let text = filled(&format!("{{example {example}}}{{{blank}}}"), None).unwrap();
    let (number, unit) = text.split_once('\u{a0}').unwrap_or((&text, ""));
    let scale = match unit {
        "ms" => 1e-3,
        "min" => 60.0,
        _ => 1.0,
    };
    number.replace(',', "").parse::<f64>().unwrap() * scale
}

#[test]
fn each_claim_holds_for_its_example() {
    let template = template();
    let mut broken = Vec::new();
    for (words, quotient, low, high) in CLAIMS {
        let (before, _) = template.split_once(words).unwrap_or_else(|| panic!("no “{words}”"));
        let example = found(r"\{example ([^}]*)", before).pop().unwrap();
        let quantities = quotient.split(" ÷ ").map(|blank| quantity(&example, blank));
        let value = quantities.reduce(|over, under| over / under).unwrap();
        if !(low..=high).contains(&&value) {
            broken.push(format!("“{words}”: {quotient} is {value}"));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(template.contains("three quarters of an English word") && WORDS_A_TOKEN == 0.75);
}

#[test]
fn the_prose_has_no_digit_of_its_own() {
    let prose =
        Regex::new(r"<[^>]*>|\{[^}]*\}|p99").unwrap().replace_all(&template(), "").into_owned();
    assert_eq!(found(r"(\S*\d\S*)", &prose), [""; 0]);
}

#[test]
fn a_blank_is_the_engines_figure_or_an_error() {
    let example = "model=qwen3-32b&device=rtx-3090";
    let fill = |blank| filled(&format!("{{example {example}}}{{{blank}}}"), Some(Theme::Dark));
    let slower = rough(decode(&format!("{example}&ngl=9")));
    assert_eq!(fill("decode ngl=9"), Ok(format!("{slower}\u{a0}tok/s")));
    assert_eq!(fill("prompt=2048"), Ok("2K".into()));
    assert!(fill("figure").unwrap().ends_with("&amp;embed=figure&amp;theme=dark"));
    for bad in ["speed", "decode bw=fast", "decode colour=red", "decode prompt=1m"] {
        assert_eq!(fill(bad), Err(bad.into()));
    }
}

#[test]
fn every_address_leads_somewhere() {
    let html = filled(&template(), None).unwrap();
    let ids = found(r#" id="([^"]*)"#, &html);
    let terms = TERMS.iter().map(|key| format!("term-{}", key.name()));
    for anchor in found(r##"href="[^"#]*#([^"]*)"##, &html).into_iter().chain(terms) {
        assert_eq!(ids.iter().filter(|id| **id == anchor).count(), 1, "#{anchor}");
    }
    for query in found(r##"(?:href|src)="\?([^"#]*)"##, &html) {
        scenario(&query);
    }
}

#[test]
fn each_idea_has_a_figure_and_ends_in_what_to_do() {
    let sections = found("<section(.*?)</section>", &template());
    assert_eq!(sections.len(), 12);
    for section in &sections[..10] {
        assert_eq!(found(r"(\{figure [^}]*edit=)", section).len(), 1, "{section}");
        assert!(section.rsplit("<p").next().unwrap().contains("What to do."), "{section}");
    }
}

#[test]
fn no_blank_repeats_the_words_after_it() {
    let html = filled(&template(), None).unwrap();
    let prose = Regex::new(r"<[^>]*>").unwrap().replace_all(&html, "");
    let words: Vec<&str> =
        prose.split_whitespace().map(|it| it.trim_end_matches([',', '.'])).collect();
    for four in words.windows(4) {
        assert!(four[..2] != four[2..], "{four:?}");
    }
}

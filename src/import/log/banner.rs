//! What a log says outside its timings: the command, the model's file, the devices, the build.
//!
//! A paste may hold several runs of different setups, so a fact counts only if the log never
//! gives another value for it.

use std::collections::BTreeMap;

use super::record::labelled;
use super::{number, setup};
use crate::import::text::excerpt;
use crate::import::{Run, names};

/// A run without timings, which holds the facts that are true of all `runs`.
pub fn read(text: &str, runs: &[Run]) -> Run {
    let mut run = Run::default();
    if only(runs.iter().map(|run| (run.setting("model"), run.setting("quant")))).is_some() {
        let file_type = fact(text, &["file type =", "model ftype ="]);
        run.set("quant", file_type.and_then(|label| setup::model_type(label).1));
        run.set_model(model_file(text).or_else(|| named_model(text)));
        run.set_model(fact(text, &["general.name ="]));
    }
    run.set("draftmodel", draft_file(text).map(|file| names::model_and_quant(names::stem(file)).0));
    run.set_devices(&devices(text));
    let ways = fact_until(text, &["--tensor-parallel-size", "--tp-size", "--tp ", " -tp "], &[' ']);
    run.set("gpus", ways.and_then(number::count).filter(|&gpus| gpus > 1.0));
    run.set("backend", backend(text));
    run.set_gpu_layers(offloaded_layers(text));
    run.set_flash_attention(fact(text, &["flash_attn ="]));
    run.set("ubatch", fact(text, &["n_ubatch ="]).and_then(number::count));
    run.set("kvquant", fact_until(text, &[" K ("], &[')']).filter(|kind| kind.len() <= 8));
    let cpu_experts = fact_until(text, &["--n-cpu-moe ", "-ncmoe "], &[' ']);
    run.set("cpumoe", cpu_experts.and_then(|layers| layers.parse::<u16>().ok()));
    run.version = version(text);
    run
}

fn fact<'a>(text: &'a str, labels: &[&'a str]) -> Option<&'a str> {
    fact_until(text, labels, &[','])
}

/// What follows any of `labels`, up to one of `ends`.
fn fact_until<'a>(text: &'a str, labels: &[&'a str], ends: &[char]) -> Option<&'a str> {
    only(values(text, labels).filter_map(|value| value.split(ends).next()).map(str::trim))
}

fn values<'a>(text: &'a str, labels: &[&'a str]) -> impl Iterator<Item = &'a str> + use<'a> {
    labelled(text, labels).into_iter().flat_map(|record| record.fields).map(|(_, value)| value)
}

fn only<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn model_file(text: &str) -> Option<&str> {
    let words = text.split([' ', '\t', '\n', '"', '\'', ',', '=', '/', '\\']);
    let draft = draft_file(text).map(names::stem);
    let is_companion = |file: &str| file.contains("mmproj") || Some(names::stem(file)) == draft;
    let mut files = words.filter(|word| names::is_gguf(word) && !is_companion(word));
    let first = files.next()?;
    files.all(|file| names::stem(file) == names::stem(first)).then_some(first)
}

fn draft_file(text: &str) -> Option<&str> {
    let file = fact_until(text, &[" -md ", "--model-draft ", "--draftmodel "], &[' '])?;
    Some(file.trim_matches(['"', '\'']))
}

fn named_model(text: &str) -> Option<&str> {
    let commands = [
        "ollama run --verbose ",
        "ollama run ",
        "vllm serve ",
        "--model ",
        "--model-path ",
        " -hf ",
    ];
    let name = fact_until(text, &commands, &[' '])?.trim_matches(['"', '\'']);
    (!name.starts_with('-')).then_some(name)
}

/// CUDA and ROCm print `Device 0: NAME, …`, Vulkan `0 = NAME (driver) | …`, Metal `GPU name: NAME`.
/// The loader prints `using device CUDA0 (NAME)`.
fn devices(text: &str) -> Vec<&str> {
    let mut by_number = BTreeMap::new();
    for value in values(text, &["Device ", "ggml_vulkan: ", "- CUDA", "- ROCm", "- Vulkan"]) {
        let Some((number, rest)) = value.split_once([':', '=']) else { continue };
        let Ok(number) = number.trim().parse::<u8>() else { continue };
        let name = rest.split([',', '|']).next().and_then(|name| name.split(" (").next());
        let name = name.unwrap_or_default().trim();
        if *by_number.entry(number).or_insert(name) != name {
            return Vec::new();
        }
    }
    for value in values(text, &["using device CUDA", "using device ROCm", "using device Vulkan"]) {
        let Some((number, rest)) = value.split_once(" (") else { continue };
        let Ok(number) = number.parse::<u8>() else { continue };
        by_number.entry(number).or_insert(rest.split(['(', ')']).next().unwrap_or_default().trim());
    }
    if by_number.is_empty() {
        let named = values(text, &["GPU name", "picking default device", "found device"]);
        let apple = named.filter_map(|name| name.get(name.find("Apple")?..));
        return only(apple.map(|name| name.trim_end_matches([')', ' ']))).into_iter().collect();
    }
    by_number.into_values().collect()
}

fn backend(text: &str) -> Option<&'static str> {
    let signs =
        [" CUDA devices", " ROCm devices", " Vulkan devices", " SYCL devices", "ggml_metal_"];
    only(signs.into_iter().filter(|sign| text.contains(sign)).filter_map(setup::backend))
}

/// From `offloaded 20/33 layers to GPU`, where that is not all of them.
fn offloaded_layers(text: &str) -> Option<f64> {
    let (placed, all) = fact_until(text, &["offloaded "], &[' '])?.split_once('/')?;
    if placed == all { None } else { number::count(placed) }
}

/// llama.cpp prints `build: 6e1531ac (4400)` or, the other way round, `build: 4400 (6e1531ac)`.
fn version(text: &str) -> Option<String> {
    let build = fact(text, &["build:", "build =", "build :"])?;
    let build = build.split(" with ").next()?;
    build.contains(|it: char| it.is_ascii_digit()).then(|| excerpt(build))
}

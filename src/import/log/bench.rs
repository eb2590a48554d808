//! llama-bench and llama-batched-bench in any of their output formats, and llama-benchy's table.

use super::record::Record;
use super::{number, setup};
use crate::evidence::Timing;
use crate::import::Run;
use crate::import::text::excerpt;

const CLOCK: &str = "the model's own passes, without loading, tokenising or sampling";

/// The columns in which the two halves of one run differ.
#[rustfmt::skip]
const RESULTS: [&str; 11] = [
    "test", "t/s", "n_prompt", "n_gen", "test_time", "avg_ns", "stddev_ns", "avg_ts", "stddev_ts",
    "samples_ns", "samples_ts",
];

/// The columns that only llama-benchy has. All are results.
#[rustfmt::skip]
const BENCHYS: [&str; 8] = [
    "t/s (total)", "t/s (req)", "peak t/s", "peak t/s (req)", "ttfr (ms)", "est_ppt (ms)", "e2e_ttft (ms)", "ttft (ms)",
];

/// How many runs back a row's other half is looked for.
const REACH: usize = 64;

/// llama-bench times prefill and decode in rows of their own. Two rows of the same model,
/// settings and depth make one run.
pub fn runs<'a>(rows: impl Iterator<Item = &'a Record<'a>>) -> Vec<Run> {
    let mut runs: Vec<(&Record, Run)> = Vec::new();
    for row in rows {
        let Some(test) = Test::new(row) else { continue };
        let recent = runs.len().saturating_sub(REACH);
        let other_half = runs[recent..]
            .iter_mut()
            .find(|(first, run)| test.completes(run) && settings(first).eq(settings(row)));
        if let Some((_, run)) = other_half {
            test.add_to(run);
        } else {
            let mut run =
                Run { context_tokens: Some(test.depth), chats: Some(test.chats), ..untimed(row) };
            test.add_to(&mut run);
            runs.push((row, run));
        }
    }
    runs.into_iter().map(|(_, run)| run).collect()
}

/// A row of llama-batched-bench, whose rates are over all its sequences. A row of
/// llama-sweep-bench has no `B`, and there `N_KV` is the depth.
pub fn batched(row: &Record) -> Option<Run> {
    let chats = row.count("B|pl");
    let tool = if chats.is_some() { "llama-batched-bench" } else { "llama-sweep-bench" };
    Some(Run {
        decode_tok_s: Some(row.rate("S_TG t/s|speed_tg")?),
        prefill_tok_s: row.rate("S_PP t/s|speed_pp"),
        prompt_tokens: row.count("PP"),
        output_tokens: row.count("TG"),
        context_tokens: if chats.is_some() { Some(0.0) } else { row.count("N_KV") },
        chats: Some(chats.unwrap_or(1.0).max(1.0)),
        ..described(tool, row)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Prefill,
    Decode,
}

struct Test {
    phase: Phase,
    tokens: Option<f64>,
    depth: f64,
    chats: f64,
    rate: f64,
}

impl Test {
    /// A test of both phases, such as `pp512+tg128`, has one blended rate and is of no use.
    fn new(row: &Record) -> Option<Self> {
        if let Some(name) = row.text("test") {
            return Self::named(name, row.rate("t/s|t/s (total)")?);
        }
        let (phase, tokens) = match (row.count("n_prompt")?, row.count("n_gen")?) {
            (tokens, 0.0) => (Phase::Prefill, tokens),
            (0.0, tokens) => (Phase::Decode, tokens),
            _ => return None,
        };
        let seconds = row.text("avg_ns").and_then(number::whole).map(|ns| ns / 1e9);
        // A spreadsheet may have taken the rate's point for grouping, but leaves the time alone.
        let rate = match row.rate("avg_ts") {
            None if row.has("avg_ts") => number::per_second(Some(tokens), seconds)?,
            printed => printed?,
        };
        let depth = row.count("n_depth").unwrap_or(0.0);
        Some(Self { phase, tokens: Some(tokens), depth, chats: 1.0, rate })
    }

    /// `tg128`, `pp512 @ d4096`, or llama-benchy's `tg32 (c4)` for four chats. Its `ctx_pp @ d4096`
    /// and `ctx_tg @ d4096` are the request that fills the context.
    fn named(name: &str, rate: f64) -> Option<Self> {
        let (name, chats) = name.split_once("(c").unwrap_or((name, "1"));
        let (name, depth) = name.split_once('@').unwrap_or((name, "0"));
        let depth = number::count(depth.trim_start_matches([' ', 'd', 'p']))?;
        let (phase, tokens, depth) = match (name.trim(), name.split_at_checked(2)?) {
            ("ctx_pp", _) => (Phase::Prefill, Some(depth), 0.0),
            ("ctx_tg", _) => (Phase::Decode, None, 0.0),
            (_, ("pp", tokens)) if !name.contains('+') => {
                (Phase::Prefill, Some(number::count(tokens)?), depth)
            }
            (_, ("tg", tokens)) => (Phase::Decode, Some(number::count(tokens)?), depth),
            _ => return None,
        };
        Some(Self { phase, tokens, depth, chats: number::count(chats)?.max(1.0), rate })
    }

    fn completes(&self, run: &Run) -> bool {
        let rate = if self.phase == Phase::Prefill { run.prefill_tok_s } else { run.decode_tok_s };
        rate.is_none() && run.context_tokens == Some(self.depth) && run.chats == Some(self.chats)
    }

    fn add_to(&self, run: &mut Run) {
        let figures = (Some(self.rate), self.tokens);
        match self.phase {
            Phase::Prefill => (run.prefill_tok_s, run.prompt_tokens) = figures,
            Phase::Decode => (run.decode_tok_s, run.output_tokens) = figures,
        }
    }
}

fn settings<'a>(row: &'a Record) -> impl Iterator<Item = &'a (&'a str, &'a str)> {
    let is_result = |name| RESULTS.iter().chain(&BENCHYS).any(|it| it.eq_ignore_ascii_case(name));
    row.fields.iter().filter(move |(name, _)| !is_result(name))
}

/// llama-benchy times requests to any server, so it knows the model's name and nothing more.
fn untimed(row: &Record) -> Run {
    if !BENCHYS.iter().any(|column| row.has(column)) {
        return Run { timing: Timing::Tests, ..described("llama-bench", row) };
    }
    let mut run = Run::by("llama-benchy", "", "prefill and decode, as a client saw them");
    run.set_model(row.text("model"));
    run
}

/// A run with all that a row says but its timings.
fn described(tool: &str, row: &Record) -> Run {
    let mut run = Run {
        chats: Some(1.0),
        cached: Some(false),
        speculation: Some(false),
        date: row.text("test_time").and_then(setup::day),
        version: row.text("build_commit").map(|commit| match row.text("build_number") {
            Some(number) => excerpt(&format!("{commit} ({number})")),
            None => excerpt(commit),
        }),
        ..Run::by(tool, "llama.cpp", CLOCK)
    };
    describe_model(&mut run, row);
    describe_machine(&mut run, row);
    run.set_flash_attention(row.text("fa|flash_attn"));
    run.set("ubatch", row.count("n_ubatch"));
    run.set("kvquant", row.text("type_k"));
    run.set("cpumoe", row.count("n_cpu_moe|ncmoe").filter(|&layers| layers > 0.0));
    run.set("split", row.text("sm|split_mode").filter(|&mode| mode == "tensor"));
    run
}

fn describe_model(run: &mut Run, row: &Record) {
    let (family, quant) = row.text("model_type|model").map(setup::model_type).unzip();
    run.set("quant", quant.flatten());
    run.set_model(row.text("model_filename"));
    run.set("model", family);
    let in_billions = |count: f64| (count / 1e5).round() / 1e4;
    let bytes =
        amount(row, ["model_size", "size"], [("GiB", 1_073_741_824.0), ("MiB", 1_048_576.0)]);
    run.set("size", bytes.map(in_billions).filter(|&size| size > 0.0));
    let params = amount(row, ["model_n_params", "params"], [("B", 1e9), ("M", 1e6)]);
    run.set("params", params.map(in_billions).filter(|&params| params > 0.0));
}

/// CSV and JSON give an exact count, and Markdown a rounded one in some unit.
fn amount(row: &Record, [exact, rounded]: [&str; 2], units: [(&str, f64); 2]) -> Option<f64> {
    let in_unit = |(unit, scale)| Some(row.rate_in(rounded, unit)? * scale);
    let count =
        row.text(exact).and_then(number::whole).or_else(|| units.into_iter().find_map(in_unit));
    count.filter(|&count| count < 1e15)
}

fn describe_machine(run: &mut Run, row: &Record) {
    let backend = row.text("backends|backend").and_then(setup::backend);
    run.set("backend", backend);
    let gpus = row.text("gpu_info").unwrap_or_default().split([',', '/']).map(str::trim);
    let gpus: Vec<&str> = gpus.filter(|name| !name.is_empty()).collect();
    let one_card = row.text("sm|split_mode") == Some("none");
    match gpus.get(row.count("main_gpu").unwrap_or(0.0) as usize) {
        Some(main) if one_card => run.set_devices(&[main]),
        _ => run.set_devices(&gpus),
    }
    if matches!(backend, Some("cpu" | "metal")) {
        run.set("device", row.text("cpu_info").and_then(|name| name.rsplit(", ").next()));
    }
    if backend != Some("cpu") {
        run.set_gpu_layers(row.count("ngl|n_gpu_layers"));
    }
}

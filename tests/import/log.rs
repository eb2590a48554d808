use tokenpace::import::{Run, log};

use crate::assert_near;

pub const FOOTER: &str = "\
llama_perf_sampler_print:    sampling time =      10.00 ms /   300 runs   (    0.03 ms per token, 30000.00 tokens per second)
llama_perf_context_print: prompt eval time =     250.00 ms /   200 tokens (    1.25 ms per token,   800.00 tokens per second)
llama_perf_context_print:        eval time =    2500.00 ms /   100 runs   (   25.00 ms per token,    40.00 tokens per second)
";

const TABLE: &str = "\
| model                  |     size | params | backend | ngl | fa |  test |           t/s |
| ---------------------- | -------: | -----: | ------- | --: | -: | ----: | ------------: |
| llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B | CUDA    |  20 |  1 | pp200 | 800.00 ± 2.50 |
| llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B | CUDA    |  20 |  1 | tg100 |  40.00 ± 0.25 |
";

const OLLAMA: &str = "\
prompt eval count:    200 token(s)
prompt eval duration: 250ms
prompt eval rate:     800.00 tokens/s
eval count:           100 token(s)
eval duration:        2.5s
eval rate:            40.00 tokens/s
";

/// Each reads 200 tokens at 800 tok/s, and writes 100 at 40.
const PRINTED: [&str; 15] = [
    FOOTER,
    TABLE,
    OLLAMA,
    "prompt eval time = 250.00 ms / 200 tokens ( 1.25 ms per token)\neval time = 2500.00 ms / 100 runs\n",
    "Prompt: 200 tokens, 800.000 tokens-per-sec\nGeneration: 100 tokens, 40.000 tokens-per-sec\n",
    "Timing with prompt_tokens=200, generation_tokens=100, batch_size=1.\n\
     Trial 1:  prompt_tps=790.000, generation_tps=39.000\n\
     Averages: prompt_tps=800.000, generation_tps=40.000\n",
    "| PP | TG | B | S_PP t/s | S_TG t/s | S t/s |\n| 200 | 100 | 2 | 800.00 | 40.00 | 109.09 |\n",
    "[10:00:00] CtxLimit:300/4096, Amt:100/512, Init:0.01s, Process:0.25s (800.00T/s), Generate:2.50s (40.00T/s), Total:2.75s\n",
    "CtxLimit:300/4096, Init:0.01s, Processed:200 in 0.25s (800.00T/s), Generated:100/512 in 2.50s (40.00T/s), Total:2.75s\n",
    "CtxLimit: 300/4096, Process:0.25s (1.2ms/T = 800.00T/s), Generate:2.50s (25.0ms/T = 40.00T/s), Total:2.75s (36.36T/s)\n",
    "Processing Prompt [BLAS] (128 / 200 tokens)\nProcessing Prompt [BLAS] (200 / 200 tokens)\n\
     Time Taken - Processing:0.2s (1.25ms/T), Generation:2.5s (25ms/T), Total:2.7s (36.4T/s)\n",
    "MaxCtx: 300\nGenAmount: 100\nProcessingSpeed: 800.00T/s\nGenerationSpeed: 40.00T/s\n",
    "Metrics (ID: 1a): 100 tokens generated in 2.75 seconds (Queue: 0.0 s, Process: 0 cached tokens and 200 new tokens at 800.0 T/s, Generate: 40.0 T/s, Context: 200 tokens)\n",
    "encoded 200 tokens in 0.250 seconds, speed: 800.000 t/s\ndecoded 100 tokens in 2.500 seconds, speed: 40.000 t/s\n",
    "| model | test | t/s | peak t/s | ttfr (ms) |\n| m | pp200 | 800.00 ± 1.00 | | 260.00 ± 1.00 |\n| m | tg100 | 40.00 ± 0.10 | 44.00 ± 0.00 | |\n",
];

/// The same run, as data.
const DATA: [&str; 10] = [
    "model_type,n_prompt,n_gen,avg_ts\n\"a, b\",\"200\",\"0\",\"800.0\"\n\"a, b\",\"0\",\"100\",\"40.0\"",
    "n_prompt;n_gen;avg_ts\n200;0;800,0\n0;100;40,0",
    r#"[{"n_prompt": 200, "n_gen": 0, "avg_ts": 8e2}, {"n_prompt": 0, "n_gen": 100, "avg_ts": 40}]"#,
    "{\"n_prompt\":200,\"n_gen\":0,\"avg_ts\":800}\n{\"n_prompt\":0,\"n_gen\":100,\"avg_ts\":40}",
    r#"{"pp": 200, "tg": 100, "pl": 1, "speed_pp": 800.0, "speed_tg": 40.0}"#,
    r#"data: {"timings":{"prompt_n":200,"prompt_ms":250,"predicted_n":1,"predicted_ms":1}}
       data: {"timings":{"prompt_n":200,"prompt_ms":250,"predicted_n":100,"predicted_ms":2500}}"#,
    r#"{"response":"\"eval_duration\": 1 {","done":false}
       {"prompt_eval_count":200,"prompt_eval_duration":250000000,"eval_count":100,"eval_duration":2500000000}"#,
    "{'prompt_eval_count': 200, 'prompt_eval_duration': 250000000, 'eval_count': 100, 'eval_duration': 2500000000}",
    "prompt_eval_count=200 prompt_eval_duration=250000000 eval_count=100 eval_duration=2500000000",
    "model_type,n_prompt,n_gen,avg_ts\n\"a\nb\",200,0,800\n\"a\nb\",0,100,40\n",
];

pub fn runs(text: &str) -> Vec<Run> {
    log::read(text.as_bytes()).unwrap_or_else(|refusal| panic!("{refusal}\n{text}"))
}

pub fn run(text: &str) -> Run {
    let mut runs = runs(text);
    assert_eq!(runs.len(), 1, "{text}");
    runs.remove(0)
}

pub fn figures(run: &Run) -> [Option<f64>; 4] {
    [run.prompt_tokens, run.prefill_tok_s, run.output_tokens, run.decode_tok_s]
}

pub fn setup(run: &Run) -> String {
    let pairs: Vec<String> =
        run.setup.iter().map(|(key, value)| format!("{key}={value}")).collect();
    pairs.join("&")
}

#[track_caller]
fn assert_usual_run(text: &str) {
    assert_eq!(figures(&run(text)), [200.0, 800.0, 100.0, 40.0].map(Some), "{text}");
}

#[test]
fn every_format_gives_the_same_run() {
    PRINTED.into_iter().chain(DATA).for_each(assert_usual_run);
}

#[test]
fn pasting_changes_nothing() {
    let manglings: [fn(&str) -> String; 9] = [
        |line| format!("\u{1b}[1;32m{line}\u{1b}[0m\n"),
        |line| format!("[32m{line}[0m\n"),
        |line| format!("> > {line}\r\n"),
        |line| format!("\"{line}\"\n"),
        |line| format!("\u{feff}`{line}`\n\n"),
        |line| format!("Mar 01 10:00:00 box llm[42]: {line}\n"),
        |line| format!("{}\n", line.replace('.', ",")),
        |line| format!("{}\n", line.replace(' ', "\u{a0}")),
        |line| format!("{}\n", line.split_whitespace().collect::<Vec<_>>().join(" ")),
    ];
    for (text, mangle) in PRINTED.iter().flat_map(|text| manglings.map(|mangle| (text, mangle))) {
        assert_usual_run(&text.lines().map(mangle).collect::<String>());
    }
}

#[test]
fn json_may_have_a_timestamp_on_every_line() {
    let json = "{\n\"prompt_n\": 200,\n\"prompt_ms\": 250,\n\"predicted_n\": 100,\n\"predicted_ms\": 2500\n}";
    let lines: Vec<String> = json.lines().map(|line| format!("10:03:14 {line}")).collect();
    assert_usual_run(&lines.join("\n"));
}

#[test]
fn utf_16_is_read_in_either_order() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = format!("\u{feff}{TABLE}").encode_utf16().flat_map(unit).collect();
        assert_eq!(log::read(&bytes).unwrap(), runs(TABLE));
    }
}

#[test]
fn a_table_survives_losing_its_header_or_its_bars() {
    assert_usual_run(&TABLE.lines().skip(2).collect::<Vec<_>>().join("\n"));
    assert_usual_run(&TABLE.replace('|', "\t"));
    assert_usual_run(&TABLE.replace('|', ""));
    assert_usual_run(&FOOTER.replace('\n', " "));
}

#[test]
fn a_spreadsheets_grouping_is_undone() {
    for rate in ["7 285,5", "7.285,5", "7,285.5"] {
        let run = run(&format!("n_prompt;n_gen;avg_ts\n2.048;0;{rate}"));
        assert_eq!((run.prompt_tokens, run.prefill_tok_s), (Some(2048.0), Some(7285.5)));
    }
}

#[test]
fn rows_pair_only_within_one_depth_and_setting() {
    let text = "| model | fa | test | t/s |\n| m | 0 | pp8 | 1 |\n| m | 1 | pp8 | 2 |\n\
                | m | 1 | tg8 @ d64 | 3 |\n| m | 1 | tg8 | 4 |\n| m | 1 | pp8+tg8 | 5 |";
    let rates: Vec<_> =
        runs(text).iter().map(|run| (run.prefill_tok_s, run.decode_tok_s)).collect();
    assert_eq!(rates, [(Some(1.0), None), (Some(2.0), Some(4.0)), (None, Some(3.0))]);
}

#[test]
fn the_setup_comes_from_the_rows_and_the_lines_around_them() {
    let run = run(&format!(
        "$ llama-bench -m /models/My-8B-Q4_K_M.gguf\n  Device 0: RTX 3090, compute capability 8.6\n  \
         Device 1: RTX 3090, compute capability 8.6\n{TABLE}\nbuild: abc123 (4400)"
    ));
    let expected = "runtime=llama.cpp&quant=Q4_K_M&size=4.9177&params=8.03&backend=cuda&ngl=20&fa=1\
                    &model=My-8B&device=RTX 3090&gpus=2";
    assert_eq!(setup(&run), expected);
    assert_eq!(
        (run.file.unwrap(), run.version.unwrap()),
        ("My-8B-Q4_K_M.gguf".into(), "abc123 (4400)".into())
    );
}

#[test]
fn a_fact_with_two_values_is_not_guessed() {
    let runs = runs(&format!("-m a.gguf\n{FOOTER}-m b.gguf\n{FOOTER}"));
    assert_eq!(runs.iter().map(setup).collect::<Vec<_>>(), ["runtime=llama.cpp"; 2]);
}

#[test]
fn cached_tokens_do_not_inflate_ollamas_reading_speed() {
    let cached =
        run(&OLLAMA.replace("200 token(s)", "5000 token(s)\nprompt eval cached: 4800 token(s)"));
    assert_eq!(figures(&cached), figures(&run(OLLAMA)));
    assert_eq!(
        (cached.context_tokens, cached.cached, cached.notes.len()),
        (Some(4800.0), Some(true), 0)
    );
    assert!(run(OLLAMA).notes[0].contains("cached"));
}

#[test]
fn the_server_tells_of_its_cache_and_its_drafts() {
    let text = format!(
        "{FOOTER}draft acceptance rate = 0.6\nstop processing: n_tokens = 1299, truncated = 0"
    );
    let json = r#"{"created":1709251199,"timings":{"cache_n":1000,"predicted_per_second":40,"draft_n":9}}"#;
    for run in [run(&text), run(json)] {
        assert_eq!((run.context_tokens, run.speculation), (Some(1000.0), Some(true)));
    }
    assert_eq!(run(json).date.as_deref(), Some("2024-02-29"));
}

#[test]
fn progress_counts_only_until_there_is_a_footer() {
    let progress = "n_gen = 50, tg = 41.00 t/s, tg_3s = 9.00 t/s\nn_gen = 90, tg = 42.00 t/s, tg_3s = 9.00 t/s\n";
    assert_eq!(figures(&run(progress)), [None, None, Some(90.0), Some(42.0)]);
    assert_usual_run(&format!("{progress}{FOOTER}"));
}

#[test]
fn a_servers_total_comes_with_its_number_of_chats() {
    let report =
        run("Successful requests: 40\nTotal input tokens: 8000\nTotal generated tokens: 4000\n\
         Output token throughput (tok/s): 77.00\nMean TTFT (ms): 900\nMean TPOT (ms): 100.00");
    assert_eq!(
        (figures(&report), report.chats),
        ([Some(200.0), None, Some(100.0), Some(80.0)], Some(8.0))
    );
    let interval = run(
        "Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 83.0 tokens/s, Running: 8 reqs",
    );
    assert_eq!((figures(&interval), interval.chats), ([None, None, None, Some(83.0)], Some(8.0)));
}

#[test]
fn a_benchmark_of_one_chat_gives_each_phase_and_not_their_blend() {
    let report = "Successful requests: 5\nMaximum request concurrency: 1\nTotal input tokens: 80000\n\
                  Total generated tokens: 500\nOutput token throughput (tok/s): 25.00\n";
    let timed = run(&format!("{report}Mean TTFT (ms): 2000.00\nMean TPOT (ms): 20.00"));
    assert_eq!(figures(&timed), [Some(16000.0), Some(8000.0), Some(100.0), Some(50.0)]);
    assert_eq!(figures(&run(report)), [Some(16000.0), None, Some(100.0), Some(25.0)]);
}

#[test]
fn lm_studio_gives_no_reading_speed() {
    let json = r#"{"usage":{"completion_tokens":100},"stats":{"tokens_per_second":40,"time_to_first_token":0.2}}"#;
    for text in
        ["40.00 tok/sec • 100 tokens • 0.20s to first token", "40,00 tok/sec\n100 tokens", json]
    {
        assert_eq!(figures(&run(text)), [None, None, Some(100.0), Some(40.0)]);
    }
}

#[test]
fn lm_studios_line_needs_no_count() {
    assert_eq!(
        figures(&run("40.00 tok/sec • 0.20s to first token")),
        [None, None, None, Some(40.0)]
    );
}

#[test]
fn go_durations_have_minutes() {
    assert_near(
        run("eval count: 905 token(s)\neval duration: 1m30.5s").decode_tok_s.unwrap(),
        10.0,
    );
}

#[test]
fn a_cut_paste_never_gives_a_wrong_rate() {
    for text in
        [FOOTER, TABLE, OLLAMA, DATA[2], DATA[6], PRINTED[7], PRINTED[9], PRINTED[12], PRINTED[13]]
    {
        let cuts = (0..text.len()).filter_map(|length| log::read(&text.as_bytes()[..length]).ok());
        for run in cuts.flatten() {
            assert!(run.prefill_tok_s.is_none_or(|rate| rate == 800.0), "{run:?}");
            assert!(run.decode_tok_s.is_none_or(|rate| rate == 40.0), "{run:?}");
        }
    }
}

#[test]
fn a_long_log_keeps_its_last_runs() {
    let runs = runs(&FOOTER.repeat(501));
    assert!(runs.len() == 500 && runs[0].notes[0].contains("last 500"));
}

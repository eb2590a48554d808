//! What servers and their benchmarks log, beside the two speeds.

use tokenpace::evidence::Timing;

use crate::log::{FOOTER, figures, run, runs, setup};

fn decode_speeds(text: &str) -> Vec<(f64, Timing)> {
    runs(text).iter().map(|run| (run.decode_tok_s.unwrap(), run.timing)).collect()
}

#[test]
fn only_vllms_full_intervals_are_decode_speeds() {
    let line = |(prefill, decode, running)| {
        format!(
            "Avg prompt throughput: {prefill} tokens/s, Avg generation throughput: {decode} tokens/s, Running: {running} reqs\n"
        )
    };
    let lines = [(90, 7, 1), (0, 51, 1), (0, 49, 1), (0, 11, 0), (0, 0, 0)].map(line).concat();
    assert_eq!(
        decode_speeds(&lines),
        [(7.0, Timing::Interval), (50.0, Timing::Apart), (11.0, Timing::Interval)]
    );
}

#[test]
fn sglangs_first_interval_has_the_idle_time_in_it() {
    let prefill = "[TP0] Prefill batch. #new-seq: 1, #new-token: 600, #cached-token: 0, input throughput (token/s): 9.10\n";
    let line = |rate| {
        format!(
            "[TP0] Decode batch. #running-req: 1, #token: 700, accept len: 2.50, gen throughput (token/s): {rate}, #queue-req: 0\n"
        )
    };
    let decodes = [2, 81, 79].map(line).concat();
    for text in [format!("{prefill}{decodes}"), decodes.clone()] {
        assert_eq!(decode_speeds(&text), [(2.0, Timing::Interval), (80.0, Timing::Apart)]);
    }
    let steady = runs(&format!("{prefill}{decodes}")).remove(1);
    assert_eq!(
        (figures(&steady), steady.context_tokens),
        ([Some(600.0), None, None, Some(80.0)], Some(100.0))
    );
    assert_eq!(setup(&steady), "runtime=sglang&draft=3&accept=50");
}

#[test]
fn sglangs_benchmark_gives_each_chat_its_time_between_tokens() {
    let report = |limit, in_flight, throughput| {
        run(&format!(
            "Backend: sglang\nMax request concurrency: {limit}\nSuccessful requests: 40\nTotal input tokens: 8000\n\
             Total generated tokens: 4000\nInput token throughput (tok/s): 700\nOutput token throughput (tok/s): {throughput}\n\
             Concurrency: {in_flight}\nMean TTFT (ms): 300\nMean ITL (ms): 20.00"
        ))
    };
    let full = report("8", 7.9, 350);
    assert_eq!(
        (figures(&full), setup(&full)),
        ([Some(200.0), None, Some(100.0), Some(400.0)], "runtime=sglang".into())
    );
    assert_eq!(
        [report("not set", 4.5, 195).chats, report("64", 2.3, 100).chats],
        [Some(4.0), Some(2.0)]
    );
    let saved = run(
        r#"{"backend": "sglang", "max_concurrency": 8, "completed": 40, "output_throughput": 350, "mean_itl_ms": 20}"#,
    );
    assert_eq!(saved.decode_tok_s, Some(400.0));
}

#[test]
fn the_footers_under_a_speculative_run_are_not_runs() {
    let text = format!(
        "encoded 50 tokens in 0.1 seconds, speed: 500.000 t/s\ndecoded 300 tokens in 5.0 seconds, speed: 60.000 t/s\n\
         n_draft = 8\nn_drafted = 400\nn_accept = 200\ndraft:\n{FOOTER}total time = 1 ms\ntarget:\n{FOOTER}total time = 1 ms\n"
    );
    let only =
        run(&format!("$ llama-speculative -m Big-32B-Q4_K_M.gguf -md Small-1B-Q8_0.gguf\n{text}"));
    assert_eq!(
        setup(&only),
        "runtime=llama.cpp&draft=4&accept=50&model=Big-32B&quant=Q4_K_M&draftmodel=Small-1B"
    );
    assert_eq!(runs(&format!("{text}{FOOTER}")).len(), 2);
}

#[test]
fn llama_benchy_has_depths_and_concurrency() {
    let table = "| model | test | t/s (total) | t/s (req) | peak t/s |\n| org/m | ctx_pp @ d4096 (c2) | 900 ± 1 | 450 ± 1 | |\n\
                 | org/m | pp512 @ d4096 (c2) | 800 ± 1 | 400 ± 1 | |\n| org/m | tg32 @ d4096 (c2) | 70 ± 1 | 35 ± 1 | 74 ± 0 |";
    let [filling, deep] = &runs(table)[..] else { panic!("{:?}", runs(table)) };
    assert_eq!(figures(filling), [Some(4096.0), Some(900.0), None, None]);
    assert_eq!(figures(deep), [512.0, 800.0, 32.0, 70.0].map(Some));
    assert_eq!(
        (deep.context_tokens, deep.chats, setup(deep)),
        (Some(4096.0), Some(2.0), "model=m".into())
    );
}

#[test]
fn a_cached_chat_is_context() {
    let tabby = "INFO: Metrics (ID: 1a): 100 tokens generated \nin 2.75 seconds (Queue: 0.0 s, Process: 3000 cached\n\
                 tokens and 200 new tokens at 800.0 \nT/s, Generate: 40.0 T/s, Context: 3200 tokens)";
    let kobold =
        "CtxLimit:3300/8192, Amt:100/512, Process:0.25s (800.00T/s), Generate:2.50s (40.00T/s)";
    for run in [run(tabby), run(kobold)] {
        assert_eq!(
            (figures(&run), run.context_tokens),
            ([200.0, 800.0, 100.0, 40.0].map(Some), Some(3000.0))
        );
    }
}

#[test]
fn one_clock_for_both_phases_is_marked() {
    for text in [
        "Output generated in 4.00 seconds (25.00 tokens/s, 100 tokens, context 200, seed 7)",
        "Metrics: 100 tokens generated in 4.0 seconds (25.0 T/s, context 200 tokens)",
    ] {
        let run = run(text);
        assert_eq!(
            (figures(&run), run.timing),
            ([Some(200.0), None, Some(100.0), Some(25.0)], Timing::Blended)
        );
    }
}

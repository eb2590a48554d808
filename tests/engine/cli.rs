//! The command line, run as a program.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tokenpace::catalog::Model;
use tokenpace::scenario::Key;

const CONFIG: &str = r#"{"model_type": "llama", "hidden_size": 512, "intermediate_size": 1024, "num_hidden_layers": 4,
    "num_attention_heads": 8, "num_key_value_heads": 2, "vocab_size": 1000, "max_position_embeddings": 2048, "tie_word_embeddings": false}"#;

pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tokenpace"));
    let mut child = command
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

pub fn text(args: &[&str]) -> String {
    String::from_utf8(run(args, "").stdout).unwrap()
}

pub fn json(args: &[&str]) -> Value {
    serde_json::from_str(&text(&[&["--json"], args].concat())).unwrap()
}

pub fn config_file(name: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, CONFIG).unwrap();
    path
}

#[test]
fn pairs_a_link_and_the_canonical_query_give_one_answer() {
    let answer = json(&["model=llama-3.1-8b", "device=RTX 4090", "prompt=32k"]);
    assert_eq!(
        answer,
        json(&["https://example.org/?model=llama-3.1-8b&device=rtx-4090&prompt=32768"])
    );
    assert_eq!(answer, json(&[answer["query"].as_str().unwrap()]));
}

#[test]
fn the_text_has_the_answer_and_the_working() {
    let page = text(&["runtime=simple", "params=8", "bits=4.8", "bw=1000"]);
    assert!(
        page.contains("It decodes at 125 tok/s.") && page.contains("8 B × 4.8 bits ÷ 8 = 4.80 GB"),
        "{page}"
    );
}

#[test]
fn a_bad_value_exits_2_and_names_its_key() {
    let output = run(&["bw=fast"], "");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("bw: “fast” is not a number"));
}

#[test]
fn a_bad_line_does_not_stop_the_rest() {
    let output = run(&["--json", "-"], "decode=5\nbw=0\r\ndecode=7\n");
    let lines: Vec<Value> = String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        lines[0]["decode_tok_s"] == 5.0
            && lines[1]["error"].is_string()
            && lines[2]["decode_tok_s"] == 7.0
    );
}

#[test]
fn comparisons_jobs_and_searches_are_there_too() {
    let answer = json(&["b.device=m4-10c", "turns=3", "price=700", "view=find"]);
    let titles: Vec<&str> = answer["tables"]
        .as_array()
        .unwrap()
        .iter()
        .map(|table| table["title"].as_str().unwrap())
        .collect();
    assert_eq!(
        titles,
        [
            "Comparison",
            "Turn by turn",
            "Cost",
            "These meet your targets",
            "Near misses",
            "Cost side by side"
        ]
    );
    assert!(answer["others"][0]["total_s"].as_f64() > answer["total_s"].as_f64());
    assert!(text(&["--tables", "csv", "view=quants"]).starts_with("\"Quant\",\"Bits\""));
}

#[test]
fn an_imported_model_travels_in_the_query() {
    let answer = json(&[
        "--model-file",
        &config_file("travels.json"),
        "context=1000",
        "prompt=0",
        "output=0",
    ]);
    assert_eq!(answer["kv_bytes"], 2.0 * 4.0 * 2.0 * 64.0 * 2.0 * 1000.0);
    assert_eq!(json(&[answer["query"].as_str().unwrap()])["decode_tok_s"], answer["decode_tok_s"]);
}

#[test]
fn an_imported_model_prints_as_a_catalogue_entry() {
    let entry: Model =
        serde_json::from_str(&text(&["--entry", "--model-file", &config_file("entry.json")]))
            .unwrap();
    assert_eq!((entry.shape.check(), entry.shape.layers), (Ok(()), 4.0));
}

#[test]
fn a_log_is_listed_and_judged() {
    let log = "eval time = 2000.00 ms / 100 tokens (20.00 ms per token, 50.00 tokens per second)";
    let report: Value = serde_json::from_slice(
        &run(&["log", "--json", "-", "model=llama-3.1-8b", "device=rtx-4090"], log).stdout,
    )
    .unwrap();
    let run = &report["runs"][0];
    assert!(
        run["decode_tok_s"] == 50.0
            && run["output_tokens"] == 100.0
            && run["prefill_tok_s"].is_null()
    );
    assert_eq!(run["judgement"]["findings"][0]["standing"], "slow");
}

#[test]
fn a_claim_is_judged_by_the_setup_that_it_names() {
    let claim = "llama 3.1 8b on my 4090 with ollama: 30 t/s";
    for output in [run(&["log", "-"], claim), run(&["log", claim], "")] {
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(
            text.contains("30 tok/s is slow") && text.contains("RTX 4090 with Ollama"),
            "{text}"
        );
    }
}

#[test]
fn the_link_reference_lists_todays_keys() {
    assert!(
        include_str!("../../docs/links.md").contains(&text(&["keys"])),
        "paste the output of `tokenpace keys` into docs/links.md"
    );
}

#[test]
fn each_argument_is_read_apart() {
    for label in ["PC #2", "R&D box", "R&D", "C++", "100% + more", "#1?"] {
        let answer = json(&[&format!("label={label}"), "device=rtx-4090"]);
        let settings = crate::settings(answer["query"].as_str().unwrap());
        assert_eq!(settings.text(Key::Label), Some(label));
        assert_eq!(settings.get(Key::Device).unwrap().to_string(), "rtx-4090");
    }
    assert_eq!(
        json(&["prompt=9", "https://example.org/?model=phi-4#top", "output=7"]),
        json(&["prompt=9&model=phi-4&output=7"])
    );
}

#[test]
fn a_mistyped_key_is_never_passed_over_in_silence() {
    let log = "eval time = 2000.00 ms / 100 tokens (20.00 ms per token, 50.00 tokens per second)";
    for (arguments, input) in [
        ("modle=phi-4", ""),
        ("--json modle=phi-4", ""),
        ("--tables csv modle=phi-4", ""),
        ("--tables markdown -", "modle=phi-4"),
        ("log - modle=phi-4", log),
        ("log --json - modle=phi-4", log),
    ] {
        let Output { stdout, stderr, .. } = run(&arguments.split(' ').collect::<Vec<_>>(), input);
        let said = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(said.contains("“modle” is not known"), "{arguments}");
    }
}

#[test]
fn queries_in_utf_16_are_read_or_refused() {
    let queries = "model=phi-4\r\nlabel=é&decode=5\r\n";
    let encoded = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let marked = run(&["--json", "-"], encoded(&format!("\u{feff}{queries}")));
    assert_eq!(marked, run(&["--json", "-"], queries));
    let unmarked = run(&["--json", "-"], encoded(queries));
    assert_eq!((unmarked.status.code(), unmarked.stdout.len()), (Some(2), 0));
}

#[test]
fn a_closed_standard_error_is_no_panic() {
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tokenpace"));
    assert_eq!(command.arg("bw=fast").stderr(closed).status().unwrap().code(), Some(2));
}

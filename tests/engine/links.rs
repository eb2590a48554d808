//! Reading values and links, and writing them back.

use tokenpace::scenario::{Key, Reading, Value};

use crate::{answer, assert_near, figures, scenario, setup, setups};

fn number(key: Key, text: &str) -> Result<f64, String> {
    match Value::read(key, text) {
        Ok(Some(Value::Number(number))) => Ok(number),
        other => Err(format!("{other:?}")),
    }
}

#[test]
fn numbers_are_read_as_people_type_them() {
    let tokens = [
        ("32k", 32768.0),
        ("1.5K", 1536.0),
        ("1m", 1_048_576.0),
        ("32,768", 32768.0),
        ("32 768", 32768.0),
        ("32.768", 32768.0),
        ("1.048.576", 1_048_576.0),
        ("1e3", 1000.0),
        (" 8 tokens ", 8.0),
    ];
    let bandwidths = [
        ("4,8", 4.8),
        ("1,008", 1008.0),
        ("1\u{a0}008", 1008.0),
        ("1.008,5", 1008.5),
        ("1,008.5", 1008.5),
        ("0,125", 0.125),
        ("1.008", 1.008),
        ("1 TB/s", 1000.0),
        ("1,5tb/s", 1500.0),
        (".5", 0.5),
        ("2.5E+2", 250.0),
    ];
    let sizes = [("8B", 8.0), ("500M", 0.5), ("1T", 1000.0)];
    for (key, cases) in
        [(Key::Prompt, &tokens[..]), (Key::Bandwidth, &bandwidths), (Key::Params, &sizes)]
    {
        for (text, value) in cases {
            assert_eq!(number(key, text), Ok(*value), "{text}");
        }
    }
}

#[test]
fn anything_else_is_refused_with_its_cause() {
    let cases = [
        (Key::Prompt, "1.5", "whole"),
        (Key::Prompt, "-1", "from 0"),
        (Key::Bandwidth, "inf", "not a number"),
        (Key::Bandwidth, "1e99999", "exponent"),
        (Key::Bandwidth, "1e999", "from 0.01"),
        (Key::Bandwidth, "10 00", "separators"),
        (Key::Bandwidth, "1,2,3", "separators"),
        (Key::Bandwidth, "5-3", "not a number"),
        (Key::Bandwidth, ".", "not a number"),
        (Key::Bandwidth, "8 tokens", "GB/s"),
        (Key::FlashAttention, "-1", "one of"),
        (Key::Device, "rtx-409", "rtx-4090"),
        (Key::Bandwidths, "1 2 3 4 5 6 7 8 9 10 11 12 13", "12"),
        (Key::Shape, "2:m1", "version"),
        (Key::Shape, "1:m8000000000-0-0-4096-32", "layer count"),
    ];
    for (key, text, cause) in cases {
        assert!(number(key, text).unwrap_err().contains(cause), "{text}: {:?}", number(key, text));
    }
}

#[test]
fn an_ambiguous_value_says_how_it_was_read() {
    let echo = |key, text| Value::read(key, text).unwrap().unwrap().echo(key, text);
    assert_eq!(echo(Key::Bandwidth, "1,008").as_deref(), Some("Read as 1008 GB/s"));
    assert_eq!(echo(Key::Efficiency, "0.6").as_deref(), Some("Read as 0.6 %"));
    assert_eq!(echo(Key::Bandwidth, "936"), None);
}

#[test]
fn a_damaged_link_keeps_its_good_parts() {
    let reading = Reading::of(
        "https://example.org/x/?model=llama-3.1-8b&active=99&bw=fast&prompt=2k&colour=red&utm_source=x#top",
    );
    let names: Vec<&str> = reading.problems.iter().map(|problem| problem.name.as_str()).collect();
    assert_eq!(names, ["bw", "active"]);
    assert_eq!(reading.notices.len(), 1);
    assert_eq!(reading.scenario, scenario("model=llama-3.1-8b&prompt=2048"));
}

#[test]
fn a_written_link_names_its_defaults() {
    let query = "model=qwen3-8b&quant=q4_k_m&device=m4-10c&vram=32&runtime=llama.cpp&context=0&prompt=1000&output=500";
    assert_eq!(scenario("device=m4-10c&model=Qwen3+8B").query(), query);
}

#[test]
fn an_id_with_a_quant_in_it_means_both() {
    assert_eq!(setup("model=qwen3-32b-fp8"), setup("model=qwen3-32b&quant=fp8"));
    assert_eq!(setup("quant=bf16&model=qwen3-4b-awq"), setup("model=qwen3-4b&quant=bf16"));
}

#[test]
fn another_device_or_model_starts_afresh() {
    let compared = setups(
        "model=qwen3-8b&bits=3&device=h200&gpus=2&runtime=vllm&prompt=9&b.vram=64&b.device=m4-max-40c&c.model=phi-4&d.bits=",
    );
    assert_eq!(compared[1], setup("model=qwen3-8b&bits=3&device=m4-max-40c&vram=64&prompt=9"));
    assert_eq!(compared[2], setup("model=phi-4&device=h200&gpus=2&runtime=vllm&prompt=9"));
    assert_eq!(compared[3], setup("model=qwen3-8b&device=h200&gpus=2&runtime=vllm&prompt=9"));
}

#[test]
fn removing_a_setup_leaves_the_others_as_they_were() {
    let all = scenario(
        "model=qwen3-8b&device=h200&gpus=2&b.device=m4-10c&b.quant=q8_0&c.bw=100&d.device=&d.decode=50",
    );
    for index in 0..4 {
        let mut expected = all.setups().unwrap();
        expected.remove(index);
        assert_eq!(setups(&all.without(index).query()), expected);
    }
}

#[test]
fn typing_a_presets_own_number_does_not_move_the_answer() {
    let keys = [
        Key::Params,
        Key::Active,
        Key::Bits,
        Key::Size,
        Key::Layers,
        Key::KvHeads,
        Key::HeadDim,
        Key::Kv,
        Key::Bandwidth,
        Key::Tflops,
        Key::Vram,
        Key::Link,
        Key::Chunk,
    ];
    for model in &tokenpace::catalog::Catalog::bundled().models {
        let query = format!("model={}&device=rtx-4090&gpus=2&context=8k", model.id);
        let (own, before) = (setup(&query), figures(&query));
        for key in keys {
            let after = figures(&format!("{query}&{}={}", key.name(), own.value(key).unwrap()));
            for (after, before) in [
                (after.decode_tok_s, before.decode_tok_s),
                (after.prefill_tok_s, before.prefill_tok_s),
                (after.memory_bytes, before.memory_bytes),
            ] {
                assert_near(after.unwrap(), before.unwrap(), 0.002);
            }
        }
    }
}

#[test]
fn a_link_that_was_encoded_again_means_the_same() {
    let meant = scenario("model=phi-4&device=rtx-4090,p40&label=My+PC");
    for link in [
        "model%3Dphi-4%26device%3Drtx-4090%2Cp40%26label%3DMy%2BPC",
        "https://example.org/?model%3Dphi-4%26device%3Drtx-4090%252Cp40%26label%3DMy+PC=&utm_source=x",
        "https%3A%2F%2Fexample.org%2F%3Fmodel%3Dphi-4%26device%3Drtx-4090,p40%26label%3DMy%2520PC",
        "?model=phi-4%26device%3Drtx-4090,p40&label=My+PC",
        "?model%253Dphi-4&device=rtx-4090%252Cp40&label=My+PC",
    ] {
        assert_eq!(scenario(link), meant, "{link}");
    }
    let text = scenario("?label=a%3Db%26device%3Dp40").first;
    assert_eq!((text.text(Key::Label), text.has(Key::Device)), (Some("a=b&device=p40"), false));
}

#[test]
fn a_link_that_is_cut_in_a_key_or_an_id_says_so() {
    let whole =
        "?model=qwen3-30b-a3b&quant=q4_k_m&device=strix-halo-395&label=Mine&b.device=m4-max-40c";
    for end in 2..whole.len() {
        let link = &whole[..end];
        let is_between_pairs = link.ends_with('&') || whole[end..].starts_with('&');
        let is_in_free_text = link.contains("label=M") && !link.contains("Mine");
        let reading = Reading::of(link);
        let is_silent = reading.notices.is_empty() && reading.problems.is_empty();
        let is_whole = is_between_pairs || is_in_free_text || link.ends_with("b.device=");
        assert_eq!(is_silent, is_whole, "{link}");
    }
}

#[test]
fn a_comma_after_one_digit_groups_a_bandwidth() {
    for (text, wanted) in [
        ("1,792", &[1792.0][..]),
        ("936,1,792, 3,350 GB/s", &[936.0, 1792.0, 3350.0]),
        ("90,256", &[90.0, 256.0]),
        ("2, 500", &[2.0, 500.0]),
    ] {
        let read = scenario(&scenario(&format!("bws={text}")).query()).first;
        assert_eq!(read.get(Key::Bandwidths), Some(&Value::Numbers(wanted.into())), "{text}");
    }
}

#[test]
fn a_name_leads_the_tab_title() {
    let title = |query| answer(query).tab_title();
    assert_eq!(title("title=%3Cb%3EA+%26+B"), "<b>A & B · tokenpace");
    assert_eq!(title("title=Mine&view=find"), "Mine · Find hardware · tokenpace");
    assert_eq!(title("view=guide"), "Guide · tokenpace");
    assert!(title("model=qwen3-32b").starts_with("Qwen3 32B"));
}

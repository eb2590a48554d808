use std::collections::BTreeSet;

use serde_json::{Value, json};
use tokenpace::import::Refusal;
use tokenpace::import::hub::{self, Location, Target};

/// The first URL that would be fetched, without the Hub's address.
fn first_request(text: &str) -> String {
    let location = Location::parse(text).unwrap();
    let url = match location.target() {
        Target::Config(path) | Target::Gguf(path) => location.file_url(&path),
        Target::Listing => location.listing_url(),
    };
    url.strip_prefix("https://huggingface.co/").unwrap().to_owned()
}

fn pick(text: &str, paths: &[&str]) -> Result<String, Refusal> {
    let page: Value = paths.iter().map(|path| json!({ "type": "file", "path": path })).collect();
    Location::parse(text).unwrap().pick_gguf(&[b"[]".to_vec(), page.to_string().into_bytes()])
}

#[test]
fn a_projectors_tag_is_named_for_what_it_is() {
    let location = Location::parse("acme/Seer-GGUF:mmproj-F16.gguf").unwrap();
    assert_eq!(location.pick_gguf(&[b"[]".to_vec()]), Err(Refusal::Projector));
}

#[test]
fn every_pasted_form_leads_to_its_file() {
    let forms = [
        (" a/b ", "a/b/resolve/main/config.json"),
        ("<https://www.huggingface.co/a/b/?utm_source=x#use>", "a/b/resolve/main/config.json"),
        ("git clone https://huggingface.co/a/b.git", "a/b/resolve/main/config.json"),
        ("hf.co/a/b/discussions/3", "a/b/resolve/main/config.json"),
        ("hf.co/a/b/blob/main/model.safetensors", "a/b/resolve/main/config.json"),
        ("huggingface.co/a/b/tree/v2/4bit", "a/b/resolve/v2/4bit/config.json"),
        ("hf.co/a/b/raw/refs%2Fpr%2F1/config.json", "a/b/resolve/refs%2Fpr%2F1/config.json"),
        ("hf.co/a/b/blob/refs/pr/1/config.json", "a/b/resolve/refs%2Fpr%2F1/config.json"),
        ("hf.co/a/b/resolve/main/Q8/x%20y.gguf?download=true", "a/b/resolve/main/Q8/x%20y.gguf"),
        ("hf.co/a/b?show_file_info=Q8%2Fx.gguf", "a/b/resolve/main/Q8/x.gguf"),
        ("ollama run hf.co/a/b:q8_0", "api/models/a/b/tree/main?recursive=true"),
        ("a/b-GGUF", "api/models/a/b-GGUF/tree/main?recursive=true"),
    ];
    for (text, request) in forms {
        assert_eq!(first_request(text), request, "{text}");
    }
}

#[test]
fn other_text_is_refused() {
    let texts = [
        "",
        "llama",
        "https://example.org/a/b",
        "huggingface.co.example.org/a/b",
        "hf.co/datasets/a/b",
        "hf.co/a/b/blob/main/../../x.gguf",
        "a/b%3Fc",
    ];
    for text in texts {
        assert!(matches!(Location::parse(text), Err(Refusal::NotALocation(_))), "{text}");
    }
}

#[test]
fn a_tag_picks_its_quant_and_never_a_projector() {
    let shards = ["Q8_0/m-Q8_0-00002-of-00002.gguf", "Q8_0/m-Q8_0-00001-of-00002.gguf"];
    let files = [
        "mmproj-F16.gguf",
        "m-BF16.gguf",
        "m-UD-Q4_K_M.gguf",
        "m-Q4_K_M.gguf",
        shards[0],
        shards[1],
    ];
    assert_eq!(pick("a/b", &files).unwrap(), "m-Q4_K_M.gguf");
    assert_eq!(pick("a/b:q8_0", &files).unwrap(), shards[1]);
    assert_eq!(pick("a/b:m-BF16.gguf", &files).unwrap(), "m-BF16.gguf");
    assert_eq!(pick("hf.co/a/b/tree/main/Q8_0", &files).unwrap(), shards[1]);
    assert!(pick("a/b:F16", &files).unwrap_err().to_string().contains("BF16, Q4_K_M, Q8_0"));
    assert_eq!(pick("a/b", &files[..1]), Err(Refusal::NoModelFile));
}

#[test]
fn only_the_hubs_own_next_page_is_followed() {
    let next = "https://huggingface.co/api/models/a/b/tree/main?cursor=2";
    assert_eq!(hub::next_page(&format!("<{next}>; rel=\"next\"")).as_deref(), Some(next));
    assert_eq!(hub::next_page(&format!("<{next}>; rel=\"prev\"")), None);
    assert_eq!(hub::next_page("<https://huggingface.co.example.org/>; rel=\"next\""), None);
}

#[test]
fn each_failure_has_its_own_message_and_a_way_out() {
    let failures = [
        hub::refusal(401, Some("GatedRepo")),
        hub::refusal(401, None),
        hub::refusal(404, Some("EntryNotFound")),
        hub::refusal(404, Some("RevisionNotFound")),
        hub::refusal(403, None),
        hub::refusal(429, None),
        hub::refusal(503, None),
        hub::offline(),
        hub::range_ignored(),
    ];
    let messages: BTreeSet<String> = failures.iter().map(Refusal::to_string).collect();
    assert_eq!(messages.len(), failures.len());
    assert!(messages.iter().all(|message| message.contains("drop it here")));
}

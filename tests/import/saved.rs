//! Files of saved setups: what is exported comes back, and importing loses nothing.

use tokenpace::import::saved::{MAX_BYTES, import, is_marked};
use tokenpace::scenario::{Key, Reading};
use tokenpace::stored::{Record, Saved, check_name, export};

const RIG: &str = "model=llama-3.1-8b&device=rtx-3090";
const MAC: &str = "model=qwen3-32b&device=m4-max-40c";

fn saved(setups: &[(&str, &str)]) -> Vec<Saved> {
    setups.iter().map(|(name, query)| ((*name).into(), Ok((*query).into()))).collect()
}

fn file(setups: &[(&str, &str)]) -> String {
    export(&saved(setups)).0
}

fn with_entries(entries: &str) -> String {
    format!(r#"{{"format":"tokenpace.saved","version":1,"setups":[{entries}]}}"#)
}

/// What is stored afterwards, as the site would read it back, and the report.
fn imported(file: impl AsRef<[u8]>, had: &[Saved]) -> (Vec<Saved>, Vec<String>) {
    let mut all = had.to_vec();
    let report = import(file.as_ref(), had.to_vec(), |name, query| {
        check_name(name, &all).unwrap();
        let text = Record::new(query.into()).text();
        all.push((name.into(), Record::read(&text)));
        true
    });
    (all, report.unwrap())
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    import(file.as_ref(), Vec::new(), |name, _| panic!("{name} was stored"))
        .unwrap_err()
        .to_string()
}

#[test]
fn an_export_comes_back_however_it_was_saved() {
    let setups = [("<b>\"Zoë\\’s\"</b> 机器", RIG), ("mac", MAC)];
    let clean = file(&setups);
    let compact = serde_json::from_str::<serde_json::Value>(&clean).unwrap().to_string();
    let wide = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let notepad = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [clean.into_bytes(), compact.into_bytes(), notepad.into_bytes(), wide] {
        assert!(is_marked(&bytes));
        assert_eq!(imported(bytes, &[]), (saved(&setups), vec!["Imported 2 setups.".into()]));
    }
}

#[test]
fn what_the_first_release_stored_travels_whole() {
    let corpus: serde_json::Value =
        serde_json::from_str(include_str!("../engine/released/1.0.json")).unwrap();
    for pair in corpus["stored"].as_array().unwrap() {
        let old = [("old".to_owned(), Record::read(pair[0].as_str().unwrap()))];
        let (all, report) = imported(export(&old).0, &[]);
        assert_eq!(all, saved(&[("old", pair[1].as_str().unwrap())]));
        assert_eq!(report, ["Imported 1 setup."]);
    }
}

#[test]
fn a_clash_keeps_both_and_a_second_import_adds_nothing() {
    let (had, file) = (saved(&[("a", RIG), ("b", RIG)]), file(&[("a", MAC), ("b", RIG)]));
    let (all, report) = imported(&file, &had);
    assert_eq!(all, saved(&[("a", RIG), ("b", RIG), ("a (2)", MAC)]));
    assert_eq!(report[0], "Imported 1 of 2 setups. You already had 1.");
    assert!(report[1].contains("both are kept: the new one is “a (2)”"), "{report:?}");
    assert_eq!(imported(&file, &all).0, all);
}

#[test]
fn a_name_is_taken_by_an_unreadable_setup_and_by_the_file_itself() {
    let had = [("a".to_owned(), Err("is damaged"))];
    let (all, _) = imported(file(&[("a", RIG), ("a", MAC)]), &had);
    assert_eq!(all[1..], saved(&[("a (2)", RIG), ("a (3)", MAC)]));
    assert_eq!(export(&all).1, ["Exported 2 setups.", "“a” is damaged, and is not in the file."]);
}

#[test]
fn bad_entries_are_named_and_the_rest_are_taken() {
    let entries = r#"{"query":"prompt=1"},{"name":"empty"},7,{"name":"odd","query":"bw=fast"},
        {"name":"typed","query":"label=\"a\\b\""}"#;
    let (all, report) = imported(with_entries(entries), &[]);
    assert_eq!(all, saved(&[("odd", "bw=fast"), ("typed", "label=%22a%5Cb%22")]));
    let wanted = ["2 of 5", "Setup 1 was", "“empty” was left out", "Setup 3 was", "without bw"];
    assert_eq!(report.len(), wanted.len());
    assert!(report.iter().zip(wanted).all(|(line, part)| line.contains(part)), "{report:?}");
}

#[test]
fn a_name_in_an_old_code_page_is_reported() {
    let file = file(&[("Zo?", RIG)])
        .bytes()
        .map(|it| if it == b'?' { 0xEB } else { it })
        .collect::<Vec<_>>();
    let (all, report) = imported(file, &[]);
    assert_eq!(all, saved(&[("Zo\u{fffd}", RIG)]));
    assert!(report[1].contains("not in UTF-8"), "{report:?}");
}

#[test]
fn what_finds_no_room_is_reported() {
    let file = file(&[("a", RIG), ("b", MAC)]);
    let report = import(file.as_bytes(), Vec::new(), |name, _| name == "a").unwrap();
    assert_eq!(
        report,
        ["Imported 1 of 2 setups.", "“b” was left out: the browser’s storage is full."]
    );
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let good = with_entries(r#"{"name":"a","query":"prompt=1"}"#);
    for (file, cause) in [
        (good.replace("\"version\":1", "\"version\":2"), "version 2, which only a newer"),
        (good.replace("\"version\":1,", ""), "`version` must be"),
        (good.replace("setups", "things"), "`setups` must be a list"),
        (good[..good.len() - 9].into(), "cut short"),
        (good.clone() + &" ".repeat(MAX_BYTES), "the limit is 1 MiB"),
        (with_entries(&["0"; 1001].join(",")), "the limit is 1000"),
        (r#"{"model_type":"llama"}"#.into(), "other JSON, not a file of saved setups"),
        ("[1]".into(), "other JSON"),
        ("name,query".into(), "not a JSON object"),
        ("<!doctype html>".into(), "an HTML page"),
        (String::new(), "empty"),
    ] {
        assert!(refusal(&file).contains(cause), "{cause}: {}", refusal(&file));
    }
}

#[test]
fn a_label_that_was_typed_into_the_file_keeps_its_letters() {
    let label = "Zoë’s \"C++\" box, 50% #2";
    let (all, _) = imported(file(&[("typed", &format!("{RIG}&label={label}"))]), &[]);
    let opened = Reading::of(all[0].1.as_ref().unwrap()).strictly().unwrap();
    assert_eq!(opened.first.text(Key::Label), Some(label));
}

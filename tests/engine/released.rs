//! What was written or stored with a release must open in every later one. Add to these files with
//! each release, and never change a line of them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use tokenpace::catalog::Catalog;
use tokenpace::import::saved;
use tokenpace::scenario::{Key, Reading};
use tokenpace::stored::Record;

use crate::cli::{config_file, run};
use crate::{figures, scenario, setup};

#[derive(Deserialize)]
struct Corpus {
    links: Vec<Link>,
    stored: Vec<[String; 2]>,
    json_fields: Vec<String>,
    /// For each key that takes an id, the ids.
    ids: Map<String, Value>,
    keys: Vec<String>,
}

#[derive(Deserialize)]
struct Link {
    query: String,
    /// Figures that no calibration can move.
    figures: Map<String, Value>,
}

#[derive(Deserialize)]
struct Interface {
    commands: Vec<Invocation>,
    /// For each key that takes a preset: each id, with the other names that stood for it.
    names: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    default_memory: BTreeMap<String, f64>,
    workloads: Vec<String>,
}

#[derive(Deserialize)]
struct Invocation {
    arguments: String,
    input: String,
    status: i32,
    /// JSON pointers into the output, each with the type of what stood there: `/job/turns_s:number`.
    fields: String,
}

fn interfaces() -> [Interface; 2] {
    [include_str!("released/1.0-interface.json"), include_str!("released/1.1-interface.json")]
        .map(|text| serde_json::from_str(text).unwrap())
}

fn corpora() -> [Corpus; 2] {
    [include_str!("released/1.0.json"), include_str!("released/1.1.json")]
        .map(|text| serde_json::from_str(text).unwrap())
}

#[test]
fn released_links_mean_what_they_meant() {
    for link in corpora().into_iter().flat_map(|corpus| corpus.links) {
        assert_eq!(Reading::of(&link.query).notices, [""; 0]);
        let written = scenario(&link.query).query();
        assert!(
            link.query.split('&').all(|pair| written.split('&').any(|kept| kept == pair)),
            "{written}"
        );
        let now = serde_json::to_value(figures(&link.query)).unwrap();
        assert!(
            link.figures.iter().all(|(field, value)| now[field] == *value),
            "{}: {now}",
            link.query
        );
    }
}

#[test]
fn released_keys_ids_and_fields_are_still_there() {
    corpora().iter().for_each(assert_is_still_there);
}

fn assert_is_still_there(corpus: &Corpus) {
    assert!(corpus.keys.iter().all(|key| Key::named(key).is_some()));
    for (key, ids) in &corpus.ids {
        for id in ids.as_str().unwrap().split(' ') {
            assert_eq!(
                scenario(&format!("{key}={id}"))
                    .first
                    .get(Key::named(key).unwrap())
                    .unwrap()
                    .to_string(),
                id
            );
        }
    }
    let now = serde_json::to_value(figures("")).unwrap();
    assert!(corpus.json_fields.iter().all(|field| now.get(field).is_some()));
}

#[test]
fn released_stored_data_opens_whole() {
    for [text, query] in corpora().into_iter().flat_map(|corpus| corpus.stored) {
        assert_eq!(scenario(&Record::read(&text).unwrap()), scenario(&query));
    }
}

#[test]
fn a_released_file_of_saved_setups_imports_whole() {
    let (file, mut taken) = (include_bytes!("released/1.1-saved.json"), Vec::new());
    let take = |name: &str, query: &str| {
        taken.push((name.to_owned(), scenario(query)));
        true
    };
    assert_eq!(saved::import(file, Vec::new(), take).unwrap(), ["Imported 2 setups."]);
    assert_eq!(taken[1].0, "Büro \"2\"");
    assert_eq!(taken[1].1.first.number(Key::Rate), Some(5.0));
}

#[test]
fn what_is_stored_today_reads_back_and_the_rest_is_refused() {
    let query = scenario("label=%22a%5C+%C3%A9%22").query();
    let record = Record::new(query.clone());
    assert_eq!(record.text(), serde_json::to_string(&record).unwrap());
    assert_eq!(Record::read(&record.text()), Ok(query));
    assert_eq!(Record::read(r#"{"version":2,"setups":[]}"#), Err("was stored by a newer version"));
    assert_eq!(Record::read(r#"{"version":1,"query":"model=qw"#), Err("is damaged"));
}

#[test]
fn released_commands_run_and_print_every_field_in_its_type() {
    let config = config_file("released.json");
    let commands = interfaces().into_iter().flat_map(|interface| interface.commands);
    for Invocation { arguments, input, status, fields } in commands {
        let words = arguments.split(' ').map(|word| if word == "CONFIG" { &config } else { word });
        let output = run(&words.collect::<Vec<_>>(), &input);
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        for (pointer, wanted) in fields.split(' ').filter_map(|field| field.split_once(':')) {
            let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
            let found = match printed.pointer(pointer) {
                None => "nothing",
                Some(_) if wanted == "any" => "any",
                Some(Value::Null) => "null",
                Some(Value::Bool(_)) => "boolean",
                Some(Value::Number(_)) => "number",
                Some(Value::String(_)) => "string",
                Some(Value::Array(_)) => "array",
                Some(Value::Object(_)) => "object",
            };
            assert_eq!(found, wanted, "{arguments}: {pointer}");
        }
    }
}

#[test]
fn released_names_and_defaults_stand_for_the_same_presets() {
    interfaces().into_iter().for_each(assert_stand_for_the_same);
}

fn assert_stand_for_the_same(Interface { names, default_memory, workloads, .. }: Interface) {
    for (key, presets) in names {
        for (id, name) in presets.iter().flat_map(|(id, all)| all.iter().map(move |it| (id, it))) {
            let query =
                form_urlencoded::Serializer::new(String::new()).append_pair(&key, name).finish();
            let read = scenario(&query).first.get(Key::named(&key).unwrap()).unwrap().to_string();
            assert_eq!(read, *id, "{name}");
        }
    }
    for (id, gb) in default_memory {
        assert_eq!(setup(&format!("device={id}")).value(Key::Vram), Some(gb.into()), "{id}");
    }
    assert!(scenario("").query().starts_with("model=qwen3.8-27b&quant=q4_k_m&device=rtx-3090&"));
    assert!(workloads.iter().all(|id| Catalog::bundled().workloads.iter().any(|it| it.id == *id)));
}

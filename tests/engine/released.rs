//! What was written or stored with a release must open in every later one. Add to these files with
//! each release, and never change a line of them.

use serde::Deserialize;
use serde_json::{Map, Value};
use tokenpace::scenario::{Key, Reading};
use tokenpace::stored::Record;

use crate::{figures, scenario};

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

fn corpus() -> Corpus {
    serde_json::from_str(include_str!("released/1.0.json")).unwrap()
}

#[test]
fn released_links_mean_what_they_meant() {
    for link in corpus().links {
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
    let corpus = corpus();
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
    for [text, query] in corpus().stored {
        assert_eq!(scenario(&Record::read(&text).unwrap()), scenario(&query));
    }
}

#[test]
fn what_is_stored_today_reads_back_and_the_rest_is_refused() {
    let query = scenario("label=%22a%5C+%C3%A9%22").query();
    assert_eq!(
        Record::read(&serde_json::to_string(&Record::new(query.clone())).unwrap()),
        Ok(query)
    );
    assert_eq!(Record::read(r#"{"version":2,"setups":[]}"#), Err("was stored by a newer version"));
    assert_eq!(Record::read(r#"{"version":1,"query":"model=qw"#), Err("is damaged"));
}

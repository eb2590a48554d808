//! Queries with the range that the right answer lies in.

use serde_json::Value;
use tokenpace::scenario::Reading;

fn check(table: &str) {
    let cases: Vec<[String; 4]> =
        csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert!(!cases.is_empty());
    for [query, field, low, high] in cases {
        if field == "error" {
            let problem = Reading::of(&query).strictly().expect_err(&query).to_string();
            assert!(problem.contains(&low), "{query}: {problem}");
            continue;
        }
        let answer = &serde_json::to_value(crate::figures(&query)).unwrap()[&field];
        match serde_json::from_str(&low).unwrap() {
            Value::Number(low) => {
                let range = low.as_f64().unwrap()..=high.parse().unwrap();
                assert!(range.contains(&answer.as_f64().unwrap()), "{query}: {field} is {answer}");
            }
            exact => assert_eq!(*answer, exact, "{query}: {field}"),
        }
    }
}

#[test]
fn the_rule_of_thumb_is_what_articles_teach() {
    check(include_str!("cases/rule-of-thumb.csv"));
}

#[test]
fn typed_values_are_read_or_refused() {
    check(include_str!("cases/typed-values.csv"));
}

#[test]
fn the_faults_reported_of_other_calculators_are_absent() {
    check(include_str!("cases/reported-faults.csv"));
}

#[test]
fn known_speeds_are_used_as_given() {
    check(include_str!("cases/known-speeds.csv"));
}

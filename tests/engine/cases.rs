//! Queries with the right answer: a range, a constant, or a text that a field holds or, after a `!`,
//! does not hold. A field may be a dotted path.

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
        let whole = crate::json(&query);
        let answer = whole.pointer(&format!("/{}", field.replace('.', "/"))).expect(&field);
        let holds = match (serde_json::from_str(&low), high.parse()) {
            (Ok(Value::Number(low)), Ok(high)) => {
                (low.as_f64()..=Some(high)).contains(&answer.as_f64())
            }
            (Ok(exact @ (Value::Null | Value::Bool(_))), _) => *answer == exact,
            _ => answer.to_string().contains(low.trim_start_matches('!')) != low.starts_with('!'),
        };
        assert!(holds, "{query}: {field} is {answer}");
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

#[test]
fn every_part_of_the_answer_speaks_of_the_whole_job() {
    check(include_str!("cases/one-answer.csv"));
}

#[test]
fn files_are_as_large_as_their_owners_report() {
    check(include_str!("cases/file-sizes.csv"));
}

#[test]
fn runtimes_behave_as_their_source_says() {
    check(include_str!("cases/runtimes.csv"));
}

#[test]
fn deployments_take_the_load_that_they_should() {
    check(include_str!("cases/serving.csv"));
}

#[test]
fn speeds_are_near_those_that_owners_report() {
    check(include_str!("cases/owners-speeds.csv"));
}

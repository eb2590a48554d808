//! What a writer's choices in the Share dialog come to.

use super::controls::place_in;
use super::results_shown;
use crate::answer::SetupAnswer;
use crate::scenario::{Among, Changes, Key, Offered, Scenario, Settings, Value, View};

/// The scenario as an embed, with these keys of the page and these inputs.
pub fn framed(scenario: &Scenario, page: &Changes, offered: &[Offered]) -> Scenario {
    let items: Vec<String> = offered.iter().map(Offered::to_string).collect();
    let edit = Value::read_unnamed(Key::Editable, &items.join(",")).ok().flatten();
    let mut framed = scenario.changed(0, &page.clone().and_maybe(Key::Editable, edit));
    if results_shown(&framed.first).is_none() {
        framed.first.set(Key::View, None);
    }
    framed
}

/// The inputs that most writers offer in this view, and any others that are offered already.
pub fn usual_inputs(settings: &Settings) -> Vec<Key> {
    #[rustfmt::skip]
    let usual: &[Key] = match settings.view() {
        View::Models => &[Key::Device, Key::Runtime, Key::Ram, Key::MinContext, Key::MinDecode],
        View::Find => &[Key::Model, Key::Quant, Key::Budget, Key::Prompt, Key::MinDecode],
        View::Serve => &[Key::Model, Key::Rate, Key::MaxWait, Key::Prompt, Key::Output],
        _ => &[
            Key::Model, Key::Quant, Key::Params, Key::Device, Key::Gpus, Key::Bandwidth,
            Key::Prompt, Key::Output, Key::Context, Key::Batch,
        ],
    };
    let others = settings.offered().into_iter().map(|it| it.key).filter(|key| !usual.contains(key));
    usual.iter().copied().chain(others).collect()
}

/// A number as the writer typed it. The error is a sentence.
pub fn number(key: Key, text: &str) -> Result<f64, String> {
    match Value::read_unnamed(key, text) {
        Ok(Some(Value::Number(number))) => Ok(number),
        Ok(_) => Err("Type a number.".into()),
        Err(problem) => Err(format!("{}.", problem.cause)),
    }
}

/// A slider between two typed ends. The error is a sentence.
pub fn range(key: Key, low: &str, high: &str) -> Result<Among, String> {
    let (low, high) = (number(key, low)?, number(key, high)?);
    if low >= high {
        return Err("The second end must be the greater.".into());
    }
    Ok(Among::Range(low, high))
}

/// What a list starts as: the writer's own value.
pub fn first_list(key: Key, written: &SetupAnswer) -> Vec<Value> {
    match written.in_force(key) {
        // A link lists single presets. A frame adds the writer's own mix of cards by itself.
        Some(Value::Devices(cards)) if cards.len() > 1 => Vec::new(),
        own => own.into_iter().collect(),
    }
}

/// The list with one more value. Numbers go in their order, and anything else last. The error is
/// a sentence.
pub fn with_value(mut list: Vec<Value>, value: Value) -> Result<Vec<Value>, String> {
    if list.contains(&value) {
        return Err("That is in the list already.".into());
    }
    if list.len() == Offered::MOST_LISTED {
        return Err(format!("A list holds at most {} values.", Offered::MOST_LISTED));
    }
    list.insert(place_in(&list, &value).unwrap_or(list.len()), value);
    Ok(list)
}

//! The writer's setup, and the controls with which a reader moves away from it.

use super::ends;
use crate::advise::fixes::choosing_quant;
use crate::advise::presets;
use crate::answer::{Answer, SetupAnswer, stops};
use crate::catalog::{self, Catalog};
use crate::print::{count, tokens};
use crate::scenario::kind::Kind;
use crate::scenario::{Among, Changes, FIELDS, Field, Key, Offered, Settings, Value};

#[derive(Clone, Debug)]
pub struct Explorable {
    written: Answer,
    controls: Vec<Control>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Control {
    pub key: Key,
    pub form: Form,
}

/// The writer's own value is always among a list's, and among a slider's if it lies between its ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    Slider(Vec<f64>),
    List(Vec<Value>),
    /// The calculator's own: a picker, a menu or a box.
    Field,
}

impl Explorable {
    pub fn of(written: &Answer) -> Self {
        let offered = written.first().settings().offered();
        let controls = offered.into_iter().map(|it| Control::of(it, written.first())).collect();
        Self { written: written.clone(), controls }
    }

    pub fn written(&self) -> &Answer {
        &self.written
    }

    pub fn controls(&self) -> &[Control] {
        &self.controls
    }

    /// What a choice from a list changes. The writer's own preset comes back with all that the
    /// writer said of it, and a preset leaves the reader's other lists as they are.
    pub fn choosing(&self, key: Key, value: &Value, now: &Settings) -> Changes {
        let written = self.written.first();
        let mut changes = match value {
            Value::Quant(quant) => choosing_quant(quant),
            _ if matches!(key, Key::Model | Key::Device) => {
                presets::choosing(key, value.clone(), now)
            }
            _ => return Changes::of(key, value.clone()),
        };
        let is_written = written.in_force(key).as_ref() == Some(value);
        for (other, value) in written.settings().iter() {
            let has_gone = key.governs(*other) || (*other != key && changes.touches(*other));
            if is_written && has_gone && !(self.form(*other).is_some() && now.has(*other)) {
                changes = changes.and(*other, value.clone());
            }
        }
        for (other, value) in now.iter().filter(|(other, _)| key.governs(*other)) {
            let is_listed = matches!(self.form(*other), Some(Form::List(_)));
            if is_listed || (is_written && self.form(*other).is_some()) {
                changes = changes.and(*other, value.clone());
            }
        }
        changes
    }

    /// The writer's answer, and up to `most` that a reader can reach, spread over the controls.
    pub(super) fn reachable(&self, most: usize) -> Vec<Answer> {
        /// Being prime, it strides through the combinations without favouring any control's value.
        const STRIDE: usize = 10_007;
        let each = (most as f64).powf(1.0 / self.controls.len().max(1) as f64).max(2.0) as usize;
        // In the keys' own order, a preset is chosen before the numbers that it would replace.
        let control = |field: &Field| self.controls.iter().find(|it| it.key == field.key);
        let mut moves: Vec<_> =
            FIELDS.iter().filter_map(control).map(|it| (it.key, it.some_values(each))).collect();
        moves.retain(|(_, values)| !values.is_empty());
        if moves.is_empty() {
            return vec![self.written.clone()];
        }
        let combinations = moves.iter().fold(1_usize, |all, it| all.saturating_mul(it.1.len()));
        let answer = |sample: usize| {
            let (mut scenario, mut digits) = (self.written.scenario().clone(), sample * STRIDE);
            for (key, values) in &moves {
                // Counting down, the first sample has every control at its far end.
                let value = &values[values.len() - 1 - digits % values.len()];
                scenario = scenario.changed(0, &self.choosing(*key, value, &scenario.first));
                digits /= values.len();
            }
            Answer::of(&scenario).ok()
        };
        [self.written.clone()]
            .into_iter()
            .chain((0..combinations.min(most)).filter_map(answer))
            .collect()
    }

    fn form(&self, key: Key) -> Option<&Form> {
        self.controls.iter().find(|control| control.key == key).map(|control| &control.form)
    }
}

impl Control {
    pub fn of(Offered { key, among }: Offered, written: &SetupAnswer) -> Self {
        let own = written.in_force(key);
        let ends = match among {
            Among::List(mut values) => {
                if let Some(own) = own.filter(|own| !values.contains(own)) {
                    values.insert(place_in(&values, &own).unwrap_or(0), own);
                }
                return Self { key, form: Form::List(values) };
            }
            Among::Range(low, high) => Some((low, high)),
            Among::Any => ends::usual(key, written),
        };
        let Some((low, high)) = ends else { return Self { key, form: Form::Field } };
        let mut stops = stops::between(key, low, high);
        if let Some(Value::Number(own)) = own
            && (low..high).contains(&own)
            && !stops.contains(&own)
        {
            stops.insert(stops.partition_point(|stop| *stop < own), own);
        }
        Self { key, form: Form::Slider(stops) }
    }

    /// All that it offers or, for a picker or a menu, could offer. A box for text has none.
    pub fn values(&self) -> Vec<Value> {
        let catalog = Catalog::figures();
        match (&self.form, self.key.field().kind) {
            (Form::Slider(stops), _) => stops.iter().map(|stop| Value::Number(*stop)).collect(),
            (Form::List(values), _) => values.clone(),
            (_, Kind::Choice(choices)) => choices.iter().map(|choice| choice.0.into()).collect(),
            (_, Kind::Model) => catalog.models.iter().map(Value::Model).collect(),
            (_, Kind::Quant) => catalog.quants.iter().map(Value::Quant).collect(),
            (_, Kind::Devices) => catalog.devices.iter().map(Value::from).collect(),
            _ => Vec::new(),
        }
    }

    /// Evenly spread, with both ends. A list is short enough to give whole.
    fn some_values(&self, most: usize) -> Vec<Value> {
        let all = self.values();
        if matches!(self.form, Form::List(_)) || all.len() <= most {
            return all;
        }
        (0..most).map(|place| all[place * (all.len() - 1) / (most - 1)].clone()).collect()
    }
}

/// Where a number goes in a list, before the first that is greater. `None` for any other value.
pub(super) fn place_in(list: &[Value], value: &Value) -> Option<usize> {
    let Value::Number(number) = value else { return None };
    Some(list.iter().take_while(|it| matches!(it, Value::Number(other) if other < number)).count())
}

/// What a list calls a value: "RTX 4090", "By tensor", "32K" or "936 GB/s".
pub fn name_in_list(key: Key, value: &Value) -> String {
    match (value, key.field().kind) {
        (Value::Number(number), Kind::Tokens(..)) => tokens(*number),
        (Value::Number(number), Kind::Number(unit, ..)) => match unit.symbol {
            "$" => format!("${}", count(*number)),
            "%" => format!("{}%", count(*number)),
            symbol => format!("{} {symbol}", count(*number)),
        },
        (Value::Number(number), _) => count(*number),
        (Value::Choice(id), Kind::Choice(choices)) => catalog::by_id(choices, id).1.into(),
        _ => value.title(),
    }
}

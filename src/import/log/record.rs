//! The named values that belong to one run, and the scanner for labelled lines.

use super::number;

/// No value in a timing line is longer.
const MAX_VALUE_BYTES: usize = 160;

/// Bounds the memory that a log of nothing but labels can take.
const MAX_RECORDS: usize = 16_384;

#[derive(Default)]
pub struct Record<'a> {
    pub fields: Vec<(&'a str, &'a str)>,
}

impl<'a> Record<'a> {
    /// The value under the first of `keys` that has one. `keys` are parted by `|`.
    pub fn text(&self, keys: &str) -> Option<&'a str> {
        keys.split('|').find_map(|key| {
            let mut fields = self.fields.iter();
            let found =
                fields.find(|(name, value)| name.eq_ignore_ascii_case(key) && !value.is_empty());
            found.map(|(_, value)| *value)
        })
    }

    pub fn has(&self, keys: &str) -> bool {
        self.text(keys).is_some()
    }

    pub fn decimal(&self, keys: &str) -> Option<f64> {
        number::decimal(self.text(keys)?)
    }

    pub fn count(&self, keys: &str) -> Option<f64> {
        number::count(self.text(keys)?)
    }

    pub fn rate(&self, keys: &str) -> Option<f64> {
        number::rate(self.text(keys)?)
    }

    /// A rate that is followed by its unit, and so was not cut through.
    pub fn rate_in(&self, keys: &str, unit: &str) -> Option<f64> {
        number::rate(number::before(self.text(keys)?, unit))
    }

    pub fn count_of(&self, keys: &str, unit: &str) -> Option<f64> {
        number::count(number::before(self.text(keys)?, unit))
    }
}

/// Finds `labels`, given in the order in which a tool prints them, wherever they stand in a line.
/// A value runs to the next label or the line's end, and a label out of order begins a new record.
pub fn labelled<'a>(text: &'a str, labels: &[&'a str]) -> Vec<Record<'a>> {
    let mut hits = Vec::new();
    for (order, label) in labels.iter().enumerate() {
        hits.extend(
            text.match_indices(label).map(|(start, _)| (start, start + label.len(), order)),
        );
    }
    hits.sort_unstable();
    // "prompt eval time" holds "eval time".
    hits.dedup_by(|(start, ..), (_, earlier_end, _)| start < earlier_end);

    let mut records: Vec<Record> = Vec::new();
    let mut last_order = usize::MAX;
    for (index, &(_, end, order)) in hits.iter().enumerate() {
        let next = hits.get(index + 1).map_or(text.len(), |(start, ..)| *start);
        let field = (labels[order], value(&text[end..next]));
        match records.last_mut() {
            Some(record) if order > last_order => record.fields.push(field),
            _ => push_latest(&mut records, Record { fields: vec![field] }),
        }
        last_order = order;
    }
    records
}

/// Adds to a list that forgets its older half whenever it is full.
pub fn push_latest<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MAX_RECORDS {
        list.drain(..MAX_RECORDS / 2);
    }
    list.push(item);
}

fn value(after_label: &str) -> &str {
    let start = after_label.trim_start_matches([':', '=', ' ', '\t']);
    let start = &start[..start.floor_char_boundary(MAX_VALUE_BYTES)];
    start.lines().next().unwrap_or_default()
}

//! Models that are split over several files.

use std::collections::BTreeSet;

use super::Header;
use crate::import::{Refusal, Result, names};

const MAX_SHARDS: usize = 2000;

/// The paths of all a model's shards, given any one of them; just `path` if it is not split.
pub fn shard_names(path: &str) -> Vec<String> {
    match names::shard(path) {
        Some(names::Shard { before, count, extension }) if count <= MAX_SHARDS => (1..=count)
            .map(|number| format!("{before}-{number:05}-of-{count:05}{extension}"))
            .collect(),
        _ => vec![path.to_owned()],
    }
}

/// The shard with the model's metadata, provided that every shard is there exactly once.
pub fn first_of_whole_set(headers: &[Header]) -> Result<&Header> {
    let count = shard_count(headers.first().ok_or(Refusal::Empty)?);
    if count > MAX_SHARDS {
        let (claimed, limit) = (count as u64, MAX_SHARDS as u64);
        return Err(Refusal::TooMany { what: "shards", claimed, limit });
    }
    if headers.iter().any(|header| shard_count(header) != count) {
        return Err(Refusal::ShardsMismatched("they disagree on the number of shards"));
    }
    if count == 1 && headers.len() > 1 {
        return Err(Refusal::ShardsMismatched("each is a whole file, so choose one"));
    }
    check_numbers(headers, count)?;
    let first = headers.iter().find(|header| number(header) == 1).ok_or(Refusal::Empty)?;
    check_tensors(headers, first)?;
    Ok(first)
}

fn check_numbers(headers: &[Header], count: usize) -> Result<()> {
    let mut missing: BTreeSet<usize> = (1..=count).collect();
    for number in headers.iter().map(number) {
        if number > count {
            return Err(Refusal::ShardsMismatched("a shard's number is beyond their count"));
        }
        if !missing.remove(&number) {
            return Err(Refusal::ShardRepeated(number));
        }
    }
    let mut listed: Vec<String> = missing.iter().take(8).map(usize::to_string).collect();
    if missing.len() > listed.len() {
        listed.push(format!("and {} more", missing.len() - listed.len()));
    }
    if missing.is_empty() {
        Ok(())
    } else {
        Err(Refusal::ShardsMissing { count, missing: listed.join(", ") })
    }
}

fn check_tensors(headers: &[Header], first: &Header) -> Result<()> {
    let tensors = || headers.iter().flat_map(|header| &header.tensors);
    let names: BTreeSet<&str> = tensors().map(|tensor| tensor.name.as_str()).collect();
    let repeated = names.len() < tensors().count();
    if shard_count(first) == 1 {
        let damaged = Refusal::GgufDamaged("two tensors have the same name".into());
        return if repeated { Err(damaged) } else { Ok(()) };
    }
    let mut stated =
        headers.iter().filter_map(|header| header.metadata.number("split.tensors.count"));
    if repeated || stated.any(|stated| stated != names.len() as f64) {
        return Err(Refusal::ShardsMismatched("their tensors do not add up to one model's"));
    }
    Ok(())
}

/// A file that was merged from shards says 0.
fn shard_count(header: &Header) -> usize {
    (header.metadata.number("split.count").unwrap_or(1.0) as usize).max(1)
}

/// Counted from 1, as file names count.
fn number(header: &Header) -> usize {
    (header.metadata.number("split.no").unwrap_or(0.0) as usize).saturating_add(1)
}

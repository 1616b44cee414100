//! Counting the entries of a selection, and picking its newest.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::order::file_order;
use super::ranking::as_shards;
use super::selection::Selection;
use crate::index::IndexShard;
use crate::model::{Entry, Kind, Result, Time};
use crate::search::{self, Address, Admission, Shard};

pub fn count_by_kind(shards: &[IndexShard], selection: &Selection) -> BTreeMap<Kind, usize> {
    let mut counts = [0; Kind::ALL.len()];
    for (shard, slots) in shards.iter().enumerate() {
        for slot in 0..slots.stats().len() as u32 {
            if let Some(kind) = selection.kind_at(Address { shard, slot }) {
                counts[kind as usize] += 1;
            }
        }
    }
    Kind::ALL
        .iter()
        .copied()
        .zip(counts)
        .filter(|(_, count)| *count > 0)
        .collect()
}

/// Returns the newest `limit` entries of a selection past the `skip` newest, oldest first.
pub fn newest(
    shards: &[IndexShard],
    selection: &Selection,
    skip: usize,
    limit: usize,
) -> Result<Vec<Arc<Entry>>> {
    if limit == 0 {
        return Ok(Vec::new());
    }
    let times = shards
        .iter()
        .map(Shard::sort_times)
        .collect::<Result<Vec<_>>>()?;
    let time_of = |address: Address| {
        selection
            .admits_slot(address)
            .then(|| times[address.shard][address.slot as usize])
    };
    let (start, ties_to_skip) = start_of_page(shards, time_of, skip);
    let time_from_start = |address| time_of(address).filter(|time| *time <= start);
    let newest_first = search::newest(
        &as_shards(shards),
        time_from_start,
        ties_to_skip + limit,
        file_order,
        |_| Ok(true),
    )?;
    Ok(newest_first
        .into_iter()
        .skip(ties_to_skip)
        .rev()
        .map(|found| found.entry)
        .collect())
}

/// Returns the time of the first entry past the `skip` newest, and how many of those share it.
fn start_of_page(
    shards: &[IndexShard],
    time_of: impl Fn(Address) -> Option<Time>,
    skip: usize,
) -> (Time, usize) {
    if skip == 0 {
        return (Time::LATEST, 0);
    }
    let mut times: Vec<Time> = Vec::new();
    for (shard, slots) in shards.iter().enumerate() {
        let slots = 0..slots.stats().len() as u32;
        times.extend(slots.filter_map(|slot| time_of(Address { shard, slot })));
    }
    if skip >= times.len() {
        return (Time::LATEST, skip);
    }
    let (skipped, start, _) = times.select_nth_unstable_by(skip, |one, other| other.cmp(one));
    (*start, skipped.iter().filter(|time| *time == start).count())
}

//! Counting the entries of a selection, and picking its newest.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::order::file_order;
use super::ranking::as_shards;
use super::selection::Selection;
use crate::index::IndexShard;
use crate::model::{Entry, Kind, Result};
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

/// Returns the newest `limit` entries of a selection, oldest first.
pub fn newest(
    shards: &[IndexShard],
    selection: &Selection,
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
    let newest_first =
        search::newest(&as_shards(shards), time_of, limit, file_order, |_| Ok(true))?;
    Ok(newest_first
        .into_iter()
        .rev()
        .map(|found| found.entry)
        .collect())
}

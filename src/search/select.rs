//! Picking the first few of many slots, while reading as few entries as possible.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use super::shard::Shard;
use crate::model::{Entry, Result, Time};

/// With more ties than this, loading every slot's time costs less than reading their entries.
const MAX_TIES_READ: usize = 100;
/// How much larger each batch is than the last, when a filter has turned too many away.
const BATCH_GROWTH: usize = 8;

/// A slot, and the index of its shard among those that are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub shard: usize,
    pub slot: u32,
}

pub struct Match {
    pub address: Address,
    pub entry: Arc<Entry>,
    pub score: f32,
}

#[derive(Clone, Copy)]
struct KeyedAddress {
    /// The highest comes first.
    key: i64,
    address: Address,
}

/// Returns the `limit` best slots that have a score and that `admits` lets through. Of two with
/// one score the newer is the better, so the order is the same in every process.
///
/// `admits` may be slow: it is asked only of an entry that would make the list.
pub fn best(
    shards: &[&dyn Shard],
    score_of: impl Fn(Address) -> Option<f32>,
    limit: usize,
    mut admits: impl FnMut(Address, &Entry) -> Result<bool>,
) -> Result<Vec<Match>> {
    // Floats that are not negative sort as their bits do.
    let key_of = |address| score_of(address).map(|score| i64::from(score.to_bits()));
    let mut matches = Vec::new();
    for ties in TiedGroups::new(shards, key_of, limit) {
        for same_time in split_by_time(shards, ties)? {
            let mut group = read_entries(shards, &same_time)?;
            group.sort_by(|one, other| search_order(&other.entry, &one.entry));
            for mut found in group {
                if matches.len() < limit && admits(found.address, &found.entry)? {
                    found.score = score_of(found.address).unwrap_or_default();
                    matches.push(found);
                }
            }
            if matches.len() == limit {
                return Ok(matches);
            }
        }
    }
    Ok(matches)
}

/// Returns the `limit` newest slots that have a time and that `admits` lets through, newest
/// first. `tie_order` sorts entries of one time from the older to the newer.
pub fn newest(
    shards: &[&dyn Shard],
    time_of: impl Fn(Address) -> Option<Time>,
    limit: usize,
    tie_order: fn(&Entry, &Entry) -> Ordering,
    mut admits: impl FnMut(&Entry) -> Result<bool>,
) -> Result<Vec<Match>> {
    let mut matches = Vec::new();
    for ties in TiedGroups::new(shards, |address| time_of(address).map(Time::millis), limit) {
        let mut group = read_entries(shards, &ties)?;
        group.sort_by(|one, other| tie_order(&other.entry, &one.entry));
        for found in group {
            if matches.len() < limit && admits(&found.entry)? {
                matches.push(found);
            }
        }
        if matches.len() == limit {
            break;
        }
    }
    Ok(matches)
}

/// Sorts by time, and then by file and position.
pub fn search_order(one: &Entry, other: &Entry) -> Ordering {
    let one_key = (one.time, one.file(), one.location.range.start);
    one_key.cmp(&(other.time, other.file(), other.location.range.start))
}

fn read_entries(shards: &[&dyn Shard], addresses: &[Address]) -> Result<Vec<Match>> {
    let mut matches = Vec::with_capacity(addresses.len());
    for &address in addresses {
        let entry = shards[address.shard].entry(address.slot)?;
        matches.push(Match {
            address,
            entry,
            score: 0.0,
        });
    }
    Ok(matches)
}

/// Splits many ties into groups of one time each, the newest first. A few stay one group.
fn split_by_time(shards: &[&dyn Shard], ties: Vec<Address>) -> Result<Vec<Vec<Address>>> {
    if ties.len() <= MAX_TIES_READ {
        return Ok(vec![ties]);
    }
    let mut candidates = Vec::with_capacity(ties.len());
    for address in ties {
        let shard = shards[address.shard];
        let slot = address.slot as usize;
        let time = shard.stats()[slot].own_time(shard.sort_times()?[slot]);
        candidates.push(KeyedAddress {
            key: time.unwrap_or(Time::EARLIEST).millis(),
            address,
        });
    }
    Ok(group_by_key(candidates))
}

/// Returns the addresses in groups of equal key, the highest key first.
fn group_by_key(mut candidates: Vec<KeyedAddress>) -> Vec<Vec<Address>> {
    candidates.sort_unstable_by_key(|candidate| Reverse(candidate.key));
    let groups = candidates.chunk_by(|one, other| one.key == other.key);
    groups
        .map(|group| group.iter().map(|candidate| candidate.address).collect())
        .collect()
}

/// Yields the slots that have a key in groups of equal key, the highest first. It sorts only a
/// batch at a time, as most callers stop within the first.
struct TiedGroups<'a, F> {
    shards: &'a [&'a dyn Shard],
    key_of: F,
    batch: std::vec::IntoIter<Vec<Address>>,
    batch_size: usize,
    /// The highest key that no batch has had yet. `None` when there are no more.
    ceiling: Option<i64>,
}

impl<'a, F: Fn(Address) -> Option<i64>> TiedGroups<'a, F> {
    fn new(shards: &'a [&'a dyn Shard], key_of: F, batch_size: usize) -> Self {
        let ceiling = (batch_size > 0).then_some(i64::MAX);
        Self {
            shards,
            key_of,
            batch: Vec::new().into_iter(),
            batch_size,
            ceiling,
        }
    }

    /// Returns at least `batch_size` of the highest candidates up to `ceiling`, with all their
    /// ties, and sets the ceiling for the next batch.
    fn next_batch(&mut self, ceiling: i64) -> Vec<KeyedAddress> {
        let mut kept = Vec::new();
        let mut floor = i64::MIN;
        let mut trim_at = self.batch_size.saturating_mul(2);
        for (shard, slots) in self.shards.iter().enumerate() {
            // Later slots tend to be newer, so starting with them raises the floor soonest.
            for slot in (0..slots.stats().len() as u32).rev() {
                let address = Address { shard, slot };
                let Some(key) = (self.key_of)(address) else {
                    continue;
                };
                if key < floor || key > ceiling {
                    continue;
                }
                kept.push(KeyedAddress { key, address });
                if kept.len() >= trim_at {
                    floor = keep_highest(&mut kept, self.batch_size);
                    trim_at = 2 * kept.len();
                }
            }
        }
        self.ceiling = floor.checked_sub(1);
        self.batch_size = self.batch_size.saturating_mul(BATCH_GROWTH);
        kept
    }
}

impl<F: Fn(Address) -> Option<i64>> Iterator for TiedGroups<'_, F> {
    type Item = Vec<Address>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.batch.len() == 0 {
            let candidates = self.next_batch(self.ceiling?);
            self.batch = group_by_key(candidates).into_iter();
        }
        self.batch.next()
    }
}

/// Keeps the `count` highest candidates and their ties. Returns the lowest key that is kept.
fn keep_highest(candidates: &mut Vec<KeyedAddress>, count: usize) -> i64 {
    let (_, last, _) = candidates.select_nth_unstable_by_key(count - 1, |one| Reverse(one.key));
    let floor = last.key;
    candidates.retain(|candidate| candidate.key >= floor);
    floor
}

//! One area's index as search reads it, and the `shard` table that sums it up.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};

use super::area::{Area, slot_of};
use super::attribute::Attribute;
use super::attribute_table;
use super::entries;
use super::error::{IndexError, IndexResult};
use super::files::BucketSums;
use super::segment::{self, STATS, TIMES, WORDS};
use crate::model::{Entry, Glob, Id, Result, Scope, Time};
use crate::search::{DocStats, Posting, Shard, Spelling, Totals};
use crate::store::Store;

/// A row of the `shard` table. schema.sql describes its columns.
#[derive(Clone, PartialEq, Eq)]
pub struct ShardHeader {
    pub epoch: i64,
    pub version: i64,
    pub slots: u32,
    pub dead_slots: u32,
    pub buckets: BucketSums,
}

impl ShardHeader {
    pub fn empty() -> Self {
        Self {
            epoch: fastrand::i64(..),
            version: 0,
            slots: 0,
            dead_slots: 0,
            buckets: BucketSums::empty(),
        }
    }

    pub fn read(db: &Connection, area: Area) -> IndexResult<Self> {
        let mut select = db.prepare_cached(
            "SELECT epoch, version, slots, dead_slots, buckets FROM shard WHERE area = ?",
        )?;
        let mut rows = select.query([area.number()])?;
        let Some(row) = rows.next()? else {
            return Ok(Self::empty());
        };
        Ok(Self {
            epoch: row.get(0)?,
            version: row.get(1)?,
            slots: row.get(2)?,
            dead_slots: row.get(3)?,
            buckets: BucketSums::from_bytes(
                row.get_ref(4)?.as_blob().map_err(IndexError::damaged)?,
            )?,
        })
    }

    pub fn write(&self, db: &Connection, area: Area) -> IndexResult<()> {
        let buckets = self.buckets.to_bytes();
        db.prepare_cached("INSERT OR REPLACE INTO shard VALUES (?, ?, ?, ?, ?, ?)")?
            .execute(params![
                area.number(),
                self.epoch,
                self.version,
                self.slots,
                self.dead_slots,
                buckets
            ])?;
        Ok(())
    }
}

/// What is kept in memory of one version of a shard, so that a server reads it once.
pub struct ShardArrays {
    epoch: i64,
    version: i64,
    /// The first slot of each segment.
    segments: Vec<u32>,
    stats: Vec<DocStats>,
    totals: Totals,
    /// These two are loaded by the first query that needs them.
    sort_times: OnceCell<Vec<Time>>,
    vocabulary: OnceCell<Vec<Spelling>>,
}

impl ShardArrays {
    pub fn load(db: &Connection, area: Area) -> IndexResult<Self> {
        let header = ShardHeader::read(db, area)?;
        let mut segments = Vec::new();
        let mut stats = Vec::with_capacity(header.slots as usize);
        segment::each_part(db, area, STATS, 0, |first_slot, bytes| {
            segments.push(first_slot);
            stats.extend(segment::decode_stats(bytes));
            Ok(())
        })?;
        if stats.len() != header.slots as usize {
            return Err(IndexError::damaged("slots are missing"));
        }
        Ok(Self {
            epoch: header.epoch,
            version: header.version,
            segments,
            totals: Totals::of(&stats),
            stats,
            sort_times: OnceCell::new(),
            vocabulary: OnceCell::new(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.stats.is_empty()
    }

    /// Returns whether no process has changed the shard since these were loaded.
    pub fn is_current(&self, db: &Connection, area: Area) -> IndexResult<bool> {
        let mut select = db.prepare_cached("SELECT version FROM shard WHERE area = ?")?;
        let version = select
            .query_row([area.number()], |row| row.get(0))
            .optional()?;
        Ok(version.unwrap_or(0) == self.version)
    }
}

/// One area of one store, within a read transaction.
pub struct IndexShard<'a> {
    pub(super) db: &'a Connection,
    pub(super) store: &'a Store,
    pub(super) area: Area,
    pub(super) arrays: &'a ShardArrays,
}

impl IndexShard<'_> {
    pub fn scope(&self) -> Scope {
        self.store.scope()
    }

    pub fn area(&self) -> Area {
        self.area
    }

    /// Returns the attributes that tie an entry to one of `paths` by a glob, on either side.
    pub fn glob_matches(&self, paths: &[String]) -> Result<Vec<Attribute>> {
        let mut matches = attribute_table::globs_matching(self.db, paths)?;
        for glob in paths.iter().filter_map(|path| Glob::new(path)) {
            matches.extend(attribute_table::anchors_matching(self.db, &glob)?);
        }
        Ok(matches)
    }

    pub fn slots_with(&self, attribute: &Attribute) -> Result<Vec<u32>> {
        Ok(self.own_slots(attribute_table::keys_with(self.db, attribute)?))
    }

    /// Returns the entries that have an attribute, each with the time that it sorts by.
    pub fn timed_entries_with(&self, attribute: &Attribute) -> Result<Vec<(Time, Arc<Entry>)>> {
        let mut found = Vec::new();
        for slot in self.slots_with(attribute)? {
            let entry = self.entry(slot)?;
            let sort_time = match entry.time {
                Some(time) => time,
                None => self.sort_times()?[slot as usize],
            };
            found.push((sort_time, entry));
        }
        Ok(found)
    }

    pub fn slots_with_id(&self, id: Id) -> Result<Vec<u32>> {
        Ok(self.own_slots(entries::keys_with_id(self.db, id)?))
    }

    fn own_slots(&self, keys: Vec<i64>) -> Vec<u32> {
        let first = self.area.key(0);
        let own = first..first + self.arrays.stats.len() as i64;
        keys.into_iter()
            .filter(|key| own.contains(key))
            .map(slot_of)
            .collect()
    }

    fn read_sort_times(&self) -> IndexResult<Vec<Time>> {
        let mut times = Vec::with_capacity(self.arrays.stats.len());
        segment::each_part(self.db, self.area, TIMES, 0, |_, bytes| {
            times.extend(segment::decode_times(bytes));
            Ok(())
        })?;
        if times.len() != self.arrays.stats.len() {
            return Err(IndexError::damaged("times are missing"));
        }
        Ok(times)
    }

    fn read_vocabulary(&self) -> IndexResult<Vec<Spelling>> {
        let mut parts = Vec::new();
        segment::each_part(self.db, self.area, WORDS, 0, |_, bytes| {
            parts.push(bytes.to_vec());
            Ok(())
        })?;
        // Most words are in most segments.
        let mut words = HashSet::new();
        for part in &parts {
            words.extend(segment::decode_words(part)?);
        }
        Ok(words.into_iter().map(Spelling::of).collect())
    }

    fn read_postings(&self, term: &str) -> IndexResult<Vec<Posting>> {
        let mut select = self
            .db
            .prepare_cached("SELECT list FROM posting WHERE first_key = ? AND term = ?")?;
        let stats = &self.arrays.stats[..];
        let mut postings = Vec::new();
        for &first_slot in &self.arrays.segments {
            let mut rows = select.query(params![self.area.key(first_slot), term])?;
            let Some(row) = rows.next()? else { continue };
            let list = row.get_ref(0)?.as_blob().map_err(IndexError::damaged)?;
            postings.reserve(list.len());
            let decoded = segment::decode_postings(first_slot, list, |posting| {
                if stats
                    .get(posting.slot as usize)
                    .is_some_and(|doc| doc.is_live())
                {
                    postings.push(posting);
                }
            });
            decoded.ok_or_else(|| IndexError::damaged("postings are cut short"))?;
        }
        Ok(postings)
    }
}

impl Shard for IndexShard<'_> {
    fn epoch(&self) -> u64 {
        self.arrays.epoch.cast_unsigned()
    }

    fn stats(&self) -> &[DocStats] {
        &self.arrays.stats
    }

    fn totals(&self) -> Totals {
        self.arrays.totals
    }

    fn sort_times(&self) -> Result<&[Time]> {
        Ok(get_or_read(&self.arrays.sort_times, || {
            self.read_sort_times()
        })?)
    }

    fn postings(&self, term: &str) -> Result<Vec<Posting>> {
        Ok(self.read_postings(term)?)
    }

    fn vocabulary(&self) -> Result<&[Spelling]> {
        Ok(get_or_read(&self.arrays.vocabulary, || {
            self.read_vocabulary()
        })?)
    }

    fn entry(&self, slot: u32) -> Result<Arc<Entry>> {
        Ok(entries::read(self.db, self.store, self.area.key(slot))?)
    }
}

/// Returns the value in `cell`, which `read` gives if there is none yet.
pub fn get_or_read<T>(
    cell: &OnceCell<T>,
    read: impl FnOnce() -> IndexResult<T>,
) -> IndexResult<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = read()?;
    Ok(cell.get_or_init(|| value))
}

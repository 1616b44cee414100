//! Segments: runs of slots that were indexed together, with their postings and statistics.
//!
//! A write adds one small segment, and small ones are merged into larger ones as they gather, as
//! in Lucene. So adding an entry never rewrites the long postings of a common word.

use std::collections::{BTreeMap, HashMap};

use integer_encoding::VarInt;
use rusqlite::{Connection, params};

use super::area::{Area, slot_of};
use super::error::{IndexError, IndexResult};
use crate::model::{Entry, Time};
use crate::search::{DocStats, Posting, each_indexed_word, is_stemmed, term_of};

/// A segment is built in memory, and is written out when it has this many postings or slots.
const MAX_POSTINGS: usize = 2_000_000;
const MAX_SLOTS: usize = 65_536;
/// A segment is merged with those after it once they are this many times its size together.
const MERGE_RATIO: u32 = 3;
/// A call waits for the merge that it sets off, so none is larger than this.
const MAX_MERGED_SLOTS: u32 = 16_384;

/// The three parts of a segment beside its postings.
pub const STATS: &str = "stats";
pub const TIMES: &str = "times";
pub const WORDS: &str = "words";

/// A segment that is being built.
pub struct SegmentBuilder {
    first_slot: u32,
    stats: Vec<DocStats>,
    sort_times: Vec<Time>,
    /// Each word and each term, with the index of its postings in `lists`. A word is stemmed once.
    words: HashMap<String, usize>,
    terms: BTreeMap<String, usize>,
    lists: Vec<Vec<Posting>>,
    posting_count: usize,
}

impl SegmentBuilder {
    pub fn starting_at(first_slot: u32) -> Self {
        Self {
            first_slot,
            stats: Vec::new(),
            sort_times: Vec::new(),
            words: HashMap::new(),
            terms: BTreeMap::new(),
            lists: Vec::new(),
            posting_count: 0,
        }
    }

    pub fn next_slot(&self) -> u32 {
        self.first_slot + self.stats.len() as u32
    }

    pub fn is_full(&self) -> bool {
        self.stats.len() >= MAX_SLOTS || self.posting_count >= MAX_POSTINGS
    }

    /// Adds the words of the entry that will take the next slot, and returns its length.
    pub fn add_words(&mut self, entry: &Entry) -> u32 {
        let slot = self.next_slot();
        each_indexed_word(entry, |word, count| {
            let index = self.list_of_word(word);
            match self.lists[index].last_mut() {
                Some(last) if last.slot == slot => last.count += count,
                _ => {
                    self.lists[index].push(Posting { slot, count });
                    self.posting_count += 1;
                }
            }
        })
    }

    pub fn add_slot(&mut self, stats: DocStats, sort_time: Time) {
        self.stats.push(stats);
        self.sort_times.push(sort_time);
    }

    fn list_of_word(&mut self, word: &str) -> usize {
        if let Some(index) = self.words.get(word) {
            return *index;
        }
        let index = self.list_of_term(term_of(word).into_owned());
        self.words.insert(word.into(), index);
        index
    }

    fn list_of_term(&mut self, term: String) -> usize {
        *self.terms.entry(term).or_insert_with(|| {
            self.lists.push(Vec::new());
            self.lists.len() - 1
        })
    }

    pub fn write(&self, db: &Connection, area: Area) -> IndexResult<()> {
        if self.stats.is_empty() {
            return Ok(());
        }
        let first_key = area.key(self.first_slot);
        let mut insert = db.prepare_cached("INSERT INTO posting VALUES (?, ?, ?)")?;
        for (term, index) in &self.terms {
            let postings = &self.lists[*index];
            if !postings.is_empty() {
                insert.execute(params![
                    first_key,
                    term,
                    encode_postings(self.first_slot, postings)
                ])?;
            }
        }
        let mut words: Vec<&str> = self.words.keys().map(String::as_str).collect();
        words.retain(|word| is_stemmed(word));
        let times = self
            .sort_times
            .iter()
            .flat_map(|time| time.millis().to_le_bytes());
        let mut insert = db.prepare_cached("INSERT INTO segment VALUES (?, ?, ?)")?;
        insert.execute(params![STATS, first_key, encode_stats(&self.stats)])?;
        insert.execute(params![TIMES, first_key, times.collect::<Vec<u8>>()])?;
        insert.execute(params![WORDS, first_key, words.join(" ").as_bytes()])?;
        Ok(())
    }
}

/// Each posting is the gap from the last slot, doubled, and plus one if a count follows it.
fn encode_postings(first_slot: u32, postings: &[Posting]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2 * postings.len());
    let mut push = |number: u64| {
        let mut buffer = [0; 10];
        let length = number.encode_var(&mut buffer);
        bytes.extend_from_slice(&buffer[..length]);
    };
    let mut last_slot = first_slot;
    for posting in postings {
        let has_count = posting.count != 1;
        push(u64::from(posting.slot - last_slot) << 1 | u64::from(has_count));
        if has_count {
            push(posting.count.into());
        }
        last_slot = posting.slot;
    }
    bytes
}

/// Calls `take` with each posting of a segment's list. Returns `None` if the list is malformed.
pub fn decode_postings(
    first_slot: u32,
    mut bytes: &[u8],
    mut take: impl FnMut(Posting),
) -> Option<()> {
    let mut slot = first_slot;
    while !bytes.is_empty() {
        let gap = take_varint(&mut bytes)?;
        slot = slot.checked_add((gap >> 1) as u32)?;
        let count = if gap & 1 == 1 {
            take_varint(&mut bytes)? as u32
        } else {
            1
        };
        take(Posting { slot, count });
    }
    Some(())
}

#[inline]
fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let (number, length) = u64::decode_var(bytes)?;
    *bytes = &bytes[length..];
    Some(number)
}

fn encode_stats(stats: &[DocStats]) -> Vec<u8> {
    stats.iter().flat_map(|doc| doc.0.to_le_bytes()).collect()
}

pub fn decode_stats(bytes: &[u8]) -> impl Iterator<Item = DocStats> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|doc| DocStats(u32::from_le_bytes(*doc)))
}

pub fn decode_times(bytes: &[u8]) -> impl Iterator<Item = Time> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|time| Time::from_stored_millis(i64::from_le_bytes(*time)))
}

pub fn decode_words(bytes: &[u8]) -> IndexResult<impl Iterator<Item = &str>> {
    Ok(str::from_utf8(bytes)
        .map_err(IndexError::damaged)?
        .split_ascii_whitespace())
}

/// Calls `take` with the first slot and one part of each segment from `first_slot` on, in order.
pub fn each_part(
    db: &Connection,
    area: Area,
    part: &str,
    first_slot: u32,
    mut take: impl FnMut(u32, &[u8]) -> IndexResult<()>,
) -> IndexResult<()> {
    let mut select = db.prepare_cached(
        "SELECT first_key, data FROM segment
         WHERE part = ? AND first_key >= ? AND first_key < ? ORDER BY first_key",
    )?;
    let keys = area.keys_from(first_slot);
    let mut rows = select.query(params![part, keys.start, keys.end])?;
    while let Some(row) = rows.next()? {
        take(
            slot_of(row.get(0)?),
            row.get_ref(1)?.as_blob().map_err(IndexError::damaged)?,
        )?;
    }
    Ok(())
}

/// Returns the first slot of each segment, in order.
fn first_slots(db: &Connection, area: Area) -> IndexResult<Vec<u32>> {
    let mut select = db.prepare_cached(
        "SELECT first_key FROM segment
         WHERE part = ? AND first_key >= ? AND first_key < ? ORDER BY first_key",
    )?;
    let keys = area.keys_from(0);
    let slots = select.query_map(params![STATS, keys.start, keys.end], |row| {
        row.get(0).map(slot_of)
    })?;
    Ok(slots.collect::<Result<_, _>>()?)
}

/// Marks slots as dead in their segments' statistics. Their postings stay until a merge.
pub fn mark_dead(db: &Connection, area: Area, mut slots: Vec<u32>) -> IndexResult<()> {
    slots.sort_unstable();
    for first_slot in first_slots(db, area)?.into_iter().rev() {
        let within = slots.split_off(slots.partition_point(|slot| *slot < first_slot));
        if within.is_empty() {
            continue;
        }
        let first_key = area.key(first_slot);
        let bytes: Vec<u8> = db
            .prepare_cached("SELECT data FROM segment WHERE part = ? AND first_key = ?")?
            .query_row(params![STATS, first_key], |row| row.get(0))?;
        let mut stats: Vec<DocStats> = decode_stats(&bytes).collect();
        for slot in within {
            let doc = stats.get_mut((slot - first_slot) as usize);
            *doc.ok_or_else(|| IndexError::damaged("a slot is in no segment"))? = DocStats::DEAD;
        }
        db.prepare_cached("UPDATE segment SET data = ? WHERE part = ? AND first_key = ?")?
            .execute(params![encode_stats(&stats), STATS, first_key])?;
    }
    Ok(())
}

/// Merges the last segments of an area that has `slot_count` slots, if enough have gathered.
pub fn merge_if_due(db: &Connection, area: Area, slot_count: u32) -> IndexResult<()> {
    for pair in first_slots(db, area)?.windows(2) {
        let own_size = pair[1] - pair[0];
        let size_after = slot_count.saturating_sub(pair[1]);
        if own_size + size_after <= MAX_MERGED_SLOTS && size_after >= MERGE_RATIO * own_size {
            let merged = read_from(db, area, pair[0])?;
            delete_from(db, area, pair[0])?;
            return merged.write(db, area);
        }
    }
    Ok(())
}

/// Reads the segments from `first_slot` on as one, without the postings of dead slots.
fn read_from(db: &Connection, area: Area, first_slot: u32) -> IndexResult<SegmentBuilder> {
    let mut merged = SegmentBuilder::starting_at(first_slot);
    each_part(db, area, STATS, first_slot, |_, bytes| {
        merged.stats.extend(decode_stats(bytes));
        Ok(())
    })?;
    each_part(db, area, TIMES, first_slot, |_, bytes| {
        merged.sort_times.extend(decode_times(bytes));
        Ok(())
    })?;
    each_part(db, area, WORDS, first_slot, |_, bytes| {
        for word in decode_words(bytes)? {
            merged.list_of_word(word);
        }
        Ok(())
    })?;
    let mut select = db.prepare_cached(
        "SELECT first_key, term, list FROM posting
         WHERE first_key >= ? AND first_key < ? ORDER BY first_key",
    )?;
    let keys = area.keys_from(first_slot);
    let mut rows = select.query([keys.start, keys.end])?;
    while let Some(row) = rows.next()? {
        let index = merged.list_of_term(row.get(1)?);
        let list = row.get_ref(2)?.as_blob().map_err(IndexError::damaged)?;
        let decoded = decode_postings(slot_of(row.get(0)?), list, |posting| {
            let doc = merged.stats.get((posting.slot - first_slot) as usize);
            if doc.is_some_and(|doc| doc.is_live()) {
                merged.lists[index].push(posting);
            }
        });
        decoded.ok_or_else(|| IndexError::damaged("postings are cut short"))?;
    }
    Ok(merged)
}

/// Deletes the segments from `first_slot` on.
pub fn delete_from(db: &Connection, area: Area, first_slot: u32) -> IndexResult<()> {
    let keys = area.keys_from(first_slot);
    db.prepare_cached("DELETE FROM posting WHERE first_key >= ? AND first_key < ?")?
        .execute([keys.start, keys.end])?;
    for part in [STATS, TIMES, WORDS] {
        db.prepare_cached(
            "DELETE FROM segment WHERE part = ? AND first_key >= ? AND first_key < ?",
        )?
        .execute(params![part, keys.start, keys.end])?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postings_read_back_and_a_cut_list_is_refused() {
        let postings = [(7, 1), (8, 300), (70_000, 1), (u32::MAX, 2)]
            .map(|(slot, count)| Posting { slot, count });
        let bytes = encode_postings(7, &postings);
        let mut read = Vec::new();
        decode_postings(7, &bytes, |posting| read.push(posting)).unwrap();
        assert_eq!(read, postings);
        assert!(decode_postings(7, &bytes[..bytes.len() - 1], |_| {}).is_none());
    }
}

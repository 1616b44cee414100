//! Changing one area's index, a file at a time, within a transaction that the caller holds.

use std::collections::HashMap;

use rusqlite::Connection;
use xxhash_rust::xxh3::xxh3_64;

use super::area::{Area, slot_of};
use super::entries::{self, EntryRow, ParsedEntry};
use super::error::IndexResult;
use super::files::{self, FileRecord, Stamp};
use super::segment::{self, SegmentBuilder};
use super::shard::ShardHeader;
use crate::model::Entry;
use crate::search::{DocStats, ends_in_question};
use crate::store::LoadedFile;
use crate::triggers::has_triggers;

/// Journal entries further apart than this are not about the same work.
const RUN_GAP_SECONDS: i64 = 30 * 60;
/// Dead slots cost each search a little. They may outnumber the live ones by this many.
const SPARE_DEAD_SLOTS: u32 = 1_024;

pub struct ShardWriter<'a> {
    db: &'a Connection,
    area: Area,
    header_before: ShardHeader,
    header: ShardHeader,
    new_segment: SegmentBuilder,
    newly_dead: Vec<u32>,
}

impl<'a> ShardWriter<'a> {
    pub fn open(db: &'a Connection, area: Area) -> IndexResult<Self> {
        let header = ShardHeader::read(db, area)?;
        let new_segment = SegmentBuilder::starting_at(header.slots);
        Ok(Self {
            db,
            area,
            header_before: header.clone(),
            header,
            new_segment,
            newly_dead: Vec::new(),
        })
    }

    /// Indexes a file as it is now. Its entries that have not changed keep their slots.
    pub fn put_file(&mut self, path: &str, loaded: &LoadedFile) -> IndexResult<()> {
        let record = file_record(path, loaded);
        let known = files::at(self.db, path)?;
        if let Some(known) = &known {
            if known.digest == record.digest && known.stamp == record.stamp {
                return Ok(());
            }
            self.header.buckets.remove_indexed(path, known.stamp);
        }
        self.header.buckets.add_indexed(path, record.stamp);
        let file = files::put(
            self.db,
            self.area,
            known.as_ref().map(|known| known.id),
            &record,
        )?;
        let old = match known {
            Some(known) if known.digest == record.digest => return Ok(()),
            Some(_) => entries::of_file(self.db, file)?,
            None => Vec::new(),
        };
        let mut new = Vec::new();
        if let Ok(document) = &loaded.content {
            new = ParsedEntry::all_of(document.entries());
            new.extend(ParsedEntry::all_of(document.sections()));
        }
        if self.area == Area::Journal {
            self.put_in_sequence(file, &old, &new)
        } else {
            self.put_in_any_order(file, &old, &new)
        }
    }

    pub fn remove_file(&mut self, path: &str) -> IndexResult<()> {
        let Some(known) = files::at(self.db, path)? else {
            return Ok(());
        };
        self.header.buckets.remove_indexed(path, known.stamp);
        for row in entries::of_file(self.db, known.id)? {
            self.remove_entry(&row)?;
        }
        files::delete(self.db, known.id)
    }

    /// Ranking finds a journal entry's neighbours in the slots beside it. So a file keeps its slots
    /// only if it has just grown, and the slots behind them are free.
    fn put_in_sequence(
        &mut self,
        file: i64,
        old: &[EntryRow],
        new: &[ParsedEntry],
    ) -> IndexResult<()> {
        let is_prefix = old.len() <= new.len()
            && old
                .iter()
                .zip(new)
                .all(|(row, parsed)| row.digest == parsed.digest);
        let is_last = old
            .last()
            .is_some_and(|row| slot_of(row.key) + 1 == self.new_segment.next_slot());
        let kept = if is_prefix && (is_last || old.len() == new.len()) {
            old.len()
        } else {
            0
        };
        for row in &old[kept..] {
            self.remove_entry(row)?;
        }
        let mut above: Option<&Entry> = None;
        for (index, parsed) in new.iter().enumerate() {
            if index < kept {
                entries::update_position(self.db, &old[index], parsed)?;
            } else {
                let continues_run = above.is_some_and(|above| are_close(above, parsed.entry));
                self.add_entry(file, parsed, continues_run)?;
            }
            if !parsed.entry.is_scaffolding() {
                above = Some(parsed.entry);
            }
        }
        Ok(())
    }

    fn put_in_any_order(
        &mut self,
        file: i64,
        old: &[EntryRow],
        new: &[ParsedEntry],
    ) -> IndexResult<()> {
        let mut unclaimed: HashMap<i64, Vec<&EntryRow>> = HashMap::new();
        for row in old {
            unclaimed.entry(row.digest).or_default().push(row);
        }
        for parsed in new {
            match unclaimed.get_mut(&parsed.digest).and_then(Vec::pop) {
                Some(row) => entries::update_position(self.db, row, parsed)?,
                None => self.add_entry(file, parsed, false)?,
            }
        }
        for row in unclaimed.into_values().flatten() {
            self.remove_entry(row)?;
        }
        Ok(())
    }

    fn add_entry(
        &mut self,
        file: i64,
        parsed: &ParsedEntry,
        continues_run: bool,
    ) -> IndexResult<()> {
        let entry = parsed.entry;
        entries::insert(
            self.db,
            self.area.key(self.new_segment.next_slot()),
            file,
            parsed,
        )?;
        let stats = if entry.is_scaffolding() {
            DocStats::new(entry.kind, 0).with(DocStats::SCAFFOLDING, true)
        } else {
            DocStats::new(entry.kind, self.new_segment.add_words(entry))
                .with(DocStats::QUESTION, ends_in_question(entry))
                .with(DocStats::CONTINUES_RUN, continues_run)
        };
        let stats = stats
            .with(DocStats::DATED, entry.time.is_some())
            .with(DocStats::HAS_TRIGGERS, has_triggers(entry))
            .with(DocStats::RETIRED, entry.is_retired());
        self.new_segment.add_slot(stats, parsed.sort_time);
        if self.new_segment.is_full() {
            self.new_segment.write(self.db, self.area)?;
            self.new_segment = SegmentBuilder::starting_at(self.new_segment.next_slot());
        }
        Ok(())
    }

    fn remove_entry(&mut self, row: &EntryRow) -> IndexResult<()> {
        self.newly_dead.push(slot_of(row.key));
        entries::delete(self.db, row.key)
    }

    /// Writes what is still in memory, and says whether the area should now be indexed anew.
    pub fn finish(mut self) -> IndexResult<Fragmentation> {
        self.header.slots = self.new_segment.next_slot();
        self.header.dead_slots += self.newly_dead.len() as u32;
        if self.header.slots != self.header_before.slots || !self.newly_dead.is_empty() {
            self.header.version = fastrand::i64(1..);
            self.new_segment.write(self.db, self.area)?;
            segment::mark_dead(self.db, self.area, self.newly_dead)?;
            segment::merge_if_due(self.db, self.area, self.header.slots)?;
        }
        if self.header != self.header_before {
            self.header.write(self.db, self.area)?;
        }
        let live_slots = self.header.slots.saturating_sub(self.header.dead_slots);
        Ok(if self.header.dead_slots > live_slots + SPARE_DEAD_SLOTS {
            Fragmentation::MostlyDead
        } else {
            Fragmentation::Acceptable
        })
    }
}

#[derive(PartialEq, Eq)]
pub enum Fragmentation {
    Acceptable,
    MostlyDead,
}

/// Removes all that is indexed of an area.
pub fn clear(db: &Connection, area: Area) -> IndexResult<()> {
    let keys = area.keys_from(0);
    db.execute(
        "DELETE FROM entry WHERE key >= ? AND key < ?",
        [keys.start, keys.end],
    )?;
    db.execute(
        "DELETE FROM attribute WHERE entry >= ? AND entry < ?",
        [keys.start, keys.end],
    )?;
    db.execute("DELETE FROM file WHERE area = ?", [area.number()])?;
    db.execute("DELETE FROM shard WHERE area = ?", [area.number()])?;
    segment::delete_from(db, area, 0)
}

fn file_record<'a>(path: &'a str, loaded: &'a LoadedFile) -> FileRecord<'a> {
    let stamp = Stamp::of(path, loaded.stat.as_ref());
    match &loaded.content {
        Ok(document) => FileRecord {
            path,
            stamp,
            digest: xxh3_64(document.text().as_bytes()).cast_signed(),
            problem: None,
            notices: document.notices().iter().map(ToString::to_string).collect(),
            replaces: &[],
        },
        Err(problem) => {
            let problem = problem.to_string();
            let known = format!("{problem}{:?}", loaded.salvaged_replaces);
            let digest = !xxh3_64(known.as_bytes()).cast_signed();
            FileRecord {
                path,
                stamp,
                digest,
                problem: Some(problem),
                notices: Vec::new(),
                replaces: &loaded.salvaged_replaces,
            }
        }
    }
}

fn are_close(above: &Entry, entry: &Entry) -> bool {
    match (above.time, entry.time) {
        (Some(earlier), Some(later)) => later.seconds_since(earlier).abs() <= RUN_GAP_SECONDS,
        _ => false,
    }
}

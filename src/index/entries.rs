//! The `entry` table. It holds each entry whole, so that showing a hit parses no file.

use std::sync::Arc;

use rusqlite::{Connection, params};
use serde::Deserialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::attribute_table;
use super::error::{IndexError, IndexResult};
use crate::docs;
use crate::model::{Entry, Fields, Id, Location, Time};
use crate::store::Store;

/// An entry of a file that is being indexed.
pub struct ParsedEntry<'a> {
    pub entry: &'a Entry,
    /// Its own time, or else that of the entry above it.
    pub sort_time: Time,
    /// JSON. `None` if it has no fields.
    fields: Option<String>,
    /// The same for two entries that differ only in where they stand.
    pub digest: i64,
}

impl<'a> ParsedEntry<'a> {
    pub fn all_of(entries: &'a [Arc<Entry>]) -> Vec<Self> {
        let mut parsed = Vec::with_capacity(entries.len());
        let mut sort_time = Time::EARLIEST;
        for entry in entries {
            sort_time = entry.time.unwrap_or(sort_time);
            parsed.push(Self::new(entry, sort_time));
        }
        parsed
    }

    fn new(entry: &'a Entry, sort_time: Time) -> Self {
        let has_fields = entry.fields.iter().next().is_some();
        let fields = has_fields.then(|| serde_json::json!(entry.fields).to_string());
        let numbers = [
            entry.id.number(),
            entry.kind as u64,
            entry.location.has_written_id.into(),
            entry.time.is_some().into(),
            sort_time.millis().cast_unsigned(),
            xxh3_64(fields.as_deref().unwrap_or_default().as_bytes()),
        ];
        let seed = xxh3_64(numbers.map(u64::to_le_bytes).as_flattened());
        let digest = xxh3_64_with_seed(entry.text.as_bytes(), seed).cast_signed();
        Self {
            entry,
            sort_time,
            fields,
            digest,
        }
    }

    /// Returns its line, and the start and end of its bytes.
    fn position(&self) -> [i64; 3] {
        let Location { line, range, .. } = &self.entry.location;
        [*line, range.start, range.end].map(|number| number as i64)
    }
}

/// As much of an indexed entry as tells whether it has changed or moved.
pub struct EntryRow {
    pub key: i64,
    pub digest: i64,
    position: [i64; 3],
}

/// Returns the entries of a file in the order of their slots.
pub fn of_file(db: &Connection, file: i64) -> IndexResult<Vec<EntryRow>> {
    let mut select = db.prepare_cached(
        "SELECT key, digest, line, start, end FROM entry WHERE file = ? ORDER BY key",
    )?;
    let rows = select.query_map([file], |row| {
        let position = [row.get(2)?, row.get(3)?, row.get(4)?];
        Ok(EntryRow {
            key: row.get(0)?,
            digest: row.get(1)?,
            position,
        })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub fn insert(db: &Connection, key: i64, file: i64, parsed: &ParsedEntry) -> IndexResult<()> {
    let entry = parsed.entry;
    let [line, start, end] = parsed.position();
    db.prepare_cached("INSERT INTO entry VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            key,
            file,
            parsed.digest,
            line,
            start,
            end,
            entry.id.number().cast_signed(),
            entry.location.has_written_id,
            entry.kind.name(),
            entry.time.map(Time::millis),
            parsed.fields,
            entry.text,
        ])?;
    attribute_table::insert(db, key, entry)
}

/// Records where an unchanged entry stands now, if it has moved.
pub fn update_position(db: &Connection, row: &EntryRow, parsed: &ParsedEntry) -> IndexResult<()> {
    let [line, start, end] = parsed.position();
    if row.position != [line, start, end] {
        db.prepare_cached("UPDATE entry SET line = ?, start = ?, end = ? WHERE key = ?")?
            .execute([line, start, end, row.key])?;
    }
    Ok(())
}

pub fn delete(db: &Connection, key: i64) -> IndexResult<()> {
    db.prepare_cached("DELETE FROM entry WHERE key = ?")?
        .execute([key])?;
    db.prepare_cached("DELETE FROM attribute WHERE entry = ?")?
        .execute([key])?;
    Ok(())
}

pub fn keys_with_id(db: &Connection, id: Id) -> IndexResult<Vec<i64>> {
    let mut select = db.prepare_cached("SELECT key FROM entry WHERE id = ?")?;
    let keys = select.query_map([id.number().cast_signed()], |row| row.get(0))?;
    Ok(keys.collect::<Result<_, _>>()?)
}

pub fn read(db: &Connection, store: &Store, key: i64) -> IndexResult<Arc<Entry>> {
    let mut select = db.prepare_cached(
        "SELECT path, line, start, end, entry.id, has_written_id, kind, time, fields, text
         FROM entry JOIN file ON file.id = entry.file WHERE key = ?",
    )?;
    let mut rows = select.query([key])?;
    let row = rows
        .next()?
        .ok_or_else(|| IndexError::damaged("a slot has no entry"))?;
    let number = |column| row.get::<_, i64>(column).map(i64::cast_unsigned);
    let path: String = row.get(0)?;
    let location = Location {
        file: docs::file_ref(&path).unwrap_or_else(|| store.file_ref(&path)),
        line: number(1)? as usize,
        range: number(2)? as usize..number(3)? as usize,
        has_written_id: row.get(5)?,
    };
    let fields = match row.get::<_, Option<String>>(8)? {
        Some(json) => parse_fields(&json)?,
        None => Fields::default(),
    };
    Ok(Arc::new(Entry {
        id: Id::from_number(number(4)?)
            .ok_or_else(|| IndexError::damaged("an id is out of range"))?,
        kind: row
            .get::<_, String>(6)?
            .parse()
            .map_err(IndexError::Damaged)?,
        time: row.get::<_, Option<i64>>(7)?.map(Time::from_stored_millis),
        text: row.get(9)?,
        fields,
        location,
    }))
}

/// A file's own parser has bounded the depth, and may allow more than serde_json does.
fn parse_fields(json: &str) -> IndexResult<Fields> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    deserializer.disable_recursion_limit();
    Fields::deserialize(&mut deserializer).map_err(IndexError::damaged)
}

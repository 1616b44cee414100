//! The `file` table: what each file looked like when it was indexed, as git's index has it.
//!
//! Reading a row for each of 100,000 files would cost more than the `stat` of each. So files are
//! spread over buckets by their path, and only a bucket whose sum differs has its rows read.

use rusqlite::{Connection, OptionalExtension, Row, params};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::area::Area;
use super::error::{IndexError, IndexResult};
use crate::model::Id;
use crate::store::FileStat;

pub const BUCKETS: usize = 256;

/// A hash of a file's path and `stat`. If it is the same, so is the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    /// Recorded for a file that is racy or could not be opened. It matches no file on disk.
    const UNKNOWN: Self = Self(0);

    pub fn of(path: &str, stat: Option<&FileStat>) -> Self {
        match stat {
            Some(stat) => Self(xxh3_64_with_seed(path.as_bytes(), stat.fingerprint())),
            None => Self::UNKNOWN,
        }
    }

    /// Returns whether a file that was indexed with this stamp is sure to be the same now.
    pub fn vouches_for(self, on_disk: Self) -> bool {
        self == on_disk && self != Self::UNKNOWN
    }
}

/// For each bucket, the sum of its files' stamps.
#[derive(Clone, PartialEq, Eq)]
pub struct BucketSums([u64; BUCKETS]);

impl BucketSums {
    pub fn empty() -> Self {
        Self([0; BUCKETS])
    }

    /// An unknown stamp counts as 1 here and as nothing on disk, so its bucket never matches.
    pub fn add_indexed(&mut self, path: &str, stamp: Stamp) {
        let sum = &mut self.0[bucket_of(path)];
        *sum = sum.wrapping_add(stamp.0.max(1));
    }

    pub fn remove_indexed(&mut self, path: &str, stamp: Stamp) {
        let sum = &mut self.0[bucket_of(path)];
        *sum = sum.wrapping_sub(stamp.0.max(1));
    }

    /// A file whose `stat` failed counts as any number, so that it is looked at.
    pub fn add_listed(&mut self, path: &str, stamp: Stamp) {
        let addend = if stamp == Stamp::UNKNOWN {
            fastrand::u64(..)
        } else {
            stamp.0
        };
        let sum = &mut self.0[bucket_of(path)];
        *sum = sum.wrapping_add(addend);
    }

    pub fn differs_at(&self, other: &Self, bucket: usize) -> bool {
        self.0[bucket] != other.0[bucket]
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|sum| sum.to_le_bytes()).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> IndexResult<Self> {
        let sums: Vec<u64> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u64::from_le_bytes)
            .collect();
        sums.try_into()
            .map(Self)
            .map_err(|_| IndexError::damaged("the buckets are cut short"))
    }
}

pub fn bucket_of(path: &str) -> usize {
    xxh3_64(path.as_bytes()) as usize % BUCKETS
}

pub struct FileRow {
    pub id: i64,
    pub path: String,
    pub stamp: Stamp,
    pub digest: i64,
    pub is_broken: bool,
}

const COLUMNS: &str = "id, path, stamp, digest, problem IS NOT NULL";

impl FileRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            path: row.get(1)?,
            stamp: Stamp(row.get::<_, i64>(2)?.cast_unsigned()),
            digest: row.get(3)?,
            is_broken: row.get(4)?,
        })
    }
}

pub fn at(db: &Connection, path: &str) -> IndexResult<Option<FileRow>> {
    let mut select = db.prepare_cached(&format!("SELECT {COLUMNS} FROM file WHERE path = ?"))?;
    Ok(select.query_row([path], FileRow::read).optional()?)
}

pub fn in_bucket(db: &Connection, area: Area, bucket: usize) -> IndexResult<Vec<FileRow>> {
    let sql = format!("SELECT {COLUMNS} FROM file WHERE area = ? AND bucket = ?");
    let mut select = db.prepare_cached(&sql)?;
    let rows = select.query_map([area.number(), bucket as i64], FileRow::read)?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Returns the paths of the indexed files within `folder`.
pub fn below(db: &Connection, folder: &str) -> IndexResult<Vec<String>> {
    // `0` is the character after `/`.
    let mut select =
        db.prepare_cached("SELECT path FROM file WHERE path > ?1 || '/' AND path < ?1 || '0'")?;
    Ok(select
        .query_map([folder], |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}

/// All that is recorded of a file, but for its entries.
pub struct FileRecord<'a> {
    pub path: &'a str,
    pub stamp: Stamp,
    pub digest: i64,
    pub problem: Option<String>,
    pub notices: Vec<String>,
    pub replaces: &'a [Id],
}

/// Adds a file's row or changes it, and returns its id.
pub fn put(
    db: &Connection,
    area: Area,
    known_id: Option<i64>,
    file: &FileRecord,
) -> IndexResult<i64> {
    let notices = (!file.notices.is_empty()).then(|| serde_json::json!(file.notices).to_string());
    let replaces =
        (!file.replaces.is_empty()).then(|| serde_json::json!(file.replaces).to_string());
    let stamp = file.stamp.0.cast_signed();
    if let Some(id) = known_id {
        db.prepare_cached(
            "UPDATE file SET stamp = ?, digest = ?, problem = ?, notices = ?, replaces = ? WHERE id = ?",
        )?
        .execute(params![stamp, file.digest, file.problem, notices, replaces, id])?;
        return Ok(id);
    }
    let bucket = bucket_of(file.path) as i64;
    db.prepare_cached("INSERT INTO file VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            file.path,
            area.number(),
            bucket,
            stamp,
            file.digest,
            file.problem,
            notices,
            replaces
        ])?;
    Ok(db.last_insert_rowid())
}

pub fn delete(db: &Connection, id: i64) -> IndexResult<()> {
    db.prepare_cached("DELETE FROM file WHERE id = ?")?
        .execute([id])?;
    Ok(())
}

/// Returns the ids that broken memory files name under `replaces`.
pub fn salvaged_replaces(db: &Connection) -> IndexResult<Vec<Id>> {
    let mut select = db.prepare_cached(
        "SELECT replaces FROM file INDEXED BY file_with_remarks
         WHERE area = ? AND (problem IS NOT NULL OR notices IS NOT NULL) AND replaces IS NOT NULL",
    )?;
    let mut ids = Vec::new();
    for json in select.query_map([Area::Memories.number()], |row| row.get::<_, String>(0))? {
        ids.extend(serde_json::from_str::<Vec<Id>>(&json?).map_err(IndexError::damaged)?);
    }
    Ok(ids)
}

/// A file that could not be read.
#[derive(Clone)]
pub struct BrokenFile {
    pub display_path: String,
    /// The whole diagnostic, with its line and fix.
    pub message: String,
}

/// What is wrong with one file, or doubtful in it.
pub struct FileRemarks {
    pub path: String,
    pub problem: Option<String>,
    pub notices: Vec<String>,
}

/// Returns the remarks on the files of an area, by path.
pub fn remarks(db: &Connection, area: Area) -> IndexResult<Vec<FileRemarks>> {
    let mut select = db.prepare_cached(
        "SELECT path, problem, notices FROM file INDEXED BY file_with_remarks
         WHERE area = ? AND (problem IS NOT NULL OR notices IS NOT NULL) ORDER BY path",
    )?;
    let mut rows = select.query([area.number()])?;
    let mut remarks = Vec::new();
    while let Some(row) = rows.next()? {
        let notices = match row.get::<_, Option<String>>(2)? {
            Some(json) => serde_json::from_str(&json).map_err(IndexError::damaged)?,
            None => Vec::new(),
        };
        remarks.push(FileRemarks {
            path: row.get(0)?,
            problem: row.get(1)?,
            notices,
        });
    }
    Ok(remarks)
}

//! Bringing one area's index in step with its files.
//!
//! Finding the stale files takes no lock. They are then read within the write transaction, so of
//! two processes the later always writes the later content.

use std::collections::{HashMap, HashSet};

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use rusqlite::Connection;

use super::area::Area;
use super::database::Database;
use super::error::IndexResult;
use super::files::{self, BUCKETS, BucketSums, Stamp, bucket_of};
use super::shard::ShardHeader;
use super::writer::{self, Fragmentation, ShardWriter};
use crate::model::Diagnostic;
use crate::store::{FileStat, LoadedFile, StatEntry, Store};

/// How many files are parsed at a time, on all cores. It bounds the memory that a build takes.
const BATCH_FILES: usize = 256;
const BATCH_JOURNAL_FILES: usize = 32;
/// SQLite's page cache in KiB: as a rule, and while many files are indexed.
const USUAL_CACHE_KIB: i64 = 2_000;
const BULK_CACHE_KIB: i64 = 48_000;

/// Hears how a refresh is coming along.
pub trait IndexProgress {
    fn files_found(&self, count: usize);
    fn files_indexed(&self, count: usize);
}

/// Where the files of an area are read from.
pub trait AreaFiles: Sync {
    fn list_again(&self, area: Area) -> Option<Vec<StatEntry>>;

    /// Returns `None` for what a sweep would not list now.
    fn load_stale(&self, area: Area, file: &StaleFile) -> Option<LoadedFile>;
}

/// A file whose row may be wrong.
pub struct StaleFile {
    pub path: String,
    /// Whether a sweep has just seen it, so that the folders on the way to it need no check.
    pub is_listed: bool,
}

/// Returns the `stat` of each file in an area. Fails if the area as a whole cannot be read.
pub fn list(store: &Store, area: Area) -> Result<Vec<StatEntry>, Diagnostic> {
    if area.is_folder() {
        return store.stat_folder(area.path());
    }
    let Some(metadata) = store.try_metadata(area.path())? else {
        return Ok(Vec::new());
    };
    Ok(vec![StatEntry {
        path: area.path().into(),
        stat: Some(FileStat::of(&metadata)),
    }])
}

/// Compares a whole listing with the index.
pub fn stale_in_listing(
    db: &Connection,
    area: Area,
    listing: &[StatEntry],
) -> IndexResult<Vec<StaleFile>> {
    let stamp_of = |file: &StatEntry| Stamp::of(&file.path, file.stat.as_ref());
    let mut on_disk = BucketSums::empty();
    for file in listing {
        on_disk.add_listed(&file.path, stamp_of(file));
    }
    let indexed = ShardHeader::read(db, area)?.buckets;
    if indexed == on_disk {
        return Ok(Vec::new());
    }
    let mut rows = HashMap::new();
    for bucket in (0..BUCKETS).filter(|bucket| indexed.differs_at(&on_disk, *bucket)) {
        for row in files::in_bucket(db, area, bucket)? {
            rows.insert(row.path, row.stamp);
        }
    }
    let mut stale = Vec::new();
    for file in listing {
        if indexed.differs_at(&on_disk, bucket_of(&file.path))
            && !rows
                .remove(&file.path)
                .is_some_and(|stamp| stamp.vouches_for(stamp_of(file)))
        {
            stale.push(StaleFile {
                path: file.path.clone(),
                is_listed: true,
            });
        }
    }
    stale.extend(rows.into_keys().map(|path| StaleFile {
        path,
        is_listed: false,
    }));
    Ok(stale)
}

/// Compares the paths that were named as changed with the index. One that has gone may have been
/// a folder. Returns `None` if the way to one cannot be followed, which takes a sweep.
pub fn stale_among(
    db: &Connection,
    store: &Store,
    paths: HashSet<String>,
) -> IndexResult<Option<Vec<StaleFile>>> {
    let mut stale = HashSet::new();
    for path in paths {
        let on_disk = match store.try_metadata(&path) {
            Ok(Some(metadata)) => Some(FileStat::of(&metadata)),
            Ok(None) => None,
            Err(_) => return Ok(None),
        };
        stale.extend(files::below(db, &path)?);
        let is_current = match files::at(db, &path)? {
            Some(row) => row.stamp.vouches_for(Stamp::of(&path, on_disk.as_ref())),
            None => on_disk.is_none(),
        };
        if !is_current {
            stale.insert(path);
        }
    }
    Ok(Some(
        stale
            .into_iter()
            .map(|path| StaleFile {
                path,
                is_listed: false,
            })
            .collect(),
    ))
}

/// Reads the stale files, and indexes them in one transaction.
pub fn update(
    database: &mut Database,
    source: &dyn AreaFiles,
    area: Area,
    stale: Vec<StaleFile>,
    progress: Option<&dyn IndexProgress>,
) -> IndexResult<()> {
    if stale.is_empty() {
        return Ok(());
    }
    database.begin_write()?;
    let db = &database.connection;
    if index_files(db, source, area, stale, progress)? == Fragmentation::MostlyDead
        && let Some(listing) = source.list_again(area)
    {
        writer::clear(db, area)?;
        index_files(
            db,
            source,
            area,
            stale_in_listing(db, area, &listing)?,
            progress,
        )?;
    }
    database.commit()
}

fn index_files(
    db: &Connection,
    source: &dyn AreaFiles,
    area: Area,
    mut files: Vec<StaleFile>,
    progress: Option<&dyn IndexProgress>,
) -> IndexResult<Fragmentation> {
    files.sort_unstable_by(|one, other| one.path.cmp(&other.path));
    let batch_size = if area == Area::Journal {
        BATCH_JOURNAL_FILES
    } else {
        BATCH_FILES
    };
    let is_bulk = files.len() > batch_size;
    if is_bulk {
        db.pragma_update(None, "cache_size", -BULK_CACHE_KIB)?;
    }
    if let Some(progress) = progress {
        progress.files_found(files.len());
    }
    let mut writer = ShardWriter::open(db, area)?;
    for batch in files.chunks(batch_size) {
        let load = |file| source.load_stale(area, file);
        // A few files are not worth starting threads for.
        let loaded: Vec<_> = if is_bulk {
            batch.par_iter().map(load).collect()
        } else {
            batch.iter().map(load).collect()
        };
        for (file, loaded) in batch.iter().zip(loaded) {
            match loaded {
                Some(loaded) => writer.put_file(&file.path, &loaded)?,
                None => writer.remove_file(&file.path)?,
            }
        }
        if let Some(progress) = progress {
            progress.files_indexed(batch.len());
        }
    }
    let fragmentation = writer.finish()?;
    if is_bulk {
        db.pragma_update(None, "cache_size", -USUAL_CACHE_KIB)?;
    }
    Ok(fragmentation)
}

impl AreaFiles for Store {
    fn list_again(&self, area: Area) -> Option<Vec<StatEntry>> {
        list(self, area).ok()
    }

    fn load_stale(&self, area: Area, file: &StaleFile) -> Option<LoadedFile> {
        if file.is_listed {
            return self.load_listed(&file.path);
        }
        if area.is_folder() {
            self.stat(&file.path).ok()??;
        }
        self.load(&file.path)
    }
}

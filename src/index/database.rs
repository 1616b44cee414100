//! The SQLite file: opening it, knowing that nobody else has touched it, and replacing it.
//!
//! SQLite does not notice a changed byte within a value, and that would give wrong results. So
//! the database is sealed. Commits go to the write-ahead log, which has a seal of its own. The
//! main file changes only at a checkpoint, and each checkpoint records the file's `stat` in the
//! seal. A database that does not match both seals is thrown away.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::cache_folder::{IndexFolder, VERSION};
use super::error::{IndexError, IndexResult};
use super::lock::FileLock;
use super::log_seal::{self, LogWriter};
use crate::store::FileStat;

const SCHEMA: &str = include_str!("schema.sql");
/// How long to wait for a process that holds a lock and shows no sign of work.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
/// A checkpoint can be left for later, so it waits only briefly for readers.
const CHECKPOINT_TIMEOUT: Duration = Duration::from_millis(20);
/// A process that opens the database alone reads the whole log, so it is kept short.
const MAX_LOG_BYTES: u64 = 1 << 20;
/// SQLite maps this much of its shared memory file, and would crash on a shorter one.
const SHARED_MEMORY_BYTES: u64 = 32 << 10;
const STATEMENTS_CACHED: usize = 48;

pub struct Database {
    pub connection: Connection,
    /// `None` for one in memory.
    file: Option<SealedFile>,
}

struct SealedFile {
    folder: IndexFolder,
    /// The fingerprint of the main file when this process last knew it to match its seal.
    fingerprint: u64,
    /// The log that the connection has open.
    log: FileStat,
    /// Set during a transaction that writes.
    log_writer: Option<LogWriter>,
}

impl Database {
    pub fn in_memory() -> IndexResult<Self> {
        let connection = Connection::open_in_memory()?;
        connection.set_prepared_statement_cache_capacity(STATEMENTS_CACHED);
        connection.execute_batch(SCHEMA)?;
        Ok(Self {
            connection,
            file: None,
        })
    }

    /// Opens the database in `folder`, and first makes an empty one if it has no sound one.
    pub fn open(folder: &IndexFolder) -> IndexResult<Self> {
        if let Some(database) = Self::open_existing(folder)? {
            return Ok(database);
        }
        folder.create()?;
        let _lock = FileLock::wait(&folder.lock_file(), File::try_lock)?;
        // Another process may have made it meanwhile.
        if sealed_fingerprint(folder).is_none() {
            folder.remove_versions(|version| version == VERSION || folder.is_abandoned(version))?;
            create(folder)?;
        }
        Self::connect(folder)?
            .ok_or_else(|| IndexError::Unavailable("its seal does not hold".into()))
    }

    /// Returns `None` if `folder` has no sound database.
    pub fn open_existing(folder: &IndexFolder) -> IndexResult<Option<Self>> {
        if !folder.file("db").exists() {
            return Ok(None);
        }
        let _lock = FileLock::wait(&folder.lock_file(), File::try_lock_shared)?;
        Self::connect(folder)
    }

    /// Call with the folder locked.
    fn connect(folder: &IndexFolder) -> IndexResult<Option<Self>> {
        let Some(fingerprint) = sealed_fingerprint(folder) else {
            return Ok(None);
        };
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(folder.file("db"), flags)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.set_prepared_statement_cache_capacity(STATEMENTS_CACHED);
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // This reads the schema, and so opens the log while the lock still keeps it in place.
        connection.execute_batch("PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = NORMAL")?;
        let file = Some(SealedFile {
            folder: folder.clone(),
            fingerprint,
            log: FileStat::of(&folder.file("db-wal").metadata()?),
            log_writer: None,
        });
        Ok(Some(Self { connection, file }))
    }

    /// Removes the databases of every version. A process that has one open finds it gone.
    pub fn remove(folder: &IndexFolder) -> IndexResult<()> {
        if !folder.path.exists() {
            return Ok(());
        }
        // A holder that hangs must not keep purged text on the disk.
        let _lock = FileLock::wait(&folder.lock_file(), File::try_lock);
        Ok(folder.remove_versions(|_| true)?)
    }

    /// Returns false once another process has removed, changed or checkpointed the file. It must
    /// then be opened again, which tells these apart.
    pub fn is_unchanged(&self) -> bool {
        self.file.as_ref().is_none_or(|file| {
            let log = file.folder.file("db-wal").metadata();
            fingerprint(&file.folder.file("db")) == Some(file.fingerprint)
                && log.is_ok_and(|log| FileStat::of(&log).is_same_file(&file.log))
                && log_seal::holds(&file.folder)
                && size(&file.folder.file("db-shm")) >= SHARED_MEMORY_BYTES
        })
    }

    /// Begins a transaction that writes.
    pub fn begin_write(&mut self) -> IndexResult<()> {
        self.wait_for_turn()?;
        if let Some(file) = &mut self.file {
            file.log_writer = Some(LogWriter::wait(&file.folder)?);
        }
        Ok(())
    }

    /// Waits for another writer for as long as that one's log grows, since what it is building
    /// would otherwise have to be built twice.
    fn wait_for_turn(&self) -> IndexResult<()> {
        let log = || fingerprint(&self.file.as_ref()?.folder.file("db-wal"));
        let mut log_before = None;
        loop {
            match self.run("BEGIN IMMEDIATE") {
                Err(IndexError::Busy) if log() != log_before => log_before = log(),
                begun => return begun,
            }
        }
    }

    pub fn commit(&mut self) -> IndexResult<()> {
        self.run("COMMIT")?;
        if let Some(file) = &mut self.file {
            file.log_writer = None;
            if size(&file.folder.file("db-wal")) > MAX_LOG_BYTES {
                self.checkpoint()?;
            }
        }
        Ok(())
    }

    /// Ends the open transaction, if there is one, and undoes what it wrote.
    pub fn rollback(&self) {
        if !self.connection.is_autocommit()
            && let Err(cause) = self.run("ROLLBACK")
        {
            tracing::debug!("the index could not be rolled back: {cause}");
        }
    }

    pub fn run(&self, statement: &str) -> IndexResult<()> {
        self.connection.prepare_cached(statement)?.execute([])?;
        Ok(())
    }

    /// Moves the log into the main file and seals that, unless others are in the way.
    pub fn checkpoint(&mut self) -> IndexResult<()> {
        let Some(file) = &mut self.file else {
            return Ok(());
        };
        let Some(_lock) = FileLock::attempt(&file.folder.lock_file(), File::try_lock)? else {
            return Ok(());
        };
        // Whatever else has changed the file must not be sealed along with this.
        if sealed_fingerprint(&file.folder) != Some(file.fingerprint) {
            return Ok(());
        }
        let Some(_log_writer) = LogWriter::attempt(&file.folder)? else {
            return Ok(());
        };
        self.connection.busy_timeout(CHECKPOINT_TIMEOUT)?;
        let moved = self
            .connection
            .query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
        self.connection.busy_timeout(BUSY_TIMEOUT)?;
        moved?;
        file.fingerprint = seal(&file.folder)?;
        Ok(())
    }
}

/// Call with the folder locked.
fn create(folder: &IndexFolder) -> IndexResult<()> {
    folder.note_store()?;
    let connection = Connection::open(folder.file("db"))?;
    // Nothing is synced: a file that a power cut leaves short does not match its seal.
    connection.execute_batch(&format!(
        "PRAGMA synchronous = OFF; BEGIN; {SCHEMA} COMMIT; PRAGMA journal_mode = WAL"
    ))?;
    connection.close().map_err(|(_, cause)| cause)?;
    seal(folder)?;
    Ok(())
}

fn seal(folder: &IndexFolder) -> IndexResult<u64> {
    let fingerprint = FileStat::of(&folder.file("db").metadata()?).fingerprint();
    fs::write(folder.file("seal"), fingerprint.to_le_bytes())?;
    Ok(fingerprint)
}

/// Returns the main file's fingerprint, if both seals hold.
fn sealed_fingerprint(folder: &IndexFolder) -> Option<u64> {
    if !log_seal::holds(folder) {
        return None;
    }
    let sealed = fs::read(folder.file("seal")).ok()?;
    fingerprint(&folder.file("db")).filter(|actual| sealed == actual.to_le_bytes())
}

fn fingerprint(path: &Path) -> Option<u64> {
    Some(FileStat::of(&path.metadata().ok()?).fingerprint())
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

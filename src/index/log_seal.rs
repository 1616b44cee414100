//! Knowing that nobody else has touched the write-ahead log.
//!
//! SQLite checks the log's frames only when no process has the database open. So each writer
//! records the log's `stat` when it is done, and until then holds a lock on that record.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::cache_folder::IndexFolder;
use super::error::{IndexError, IndexResult};
use super::lock::FileLock;
use crate::store::FileStat;

const EXTENSION: &str = "log-seal";

/// Returns whether the log is as its last writer left it, or is being written just now.
pub fn holds(folder: &IndexFolder) -> bool {
    let matches = || {
        let sealed = fs::read(folder.file(EXTENSION)).unwrap_or_default();
        is_sealed_by(&sealed, &folder.file("db-wal"))
    };
    if matches() {
        return true;
    }
    let Ok(seal) = File::open(folder.file(EXTENSION)) else {
        return false;
    };
    match seal.try_lock_shared() {
        // A writer may have finished since the first look.
        Ok(()) => {
            let holds = matches();
            let _ = seal.unlock();
            holds
        }
        Err(TryLockError::WouldBlock) => true,
        Err(TryLockError::Error(_)) => false,
    }
}

/// The right to change the log. Dropping it seals the log again.
pub struct LogWriter {
    lock: FileLock,
    log: PathBuf,
}

impl LogWriter {
    pub fn wait(folder: &IndexFolder) -> IndexResult<Self> {
        let lock = FileLock::wait(&folder.file(EXTENSION), File::try_lock)?;
        Self::verified(folder, lock)
    }

    /// Returns `None` if another process is writing.
    pub fn attempt(folder: &IndexFolder) -> IndexResult<Option<Self>> {
        match FileLock::attempt(&folder.file(EXTENSION), File::try_lock)? {
            Some(lock) => Self::verified(folder, lock).map(Some),
            None => Ok(None),
        }
    }

    /// What something else has changed must not be sealed along with the next write.
    fn verified(folder: &IndexFolder, lock: FileLock) -> IndexResult<Self> {
        let log = folder.file("db-wal");
        let mut sealed = Vec::new();
        lock.file().read_to_end(&mut sealed)?;
        if !is_sealed_by(&sealed, &log) {
            return Err(IndexError::damaged("its log does not match its seal"));
        }
        Ok(Self { lock, log })
    }

    fn seal(&self) -> io::Result<()> {
        let mut file = self.lock.file();
        file.rewind()?;
        file.write_all(&fingerprint(&self.log).to_le_bytes())
    }
}

impl Drop for LogWriter {
    fn drop(&mut self) {
        if let Err(cause) = self.seal() {
            tracing::debug!("the index's log could not be sealed: {cause}");
        }
    }
}

fn is_sealed_by(sealed: &[u8], log: &Path) -> bool {
    let actual = fingerprint(log);
    sealed == actual.to_le_bytes() || (sealed.is_empty() && actual == 0)
}

/// Returns 0 for an empty log, which any reader may create. The time of the last change of owner
/// is left out, since SQLite sets the owner whenever root opens the log.
fn fingerprint(log: &Path) -> u64 {
    match log.metadata() {
        Ok(metadata) if metadata.len() > 0 => FileStat::of(&metadata).without_ctime().fingerprint(),
        _ => 0,
    }
}

//! Locks on files of the cache, which the system releases when their holder dies.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use super::error::{IndexError, IndexResult};

const TIMEOUT: Duration = Duration::from_secs(2);

/// It is held until it is dropped.
pub struct FileLock(File);

/// [`File::try_lock`] or [`File::try_lock_shared`].
type TryLock = fn(&File) -> Result<(), TryLockError>;

impl FileLock {
    /// Creates the file if need be. Returns `None` if another process is in the way.
    pub fn attempt(path: &Path, try_lock: TryLock) -> IndexResult<Option<Self>> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        match try_lock(&file) {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause.into()),
        }
    }

    pub fn wait(path: &Path, try_lock: TryLock) -> IndexResult<Self> {
        let started = Instant::now();
        while started.elapsed() < TIMEOUT {
            if let Some(lock) = Self::attempt(path, try_lock)? {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Err(IndexError::Busy)
    }

    pub fn file(&self) -> &File {
        &self.0
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing would not be enough while a child that is being spawned shares the handle.
        let _ = self.0.unlock();
    }
}

//! The lock between processes. The system lets go of it when its holder dies, however it dies.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::dir::StoreDir;
use super::platform::{identity, open_options};
use crate::model::{Code, Error, Result};
use crate::store::layout::LOCAL;

const WRITE_LOCK: &str = "local/lock";
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// Held until it is dropped.
pub struct Lock {
    file: File,
    abs_path: PathBuf,
}

impl Lock {
    /// Waits for the lock that every write to the store holds.
    pub(in crate::store) fn acquire_for_write(dir: &StoreDir) -> Result<Self> {
        let started = Instant::now();
        while started.elapsed() < LOCK_TIMEOUT {
            if let Some(lock) = Self::try_acquire(dir, WRITE_LOCK)? {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_micros(fastrand::u64(200..3_000)));
        }
        let message = format!(
            "Another process has held {} for {} seconds, so nothing was written. Try again.",
            dir.display_path(WRITE_LOCK),
            LOCK_TIMEOUT.as_secs()
        );
        Err(Error::new(Code::Database, message))
    }

    /// Locks a file under `local/`, or returns `None` if another holds it.
    pub(in crate::store) fn try_acquire(dir: &StoreDir, path: &str) -> Result<Option<Self>> {
        let failed = |cause| Error::io("lock", dir.display_path(path), &cause);
        dir.ensure_dir(path.rsplit_once('/').map_or(LOCAL, |(folder, _)| folder))?;
        let abs_path = dir.locate(path)?.abs_path;
        let file = open_options()
            .read(true)
            .write(true)
            .create(true)
            .open(&abs_path)
            .map_err(failed)?;
        match fs2::FileExt::try_lock_exclusive(&file) {
            Ok(()) => {}
            Err(cause) if cause.raw_os_error() == fs2::lock_contended_error().raw_os_error() => {
                return Ok(None);
            }
            Err(cause) => return Err(failed(cause)),
        }
        // `git clean` may have removed the file, and another process may hold its successor.
        let locked_identity = identity(&file.metadata().map_err(failed)?);
        let is_current = abs_path
            .symlink_metadata()
            .is_ok_and(|named| identity(&named) == locked_identity);
        let lock = Self { file, abs_path };
        Ok(is_current.then_some(lock))
    }

    /// Unlocks, and removes the file of a lock that is not needed again. Whoever had opened the
    /// file finds it gone, and retries.
    pub fn remove(self) {
        // Windows cannot tell a file from its successor, so there it stays.
        if cfg!(unix) {
            let _ = std::fs::remove_file(&self.abs_path);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not be enough while a child that is being spawned shares the handle.
        let _ = fs2::FileExt::unlock(&self.file);
    }
}

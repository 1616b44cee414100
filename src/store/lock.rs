//! The lock between processes. The system lets go of it when its holder dies, however it dies.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Store;
use super::platform::{identity, open_options};
use crate::model::{Code, Error, Result};

const LOCK: &str = "local/lock";
const PATIENCE: Duration = Duration::from_secs(10);

/// Held until it is dropped.
pub struct Lock {
    file: File,
    place: PathBuf,
}

impl Lock {
    /// For a lock that is not needed again. Whoever had opened its file finds it gone, and retries.
    pub fn remove(self) {
        // Windows cannot tell a file from its successor, so there it stays.
        if cfg!(unix) {
            let _ = std::fs::remove_file(&self.place);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not be enough while a child that is being spawned shares the handle.
        let _ = fs2::FileExt::unlock(&self.file);
    }
}

impl Store {
    pub(super) fn lock(&self) -> Result<Lock> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            if let Some(lock) = self.try_lock(LOCK)? {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_micros(fastrand::u64(200..3_000)));
        }
        let message = format!(
            "Another process has held {} for {} seconds, so nothing was written. Try again.",
            self.display_path(LOCK),
            PATIENCE.as_secs()
        );
        Err(Error::new(Code::Database, message))
    }

    /// Locks a file under `local/`, or gives `None` if another holds it.
    pub fn try_lock(&self, path: &str) -> Result<Option<Lock>> {
        let failed = |cause| Error::io("lock", self.display_path(path), &cause);
        self.ensure_dir(path.rsplit_once('/').map_or("local", |(folder, _)| folder))?;
        let (place, _) = self.locate(path)?;
        let file = open_options()
            .read(true)
            .write(true)
            .create(true)
            .open(&place)
            .map_err(failed)?;
        match fs2::FileExt::try_lock_exclusive(&file) {
            Ok(()) => {}
            Err(cause) if cause.raw_os_error() == fs2::lock_contended_error().raw_os_error() => {
                return Ok(None);
            }
            Err(cause) => return Err(failed(cause)),
        }
        // `git clean` may have removed the file, and another process may hold its successor.
        let held = identity(&file.metadata().map_err(failed)?);
        let is_current = place
            .symlink_metadata()
            .is_ok_and(|named| identity(&named) == held);
        Ok(is_current.then_some(Lock { file, place }))
    }
}

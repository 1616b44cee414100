//! The locks between processes. The system lets go of one when its holder dies, however it dies.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::dir::StoreDir;
use super::platform::{identity, lock_options};
use super::vanish::retry_if_vanished;
use crate::model::{Code, Error, Result};
use crate::store::layout::LOCAL;

const WRITE_LOCK: &str = "local/lock";
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// What every write to a store holds. It has two parts, because `git clean -x` removes the file.
pub struct WriteLock {
    /// Excludes every release, for as long as the file is there.
    file: Lock,
    /// On the store's own folder, which stays. `None` where folders cannot be locked.
    _folder: Option<Lock>,
}

impl WriteLock {
    pub fn acquire(dir: &StoreDir) -> Result<Self> {
        let started = Instant::now();
        while started.elapsed() < LOCK_TIMEOUT {
            if let Some(lock) = Self::try_acquire(dir)? {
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

    pub fn try_acquire(dir: &StoreDir) -> Result<Option<Self>> {
        let Some(file) = Lock::try_acquire(dir, WRITE_LOCK)? else {
            return Ok(None);
        };
        let abs_path = dir.abs_path();
        let locked = File::open(abs_path).and_then(|folder| Lock::try_on(folder, abs_path.into()));
        let _folder = match locked {
            Ok(Some(folder)) => Some(folder),
            Ok(None) => return Ok(None),
            // Windows and NFS lock no folders. Windows does not let the file be removed either.
            Err(_) => None,
        };
        Ok(Some(Self { file, _folder }))
    }

    /// Returns false once the file has been removed. A process that locks nothing else may then
    /// be writing too.
    pub fn is_intact(&self) -> bool {
        self.file.is_in_place()
    }
}

/// Held until it is dropped.
pub struct Lock {
    file: File,
    abs_path: PathBuf,
}

impl Lock {
    /// Locks a file under `local/`, or returns `None` if another holds it.
    pub(in crate::store) fn try_acquire(dir: &StoreDir, path: &str) -> Result<Option<Self>> {
        retry_if_vanished(|| {
            dir.ensure_dir(path.rsplit_once('/').map_or(LOCAL, |(folder, _)| folder))?;
            let abs_path = dir.locate(path)?.abs_path;
            let mut options = lock_options();
            let opened = options.read(true).write(true).create(true).open(&abs_path);
            opened
                .and_then(|file| Self::try_on(file, abs_path))
                .map_err(|cause| Error::io("lock", dir.display_path(path), &cause))
        })
    }

    fn try_on(file: File, abs_path: PathBuf) -> io::Result<Option<Self>> {
        match fs2::FileExt::try_lock_exclusive(&file) {
            Ok(()) => {}
            Err(cause) if cause.raw_os_error() == fs2::lock_contended_error().raw_os_error() => {
                return Ok(None);
            }
            Err(cause) => return Err(cause),
        }
        // It may have been removed since it was opened, and another process may hold its successor.
        let lock = Self { file, abs_path };
        Ok(lock.is_in_place().then_some(lock))
    }

    fn is_in_place(&self) -> bool {
        match (self.file.metadata(), self.abs_path.metadata()) {
            (Ok(locked), Ok(named)) => identity(&locked) == identity(&named),
            _ => false,
        }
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

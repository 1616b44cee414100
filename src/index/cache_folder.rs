//! Where indexes are kept, and clearing away those that are of no more use.
//!
//! They are not kept in the project: a repo could bring its own, and reading must leave no trace.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_128;

use crate::model::{Error, Result};

/// See build.rs. Builds that differ in it keep their databases side by side.
pub const VERSION: &str = env!("INDEX_VERSION");
/// Holds the path of the store that a folder is the index of.
const STORE_NOTE: &str = "store";
/// Another version's index is taken to be in use if it was written this recently.
const OTHER_VERSION_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The folder that holds one store's index.
#[derive(Clone)]
pub struct IndexFolder {
    pub path: PathBuf,
    store_dir: PathBuf,
}

impl IndexFolder {
    pub fn new(cache: &Path, store_dir: &Path) -> Self {
        let name = format!(
            "{:032x}",
            xxh3_128(store_dir.as_os_str().as_encoded_bytes())
        );
        Self {
            path: cache.join("index").join(name),
            store_dir: store_dir.into(),
        }
    }

    /// Returns the path of this version's file with the given extension.
    pub fn file(&self, extension: &str) -> PathBuf {
        self.path.join(format!("{VERSION}.{extension}"))
    }

    /// Keeps the main file and its seal in step. Opening shares this lock; creating, sealing and
    /// removing do not.
    pub fn lock_file(&self) -> PathBuf {
        self.path.join("lock")
    }

    /// Only the user may enter it, since an index holds a copy of all the text.
    pub fn create(&self) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.path)
    }

    /// Records whose index this is, for [`remove_orphans`].
    pub fn note_store(&self) -> io::Result<()> {
        fs::write(
            self.path.join(STORE_NOTE),
            self.store_dir.to_string_lossy().as_bytes(),
        )
    }

    /// Removes the databases of the versions that `is_unwanted`. Locks stay, as others may wait on them.
    pub fn remove_versions(&self, is_unwanted: impl Fn(&str) -> bool) -> io::Result<()> {
        let mut unwanted = Vec::new();
        for item in fs::read_dir(&self.path)? {
            let item = item?;
            if let Some((version, _)) = item.file_name().to_string_lossy().split_once('.')
                && is_unwanted(version)
            {
                unwanted.push(item.path());
            }
        }
        for path in unwanted {
            if path.is_dir() {
                fs::remove_dir_all(path)?;
            } else {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    /// Returns whether `version` is another build's, which has not written for a while.
    pub fn is_abandoned(&self, version: &str) -> bool {
        let log = self.path.join(format!("{version}.db-wal"));
        let age = log
            .metadata()
            .and_then(|metadata| metadata.modified())
            .map(|time| time.elapsed());
        version != VERSION && !matches!(age, Ok(Ok(age)) if age < OTHER_VERSION_LIFE)
    }
}

/// Removes the indexes whose store is gone, and returns how many there were.
pub fn remove_orphans(cache: &Path) -> Result<usize> {
    let Ok(folders) = fs::read_dir(cache.join("index")) else {
        return Ok(0);
    };
    let mut removed = 0;
    for folder in folders.flatten().map(|item| item.path()) {
        // One without a note is being created just now.
        let Ok(store_dir) = fs::read_to_string(folder.join(STORE_NOTE)) else {
            continue;
        };
        if !store_dir.is_empty() && matches!(fs::exists(store_dir), Ok(false)) {
            fs::remove_dir_all(&folder)
                .map_err(|cause| Error::io("remove", folder.display(), &cause))?;
            removed += 1;
        }
    }
    Ok(removed)
}

//! The repository that holds a store's files.

use std::path::PathBuf;

use crate::format::conflict_markers::DEFAULT_SIZE;
use crate::git::Git;
use crate::store::{FOLDER, within_store};
use crate::workspace::Call;

/// The project's repository, or the store's own, as when it is a submodule. That one has its own
/// index, config and ignore rules.
pub struct StoreRepository {
    /// Where git is asked.
    folder: PathBuf,
    is_own: bool,
}

impl StoreRepository {
    pub fn of(call: &Call) -> Self {
        let store = call.store();
        let is_own = store.metadata(".git").is_some();
        let folder = if is_own {
            store.dir()
        } else {
            call.root().into()
        };
        Self { folder, is_own }
    }

    pub fn git(&self) -> Git<'_> {
        Git::at(&self.folder)
    }

    pub fn is_stores_own(&self) -> bool {
        self.is_own
    }

    /// Returns the store's folder, as [`Self::git`] names it.
    pub fn store_folder(&self) -> &'static str {
        if self.is_own { "." } else { FOLDER }
    }

    /// Turns a path within the store into one for [`Self::git`].
    pub fn git_path(&self, path: &str) -> String {
        if self.is_own {
            path.into()
        } else {
            format!("{FOLDER}/{path}")
        }
    }

    /// Turns a path from [`Self::git`] into one within the store.
    pub fn store_path<'a>(&self, git_path: &'a str) -> Option<&'a str> {
        if self.is_own {
            Some(git_path)
        } else {
            within_store(git_path)
        }
    }

    /// Returns the size of the conflict markers that git writes into a file of the store.
    pub fn marker_size(&self, path: &str) -> usize {
        let size = self.git().marker_size(&self.git_path(path));
        size.unwrap_or(DEFAULT_SIZE)
    }
}

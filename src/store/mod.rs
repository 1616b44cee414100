//! A folder of memory on disk. This is the only code that writes under `.agi-mcp/`.
//!
//! Reads come from a cache that is checked on each call, and take no lock. Writes go through
//! [`Store::write`], which holds the lock, re-reads what it changes and syncs before it returns.

mod cache;
mod changes;
mod commit;
mod disk;
mod fault;
mod folder;
mod guard;
mod history;
mod journal;
mod late_appends;
mod lock;
mod naming;
mod paths;
mod platform;
mod root;
mod staged;
mod txn;
mod txn_files;
mod watch;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

pub use folder::Folder;
pub use history::{HISTORY, HistoryEvent, Record, RecordBody};
pub use paths::{ignored_folder, is_editor_temp, within_store};
pub use platform::{canonical, open_options};
#[cfg(feature = "semantic")]
pub use root::path_from;
pub use root::{find_root, find_root_within, user_folder};
pub use txn::Txn;
pub use watch::{Listener, WatchEvent, enable_watching};

use crate::model::{FileRef, Id, Scope};

pub const FOLDER: &str = ".agi-mcp";
pub const NOTEPAD: &str = "notepad.md";
pub const LOCAL_NOTEPAD: &str = "local/notepad.md";
pub const PROJECT_MEMORY: &str = "project-memory.json";
pub const GRAPHS: &str = "local/graphs";
/// In a saved graph, the key of the part that quotes entries.
pub const GRAPH_KEY: &str = "graph";
pub const INSTANCES: &str = "local/instances";
pub const JOURNAL: &str = "journal";

pub struct Store {
    /// A folder that the user chose. Below it, no symbolic link is followed.
    base: PathBuf,
    /// From `base` to the store: empty, or ending in a slash.
    prefix: String,
    scope: Scope,
    cache: Mutex<cache::Cache>,
    hints: Arc<watch::WatchState>,
    /// Held for the whole of a write, so that this process's threads do not poll for the lock.
    writer: Mutex<Writer>,
    displaced: Mutex<late_appends::Displaced>,
}

/// What one write leaves for the next.
#[derive(Default)]
struct Writer {
    journal: Option<journal::OwnFile>,
    has_swept: bool,
}

impl Store {
    pub fn of_project(root: &Path) -> Arc<Self> {
        Self::shared(root, format!("{FOLDER}/"), Scope::Project)
    }

    pub fn of_user(folder: &Path) -> Arc<Self> {
        Self::shared(folder, String::new(), Scope::User)
    }

    /// A subagent instance's own goals, journal and tasks.
    pub fn of_instance(root: &Path, id: Id) -> Arc<Self> {
        Self::shared(root, format!("{FOLDER}/{INSTANCES}/{id}/"), Scope::Instance)
    }

    /// A process has one `Store` for each folder, so that its calls share a cache.
    fn shared(base: &Path, prefix: String, scope: Scope) -> Arc<Self> {
        type Open = HashMap<(PathBuf, String), Arc<Store>>;
        static OPEN: LazyLock<Mutex<Open>> = LazyLock::new(Mutex::default);
        let mut open = locked(&OPEN);
        let store = open
            .entry((base.into(), prefix.clone()))
            .or_insert_with(|| {
                let (cache, hints, writer, displaced) = Default::default();
                Arc::new(Self {
                    base: base.into(),
                    prefix,
                    scope,
                    cache,
                    hints,
                    writer,
                    displaced,
                })
            });
        store.clone()
    }

    pub fn dir(&self) -> PathBuf {
        self.base.join(self.prefix.trim_end_matches('/'))
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn exists(&self) -> bool {
        self.dir().symlink_metadata().is_ok()
    }

    /// A file's name in replies and messages.
    pub fn display_path(&self, path: &str) -> String {
        match self.scope {
            Scope::User => format!("{}/{path}", root::with_tilde(&self.base)),
            Scope::Project | Scope::Instance => format!("{}{path}", self.prefix),
        }
    }

    pub fn file_ref(&self, path: &str) -> Arc<FileRef> {
        Arc::new(FileRef {
            path: path.into(),
            display_path: self.display_path(path),
            scope: self.scope,
        })
    }
}

/// A panic in one call must not take the store from the others. All that a mutex guards here is
/// checked against the disk before it is used.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;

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

mod staged;
mod txn;
mod txn_files;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use folder::Folder;
pub use history::{HISTORY, HistoryEvent, Record, RecordBody};
pub use paths::path_from;
pub use paths::{ignored_folder, is_editor_temp, within_store};
pub use platform::{canonical, open_options};
pub use txn::Txn;
pub use watch::{Listener, WatchEvent, Watching};

use crate::model::{FileRef, Id, Scope, locked};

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
    watching: Watching,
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
    pub fn of_project(root: &Path, watching: Watching) -> Self {
        Self::new(root, format!("{FOLDER}/"), Scope::Project, watching)
    }

    pub fn of_user(folder: &Path, watching: Watching) -> Self {
        Self::new(folder, String::new(), Scope::User, watching)
    }

    /// A subagent instance's own goals, journal and tasks.
    pub fn of_instance(root: &Path, id: Id) -> Self {
        let prefix = format!("{FOLDER}/{INSTANCES}/{id}/");
        Self::new(root, prefix, Scope::Instance, Watching::Off)
    }

    fn new(base: &Path, prefix: String, scope: Scope, watching: Watching) -> Self {
        Self {
            base: base.into(),
            prefix,
            scope,
            watching,
            cache: Mutex::default(),
            hints: Arc::default(),
            writer: Mutex::default(),
            displaced: Mutex::default(),
        }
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
            Scope::User => format!("{}/{path}", paths::with_tilde(&self.base)),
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

#[cfg(test)]
mod tests;

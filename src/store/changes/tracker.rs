//! One account of changes from three sources: this process, the change log and the watcher.

use std::mem;
use std::sync::{Arc, Mutex};

use super::log::{self, LogCursor};
use super::report::{ChangeReport, Changed};
use super::watch_state::Listener;
use super::watcher::{StoreWatcher, Watching};
use crate::model::locked;
use crate::store::fs::StoreDir;
use crate::store::layout::is_editor_temp;

pub struct ChangeTracker {
    dir: Arc<StoreDir>,
    watcher: StoreWatcher,
    /// What this process has written since the last report.
    own_writes: Mutex<Changed>,
    last_report: Mutex<ReportPosition>,
}

#[derive(Default)]
struct ReportPosition {
    log_cursor: LogCursor,
    /// Tells when the whole store was replaced.
    dir_identity: Option<u64>,
}

impl ChangeTracker {
    pub fn new(dir: Arc<StoreDir>, watching: Watching) -> Self {
        Self {
            watcher: StoreWatcher::new(dir.clone(), watching),
            dir,
            own_writes: Mutex::default(),
            last_report: Mutex::default(),
        }
    }

    /// Returns what may have changed since the last call. The first call returns `Unknown`.
    pub fn take(&self) -> ChangeReport {
        // The watcher comes first, so that nothing can change unseen between it and a scan.
        self.watcher.start_if_due();
        let mut position = locked(&self.last_report);
        let dir_identity = self.dir.identity();
        let is_replaced = mem::replace(&mut position.dir_identity, dir_identity) != dir_identity;
        let watched = self.watcher.take_report(dir_identity);
        let logged = position.log_cursor.advance(&self.dir);
        let written = mem::take(&mut *locked(&self.own_writes));
        let changed = if is_replaced {
            Changed::Unknown
        } else {
            self.files_only(watched.changed.union(logged).union(written))
        };
        ChangeReport {
            is_watching: watched.is_watching,
            changed,
        }
    }

    /// Leaves out editors' temporary files. A folder among the rest makes the result `Unknown`:
    /// it has come back or has new permissions, and nothing names the files in it.
    fn files_only(&self, changed: Changed) -> Changed {
        let Changed::Paths(mut paths) = changed else {
            return Changed::Unknown;
        };
        paths.retain(|path| !is_editor_temp(path));
        let is_folder = |path: &String| {
            let metadata = self.dir.abs_path().join(path).symlink_metadata();
            metadata.is_ok_and(|metadata| metadata.is_dir())
        };
        if paths.iter().any(is_folder) {
            return Changed::Unknown;
        }
        Changed::Paths(paths)
    }

    pub fn start_watching(&self) {
        self.watcher.start_if_due();
    }

    pub fn listen(&self, listener: &Arc<Listener>) {
        self.watcher.listen(listener);
    }

    /// Tells this process and all others of files that were written. Call with the lock held.
    pub fn record_writes(&self, paths: &[&str]) {
        log::append(&self.dir, paths);
        let mut own_writes = locked(&self.own_writes);
        for path in paths {
            own_writes.insert((*path).into());
        }
    }

    /// Erases the names of all files written so far, which makes every process's next report
    /// `Unknown`. Call with the lock held.
    pub fn record_purge(&self) {
        log::restart(&self.dir);
        self.record_missed_change();
    }

    /// Makes this process's next report `Unknown`.
    pub fn record_missed_change(&self) {
        *locked(&self.own_writes) = Changed::Unknown;
    }
}

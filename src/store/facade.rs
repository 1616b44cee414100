//! `Store`, which puts the parts together and hands each call to the one that answers it.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::FileCache;
use super::changes::{ChangeReport, ChangeTracker, Listener, Watching};
use super::folder::Folder;
use super::fs::{self, Lock, StatEntry, StoreDir};
use super::history::HistoryReader;
use super::layout::{FOLDER, INSTANCES};
use super::left_out::{LeftOut, LeftOutCache};
use super::load::LoadedFile;
use super::write::{StoreWriter, Txn};
use crate::format::Document;
use crate::model::{Diagnostic, Entry, FileRef, Id, Result, Scope};

/// Every `path` here is relative to the store's folder, with `/` between its steps.
pub struct Store {
    dir: Arc<StoreDir>,
    cache: Arc<FileCache>,
    left_out: Arc<LeftOutCache>,
    changes: Arc<ChangeTracker>,
    writer: StoreWriter,
}

impl Store {
    pub fn of_project(root: &Path, watching: Watching) -> Self {
        let dir = StoreDir::new(root, format!("{FOLDER}/"), Scope::Project);
        Self::new(dir, watching)
    }

    pub fn of_user(folder: &Path, watching: Watching) -> Self {
        Self::new(StoreDir::new(folder, String::new(), Scope::User), watching)
    }

    /// Returns the store in a clone's private folder. It is small, so nothing watches it.
    pub fn of_private(folder: &Path) -> Self {
        Self::new(private_dir(folder), Watching::Off)
    }

    /// Has a linked worktree's store add its records to the history in the clone's private folder.
    pub fn with_history_in(mut self, private_folder: &Path) -> Self {
        self.writer.private = Some(private_dir(private_folder));
        self
    }

    /// Returns the store of a subagent instance's own goals, journal and tasks.
    pub fn of_instance(root: &Path, id: Id) -> Self {
        let prefix = format!("{FOLDER}/{INSTANCES}/{id}/");
        Self::new(StoreDir::new(root, prefix, Scope::Instance), Watching::Off)
    }

    fn new(dir: StoreDir, watching: Watching) -> Self {
        let dir = Arc::new(dir);
        let cache = Arc::new(FileCache::new(dir.clone()));
        let changes = Arc::new(ChangeTracker::new(dir.clone(), watching));
        let left_out = Arc::new(LeftOutCache::new(dir.clone()));
        Self {
            writer: StoreWriter::new(
                dir.clone(),
                cache.clone(),
                left_out.clone(),
                changes.clone(),
            ),
            dir,
            cache,
            left_out,
            changes,
        }
    }

    // Names

    pub fn dir(&self) -> PathBuf {
        self.dir.abs_path().into()
    }

    pub fn scope(&self) -> Scope {
        self.dir.scope()
    }

    pub fn exists(&self) -> bool {
        self.dir.exists()
    }

    /// Returns a file's name for replies and messages.
    pub fn display_path(&self, path: &str) -> String {
        self.dir.display_path(path)
    }

    pub fn file_ref(&self, path: &str) -> Arc<FileRef> {
        self.dir.file_ref(path)
    }

    // Listing

    /// Returns the files below `folder`, sorted. For "" that is the whole store but `local/`.
    /// Links, pipes and unlistable folders count as files, so that reading them reports them.
    pub fn paths(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        fs::sorted_paths(&self.dir, folder)
    }

    /// Returns the same in no order, with a `stat` each, and without the regular files that are
    /// not Markdown.
    pub fn stat_folder(&self, folder: &str) -> Result<Vec<StatEntry>, Diagnostic> {
        fs::stat_folder(&self.dir, folder)
    }

    /// Returns what [`Self::stat_folder`] would list for this one path, if anything.
    pub fn stat(&self, path: &str) -> Result<Option<StatEntry>, Diagnostic> {
        fs::stat_path(&self.dir, path)
    }

    /// Returns the metadata of a file of any type, or `None` if it is absent or behind a link.
    pub fn metadata(&self, path: &str) -> Option<Metadata> {
        self.try_metadata(path).ok()?
    }

    /// Does the same, but fails where the way to the file is a link or cannot be read.
    pub fn try_metadata(&self, path: &str) -> Result<Option<Metadata>, Diagnostic> {
        Ok(self.dir.locate(path)?.metadata)
    }

    // Reading

    /// Returns a file as it is on disk now, or `None` if there is none.
    pub fn read(&self, path: &str) -> Result<Option<Arc<Document>>, Diagnostic> {
        self.cache.read(path)
    }

    /// Does the same, but in the user's own store follows a link at `path`, such as dotfile
    /// managers make. A project's links come from a cloned repo, and are never followed.
    pub fn read_following_users_link(
        &self,
        path: &str,
    ) -> Result<Option<Arc<Document>>, Diagnostic> {
        let link = self.dir.abs_path().join(path);
        if self.scope() != Scope::User || !link.is_symlink() {
            return self.read(path);
        }
        let snapshot = fs::read_link_target(&link)
            .map_err(|problem| problem.in_file(self.display_path(path)))?;
        let document = Document::parse(self.file_ref(path), &snapshot.bytes)?;
        Ok(Some(Arc::new(document)))
    }

    /// Returns whether the cache of [`Self::read`] holds some version of the file.
    pub fn is_cached(&self, path: &str) -> bool {
        self.cache.contains(path)
    }

    /// Reads a file now, and caches nothing. Returns `None` if there is no such file.
    pub fn load(&self, path: &str) -> Option<LoadedFile> {
        self.cache.load(path)
    }

    /// Does the same for a path that [`Self::stat_folder`] has just listed, without checking the
    /// folders on the way to it again.
    pub fn load_listed(&self, path: &str) -> Option<LoadedFile> {
        self.cache.load_listed(path)
    }

    /// Returns a file's bytes, whether or not they can be understood.
    pub fn read_bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        Ok(self.dir.snapshot(path)?.map(|snapshot| snapshot.bytes))
    }

    /// Returns a file in pieces of whole lines, each of `bytes` or a line more, or `None` if it
    /// cannot be read.
    pub fn pieces(
        &self,
        path: &str,
        bytes: u64,
    ) -> Option<impl Iterator<Item = io::Result<Vec<u8>>>> {
        fs::read_in_pieces(&self.dir.locate(path).ok()?.abs_path, bytes)
    }

    /// Reads the Markdown files below a top-level folder now, and caches nothing.
    pub fn read_folder(&self, name: &str) -> Folder {
        Folder::read(&self.dir, &self.cache, name)
    }

    /// Opens the history that is kept in this store, if there is any.
    pub fn history(&self) -> Result<Option<HistoryReader>> {
        HistoryReader::open(&self.dir)
    }

    /// Returns what git has left off the disk, or `None` where git has no say.
    pub fn left_out(&self) -> Option<Arc<LeftOut>> {
        self.left_out.current()
    }

    /// Returns what to tell the user if git has left part of the store off the disk.
    pub fn left_out_problem(&self) -> Option<Diagnostic> {
        self.left_out()?.problem()
    }

    /// Returns an id that no entry which this process has read or written has. What
    /// [`Self::load`] gave does not count as read.
    pub fn unused_id(&self) -> Id {
        self.cache.unused_id()
    }

    // Following changes

    /// Returns what may have changed since the last call, and starts the watcher if it is due.
    /// Each change is reported once, so a store can have only one caller of this.
    pub fn take_changes(&self) -> ChangeReport {
        self.changes.take()
    }

    /// Starts the watcher if it is due. The user's store is watched only once its folder exists.
    pub fn start_watching(&self) {
        self.changes.start_watching();
    }

    /// Tells `listener` of the watcher's events for as long as the caller holds on to it.
    pub fn listen(&self, listener: &Arc<Listener>) {
        self.changes.listen(listener);
    }

    // Writing

    /// Runs `change` under the lock, and returns once all that it staged is on disk. It may run
    /// more than once, so it must have no other effect.
    pub fn write<T>(
        &self,
        allowed_secrets: &[String],
        change: impl FnMut(&mut Txn) -> Result<T>,
    ) -> Result<T> {
        self.writer.write(allowed_secrets, change)
    }

    /// Runs `change` and writes nothing. Also returns whether it would have.
    pub fn dry_run<T>(
        &self,
        allowed_secrets: &[String],
        change: impl FnOnce(&mut Txn) -> Result<T>,
    ) -> Result<(T, bool)> {
        let run = self.writer.dry_run(allowed_secrets, change)?;
        Ok((run.value, run.has_changes))
    }

    /// Takes every version of these entries out of the history that is kept in this store. Other
    /// entries with the same text go too, and it returns their ids.
    pub fn purge_history(&self, entries: &[Entry]) -> Result<BTreeSet<Id>> {
        self.writer.purge_history(entries)
    }

    /// Carries over text that reached a file after one of this process's writes replaced it.
    pub fn flush_late_appends(&self) {
        self.writer.flush_late_appends();
    }

    /// Locks a file under `local/`, or returns `None` if another holds it.
    pub fn try_lock(&self, path: &str) -> Result<Option<Lock>> {
        Lock::try_acquire(&self.dir, path)
    }
}

fn private_dir(folder: &Path) -> StoreDir {
    StoreDir::new(folder, String::new(), Scope::Private)
}

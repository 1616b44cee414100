//! A folder's files, loaded when first asked for and then kept fresh.
//!
//! Checking 10,000 files is too slow for every call. So a call re-reads only the paths that the
//! change log or the watcher names, and scans when either may have missed something.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::cache::FileCache;
use super::changes::{ChangeTracker, Changed};
use super::fs::{self, MIN_PARALLEL_FILES, StatEntry, StoreDir};
use super::load::LoadedFile;
use crate::format::{Document, is_markdown};
use crate::model::{Diagnostic, locked};

/// Without a watcher, a scan is good for this long.
const SCAN_LIFETIME: Duration = Duration::from_millis(50);

/// The Markdown files below one folder of a store, at one moment.
#[derive(Clone, Default)]
pub struct Folder {
    revision: u64,
    files: BTreeMap<Arc<str>, LoadedFile>,
    /// Saves each call a walk through files that are all sound.
    broken_count: usize,
}

impl Folder {
    /// Two folders with the same revision have the same content.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the files that could be read, sorted by path.
    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.files.values().filter_map(LoadedFile::document)
    }

    /// Returns a problem for each file that could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files
            .values()
            .filter_map(|file| file.content.as_ref().err())
            .take(self.broken_count)
    }

    fn paths_below(&self, path: &str) -> Vec<Arc<str>> {
        let prefix = format!("{path}/");
        self.files
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded))
            .map(|(below, _)| below.clone())
            .take_while(|below| below.starts_with(&prefix))
            .collect()
    }
}

#[derive(Default)]
struct TrackedFolder {
    folder: Arc<Folder>,
    /// When the last scan ended; `None` if one is due.
    scanned: Option<Instant>,
    dirty: HashSet<String>,
}

pub struct FolderCache {
    dir: Arc<StoreDir>,
    cache: Arc<FileCache>,
    changes: Arc<ChangeTracker>,
    folders: Mutex<HashMap<&'static str, TrackedFolder>>,
}

impl FolderCache {
    pub fn new(dir: Arc<StoreDir>, cache: Arc<FileCache>, changes: Arc<ChangeTracker>) -> Self {
        Self {
            dir,
            cache,
            changes,
            folders: Mutex::default(),
        }
    }

    pub fn get(&self, name: &'static str) -> Arc<Folder> {
        let mut folders = locked(&self.folders);
        let report = self.changes.take();
        mark_dirty(&mut folders, report.changed);

        let tracked = folders.entry(name).or_default();
        let dirty = std::mem::take(&mut tracked.dirty);
        let is_scan_good = tracked
            .scanned
            .is_some_and(|at| report.is_watching || at.elapsed() <= SCAN_LIFETIME);
        if is_scan_good && !dirty.contains(name) {
            self.reload(&mut tracked.folder, &dirty);
        } else {
            self.scan(&mut tracked.folder, name);
            tracked.scanned = Some(Instant::now());
        }
        tracked.folder.clone()
    }

    fn reload(&self, folder: &mut Arc<Folder>, paths: &HashSet<String>) {
        for path in paths {
            for below in folder.paths_below(path) {
                self.reload_file(folder, &below);
            }
            self.reload_file(folder, path);
        }
    }

    fn reload_file(&self, folder: &mut Arc<Folder>, path: &str) {
        let file = match fs::stat_path(&self.dir, path) {
            Ok(Some(_)) => self.cache.load_listed(path),
            Ok(None) => None,
            Err(problem) => Some(LoadedFile::unreadable(problem)),
        };
        self.set(folder, path, file);
    }

    fn scan(&self, folder: &mut Arc<Folder>, name: &str) {
        let (mut listed, problem) = match fs::stat_folder(&self.dir, name) {
            Ok(listed) => (listed, None),
            Err(problem) => (Vec::new(), Some(LoadedFile::unreadable(problem))),
        };
        self.set(folder, name, problem);
        if !folder.files.is_empty() {
            let present: HashSet<&str> = listed.iter().map(|entry| entry.path.as_str()).collect();
            for path in folder.paths_below(name) {
                if !present.contains(&*path) {
                    self.set(folder, &path, None);
                }
            }
        }

        listed.retain(|entry| {
            let known = folder.files.get(entry.path.as_str());
            entry.stat.is_none() || known.is_none_or(|known| known.stat != entry.stat)
        });
        let load = |entry: &StatEntry| self.cache.load_listed(&entry.path);
        let files: Vec<_> = if listed.len() < MIN_PARALLEL_FILES {
            listed.iter().map(load).collect()
        } else {
            listed.par_iter().map(load).collect()
        };
        for (entry, file) in listed.iter().zip(files) {
            self.set(folder, &entry.path, file);
        }
    }

    fn set(&self, folder: &mut Arc<Folder>, path: &str, file: Option<LoadedFile>) {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        let mut file = file.filter(|file| file.content.is_err() || is_markdown(path));
        let is_same = match (folder.files.get(path), &mut file) {
            (Some(known), Some(file)) => {
                share_equal_document(known, file);
                known.has_content_of(file)
            }
            (None, None) => return,
            _ => false,
        };
        let folder = Arc::make_mut(folder);
        if !is_same {
            folder.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        }
        let old = match file {
            Some(file) => {
                if !is_same {
                    self.cache.mark_ids_seen(&file);
                }
                folder.broken_count += usize::from(file.content.is_err());
                folder.files.insert(path.into(), file)
            }
            None => folder.files.remove(path),
        };
        folder.broken_count -= usize::from(old.is_some_and(|old| old.content.is_err()));
    }
}

fn mark_dirty(folders: &mut HashMap<&'static str, TrackedFolder>, changed: Changed) {
    match changed {
        Changed::Paths(paths) => {
            for path in paths {
                let name = path.split('/').next().unwrap_or_default();
                if let Some(tracked) = folders.get_mut(name) {
                    tracked.dirty.insert(path);
                }
            }
        }
        Changed::Unknown => {
            for tracked in folders.values_mut() {
                tracked.scanned = None;
            }
        }
    }
}

/// Keeps the known document for a file that was read again unchanged, since readers tell what
/// changed by comparing pointers.
fn share_equal_document(known: &LoadedFile, file: &mut LoadedFile) {
    if let (Ok(old), Ok(new)) = (&known.content, &mut file.content)
        && old.source().encode() == new.source().encode()
    {
        *new = old.clone();
    }
}

//! A folder's files, loaded when first asked for and then kept fresh.
//!
//! Checking 10,000 files is too slow for every call. So a call re-reads only the paths that the
//! change log or the watcher names, and scans when either may have missed something.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::cache::{Cache, Cached};
use super::paths::is_editor_temp;
use super::platform::identity;
use super::{Store, locked};
use crate::format::{Document, is_markdown};
use crate::model::Diagnostic;

/// Without a watcher, a scan is good for this long.
const SCAN_LIFE: Duration = Duration::from_millis(50);
/// With fewer files than this, a second thread costs more than it saves.
const FILES_PER_THREAD: usize = 256;

/// The Markdown files below one folder of a store, at one moment.
#[derive(Clone, Default)]
pub struct Folder {
    revision: u64,
    files: BTreeMap<Arc<str>, Cached>,
    /// Spares each call a walk through files that are all sound.
    broken_count: usize,
}

impl Folder {
    /// Two folders with the same revision have the same content.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Sorted by path.
    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.files
            .values()
            .filter_map(|file| file.content.as_ref().ok())
    }

    /// One for each file that could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files
            .values()
            .take(if self.broken_count > 0 { usize::MAX } else { 0 })
            .filter_map(|file| file.content.as_ref().err())
    }
}

#[derive(Default)]
pub struct Tracked {
    folder: Arc<Folder>,
    /// When the last scan ended; `None` if one is due.
    scanned: Option<Instant>,
    dirty: HashSet<String>,
}

impl Tracked {
    pub fn get(&self, path: &str) -> Option<&Cached> {
        self.folder.files.get(path)
    }

    pub fn set(&mut self, path: &str, cached: Option<Cached>) {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        let cached = cached.filter(|it| it.content.is_err() || is_markdown(path));
        let is_same = match (self.get(path), &cached) {
            (Some(known), Some(cached)) => known.has_content_of(cached),
            (None, None) => return,
            _ => false,
        };
        let folder = Arc::make_mut(&mut self.folder);
        if !is_same {
            folder.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        }
        let is_broken = |file: &Option<Cached>| {
            usize::from(file.as_ref().is_some_and(|it| it.content.is_err()))
        };
        folder.broken_count += is_broken(&cached);
        folder.broken_count -= is_broken(&match cached {
            Some(cached) => folder.files.insert(path.into(), cached),
            None => folder.files.remove(path),
        });
    }
}

impl Store {
    pub fn folder(&self, name: &'static str) -> Arc<Folder> {
        // The watcher comes first, so that nothing can change unseen between it and the scan.
        self.start_watching();
        let mut cache = locked(&self.cache);
        let is_watched = self.take_in_hints(&mut cache);
        let Cache {
            folders,
            files,
            seen,
            ..
        } = &mut *cache;
        let tracked = folders.entry(name).or_default();
        let dirty = std::mem::take(&mut tracked.dirty);
        let must_scan = tracked
            .scanned
            .is_none_or(|at| !is_watched && at.elapsed() > SCAN_LIFE);
        let changes = if must_scan {
            self.scan(name, tracked)
        } else {
            dirty
                .into_iter()
                .map(|path| self.reload(path, tracked))
                .collect()
        };
        for (path, cached) in changes {
            let is_new =
                |it: &&Cached| !tracked.get(&path).is_some_and(|old| old.has_content_of(it));
            seen.extend(cached.iter().filter(is_new).flat_map(Cached::ids));
            files.remove(&path);
            tracked.set(&path, cached);
        }
        if must_scan {
            tracked.scanned = Some(Instant::now());
        }
        tracked.folder.clone()
    }

    /// Marks what the change log and the watcher name. Says whether the watcher can be relied on.
    fn take_in_hints(&self, cache: &mut Cache) -> bool {
        let dir_identity = self.dir().symlink_metadata().ok().map(|it| identity(&it));
        let is_replaced = std::mem::replace(&mut cache.dir_identity, dir_identity) != dir_identity;
        let (is_watched, watched) = self.hints.take(dir_identity);
        match (self.changes_since(&mut cache.log), watched) {
            (Some(logged), Some(watched)) if !is_replaced => {
                for path in logged
                    .into_iter()
                    .chain(watched)
                    .filter(|path| !is_editor_temp(path))
                {
                    let name = path.split_once('/').map_or("", |(name, _)| name);
                    if let Some(tracked) = cache.folders.get_mut(name) {
                        tracked.dirty.insert(path);
                    }
                }
            }
            _ => cache
                .folders
                .values_mut()
                .for_each(|tracked| tracked.scanned = None),
        }
        is_watched
    }

    fn reload(&self, path: String, tracked: &Tracked) -> (String, Option<Cached>) {
        let cached = match self.locate(&path) {
            Ok((place, Some(found))) if is_markdown(&path) && !found.is_dir() => {
                self.load(&path, &place, tracked.get(&path))
            }
            Ok(_) => None,
            Err(problem) => Some(Cached::unsettled(Err(problem))),
        };
        (path, cached)
    }

    /// What differs from `tracked`: a file's new content, or `None` where it has gone.
    fn scan(&self, name: &str, tracked: &Tracked) -> Vec<(String, Option<Cached>)> {
        let (paths, mut changes) = match self.paths(name) {
            Ok(paths) => (paths, Vec::new()),
            Err(problem) => (
                Vec::new(),
                vec![(name.into(), Some(Cached::unsettled(Err(problem))))],
            ),
        };
        let stays = |path: &str| {
            paths.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
                || (path == name && !changes.is_empty())
        };
        let gone = tracked.folder.files.keys().filter(|path| !stays(path));
        let gone: Vec<_> = gone.map(|path| (path.to_string(), None)).collect();
        changes.extend(gone);

        let dir = self.dir();
        let check = |path: &String| {
            let (place, known) = (dir.join(path), tracked.get(path));
            let metadata = || place.symlink_metadata().ok();
            let is_passed_over = !is_markdown(path) && metadata().is_none_or(|it| it.is_file());
            if is_passed_over {
                return known.map(|_| (path.clone(), None));
            }
            let is_current = known.is_some_and(|it| metadata().is_some_and(|m| it.is_current(&m)));
            (!is_current).then(|| (path.clone(), self.load(path, &place, known)))
        };
        changes.extend(in_parallel(&paths, check));
        changes
    }
}

fn in_parallel<T: Send>(paths: &[String], check: impl Fn(&String) -> Option<T> + Sync) -> Vec<T> {
    let work = |paths: &[String]| paths.iter().filter_map(&check).collect::<Vec<_>>();
    if paths.len() < 2 * FILES_PER_THREAD {
        return work(paths);
    }
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8);
    let mut shares = paths.chunks(paths.len().div_ceil(threads).max(FILES_PER_THREAD));
    std::thread::scope(|scope| {
        let own = shares.next().unwrap_or_default();
        let others: Vec<_> = shares
            .map(|share| scope.spawn(move || work(share)))
            .collect();
        let mut results = work(own);
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}

//! What git knows of the project's past and its uncommitted changes. Each question is put once.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use xxhash_rust::xxh3::Xxh3;

use super::content::{FileVersion, MAX_BYTES};
use super::files::stamp_of;
use crate::git::{Git, Objects, RepoPaths, Uncommitted};
use crate::model::Time;
use crate::store::{FOLDER, FileStat};

pub const HEAD: &str = "HEAD";
/// How many of the commits that changed a file are searched for an old version.
const MAX_COMMITS: usize = 100;

pub struct Repository {
    root: PathBuf,
    deadline: Option<Instant>,
    uncommitted: OnceCell<Option<Uncommitted>>,
    head_stamp: OnceCell<u64>,
    changes_stamp: OnceCell<Option<u64>>,
    objects: OnceCell<Option<RefCell<Objects>>>,
    commits_by_path: RefCell<HashMap<String, Rc<[String]>>>,
    changed_by_base: RefCell<HashMap<Option<String>, Rc<[String]>>>,
}

impl Repository {
    pub fn new(root: &Path, deadline: Option<Instant>) -> Self {
        Self {
            deadline,
            root: root.into(),
            uncommitted: OnceCell::new(),
            head_stamp: OnceCell::new(),
            changes_stamp: OnceCell::new(),
            objects: OnceCell::new(),
            commits_by_path: RefCell::default(),
            changed_by_base: RefCell::default(),
        }
    }

    pub fn git(&self) -> Git<'_> {
        Git::at(&self.root).until(self.deadline())
    }

    /// A hook puts no more questions to a git that has left one unanswered.
    fn deadline(&self) -> Option<Instant> {
        let has_failed = matches!(self.uncommitted.get(), Some(None));
        self.deadline
            .map(|end| if has_failed { Instant::now() } else { end })
    }

    fn is_late(&self) -> bool {
        self.deadline().is_some_and(|end| Instant::now() >= end)
    }

    pub fn exists(&self) -> bool {
        self.git().is_in_repository()
    }

    pub fn uncommitted(&self) -> Option<&Uncommitted> {
        let ask = || self.git().uncommitted(FOLDER);
        self.uncommitted.get_or_init(ask).as_ref()
    }

    pub fn head_stamp(&self) -> u64 {
        *self.head_stamp.get_or_init(|| head_stamp(&self.root))
    }

    /// Returns a number that differs once any file that git does not ignore has changed.
    pub fn changes_stamp(&self) -> Option<u64> {
        *self.changes_stamp.get_or_init(|| {
            let uncommitted = self.uncommitted()?;
            let mut hasher = Xxh3::with_seed(self.head_stamp());
            for path in uncommitted.added.iter().chain(&uncommitted.modified) {
                hasher.update(path.as_bytes());
                hasher.update(&stamp_of(&self.root.join(path))?.to_le_bytes());
            }
            Some(hasher.digest())
        })
    }

    /// Returns a file as it is in a commit, or in git's index for a blank `revision`.
    pub fn file_at(&self, revision: &str, path: &str) -> Option<FileVersion> {
        if self.is_late() {
            return None;
        }
        let start = || self.git().objects().ok().map(RefCell::new);
        let mut objects = self.objects.get_or_init(start).as_ref()?.borrow_mut();
        let bytes = objects.read(&format!("{revision}:./{path}"), MAX_BYTES + 1)?;
        (bytes.len() as u64 <= MAX_BYTES).then(|| FileVersion::new(path, bytes))
    }

    /// Returns the last commit before each change to a file, newest first, and so the last that
    /// has each of its versions.
    pub fn earlier_revisions(&self, path: &str) -> Rc<[String]> {
        let mut by_path = self.commits_by_path.borrow_mut();
        let revisions = by_path.entry(path.into()).or_insert_with(|| {
            let commits = self.git().commits_of(path, MAX_COMMITS);
            let parents = commits.iter().map(|commit| format!("{commit}^"));
            // A version that a merge has combined with another is no parent's.
            parents.chain(commits.iter().cloned()).collect()
        });
        revisions.clone()
    }

    /// Returns the commit that the branch was at before `time`.
    pub fn revision_before(&self, time: Time) -> Option<String> {
        self.git().commit_before(time.millis() / 1_000 - 1)
    }

    /// Returns the files that were added or changed since `base`, committed or not. With no base,
    /// those are all files.
    pub fn changed_since(&self, base: Option<&str>) -> Rc<[String]> {
        let mut by_base = self.changed_by_base.borrow_mut();
        let changed = by_base.entry(base.map(String::from)).or_insert_with(|| {
            let committed = match base {
                Some(HEAD) => None,
                _ if self.is_late() => None,
                Some(base) => self.git().changed_since(base),
                None => self
                    .git()
                    .tracked_paths(|_| true)
                    .ok()
                    .map(|paths| paths.into_iter().collect()),
            };
            let mut paths = committed.unwrap_or_default();
            if let Some(uncommitted) = self.uncommitted() {
                paths.extend(
                    uncommitted
                        .added
                        .iter()
                        .chain(&uncommitted.modified)
                        .cloned(),
                );
            }
            paths.retain(|path| !Path::new(path).starts_with(FOLDER));
            paths.sort();
            paths.dedup();
            paths.into()
        });
        changed.clone()
    }
}

/// Returns a number that differs after a commit, a checkout or a pull. It runs no git.
pub fn head_stamp(root: &Path) -> u64 {
    let Some(paths) = RepoPaths::find(root) else {
        return 0;
    };
    // The index changes more often, and stands in where no reflog is kept.
    let witnesses = [paths.git_dir.join("logs/HEAD"), paths.index_file()];
    let metadata = witnesses.iter().find_map(|path| path.metadata().ok());
    metadata.map_or(0, |metadata| FileStat::of(&metadata).fingerprint())
}

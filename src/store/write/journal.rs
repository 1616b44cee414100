//! Which journal file an entry goes to.
//!
//! A process adds only to a file that it created and that git does not track yet. No two branches
//! then change the same file, so additions merge on any host.

use crate::format::Document;
use crate::git::{Git, RepoPaths};
use crate::model::{Entry, Scope, Time};
use crate::store::fs::{FileStat, StoreDir};
use crate::store::layout::JOURNAL;

/// A file of this size takes no more entries.
const FULL_BYTES: usize = 64_000;
/// About what an entry's heading and id take.
const ENTRY_OVERHEAD: usize = 80;

/// The journal file that this process added to last.
#[derive(Clone)]
pub struct OwnJournalFile {
    path: String,
    date: String,
    /// The stat of git's index when the file was last known to be untracked.
    git_index: Option<FileStat>,
}

impl OwnJournalFile {
    pub fn new(path: String, day: Time, git_index: Option<FileStat>) -> Self {
        Self {
            path,
            date: day.date(),
            git_index,
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn is_for(&self, day: Time) -> bool {
        self.date == day.date()
    }

    /// Returns whether the file is sure to be untracked. It asks git only if the index changed.
    pub fn is_untracked(&self, dir: &StoreDir, git_index: Option<FileStat>) -> bool {
        self.git_index == git_index || self.ask_git_if_tracked(dir) == Some(false)
    }

    fn ask_git_if_tracked(&self, dir: &StoreDir) -> Option<bool> {
        let repo = repo_of_journal(dir)?;
        let path = repo.path_from_top(&dir.abs_path().join(&self.path))?;
        Git::at(&repo.checkout).tracks(&path)
    }
}

pub fn stat_git_index(dir: &StoreDir) -> Option<FileStat> {
    if dir.scope() == Scope::Instance {
        return None;
    }
    let metadata = repo_of_journal(dir)?.index_file().metadata().ok()?;
    Some(FileStat::of(&metadata))
}

/// It need not be the project's: the store may be a submodule, or a repository of its own.
fn repo_of_journal(dir: &StoreDir) -> Option<RepoPaths> {
    RepoPaths::find(&dir.abs_path().join(JOURNAL))
}

/// Returns whether a journal file takes another entry. One that was emptied by hand does not.
pub fn has_room(document: &Document) -> bool {
    (1..FULL_BYTES).contains(&document.text().len())
}

/// Returns how many of `entries`, from the first on, go into one new file.
pub fn count_for_one_file(entries: &[Entry]) -> usize {
    let starts_dated = entries.first().is_some_and(|first| first.time.is_some());
    let mut bytes = 0;
    for (count, entry) in entries.iter().enumerate() {
        // An undated entry is ordered by the one above it in its file.
        let fits = match entry.time {
            None if starts_dated => bytes < 16 * FULL_BYTES,
            Some(_) if !starts_dated => false,
            _ => bytes < FULL_BYTES,
        };
        if !fits {
            return count;
        }
        bytes += entry.text.len() + ENTRY_OVERHEAD;
    }
    entries.len()
}

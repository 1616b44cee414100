//! The entries that other people have committed lately.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::committed::GitHistory;
use crate::format::Layout;
use crate::git::{FileChange, Person};
use crate::model::{Entry, Id, Storage, excerpt};
use crate::store::{FOLDER, within_store};

const RECENT_DAYS: u32 = 7;
const MAX_COMMITS: usize = 20;
/// How many changed files of each sort are read for news, so that one large import does not crowd
/// out the rest.
const MAX_ONE_ENTRY_FILES: usize = 100;
const MAX_JOURNAL_FILES: usize = 20;
const MAX_SHARED_FILES: usize = 20;
/// Older journal entries would find no room in a briefing. A hit among them still names its author.
const MAX_JOURNAL_HEADLINES: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct News {
    /// Sorted by id.
    items: Vec<NewsItem>,
    authors: Vec<String>,
    /// The entries that are worth a place of their own.
    pub headlines: Vec<Id>,
}

/// An entry's id, its [`Entry::content_digest`] as committed, and the index of its author. It is
/// a tuple since thousands of them are cached as JSON.
#[derive(Serialize, Deserialize)]
struct NewsItem(u64, u64, usize);

impl News {
    /// Returns `None` if git does not answer.
    pub fn read(history: &GitHistory, user: Option<&Person>) -> Option<Self> {
        let mut news = Self::default();
        let mut seen = HashSet::new();
        let mut journal = Vec::new();
        for (author, entries) in committed_by_others(history, user)? {
            for entry in entries {
                if !seen.insert(entry.id) {
                    continue;
                }
                news.items.push(NewsItem(
                    entry.id.number(),
                    entry.content_digest(),
                    news.authors.len(),
                ));
                if entry.kind.storage() == Storage::Journal {
                    journal.push(entry);
                } else {
                    news.headlines.push(entry.id);
                }
            }
            news.authors.push(author);
        }
        journal.sort_by_key(|entry| Reverse(entry.time));
        journal.truncate(MAX_JOURNAL_HEADLINES);
        news.headlines.extend(journal.iter().map(|entry| entry.id));
        news.items.sort_unstable_by_key(|NewsItem(id, ..)| *id);
        Some(news)
    }

    /// Returns who else lately committed this entry, if it still says what they committed.
    pub fn author_of(&self, entry: &Entry) -> Option<&str> {
        let position = self
            .items
            .binary_search_by_key(&entry.id.number(), |NewsItem(id, ..)| *id);
        let NewsItem(_, digest, author) = self.items[position.ok()?];
        (digest == entry.content_digest()).then_some(self.authors.get(author)?)
    }
}

/// Returns the author and the changed entries of each file that others changed, newest first.
fn committed_by_others(
    history: &GitHistory,
    user: Option<&Person>,
) -> Option<Vec<(String, Vec<Arc<Entry>>)>> {
    let commits = history
        .git
        .commits_by_others(user, FOLDER, RECENT_DAYS, MAX_COMMITS)?;
    let mut all: Vec<(&Person, &FileChange)> = Vec::new();
    for commit in &commits {
        all.extend(commit.files.iter().map(|file| (&commit.author, file)));
    }
    let newest = |limit: usize, is_wanted: fn(Layout) -> bool| {
        let changes = all.iter().filter(move |(_, file)| {
            within_store(&file.path)
                .map(Layout::of)
                .is_some_and(is_wanted)
        });
        changes.take(limit)
    };
    // Git's output may be cut short, so the files that can be large come last.
    let changes: Vec<_> = newest(MAX_ONE_ENTRY_FILES, |layout| {
        matches!(layout, Layout::Single(_))
    })
    .chain(newest(MAX_JOURNAL_FILES, |layout| {
        layout == Layout::Journal
    }))
    .chain(newest(MAX_SHARED_FILES, |layout| {
        matches!(layout, Layout::Notepad | Layout::ProjectMemory)
    }))
    .collect();
    // The old version comes first, so that output which is cut short never lacks only that.
    let names: Vec<String> = changes
        .iter()
        .flat_map(|(_, file)| [file.old.clone(), file.new.clone()])
        .collect();
    let blobs = history.git.blobs(&names);
    let mut committed = Vec::new();
    for ((author, file), [old, new]) in changes.into_iter().zip(blobs.as_chunks().0) {
        if let Some(entries) = changed_entries(history, file, old.as_deref(), new.as_deref()) {
            committed.push((excerpt(&author.name, 40), entries));
        }
    }
    Some(committed)
}

/// Returns the entries that a commit added to a file or changed in it, or `None` if one of the
/// two versions cannot be read.
fn changed_entries(
    history: &GitHistory,
    file: &FileChange,
    old: Option<&[u8]>,
    new: Option<&[u8]>,
) -> Option<Vec<Arc<Entry>>> {
    let is_new_file = file.old.bytes().all(|digit| digit == b'0');
    if new.is_none() || (old.is_none() && !is_new_file) {
        return None;
    }
    let old_entries = history.entries(&file.path, old)?;
    let before: HashMap<Id, &Arc<Entry>> =
        old_entries.iter().map(|entry| (entry.id, entry)).collect();
    let mut entries = history.entries(&file.path, new)?;
    entries.retain(|entry| {
        !before
            .get(&entry.id)
            .is_some_and(|old| old.same_content(entry))
    });
    Some(entries)
}

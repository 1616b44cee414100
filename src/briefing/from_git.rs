//! What git knows that bears on a briefing. Without git, a repository or a commit, that is nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::thread::{ScopedJoinHandle, scope};

use crate::format::{Document, Layout};
use crate::git::{FileChange, Git, Person};
use crate::index::BrokenFile;
use crate::memory::project_memory::urgency_of;
use crate::model::field::CONTEXT;
use crate::model::{Entry, Id, Kind, excerpt};
use crate::store::{FOLDER, PROJECT_MEMORY, Store, within_store};
use crate::workspace::Call;

const RECENT_DAYS: u32 = 7;
const MAX_COMMITS: usize = 20;
/// How many changed files of each sort are read for news, so that one large import does not crowd
/// out the rest.
const MAX_ONE_ENTRY_FILES: usize = 100;
const MAX_JOURNAL_FILES: usize = 20;
const MAX_SHARED_FILES: usize = 20;
/// How many broken files are looked up, and for how many of them older commits are searched.
const MAX_BROKEN_FILES: usize = 100;
const MAX_TRACED_FILES: usize = 5;
const MAX_VERSIONS_TRIED: usize = 10;

#[derive(Default)]
pub struct GitFacts {
    /// Files outside the store that differ from the last commit.
    pub modified: Vec<String>,
    news: HashMap<Id, News>,
    /// Directives that are committed here, and are not on the default branch.
    pub unmerged: HashSet<Id>,
}

/// An entry that another person added or changed lately.
struct News {
    committed: Arc<Entry>,
    author: String,
}

impl GitFacts {
    /// Asks git on other threads, while `meanwhile` runs on this one.
    pub fn gather_during<T>(call: &Call, meanwhile: impl FnOnce() -> T) -> (Self, T) {
        let Some(history) = GitHistory::of(call) else {
            return (Self::default(), meanwhile());
        };
        scope(|scope| {
            let modified = scope.spawn(|| history.git.modified(FOLDER).unwrap_or_default());
            let news = scope.spawn(|| history.news());
            let unmerged = scope.spawn(|| history.unmerged());
            let result = meanwhile();
            (
                Self {
                    modified: joined(modified),
                    news: joined(news),
                    unmerged: joined(unmerged),
                },
                result,
            )
        })
    }

    pub fn news_ids(&self) -> impl Iterator<Item = Id> {
        self.news.keys().copied()
    }

    /// Returns who else lately committed this entry, if it still says what they committed.
    pub fn author_of(&self, entry: &Entry) -> Option<&str> {
        let news = self.news.get(&entry.id)?;
        news.committed.same_content(entry).then_some(&news.author)
    }
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Returns, for each broken file that has one, its last committed version that can be read.
pub fn last_readable(call: &Call, broken: &[BrokenFile]) -> Vec<Arc<Document>> {
    let Some(history) = GitHistory::of(call) else {
        return Vec::new();
    };
    // What git holds of a link is the path that it leads to.
    let is_file = |path: &str| {
        call.root()
            .join(path)
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
    };
    let paths: Vec<&str> = broken
        .iter()
        .map(|file| file.display_path.as_str())
        .filter(|path| within_store(path).is_some() && is_file(path))
        .take(MAX_BROKEN_FILES)
        .collect();
    let names: Vec<String> = paths.iter().map(|path| format!("HEAD:./{path}")).collect();
    let mut documents = Vec::new();
    let mut traced = 0;
    for (path, bytes) in paths.iter().zip(history.git.blobs(&names)) {
        let Some(bytes) = bytes else { continue };
        let mut document = history.parse(path, &bytes);
        if document.is_none() && traced < MAX_TRACED_FILES {
            traced += 1;
            document = history.earlier_readable(path);
        }
        if let Some(document) = document {
            documents.push(Arc::new(document));
        }
    }
    documents
}

struct GitHistory<'a> {
    store: &'a Store,
    git: Git<'a>,
}

impl<'a> GitHistory<'a> {
    fn of(call: &'a Call) -> Option<Self> {
        let git = Git::at(call.root());
        let store = call.store();
        (store.exists() && git.index_file().is_some()).then_some(Self { store, git })
    }

    fn parse(&self, path: &str, bytes: &[u8]) -> Option<Document> {
        Document::parse(self.store.file_ref(within_store(path)?), bytes).ok()
    }

    fn earlier_readable(&self, path: &str) -> Option<Document> {
        let commits = self.git.commits_of(path, MAX_VERSIONS_TRIED);
        let names: Vec<String> = commits
            .iter()
            .map(|commit| format!("{commit}:./{path}"))
            .collect();
        self.git
            .blobs(&names)
            .iter()
            .flatten()
            .find_map(|bytes| self.parse(path, bytes))
    }

    /// Returns no entries for a file that is not there, and `None` for one that cannot be read.
    fn entries(&self, path: &str, bytes: Option<&[u8]>) -> Option<Vec<Arc<Entry>>> {
        match bytes {
            Some(bytes) => Some(self.parse(path, bytes)?.entries().to_vec()),
            None => Some(Vec::new()),
        }
    }

    fn news(&self) -> HashMap<Id, News> {
        let commits = self
            .git
            .commits_by_others(FOLDER, RECENT_DAYS, MAX_COMMITS)
            .unwrap_or_default();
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
        let blobs = self.git.blobs(&names);
        let mut news = HashMap::new();
        for ((author, file), [old, new]) in changes.into_iter().zip(blobs.as_chunks().0) {
            for committed in self
                .changed_entries(file, old.as_deref(), new.as_deref())
                .unwrap_or_default()
            {
                news.entry(committed.id).or_insert_with(|| News {
                    committed,
                    author: excerpt(&author.name, 40),
                });
            }
        }
        news
    }

    /// Returns the entries that a commit added to a file or changed in it, or `None` if one of the
    /// two versions cannot be read.
    fn changed_entries(
        &self,
        file: &FileChange,
        old: Option<&[u8]>,
        new: Option<&[u8]>,
    ) -> Option<Vec<Arc<Entry>>> {
        let is_new_file = file.old.bytes().all(|digit| digit == b'0');
        if new.is_none() || (old.is_none() && !is_new_file) {
            return None;
        }
        let old_entries = self.entries(&file.path, old)?;
        let before: HashMap<Id, &Arc<Entry>> =
            old_entries.iter().map(|entry| (entry.id, entry)).collect();
        let mut entries = self.entries(&file.path, new)?;
        entries.retain(|entry| {
            !before
                .get(&entry.id)
                .is_some_and(|old| old.same_content(entry))
        });
        Some(entries)
    }

    fn unmerged(&self) -> HashSet<Id> {
        let path = format!("{FOLDER}/{PROJECT_MEMORY}");
        let Some((own, default)) = self.git.departure_from_default(&path) else {
            return HashSet::new();
        };
        let mut names = vec![own];
        if let Some(default) = default {
            names.push(default);
        }
        let blobs = self.git.blobs(&names);
        // A version that cannot be read vouches for no directive.
        let directives = |blob: Option<&Option<Vec<u8>>>| {
            let mut entries = self
                .entries(&path, blob.and_then(Option::as_deref))
                .unwrap_or_default();
            entries.retain(|entry| entry.kind == Kind::Directive);
            entries
        };
        let meaning = |directive: &Arc<Entry>| {
            (
                directive.text.clone(),
                urgency_of(directive),
                directive.get(CONTEXT),
            )
        };
        let agreed: HashSet<_> = directives(blobs.get(1)).iter().map(meaning).collect();
        let mut own = directives(blobs.first());
        own.retain(|directive| !agreed.contains(&meaning(directive)));
        own.iter().map(|directive| directive.id).collect()
    }
}

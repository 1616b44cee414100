//! What git knows that bears on a briefing. Without git, a repository or a commit, that is nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::thread::{ScopedJoinHandle, scope};

use crate::format::{Document, Layout};
use crate::git::{FileChange, Git, Person};
use crate::memory::Contents;
use crate::memory::project_memory::urgency_of;
use crate::model::field::CONTEXT;
use crate::model::{Entry, Id, Kind, excerpt};
use crate::store::{FOLDER, PROJECT_MEMORY, within_store};
use crate::workspace::Call;

const RECENT_DAYS: u32 = 7;
const MAX_COMMITS: usize = 20;
/// How many broken files are looked up, and for how many of them older commits are searched.
const MAX_BROKEN: usize = 100;
const MAX_TRACED: usize = 5;
const VERSIONS_TRIED: usize = 10;

#[derive(Default)]
pub struct FromGit {
    /// Files outside the store that differ from the last commit.
    pub modified: Vec<String>,
    /// Each entry that another person added or changed lately, as committed, with their name.
    news: HashMap<Id, (Arc<Entry>, String)>,
    /// Directives that are committed here, and are not on the default branch.
    pub unmerged: HashSet<Id>,
}

impl FromGit {
    /// Asks git while `meanwhile` runs.
    pub fn beside<T>(call: &Call, meanwhile: impl FnOnce() -> T) -> (Self, T) {
        let Some(past) = GitHistory::of(call) else {
            return (Self::default(), meanwhile());
        };
        scope(|scope| {
            let modified = scope.spawn(|| past.git.modified(FOLDER).unwrap_or_default());
            let (news, unmerged) = (scope.spawn(|| past.news()), scope.spawn(|| past.unmerged()));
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

    /// Who else lately committed this entry, if it still says what they committed.
    pub fn author_of(&self, entry: &Entry) -> Option<&str> {
        let (committed, author) = self.news.get(&entry.id)?;
        committed.same_content(entry).then_some(author)
    }
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// For each broken file, its last committed version that can be read.
pub fn last_readable(call: &Call, contents: &Contents) -> Vec<Arc<Document>> {
    let Some(past) = GitHistory::of(call) else {
        return Vec::new();
    };
    // What git holds of a link is the path that it leads to.
    let is_file = |path: &&str| {
        call.root()
            .join(path)
            .symlink_metadata()
            .is_ok_and(|it| it.is_file())
    };
    let broken = contents.problems().map(|problem| problem.path.as_str());
    let broken = broken
        .filter(|path| within_store(path).is_some())
        .filter(is_file);
    let broken = Vec::from_iter(broken.take(MAX_BROKEN));
    let names = Vec::from_iter(broken.iter().map(|path| format!("HEAD:./{path}")));
    let mut traces = 0..MAX_TRACED;
    let found = broken
        .iter()
        .zip(past.git.blobs(&names))
        .filter_map(|(path, bytes)| {
            past.parse(path, &bytes?).or_else(|| {
                traces.next()?;
                let commits = past.git.commits_of(path, VERSIONS_TRIED);
                let names =
                    Vec::from_iter(commits.iter().map(|commit| format!("{commit}:./{path}")));
                past.git
                    .blobs(&names)
                    .iter()
                    .flatten()
                    .find_map(|bytes| past.parse(path, bytes))
            })
        });
    found.map(Arc::new).collect()
}

struct GitHistory<'a> {
    call: &'a Call,
    git: Git<'a>,
}

impl<'a> GitHistory<'a> {
    fn of(call: &'a Call) -> Option<Self> {
        let git = Git::at(call.root());
        (call.store().exists() && git.index_file().is_some()).then_some(Self { call, git })
    }

    fn parse(&self, path: &str, bytes: &[u8]) -> Option<Document> {
        Document::parse(self.call.store().file_ref(within_store(path)?), bytes).ok()
    }

    /// Empty for a file that is not there, and `None` for one that cannot be understood.
    fn entries(&self, path: &str, bytes: Option<&[u8]>) -> Option<Vec<Arc<Entry>>> {
        bytes.map_or(Some(Vec::new()), |bytes| {
            Some(self.parse(path, bytes)?.entries().to_vec())
        })
    }

    fn news(&self) -> HashMap<Id, (Arc<Entry>, String)> {
        let commits = self
            .git
            .commits_by_others(FOLDER, RECENT_DAYS, MAX_COMMITS)
            .unwrap_or_default();
        let all = commits
            .iter()
            .flat_map(|it| it.files.iter().map(|file| (&it.author, file)));
        let newest = |most: usize, is_wanted: fn(Layout) -> bool| {
            let is_wanted = move |path| within_store(path).map(Layout::of).is_some_and(is_wanted);
            all.clone()
                .filter(move |(_, file)| is_wanted(&file.path))
                .take(most)
        };
        // One large import must not crowd out the rest. The files that can be large come last.
        let changes: Vec<(&Person, &FileChange)> =
            newest(100, |it| matches!(it, Layout::Single(_)))
                .chain(newest(20, |it| it == Layout::Journal))
                .chain(newest(20, |it| {
                    matches!(it, Layout::Notepad | Layout::ProjectMemory)
                }))
                .collect();
        // The old version comes first, so that output which is cut short never lacks only that.
        let names = changes
            .iter()
            .flat_map(|(_, file)| [file.old.clone(), file.new.clone()]);
        let blobs = self.git.blobs(&Vec::from_iter(names));
        let mut news = HashMap::new();
        for ((author, file), versions) in changes.iter().zip(blobs.chunks_exact(2)) {
            let is_new_file = file.old.bytes().all(|digit| digit == b'0');
            let entries = |at: usize| self.entries(&file.path, versions[at].as_deref());
            if versions[1].is_none() || (versions[0].is_none() && !is_new_file) {
                continue;
            }
            let (Some(old), Some(new)) = (entries(0), entries(1)) else {
                continue;
            };
            let old: HashMap<Id, &Entry> = old.iter().map(|it| (it.id, &**it)).collect();
            for entry in new {
                if !old
                    .get(&entry.id)
                    .is_some_and(|old| old.same_content(&entry))
                {
                    news.entry(entry.id)
                        .or_insert_with(|| (entry, excerpt(&author.name, 40)));
                }
            }
        }
        news
    }

    fn unmerged(&self) -> HashSet<Id> {
        let path = format!("{FOLDER}/{PROJECT_MEMORY}");
        let Some((own, default)) = self.git.departure_from_default(&path) else {
            return HashSet::new();
        };
        let blobs = self
            .git
            .blobs(&Vec::from_iter([own].into_iter().chain(default)));
        // A version that cannot be read vouches for no directive.
        let directives = |at: usize| {
            let entries = self.entries(&path, blobs.get(at).and_then(Option::as_deref));
            entries
                .into_iter()
                .flatten()
                .filter(|entry| entry.kind == Kind::Directive)
        };
        let meaning = |it: &Entry| (it.text.clone(), urgency_of(it), it.get(CONTEXT));
        let agreed: HashSet<_> = directives(1).map(|it| meaning(&it)).collect();
        directives(0)
            .filter(|it| !agreed.contains(&meaning(it)))
            .map(|it| it.id)
            .collect()
    }
}

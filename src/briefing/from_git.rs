//! What git knows that bears on a briefing. Without git, a repository or a commit, that is nothing.

use std::collections::HashSet;
use std::sync::Arc;
use std::thread::{ScopedJoinHandle, scope};

use super::committed::GitHistory;
use super::news::News;
use crate::git::Tips;
use crate::index::Index;
use crate::memory::project_memory::urgency_of;
use crate::model::field::CONTEXT;
use crate::model::{Entry, Id, Kind, Time};
use crate::store::{FOLDER, PROJECT_MEMORY};
use crate::workspace::Call;

const MILLIS_PER_HOUR: i64 = 3_600_000;

#[derive(Default)]
pub struct GitFacts {
    /// Files outside the store that differ from the last commit.
    pub modified: Vec<String>,
    pub news: News,
    pub unmerged: Unmerged,
}

/// The directives that are committed here, and are not on the default branch.
#[derive(Default)]
pub enum Unmerged {
    #[default]
    None,
    These(HashSet<Id>),
    /// Git does not answer, or this clone lacks the default branch.
    Unknown,
}

impl GitFacts {
    /// Asks git on other threads, while `meanwhile` runs on this one.
    pub fn gather_during<T>(call: &Call, meanwhile: impl FnOnce() -> T) -> (Self, T) {
        let Some(history) = GitHistory::of(call) else {
            return (Self::default(), meanwhile());
        };
        let index = call.stores().project_index();
        scope(|scope| {
            let modified = scope.spawn(|| history.git.modified(FOLDER).unwrap_or_default());
            let committed = scope.spawn(|| Self::of_commits(&history, index));
            let result = meanwhile();
            let facts = Self {
                modified: joined(modified),
                ..joined(committed)
            };
            (facts, result)
        })
    }

    /// Reading commits is slow, so the answers are kept until a branch moves or an hour ends.
    fn of_commits(history: &GitHistory, index: &Index) -> Self {
        let Some(tips) = history.git.tips() else {
            return Self {
                unmerged: Unmerged::Unknown,
                ..Self::default()
            };
        };
        let Some(head) = &tips.head else {
            return Self::default();
        };
        let user = history.git.user();
        let hour = Time::now().millis() / MILLIS_PER_HOUR;
        let news = index
            .memo("news", &format!("{head} {user:?} {hour}"))
            .get_or(|| News::read(history, user.as_ref()));
        Self {
            modified: Vec::new(),
            news: news.unwrap_or_default(),
            unmerged: unmerged(history, &tips),
        }
    }
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn unmerged(history: &GitHistory, tips: &Tips) -> Unmerged {
    let default_branch = match &tips.default_branch {
        _ if tips.head == tips.default_branch => return Unmerged::None,
        Some(commit) => commit,
        None if history.git.has_remote() => return Unmerged::Unknown,
        None => return Unmerged::None,
    };
    let path = format!("{FOLDER}/{PROJECT_MEMORY}");
    let names = ["HEAD", default_branch].map(|revision| format!("{revision}:./{path}"));
    let blobs = history.git.blobs(&names);
    if blobs[0] == blobs[1] {
        return Unmerged::None;
    }
    // A version that cannot be read vouches for no directive.
    let directives = |blob: &Option<Vec<u8>>| {
        let mut entries = history.entries(&path, blob.as_deref()).unwrap_or_default();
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
    let agreed: HashSet<_> = directives(&blobs[1]).iter().map(meaning).collect();
    let mut own = directives(&blobs[0]);
    own.retain(|directive| !agreed.contains(&meaning(directive)));
    Unmerged::These(own.iter().map(|directive| directive.id).collect())
}

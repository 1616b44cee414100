//! The store's files as git has them, and the versions that stand in for broken ones.

use std::sync::Arc;

use crate::format::Document;
use crate::git::Git;
use crate::index::BrokenFile;
use crate::model::Entry;
use crate::store::{Store, within_store};
use crate::workspace::Call;

/// How many broken files are looked up, and for how many of them older commits are searched.
const MAX_BROKEN_FILES: usize = 100;
const MAX_TRACED_FILES: usize = 5;
const MAX_VERSIONS_TRIED: usize = 10;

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

pub struct GitHistory<'a> {
    store: &'a Store,
    pub git: Git<'a>,
}

impl<'a> GitHistory<'a> {
    /// Returns `None` for a project with no store, or outside a repository.
    pub fn of(call: &'a Call) -> Option<Self> {
        let git = Git::at(call.root());
        let store = call.store();
        (store.exists() && git.index_file().is_some()).then_some(Self { store, git })
    }

    pub fn parse(&self, path: &str, bytes: &[u8]) -> Option<Document> {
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
    pub fn entries(&self, path: &str, bytes: Option<&[u8]>) -> Option<Vec<Arc<Entry>>> {
        match bytes {
            Some(bytes) => Some(self.parse(path, bytes)?.entries().to_vec()),
            None => Some(Vec::new()),
        }
    }
}

//! From a file on disk to a document.

use std::path::Path;
use std::sync::Arc;

use super::fs::{self, FileSnapshot, FileStat, StoreDir};
use crate::format::{Document, salvage};
use crate::model::{Diagnostic, Entry, Id};

#[derive(Clone, Debug)]
pub struct LoadedFile {
    /// The stat of the bytes that were read. `None` if the read failed, or if the file was so new
    /// that it could change again without showing it: either way it must be read again.
    pub stat: Option<FileStat>,
    pub content: Result<Arc<Document>, Diagnostic>,
    /// For a file that cannot be understood, the memories that it says it replaces.
    pub salvaged_replaces: Vec<Id>,
}

impl LoadedFile {
    /// Reads and parses a file, or returns `None` if there is none. The caller has checked the
    /// folders on the way to `abs_path`.
    pub(super) fn read(
        dir: &StoreDir,
        path: &str,
        abs_path: &Path,
        known: Option<&Self>,
    ) -> Option<Self> {
        match fs::read_snapshot(abs_path) {
            Ok(snapshot) => Some(Self::parse(dir, path, &snapshot?, known)),
            Err(problem) => Some(Self::unreadable(problem.in_file(dir.display_path(path)))),
        }
    }

    /// Parses `snapshot`, unless its bytes are those of `known`, whose document it then shares.
    pub(super) fn parse(
        dir: &StoreDir,
        path: &str,
        snapshot: &FileSnapshot,
        known: Option<&Self>,
    ) -> Self {
        let content = match known.and_then(Self::document) {
            Some(document) if *document.source().encode() == snapshot.bytes => Ok(document.clone()),
            _ => Document::parse(dir.file_ref(path), &snapshot.bytes).map(Arc::new),
        };
        let stat = (!snapshot.is_racy).then(|| snapshot.stat());
        let salvaged_replaces = match content {
            Ok(_) => Vec::new(),
            Err(_) => salvage::replaced_ids(&snapshot.bytes),
        };
        Self {
            stat,
            content,
            salvaged_replaces,
        }
    }

    pub(super) fn unreadable(problem: Diagnostic) -> Self {
        Self {
            stat: None,
            content: Err(problem),
            salvaged_replaces: Vec::new(),
        }
    }

    pub(super) fn document(&self) -> Option<&Arc<Document>> {
        self.content.as_ref().ok()
    }

    pub(super) fn entries(&self) -> &[Arc<Entry>] {
        self.document().map_or(&[], |document| document.entries())
    }

    /// Returns whether both hold the very same document, or an equal problem.
    pub(super) fn has_content_of(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Ok(one), Ok(other)) => Arc::ptr_eq(one, other),
            (Err(one), Err(other)) => one == other,
            _ => false,
        }
    }
}

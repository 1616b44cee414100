//! Parsed files, each checked against the disk before it is used.

use std::collections::{HashMap, HashSet};
use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::changes::Cursor;
use super::disk::{self, FileSnapshot, FileStat};
use super::folder::Tracked;
use super::{Store, locked};
use crate::format::Document;
use crate::model::{Diagnostic, Id};

#[derive(Default)]
pub struct Cache {
    /// Files that were asked for by name.
    pub files: HashMap<String, Cached>,
    pub folders: HashMap<&'static str, Tracked>,
    pub log: Cursor,
    /// Tells when the whole store was replaced.
    pub dir_identity: Option<u64>,
    /// Every id that this process has read, so that it gives none of them out again.
    pub seen: HashSet<Id>,
}

#[derive(Clone)]
pub struct Cached {
    /// `None` while the file could still change without showing it.
    version: Option<FileStat>,
    pub content: Result<Arc<Document>, Diagnostic>,
}

impl Cached {
    pub fn unsettled(content: Result<Arc<Document>, Diagnostic>) -> Self {
        Self {
            version: None,
            content,
        }
    }

    pub fn is_current(&self, metadata: &Metadata) -> bool {
        self.version == Some(FileStat::of(metadata))
    }

    pub fn has_content_of(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Ok(one), Ok(other)) => Arc::ptr_eq(one, other),
            (Err(one), Err(other)) => one == other,
            _ => false,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.content
            .iter()
            .flat_map(|document| document.entries())
            .map(|entry| entry.id)
    }
}

impl Cache {
    pub fn get(&self, path: &str) -> Option<&Cached> {
        let folder = path
            .split_once('/')
            .and_then(|(name, _)| self.folders.get(name));
        self.files.get(path).or_else(|| folder?.get(path))
    }

    /// Takes in what this process has just written, so that it need not be parsed again.
    pub fn wrote(&mut self, path: &str, document: Option<Arc<Document>>) {
        let cached = document.map(|document| Cached::unsettled(Ok(document)));
        let folder = path
            .split_once('/')
            .and_then(|(name, _)| self.folders.get_mut(name));
        match (folder, cached) {
            (Some(folder), cached) => {
                self.files.remove(path);
                folder.set(path, cached);
            }
            (None, Some(cached)) => drop(self.files.insert(path.into(), cached)),
            (None, None) => drop(self.files.remove(path)),
        }
    }
}

impl Store {
    /// A file as it is on disk now, or `None` if there is none.
    pub fn read(&self, path: &str) -> Result<Option<Arc<Document>>, Diagnostic> {
        let (place, Some(metadata)) = self.locate(path)? else {
            return Ok(None);
        };
        let known = locked(&self.cache).get(path).cloned();
        if let Some(known) = known.as_ref().filter(|known| known.is_current(&metadata)) {
            return known.content.clone().map(Some);
        }
        let Some(cached) = self.load(path, &place, known.as_ref()) else {
            return Ok(None);
        };
        let mut cache = locked(&self.cache);
        if !known.is_some_and(|known| known.has_content_of(&cached)) {
            cache.seen.extend(cached.ids());
        }
        cache.files.insert(path.into(), cached.clone());
        cached.content.map(Some)
    }

    /// A file's bytes, whether or not they can be understood.
    pub fn read_bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        Ok(self.snapshot(path)?.map(|snapshot| snapshot.bytes))
    }

    /// A file in pieces of whole lines, each of `bytes` or a line more. `None` if it cannot be read.
    pub fn pieces(
        &self,
        path: &str,
        bytes: u64,
    ) -> Option<impl Iterator<Item = io::Result<Vec<u8>>>> {
        let (file, _) = disk::open(&self.locate(path).ok()?.0).ok()??;
        Some(disk::pieces(file, bytes))
    }

    /// `None` if there is no such file.
    pub fn metadata(&self, path: &str) -> Option<Metadata> {
        self.locate(path).ok()?.1
    }

    pub(super) fn snapshot(&self, path: &str) -> Result<Option<FileSnapshot>, Diagnostic> {
        disk::read(&self.locate(path)?.0)
            .map_err(|problem| problem.in_file(self.display_path(path)))
    }

    pub(super) fn load(&self, path: &str, place: &Path, known: Option<&Cached>) -> Option<Cached> {
        match disk::read(place) {
            Ok(snapshot) => snapshot.map(|snapshot| self.parse(path, &snapshot, known)),
            Err(problem) => Some(Cached::unsettled(Err(
                problem.in_file(self.display_path(path))
            ))),
        }
    }

    /// Parses only if the bytes are not those of `known`.
    pub(super) fn parse(&self, path: &str, read: &FileSnapshot, known: Option<&Cached>) -> Cached {
        let same = known
            .and_then(|known| known.content.as_ref().ok())
            .filter(|document| *document.source().encode() == read.bytes);
        let content = match same {
            Some(document) => Ok(document.clone()),
            None => Document::parse(self.file_ref(path), &read.bytes).map(Arc::new),
        };
        Cached {
            version: read.is_settled.then(|| FileStat::of(&read.metadata)),
            content,
        }
    }

    /// An id that no entry which this process has read or written has.
    pub fn unused_id(&self) -> Id {
        let mut cache = locked(&self.cache);
        loop {
            let id = Id::random();
            if cache.seen.insert(id) {
                return id;
            }
        }
    }
}

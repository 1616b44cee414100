//! The few files that calls ask for by name again and again, parsed. Each is checked against the
//! disk before it is used.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::fs::{FileStat, StoreDir};
use super::load::LoadedFile;
use crate::format::{Document, Layout};
use crate::model::{Diagnostic, Id, locked};

pub struct FileCache {
    dir: Arc<StoreDir>,
    /// Shared files, JSON files, and the journal file that this process adds to.
    files: Mutex<HashMap<String, LoadedFile>>,
    /// Every id that this process has read, so that it gives none of them out again.
    seen_ids: Mutex<HashSet<Id>>,
}

impl FileCache {
    pub fn new(dir: Arc<StoreDir>) -> Self {
        Self {
            dir,
            files: Mutex::default(),
            seen_ids: Mutex::default(),
        }
    }

    /// Returns the version that was last read or written, which may be out of date.
    pub fn get(&self, path: &str) -> Option<LoadedFile> {
        locked(&self.files).get(path).cloned()
    }

    pub fn contains(&self, path: &str) -> bool {
        locked(&self.files).contains_key(path)
    }

    /// Returns a file as it is on disk now, or `None` if there is none.
    pub fn read(&self, path: &str) -> Result<Option<Arc<Document>>, Diagnostic> {
        let located = self.dir.locate(path)?;
        let Some(metadata) = located.metadata else {
            return Ok(None);
        };
        let known = self.get(path);
        if let Some(known) = &known
            && known.stat == Some(FileStat::of(&metadata))
        {
            return known.content.clone().map(Some);
        }
        let Some(file) = LoadedFile::read(&self.dir, path, &located.abs_path, known.as_ref())
        else {
            return Ok(None);
        };
        if !known.is_some_and(|known| known.has_content_of(&file)) {
            self.mark_ids_seen(&file);
        }
        let mut files = locked(&self.files);
        if is_always_cached(path) || files.contains_key(path) {
            files.insert(path.into(), file.clone());
        }
        file.content.map(Some)
    }

    /// Reads a file, and leaves the cache as it is.
    pub fn load(&self, path: &str) -> Option<LoadedFile> {
        match self.dir.locate(path) {
            Ok(located) => self.load_from(path, &located.existing()?),
            Err(problem) => Some(LoadedFile::unreadable(problem)),
        }
    }

    /// Does the same for a path that a walk has just found, and so has checked the way to.
    pub fn load_listed(&self, path: &str) -> Option<LoadedFile> {
        self.load_from(path, &self.dir.abs_path().join(path))
    }

    fn load_from(&self, path: &str, abs_path: &Path) -> Option<LoadedFile> {
        LoadedFile::read(&self.dir, path, abs_path, self.get(path).as_ref())
    }

    /// Takes in what this process has just written, so that it need not be parsed again. `None`
    /// stands for a file that was deleted, or written unparsed.
    pub fn record_write(
        &self,
        path: &str,
        document: Option<&Arc<Document>>,
        is_current_journal: bool,
    ) {
        let mut files = locked(&self.files);
        files.remove(path);
        let Some(document) = document else { return };
        if is_current_journal {
            // It takes the place of the journal file before it.
            files.retain(|cached_path, _| is_always_cached(cached_path));
        }
        if is_current_journal || is_always_cached(path) {
            let file = LoadedFile {
                salvaged_replaces: Vec::new(),
                stat: None,
                content: Ok(document.clone()),
            };
            files.insert(path.into(), file);
        }
    }

    fn mark_ids_seen(&self, file: &LoadedFile) {
        locked(&self.seen_ids).extend(file.entries().iter().map(|entry| entry.id));
    }

    /// Returns an id that this process has neither seen nor given out.
    pub fn unused_id(&self) -> Id {
        let mut seen_ids = locked(&self.seen_ids);
        loop {
            let id = Id::random();
            if seen_ids.insert(id) {
                return id;
            }
        }
    }
}

/// Files of the other layouts come in any number, so the cache would grow with the store.
fn is_always_cached(path: &str) -> bool {
    matches!(
        Layout::of(path),
        Layout::Notepad | Layout::ProjectMemory | Layout::Json
    )
}

//! A store in a temporary folder, for tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::changes::Watching;
use super::facade::Store;
use super::fs::{StoreDir, canonical};
use super::history::Record;
use super::layout::FOLDER;
use crate::model::{Entry, Kind, Result, Scope};

pub struct ScratchStore {
    pub store: Store,
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl ScratchStore {
    pub fn new() -> Self {
        Self::with(Watching::Off)
    }

    pub fn with(watching: Watching) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = canonical(folder.path()).unwrap();
        Self {
            store: Store::of_project(&root, watching),
            root,
            _folder: folder,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn store_dir(&self) -> StoreDir {
        StoreDir::new(&self.root, format!("{FOLDER}/"), Scope::Project)
    }

    pub fn abs_path(&self, path: &str) -> PathBuf {
        self.root.join(FOLDER).join(path)
    }

    /// Writes a file as a person would, with its folders.
    pub fn type_file(&self, path: &str, text: &str) {
        let abs_path = self.abs_path(path);
        fs::create_dir_all(abs_path.parent().unwrap()).unwrap();
        fs::write(abs_path, text).unwrap();
    }

    pub fn add(&self, kind: Kind, text: &str) -> Result<Arc<Entry>> {
        self.store.write(&[], |txn| txn.add(Entry::new(kind, text)))
    }

    pub fn records(&self) -> Vec<Record> {
        let mut history = self.store.history().unwrap().unwrap();
        let mut records = Vec::new();
        while let Some(line) = history.next_line().unwrap() {
            records.extend(line.record());
        }
        records
    }

    pub fn texts(&self, path: &str) -> Vec<String> {
        let document = self.store.read(path).unwrap().unwrap();
        let entries = document.entries().iter();
        entries.map(|entry| entry.text.clone()).collect()
    }
}

#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(30), "timed out");
        std::thread::sleep(Duration::from_millis(2));
    }
}

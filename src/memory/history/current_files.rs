//! What a store's files hold now, to compare records of history with.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::index::Area;
use crate::memory::contents::Contents;
use crate::model::{Diagnostic, Entry, JsonObject, Kind, Scope};
use crate::store::{LeftOut, Record, RecordBody, Store};

/// Reads each file once, and only when a record is about its kind.
pub struct CurrentFiles {
    pub store: Arc<Store>,
    /// Those that have come up since the caller last took them.
    pub problems: Vec<Diagnostic>,
    read_kinds: HashSet<Kind>,
    entries_by_text_hash: HashMap<u64, Vec<Arc<Entry>>>,
    paths_with_entries: HashSet<String>,
    broken_display_paths: HashSet<String>,
    left_out: Option<Arc<LeftOut>>,
    /// By path. `None` for a file that cannot be understood.
    objects: HashMap<String, Option<JsonObject>>,
}

impl CurrentFiles {
    pub fn of(store: Arc<Store>) -> Self {
        Self {
            left_out: store.left_out(),
            store,
            problems: Vec::new(),
            read_kinds: HashSet::new(),
            entries_by_text_hash: HashMap::new(),
            paths_with_entries: HashSet::new(),
            broken_display_paths: HashSet::new(),
            objects: HashMap::new(),
        }
    }

    /// Returns whether any of the record is missing. Of a file that cannot be read nobody knows,
    /// so it is false.
    pub fn lacks(&mut self, record: &Record) -> bool {
        let path = &record.path;
        let is_missing = match &record.body {
            RecordBody::Entry(entry) => !self.has_version(entry),
            RecordBody::Keys(keys) => keys
                .iter()
                .any(|(key, value)| self.lacks_value(path, key, value)),
        };
        is_missing && self.can_be_read(path)
    }

    /// Returns whether a JSON file can be understood, and does not give `key` this value.
    pub fn lacks_value(&mut self, path: &str, key: &str, value: &Value) -> bool {
        let file = self
            .objects
            .entry(path.to_owned())
            .or_insert_with(|| read_object(&self.store, path));
        file.as_ref()
            .is_some_and(|object| object.get(key) != Some(value))
    }

    /// Returns whether a file for entries of `kind` has any.
    pub fn has_entries_in(&mut self, path: &str, kind: Kind) -> bool {
        self.read_files_of(kind);
        self.paths_with_entries.contains(path)
    }

    fn can_be_read(&self, path: &str) -> bool {
        let is_left_out = |left_out: &Arc<LeftOut>| left_out.problem_with(path).is_some();
        let display_path = self.store.display_path(path);
        !self.broken_display_paths.contains(&display_path)
            && !self.left_out.as_ref().is_some_and(is_left_out)
    }

    fn has_version(&mut self, old: &Entry) -> bool {
        self.read_files_of(old.kind);
        let Some(candidates) = self.entries_by_text_hash.get(&text_hash(old)) else {
            return false;
        };
        // The ids need not match: a hand-typed entry's id changes when its file is renamed.
        candidates.iter().any(|entry| {
            entry.text == old.text
                && entry.fields == old.fields
                && (entry.id == old.id || entry.same_content(old))
        })
    }

    fn read_files_of(&mut self, kind: Kind) {
        if self.read_kinds.contains(&kind) {
            return;
        }
        let areas = Area::holding(&[kind], Scope::Project);
        let shares_files = |other: &&Kind| areas.iter().any(|area| area.holds(**other));
        self.read_kinds
            .extend(Kind::ALL.iter().filter(shares_files));

        let contents = Contents::of(&self.store, &[kind]);
        for entry in contents.entries() {
            let same_hash = self.entries_by_text_hash.entry(text_hash(entry));
            same_hash.or_default().push(entry.clone());
        }
        for document in &contents.documents {
            if !document.entries().is_empty() {
                self.paths_with_entries.insert(document.file.path.clone());
            }
        }
        for problem in contents.problems {
            self.broken_display_paths.insert(problem.path.clone());
            self.problems.push(problem);
        }
    }
}

fn text_hash(entry: &Entry) -> u64 {
    xxh3_64(entry.text.as_bytes())
}

/// Returns an empty object if there is no such file, and `None` if it cannot be understood.
fn read_object(store: &Store, path: &str) -> Option<JsonObject> {
    match store.read(path).ok()? {
        Some(document) => document.json().ok(),
        None => Some(JsonObject::new()),
    }
}

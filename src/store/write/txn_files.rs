//! The changes within a transaction that are about a whole file, and not one entry.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::txn::{Txn, entries_of, group_by_id};
use crate::format::{Document, Source, kind_of_key};
use crate::model::{Entry, JsonObject, Result};
use crate::store::history::{HistoryEvent, RecordBody};
use crate::store::layout::PROJECT_MEMORY;

impl Txn<'_> {
    /// Returns the object that a JSON file holds, with the changes made so far.
    pub fn json(&mut self, path: &str) -> Result<Option<JsonObject>> {
        match self.read(path)? {
            Some(document) => Ok(Some(document.json()?)),
            None => Ok(None),
        }
    }

    /// Makes a JSON file hold `target`, touching only the values that differ.
    pub fn set_json(&mut self, path: &str, target: &JsonObject) -> Result<()> {
        let before = self.read(path)?;
        let old = match &before {
            Some(document) => document.json()?,
            None => JsonObject::new(),
        };
        if before.is_some() && old == *target {
            return Ok(());
        }
        let replaced = plain_keys_only_in(path, &old, target);
        let added = plain_keys_only_in(path, target, &old);
        let replaced_value = Value::from(replaced.clone());
        let added_value = Value::from(added.clone());
        self.check.json("", Some(&replaced_value), &added_value)?;
        self.edit(path)?.set_json(target)?;
        if path != PROJECT_MEMORY {
            return Ok(());
        }
        if !replaced.is_empty() {
            self.keep_keys(HistoryEvent::Replaced, path, replaced);
        }
        if !added.is_empty() {
            self.record_addition(path, RecordBody::Keys(added));
        }
        self.check_and_record_entries(path, entries_of(before.as_deref()))
    }

    /// Records the entries that a file has lost and gained since `before`, and checks the latter.
    fn check_and_record_entries(&mut self, path: &str, before: &[Arc<Entry>]) -> Result<()> {
        let document = self.read(path)?;
        let after = entries_of(document.as_deref());
        for lost in entries_only_in(before, after) {
            self.record(HistoryEvent::Replaced, path, RecordBody::Entry(lost));
        }
        for gained in entries_only_in(after, before) {
            self.check.entry(None, &gained)?;
            self.record_addition(path, RecordBody::Entry(gained));
        }
        Ok(())
    }

    /// Keeps a JSON file's keys in history, ahead of a change that would lose them.
    pub fn keep_keys(&mut self, event: HistoryEvent, path: &str, keys: JsonObject) {
        self.record(event, path, RecordBody::Keys(keys));
    }

    /// Writes a whole file that is the program's own, or that is not there yet.
    pub fn put(&mut self, path: &str, text: &str) -> Result<()> {
        self.check.text(text)?;
        let new = Document::from_source(self.dir.file_ref(path), Source::new(text))?;
        *self.edit(path)? = new;
        Ok(())
    }

    /// Gives the file of `old`, which holds nothing else, the text that a person typed. `new` is the
    /// entry that it is to hold; where that differs from `typed`, it is spliced in.
    pub fn rewrite(&mut self, old: &Entry, mut typed: Document, new: &Entry) -> Result<Arc<Entry>> {
        let path = &old.location.file.path;
        self.check.entry(Some(old), new)?;
        // A comment is in the file, and in no field.
        let before = self.read(path)?;
        let known: HashSet<&str> = before.iter().flat_map(|file| file.text().lines()).collect();
        for line in typed.text().lines().filter(|line| !known.contains(line)) {
            self.check.text(line)?;
        }
        if let Some(as_typed) = typed.entries().first().cloned() {
            typed.update(&as_typed, new)?;
        }
        *self.edit(path)? = typed;
        let stored = self.read_back(path, new.id)?;
        if !old.same_content(new) {
            self.record(HistoryEvent::Replaced, path, RecordBody::Entry(old.clone()));
            self.record_addition(path, RecordBody::Entry(Entry::clone(&stored)));
        }
        Ok(stored)
    }

    /// Returns a file's bytes as they were read, whether or not they can be understood.
    pub fn bytes(&mut self, path: &str) -> Result<Option<Vec<u8>>> {
        let before = self.stage(path)?.before.as_ref();
        Ok(before.map(|snapshot| snapshot.bytes.clone()))
    }

    /// Replaces a file with a merge of what it holds. This is the one way to write over a file
    /// that cannot be understood.
    pub fn overwrite(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.stage(path)?.overwrite(bytes);
        Ok(())
    }

    /// Writes a file even if it stays the same, so that its time is renewed.
    pub fn touch(&mut self, path: &str) -> Result<()> {
        self.stage(path)?.force_write();
        Ok(())
    }

    /// Deletes a file, and returns whether there was one. Fails if it cannot be understood.
    pub fn delete(&mut self, path: &str) -> Result<bool> {
        let existed = self.read(path)?.is_some();
        self.stage(path)?.delete();
        Ok(existed)
    }
}

/// Returns the keys of `one` that `other` lacks or gives another value. It leaves out the project
/// memory's notes and directives, which are checked and recorded one by one.
fn plain_keys_only_in(path: &str, one: &JsonObject, other: &JsonObject) -> JsonObject {
    let mut differing = JsonObject::new();
    for (key, value) in one {
        let holds_entries = path == PROJECT_MEMORY && kind_of_key(key).is_some();
        if !holds_entries && other.get(key) != Some(value) {
            differing.insert(key.clone(), value.clone());
        }
    }
    differing
}

/// Returns the entries of `one` that `other` lacks or gives another content.
fn entries_only_in(one: &[Arc<Entry>], other: &[Arc<Entry>]) -> Vec<Entry> {
    let others_by_id = group_by_id(other);
    let is_in_other = |entry: &Entry| {
        others_by_id
            .get(&entry.id)
            .is_some_and(|same_id| same_id.iter().any(|other| other.same_content(entry)))
    };
    one.iter()
        .filter(|entry| !is_in_other(entry))
        .map(|entry| Entry::clone(entry))
        .collect()
}

//! The changes within a write that are about a whole file, and not one entry.

use serde_json::{Map, Value};

use super::history::{HistoryEvent, Record, RecordBody};
use super::txn::group_by_id;
use super::{PROJECT_MEMORY, Txn};
use crate::format::{Document, Source, kind_of_key};
use crate::model::{Entry, Result};

impl Txn<'_> {
    /// The object that a JSON file holds, with the changes made so far.
    pub fn json(&mut self, path: &str) -> Result<Option<Map<String, Value>>> {
        Ok(self
            .read(path)?
            .map(|document| document.json())
            .transpose()?)
    }

    /// Makes a JSON file hold `target`, touching only the values that differ.
    pub fn set_json(&mut self, path: &str, target: &Map<String, Value>) -> Result<()> {
        let before = self.read(path)?;
        let old = before
            .as_deref()
            .map(Document::json)
            .transpose()?
            .unwrap_or_default();
        if before.is_some() && old == *target {
            return Ok(());
        }
        // Notes and directives are checked and kept one by one, below.
        let is_plain = |key: &str| path != PROJECT_MEMORY || kind_of_key(key).is_none();
        let differing = |of: &Map<String, Value>, from: &Map<String, Value>| -> Map<_, _> {
            let differs = of
                .iter()
                .filter(|(key, it)| is_plain(key) && from.get(*key) != Some(it));
            differs
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect()
        };
        let (replaced, added) = (differing(&old, target), differing(target, &old));
        self.guard
            .json("", Some(&replaced.clone().into()), &added.clone().into())?;
        self.edit(path)?.set_json(target)?;
        if path != PROJECT_MEMORY {
            return Ok(());
        }
        if !replaced.is_empty() {
            self.records.push(Record::new(
                HistoryEvent::Replaced,
                path,
                RecordBody::Keys(replaced),
            ));
        }
        if !added.is_empty() {
            self.record_addition(path, RecordBody::Keys(added));
        }
        let after = self.read(path)?;
        for entry in entries_only_in(before.as_deref(), after.as_deref()) {
            self.records.push(Record::new(
                HistoryEvent::Replaced,
                path,
                RecordBody::Entry(entry.clone()),
            ));
        }
        for entry in entries_only_in(after.as_deref(), before.as_deref()) {
            self.guard.entry(None, entry)?;
            self.record_addition(path, RecordBody::Entry(entry.clone()));
        }
        Ok(())
    }

    /// Keeps a JSON file's keys in history, ahead of a change that would lose them.
    pub fn keep_keys(&mut self, event: HistoryEvent, path: &str, keys: Map<String, Value>) {
        self.records
            .push(Record::new(event, path, RecordBody::Keys(keys)));
    }

    /// Writes a whole file that is the program's own, or that is not there yet.
    pub fn put(&mut self, path: &str, text: &str) -> Result<()> {
        self.guard.text(text)?;
        let new = Document::from_source(self.store.file_ref(path), Source::new(text))?;
        *self.edit(path)? = new;
        Ok(())
    }

    /// A file's bytes as they were read, whether or not they can be understood.
    pub fn bytes(&mut self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self
            .stage(path)?
            .before
            .as_ref()
            .map(|before| before.bytes.clone()))
    }

    /// The one way to write over a file that cannot be understood: with a merge of what it holds.
    pub fn overwrite(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.stage(path)?.overwrite(bytes);
        Ok(())
    }

    /// Writes a file even if it stays the same, so that its time is renewed.
    pub fn touch(&mut self, path: &str) -> Result<()> {
        self.stage(path)?.must_be_written = true;
        Ok(())
    }

    /// Says whether there was such a file. One that cannot be understood is not deleted.
    pub fn delete(&mut self, path: &str) -> Result<bool> {
        let existed = self.read(path)?.is_some();
        self.stage(path)?.delete();
        Ok(existed)
    }
}

fn entries_only_in<'a>(one: Option<&'a Document>, other: Option<&Document>) -> Vec<&'a Entry> {
    let others = group_by_id(other);
    let is_in_other = |entry: &Entry| {
        others
            .get(&entry.id)
            .is_some_and(|same| same.iter().any(|it| it.same_content(entry)))
    };
    one.into_iter()
        .flat_map(Document::entries)
        .map(|it| &**it)
        .filter(|it| !is_in_other(it))
        .collect()
}

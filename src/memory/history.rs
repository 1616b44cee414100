//! What history holds that the files no longer do, and bringing it back.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::contents::Contents;
use crate::model::{Entry, Error, Id, JsonObject, Kind, Result, Storage};
use crate::store::{HistoryEvent, PROJECT_MEMORY, Record, RecordBody, Store, Txn};
use crate::workspace::Call;

/// A record of history whose content is missing from the files.
pub struct Restorable {
    /// The entry's id. An older version of an entry that is listed already has one of its own.
    pub id: Id,
    pub record: Record,
    pub store: Arc<Store>,
}

/// Returns what can be restored to the project's store and the user's, newest first.
pub fn list(call: &Call) -> Result<Vec<Restorable>> {
    let mut restorables = list_in_store(call, call.store())?;
    if let Some(user) = call.stores().user() {
        restorables.extend(list_in_store(call, user)?);
    }
    restorables.sort_by_key(|restorable| Reverse(restorable.record.at));
    Ok(restorables)
}

fn list_in_store(call: &Call, store: &Arc<Store>) -> Result<Vec<Restorable>> {
    let mut newest_first = store.history()?;
    newest_first.reverse();
    let contents = Contents::of(store, &kinds_in(&newest_first));
    let mut broken_files = HashSet::new();
    for problem in &contents.problems {
        call.warn(problem);
        broken_files.insert(&problem.path);
    }

    let current_entries = EntriesByText::of(&contents);
    let mut missing_keys = MissingKeys::new(store);
    let mut listed_versions = HashSet::new();
    let mut listed_ids = HashSet::new();
    let mut restorables = Vec::new();
    for mut record in without_unrestorable_additions(newest_first, &contents) {
        let is_missing = match &mut record.body {
            RecordBody::Entry(entry) => !current_entries.contains(entry),
            RecordBody::Keys(keys) if record.path == PROJECT_MEMORY => {
                missing_keys.keep_missing_sections(keys);
                !keys.is_empty()
            }
            // A state is one value, so it is listed whole if any part of it is missing.
            RecordBody::Keys(keys) => keys
                .iter()
                .any(|(key, value)| missing_keys.is_missing(&record.path, key, value)),
        };
        if !is_missing || broken_files.contains(&store.display_path(&record.path)) {
            continue;
        }
        let version = version_id(&record);
        if !listed_versions.insert(version) {
            continue;
        }
        let is_newest_version = listed_ids.insert(record.id());
        restorables.push(Restorable {
            id: if is_newest_version {
                record.id()
            } else {
                version
            },
            record,
            store: store.clone(),
        });
    }
    Ok(restorables)
}

/// Returns each kind of entry that the records hold, once.
fn kinds_in(records: &[Record]) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for record in records {
        if let RecordBody::Entry(entry) = &record.body
            && !kinds.contains(&entry.kind)
        {
            kinds.push(entry.kind);
        }
    }
    kinds
}

/// Returns an id that differs between two versions of one entry.
fn version_id(record: &Record) -> Id {
    match &record.body {
        RecordBody::Entry(entry) => {
            let fields = serde_json::to_string(&entry.fields).unwrap_or_default();
            Id::derive(&[&entry.id.to_string(), &entry.text, &fields])
        }
        RecordBody::Keys(_) => record.id(),
    }
}

/// Leaves out the `Added` records that `agi-mcp history` should not offer to restore.
///
/// Additions are recorded so that an entry survives an editor saving an old buffer over it.
/// Outside the notepad and the project memory, two kinds of record cannot be such a loss:
///
/// - The whole file is gone. A branch switch does that; an editor does not.
/// - The task has a newer record, which includes all its earlier steps.
fn without_unrestorable_additions(newest_first: Vec<Record>, contents: &Contents) -> Vec<Record> {
    let existing_files: HashSet<&str> = contents
        .entries()
        .map(|entry| &*entry.location.file.path)
        .collect();
    let mut seen_tasks = HashSet::new();
    let mut records = Vec::new();
    for record in newest_first {
        if record.event == HistoryEvent::Added
            && let RecordBody::Entry(entry) = &record.body
            && matches!(entry.kind.storage(), Storage::Folder(_) | Storage::Journal)
        {
            if !existing_files.contains(&*record.path) {
                continue;
            }
            if entry.kind == Kind::Task && !seen_tasks.insert(entry.id) {
                continue;
            }
        }
        records.push(record);
    }
    records
}

/// The entries that are in the files now.
struct EntriesByText<'a>(HashMap<&'a str, Vec<&'a Entry>>);

impl<'a> EntriesByText<'a> {
    fn of(contents: &'a Contents) -> Self {
        let mut by_text: HashMap<&str, Vec<&Entry>> = HashMap::new();
        for entry in contents.entries() {
            by_text.entry(&entry.text).or_default().push(entry);
        }
        Self(by_text)
    }

    /// Returns whether the files hold this version of the entry.
    fn contains(&self, old: &Entry) -> bool {
        let Some(with_same_text) = self.0.get(old.text.as_str()) else {
            return false;
        };
        // The ids need not match: a hand-typed entry's id changes when its file is renamed.
        with_same_text.iter().any(|entry| {
            entry.fields == old.fields && (entry.id == old.id || entry.same_content(old))
        })
    }
}

/// Compares recorded JSON keys with the files as they are now. Each file is read once.
struct MissingKeys<'a> {
    store: &'a Store,
    /// By path. `None` for a file that cannot be understood.
    files: HashMap<String, Option<JsonObject>>,
    /// The sections of the project memory that a newer record offers.
    listed_sections: HashSet<(String, Value)>,
}

impl<'a> MissingKeys<'a> {
    fn new(store: &'a Store) -> Self {
        Self {
            store,
            files: HashMap::new(),
            listed_sections: HashSet::new(),
        }
    }

    /// Returns whether the file lacks this value. Of a broken file nobody knows, so it is false.
    fn is_missing(&mut self, path: &str, key: &str, value: &Value) -> bool {
        let file = self
            .files
            .entry(path.to_owned())
            .or_insert_with(|| read_object(self.store, path));
        file.as_ref()
            .is_some_and(|object| object.get(key) != Some(value))
    }

    /// Removes the sections that the project memory still has, or that a newer record offers.
    /// Unlike the keys of a state, sections come and go singly.
    fn keep_missing_sections(&mut self, sections: &mut JsonObject) {
        for (key, value) in std::mem::take(sections) {
            if self.is_missing(PROJECT_MEMORY, &key, &value)
                && self.listed_sections.insert((key.clone(), value.clone()))
            {
                sections.insert(key, value);
            }
        }
    }
}

/// Returns an empty object if there is no such file, and `None` if it cannot be understood.
fn read_object(store: &Store, path: &str) -> Option<JsonObject> {
    match store.read(path).ok()? {
        Some(document) => document.json().ok(),
        None => Some(JsonObject::new()),
    }
}

/// Brings back what `id` names in history, and returns the display path of the file that it is
/// now in. Whatever that displaces goes to history in turn.
pub fn restore(call: &Call, id: Id) -> Result<String> {
    let found = list(call)?.into_iter().find(|listed| listed.id == id);
    let Some(Restorable { record, store, .. }) = found else {
        return Err(Error::not_found(format!(
            "History holds nothing with id {id} that is missing from the files. \
             `agi-mcp history` lists what can be restored."
        )));
    };
    match record.body {
        RecordBody::Entry(entry) => restore_entry(call, &store, &record.path, entry),
        RecordBody::Keys(keys) => {
            call.write_to(&store, |txn| restore_keys(txn, &record.path, &keys))?;
            Ok(store.display_path(&record.path))
        }
    }
}

/// Puts the entry in place of a later version of it. With none, it goes back to `path` if it can.
fn restore_entry(call: &Call, store: &Store, path: &str, mut entry: Entry) -> Result<String> {
    let expiry = call.policy().config_or_defaults().working_memory_expiry();
    if entry.has_expired(expiry) {
        entry.kind = Kind::Manual;
        call.warn("As Working Memory it would expire again at once, so it is now in MANUAL.");
    }
    let stored = call.write_to(store, |txn| {
        let contents = Contents::of(store, &[entry.kind]);
        let later_version = contents
            .entries()
            .find(|other| other.id == entry.id && other.kind == entry.kind);
        if let Some(later_version) = later_version {
            return txn.update(later_version, &entry, true);
        }
        let can_use_old_path = match entry.kind.storage() {
            Storage::Notepad(_) => true,
            Storage::Folder(_) => matches!(txn.read(path), Ok(None)),
            Storage::List { .. } | Storage::Journal => false,
        };
        if can_use_old_path {
            txn.add_at(path, &entry)
        } else {
            txn.add_again(&entry)
        }
    })?;
    Ok(stored.file().into())
}

/// Restores a state whole, or some sections of the project memory, whose others stay as they are.
fn restore_keys(txn: &mut Txn, path: &str, keys: &JsonObject) -> Result<()> {
    let mut current = txn.json(path)?.unwrap_or_default();
    if path == PROJECT_MEMORY {
        current.extend(keys.clone());
        return txn.set_json(path, &current);
    }
    if !current.is_empty() {
        txn.keep_keys(HistoryEvent::Replaced, path, current);
    }
    txn.set_json(path, keys)
}

//! Listing what can be restored. Only the place of each record is held, as history can be long.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::current_files::CurrentFiles;
use crate::model::{Id, JsonObject, Kind, Result, Scope, Storage};
use crate::store::{
    HistoryEvent, HistoryReader, PROJECT_MEMORY, Record, RecordBody, RecordPlace, Store, Watching,
};
use crate::workspace::Call;

/// A record of history whose content is missing from the files.
pub struct Restorable {
    /// The entry's id. An older version of an entry that is listed already has one of its own.
    pub id: Id,
    pub record: Record,
    pub store: Arc<Store>,
}

/// Returns what can be restored to the project's store, the private one and the user's, newest
/// first.
pub fn list(call: &Call) -> Result<impl Iterator<Item = Restorable>> {
    let mut listing = HistoryListing {
        call,
        histories: Vec::new(),
        unread: Vec::new(),
        by_scope: HashMap::new(),
        worktrees: HashMap::new(),
    };
    // Private history is shared, so it must not stop a checkout from getting at its own.
    if let Some(private) = call.stores().private()
        && let Err(problem) = listing.add_history(private)
    {
        call.warn(problem);
    }
    listing.add_history(call.store())?;
    if let Some(user) = call.stores().user() {
        listing.add_history(user)?;
    }
    listing.unread.sort_unstable();
    Ok(listing)
}

struct HistoryListing<'a> {
    call: &'a Call,
    histories: Vec<OpenHistory>,
    /// The newest last.
    unread: Vec<UnreadRecord>,
    by_scope: HashMap<Scope, StoreListing>,
    /// The files of the other worktrees that records are about, by root.
    worktrees: HashMap<String, CurrentFiles>,
}

struct OpenHistory {
    reader: HistoryReader,
    /// Of the store that it is kept in.
    scope: Scope,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UnreadRecord {
    place: RecordPlace,
    /// Its index in `histories`.
    history: usize,
}

impl Iterator for HistoryListing<'_> {
    type Item = Restorable;

    fn next(&mut self) -> Option<Restorable> {
        while let Some(unread) = self.unread.pop() {
            match self.read(&unread) {
                Ok(Some(restorable)) => return Some(restorable),
                Ok(None) => {}
                Err(problem) => self.call.warn(problem),
            }
        }
        None
    }
}

impl HistoryListing<'_> {
    fn add_history(&mut self, store: &Arc<Store>) -> Result<()> {
        let scope = store.scope();
        self.by_scope.insert(scope, StoreListing::of(store.clone()));
        let Some(mut reader) = store.history()? else {
            return Ok(());
        };
        let history = self.histories.len();
        let mut unread = Vec::new();
        while let Some(line) = reader.next_line()? {
            unread.extend(line.place().map(|place| UnreadRecord { place, history }));
        }
        self.unread.append(&mut unread);
        self.histories.push(OpenHistory { reader, scope });
        Ok(())
    }

    /// Returns `None` for a record that is not to be listed.
    fn read(&mut self, unread: &UnreadRecord) -> Result<Option<Restorable>> {
        let history = &self.histories[unread.history];
        let Some(record) = history.reader.record_at(unread.place)? else {
            return Ok(None);
        };
        let Some(listing) = self.by_scope.get_mut(&record.scope_in(history.scope)) else {
            return Ok(None);
        };
        let is_missing = record.event != HistoryEvent::Moved
            && !listing.is_passed_over(&record)
            && listing.files.lacks(&record);
        for problem in listing.files.problems.drain(..) {
            self.call.warn(problem);
        }
        if !is_missing {
            return Ok(None);
        }
        // What another worktree added and still has is not lost: it is on another branch.
        if record.event == HistoryEvent::Added
            && history.scope == Scope::Private
            && let Some(root) = &record.worktree
            && Path::new(root) != self.call.root()
        {
            let open = || CurrentFiles::of(Store::of_project(root.as_ref(), Watching::Off).into());
            let files = self.worktrees.entry(root.clone()).or_insert_with(open);
            if !files.lacks(&record) {
                return Ok(None);
            }
        }
        Ok(listing.list_once(record))
    }
}

/// What has been listed for one store. It is given the records newest first.
struct StoreListing {
    files: CurrentFiles,
    seen_tasks: HashSet<Id>,
    listed_versions: HashSet<Id>,
    listed_ids: HashSet<Id>,
    /// The sections of the project memory, each by an id of its key and value.
    listed_sections: HashSet<Id>,
}

impl StoreListing {
    fn of(store: Arc<Store>) -> Self {
        Self {
            files: CurrentFiles::of(store),
            seen_tasks: HashSet::new(),
            listed_versions: HashSet::new(),
            listed_ids: HashSet::new(),
            listed_sections: HashSet::new(),
        }
    }

    /// Returns whether this is an `Added` record that should not be offered.
    ///
    /// Additions are recorded so that an entry survives an editor saving an old buffer over it.
    /// Outside the notepad and the project memory, two kinds of record cannot be such a loss:
    ///
    /// - The whole file is gone. A branch switch does that; an editor does not.
    /// - The task has a newer record, which includes all its earlier steps.
    fn is_passed_over(&mut self, record: &Record) -> bool {
        let RecordBody::Entry(entry) = &record.body else {
            return false;
        };
        let has_own_file = matches!(entry.kind.storage(), Storage::Folder(_) | Storage::Journal);
        if record.event != HistoryEvent::Added || !has_own_file {
            return false;
        }
        if !self.files.has_entries_in(&record.path, entry.kind) {
            return true;
        }
        entry.kind == Kind::Task && !self.seen_tasks.insert(entry.id)
    }

    /// Returns `None` if newer records have offered all that is missing of this one.
    fn list_once(&mut self, mut record: Record) -> Option<Restorable> {
        // A state is one value, and is listed whole. Sections come and go singly.
        if record.path == PROJECT_MEMORY
            && let RecordBody::Keys(sections) = &mut record.body
        {
            self.keep_missing_sections(sections);
            if sections.is_empty() {
                return None;
            }
        }
        let version = version_id(&record);
        if !self.listed_versions.insert(version) {
            return None;
        }
        let is_newest_version = self.listed_ids.insert(record.id());
        Some(Restorable {
            id: if is_newest_version {
                record.id()
            } else {
                version
            },
            record,
            store: self.files.store.clone(),
        })
    }

    /// Removes the sections that the project memory still has, or that a newer record offers.
    fn keep_missing_sections(&mut self, sections: &mut JsonObject) {
        for (key, value) in std::mem::take(sections) {
            if self.files.lacks_value(PROJECT_MEMORY, &key, &value)
                && self.listed_sections.insert(section_id(&key, &value))
            {
                sections.insert(key, value);
            }
        }
    }
}

/// The order of an object's keys does not count.
fn section_id(key: &str, value: &Value) -> Id {
    let mut value = value.clone();
    value.sort_all_objects();
    Id::derive(&[key, &value.to_string()])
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

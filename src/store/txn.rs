//! A write: changes staged on freshly read files, and made only if all of them hold.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::commit::Outcome;
use super::guard::WriteCheck;
use super::history::{HistoryEvent, Record, RecordBody};
use super::journal::OwnFile;
use super::naming::entry_path;
use super::staged::Staged;
use super::{NOTEPAD, PROJECT_MEMORY, Store, locked};
use crate::format::{Document, Layout, Source};
use crate::model::{Code, Entry, Error, Id, Result, Scope, Storage};

/// How often a write starts over because an editor or git changed a file under it.
const ATTEMPTS: u64 = 40;

pub struct Txn<'a> {
    pub(super) store: &'a Store,
    pub(super) guard: WriteCheck<'a>,
    /// In the order in which they were first read, which is the order in which they are written.
    pub(super) files: Vec<Staged>,
    places: HashMap<String, usize>,
    pub(super) records: Vec<Record>,
    pub(super) purged: Vec<Entry>,
    pub(super) journal: Option<OwnFile>,
    /// An entry that the caller read earlier has changed on disk since.
    is_outdated: bool,
}

impl Store {
    /// Runs `change` under the lock, and returns once all that it staged is on disk. It may run
    /// more than once, so it must have no other effect.
    pub fn write<T>(
        &self,
        allowed_secrets: &[String],
        mut change: impl FnMut(&mut Txn) -> Result<T>,
    ) -> Result<T> {
        let mut writer = locked(&self.writer);
        if self.locate("local")?.1.is_none() {
            // Taking the lock creates files, which a refused or empty write must not.
            let (result, has_changes) = self.dry_run(allowed_secrets, &mut change)?;
            if !has_changes {
                return Ok(result);
            }
        }
        let _lock = self.lock()?;
        if !std::mem::replace(&mut writer.has_swept, true) {
            self.sweep_spares();
        }
        self.carry_late_appends();
        for attempt in 0..ATTEMPTS {
            let mut txn = Txn::new(self, allowed_secrets, writer.journal.clone());
            let result = change(&mut txn);
            if txn.is_outdated {
                self.hints.distrust();
            } else {
                let (result, journal) = (result?, txn.journal.take());
                if self.commit(txn)? == Outcome::Done {
                    writer.journal = journal;
                    return Ok(result);
                }
            }
            std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(..=attempt)));
        }
        let message = "Another program keeps changing the file, so nothing was written. Try again.";
        Err(Error::new(Code::Database, message))
    }

    /// Runs `change` and writes nothing. Also says whether it would have.
    pub fn dry_run<T>(
        &self,
        allowed_secrets: &[String],
        change: impl FnOnce(&mut Txn) -> Result<T>,
    ) -> Result<(T, bool)> {
        let mut txn = Txn::new(self, allowed_secrets, None);
        let result = change(&mut txn)?;
        Ok((result, txn.files.iter().any(Staged::is_changed)))
    }
}

impl<'a> Txn<'a> {
    fn new(store: &'a Store, allowed_secrets: &'a [String], journal: Option<OwnFile>) -> Self {
        let (files, places, records, purged, is_outdated) = Default::default();
        let guard = WriteCheck { allowed_secrets };
        Self {
            store,
            guard,
            files,
            places,
            records,
            purged,
            journal,
            is_outdated,
        }
    }

    pub(super) fn stage(&mut self, path: &str) -> Result<&mut Staged> {
        if !self.places.contains_key(path) {
            self.files.push(Staged::read(self.store, path)?);
            self.places.insert(path.into(), self.files.len() - 1);
        }
        Ok(&mut self.files[self.places[path]])
    }

    /// A file with the changes made so far.
    pub fn read(&mut self, path: &str) -> Result<Option<Arc<Document>>> {
        Ok(self.stage(path)?.document()?.cloned())
    }

    /// Starts from an empty file if there is none, and fails on one that cannot be understood.
    pub(super) fn edit(&mut self, path: &str) -> Result<&mut Document> {
        let store = self.store;
        Ok(self
            .stage(path)?
            .edit(|| Document::from_source(store.file_ref(path), Source::default()))?)
    }

    /// Stores an entry where its kind lives, under an id that is not in use.
    pub fn add(&mut self, entry: Entry) -> Result<Arc<Entry>> {
        self.add_again(&Entry {
            id: self.store.unused_id(),
            ..entry
        })
    }

    /// The same for an entry that keeps its id.
    pub fn add_again(&mut self, entry: &Entry) -> Result<Arc<Entry>> {
        match home_path(entry) {
            Some(path) => self.add_at(&path, entry),
            None => self.add_to_journal(entry),
        }
    }

    /// The same for many, with one edit a file.
    pub fn add_all(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
        let mut batches: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
        for entry in entries {
            batches
                .entry(home_path(&entry).map(|path| (path, entry.kind)))
                .or_default()
                .push(entry);
        }
        batches
            .into_iter()
            .try_for_each(|(home, batch)| match home {
                Some((path, _)) => self.add_all_at(&path, &batch),
                None => self.add_all_to_journal(&batch),
            })
    }

    pub fn add_at(&mut self, path: &str, entry: &Entry) -> Result<Arc<Entry>> {
        self.add_all_at(path, std::slice::from_ref(entry))?;
        self.stored(path, entry.id)
    }

    pub(super) fn add_all_at(&mut self, path: &str, entries: &[Entry]) -> Result<()> {
        entries
            .iter()
            .try_for_each(|entry| self.guard.entry(None, entry))?;
        let document = self.edit(path)?;
        if matches!(document.layout, Layout::Single(_)) && !document.entries().is_empty() {
            let shown = &document.file.display_path;
            return Err(Error::invalid(format!(
                "{shown} holds another entry. Move it away."
            )));
        }
        document.add(entries)?;
        entries
            .iter()
            .for_each(|entry| self.record_addition(path, RecordBody::Entry(entry.clone())));
        Ok(())
    }

    /// Changes an entry in place. History keeps the old one, unless `keep_old` is false.
    pub fn update(&mut self, old: &Entry, new: &Entry, keep_old: bool) -> Result<Arc<Entry>> {
        let path = &old.location.file.path;
        self.guard.entry(Some(old), new)?;
        let current = self.current(path, &[old])?;
        let document = self.edit(path)?;
        current
            .iter()
            .try_for_each(|old| document.update(old, new))?;
        let stored = self.stored(path, new.id)?;
        if !old.same_content(new) {
            if keep_old {
                self.records.push(Record::new(
                    HistoryEvent::Replaced,
                    path,
                    RecordBody::Entry(old.clone()),
                ));
            }
            self.record_addition(path, RecordBody::Entry(Entry::clone(&stored)));
        }
        Ok(stored)
    }

    /// Moves entries to history.
    pub fn remove(
        &mut self,
        old: &[Arc<Entry>],
        event: HistoryEvent,
        reason: Option<&str>,
    ) -> Result<()> {
        reason
            .into_iter()
            .try_for_each(|reason| self.guard.text(reason))?;
        self.take_out(old)?;
        self.records.extend(old.iter().map(|entry| Record {
            reason: reason.map(String::from),
            ..Record::new(
                event,
                &entry.location.file.path,
                RecordBody::Entry(Entry::clone(entry)),
            )
        }));
        Ok(())
    }

    /// Takes entries out of their files, and every version of `entry` out of history.
    pub fn purge(&mut self, stored: &[Arc<Entry>], entry: &Entry) -> Result<()> {
        self.purged.extend(
            stored
                .iter()
                .map(|it| Entry::clone(it))
                .chain([entry.clone()]),
        );
        self.take_out(stored)
    }

    fn take_out(&mut self, old: &[Arc<Entry>]) -> Result<()> {
        let mut by_path: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        old.iter()
            .for_each(|it| by_path.entry(&it.location.file.path).or_default().push(it));
        for (path, entries) in by_path {
            let current = self.current(path, &entries)?;
            let document = self.edit(path)?;
            document.remove(&current)?;
            if !is_shared(path) && document.text().trim().is_empty() {
                self.stage(path)?.delete();
            }
        }
        Ok(())
    }

    /// An editor that has the file open, and saves a stale buffer, would otherwise lose it for good.
    pub(super) fn record_addition(&mut self, path: &str, kept: RecordBody) {
        let was_there = self
            .places
            .get(path)
            .is_some_and(|at| self.files[*at].before.is_some());
        if is_shared(path) || (was_there && self.store.scope != Scope::Instance) {
            self.records
                .push(Record::new(HistoryEvent::Added, path, kept));
        }
    }

    fn stored(&mut self, path: &str, id: Id) -> Result<Arc<Entry>> {
        let document = self.read(path)?;
        let found = document.and_then(|it| it.entries().iter().rfind(|it| it.id == id).cloned());
        found.ok_or_else(|| Error::internal(format!("Entry {id} does not read back")))
    }

    /// The same entries in the file as it is now, where their bytes may have moved.
    fn current(&mut self, path: &str, earlier: &[&Entry]) -> Result<Vec<Arc<Entry>>> {
        let document = self.read(path)?;
        let mut by_id = group_by_id(document.as_deref());
        let found: Option<Vec<_>> = (earlier.iter())
            .map(|old| {
                let same_id = by_id.get_mut(&old.id)?;
                let place = same_id.iter().position(|entry| entry.same_content(old))?;
                Some(same_id.remove(place).clone())
            })
            .collect();
        self.is_outdated |= found.is_none();
        found.ok_or_else(|| Error::not_found("The entry was changed meanwhile. Try again."))
    }
}

/// `None` for the journal, whose file depends on more than the entry.
fn home_path(entry: &Entry) -> Option<String> {
    match entry.kind.storage() {
        Storage::Notepad(_) => Some(NOTEPAD.into()),
        Storage::List { .. } => Some(PROJECT_MEMORY.into()),
        Storage::Folder(folder) => Some(entry_path(folder, entry)),
        Storage::Journal => None,
    }
}

pub(super) fn is_shared(path: &str) -> bool {
    matches!(Layout::of(path), Layout::Notepad | Layout::ProjectMemory)
}

pub(super) fn group_by_id(document: Option<&Document>) -> HashMap<Id, Vec<&Arc<Entry>>> {
    let mut by_id: HashMap<Id, Vec<_>> = HashMap::new();
    for entry in document.into_iter().flat_map(Document::entries) {
        by_id.entry(entry.id).or_default().push(entry);
    }
    by_id
}

//! A write: changes staged on freshly read files, and made only if all of them hold.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::commit::Outcome;
use super::guard::Guard;
use super::history::{Event, Kept, Record};
use super::journal::OwnFile;
use super::naming::entry_path;
use super::staged::Staged;
use super::{NOTEPAD, PROJECT_MEMORY, Store, locked};
use crate::format::{Document, Layout, Source, kind_of_key};
use crate::model::{Code, Entry, Error, Home, Id, Result};

/// How often a write starts over because an editor or git changed a file under it.
const ATTEMPTS: u64 = 40;

pub struct Txn<'a> {
    pub(super) store: &'a Store,
    guard: Guard<'a>,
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
            let (result, has_changes) = self.rehearse(allowed_secrets, &mut change)?;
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
    pub fn rehearse<T>(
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
        let guard = Guard { allowed_secrets };
        Self { store, guard, files, places, records, purged, journal, is_outdated }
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
    fn edit(&mut self, path: &str) -> Result<&mut Document> {
        let store = self.store;
        Ok(self
            .stage(path)?
            .edit(|| Document::from_source(store.file_ref(path), Source::default()))?)
    }

    /// Stores an entry where its kind lives, under an id that is not in use.
    pub fn add(&mut self, entry: Entry) -> Result<Arc<Entry>> {
        self.add_again(&Entry { id: self.store.unused_id(), ..entry })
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
        batches.into_iter().try_for_each(|(home, batch)| match home {
            Some((path, _)) => self.add_all_at(&path, &batch),
            None => self.add_all_to_journal(&batch),
        })
    }

    pub fn add_at(&mut self, path: &str, entry: &Entry) -> Result<Arc<Entry>> {
        self.add_all_at(path, std::slice::from_ref(entry))?;
        self.stored(path, entry.id)
    }

    pub(super) fn add_all_at(&mut self, path: &str, entries: &[Entry]) -> Result<()> {
        entries.iter().try_for_each(|entry| self.guard.entry(None, entry))?;
        let document = self.edit(path)?;
        if matches!(document.layout, Layout::Single(_)) && !document.entries().is_empty() {
            let shown = &document.file.shown;
            return Err(Error::invalid(format!("{shown} holds another entry. Move it away.")));
        }
        document.add(entries)?;
        entries.iter().for_each(|entry| self.record_addition(path, Kept::Entry(entry.clone())));
        Ok(())
    }

    /// Changes an entry in place. History keeps the old one, unless `keep_old` is false.
    pub fn update(&mut self, old: &Entry, new: &Entry, keep_old: bool) -> Result<Arc<Entry>> {
        let path = &old.location.file.path;
        self.guard.entry(Some(old), new)?;
        let current = self.current(path, &[old])?;
        let document = self.edit(path)?;
        current.iter().try_for_each(|old| document.update(old, new))?;
        if keep_old && !old.same_content(new) {
            self.records.push(Record::new(Event::Replaced, path, Kept::Entry(old.clone())));
            self.record_addition(path, Kept::Entry(new.clone()));
        }
        self.stored(path, new.id)
    }

    /// Moves entries to history.
    pub fn remove(&mut self, old: &[Arc<Entry>], event: Event, reason: Option<&str>) -> Result<()> {
        reason.into_iter().try_for_each(|reason| self.guard.text(reason))?;
        self.take_out(old)?;
        self.records.extend(old.iter().map(|entry| Record {
            reason: reason.map(String::from),
            ..Record::new(event, &entry.location.file.path, Kept::Entry(Entry::clone(entry)))
        }));
        Ok(())
    }

    /// Takes entries out of their files, and every version of `entry` out of history.
    pub fn purge(&mut self, stored: &[Arc<Entry>], entry: &Entry) -> Result<()> {
        self.purged.extend(stored.iter().map(|it| Entry::clone(it)).chain([entry.clone()]));
        self.take_out(stored)
    }

    fn take_out(&mut self, old: &[Arc<Entry>]) -> Result<()> {
        let mut by_path: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        old.iter().for_each(|it| by_path.entry(&it.location.file.path).or_default().push(it));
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

    /// Makes a JSON file hold `target`, touching only the values that differ.
    pub fn set_json(&mut self, path: &str, target: &Map<String, Value>) -> Result<()> {
        let before = self.read(path)?;
        let old = before.as_deref().map(Document::json).transpose()?.unwrap_or_default();
        if before.is_some() && old == *target {
            return Ok(());
        }
        // Notes and directives are checked and kept one by one, below.
        let is_plain = |key: &str| path != PROJECT_MEMORY || kind_of_key(key).is_none();
        let differing = |of: &Map<String, Value>, from: &Map<String, Value>| -> Map<_, _> {
            let differs = of.iter().filter(|(key, it)| is_plain(key) && from.get(*key) != Some(it));
            differs.map(|(key, value)| (key.clone(), value.clone())).collect()
        };
        let (replaced, added) = (differing(&old, target), differing(target, &old));
        self.guard.json("", Some(&replaced.clone().into()), &added.clone().into())?;
        self.edit(path)?.set_json(target)?;
        if path != PROJECT_MEMORY {
            return Ok(());
        }
        if !replaced.is_empty() {
            self.records.push(Record::new(Event::Replaced, path, Kept::Keys(replaced)));
        }
        if !added.is_empty() {
            self.record_addition(path, Kept::Keys(added));
        }
        let after = self.read(path)?;
        for entry in entries_only_in(before.as_deref(), after.as_deref()) {
            self.records.push(Record::new(Event::Replaced, path, Kept::Entry(entry.clone())));
        }
        for entry in entries_only_in(after.as_deref(), before.as_deref()) {
            self.guard.entry(None, entry)?;
            self.record_addition(path, Kept::Entry(entry.clone()));
        }
        Ok(())
    }

    /// Keeps a JSON file's keys in history, ahead of a change that would lose them.
    pub fn keep_keys(&mut self, event: Event, path: &str, keys: Map<String, Value>) {
        self.records.push(Record::new(event, path, Kept::Keys(keys)));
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
        Ok(self.stage(path)?.before.as_ref().map(|before| before.bytes.clone()))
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

    fn record_addition(&mut self, path: &str, kept: Kept) {
        // An editor that saves a stale buffer over a shared file would otherwise lose it for good.
        if is_shared(path) {
            self.records.push(Record::new(Event::Added, path, kept));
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
    match entry.kind.home() {
        Home::Notepad(_) => Some(NOTEPAD.into()),
        Home::List { .. } => Some(PROJECT_MEMORY.into()),
        Home::Folder(folder) => Some(entry_path(folder, entry)),
        Home::Journal => None,
    }
}

pub(super) fn is_shared(path: &str) -> bool {
    matches!(Layout::of(path), Layout::Notepad | Layout::ProjectMemory)
}

fn group_by_id(document: Option<&Document>) -> HashMap<Id, Vec<&Arc<Entry>>> {
    let mut by_id: HashMap<Id, Vec<_>> = HashMap::new();
    for entry in document.into_iter().flat_map(Document::entries) {
        by_id.entry(entry.id).or_default().push(entry);
    }
    by_id
}

fn entries_only_in<'a>(one: Option<&'a Document>, other: Option<&Document>) -> Vec<&'a Entry> {
    let others = group_by_id(other);
    let is_in_other = |entry: &Entry| {
        others.get(&entry.id).is_some_and(|same| same.iter().any(|it| it.same_content(entry)))
    };
    one.into_iter()
        .flat_map(Document::entries)
        .map(|it| &**it)
        .filter(|it| !is_in_other(it))
        .collect()
}

//! A transaction: changes staged on freshly read files, and made only if all of them hold.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::check::WriteCheck;

use super::journal::{self, OwnJournalFile};
use super::naming::{entry_path, journal_path, ordered_journal_path};
use super::staged::StagedFile;
use crate::format::{Document, Layout, Source};
use crate::model::{Entry, Error, Id, Kind, Result, Scope, Storage, Time};
use crate::store::cache::FileCache;
use crate::store::fs::StoreDir;
use crate::store::history::{HistoryEvent, Record, RecordBody};
use crate::store::layout::{NOTEPAD, PROJECT_MEMORY, is_shared};
use crate::store::left_out::LeftOut;

pub struct Txn<'a> {
    pub(super) dir: &'a StoreDir,
    cache: &'a FileCache,
    left_out: Option<Arc<LeftOut>>,
    pub(super) check: WriteCheck<'a>,
    /// In the order in which they were first read, which is the order in which they are written.
    pub(super) files: Vec<StagedFile>,
    /// Where each path is in `files`.
    file_indexes: HashMap<String, usize>,
    /// What history is to gain.
    pub(super) records: Vec<Record>,
    /// Whether all traces of what it removes are to go.
    pub(super) is_purge: bool,
    pub(super) journal: Option<OwnJournalFile>,
    /// An entry that the caller read earlier has changed on disk since.
    pub(super) is_outdated: bool,
}

impl<'a> Txn<'a> {
    pub(super) fn new(
        dir: &'a StoreDir,
        cache: &'a FileCache,
        left_out: Option<Arc<LeftOut>>,
        allowed_secrets: &'a [String],
        journal: Option<OwnJournalFile>,
    ) -> Self {
        Self {
            dir,
            cache,
            left_out,
            check: WriteCheck { allowed_secrets },
            files: Vec::new(),
            file_indexes: HashMap::new(),
            records: Vec::new(),
            is_purge: false,
            journal,
            is_outdated: false,
        }
    }

    /// Returns the staged file, which is read from disk the first time.
    pub(super) fn stage(&mut self, path: &str) -> Result<&mut StagedFile> {
        if !self.file_indexes.contains_key(path) {
            if let Some(left_out) = &self.left_out
                && let Some(problem) = left_out.problem_with(path)
            {
                return Err(problem.into());
            }
            let file = StagedFile::read(self.dir, self.cache, path)?;
            self.file_indexes.insert(path.into(), self.files.len());
            self.files.push(file);
        }
        Ok(&mut self.files[self.file_indexes[path]])
    }

    /// Returns a file with the changes made so far.
    pub fn read(&mut self, path: &str) -> Result<Option<Arc<Document>>> {
        Ok(self.stage(path)?.document()?.cloned())
    }

    /// Starts from an empty file if there is none, and fails on one that cannot be understood.
    pub(super) fn edit(&mut self, path: &str) -> Result<&mut Document> {
        let dir = self.dir;
        let empty = || Document::from_source(dir.file_ref(path), Source::default());
        Ok(self.stage(path)?.edit(empty)?)
    }

    /// Stores an entry where its kind lives, under an id that is not in use.
    pub fn add(&mut self, entry: Entry) -> Result<Arc<Entry>> {
        let id = self.cache.unused_id();
        self.add_again(&Entry { id, ..entry })
    }

    /// Stores an entry where its kind lives, under the id that it has.
    pub fn add_again(&mut self, entry: &Entry) -> Result<Arc<Entry>> {
        match storage_path(entry) {
            Some(path) => self.add_at(&path, entry),
            None => self.add_to_journal(entry),
        }
    }

    /// Stores many entries under the ids that they have, with one edit a file.
    pub fn add_all(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
        let mut for_journal = Vec::new();
        let mut by_path_and_kind: BTreeMap<(String, Kind), Vec<Entry>> = BTreeMap::new();
        for entry in entries {
            let batch = match storage_path(&entry) {
                Some(path) => by_path_and_kind.entry((path, entry.kind)).or_default(),
                None => &mut for_journal,
            };
            batch.push(entry);
        }
        self.add_all_to_journal(&for_journal)?;
        for ((path, _), batch) in by_path_and_kind {
            self.add_all_at(&path, &batch)?;
        }
        Ok(())
    }

    pub fn add_at(&mut self, path: &str, entry: &Entry) -> Result<Arc<Entry>> {
        self.add_all_at(path, std::slice::from_ref(entry))?;
        self.read_back(path, entry.id)
    }

    fn add_all_at(&mut self, path: &str, entries: &[Entry]) -> Result<()> {
        for entry in entries {
            self.check.entry(None, entry)?;
        }
        let document = self.edit(path)?;
        if matches!(document.layout, Layout::Single(_)) && !document.entries().is_empty() {
            let display_path = &document.file.display_path;
            let message = format!("{display_path} holds another entry. Move it away.");
            return Err(Error::invalid(message));
        }
        document.add(entries)?;
        for entry in entries {
            self.record_addition(path, RecordBody::Entry(entry.clone()));
        }
        Ok(())
    }

    /// Adds to this process's own journal file while it may, and else to a new one.
    fn add_to_journal(&mut self, entry: &Entry) -> Result<Arc<Entry>> {
        let day = entry.time.unwrap_or_else(Time::now);
        let git_index = journal::stat_git_index(self.dir);
        let path = if let Some(own) = self.journal.take()
            && own.is_for(day)
            && own.is_untracked(self.dir, git_index)
            // One that was deleted or broken by hand is left alone.
            && let Ok(Some(document)) = self.read(own.path())
            && journal::has_room(&document)
        {
            own.path().into()
        } else {
            journal_path(day)
        };
        let stored = self.add_at(&path, entry)?;
        self.journal = Some(OwnJournalFile::new(path, day, git_index));
        Ok(stored)
    }

    /// Adds to new journal files, each named for the day of its first entry.
    fn add_all_to_journal(&mut self, mut entries: &[Entry]) -> Result<()> {
        while let Some(first) = entries.first() {
            let (batch, rest) = entries.split_at(journal::count_for_one_file(entries));
            let day = first.time.unwrap_or_else(Time::now);
            self.add_all_at(&ordered_journal_path(day), batch)?;
            entries = rest;
        }
        Ok(())
    }

    /// Changes an entry in place. History keeps the old one, unless `keep_old` is false.
    pub fn update(&mut self, old: &Entry, new: &Entry, keep_old: bool) -> Result<Arc<Entry>> {
        let path = &old.location.file.path;
        self.check.entry(Some(old), new)?;
        for current in self.find_again(path, &[old])? {
            self.edit(path)?.update(&current, new)?;
        }
        let stored = self.read_back(path, new.id)?;
        if !old.same_content(new) {
            if keep_old {
                self.record(HistoryEvent::Replaced, path, RecordBody::Entry(old.clone()));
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
        if let Some(reason) = reason {
            self.check.text(reason)?;
        }
        self.remove_from_files(old)?;
        for entry in old {
            let body = RecordBody::Entry(Entry::clone(entry));
            let mut record = Record::new(event, &entry.location.file.path, body);
            record.reason = reason.map(String::from);
            self.records.push(record);
        }
        Ok(())
    }

    /// Takes entries out of their files, and adds nothing to history. What that holds already is
    /// for [`Store::purge_history`](crate::store::Store::purge_history) to remove.
    pub fn purge(&mut self, stored: &[Arc<Entry>]) -> Result<()> {
        self.is_purge = true;
        self.remove_from_files(stored)
    }

    /// Also deletes a file that this leaves empty, unless it is a shared one.
    fn remove_from_files(&mut self, old: &[Arc<Entry>]) -> Result<()> {
        let mut by_path: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        for entry in old {
            let path = &entry.location.file.path;
            by_path.entry(path).or_default().push(entry);
        }
        for (path, entries) in by_path {
            let current = self.find_again(path, &entries)?;
            let document = self.edit(path)?;
            document.remove(&current)?;
            if !is_shared(path) && document.text().trim().is_empty() {
                self.stage(path)?.delete();
            }
        }
        Ok(())
    }

    pub(super) fn record(&mut self, event: HistoryEvent, path: &str, body: RecordBody) {
        self.records.push(Record::new(event, path, body));
    }

    /// Keeps an addition in history if an editor may have the file open. By saving a stale buffer,
    /// it would otherwise lose the addition for good.
    pub(super) fn record_addition(&mut self, path: &str, body: RecordBody) {
        let file_existed = self
            .file_indexes
            .get(path)
            .is_some_and(|index| self.files[*index].before.is_some());
        if is_shared(path) || (file_existed && self.dir.scope() != Scope::Instance) {
            self.record(HistoryEvent::Added, path, body);
        }
    }

    /// Returns the entry that was just staged, as its file gives it.
    pub(super) fn read_back(&mut self, path: &str, id: Id) -> Result<Arc<Entry>> {
        let document = self.read(path)?;
        entries_of(document.as_deref())
            .iter()
            .rfind(|entry| entry.id == id)
            .cloned()
            .ok_or_else(|| Error::internal(format!("Entry {id} does not read back")))
    }

    /// Returns the same entries in the file as it is now, where their bytes may have moved. If one
    /// has changed, the transaction is outdated.
    fn find_again(&mut self, path: &str, earlier: &[&Entry]) -> Result<Vec<Arc<Entry>>> {
        let document = self.read(path)?;
        let mut by_id = group_by_id(entries_of(document.as_deref()));
        let mut found = Vec::new();
        for old in earlier {
            let same_id = by_id.entry(old.id).or_default();
            let Some(index) = same_id.iter().position(|entry| entry.same_content(old)) else {
                self.is_outdated = true;
                let message = "The entry was changed meanwhile. Try again.";
                return Err(Error::not_found(message));
            };
            found.push(same_id.remove(index).clone());
        }
        Ok(found)
    }
}

/// Returns the file for a new entry, or `None` for the journal, whose file depends on more.
fn storage_path(entry: &Entry) -> Option<String> {
    match entry.kind.storage() {
        Storage::Notepad(_) => Some(NOTEPAD.into()),
        Storage::List { .. } | Storage::Section => Some(PROJECT_MEMORY.into()),
        Storage::Folder(folder) => Some(entry_path(folder, entry)),
        Storage::Journal | Storage::Outside => None,
    }
}

pub(super) fn entries_of(document: Option<&Document>) -> &[Arc<Entry>] {
    document.map_or(&[], Document::entries)
}

pub(super) fn group_by_id(entries: &[Arc<Entry>]) -> HashMap<Id, Vec<&Arc<Entry>>> {
    let mut by_id: HashMap<Id, Vec<_>> = HashMap::new();
    for entry in entries {
        by_id.entry(entry.id).or_default().push(entry);
    }
    by_id
}

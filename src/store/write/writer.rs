//! The course of a write: take the lock, stage, commit, and start over if someone got in between.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::commit::{CommitOutcome, commit};
use super::file_move::FileMove;
use super::history_purge::HistoryPurge;
use super::journal::OwnJournalFile;
use super::late_appends::LateAppends;
use super::staged::StagedFile;
use super::temp_file;
use super::txn::Txn;
use crate::model::{Cause, Code, Entry, Error, Id, Result, locked};
use crate::store::cache::FileCache;
use crate::store::changes::ChangeTracker;
use crate::store::fs::{StoreDir, WriteLock};
use crate::store::layout::LOCAL;
use crate::store::left_out::LeftOutCache;

/// How often a write starts over because an editor or git changed a file under it.
const MAX_ATTEMPTS: u64 = 40;

pub struct StoreWriter {
    dir: Arc<StoreDir>,
    /// In a linked worktree, the clone's private folder, which takes the records of history.
    pub private: Option<StoreDir>,
    cache: Arc<FileCache>,
    left_out: Arc<LeftOutCache>,
    changes: Arc<ChangeTracker>,
    late_appends: Arc<LateAppends>,
    /// Held for the whole of a write, so that this process's threads do not poll for the lock.
    state: Mutex<WriterState>,
}

/// What one write leaves for the next.
#[derive(Default)]
struct WriterState {
    journal: Option<OwnJournalFile>,
    has_removed_leftovers: bool,
}

pub struct DryRunOutcome<T> {
    pub value: T,
    pub has_changes: bool,
}

impl StoreWriter {
    pub fn new(
        dir: Arc<StoreDir>,
        cache: Arc<FileCache>,
        left_out: Arc<LeftOutCache>,
        changes: Arc<ChangeTracker>,
    ) -> Self {
        Self {
            late_appends: LateAppends::new(dir.clone(), changes.clone()),
            dir,
            private: None,
            cache,
            left_out,
            changes,
            state: Mutex::default(),
        }
    }

    /// Runs `change` under the lock until what it stages can be committed.
    pub fn write<T>(
        &self,
        allowed_secrets: &[String],
        mut change: impl FnMut(&mut Txn) -> Result<T>,
    ) -> Result<T> {
        let mut state = locked(&self.state);
        if self.dir.locate(LOCAL)?.metadata.is_none() {
            // Taking the lock creates files, which a refused or empty write must not.
            let run = self.dry_run(allowed_secrets, &mut change)?;
            if !run.has_changes {
                return Ok(run.value);
            }
        }
        let mut lock = WriteLock::acquire(&self.dir)?;
        if !state.has_removed_leftovers {
            state.has_removed_leftovers = true;
            temp_file::remove_leftovers(&self.dir);
        }
        self.late_appends.carry_over();
        for attempt in 0..MAX_ATTEMPTS {
            let mut txn = self.begin(allowed_secrets, state.journal.clone());
            let result = change(&mut txn);
            if txn.is_outdated {
                self.changes.record_missed_change();
            } else {
                let value = result?;
                if self.try_to_commit(&txn, &lock)? {
                    state.journal.clone_from(&txn.journal);
                    return Ok(value);
                }
            }
            std::thread::sleep(Duration::from_millis(fastrand::u64(..=attempt)));
            if !lock.is_intact() {
                drop(lock);
                lock = WriteLock::acquire(&self.dir)?;
            }
        }
        let message = "Another program keeps changing the file, so nothing was written. Try again.";
        Err(Error::new(Code::Database, message))
    }

    /// Runs `change` and writes nothing.
    pub fn dry_run<T>(
        &self,
        allowed_secrets: &[String],
        change: impl FnOnce(&mut Txn) -> Result<T>,
    ) -> Result<DryRunOutcome<T>> {
        let mut txn = self.begin(allowed_secrets, None);
        let value = change(&mut txn)?;
        let has_changes = txn.files.iter().any(StagedFile::is_changed);
        Ok(DryRunOutcome { value, has_changes })
    }

    fn begin<'a>(
        &'a self,
        allowed_secrets: &'a [String],
        journal: Option<OwnJournalFile>,
    ) -> Txn<'a> {
        let left_out = self.left_out.current();
        Txn::new(&self.dir, &self.cache, left_out, allowed_secrets, journal)
    }

    /// Returns false if nothing was written, and another attempt may fare better.
    fn try_to_commit(&self, txn: &Txn, lock: &WriteLock) -> Result<bool> {
        match commit(txn, lock, self.private.as_ref()) {
            Ok(CommitOutcome::Done(moves)) => {
                self.finish(txn, moves);
                Ok(true)
            }
            Ok(CommitOutcome::Outdated) => Ok(false),
            Err(error) if error.cause == Cause::DiskFull && self.late_appends.close_all() => {
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    /// Does what follows a commit: tells readers, and carries late text over. It cannot fail, as
    /// the change is stored by now.
    fn finish(&self, txn: &Txn, moves: Vec<FileMove>) {
        let journal_path = txn.journal.as_ref().map(OwnJournalFile::path);
        let mut paths = Vec::new();
        for mut file_move in moves {
            let staged = file_move.staged;
            if let Some(replaced) = file_move.take_replaced_file() {
                self.late_appends.hold(staged, replaced);
            }
            let path = staged.path.as_str();
            let document = staged.document().ok().flatten();
            let is_current_journal = journal_path == Some(path);
            self.cache.record_write(path, document, is_current_journal);
            paths.push(path);
        }
        self.changes.record_writes(&paths);
        self.late_appends.carry_over();
        if txn.is_purge {
            self.erase_traces();
        }
    }

    /// Takes entries out of this store's own history. It locks only if that holds any of them.
    pub fn purge_history(&self, entries: &[Entry]) -> Result<BTreeSet<Id>> {
        let purge = HistoryPurge::new(&self.dir, entries);
        if !purge.is_needed()? {
            return Ok(BTreeSet::new());
        }
        let _state = locked(&self.state);
        let _lock = WriteLock::acquire(&self.dir)?;
        self.erase_traces();
        purge.run()
    }

    /// Removes what may hold a purged entry's words, beside its file and history.
    fn erase_traces(&self) {
        self.changes.record_purge();
        temp_file::remove_leftovers(&self.dir);
    }

    /// Completes this process's recent writes, if text has arrived late. It locks only then.
    pub fn flush_late_appends(&self) {
        self.late_appends.flush();
    }
}

//! The course of a write: take the lock, stage, commit, and start over if someone got in between.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::commit::{CommitOutcome, commit};
use super::file_move::FileMove;
use super::history;
use super::journal::OwnJournalFile;
use super::late_appends::LateAppends;
use super::staged::StagedFile;
use super::temp_file;
use super::txn::Txn;
use crate::model::{Code, Error, Result, locked};
use crate::store::cache::FileCache;
use crate::store::changes::ChangeTracker;
use crate::store::fs::{Lock, StoreDir};
use crate::store::layout::LOCAL;

/// How often a write starts over because an editor or git changed a file under it.
const MAX_ATTEMPTS: u64 = 40;

pub struct StoreWriter {
    dir: Arc<StoreDir>,
    cache: Arc<FileCache>,
    changes: Arc<ChangeTracker>,
    late_appends: LateAppends,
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
    pub fn new(dir: Arc<StoreDir>, cache: Arc<FileCache>, changes: Arc<ChangeTracker>) -> Self {
        Self {
            late_appends: LateAppends::new(dir.clone(), changes.clone()),
            dir,
            cache,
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
        let _lock = Lock::acquire_for_write(&self.dir)?;
        if !state.has_removed_leftovers {
            state.has_removed_leftovers = true;
            temp_file::remove_leftovers(&self.dir);
        }
        self.late_appends.carry_over();
        for attempt in 0..MAX_ATTEMPTS {
            let journal = state.journal.clone();
            let mut txn = Txn::new(&self.dir, &self.cache, allowed_secrets, journal);
            let result = change(&mut txn);
            if txn.is_outdated {
                self.changes.record_missed_change();
            } else {
                let value = result?;
                if let CommitOutcome::Done(moves) = commit(&self.dir, &txn)? {
                    self.finish(&txn, &moves)?;
                    state.journal.clone_from(&txn.journal);
                    return Ok(value);
                }
            }
            std::thread::sleep(Duration::from_millis(fastrand::u64(..=attempt)));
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
        let mut txn = Txn::new(&self.dir, &self.cache, allowed_secrets, None);
        let value = change(&mut txn)?;
        let has_changes = txn.files.iter().any(StagedFile::is_changed);
        Ok(DryRunOutcome { value, has_changes })
    }

    /// Does what follows a commit: tells readers, carries late text over, and completes a purge.
    fn finish(&self, txn: &Txn, moves: &[FileMove]) -> Result<()> {
        for file_move in moves {
            if let Some(replaced) = file_move.replaced_file() {
                self.late_appends.hold(file_move.staged, replaced);
            }
        }
        let journal_path = txn.journal.as_ref().map(OwnJournalFile::path);
        let mut paths = Vec::new();
        for file_move in moves {
            let path = file_move.staged.path.as_str();
            let document = file_move.staged.document().ok().flatten();
            let is_current_journal = journal_path == Some(path);
            self.cache.record_write(path, document, is_current_journal);
            paths.push(path);
        }
        self.changes.record_writes(&paths);
        self.late_appends.carry_over();
        if !txn.purged.is_empty() {
            self.changes.record_purge();
            history::purge(&self.dir, &txn.purged)?;
        }
        Ok(())
    }

    /// Completes this process's recent writes, if text has arrived late. It locks only then.
    pub fn flush_late_appends(&self) {
        if !self.late_appends.has_late_text() {
            return;
        }
        let _state = locked(&self.state);
        if let Ok(_lock) = Lock::acquire_for_write(&self.dir) {
            self.late_appends.carry_over();
        }
    }
}

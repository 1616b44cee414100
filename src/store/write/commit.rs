//! Putting staged files on disk, so that a crash at any instant leaves each one old or new.
//!
//! Editors and git do not take our lock. So a new file is exchanged with the old one, and what
//! came out is compared with what was read: if it differs, it goes back and the write starts over.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;

use super::fault::{self, WriteStep};
use super::file_move::{FileMove, UnsyncedMove};
use super::history_append;
use super::staged::StagedFile;
use super::txn::Txn;
use crate::model::{Cause, Code, Error, Result};
use crate::store::fs::platform::{sync_dir, sync_file};
use crate::store::fs::{StoreDir, WriteLock};

/// Syncs that wait at the same time share a flush of the disk. Each holds a file open.
const MAX_PARALLEL_SYNCS: usize = 32;
/// How many displaced files stay open until the commit ends.
const MAX_OPEN_OLD_FILES: usize = 32;

pub enum CommitOutcome<'a> {
    /// Every changed file is on disk. The moves hold the old files until they are dropped.
    Done(Vec<FileMove<'a>>),
    /// Someone else changed one of the files, or removed `local/`. Nothing was written.
    Outdated,
}

/// Why a commit did not take effect.
enum CommitFailure {
    Outdated,
    Failed(Error),
}

impl From<Error> for CommitFailure {
    fn from(error: Error) -> Self {
        match error.cause {
            Cause::Vanished => Self::Outdated,
            _ => Self::Failed(error),
        }
    }
}

/// Writes the transaction's records to history and its files to disk. A linked worktree gives the
/// clone's `private` folder for the records.
pub fn commit<'a>(
    txn: &'a Txn,
    lock: &WriteLock,
    private: Option<&StoreDir>,
) -> Result<CommitOutcome<'a>> {
    match try_commit(txn, lock, private) {
        Ok(moves) => Ok(CommitOutcome::Done(moves)),
        Err(CommitFailure::Outdated) => Ok(CommitOutcome::Outdated),
        Err(CommitFailure::Failed(error)) => Err(error),
    }
}

fn try_commit<'a>(
    txn: &'a Txn,
    lock: &WriteLock,
    private: Option<&StoreDir>,
) -> Result<Vec<FileMove<'a>>, CommitFailure> {
    let dir = txn.dir;
    let changed: Vec<&StagedFile> = txn.files.iter().filter(|file| file.is_changed()).collect();
    let mut moves = Vec::new();
    for group in changed.chunks(MAX_PARALLEL_SYNCS) {
        moves.extend(prepare_all(dir, group)?);
    }
    let records = history_append::append(dir, private, &txn.records)?;
    if !lock.is_intact() || !moves.iter().all(FileMove::is_target_unchanged) {
        return Err(CommitFailure::Outdated);
    }
    let Err(failure) = make_all(dir, &mut moves) else {
        records.keep();
        return Ok(moves);
    };
    if let Err(error) = undo_all(dir, &mut moves) {
        // History now holds the only copy of what that file lost. To start over would double the
        // change, so this error has no cause that could lead to that.
        records.keep();
        let message =
            format!("The change may be in the file, so look before you repeat it. {error}");
        return Err(CommitFailure::Failed(Error::new(Code::Database, message)));
    }
    Err(failure)
}

/// Undoes every move that was made, even after one fails.
fn undo_all(dir: &StoreDir, moves: &mut [FileMove]) -> Result<()> {
    let mut outcome = Ok(());
    for file_move in moves.iter_mut().rev() {
        if file_move.is_made()
            && let Err(error) = file_move.undo(dir)
        {
            outcome = Err(error);
        }
    }
    outcome
}

/// Writes a temp file for each staged file, and syncs them together.
fn prepare_all<'a>(dir: &StoreDir, group: &[&'a StagedFile]) -> Result<Vec<FileMove<'a>>> {
    let mut moves = Vec::new();
    let mut files = Vec::new();
    for staged in group {
        let UnsyncedMove { file_move, file } = FileMove::prepare(dir, staged)?;
        moves.push(file_move);
        files.push(file);
    }
    for (staged, synced) in group.iter().zip(sync_in_parallel(&files)) {
        fault::at(WriteStep::Sync)
            .and(synced)
            .map_err(|cause| Error::io("write", dir.display_path(&staged.path), &cause))?;
    }
    Ok(moves)
}

/// Returns one result a file. The first is synced on this thread, so the common write starts none.
fn sync_in_parallel(files: &[File]) -> Vec<io::Result<()>> {
    let Some((first, rest)) = files.split_first() else {
        return Vec::new();
    };
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for file in rest {
            threads.push(thread::Builder::new().spawn_scoped(scope, || sync_file(file)));
        }
        let mut results = vec![sync_file(first)];
        for (file, spawned) in rest.iter().zip(threads) {
            let synced = match spawned {
                Ok(handle) => handle
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => sync_file(file),
            };
            results.push(synced);
        }
        results
    })
}

/// Makes the moves in order and syncs their folders. It stops at the first failure.
fn make_all(dir: &StoreDir, moves: &mut [FileMove]) -> Result<(), CommitFailure> {
    for (index, file_move) in moves.iter_mut().enumerate() {
        if let Err(cause) = file_move.make() {
            if cause.kind() == ErrorKind::AlreadyExists {
                return Err(CommitFailure::Outdated);
            }
            let display_path = dir.display_path(&file_move.staged.path);
            return Err(Error::io("replace", display_path, &cause).into());
        }
        if !file_move.displaced_what_was_read() {
            return Err(CommitFailure::Outdated);
        }
        if index >= MAX_OPEN_OLD_FILES {
            file_move.close_old_file();
        }
    }
    let folders: BTreeSet<&Path> = moves.iter().filter_map(FileMove::target_folder).collect();
    for folder in folders {
        fault::at(WriteStep::SyncDir)
            .and_then(|()| sync_dir(folder))
            .map_err(|cause| Error::io("sync", dir.display_path(""), &cause))?;
    }
    Ok(())
}

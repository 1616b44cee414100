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
use super::history;
use super::staged::StagedFile;
use super::txn::Txn;
use crate::model::{Error, Result};
use crate::store::fs::StoreDir;
use crate::store::fs::platform::sync_dir;

/// Syncs that wait at the same time share a flush of the disk. Each holds a file open.
const MAX_PARALLEL_SYNCS: usize = 32;

pub enum CommitOutcome<'a> {
    /// Every changed file is on disk. The moves hold the old files until they are dropped.
    Done(Vec<FileMove<'a>>),
    /// Someone else changed one of the files. Nothing was written.
    Outdated,
}

/// Why the moves of a commit did not all take effect.
enum MoveFailure {
    Outdated,
    Failed(Error),
}

/// Writes the transaction's records to history and its files to disk. Call with the lock held.
pub fn commit<'a>(dir: &StoreDir, txn: &'a Txn) -> Result<CommitOutcome<'a>> {
    let changed: Vec<&StagedFile> = txn.files.iter().filter(|file| file.is_changed()).collect();
    let mut moves = Vec::new();
    for group in changed.chunks(MAX_PARALLEL_SYNCS) {
        moves.extend(prepare_all(dir, group)?);
    }
    if !moves.iter().all(FileMove::is_target_unchanged) {
        return Ok(CommitOutcome::Outdated);
    }
    let records = history::append(dir, &txn.records)?;
    let Err(failure) = make_all(dir, &mut moves) else {
        records.keep();
        return Ok(CommitOutcome::Done(moves));
    };

    // Undo every move, even after one fails.
    let mut all_undone = true;
    for file_move in moves.iter().rev() {
        if file_move.is_made() && file_move.undo().is_err() {
            all_undone = false;
        }
    }
    if !all_undone {
        // History now holds the only copy of what that file lost.
        records.keep();
    }
    match failure {
        MoveFailure::Outdated => Ok(CommitOutcome::Outdated),
        MoveFailure::Failed(error) => Err(error),
    }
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
            threads.push(thread::Builder::new().spawn_scoped(scope, || file.sync_all()));
        }
        let mut results = vec![first.sync_all()];
        for (file, spawned) in rest.iter().zip(threads) {
            let synced = match spawned {
                Ok(handle) => handle
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => file.sync_all(),
            };
            results.push(synced);
        }
        results
    })
}

/// Makes the moves in order and syncs their folders. It stops at the first failure.
fn make_all(dir: &StoreDir, moves: &mut [FileMove]) -> Result<(), MoveFailure> {
    for file_move in &mut *moves {
        if let Err(cause) = file_move.make() {
            if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists) {
                return Err(MoveFailure::Outdated);
            }
            let error = Error::io("replace", dir.display_path(&file_move.staged.path), &cause);
            return Err(MoveFailure::Failed(error));
        }
        if !file_move.displaced_what_was_read() {
            return Err(MoveFailure::Outdated);
        }
    }
    let folders: BTreeSet<&Path> = moves.iter().filter_map(FileMove::target_folder).collect();
    for folder in folders {
        if let Err(cause) = fault::at(WriteStep::SyncDir).and_then(|()| sync_dir(folder)) {
            let error = Error::io("sync", dir.display_path(""), &cause);
            return Err(MoveFailure::Failed(error));
        }
    }
    Ok(())
}

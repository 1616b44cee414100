//! Adding a write's records to history, ahead of the change that they are about.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::fault::{self, WriteStep};
use crate::model::limits::HISTORY_LINE_BYTES;
use crate::model::{Error, Result};
use crate::store::fs::platform::{open_options, sync_dir, sync_file};
use crate::store::fs::{StoreDir, WriteLock};
use crate::store::history::{HistoryEvent, Record};
use crate::store::layout::HISTORY;

/// Records that were written ahead of their change. Dropping this takes them back.
#[derive(Default)]
pub struct PendingRecords {
    /// `None` if there is nothing to take back.
    file: Option<File>,
    length_before: u64,
    /// Keeps other worktrees from adding to a private folder's history until then.
    private_lock: Option<WriteLock>,
}

impl PendingRecords {
    pub fn keep(mut self) {
        self.file = None;
    }
}

impl Drop for PendingRecords {
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            let _ = file.set_len(self.length_before);
        }
    }
}

/// Adds records to the history of the store in `dir`. Call with its lock held.
///
/// A linked worktree gives the clone's `private` folder, where they outlive it. If that cannot be
/// written, as in a sandbox, they stay in the worktree.
pub fn append(
    dir: &StoreDir,
    private: Option<&StoreDir>,
    records: &[Record],
) -> Result<PendingRecords> {
    if records.is_empty() {
        return Ok(PendingRecords::default());
    }
    if let Some(private) = private {
        match append_for_worktree(private, dir.base(), records) {
            Ok(pending) => return Ok(pending),
            Err(error) => tracing::warn!("history stays in this worktree: {error}"),
        }
    }
    append_in(dir, records)
}

fn append_for_worktree(
    private: &StoreDir,
    root: &Path,
    records: &[Record],
) -> Result<PendingRecords> {
    let mut records = records.to_vec();
    for record in &mut records {
        record.worktree = Some(root.to_string_lossy().into());
    }
    let lock = WriteLock::acquire(private)?;
    let mut pending = append_in(private, &records)?;
    pending.private_lock = Some(lock);
    Ok(pending)
}

fn append_in(dir: &StoreDir, records: &[Record]) -> Result<PendingRecords> {
    let lines = to_lines(records)?;
    // An addition is also in its own synced file. What is removed is only here.
    let is_only_copy = records
        .iter()
        .any(|record| record.event != HistoryEvent::Added);
    append_to(&dir.locate(HISTORY)?.abs_path, &lines, is_only_copy)
        .map_err(|cause| Error::io("write", dir.display_path(HISTORY), &cause))
}

/// Fails on a record that could not be read again.
fn to_lines(records: &[Record]) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for record in records {
        let start = lines.len();
        serde_json::to_writer(&mut lines, record).map_err(Error::internal)?;
        lines.push(b'\n');
        if (lines.len() - start) as u64 > HISTORY_LINE_BYTES {
            return Err(Error::limit(format!(
                "History keeps at most {} MiB of one entry, which is less than this would take \
                 out of {}. Change it in an editor.",
                HISTORY_LINE_BYTES >> 20,
                record.path
            )));
        }
    }
    Ok(lines)
}

fn append_to(abs_path: &Path, lines: &[u8], must_sync: bool) -> io::Result<PendingRecords> {
    let mut file = open_options()
        .read(true)
        .write(true)
        .create(true)
        .open(abs_path)?;
    let length_before = file.metadata()?.len();
    let pending = PendingRecords {
        file: Some(file.try_clone()?),
        length_before,
        private_lock: None,
    };
    if length_before > 0 && read_last_byte(&mut file)? != b'\n' {
        // A crash tore the last line.
        file.write_all(b"\n")?;
    }
    file.write_all(lines)?;
    fault::at(WriteStep::History)?;
    if must_sync && let Some(folder) = abs_path.parent() {
        sync_file(&file)?;
        sync_dir(folder)?;
    }
    Ok(pending)
}

/// Leaves the file's position at its end.
fn read_last_byte(file: &mut File) -> io::Result<u8> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last[0])
}

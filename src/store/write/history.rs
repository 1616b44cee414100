//! What tools removed, replaced, or added to a file that was there, kept as JSON Lines in `local/`.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fault::{self, WriteStep};
use super::temp_file::{self, TEMP_FOLDER};
use crate::model::{Entry, Error, Id, JsonObject, Result, Time, word_enum};
use crate::store::fs::StoreDir;
use crate::store::fs::platform::{open_options, retry_while_in_use, sync_dir};
use crate::store::layout::HISTORY;

word_enum!(HistoryEvent {
    Added = "added",
    Replaced = "replaced",
    Pruned = "pruned",
    Forgotten = "forgotten",
    Cleared = "cleared",
});

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub at: Time,
    pub event: HistoryEvent,
    /// Within the store.
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(flatten)]
    pub body: RecordBody,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordBody {
    Entry(Entry),
    /// Top-level keys of a JSON file.
    Keys(JsonObject),
}

impl Record {
    pub fn new(event: HistoryEvent, path: &str, body: RecordBody) -> Self {
        Self {
            at: Time::now(),
            event,
            path: path.into(),
            reason: None,
            body,
        }
    }

    /// Returns the id that `restore` takes.
    pub fn id(&self) -> Id {
        match &self.body {
            RecordBody::Entry(entry) => entry.id,
            RecordBody::Keys(keys) => {
                Id::derive(&[&self.path, &Value::from(keys.clone()).to_string()])
            }
        }
    }
}

/// Records that were written ahead of their change. Dropping this takes them back.
pub struct PendingRecords {
    /// `None` if there is nothing to take back.
    file: Option<File>,
    length_before: u64,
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

/// Returns the records, oldest first. A line that a crash tore is passed over.
pub fn read_history(dir: &StoreDir) -> Result<Vec<Record>> {
    let lines = read_lines(dir)?;
    let records = lines
        .iter()
        .filter_map(|line| serde_json::from_slice(line).ok());
    Ok(records.collect())
}

fn read_lines(dir: &StoreDir) -> Result<Vec<Vec<u8>>> {
    let Some(abs_path) = dir.locate(HISTORY)?.existing() else {
        return Ok(Vec::new());
    };
    let file = open_options().read(true).open(abs_path);
    file.and_then(|file| BufReader::new(file).split(b'\n').collect())
        .map_err(|cause| Error::io("read", dir.display_path(HISTORY), &cause))
}

/// Adds records at the end. Call with the lock held.
pub fn append(dir: &StoreDir, records: &[Record]) -> Result<PendingRecords> {
    if records.is_empty() {
        return Ok(PendingRecords {
            file: None,
            length_before: 0,
        });
    }
    append_to(&dir.locate(HISTORY)?.abs_path, records)
        .map_err(|cause| Error::io("write", dir.display_path(HISTORY), &cause))
}

fn append_to(abs_path: &Path, records: &[Record]) -> io::Result<PendingRecords> {
    let mut file = open_options()
        .read(true)
        .write(true)
        .create(true)
        .open(abs_path)?;
    let length_before = file.metadata()?.len();
    let pending = PendingRecords {
        file: Some(file.try_clone()?),
        length_before,
    };
    let mut lines = Vec::new();
    if length_before > 0 && read_last_byte(&mut file)? != b'\n' {
        // A crash tore the last line.
        lines.push(b'\n');
    }
    for record in records {
        serde_json::to_writer(&mut lines, record)?;
        lines.push(b'\n');
    }
    file.write_all(&lines)?;
    fault::at(WriteStep::History)?;
    // An addition is also in its own synced file. What is removed is only here.
    let is_addition = |record: &Record| record.event == HistoryEvent::Added;
    if !records.iter().all(is_addition) {
        file.sync_data()?;
        sync_parent(abs_path)?;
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

/// Removes every version of these entries. Call with the lock held.
pub fn purge(dir: &StoreDir, purged: &[Entry]) -> Result<()> {
    let mut lines = read_lines(dir)?;
    let count_before = lines.len();
    lines.retain(|line| !may_hold_any(line, purged));
    if lines.len() == count_before {
        return Ok(());
    }
    let mut bytes = Vec::new();
    for line in lines {
        bytes.extend(line);
        bytes.push(b'\n');
    }
    let temp_folder = dir.ensure_dir(TEMP_FOLDER)?;
    let history = dir.locate(HISTORY)?;
    replace(
        &history.abs_path,
        history.metadata.as_ref(),
        &bytes,
        &temp_folder,
    )
    .map_err(|cause| Error::io("rewrite", dir.display_path(HISTORY), &cause))?;
    temp_file::remove_leftovers(dir);
    Ok(())
}

fn may_hold_any(line: &[u8], entries: &[Entry]) -> bool {
    let Ok(record) = serde_json::from_slice::<Record>(line) else {
        // A torn line cannot be restored, and might hold the text.
        return true;
    };
    match record.body {
        RecordBody::Entry(kept) => entries
            .iter()
            .any(|entry| entry.id == kept.id || entry.text == kept.text),
        RecordBody::Keys(_) => false,
    }
}

fn replace(
    abs_path: &Path,
    metadata: Option<&Metadata>,
    bytes: &[u8],
    temp_folder: &Path,
) -> io::Result<()> {
    let temp_file = temp_file::write_synced(temp_folder, bytes, metadata)?;
    retry_while_in_use(|| fs::rename(&temp_file, abs_path))?;
    drop(temp_file);
    sync_parent(abs_path)
}

fn sync_parent(abs_path: &Path) -> io::Result<()> {
    match abs_path.parent() {
        Some(folder) => sync_dir(folder),
        None => Ok(()),
    }
}

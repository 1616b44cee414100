//! What tools removed, replaced, or added to a file that was there, kept as JSON Lines in `local/`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Store;
use super::fault::{self, Step};
use super::platform::{open_options, sync_dir};
use crate::model::{Entry, Error, Id, Result, Time, word_enum};

pub const HISTORY: &str = "local/history.jsonl";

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
    pub kept: RecordBody,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordBody {
    Entry(Entry),
    /// Top-level keys of a JSON file.
    Keys(Map<String, Value>),
}

impl Record {
    pub fn new(event: HistoryEvent, path: &str, kept: RecordBody) -> Self {
        Self {
            at: Time::now(),
            event,
            path: path.into(),
            reason: None,
            kept,
        }
    }

    /// What `restore` takes.
    pub fn id(&self) -> Id {
        match &self.kept {
            RecordBody::Entry(entry) => entry.id,
            RecordBody::Keys(keys) => {
                Id::derive(&[&self.path, &Value::from(keys.clone()).to_string()])
            }
        }
    }
}

/// Records that were written ahead of their change, and are taken back unless it is made.
pub(super) struct Pending(Option<(File, u64)>);

impl Pending {
    pub fn keep(mut self) {
        self.0 = None;
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let Some((file, length)) = &self.0 {
            let _ = file.set_len(*length);
        }
    }
}

impl Store {
    /// Oldest first. A line that a crash tore is passed over.
    pub fn history(&self) -> Result<Vec<Record>> {
        let lines = self.history_lines()?;
        Ok(lines
            .iter()
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect())
    }

    fn history_lines(&self) -> Result<Vec<Vec<u8>>> {
        let (place, Some(_)) = self.locate(HISTORY)? else {
            return Ok(Vec::new());
        };
        let file = open_options().read(true).open(place);
        file.and_then(|file| BufReader::new(file).split(b'\n').collect())
            .map_err(|cause| Error::io("read", self.display_path(HISTORY), &cause))
    }

    pub(super) fn append_history(&self, records: &[Record]) -> Result<Pending> {
        if records.is_empty() {
            return Ok(Pending(None));
        }
        let (place, _) = self.locate(HISTORY)?;
        let append = || -> io::Result<Pending> {
            let mut file = open_options()
                .read(true)
                .write(true)
                .create(true)
                .open(&place)?;
            let length = file.metadata()?.len();
            let pending = Pending(Some((file.try_clone()?, length)));
            let mut last = [b'\n'];
            if length > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            let mut lines = if last == [b'\n'] {
                Vec::new()
            } else {
                vec![b'\n']
            };
            for record in records {
                serde_json::to_writer(&mut lines, record)?;
                lines.push(b'\n');
            }
            file.write_all(&lines)?;
            fault::at(Step::History)?;
            // An addition is also in its own synced file. What is removed is only here.
            if records
                .iter()
                .any(|record| record.event != HistoryEvent::Added)
            {
                file.sync_data()?;
                place.parent().into_iter().try_for_each(sync_dir)?;
            }
            Ok(pending)
        };
        append().map_err(|cause| Error::io("write", self.display_path(HISTORY), &cause))
    }

    /// The history without any version of these entries, or `None` if it holds none.
    pub(super) fn history_without(&self, purged: &[Entry]) -> Result<Option<Vec<u8>>> {
        let mut lines = self.history_lines()?;
        let count = lines.len();
        let is_purged = |kept: &Entry| {
            purged
                .iter()
                .any(|it| it.id == kept.id || it.text == kept.text)
        };
        lines.retain(|line| match serde_json::from_slice(line) {
            Ok(Record {
                kept: RecordBody::Entry(entry),
                ..
            }) => !is_purged(&entry),
            Ok(_) => true,
            // A torn line cannot be restored, and might hold the text.
            Err(_) => false,
        });
        let rest = || {
            lines
                .iter()
                .flat_map(|line| line.iter().chain(b"\n"))
                .copied()
                .collect()
        };
        Ok((lines.len() < count).then(rest))
    }
}

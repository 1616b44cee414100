//! What agents were told, and why. It holds ids and triggers, and no text of a prompt or an output.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{self, FOLDER};
use crate::model::{Client, Id, Time};
use crate::store::open_options;
use crate::unasked::{Mention, Nudge};

const FILE: &str = "log.jsonl";
const OLDER_FILE: &str = "log.1.jsonl";
const LOCK_FILE: &str = "log.lock";
/// Past this, the file takes the place of the older one.
const MAX_BYTES: u64 = 1 << 20;

/// One event, as a line of JSON.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ActivityRecord {
    pub time: Option<Time>,
    pub client: Option<Client>,
    pub session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent: Option<String>,
    pub event: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub briefed: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub told: Vec<Mention>,
    /// The guards whose text was the reason for refusing a call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<Mention>,
    /// The first few that found no room.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_over: Vec<Mention>,
    /// The first few that were held back because the conversation had had them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<Mention>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nudge: Option<Nudge>,
}

/// Returns the log's two files, the older first. Neither need exist.
pub fn log_files(private_folder: &Path) -> [PathBuf; 2] {
    [OLDER_FILE, FILE].map(|name| private_folder.join(FOLDER).join(name))
}

/// Returns all that the log holds, oldest first. A line that a crash cut short is left out.
pub(super) fn read(private_folder: &Path) -> io::Result<Vec<ActivityRecord>> {
    let mut records = Vec::new();
    for path in log_files(private_folder) {
        let bytes = match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
            read => read?,
        };
        for line in bytes.split(|byte| *byte == b'\n') {
            records.extend(serde_json::from_slice::<ActivityRecord>(line).ok());
        }
    }
    Ok(records)
}

impl ActivityRecord {
    pub fn is_empty(&self) -> bool {
        self.briefed.is_empty()
            && self.told.is_empty()
            && self.refused.is_empty()
            && self.left_over.is_empty()
            && self.repeats.is_empty()
            && self.nudge.is_none()
    }

    pub fn append(&self, private_folder: &Path) -> io::Result<()> {
        let folder = private_folder.join(FOLDER);
        let path = folder.join(FILE);
        let mut log = files::open_with(open_options().append(true).create(true), &path)?;
        // One write, so that the lines of two hooks do not mix.
        log.write_all(format!("{}\n", serde_json::to_string(self)?).as_bytes())?;
        if log.metadata()?.len() > MAX_BYTES {
            let lock = files::open(&folder.join(LOCK_FILE))?;
            // Another hook may be moving it, or have moved it by now.
            if lock.try_lock().is_ok() && path.metadata()?.len() > MAX_BYTES {
                fs::rename(path, folder.join(OLDER_FILE))?;
            }
        }
        Ok(())
    }
}

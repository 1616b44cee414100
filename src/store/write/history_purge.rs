//! Taking entries out of history for good.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{BufWriter, Write};

use super::temp_file::{self, TEMP_FOLDER};
use crate::model::{Entry, Error, Id, Result};
use crate::store::fs::platform::{retry_while_in_use, sync_dir, sync_file};
use crate::store::fs::{StoreDir, retry_if_vanished};
use crate::store::history::{HistoryLine, HistoryReader};
use crate::store::layout::HISTORY;

/// Covers every version of some entries, and every other entry that has the text of one.
pub struct HistoryPurge<'a> {
    dir: &'a StoreDir,
    ids: HashSet<Id>,
    texts: HashSet<&'a str>,
}

impl<'a> HistoryPurge<'a> {
    pub fn new(dir: &'a StoreDir, entries: &'a [Entry]) -> Self {
        Self {
            dir,
            ids: entries.iter().map(|entry| entry.id).collect(),
            texts: entries.iter().map(|entry| entry.text.as_str()).collect(),
        }
    }

    /// Returns whether history holds anything to take out. It only reads.
    pub fn is_needed(&self) -> Result<bool> {
        let Some(mut history) = HistoryReader::open(self.dir)? else {
            return Ok(false);
        };
        while let Some(line) = history.next_line()? {
            if self.covers(&line) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the ids of the other entries that went for their text. Call with the lock held.
    pub fn run(&self) -> Result<BTreeSet<Id>> {
        retry_if_vanished(|| self.rewrite())
    }

    fn covers(&self, line: &HistoryLine) -> bool {
        // A torn line cannot be restored, and might hold the text.
        line.place().is_none()
            || line.entry_id().is_some_and(|id| self.ids.contains(&id))
            || line
                .entry_text()
                .is_some_and(|text| self.texts.contains(text))
    }

    fn rewrite(&self) -> Result<BTreeSet<Id>> {
        let failed = |cause| Error::io("rewrite", self.dir.display_path(HISTORY), &cause);
        let mut other_ids = BTreeSet::new();
        let Some(mut history) = HistoryReader::open(self.dir)? else {
            return Ok(other_ids);
        };
        let target = self.dir.locate(HISTORY)?;
        let temp_folder = self.dir.ensure_dir(TEMP_FOLDER)?;
        let created = temp_file::write(&temp_folder, &[], target.metadata.as_ref());
        let (file, temp_file) = created.map_err(failed)?.into_parts();

        let mut kept = BufWriter::new(file);
        while let Some(line) = history.next_line()? {
            if !self.covers(&line) {
                kept.write_all(line.bytes).map_err(failed)?;
            } else if let Some(id) = line.entry_id()
                && !self.ids.contains(&id)
            {
                other_ids.insert(id);
            }
        }
        kept.flush().map_err(failed)?;
        sync_file(kept.get_ref()).map_err(failed)?;
        // Windows may refuse to replace a file that is open.
        drop((kept, history));

        retry_while_in_use(|| fs::rename(&temp_file, &target.abs_path)).map_err(failed)?;
        if let Some(folder) = target.abs_path.parent() {
            sync_dir(folder).map_err(failed)?;
        }
        Ok(other_ids)
    }
}

//! What one note changes in the store, and writing that.

use std::sync::Arc;

use indicatif::ProgressBar;

use super::stamp::NoteStamp;
use crate::model::{Entry, Result};
use crate::setup::import::overlong::OverlongEntries;
use crate::setup::import::position::SourcePosition;
use crate::setup::import::report::ImportReport;
use crate::setup::import::writer::{FILES_PER_CHUNK, ImportWriter};
use crate::store::{HistoryEvent, Txn};

/// It is made whole or not at all.
pub struct NoteChange {
    pub origin: SourcePosition,
    pub added: Option<Entry>,
    /// Whether the added entry takes the place of an earlier text.
    pub is_replacement: bool,
    pub updated: Vec<EntryUpdate>,
    /// These move to history.
    pub removed: Vec<Arc<Entry>>,
    /// What the user is told once the change is made.
    pub warnings: Vec<String>,
}

pub struct EntryUpdate {
    pub old: Arc<Entry>,
    pub new: Entry,
}

impl EntryUpdate {
    /// Returns false if it only changes where the entry is from.
    fn changes_what_it_says(&self) -> bool {
        NoteStamp::of(&self.old) != NoteStamp::of(&self.new)
    }
}

impl NoteChange {
    pub fn new(origin: SourcePosition) -> Self {
        Self {
            origin,
            added: None,
            is_replacement: false,
            updated: Vec::new(),
            removed: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Does nothing if the two say the same.
    pub fn update(&mut self, old: &Arc<Entry>, new: Entry) {
        if !old.same_content(&new) {
            let old = old.clone();
            self.updated.push(EntryUpdate { old, new });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_none() && self.updated.is_empty()
    }
}

pub fn write(
    writer: &ImportWriter,
    changes: &[NoteChange],
    report: &mut ImportReport,
    overlong: &mut OverlongEntries,
    bar: &ProgressBar,
) -> Result<()> {
    let changes: Vec<&NoteChange> = changes.iter().collect();
    for chunk in changes.chunks(FILES_PER_CHUNK) {
        let accepted = writer.write_accepted(chunk, stage, |change, refusal| {
            writer.skip(&change.origin, refusal, report);
        })?;
        for change in accepted.items {
            if let Some(entry) = &change.added {
                report.count_added(entry);
                report.replaced += usize::from(change.is_replacement);
                overlong.check(entry, &change.origin);
            } else if change.updated.iter().any(EntryUpdate::changes_what_it_says) {
                report.updated += 1;
            } else {
                report.already_there += 1;
            }
            for warning in &change.warnings {
                writer.call.warn(format!("{}: {warning}", change.origin));
            }
        }
        bar.inc(chunk.len() as u64);
        writer.pause();
    }
    Ok(())
}

fn stage(txn: &mut Txn, changes: &[&NoteChange]) -> Result<()> {
    let mut removed = Vec::new();
    for change in changes {
        for EntryUpdate { old, new } in &change.updated {
            txn.update(old, new, true)?;
        }
        removed.extend(change.removed.iter().cloned());
    }
    txn.remove(&removed, HistoryEvent::Replaced, None)?;
    txn.add_all(changes.iter().filter_map(|change| change.added.clone()))
}

//! The result of a diff.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::range::DiffRange;
use crate::model::{Entry, Id, word_enum};

pub struct Changes {
    pub(super) range: DiffRange,
    pub(super) entries: Vec<EntryChange>,
    /// Includes the memories that an `EntryChange::Replaced` names, where they could be found.
    pub(super) entries_by_id: HashMap<Id, Arc<Entry>>,
    pub(super) sections: Vec<SectionChange>,
    pub(super) other_files: Vec<OtherFileChange>,
    pub(super) unreadable_files: Vec<UncomparedFile>,
}

impl Changes {
    /// Returns whether the entry is a guard, or was one before.
    pub(super) fn is_of_guard(&self, change: &EntryChange) -> bool {
        let is_guard = |entry: &Entry| entry.guard_mode().is_some();
        is_guard(change.entry())
            || match change {
                EntryChange::Changed { old, .. } => is_guard(old),
                EntryChange::Replaced { old, .. } => old
                    .iter()
                    .filter_map(|id| self.entries_by_id.get(id))
                    .any(|old| is_guard(old)),
                _ => false,
            }
    }
}

pub enum EntryChange {
    Added(Arc<Entry>),
    Changed { old: Arc<Entry>, new: Arc<Entry> },
    Replaced { old: Vec<Id>, new: Arc<Entry> },
    Retracted(Arc<Entry>),
    Removed(Arc<Entry>),
}

word_enum!(EntryChangeKind {
    Added = "Added",
    Changed = "Changed",
    Replaced = "Replaced",
    Retracted = "Retracted",
    Removed = "Removed",
});

impl EntryChange {
    pub fn kind(&self) -> EntryChangeKind {
        match self {
            Self::Added(_) => EntryChangeKind::Added,
            Self::Changed { .. } => EntryChangeKind::Changed,
            Self::Replaced { .. } => EntryChangeKind::Replaced,
            Self::Retracted(_) => EntryChangeKind::Retracted,
            Self::Removed(_) => EntryChangeKind::Removed,
        }
    }

    /// Returns the entry as it is now, or last was.
    pub fn entry(&self) -> &Entry {
        match self {
            Self::Added(entry)
            | Self::Changed { new: entry, .. }
            | Self::Replaced { new: entry, .. }
            | Self::Retracted(entry)
            | Self::Removed(entry) => entry,
        }
    }
}

/// A change to a top-level key of project-memory.json or config.json.
pub struct SectionChange {
    pub display_path: String,
    pub key: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

/// A change to a file that holds no entries.
pub struct OtherFileChange {
    pub display_path: String,
    /// `added`, `removed` or `changed`.
    pub verb: &'static str,
}

/// A file that cannot be understood on one side, and so is not taken for empty.
pub struct UncomparedFile {
    pub display_path: String,
    pub line: usize,
    pub broken_side: DiffSide,
}

pub enum DiffSide {
    Old,
    New,
}

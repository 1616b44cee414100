//! What was read from a source, before it is compared with the store.

use std::collections::BTreeSet;

use serde_json::Value;

use super::fingerprint::content_id;
use super::notes::ImportedNote;
use super::position::SourcePosition;
use super::report::ImportReport;
use crate::memory::state::StateKey;
use crate::model::{Entry, Id, JsonObject, Kind};

#[derive(Default)]
pub struct ImportBatch {
    pub items: Vec<ImportedEntry>,
    pub notes: Vec<ImportedNote>,
    pub values: Vec<ImportedValue>,
    pub states: Vec<ImportedState>,
    pub agents: Vec<ImportedAgent>,
    /// Starts with what the reader skipped or left out.
    pub report: ImportReport,
}

impl ImportBatch {
    /// Returns whether there is nothing to write.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
            && self.notes.is_empty()
            && self.values.is_empty()
            && self.states.is_empty()
            && self.agents.is_empty()
    }

    /// Returns the kinds of entry that the batch may add or change.
    pub fn kinds(&self) -> Vec<Kind> {
        let items = self.items.iter().map(|item| item.entry.kind);
        let notes = self.notes.iter().map(|note| note.entry.kind);
        let kinds: BTreeSet<Kind> = items.chain(notes).collect();
        kinds.into_iter().collect()
    }
}

/// An entry that is known by its id or its content, so a changed one is another.
pub struct ImportedEntry {
    pub origin: SourcePosition,
    pub entry: Entry,
    /// False when the id is derived from the content, because the source has none.
    pub has_own_id: bool,
}

impl ImportedEntry {
    /// Without `own_id`, derives an id from the content, so that every import gives the same one.
    pub fn new(origin: SourcePosition, entry: Entry, own_id: Option<Id>) -> Self {
        let id = own_id.unwrap_or_else(|| content_id(&entry));
        Self {
            origin,
            entry: Entry { id, ..entry },
            has_own_id: own_id.is_some(),
        }
    }
}

/// One value for project-memory.json.
pub struct ImportedValue {
    pub origin: SourcePosition,
    /// The keys that lead to it from the top of the file.
    pub keys: Vec<String>,
    /// Never an object.
    pub value: Value,
}

/// The state of a mode.
pub struct ImportedState {
    pub origin: SourcePosition,
    pub key: StateKey,
    pub values: JsonObject,
}

/// The file that defines a subagent.
pub struct ImportedAgent {
    pub origin: SourcePosition,
    pub name: String,
    /// Where the file goes, within the store.
    pub path: String,
    pub text: String,
}

//! What was read from a source, before it is compared with the store.
//!
//! Each part has an `origin`, which tells the user where in the source it is: `in.jsonl:7`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::report::ImportReport;
use crate::memory::state::StateKey;
use crate::model::{Entry, Id, JsonObject, digest};

#[derive(Default)]
pub struct ImportBatch {
    pub items: Vec<ImportedEntry>,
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
            && self.values.is_empty()
            && self.states.is_empty()
            && self.agents.is_empty()
    }
}

pub struct ImportedEntry {
    pub origin: String,
    pub entry: Entry,
    /// False when the id is derived from the content, because the source has none.
    pub has_own_id: bool,
}

impl ImportedEntry {
    /// Without `own_id`, derives an id from the content, so that every import gives the same one.
    pub fn new(origin: String, entry: Entry, own_id: Option<Id>) -> Self {
        let id = own_id.unwrap_or_else(|| Id::derive(&["import", &fingerprint(&entry)]));
        Self {
            origin,
            entry: Entry { id, ..entry },
            has_own_id: own_id.is_some(),
        }
    }
}

/// One value for project-memory.json.
pub struct ImportedValue {
    pub origin: String,
    /// The keys that lead to it from the top of the file.
    pub keys: Vec<String>,
    /// Never an object.
    pub value: Value,
}

/// The state of a mode.
pub struct ImportedState {
    pub origin: String,
    pub key: StateKey,
    pub values: JsonObject,
}

/// The file that defines a subagent.
pub struct ImportedAgent {
    pub origin: String,
    pub name: String,
    /// Where the file goes, within the store.
    pub path: String,
    pub text: String,
}

/// Returns a hash of an entry's content, which ignores its id and the order of its keys.
pub fn fingerprint(entry: &Entry) -> String {
    let fields: BTreeMap<_, _> = entry.fields.iter().collect();
    let mut content = json!([entry.kind, entry.time, entry.text, fields]);
    content.sort_all_objects();
    digest(content.to_string())
}

//! What a source offers, before it is compared with the store.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::ImportReport;
use super::agents::Agent;
use crate::memory::state::StateKey;
use crate::model::{Entry, Id, digest};

#[derive(Default)]
pub struct ImportBatch {
    pub items: Vec<Item>,
    /// For project-memory.json.
    pub sections: Vec<Leaf>,
    pub states: Vec<State>,
    pub agents: Vec<Agent>,
    pub report: ImportReport,
}

pub struct Item {
    pub place: String,
    pub entry: Entry,
    /// False when the id is derived from the content, because the source has none.
    pub has_own_id: bool,
}

/// A value that is no object, and the keys that lead to it.
pub struct Leaf {
    pub place: String,
    pub keys: Vec<String>,
    pub value: Value,
}

pub struct State {
    pub place: String,
    pub slot: StateKey,
    pub values: Map<String, Value>,
}

impl Item {
    /// Without an id of its own, the entry gets one that every import of it will give again.
    pub fn new(place: String, entry: Entry, own_id: Option<Id>) -> Self {
        let id = own_id.unwrap_or_else(|| Id::derive(&["import", &fingerprint(&entry)]));
        Self {
            place,
            entry: Entry { id, ..entry },
            has_own_id: own_id.is_some(),
        }
    }
}

/// Equal for entries with the same content, whatever their ids and the order of their keys.
pub fn fingerprint(entry: &Entry) -> String {
    let fields: BTreeMap<_, _> = entry.fields.iter().collect();
    let mut content = json!([entry.kind, entry.time, entry.text, fields]);
    content.sort_all_objects();
    digest(content.to_string())
}

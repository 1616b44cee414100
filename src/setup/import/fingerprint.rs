//! Hashes of an entry's content. Stores hold ids that were derived here, so these never change.

use std::collections::BTreeMap;

use serde_json::json;

use crate::model::{Entry, Id, digest};

/// Returns a hash of an entry's content, which ignores its id and the order of its keys.
pub fn fingerprint(entry: &Entry) -> String {
    let fields: BTreeMap<_, _> = entry.fields.iter().collect();
    let mut content = json!([entry.kind, entry.time, entry.text, fields]);
    content.sort_all_objects();
    digest(content.to_string())
}

/// Returns the id that every import gives an entry with this content.
pub fn content_id(entry: &Entry) -> Id {
    Id::derive(&["import", &fingerprint(entry)])
}

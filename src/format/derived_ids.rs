//! Ids for entries that were typed by hand, and so have none written in their file.

use std::collections::HashMap;
use std::sync::Arc;

use super::codec::RawEntry;
use crate::model::{Entry, FileRef, Id};

/// Gives each entry its written id, or else one derived from its store, path, kind, time
/// and text.
pub fn assign_ids(file: &Arc<FileRef>, raw_entries: Vec<RawEntry>) -> Vec<Arc<Entry>> {
    let mut times_derived = HashMap::new();
    let mut entries = Vec::with_capacity(raw_entries.len());
    for raw in raw_entries {
        let id = match raw.written_id {
            Some(id) => id,
            None => file
                .scope
                .own_id(number_repeat(derive_id(file, &raw), &mut times_derived)),
        };
        entries.push(Arc::new(raw.into_entry(id, file)));
    }
    entries
}

fn derive_id(file: &FileRef, raw: &RawEntry) -> Id {
    let time = match raw.id_basis.time {
        Some(time) => time.millis().to_string(),
        None => String::new(),
    };
    let text = raw.id_basis.text.as_ref().unwrap_or(&raw.text);
    Id::derive(&[&file.path, raw.kind.name(), &time, text])
}

/// Returns `id` the first time, and another id for each exact repeat of the entry.
fn number_repeat(id: Id, times_derived: &mut HashMap<Id, usize>) -> Id {
    let count = times_derived.entry(id).or_default();
    let repeat = *count;
    *count += 1;
    if repeat == 0 {
        id
    } else {
        Id::derive(&[&id.to_string(), &repeat.to_string()])
    }
}

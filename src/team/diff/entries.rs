//! Says what happened to each entry.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::changes::EntryChange;
use super::pairing::{EntryPair, Pairing};
use super::snapshot::{SnapshotContent, StoreSnapshot};
use crate::format::{Document, Layout};
use crate::git::Objects;
use crate::model::field::REPLACES;
use crate::model::{Entry, Id, Kind, Result};
use crate::store::Store;

pub fn classify(pairing: Pairing) -> Vec<EntryChange> {
    let superseded: HashSet<Id> = pairing
        .added
        .iter()
        .flat_map(|new| replaced_ids(new))
        .collect();
    let mut changes = Vec::new();
    for new in pairing.added {
        if is_retracted(&new) {
            changes.push(EntryChange::Retracted(new.clone()));
        }
        let old = replaced_ids(&new);
        if !old.is_empty() {
            changes.push(EntryChange::Replaced { old, new });
        } else if !is_retracted(&new) && !superseded.contains(&new.id) {
            // One that came and was replaced within the range is shown with its successor alone.
            changes.push(EntryChange::Added(new));
        }
    }
    for EntryPair { old, new } in pairing.pairs {
        if old.same_content(&new) {
            continue;
        }
        if is_retracted(&new) && !is_retracted(&old) {
            changes.push(EntryChange::Retracted(new));
        } else {
            changes.push(EntryChange::Changed { old, new });
        }
    }
    changes.extend(pairing.removed.into_iter().map(EntryChange::Removed));
    changes
}

fn is_retracted(entry: &Entry) -> bool {
    entry.is_retired()
}

fn replaced_ids(entry: &Entry) -> Vec<Id> {
    if entry.kind == Kind::Memory {
        entry.get(REPLACES).unwrap_or_default()
    } else {
        Vec::new()
    }
}

/// Adds to `known` the memories that `changes` replace. Their files are untouched, and so have not
/// been read yet.
pub fn load_replaced(
    changes: &[EntryChange],
    known: &mut HashMap<Id, Arc<Entry>>,
    store: &Store,
    before: &StoreSnapshot,
    objects: &mut Objects,
) -> Result<()> {
    let mut missing: HashSet<Id> = HashSet::new();
    for change in changes {
        if let EntryChange::Replaced { old, .. } = change {
            missing.extend(old.iter().filter(|id| !known.contains_key(id)));
        }
    }

    // A file's name most often has its id. Failing that, all are read.
    let (likely, others): (Vec<&str>, Vec<&str>) = before
        .paths()
        .filter(|path| Layout::of(path) == Layout::Single(Kind::Memory))
        .partition(|path| names_any_id(path, &missing));
    for path in likely.into_iter().chain(others) {
        if missing.is_empty() {
            break;
        }
        if let SnapshotContent::Bytes(bytes) = before.read(path, objects)?
            && let Ok(document) = Document::parse(store.file_ref(path), &bytes)
        {
            for entry in document.entries() {
                if missing.remove(&entry.id) {
                    known.insert(entry.id, entry.clone());
                }
            }
        }
    }
    Ok(())
}

fn names_any_id(path: &str, ids: &HashSet<Id>) -> bool {
    path.split(['/', '-', '.'])
        .any(|part| part.parse().is_ok_and(|id| ids.contains(&id)))
}

//! Forgetting an entry of any kind, and purging it.

use std::sync::Arc;

use super::journal;
use crate::model::field::{GOAL, REASON, REPLACES, STATUS};
use crate::model::{Code, Entry, Id, Kind, Result, Status};
use crate::store::{GRAPH_KEY, GRAPHS, HISTORY, HistoryEvent, RecordBody, Store};
use crate::workspace::Call;

/// Retracts a memory, or moves any other entry to history.
///
/// A memory's file stays, so that the retraction survives merges and warns whoever learns the
/// same thing again.
pub fn forget(call: &Call, id: Id, reason: Option<&str>) -> Result<Arc<Entry>> {
    let scope = call.find(id, Kind::ALL)?.location.file.scope;
    call.write_to(call.stores().get(scope)?, |txn| {
        let old = call.find(id, Kind::ALL)?;
        if old.kind != Kind::Memory {
            let entries = with_scaffolding(call, &old);
            txn.remove(&entries, HistoryEvent::Forgotten, reason)?;
            return Ok(old);
        }
        let reason = reason.map(String::from).or_else(|| old.get(REASON));
        let retracted = Entry::clone(&old)
            .with(STATUS, Status::Retracted)
            .with(REASON, reason);
        txn.update(&old, &retracted, true)
    })
}

/// Removes every version of an entry from the files and from history.
/// Returns the display path of the file that held it.
pub fn purge(call: &Call, id: Id) -> Result<String> {
    let purged = match call.find(id, Kind::ALL) {
        Ok(entry) => purge_from_files(call, &entry)?,
        Err(error) if error.code == Code::NotFound => purge_from_history(call, id)?.ok_or(error)?,
        Err(error) => return Err(error),
    };
    remove_graphs_citing(call, id)?;
    for other in call.contents(Kind::ALL).entries() {
        if other.id != id && contains_text(other, &purged.text) {
            call.warn(format!(
                "Entry {} at {} holds the same text.",
                other.id,
                other.path_and_line()
            ));
        }
    }
    call.warn("If it was ever committed, git's history and other clones still hold it.");
    Ok(purged.display_path)
}

/// The text that was purged, and the file that held it.
struct Purged {
    text: String,
    display_path: String,
}

/// Purges an entry that is still in the files, along with its history.
fn purge_from_files(call: &Call, entry: &Entry) -> Result<Purged> {
    let store = call.stores().get(entry.location.file.scope)?;
    call.write_to(store, |txn| {
        let old = call.find(entry.id, Kind::ALL)?;
        txn.purge(&with_scaffolding(call, &old), &old)?;
        if let Some(tombstone) = tombstone_for(&old) {
            txn.add_again(&tombstone)?;
        }
        Ok(())
    })?;
    Ok(Purged {
        text: entry.text.clone(),
        display_path: entry.file().to_owned(),
    })
}

/// Purges an entry that only history holds. Returns `None` if no store's history has it.
fn purge_from_history(call: &Call, id: Id) -> Result<Option<Purged>> {
    for store in call.stores().visible() {
        if let Some(entry) = find_in_history(store, id)? {
            call.write_to(store, |txn| txn.purge(&[], &entry))?;
            return Ok(Some(Purged {
                text: entry.text,
                display_path: store.display_path(HISTORY),
            }));
        }
    }
    Ok(None)
}

fn find_in_history(store: &Store, id: Id) -> Result<Option<Entry>> {
    for record in store.history()? {
        if let RecordBody::Entry(entry) = record.kept
            && entry.id == id
        {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

/// Returns a stand-in for a purged memory that replaced others, so that those stay superseded.
fn tombstone_for(purged: &Entry) -> Option<Entry> {
    if purged.kind != Kind::Memory {
        return None;
    }
    let replaces = purged.get(REPLACES)?;
    let mut tombstone = Entry::undated(Kind::Memory, "(purged)")
        .with(STATUS, Status::Retracted)
        .with(REPLACES, replaces);
    tombstone.id = purged.id;
    tombstone.time = purged.time;
    Some(tombstone)
}

/// Removes the saved graphs that cite `id`, since a graph quotes the entries that it cites.
/// Asking its session again draws it anew.
fn remove_graphs_citing(call: &Call, id: Id) -> Result<()> {
    let store = call.stores().journal();
    let id = id.to_string();
    call.write_to(store, |txn| {
        for path in store.paths(GRAPHS)? {
            let Ok(Some(document)) = txn.read(&path) else {
                continue;
            };
            if !document.text().contains(&id) {
                continue;
            }
            if path.ends_with(".json") {
                let mut session = document.json()?;
                session.shift_remove(GRAPH_KEY);
                txn.set_json(&path, &session)?;
            } else {
                txn.delete(&path)?;
            }
        }
        Ok(())
    })
}

/// Returns whether `text` occurs in the entry's own text or in one of its fields.
fn contains_text(entry: &Entry, text: &str) -> bool {
    let mut field_values = entry.fields.iter().filter_map(|(_, value)| value.as_str());
    entry.text.contains(text) || field_values.any(|value| value.contains(text))
}

/// Returns the entry and, for a goal, its scaffolding, which repeats the goal's text and means
/// nothing without it.
fn with_scaffolding(call: &Call, entry: &Arc<Entry>) -> Vec<Arc<Entry>> {
    let mut entries = vec![entry.clone()];
    if entry.kind != Kind::Goal {
        return entries;
    }
    for other in call.contents(&[Kind::Observation]).entries() {
        if journal::is_scaffolding(other)
            && other.get(GOAL) == Some(entry.id)
            && other.location.file.scope == entry.location.file.scope
        {
            entries.push(other.clone());
        }
    }
    entries
}

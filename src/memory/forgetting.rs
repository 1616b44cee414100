//! Forgetting an entry of any kind, and purging it.

use std::sync::Arc;

use super::contents::Contents;
use crate::catalog::{Catalog, Filter};
use crate::model::field::{REASON, REPLACES, STATUS};
use crate::model::{Code, Entry, Id, Kind, Result, Scope, Status};
use crate::store::{GRAPH_KEY, GRAPHS, HISTORY, HistoryEvent, RecordBody, Store};
use crate::workspace::Call;

/// Retracts a memory, or moves any other entry to history.
///
/// A memory's file stays, so that the retraction survives merges and warns whoever learns the
/// same thing again.
pub fn forget(call: &Call, id: Id, reason: Option<&str>) -> Result<Arc<Entry>> {
    let scope = Catalog::of(call).get(id, Kind::ALL)?.location.file.scope;
    call.write_to(call.stores().get(scope)?, |txn| {
        let old = Catalog::of(call).get(id, Kind::ALL)?.entry;
        if old.kind != Kind::Memory {
            let entries = with_scaffolding(call, &old)?;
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

/// Removes every version of an entry from the files, from history and from the user's cache.
/// Returns the display path of the file that held it.
pub fn purge(call: &Call, id: Id) -> Result<String> {
    let mut versions = Vec::new();
    for store in call.stores().visible() {
        // History that cannot be read fails the purge itself, if it is the one that matters.
        versions.extend(versions_in_history(store, id).unwrap_or_default());
    }
    let purged = match Catalog::of(call).get(id, Kind::ALL) {
        Ok(view) => purge_from_files(call, &view)?,
        Err(error) if error.code == Code::NotFound => purge_from_history(call, id)?.ok_or(error)?,
        Err(error) => return Err(error),
    };
    versions.push(purged.entry.clone());
    erase_from_cache(call, purged.scope, &versions);
    remove_graphs_citing(call, id)?;
    warn_of_copies(call, &purged.entry);
    call.warn("If it was ever committed, git's history and other clones still hold it.");
    Ok(purged.display_path)
}

/// A database keeps traces of deleted rows, so the store's whole index goes. So do the entry's
/// vectors: much of a short text can be guessed from one.
fn erase_from_cache(call: &Call, scope: Scope, versions: &[Entry]) {
    if let Err(problem) = call.stores().index(scope).and_then(|index| index.discard()) {
        call.warn(problem);
    }
    if let Some(reranker) = call.workspace().reranker()
        && let Err(problem) = reranker.erase(versions)
    {
        call.warn(problem);
    }
}

fn warn_of_copies(call: &Call, purged: &Entry) {
    for store in call.stores().visible() {
        for other in Contents::of(store, Kind::ALL).entries() {
            if other.id != purged.id && contains_text(other, &purged.text) {
                call.warn(format!(
                    "Entry {} at {} holds the same text.",
                    other.id,
                    other.path_and_line()
                ));
            }
        }
    }
}

/// The entry that was purged, and the store and file that held it.
struct Purged {
    entry: Entry,
    scope: Scope,
    display_path: String,
}

/// Purges an entry that is still in the files, along with its history.
fn purge_from_files(call: &Call, entry: &Entry) -> Result<Purged> {
    let store = call.stores().get(entry.location.file.scope)?;
    call.write_to(store, |txn| {
        let old = Catalog::of(call).get(entry.id, Kind::ALL)?.entry;
        txn.purge(&with_scaffolding(call, &old)?, &old)?;
        if let Some(tombstone) = tombstone_for(&old) {
            txn.add_again(&tombstone)?;
        }
        Ok(())
    })?;
    Ok(Purged {
        entry: entry.clone(),
        scope: store.scope(),
        display_path: entry.file().to_owned(),
    })
}

/// Purges an entry that only history holds. Returns `None` if no store's history has it.
fn purge_from_history(call: &Call, id: Id) -> Result<Option<Purged>> {
    for store in call.stores().visible() {
        if let Some(entry) = versions_in_history(store, id)?.into_iter().next() {
            call.write_to(store, |txn| txn.purge(&[], &entry))?;
            return Ok(Some(Purged {
                entry,
                scope: store.scope(),
                display_path: store.display_path(HISTORY),
            }));
        }
    }
    Ok(None)
}

/// Returns the oldest first.
fn versions_in_history(store: &Store, id: Id) -> Result<Vec<Entry>> {
    let mut versions = Vec::new();
    for record in store.history()? {
        if let RecordBody::Entry(entry) = record.body
            && entry.id == id
        {
            versions.push(entry);
        }
    }
    Ok(versions)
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
fn with_scaffolding(call: &Call, entry: &Arc<Entry>) -> Result<Vec<Arc<Entry>>> {
    let mut entries = vec![entry.clone()];
    if entry.kind != Kind::Goal {
        return Ok(entries);
    }
    let towards_goal = Filter {
        goals: Some(vec![entry.id]),
        scope: Some(entry.location.file.scope),
        ..Filter::stored(&Kind::of_journal())
    };
    for other in Catalog::of(call).all(&towards_goal)? {
        if other.is_scaffolding() {
            entries.push(other.entry);
        }
    }
    Ok(entries)
}

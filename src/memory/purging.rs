//! Erasing an entry for good: from the files, from history and from the user's cache.

use std::collections::BTreeSet;

use super::contents::Contents;
use super::forgetting::with_scaffolding;
use crate::catalog::Catalog;
use crate::guards;
use crate::model::field::{REPLACES, SOURCE, STATUS};
use crate::model::{Code, Entry, Id, Kind, Result, Scope, Status};
use crate::store::{GRAPH_KEY, GRAPHS, HISTORY, INSTANCES, RecordBody, Store};
use crate::workspace::Call;

const MAX_NAMED_IDS: usize = 10;

/// One version of the entry, with the store that it is of and the file that holds it.
#[derive(Clone)]
struct Version {
    entry: Entry,
    scope: Scope,
    display_path: String,
}

/// Removes every version of an entry. Returns the display path of the file that held it.
pub fn purge(call: &Call, id: Id) -> Result<String> {
    let mut versions = recorded_versions(call, id);
    let (purged, mut entries) = match Catalog::of(call).get(id, Kind::ALL) {
        Ok(view) => (Version::in_file(&view), remove_from_files(call, &view)?),
        Err(error) if error.code == Code::NotFound => {
            let oldest = versions.first().ok_or(error)?;
            call.write_to(call.stores().get(oldest.scope)?, |txn| txn.purge(&[]))?;
            (oldest.clone(), vec![oldest.entry.clone()])
        }
        Err(error) => return Err(error),
    };
    versions.push(purged.clone());
    // A memory that was moved has a past in another store, and there perhaps under another id.
    if let Some(former_id) = purged.entry.moved_from() {
        let former = recorded_versions(call, former_id);
        entries.extend(former.last().map(|version| version.entry.clone()));
        versions.extend(former);
        remove_graphs_citing(call, call.stores().journal(), former_id)?;
    }
    let scopes: BTreeSet<Scope> = versions.iter().map(|version| version.scope).collect();
    erase_from_cache(call, &scopes, versions);
    remove_graphs_citing(call, call.stores().journal(), id)?;

    let mut other_ids = BTreeSet::new();
    if scopes.contains(&Scope::Project) || scopes.contains(&Scope::Private) {
        other_ids.extend(purge_other_checkouts(call, id, &entries));
    }
    for scope in scopes {
        other_ids.extend(purge_histories(call, scope, &entries)?);
    }
    warn_of_other_history(call, &other_ids);
    warn_of_copies(call, &purged.entry);
    warn_of_instance_record(call, &purged.entry);
    call.warn("If it was ever committed, git's history and other clones still hold it.");
    Ok(purged.display_path)
}

impl Version {
    fn in_file(entry: &Entry) -> Self {
        Self {
            entry: entry.clone(),
            scope: entry.location.file.scope,
            display_path: entry.file().into(),
        }
    }
}

fn recorded_versions(call: &Call, id: Id) -> Vec<Version> {
    let mut versions = Vec::new();
    for store in call.stores().visible() {
        // History that cannot be read fails the purge further on, if it is one that matters.
        if let Err(problem) = add_recorded_versions(store, id, &mut versions) {
            call.warn(problem);
        }
    }
    versions
}

/// Adds the versions that the history in `store` holds, oldest first.
fn add_recorded_versions(store: &Store, id: Id, versions: &mut Vec<Version>) -> Result<()> {
    let Some(mut history) = store.history()? else {
        return Ok(());
    };
    while let Some(line) = history.next_line()? {
        if line.entry_id() == Some(id)
            && let Some(record) = line.record()
            && let scope = record.scope_in(store.scope())
            && let RecordBody::Entry(entry) = record.body
        {
            versions.push(Version {
                entry,
                scope,
                display_path: store.display_path(HISTORY),
            });
        }
    }
    Ok(())
}

/// Returns all that it removed: the entry as it last was, and its scaffolding.
fn remove_from_files(call: &Call, entry: &Entry) -> Result<Vec<Entry>> {
    call.write_to(call.stores().get(entry.location.file.scope)?, |txn| {
        let old = Catalog::of(call).get(entry.id, Kind::ALL)?.entry;
        guards::protect(call, &old, None)?;
        let removed = with_scaffolding(call, &old)?;
        txn.purge(&removed)?;
        if let Some(tombstone) = tombstone_for(&old) {
            txn.add_again(&tombstone)?;
        }
        Ok(removed.iter().map(|entry| Entry::clone(entry)).collect())
    })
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

/// Purges each history of this call that can hold entries of `scope`, even after one has failed.
/// Returns the ids of the other entries that went for their text.
fn purge_histories(call: &Call, scope: Scope, entries: &[Entry]) -> Result<BTreeSet<Id>> {
    let stores = match scope {
        Scope::Project | Scope::Private => vec![Some(call.store()), call.stores().private()],
        Scope::User | Scope::Instance => vec![Some(call.stores().get(scope)?)],
    };
    let mut outcomes = Vec::new();
    for store in stores.into_iter().flatten() {
        outcomes.push(store.purge_history(entries));
    }
    let mut other_ids = BTreeSet::new();
    for outcome in outcomes {
        other_ids.extend(outcome?);
    }
    Ok(other_ids)
}

/// Does the same for what the clone's other checkouts keep out of git. Their tracked files follow
/// their own branches. A sandbox may put them out of reach, which costs only a warning.
fn purge_other_checkouts(call: &Call, id: Id, entries: &[Entry]) -> BTreeSet<Id> {
    let mut other_ids = BTreeSet::new();
    for index in call.workspace().other_checkouts() {
        let store = index.store();
        let purged = store
            .purge_history(entries)
            .map(|ids| other_ids.extend(ids));
        for outcome in [
            purged,
            index.discard(),
            remove_graphs_citing(call, store, id),
        ] {
            if let Err(problem) = outcome {
                let folder = store.dir();
                call.warn(format!(
                    "Another checkout may still hold it, in {}. Purge it there too. {problem}",
                    folder.display()
                ));
            }
        }
    }
    if let Err(problem) = call.workspace().remove_orphaned_indexes() {
        call.warn(problem);
    }
    other_ids
}

/// A database keeps traces of deleted rows, so the store's whole index goes. So do the entry's
/// vectors: much of a short text can be guessed from one.
fn erase_from_cache(call: &Call, scopes: &BTreeSet<Scope>, versions: Vec<Version>) {
    for &scope in scopes {
        if let Err(problem) = call.stores().index(scope).and_then(|index| index.discard()) {
            call.warn(problem);
        }
    }
    let entries: Vec<Entry> = versions.into_iter().map(|version| version.entry).collect();
    if let Some(reranker) = call.workspace().reranker()
        && let Err(problem) = reranker.erase(&entries)
    {
        call.warn(problem);
    }
}

/// Removes the saved graphs that cite `id`, since a graph quotes the entries that it cites.
/// Asking its session again draws it anew.
fn remove_graphs_citing(call: &Call, store: &Store, id: Id) -> Result<()> {
    if store.paths(GRAPHS)?.is_empty() {
        return Ok(());
    }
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

fn warn_of_other_history(call: &Call, other_ids: &BTreeSet<Id>) {
    if other_ids.is_empty() {
        return;
    }
    let named = other_ids.iter().take(MAX_NAMED_IDS);
    let mut list = named.map(Id::to_string).collect::<Vec<_>>().join(", ");
    if other_ids.len() > MAX_NAMED_IDS {
        list += &format!(" and {} more", other_ids.len() - MAX_NAMED_IDS);
    }
    call.warn(format!(
        "History held the same text for other entries, and those records were erased too: {list}."
    ));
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

/// A subagent's report is also in the record of its instance, whose id ends the entry's source.
fn warn_of_instance_record(call: &Call, purged: &Entry) {
    if let Some(source) = purged.get(SOURCE)
        && let Some(last_word) = source.split(' ').next_back()
        && let Ok(id) = last_word.parse::<Id>()
    {
        let folder = format!("{INSTANCES}/{id}");
        if call.store().metadata(&folder).is_some() {
            let folder = call.store().display_path(&folder);
            call.warn(format!(
                "The subagent's own record has the report too. Delete {folder}."
            ));
        }
    }
}

/// Returns whether `text` occurs in the entry's own text or in one of its fields.
fn contains_text(entry: &Entry, text: &str) -> bool {
    let mut field_values = entry.fields.iter().filter_map(|(_, value)| value.as_str());
    entry.text.contains(text) || field_values.any(|value| value.contains(text))
}

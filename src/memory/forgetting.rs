//! Forgetting an entry of any kind, and purging it.

use std::sync::Arc;

use super::journal;
use crate::model::field::{GOAL, REASON, REPLACES, STATUS};
use crate::model::{Code, Entry, Id, Kind, Result, Scope, Status};
use crate::store::{GRAPH_KEY, GRAPHS, HISTORY, HistoryEvent, RecordBody, Store};
use crate::workspace::Call;

/// A memory stays as retracted, so that it survives merges and warns whoever learns it again.
/// Any other entry moves to history.
pub fn forget(call: &Call, id: Id, reason: Option<&str>) -> Result<Arc<Entry>> {
    let scope = call.find(id, Kind::ALL)?.location.file.scope;
    call.write_to(call.stores().get(scope)?, |txn| {
        let old = call.find(id, Kind::ALL)?;
        if old.kind != Kind::Memory {
            txn.remove(
                &with_scaffolding(call, &old),
                HistoryEvent::Forgotten,
                reason,
            )?;
            return Ok(old);
        }
        let reason = reason.map(String::from).or_else(|| old.get(REASON));
        txn.update(
            &old,
            &Entry::clone(&old)
                .with(STATUS, Status::Retracted)
                .with(REASON, reason),
            true,
        )
    })
}

/// Removes every version of an entry, from the files and from history. Gives the file that held it.
pub fn purge(call: &Call, id: Id) -> Result<String> {
    let (entry, file) = match call.find(id, Kind::ALL) {
        Ok(entry) => {
            call.write_to(call.stores().get(entry.location.file.scope)?, |txn| {
                let old = call.find(id, Kind::ALL)?;
                txn.purge(&with_scaffolding(call, &old), &old)?;
                if let Some(stub) = stub_for(&old) {
                    txn.add_again(&stub)?;
                }
                Ok(())
            })?;
            (Entry::clone(&entry), entry.file().to_owned())
        }
        Err(missing) if missing.code == Code::NotFound => {
            let (store, entry) = in_history(call, id)?.ok_or(missing)?;
            call.write_to(store, |txn| txn.purge(&[], &entry))?;
            (entry, store.display_path(HISTORY))
        }
        Err(other) => return Err(other),
    };
    drop_graphs_citing(call, id)?;
    let contents = call.contents(Kind::ALL);
    let holds_it = |other: &Entry| {
        let mut values = other.fields.iter().filter_map(|(_, value)| value.as_str());
        other.id != id
            && (other.text.contains(&entry.text) || values.any(|it| it.contains(&entry.text)))
    };
    for other in contents.entries().filter(|other| holds_it(other)) {
        call.warn(format!(
            "Entry {} at {} holds the same text.",
            other.id,
            other.path_and_line()
        ));
    }
    call.warn("If it was ever committed, git's history and other clones still hold it.");
    Ok(file)
}

/// Takes the place of a purged memory, so that what it replaced does not come back to life.
fn stub_for(purged: &Entry) -> Option<Entry> {
    let replaces = purged
        .get(REPLACES)
        .filter(|_| purged.kind == Kind::Memory)?;
    let stub = Entry {
        id: purged.id,
        time: purged.time,
        ..Entry::undated(Kind::Memory, "(purged)")
    };
    Some(
        stub.with(STATUS, Status::Retracted)
            .with(REPLACES, replaces),
    )
}

/// A saved graph quotes the entries that it cites. Asking its session again draws it anew.
fn drop_graphs_citing(call: &Call, id: Id) -> Result<()> {
    let store = call.stores().journal();
    call.write_to(store, |txn| {
        for path in store.paths(GRAPHS)? {
            match txn
                .read(&path)
                .ok()
                .flatten()
                .filter(|it| it.text().contains(&id.to_string()))
            {
                Some(saved) if path.ends_with(".json") => {
                    let mut session = saved.json()?;
                    session.shift_remove(GRAPH_KEY);
                    txn.set_json(&path, &session)?;
                }
                Some(_) => _ = txn.delete(&path)?,
                None => {}
            }
        }
        Ok(())
    })
}

fn in_history(call: &Call, id: Id) -> Result<Option<(&Store, Entry)>> {
    for store in [Scope::Project, Scope::User, Scope::Instance]
        .into_iter()
        .flat_map(|it| call.stores().get(it))
    {
        for record in store.history()? {
            if let RecordBody::Entry(entry) = record.kept
                && entry.id == id
            {
                return Ok(Some((store, entry)));
            }
        }
    }
    Ok(None)
}

/// A goal's scaffolding repeats its text and means nothing without it.
fn with_scaffolding(call: &Call, entry: &Arc<Entry>) -> Vec<Arc<Entry>> {
    let mut entries = vec![entry.clone()];
    if entry.kind == Kind::Goal {
        let is_its = |it: &&Arc<Entry>| {
            journal::is_scaffolding(it)
                && it.get(GOAL) == Some(entry.id)
                && it.location.file.scope == entry.location.file.scope
        };
        entries.extend(
            call.contents(&[Kind::Observation])
                .entries()
                .filter(is_its)
                .cloned(),
        );
    }
    entries
}

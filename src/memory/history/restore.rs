//! Bringing a record of history back into the files.

use super::listing::{Restorable, list};
use crate::catalog::Catalog;
use crate::memory::contents::Contents;
use crate::model::{Entry, Error, Id, JsonObject, Kind, Result, Scope, Storage};
use crate::store::{HistoryEvent, PROJECT_MEMORY, RecordBody, Store, Txn};
use crate::workspace::Call;

/// Brings back what `id` names in history, and returns the display path of the file that it is
/// now in. Whatever that displaces goes to history in turn.
pub fn restore(call: &Call, id: Id) -> Result<String> {
    let found = list(call)?.find(|listed| listed.id == id);
    let Some(Restorable { record, store, .. }) = found else {
        return Err(Error::not_found(format!(
            "History holds nothing with id {id} that is missing from the files. \
             `agi-mcp history` lists what can be restored."
        )));
    };
    match record.body {
        RecordBody::Entry(entry) => restore_entry(call, &store, &record.path, entry),
        RecordBody::Keys(keys) => {
            call.write_to(&store, |txn| restore_keys(txn, &record.path, &keys))?;
            Ok(store.display_path(&record.path))
        }
    }
}

/// Puts the entry in place of a later version of it. With none, it goes back to `path` if it can.
fn restore_entry(call: &Call, store: &Store, path: &str, mut entry: Entry) -> Result<String> {
    if entry.kind == Kind::Memory {
        refuse_if_moved(call, entry.id, store.scope())?;
    }
    let expiry = call.policy().config_or_defaults().working_memory_expiry();
    if entry.has_expired(expiry) {
        entry.kind = Kind::Manual;
        call.warn("As Working Memory it would expire again at once, so it is now in MANUAL.");
    }
    let stored = call.write_to(store, |txn| {
        let contents = Contents::of(store, &[entry.kind]);
        let later_version = contents
            .entries()
            .find(|other| other.id == entry.id && other.kind == entry.kind);
        if let Some(later_version) = later_version {
            return txn.update(later_version, &entry, true);
        }
        let can_use_old_path = match entry.kind.storage() {
            Storage::Notepad(_) => true,
            Storage::Folder(_) => matches!(txn.read(path), Ok(None)),
            Storage::List { .. } | Storage::Section | Storage::Journal | Storage::Outside => false,
        };
        if can_use_old_path {
            txn.add_at(path, &entry)
        } else {
            txn.add_again(&entry)
        }
    })?;
    Ok(stored.file().into())
}

/// A version of a memory that has since left `scope` would be a second copy, and might publish
/// what was made private.
fn refuse_if_moved(call: &Call, id: Id, scope: Scope) -> Result<()> {
    let catalog = Catalog::of(call);
    let mut found = catalog.with_id(id, &[Kind::Memory])?;
    if found.is_empty() {
        found = catalog.successors(id)?;
        found.retain(|memory| memory.moved_from() == Some(id));
    }
    match found.first() {
        Some(moved) if moved.scope() != scope => Err(Error::invalid(format!(
            "This memory has moved to {}. Run `agi-mcp move {} {scope}` first.",
            moved.file(),
            moved.id
        ))),
        _ => Ok(()),
    }
}

/// Restores a state whole, or some sections of the project memory, whose others stay as they are.
fn restore_keys(txn: &mut Txn, path: &str, keys: &JsonObject) -> Result<()> {
    let mut current = txn.json(path)?.unwrap_or_default();
    if path == PROJECT_MEMORY {
        current.extend(keys.clone());
        return txn.set_json(path, &current);
    }
    if !current.is_empty() {
        txn.keep_keys(HistoryEvent::Replaced, path, current);
    }
    txn.set_json(path, keys)
}
